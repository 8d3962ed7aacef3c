"""Whether a rule still meets the guidelines on rosters that it was not chosen on."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.analysis.guidelines import Thresholds, read_thresholds, verdicts
from melee.analysis.measures import AVERAGES, Measures, Scorer, spearman, strengths
from melee.engine import MeleeError
from melee.games import registry
from melee.games.profiles import ROLES
from melee.games.ruleset import Ruleset
from melee.rosters import folders
from melee.rosters.roster import Roster

if TYPE_CHECKING:
    import pandas as pd

RESAMPLES = 200
_SEED = 1


def robustness(
    rulesets: Rules | Iterable[Rules],
    game: str = "necromunda",
    roster: Any = None,
    thresholds: Any = None,
    others: Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """A row for each ruleset and each other roster, with the measures that have a threshold.

    A `kind` is a `house` of the roster alone, the roster `resampled`, the `reference` roster, or your `own` from
    `others`, like `{"my gang": "gang.csv"}`. `passes` is 1 or 0 or, when resampled, the share that pass. `missed`
    names the measures that fail, and for the resamples any that ever fail. Their figures are means.
    """
    import pandas as pd

    name = registry.game(game).name
    if not isinstance(others, Mapping | None):
        raise MeleeError('others: give each roster a name, like {"my gang": "my-gang/fighters.csv"}.')
    chosen, passing = fights.listed(rulesets, name), read_thresholds(thresholds)
    scorer = Scorer(fights.roster_of(roster, name))
    own = {str(label): fights.roster_of(each, name) for label, each in (others or {}).items()}
    named = zip(fights.row_names(chosen), chosen, strict=True)
    return pd.DataFrame(
        {"ruleset": label} | row for label, rules in named for row in _rows(scorer, rules, passing, own)
    )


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
    row = _row(f"{RESAMPLES} resamples", "resampled", len(scorer.fighters), resampled, thresholds)
    yield row | {"exact": scorer[rules].exact}

    reference = folders.SHIPPED / "data" / scorer.game.name / "reference"
    whole = [(name, "own", roster) for name, roster in own.items()]
    if reference.is_dir():
        whole.insert(0, ("Reference roster", "reference", fights.roster_of(reference, scorer.game.name)))
    for name, kind, roster in whole:
        measures = Scorer(roster)[rules]
        figures = {measure: measures[measure] for measure in thresholds}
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
        **{measure: float(np.mean([each[measure] for each in samples])) for measure in thresholds},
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
            if name not in ("rank_agreement", "dominoes", "new_steps"):
                figures = measures.by_pairing(name)
                pairs = np.array([[place[a], place[b]] for a, b in figures], dtype=int).reshape(-1, 2)
                self.by_pairing[name] = pairs, np.array(list(figures.values()))

    def figures(self, places: list[int]) -> dict[str, float]:
        return {name: self._figure(name, places) for name in self.names}

    def _figure(self, name: str, places: list[int]) -> float:
        measures = self.measures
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
