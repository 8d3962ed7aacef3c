"""Two MechWarrior fighters who each pick a tactic in secret, and their best mixes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from melee.ask import fights
from melee.ask.duel import Duel
from melee.ask.solve import solve
from melee.engine import Exchanges
from melee.engine.choices.policies import best_mixes
from melee.engine.errors import MeleeError
from melee.engine.exact.matrices import Array
from melee.games.mechwarrior.options import Tactic
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset

# Two players each pick an option in secret, and one's gain is the other's loss.
#
# A payoff table has a row for each of my options and a column for each of the enemy's. It holds what I gain.


TIE = 1e-9
"""Payoffs that differ by no more than this are equal."""


class Equilibrium(NamedTuple):
    """How often to pick each option, so that neither player gains by changing."""

    value: float
    rows: Array
    columns: Array


def equilibrium(payoffs: ArrayLike) -> Equilibrium:
    """One equilibrium. If there are several they share its value.

    It uses no dominated option and, of options that are alike, only the first.
    """
    table = _table(payoffs)
    mine, theirs = _worth_a_look(table), _worth_a_look(-table.T)
    rows, columns = np.zeros(table.shape[0]), np.zeros(table.shape[1])
    (rows[mine],), (columns[theirs],) = best_mixes(table[np.ix_(mine, theirs)][None])
    rows, columns = _without_dust(rows), _without_dust(columns)
    return Equilibrium(float(rows @ table @ columns), rows, columns)


def alike(payoffs: ArrayLike) -> list[int]:
    """For each row, the first row that has the same payoffs. That may be itself."""
    table = _table(payoffs)
    return (np.abs(table[:, None] - table).max(axis=2) <= TIE).argmax(axis=1).tolist()


def dominated(payoffs: ArrayLike) -> dict[int, Array]:
    """Each row that is dominated, with a mix of other rows that is never worse and sometimes better.

    The mix is a single row if one will do: the one that gains most.
    """
    table = _table(payoffs)
    found = {}
    for row in range(len(table)):
        gains = table - table[row]
        better = (gains.min(axis=1) >= -TIE) & (gains.max(axis=1) > TIE)
        if better.any():
            found[row] = np.eye(len(table))[np.where(better, gains.sum(axis=1), -np.inf).argmax()]
            continue
        mix = _best_that_never_loses(gains)
        if (mix @ gains).min() >= -TIE and (mix @ gains).max() > TIE:
            found[row] = mix
    return found


def _table(payoffs: ArrayLike) -> Array:
    table = np.asarray(payoffs, dtype=float)
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise MeleeError("A payoff table needs at least one row and one column, with a number in every cell.")
    return table


def _worth_a_look(table: Array) -> list[int]:
    return sorted(set(alike(table)) - set(dominated(table)))


def _best_that_never_loses(gains: Array) -> Array:
    """Of the mixes of rows that lose in no column, the one that gains most in all. One row must be all zeros."""
    from scipy.optimize import linprog

    height, width = gains.shape
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    found = linprog(-gains.sum(axis=1), -gains.T, np.zeros(width), np.ones((1, height)), [1], options=tight)
    if not found.success:
        raise MeleeError(f"The payoff table could not be solved: {found.message}")
    return _without_dust(found.x)


def _without_dust(mix: Array) -> Array:
    """Rounding can leave a tiny share with an option that is not used."""
    mix = np.where(mix > 1e-12, mix, 0)
    return mix / mix.sum()


# Two MechWarrior fighters who each pick a tactic in secret, and keep it for the whole fight.


PLAIN = "plain"


def tactics_of(rules: Ruleset) -> Mapping[str, Tactic]:
    """A ruleset's tactics by name. A designer's own may have more than the shipped one."""
    return dict(dict(rules.parts).get("tactics", ()))


@dataclass(frozen=True)
class Match:
    """A payoff is the attacker's edge. Each fight is solved when it is first needed, and once."""

    attacker: Fighter
    defender: Fighter
    rules: Ruleset
    exchanges: Exchanges = "finish"
    _edges: dict[tuple[str, str], float] = field(default_factory=dict, init=False, compare=False, repr=False)
    _variants: dict[Ruleset, "Match"] = field(default_factory=dict, init=False, compare=False, repr=False)

    @cached_property
    def titles(self) -> dict[str, str]:
        """Each tactic's title, by its name."""
        return {name: tactic.title for name, tactic in tactics_of(self.rules).items()}

    @cached_property
    def _sides_alike(self) -> bool:
        """In the shipped rules, nothing but the charge bonus tells the attacker from the defender."""
        return not (self.rules.options.charge_bonus or fights.written_by_user(self.rules, self.attacker, self.defender))

    @cached_property
    def mirror(self) -> bool:
        """Whether both sides face the same choice."""
        return self._sides_alike and self.attacker == self.defender

    def edge(self, mine: str = PLAIN, theirs: str = PLAIN) -> float:
        if (mine, theirs) not in self._edges:
            self._edges[mine, theirs] = self._solved(mine, theirs)
        return self._edges[mine, theirs]

    def _solved(self, mine: str, theirs: str) -> float:
        """Where the sides are alike, a fight and its reverse are asked for in one way, which is remembered."""
        if self.mirror and mine == theirs:
            return 0.0
        a, b, sign = (self.attacker, mine), (self.defender, theirs), 1
        if self._sides_alike and (a[0].name, a[1]) > (b[0].name, b[1]):
            a, b, sign = b, a, -1
        duel = Duel(a[0], b[0], self.rules.replace(attacker_tactic=a[1], defender_tactic=b[1]), self.exchanges)
        return sign * solve(duel, detail=False, estimate=False).edge + 0.0

    @cached_property
    def payoffs(self) -> Array:
        """By the attacker's tactic and the defender's, in the order of `titles`."""
        return np.array([[self.edge(mine, theirs) for theirs in self.titles] for mine in self.titles])

    @cached_property
    def best(self) -> Equilibrium:
        return equilibrium(self.payoffs)

    def under(self, **options: Any) -> "Match":
        """The same fighters, with other options."""
        rules = self.rules.replace(**options)
        return self if rules == self.rules else self._variants.setdefault(rules, replace(self, rules=rules))

    def gain(self, tactic: str) -> float:
        """What the attacker gains by this tactic in place of Plain, if the defender keeps to Plain."""
        return self.edge(tactic) - self.edge()

    def against(self, theirs: Array) -> Array:
        """The attacker's edge with each tactic, against the defender's mix."""
        used = _used(theirs, list(self.titles))
        return np.array([sum(p * self.edge(mine, name) for name, p in used.items()) for mine in self.titles])

    def facing(self, mine: Array) -> Array:
        """The attacker's edge with its mix, against each tactic."""
        used = _used(mine, list(self.titles))
        return np.array([sum(p * self.edge(name, theirs) for name, p in used.items()) for theirs in self.titles])

    def best_from(self, guess: Equilibrium) -> Equilibrium:
        """An equilibrium, found with few fights if `guess` is near one.

        Solve the game on the tactics in use, add any reply that does better, and go on until none does.
        """
        names = np.array(list(self.titles), dtype=object)
        rows, columns = guess.rows > 0, guess.columns > 0
        while True:
            small = equilibrium([[self.edge(mine, theirs) for theirs in names[columns]] for mine in names[rows]])
            mine, theirs = np.zeros(len(names)), np.zeros(len(names))
            mine[rows], theirs[columns] = small.rows, small.columns
            ups, downs = self.against(theirs), self.facing(mine)
            in_use = rows.sum() + columns.sum()
            rows[ups.argmax()] |= ups.max() > small.value + TIE
            columns[downs.argmin()] |= downs.min() < small.value - TIE
            if rows.sum() + columns.sum() == in_use:
                return Equilibrium(small.value, mine, theirs)


def _used(shares: Array, names: Sequence[str]) -> dict[str, float]:
    return {name: float(share) for name, share in zip(names, shares, strict=True) if share > 0}
