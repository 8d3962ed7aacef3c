"""The scorecard's measures of one ruleset on one roster. Each is worked out when it is first asked for."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from melee.ask import fights
from melee.ask.duel import Duel, past_a_limit
from melee.ask.solve import solve
from melee.engine import Exchanges, MeleeError, limits
from melee.model import house_traits, registry
from melee.model.profiles import Fighter
from melee.model.ruleset import Game, Ruleset
from melee.rosters.load import load_fighters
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


AVERAGES = {
    "chance_charging": Average("novice", "specialist", 1, lambda odds: odds["defender_hurt"]),
    "chance_charged": Average("specialist", "novice", 1, lambda odds: odds["attacker_hurt"]),
    "fear": Average("regular", "specialist", 1, lambda odds: odds["defender_wins"] + odds["both_down"]),
    "specialist_wins": Average("regular", "specialist", "finish", lambda odds: odds["defender_wins"]),
    "charge_edge": Average("specialist", "itself", "finish", lambda odds: odds["edge"]),
    "no_reply": Average("specialist", "itself", 1, lambda odds: odds["no_reply"]),
    "mutual": Average(None, "itself", 1, lambda odds: odds["both_down"]),
}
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
    found = []
    for name in dict.fromkeys([*game.built_in, *own["traits"], *own["skills"]]):
        typed = name.replace(" x+", " 5+").replace(" x", " 1")
        if name in own["traits"] or game.fighter.lists("traits", name):
            having = plain.replace(weapons=[each.replace(traits=typed) for each in plain.weapons])
        else:
            having = plain.replace(skills=typed)
        found += [] if name in game.idle else [(typed, having, plain)]
    return found


class Scorer:
    """A roster on which rulesets are measured. Variants share each fight that their options do not touch."""

    def __init__(self, roster: Roster) -> None:
        limits.check(len(roster), limits.SCORED_FIGHTERS, "fighters to score", "Leave out those that are alike.")
        self.game = registry.game(next(iter(roster.values())).game)
        refusals = {name: past_a_limit(each) for name, each in roster.items()}
        self.left_out = [f"{name} is left out. {refusal}" for name, refusal in refusals.items() if refusal]
        """A sentence for each fighter that can't be fought at all."""
        self.fighters = [roster[name] for name, refusal in refusals.items() if not refusal]
        if not self.fighters:
            raise MeleeError(self.left_out[0])
        self.roster = Roster(self.fighters) if self.left_out else roster
        self.trials = trials(self.game)
        self._measured: dict[Ruleset, Measures] = {}

    def __getitem__(self, rules: Ruleset | str) -> "Measures":
        rules = registry.ruleset(rules)
        if rules not in self._measured:
            self._measured[rules] = Measures(self, rules)
        return self._measured[rules]

    def forget(self, rules: Ruleset) -> None:
        """Free the measures of a rule that is no longer wanted."""
        if rules.label != self.game.baseline:
            self._measured.pop(rules, None)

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
        self._by_pairing: dict[str, dict[Pair, float]] = {}

    def __getitem__(self, measure: str) -> float:
        if measure not in ("rank_agreement", "dominoes", "new_steps"):
            return mean(self.by_pairing(measure).values())
        if self.baseline is None:
            return math.nan
        if measure == "new_steps":
            return len(self.rules.new_steps)
        if measure == "dominoes":
            return len(self.dominoes) if self.scorer.trials else math.nan
        return spearman(strengths(self.edge_grid), strengths(self.baseline.edge_grid))

    @cached_property
    def baseline(self) -> "Measures | None":
        return self.scorer[self.scorer.game.baseline] if self.scorer.game.baseline else None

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
        if measure not in self._by_pairing:
            self._by_pairing[measure] = self._work_out(measure)
        return self._by_pairing[measure]

    def _work_out(self, measure: str) -> dict[Pair, float]:
        if measure == "odds_shift":
            before = self.baseline.edges if self.baseline else {}
            return {pair: abs(self.edges[pair] - edge) for pair, edge in before.items()}
        if measure in AVERAGES:
            attacker, defender, exchanges, read = AVERAGES[measure]
            return {pair: read(self.fight(pair, exchanges)) for pair in self.scorer.pairings(attacker, defender)}
        mirrors = self.scorer.pairings("specialist", "itself")
        if measure == "decision_worth":
            return {pair: self._decision_worth(pair) for pair in mirrors}
        return {pair: self.fight(pair, effort=True)[measure] for pair in mirrors}

    def _decision_worth(self, pair: Pair) -> float:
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
        found = {}
        for name, having, plain in self.scorer.trials:
            if name in self.left_out:
                found[name] = math.nan
            else:
                charging, charged = self.fight((having, plain), "finish"), self.fight((plain, having), "finish")
                found[name] = (charging["edge"] - charged["edge"]) / 2
        return found

    @cached_property
    def dominoes(self) -> list[str]:
        return dominoes(self.baseline.worths, self.worths) if self.baseline else []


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
