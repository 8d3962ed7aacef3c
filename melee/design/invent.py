"""The best rules that can be made of ingredients, and how they fare on other rosters."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from melee.ask import fights
from melee.ask.fights import Rules
from melee.ask.progress import progress
from melee.design import search
from melee.design.guidelines import MEASURES, Thresholds, read_thresholds, verdicts
from melee.design.measures import AVERAGES, NOTHING, Measures, Pair, Scorer, mean, spearman, strengths
from melee.design.recipes import Recipe, recipes
from melee.design.search import Candidate
from melee.engine import Exchanges, MeleeError
from melee.model import folders, registry
from melee.model.profiles import ROLES
from melee.model.ruleset import Ruleset
from melee.rosters.roster import Roster

if TYPE_CHECKING:
    import pandas as pd


# Whether a rule still meets the guidelines on rosters that it was not chosen on.


RESAMPLES = 200
_SEED = 1


@registry.one_question()
def robustness(
    rulesets: Rules | Iterable[Rules],
    game: str = registry.DEFAULT_GAME,
    roster: Any = None,
    thresholds: Any = None,
    others: Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """A row for each ruleset and each other roster, with the measures that have a threshold.

    A `kind` is a `house` of the roster alone, the roster `resampled`, the `reference` roster, or your `own` from
    `others`, like `{"my gang": "gang.csv"}`. `passes` is 1 or 0 or, when resampled, the share that pass. `missed`
    names the measures that fail, and for the resamples any that ever fail. Their figures are means.

    rulesets, game, roster, thresholds: as for `scorecard`.
    """
    import pandas as pd

    name = registry.game(game).name
    if not isinstance(others, Mapping | None):
        raise MeleeError('others: give each roster a name, like {"my gang": "my-gang/fighters.csv"}.')
    chosen, passing = fights.listed(rulesets, name), read_thresholds(thresholds)
    scorer = Scorer(fights.roster_of(roster, name))
    own = {str(label): fights.roster_of(each, name) for label, each in (others or {}).items()}
    named = zip(fights.row_names(chosen), chosen, strict=True)
    rows = [{"ruleset": label} | row for label, rules in named for row in _rows(scorer, rules, passing, own)]
    table = pd.DataFrame(rows)
    table.attrs = scorer.about(chosen)
    return table


def in_brief(scorer: Scorer, rulesets: Sequence[Ruleset], thresholds: Thresholds) -> "pd.DataFrame":
    """A row a ruleset: the share of the houses, of the resamples and of the reference roster on which it passes."""
    import pandas as pd

    kinds = {"house": "passes_houses", "resampled": "passes_resampled", "reference": "passes_reference"}
    tables = [pd.DataFrame(_rows(scorer, rules, thresholds, {})) for rules in rulesets]
    shares = pd.DataFrame([table.groupby("kind")["passes"].mean() for table in tables])
    return shares.reindex(columns=list(kinds)).rename(columns=kinds).reset_index(drop=True)


def houses(roster: Roster) -> dict[str, list[int]]:
    """The places of two or more fighters whose names begin with the same word, unless that is everyone."""
    by_word: dict[str, list[int]] = {}
    names = [name.split() for name in roster]
    for place, words in enumerate(names):
        by_word.setdefault(words[0].casefold(), []).append(place)
    found = {}
    for places in by_word.values():
        if 1 < len(places) < len(names):
            first = names[places[0]]
            two_words = all(len(names[place]) > 2 and names[place][1] == first[1] for place in places)
            found[" ".join(first[: 2 if two_words else 1])] = places  # such as Van Saar
    return found


def _rows(
    scorer: Scorer, rules: Ruleset, thresholds: Thresholds, own: Mapping[str, Roster]
) -> Iterator[dict[str, Any]]:
    parts = _Parts(scorer[rules], thresholds)
    for name, places in houses(scorer.roster).items():
        yield _row(name, "house", len(places), [parts.figures(places)], thresholds) | {"exact": scorer[rules].exact}
    resampled = [parts.figures(places) for places in _resamples(scorer)]
    row = _row(f"{RESAMPLES} random rosters", "resampled", len(scorer.fighters), resampled, thresholds)
    yield row | {"exact": scorer[rules].exact}

    reference = folders.SHIPPED / "data" / scorer.game.name / "reference"
    whole = [(name, "own", roster) for name, roster in own.items()]
    if reference.is_dir():
        whole.insert(0, ("Reference roster", "reference", fights.roster_of(reference, scorer.game.name)))
    for name, kind, roster in whole:
        measures = Scorer(roster)[rules]
        everyone = range(len(measures.scorer.fighters))
        figures = {
            each: measures.on_part(each, everyone) if MEASURES[each].own else measures[each] for each in thresholds
        }
        yield _row(name, kind, len(roster), [figures], thresholds) | {"exact": measures.exact}


def _row(name: str, kind: str, size: int, samples: list[dict[str, float]], thresholds: Thresholds) -> dict[str, Any]:
    judged = [[met for met in verdicts(each, thresholds).values() if met is not None] for each in samples]
    missed = [
        measure
        for measure, threshold in thresholds.items()
        if any(not math.isnan(each[measure]) and not threshold.met(each[measure]) for each in samples)
    ]
    return {
        "roster": name,
        "kind": kind,
        "fighters": size,
        "guidelines_that_apply": len(judged[0]),
        "passes": float(np.mean([all(each) for each in judged])),
        "missed": ", ".join(missed),
        **{name: mean(each[name] for each in samples if not math.isnan(each[name])) for name in thresholds},
    }


def _resamples(scorer: Scorer) -> Iterator[list[int]]:
    """Rosters drawn from this one with replacement, each with as many of every role."""
    generator = np.random.default_rng(_SEED)
    by_role = [[place for place, each in enumerate(scorer.fighters) if each.role == role] for role in ROLES]
    for _ in range(RESAMPLES):
        yield [int(place) for places in by_role if places for place in generator.choice(places, len(places))]


class _Parts:
    """The measures on any part of a roster, from the fights of the whole. A fighter may be in it several times."""

    def __init__(self, measures: Measures, thresholds: Thresholds) -> None:
        self.measures, self.names = measures, list(thresholds)
        place = {fighter: number for number, fighter in enumerate(measures.scorer.fighters)}
        self.by_pairing = {}
        for name in self.names:
            if name not in ("rank_agreement", "dominoes", "new_steps") and not MEASURES[name].own:
                figures = measures.by_pairing(name)
                pairs = np.array([[place[a], place[b]] for a, b in figures], dtype=int).reshape(-1, 2)
                self.by_pairing[name] = pairs, np.array(list(figures.values()))

    def figures(self, places: list[int]) -> dict[str, float]:
        return {name: self._figure(name, places) for name in self.names}

    def _figure(self, name: str, places: list[int]) -> float:
        measures = self.measures
        if MEASURES[name].own:
            return measures.on_part(name, places)
        if name == "rank_agreement" and measures.baseline:
            among = np.ix_(places, places)
            return spearman(strengths(measures.edge_grid[among]), strengths(measures.baseline.edge_grid[among]))
        if name not in self.by_pairing:
            return measures[name]
        pairs, values = self.by_pairing[name]
        times = np.bincount(places, minlength=len(measures.scorer.fighters))[pairs]
        mirrors = AVERAGES[name].defender == "itself" if name in AVERAGES else name != "odds_shift"
        weights = times[:, 0] if mirrors else times.prod(axis=1)
        return float(values @ weights / weights.sum()) if weights.any() else math.nan


# Searching a space of mechanics for the simplest rules that meet the guidelines.


CAUTION = (
    "The thresholds are ours unless you gave your own: the article has no figures. Nobody has playtested these rules."
)
_TELLING = ("attacker_wins", "defender_wins", "both_down", "attacker_hurt", "defender_hurt", "no_reply")


@registry.one_question()
def invent(
    game: str = registry.DEFAULT_GAME,
    roster: Any = None,
    thresholds: Any = None,
    *,
    ingredients: Any = None,
    add: Any = (),
    pin: Any = (),
    finalists: int = 4,
) -> "pd.DataFrame":
    """The best rules that can be made of some ingredients, a row each. `rule` is the ruleset itself.

    The nearest to the guidelines comes first, then the one with the fewest steps to learn, then the widest `margin`.
    A rule is left out if it only adds to a better one, or changes its numbers. `melee.inventing` lists the
    ingredients, makes your own, and saves a rule as a file. `same_as` names a ruleset that the game has already, if one
    gives the same odds on this roster.

    game: any that has ingredients.
    roster, thresholds: as for `scorecard`.
    ingredients: the names of those to try. By default, all of the game's.
    add: more of them, each a function under `@steps.ingredient`.
    pin: those that every rule must have, or like `{"last blow": True, "cap": False, "last_dice": 1}`.
    finalists: how many rules to list.
    """
    name = registry.game(game).name
    space, wanted = recipes(name, ingredients, add, pin), fights.whole("finalists", finalists, 1, 50)
    scorer, passing = Scorer(fights.roster_of(roster, name)), read_thresholds(thresholds)
    race = Race(scorer, space, passing, wanted)
    race.run()
    table = search.as_table(scorer, race.finalists, len(space)).drop(columns="options")
    table.insert(1, "summary", [each.rules.summary for each in race.finalists])
    table.insert(3, "margin", [narrowest(each.figures, passing) for each in race.finalists])
    for measure, threshold in passing.items():
        table[f"margin_{measure}"] = [threshold.margin(measure, each.figures[measure]) for each in race.finalists]
    table = table.join(in_brief(scorer, [each.rules for each in race.finalists], passing))
    table["same_as"] = [same_as(scorer, each.rules) for each in race.finalists]
    table["caveat"] = CAUTION
    table.attrs = scorer.about(table["rule"]) | {"searched": len(space), "measured": race.measured}
    return table


def same_as(scorer: Scorer, found: Ruleset) -> str:
    """The name of a ruleset of the game that these fights can't tell from `found`, or nothing.

    They are each mirror match to the finish, and one exchange of each trait's trial and of every pairing.
    """
    trials = [pair for _, having, plain in scorer.trials for pair in ((having, plain), (plain, having))]
    tried: list[tuple[Pair, Exchanges]] = [(pair, 1) for pair in (*trials, *scorer.pairings())]
    tried += [(pair, "finish") for pair in scorer.pairings(None, "itself")]

    def agree(rules: Ruleset, pair: Pair, exchanges: Exchanges) -> bool:
        ours, theirs = (scorer.fight(each, pair, exchanges) for each in (found, rules))
        return all(abs(ours[name] - theirs[name]) < NOTHING for name in _TELLING)

    for rules in registry.rulesets_of(scorer.game.name):
        with suppress(MeleeError):  # a house rule with a slip in it is no reason to lose the search
            if all(agree(rules, *each) for each in tried):
                return rules.name
    return ""


def narrowest(figures: dict[str, float], thresholds: Thresholds) -> float:
    """A rule's margin. The steps to learn are left out, since they are ranked before it."""
    margins = [thresholds[name].margin(name, value) for name, value in figures.items() if name != "new_steps"]
    return min((each for each in margins if not math.isnan(each)), default=math.inf)


class Race:
    """Measures the rule that could still be the best a little further, again and again.

    A further measure can only raise a rule's shortfall and narrow its margin. So a rule that is measured in full and
    still leads is the best of all that are left, however little the others have been measured.
    """

    def __init__(self, scorer: Scorer, space: Sequence[Recipe], thresholds: Thresholds, wanted: int) -> None:
        self.scorer, self.space, self.thresholds, self.wanted = scorer, space, thresholds, wanted
        self.finalists: list[Candidate] = []
        self.measured = 0
        """How many rules have had any fight solved."""
        self._ideas: list[frozenset[Any]] = []
        # No rule has fewer than 0 dominoes, which bounds every margin before anything is measured.
        is_counted = scorer.trials and scorer.game.baseline and "dominoes" in thresholds
        is_bounded = is_counted and thresholds["dominoes"].min is None
        self._widest = narrowest({"dominoes": 0.0}, thresholds) if is_bounded else math.inf

    def run(self) -> None:
        sizes = Counter(len(recipe.learn) for recipe in self.space)
        for steps, events in groupby(self._measuring(), key=lambda event: event[0]):
            what = f"Rules with {steps} step{'' if steps == 1 else 's'} to learn"
            for _ in progress(events, sizes[steps] + self.wanted, what, weight=lambda event: event[1]):
                pass

    def _measuring(self) -> Iterator[tuple[int, int]]:
        """Gives the most steps reached so far, and 1 whenever a rule is first measured or becomes a finalist."""
        order, most_steps = search.cheapest_first(self.thresholds), 0
        started: dict[int, Candidate] = {}
        waiting = [self._rank(place, None) for place in range(len(self.space))]
        heapq.heapify(waiting)
        while waiting and len(self.finalists) < self.wanted:
            place = heapq.heappop(waiting)[-1]
            recipe = self.space[place]
            if any(idea == recipe.idea or (idea and idea < recipe.idea) for idea in self._ideas):
                continue
            most_steps, is_new = max(most_steps, len(recipe.learn)), place not in started
            if is_new:
                started[place] = Candidate(recipe.rules)
                self.measured += 1
            candidate = started[place]
            left = [name for name in order if name not in candidate.figures]
            if left:
                for name in left[:2] if left[0] == "new_steps" else left[:1]:
                    candidate.measure(self.scorer, name, self.thresholds)
                heapq.heappush(waiting, self._rank(place, candidate))
            else:
                self.finalists.append(candidate)
                self._ideas.append(recipe.idea)
            yield most_steps, int(is_new or not left)

    def _rank(self, place: int, candidate: Candidate | None) -> tuple[float, int, bool, float, int, int]:
        """The best that a rule can still come to. The lowest leads, and no change at all is the smallest change."""
        recipe = self.space[place]
        steps = len(recipe.learn)
        if candidate:
            shortfall, margin = candidate.total, min(narrowest(candidate.figures, self.thresholds), self._widest)
        elif "new_steps" in self.thresholds:
            shortfall, margin = self.thresholds["new_steps"].shortfall("new_steps", steps), self._widest
        else:
            shortfall, margin = 0.0, self._widest
        return round(shortfall, 9), steps, bool(recipe.used), -margin, len(recipe.used), place
