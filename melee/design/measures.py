"""The scorecard's measures of one ruleset on one roster. Each is worked out when it is first asked for."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import product
from numbers import Real
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from melee.ask import fights
from melee.ask.about import About
from melee.ask.duel import Duel, past_a_limit
from melee.ask.fights import Rules
from melee.ask.solve import solve
from melee.design.guidelines import MEASURES, Measure, measure
from melee.engine import Exchanges, MeleeError, limits
from melee.model import house_traits, registry
from melee.model.cells import pattern
from melee.model.profiles import Fighter
from melee.model.ruleset import Game, Ruleset
from melee.rosters.load import load_fighters, usual_weapons
from melee.rosters.roster import Roster

Pair = tuple[Fighter, Fighter]
Figures = dict[str, float]
NOTHING = 1e-9
"""A worth or a gap below this is rounding."""
AS_A_SKILL = " (skill)"
"""In a game's `trials`, it ends the name of a skill that only grants the trait of that name."""


class Average(NamedTuple):
    """A measure that is a mean over pairings."""

    attacker: str | None
    """A role, or None for every fighter."""
    defender: str | None
    """A role, None, or "itself" for mirror matches."""
    exchanges: Exchanges
    read: Callable[[Any], Any]
    """The figure, from one fight's fields or from a table of them."""


AVERAGES: dict[str, Average] = {}
EFFORT = ("dice", "throws", "decisions")


def mean(values: Iterable[float]) -> float:
    """NaN, for not applicable, if there are none."""
    return fmean(list(values) or [math.nan])


def is_domino(before: float, after: float) -> bool:
    """Whether a worth vanishes, or changes by more than half and by over 2 points."""
    vanishes = abs(after) < NOTHING <= abs(before)
    return vanishes or abs(after - before) > max(abs(before) / 2, 0.02) + NOTHING


def trials(game: Game) -> list[tuple[str, Fighter, Fighter]]:
    """For each trait and skill of a game: its name, the game's plain fighter with it, and that fighter without it."""
    if game.trials or not game.plain:
        return list(game.trials()) if game.trials else []
    plain = game.plain() if callable(game.plain) else load_fighters(game.name)[game.plain]
    for name in plain.names:
        plain = plain.without(name)
    own = {
        kind: house_traits.of_game(table, game.name)
        for kind, table in (("traits", house_traits.traits), ("skills", house_traits.skills))
    }
    held = Counter(name for each in usual_weapons(game.name).values() for name in each.traits)
    held.update(name for each in load_fighters(game.name).values() for name in each.names)
    commonest, found = [name for name, _ in held.most_common()], []  # a numbered trait is tried as it is usually typed
    for name in dict.fromkeys([*game.built_in, *own["traits"], *own["skills"]]):
        typed = next(
            (each for each in commonest if pattern(each) == name), name.replace(" x+", " 5+").replace(" x", " 1")
        )
        if name in own["traits"] or game.fighter.lists("traits", name):
            having = plain.replace(weapons=[each.replace(traits=typed) for each in plain.weapons])
        else:
            having = plain.replace(skills=typed)
        found += [] if name in game.idle else [(typed, having, plain)]
    return found


class Scorer:
    """A roster on which rulesets are measured. Variants share each fight that their options do not touch."""

    def __init__(self, roster: Roster, baseline: Rules | None = None) -> None:
        limits.check(len(roster), limits.SCORED_FIGHTERS, "fighters to score", "Leave out those that are alike.")
        self.game = registry.game(next(iter(roster.values())).game)
        refusals = {name: past_a_limit(each) for name, each in roster.items()}
        self.left_out = [f"{name} is left out. {refusal}" for name, refusal in refusals.items() if refusal]
        """A sentence for each fighter that can't be fought at all."""
        self.fighters = [roster[name] for name, refusal in refusals.items() if not refusal]
        if not self.fighters:
            raise MeleeError(self.left_out[0])
        self.roster = Roster(self.fighters) if self.left_out else roster
        baseline = baseline or self.game.baseline
        self.baseline = fights.rules_for(self.fighters[:1], baseline) if baseline else None
        self.trials = trials(self.game)
        self._measured: dict[Ruleset, Measures] = {}

    def __getitem__(self, rules: Ruleset | str) -> "Measures":
        rules = registry.ruleset(rules)
        if rules not in self._measured:
            self._measured[rules] = Measures(self, rules)
        return self._measured[rules]

    def forget(self, rules: Ruleset) -> None:
        """Free the measures of a rule that is no longer wanted."""
        if rules != self.baseline:
            self._measured.pop(rules, None)

    def about(self, rulesets: Iterable[Ruleset]) -> dict[Any, Any]:
        """The `attrs` of a table of some rulesets on this roster."""
        named = fights.by_row_name(list(rulesets))
        left_out = {name: fights.not_modelled(rules, *self.fighters) for name, rules in named.items()}
        return About(named, self.fighters, left_out).attrs()

    def pairings(self, attacker: str | None = None, defender: str | None = None) -> list[Pair]:
        """By role, as in `Average`."""
        first = self.roster.with_role(attacker) if attacker else self.fighters
        if defender == "itself":
            return [(each, each) for each in first]
        return list(product(first, self.roster.with_role(defender) if defender else self.fighters))

    def fight(self, rules: Ruleset, pair: Pair, exchanges: Exchanges = 1, effort: bool = False) -> Figures:
        """The fields of `duel` and `exact`, and with `effort` the dice, throws and decisions."""
        odds = solve(Duel(*pair, rules, exchanges), detail=effort)
        return {**odds.figures, "exact": odds.exact}


class Measures:
    """`measures["fear"]` is a column of the scorecard. NaN is not applicable."""

    def __init__(self, scorer: Scorer, rules: Ruleset) -> None:
        self.scorer, self.rules = scorer, rules
        self.estimated: set[Pair] = set()
        """The pairings met so far that are too big to solve exactly."""
        self._figures: dict[str, float | dict[Pair, float]] = {}

    def __getitem__(self, measure: str) -> float:
        found = self._figure(measure)
        return mean(found.values()) if isinstance(found, dict) else found

    def _figure(self, name: str) -> float | dict[Pair, float]:
        if name not in self._figures:
            declared = MEASURES[name]
            if declared.own:
                self._figures[name] = _designers_figure(declared, self.rules, self.scorer.roster)
            else:
                self._figures[name] = declared.function(self.rules, self.scorer)
        return self._figures[name]

    def on_part(self, measure: str, places: Iterable[int]) -> float:
        """A designer's measure on some of the fighters, of whom any may be there several times."""
        fighters = fights.everyone([self.scorer.fighters[place] for place in places], self.scorer.game.name)
        try:
            return _designers_figure(MEASURES[measure], self.rules, Roster(fighters))
        except MeleeError:  # it names a fighter, or needs a role, that this part lacks
            return math.nan

    @cached_property
    def baseline(self) -> "Measures | None":
        return self.scorer[self.scorer.baseline] if self.scorer.baseline else None

    @property
    def exact(self) -> bool:
        """Whether nothing that has been measured so far rests on an estimate."""
        return not (self.estimated or (self.baseline and self.baseline.estimated))

    def fight(self, pair: Pair, exchanges: Exchanges = 1, effort: bool = False, **options: object) -> Figures:
        found = self.scorer.fight(self.rules.replace(**options) if options else self.rules, pair, exchanges, effort)
        if not found["exact"]:
            self.estimated.add(pair)
        return found

    def by_pairing(self, measure: str) -> dict[Pair, float]:
        """The figures that a measure is the mean of."""
        found = self._figure(measure)
        return found if isinstance(found, dict) else {}

    def decision_worth(self, pair: Pair) -> float:
        """0 where there is nothing to decide, and NaN where the choices are not about striking."""
        if not self.fight(pair, effort=True)["decisions"]:
            return 0.0
        if not (self.rules.has("play") and "strike" in self.rules.option("play").cell.choices):
            return math.nan
        gains = self.fight(pair, play="best", attacker_play=None, defender_play="strike")
        loses = self.fight(pair, play="best", attacker_play="strike", defender_play=None)
        return max(gains["edge"] - loses["edge"], 0.0) / 2

    @cached_property
    def edges(self) -> dict[Pair, float]:
        """Of every pairing, in one exchange."""
        return {pair: self.fight(pair)["edge"] for pair in self.scorer.pairings()}

    @cached_property
    def edge_grid(self) -> Any:
        """The same, by attacker and defender."""
        return np.reshape(list(self.edges.values()), (len(self.scorer.fighters), -1))

    @cached_property
    def strengths(self) -> dict[str, float]:
        """Each fighter's own mean edge against the whole roster, attacking and defending."""
        return dict(zip(self.scorer.roster, strengths(self.edge_grid).tolist(), strict=True))

    @cached_property
    def left_out(self) -> list[str]:
        """The trials of what the ruleset says that it leaves out. Their worth is unknown, so they are no dominoes."""
        names = {*self.rules.now(self.rules.leaves_out), *self.rules.game.on_a_reaction}
        tried = [(name, having) for name, having, _ in self.scorer.trials if names.intersection(having.names)]
        return [name for name, having in tried if names.intersection(fights.not_modelled(self.rules, having))]

    @cached_property
    def worths(self) -> dict[str, float]:
        """The edge, to the finish, that each trait and skill adds to a plain specialist, charging and charged."""
        found, idle = {}, set(self.rules.game.idle) - set(self.rules.now(self.rules.models))
        for name, having, plain in self.scorer.trials:
            if name in self.left_out or name in idle:
                found[name] = math.nan
            else:
                charging, charged = self.fight((having, plain), "finish"), self.fight((plain, having), "finish")
                found[name] = (charging["edge"] - charged["edge"]) / 2
        return found

    @cached_property
    def dominoes(self) -> list[str]:
        return dominoes(self.baseline.worths, self.worths) if self.baseline else []


def _designers_figure(declared: Measure, rules: Ruleset, roster: Roster) -> float:
    if declared.game not in (None, rules.game.name):
        return math.nan
    try:
        found = declared.function(rules, roster)
    except Exception as error:
        cause = error if isinstance(error, MeleeError) else f"{type(error).__name__}: {error}."
        advice = "" if declared.game else ' If it is for one game, add game="its name" to @melee.measure.'
        raise MeleeError(f'The measure "{declared.name}" failed under {rules.label}: {cause}{advice}') from error
    if not isinstance(found, Real | np.bool_ | None):
        raise MeleeError(
            f'The measure "{declared.name}" gave a {type(found).__name__}. End it with "return" and a number.'
        )
    return math.nan if found is None else float(found)


def dominoes(before: Mapping[str, float], after: Mapping[str, float]) -> list[str]:
    """From the worths under two rules. A skill that only grants the trait of its name counts as one with it."""
    fallen = [name for name, worth in before.items() if is_domino(worth, after[name])]
    return [name for name in fallen if name not in [trait + AS_A_SKILL for trait in fallen]]


def strengths(edge_grid: Any) -> Any:
    return (edge_grid - edge_grid.T).mean(axis=1) / 2


def ranks(values: Iterable[float]) -> Any:
    """1 is the highest. Values that differ only by rounding share the mean of their places."""
    column = np.array(list(values))[:, None]
    return (column + NOTHING < column.T).sum(axis=1) + ((np.abs(column.T - column) <= NOTHING).sum(axis=1) + 1) / 2


def spearman(first: Iterable[float], second: Iterable[float]) -> float:
    places = np.array([ranks(first), ranks(second)])
    return float(np.corrcoef(places)[0, 1].round(12)) if np.ptp(places, axis=1).all() else math.nan


# Our measures. Each is given the roster as a `Scorer`, which shares their fights. It may give a figure a pairing.


@measure("odds_shift", guideline=1, kind="gap", more_is_better=False)
def _odds_shift(rules: Ruleset, roster: Scorer) -> dict[Pair, float]:
    """How far the edge moves from the baseline's, averaged over all pairings."""
    before = roster[roster.baseline].edges if roster.baseline else {}
    return {pair: abs(roster[rules].edges[pair] - edge) for pair, edge in before.items()}


@measure("rank_agreement", guideline=1, kind="correlation", label="Pecking order kept")
def _rank_agreement(rules: Ruleset, roster: Scorer) -> float:
    """How well the fighters keep their order of strength (Spearman's correlation). 1 is the same order."""
    if not roster.baseline:
        return math.nan
    return spearman(strengths(roster[rules].edge_grid), strengths(roster[roster.baseline].edge_grid))


@measure("dominoes", guideline=1, kind="count", more_is_better=False)
def _dominoes(rules: Ruleset, roster: Scorer) -> float:
    """Traits and skills whose worth in a fight to the finish vanishes, or moves by over half and by over 2 points."""
    return len(roster[rules].dominoes) if roster.baseline and roster.trials else math.nan


@measure("new_steps", guideline=1, kind="count", label="Steps to learn", more_is_better=False)
def _new_steps(rules: Ruleset, roster: Scorer) -> float:
    """Our own count of the new steps that a player has to learn."""
    if not roster.baseline:
        return math.nan
    return len([each for each in rules.new_steps if each not in roster.baseline.new_steps])


def _over(attacker: str | None, defender: str | None, exchanges: Exchanges) -> Callable[[Any], Callable[..., Any]]:
    """Make a measure's function of one that reads the fields of one fight, by the roles in it."""

    def averaged(read: Callable[[Any], Any]) -> Callable[..., dict[Pair, float]]:
        def by_pairing(rules: Ruleset, roster: Scorer) -> dict[Pair, float]:
            return {pair: read(roster[rules].fight(pair, exchanges)) for pair in roster.pairings(attacker, defender)}

        AVERAGES[read.__name__.lstrip("_")] = Average(attacker, defender, exchanges, read)
        by_pairing.__doc__ = read.__doc__
        return by_pairing

    return averaged


@measure("chance_charging", guideline=2, kind="chance", label="Novice charging hurts")
@_over("novice", "specialist", 1)
def _chance_charging(odds: Any) -> Any:
    """A novice charges a specialist, and hurts it in one exchange."""
    return odds["defender_hurt"]


@measure("chance_charged", guideline=2, kind="chance", label="Novice charged hurts")
@_over("specialist", "novice", 1)
def _chance_charged(odds: Any) -> Any:
    """A specialist charges a novice, and is hurt in one exchange."""
    return odds["attacker_hurt"]


@measure("fear", guideline=3, kind="chance")
@_over("regular", "specialist", 1)
def _fear(odds: Any) -> Any:
    """A regular charges a specialist, and is down after one exchange."""
    return odds["defender_wins"] + odds["both_down"]


@measure("specialist_wins", guideline=3, kind="chance")
@_over("regular", "specialist", "finish")
def _specialist_wins(odds: Any) -> Any:
    """A regular charges a specialist, who wins the fight in the end."""
    return odds["defender_wins"]


@measure("charge_edge", guideline=4, kind="edge", label="Charger's edge", more_is_better=False)
@_over("specialist", "itself", "finish")
def _charge_edge(odds: Any) -> Any:
    """The edge in a specialist mirror match, fought to the finish."""
    return odds["edge"]


@measure("no_reply", guideline=4, kind="chance", more_is_better=False)
@_over("specialist", "itself", 1)
def _no_reply(odds: Any) -> Any:
    """In a specialist mirror match, the defender goes down before it can act."""
    return odds["no_reply"]


@measure("mutual", guideline=4, kind="chance", label="Both down", more_is_better=False)
@_over(None, "itself", 1)
def _mutual(odds: Any) -> Any:
    """Both fighters go down in the first exchange, averaged over all mirror matches."""
    return odds["both_down"]


def _effort(rules: Ruleset, roster: Scorer, field: str) -> dict[Pair, float]:
    return {pair: roster[rules].fight(pair, effort=True)[field] for pair in roster.pairings("specialist", "itself")}


@measure("dice", guideline=4, kind="average", label="Dice rolled", more_is_better=False)
def _dice(rules: Ruleset, roster: Scorer) -> dict[Pair, float]:
    """In the first exchange of a specialist mirror match."""
    return _effort(rules, roster, "dice")


@measure("throws", guideline=4, kind="average", more_is_better=False)
def _throws(rules: Ruleset, roster: Scorer) -> dict[Pair, float]:
    """Handfuls of dice in a specialist mirror's first exchange. A wound roll or a save is one."""
    return _effort(rules, roster, "throws")


@measure("decisions", guideline=4, kind="average", more_is_better=False)
def _decisions(rules: Ruleset, roster: Scorer) -> dict[Pair, float]:
    """Choices between different options in a specialist mirror's first exchange."""
    return _effort(rules, roster, "decisions")


@measure("decision_worth", guideline=4, kind="gap", label="Worth of choices")
def _decision_worth(rules: Ruleset, roster: Scorer) -> dict[Pair, float]:
    """The edge given up in a specialist mirror's first exchange by always striking, against best play."""
    return {pair: roster[rules].decision_worth(pair) for pair in roster.pairings("specialist", "itself")}
