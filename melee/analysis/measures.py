"""The scorecard's measures of one ruleset on one roster. Each is worked out when it is first asked for."""

import dataclasses
import math
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from melee.analysis import fights
from melee.engine import Exchanges, limits
from melee.engine.exact.solver import FIELDS
from melee.games import house_traits, registry
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.rosters.roster import Roster

Pair = tuple[Fighter, Fighter]
Figures = dict[str, float]
NOTHING = 1e-9
"""A worth or a gap below this is rounding."""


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


class Scorer:
    """A roster on which rulesets are measured. Variants share each fight that their options do not touch."""

    def __init__(self, roster: Roster) -> None:
        limits.check(len(roster), limits.SCORED_FIGHTERS, "fighters to score", "Leave out those that are alike.")
        self.roster = roster
        self.fighters = list(roster.values())
        self.game = registry.game(self.fighters[0].game)
        self.trials = list(self.game.trials()) if self.game.trials else []
        self._measured: dict[Ruleset, Measures] = {}
        self._solved: dict[Any, dict[tuple[str, ...], dict[tuple[Any, ...], Figures]]] = {}
        self._by_user: set[Any] = set()

    def __getitem__(self, rules: Ruleset | str) -> "Measures":
        rules = registry.ruleset(rules)
        if rules not in self._measured:
            self._measured[rules] = Measures(self, rules)
        return self._measured[rules]

    def forget(self, rules: Ruleset) -> None:
        """Free the measures of a variant that is no longer wanted."""
        if rules.changed:
            self._measured.pop(rules, None)

    def forget_house_rules(self) -> None:
        """Forget all that a user's own code took part in, since that may have been edited."""
        self.trials = list(self.game.trials()) if self.game.trials else []
        self._measured.clear()
        for key in self._by_user:
            self._solved.pop(key, None)
        self._by_user.clear()

    def pairings(self, attacker: str | None = None, defender: str | None = None) -> list[Pair]:
        """By role, as in `Average`."""
        first = self.roster.with_role(attacker) if attacker else self.fighters
        if defender == "itself":
            return [(each, each) for each in first]
        return list(product(first, self.roster.with_role(defender) if defender else self.fighters))

    def fight(self, rules: Ruleset, pair: Pair, exchanges: Exchanges = 1, effort: bool = False) -> Figures:
        """The fields of `duel`, and with `effort` the dice, throws and decisions."""
        options = {option.name: option.default for option in rules.declared} | dict(rules.changed)
        key = (rules.name, rules.exchange, rules.parts, *pair, exchanges, effort, *map(house_traits.any_on, pair))
        known = self._solved.setdefault(key, {})
        for names, by_values in known.items():
            if found := by_values.get(tuple(options[name] for name in names)):
                return found
        read: dict[str, Any] = {}
        if fights.written_by_user(rules, *pair):
            self._by_user.add(key)
        _, solution = fights.solve(dataclasses.replace(rules, read=read), *pair, exchanges, effort)
        found = dict(zip(FIELDS, solution.fields[0].tolist(), strict=True))
        found |= dict(zip(EFFORT, solution.effort[0].tolist(), strict=True)) if effort else {}
        known.setdefault(tuple(read), {})[tuple(read.values())] = found
        return found


class Measures:
    """`measures["fear"]` is a column of the scorecard. NaN is not applicable."""

    def __init__(self, scorer: Scorer, rules: Ruleset) -> None:
        self.scorer, self.rules = scorer, rules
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
        return _spearman(list(self.strengths.values()), list(self.baseline.strengths.values()))

    @cached_property
    def baseline(self) -> "Measures | None":
        return self.scorer[self.scorer.game.baseline] if self.scorer.game.baseline else None

    def by_pairing(self, measure: str) -> dict[Pair, float]:
        """The figures that a measure is the mean of."""
        if measure not in self._by_pairing:
            self._by_pairing[measure] = self._work_out(measure)
        return self._by_pairing[measure]

    def _work_out(self, measure: str) -> dict[Pair, float]:
        scorer, rules = self.scorer, self.rules
        if measure == "odds_shift":
            before = self.baseline.edges if self.baseline else {}
            return {pair: abs(self.edges[pair] - edge) for pair, edge in before.items()}
        if measure in AVERAGES:
            attacker, defender, exchanges, read = AVERAGES[measure]
            return {pair: read(scorer.fight(rules, pair, exchanges)) for pair in scorer.pairings(attacker, defender)}
        mirrors = scorer.pairings("specialist", "itself")
        if measure == "decision_worth":
            return {pair: self._decision_worth(pair) for pair in mirrors}
        return {pair: scorer.fight(rules, pair, effort=True)[measure] for pair in mirrors}

    def _decision_worth(self, pair: Pair) -> float:
        """0 where there is nothing to decide, and NaN where the choices are not about striking."""
        if not (self.rules.has("play") and "strike" in self.rules.option("play").cell.choices):
            return math.nan if self.scorer.fight(self.rules, pair, effort=True)["decisions"] else 0.0
        best = self.rules.replace(play="best", attacker_play=None, defender_play=None)
        gains, loses = (
            self.scorer.fight(best.replace(**{side: "strike"}), pair) for side in ("defender_play", "attacker_play")
        )
        return max(gains["edge"] - loses["edge"], 0.0) / 2

    @cached_property
    def edges(self) -> dict[Pair, float]:
        """Of every pairing, in one exchange."""
        return {pair: self.scorer.fight(self.rules, pair)["edge"] for pair in self.scorer.pairings()}

    @cached_property
    def strengths(self) -> dict[str, float]:
        """Each fighter's own mean edge against the whole roster, attacking and defending."""
        edges = np.reshape(list(self.edges.values()), (len(self.scorer.fighters), -1))
        return dict(zip(self.scorer.roster, ((edges - edges.T).mean(axis=1) / 2).tolist(), strict=True))

    @cached_property
    def worths(self) -> dict[str, float]:
        """The edge that each trait and skill adds to a plain specialist: the mean of charging and being charged."""
        return {
            name: (self.scorer.fight(self.rules, pair)["edge"] - self.scorer.fight(self.rules, pair[::-1])["edge"]) / 2
            for name, pair in ((name, (having, plain)) for name, having, plain in self.scorer.trials)
        }

    @cached_property
    def dominoes(self) -> list[str]:
        before = self.baseline.worths if self.baseline else {}
        return [name for name, worth in before.items() if is_domino(worth, self.worths[name])]


def ranks(values: Iterable[float]) -> Any:
    """1 is the highest. Values that differ only by rounding share the mean of their places."""
    column = np.array(list(values))[:, None]
    return (column + NOTHING < column.T).sum(axis=1) + ((np.abs(column.T - column) <= NOTHING).sum(axis=1) + 1) / 2


def _spearman(first: list[float], second: list[float]) -> float:
    places = np.array([ranks(first), ranks(second)])
    return float(np.corrcoef(places)[0, 1].round(12)) if np.ptp(places, axis=1).all() else math.nan
