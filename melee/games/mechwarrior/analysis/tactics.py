"""MechWarrior's tactics against each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from melee.analysis.duel import duel
from melee.engine import Exchanges
from melee.engine.exact.matrices import Array
from melee.games.mechwarrior.analysis.equilibrium import TIE, Equilibrium, equilibrium
from melee.games.mechwarrior.manoeuvres import TACTICS
from melee.games.mechwarrior.options import ASSUMED, SECTIONS
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd

NAMES = tuple(TACTICS)
PLAIN = "plain"
_STEPS = {"target_number": 2, "test_number": 2, "wound_step": 1, "armour_step": 1, "prone_bonus": 2, "critical_on": 4}


@dataclass(frozen=True)
class Match:
    """Two fighters who each pick a tactic in secret. A payoff is the attacker's edge."""

    attacker: Fighter
    defender: Fighter
    rules: Ruleset
    exchanges: Exchanges = "finish"

    @cached_property
    def _sides_alike(self) -> bool:
        """Nothing but the charge bonus tells the attacker from the defender."""
        return not self.rules.options.charge_bonus

    @cached_property
    def mirror(self) -> bool:
        return self._sides_alike and self.attacker == self.defender

    def edge(self, mine: str = PLAIN, theirs: str = PLAIN) -> float:
        """Where the sides are alike, a fight and its reverse are solved once."""
        if self.mirror and mine == theirs:
            return 0.0
        a, b, sign = (self.attacker, mine), (self.defender, theirs), 1
        if self._sides_alike and (a[0].name, a[1]) > (b[0].name, b[1]):
            a, b, sign = b, a, -1
        rules = self.rules.replace(attacker_tactic=a[1], defender_tactic=b[1])
        return sign * duel(a[0], b[0], rules, self.exchanges).edge + 0.0

    @cached_property
    def payoffs(self) -> Array:
        """By the attacker's tactic and the defender's, in the order of `NAMES`."""
        return np.array([[self.edge(mine, theirs) for theirs in NAMES] for mine in NAMES])

    @cached_property
    def best(self) -> Equilibrium:
        return equilibrium(self.payoffs)

    def under(self, **options: object) -> "Match":
        return replace(self, rules=self.rules.replace(**options))

    def gain(self, tactic: str) -> float:
        """What the attacker gains by this tactic in place of Plain, if the defender keeps to Plain."""
        return self.edge(tactic) - self.edge()

    def against(self, theirs: Mapping[str, float]) -> Array:
        """The attacker's edge with each tactic, against the defender's mix."""
        return np.array([sum(p * self.edge(mine, name) for name, p in theirs.items()) for mine in NAMES])

    def facing(self, mine: Mapping[str, float]) -> Array:
        """The attacker's edge with its mix, against each tactic."""
        return np.array([sum(p * self.edge(name, theirs) for name, p in mine.items()) for theirs in NAMES])

    def best_from(self, guess: Equilibrium) -> Equilibrium:
        """An equilibrium, found with few fights if `guess` is near one.

        Solve the game on the tactics in use, add any reply that does better, and go on until none does.
        """
        rows, columns = list(mix(guess.rows)), list(mix(guess.columns))
        while True:
            small = equilibrium([[self.edge(mine, theirs) for theirs in columns] for mine in rows])
            mine, theirs = mix(small.rows, rows), mix(small.columns, columns)
            ups, downs = self.against(theirs), self.facing(mine)
            new_rows = [NAMES[ups.argmax()]] if ups.max() > small.value + TIE else []
            new_columns = [NAMES[downs.argmin()]] if downs.min() < small.value - TIE else []
            if set(new_rows) <= set(rows) and set(new_columns) <= set(columns):
                return Equilibrium(small.value, *(np.array([m.get(n, 0.0) for n in NAMES]) for m in (mine, theirs)))
            rows = [name for name in NAMES if name in (*rows, *new_rows)]
            columns = [name for name in NAMES if name in (*columns, *new_columns)]


def mix(shares: Array, names: Sequence[str] = NAMES) -> dict[str, float]:
    """The tactics that are used, with their shares."""
    return {name: float(share) for name, share in zip(names, shares, strict=True) if share > 0}


def nearby(rules: Ruleset) -> list[tuple[str, int]]:
    """Each assumed constant a step down and a step up, where it can go."""
    return [
        (option.name, value)
        for option in ASSUMED.values()
        for way in (-1, 1)
        if (value := rules.options[option.name] + way * _STEPS[option.name]) in option.cell.choices
    ]


def section_shifts(fighters: Sequence[Fighter], rules: Ruleset, exchanges: Exchanges, tactic: str) -> "pd.DataFrame":
    """The attacker's edge with no section, and with each one alone, for each pairing of different fighters.

    The manoeuvres change nothing unless they are used, so with them the attacker uses `tactic`.
    """
    import pandas as pd

    bare = rules.replace(**{section.name: False for section in SECTIONS.values()})
    rows = []
    for section in SECTIONS.values():
        alone = bare.replace(**{section.name: True})
        for a, b in permutations(fighters, 2):
            before = Match(a, b, bare, exchanges).edge()
            after = Match(a, b, alone, exchanges).edge(tactic if section.name == "manoeuvres" else PLAIN)
            rows.append((section.name, a.name, b.name, before, after, after - before))
    return pd.DataFrame(rows, columns=["section", "attacker", "defender", "edge_without", "edge_with", "shift"])
