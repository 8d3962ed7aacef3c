"""Two MechWarrior fighters who each pick a tactic in secret, and keep it for the whole fight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from melee.analysis import fights
from melee.engine import Exchanges
from melee.engine.exact.fields import FIELDS
from melee.engine.exact.matrices import Array
from melee.games.mechwarrior.analysis.equilibrium import TIE, Equilibrium, equilibrium
from melee.games.mechwarrior.manoeuvres import Tactic
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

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
        rules = fights.rules_for(a[0], b[0], self.rules.replace(attacker_tactic=a[1], defender_tactic=b[1]))
        solve = _edge if fights.written_by_user(rules, a[0], b[0]) else _remembered_edge
        return sign * solve(rules, a[0], b[0], fights.length(self.exchanges)) + 0.0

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


def _edge(rules: Ruleset, attacker: Fighter, defender: Fighter, exchanges: Exchanges) -> float:
    return float(fights.solve(rules, attacker, defender, exchanges)[1].fields[0, FIELDS.index("edge")])


_remembered_edge = lru_cache(maxsize=4096)(_edge)


def _used(shares: Array, names: Sequence[str]) -> dict[str, float]:
    return {name: float(share) for name, share in zip(names, shares, strict=True) if share > 0}
