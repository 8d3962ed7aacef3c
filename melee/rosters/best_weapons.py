"""Which of its weapons a fighter does best with."""

import dataclasses
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Any

from melee.engine.errors import MeleeError
from melee.engine.exact.solver import Solver
from melee.engine.exact.state_spaces import FIELDS
from melee.model import registry, setting_up
from melee.model.cells import pattern

MOST_TRIED = 5
"""Of more weapons than this, only those that do best alone are tried in pairs."""
MOST_FIGHTS = 3_000
"""For one file, each counted once for every Attack. Past that, fighters keep their weapons in the file's order."""


class Chooser:
    """Tries weapons against one enemy under the game's first ruleset: for one exchange charging, and one charged."""

    def __init__(self, enemy: Any, also_modelled: Sequence[str] = ()) -> None:
        self.enemy, self.also_modelled = enemy, also_modelled
        self._fights = 0
        self._edges: dict[Any, float] = {}

    @property
    def spent(self) -> bool:
        return self._fights >= MOST_FIGHTS

    def single(self, fighter: Any, weapons: Sequence[Any]) -> Any:
        return self._best(fighter, [(weapon,) for weapon in dict.fromkeys(weapons)])[0]

    def pair(self, fighter: Any, weapons: Sequence[Any], together: Callable[[Any], bool]) -> tuple[Any, ...]:
        """The best two in their best order, or one that can't be used beside any of the others.

        `together` says whether a fighter uses both of its two weapons.
        """
        kinds = list(dict.fromkeys(weapons))
        if len(kinds) > MOST_TRIED:
            kinds = sorted(kinds, key=lambda weapon: -self._edge(fighter, (weapon,)))[:MOST_TRIED]
        tried = [weapon for weapon in kinds for _ in range(min(weapons.count(weapon), 2))]
        pairs = [
            two for two in dict.fromkeys(permutations(tried, 2)) if together(dataclasses.replace(fighter, weapons=two))
        ]
        alone = [(weapon,) for weapon in kinds if not any(weapon in two for two in pairs)]
        return self._best(fighter, [*pairs, *alone]) if kinds else ()

    def _best(self, fighter: Any, hands: list[tuple[Any, ...]]) -> tuple[Any, ...]:
        """The first of any that are equal."""
        return hands[0] if len(hands) == 1 else max(hands, key=lambda hand: self._edge(fighter, hand))

    def _edge(self, fighter: Any, hand: tuple[Any, ...]) -> float:

        rules = registry.rulesets_of(fighter.game)[0]
        plain = _plain(dataclasses.replace(fighter, weapons=hand), {*rules.game.built_in, *self.also_modelled})
        if plain not in self._edges and not self.spent:
            self._fights += 2 * getattr(fighter, "A", 1)
            try:
                charging, charged = (
                    Solver(setting_up.set_up(rules, *pair), 1).solve().fields[0][FIELDS.index("edge")]
                    for pair in ((plain, self.enemy), (self.enemy, plain))
                )
                self._edges[plain] = round(float(charging - charged), 9)
            except MeleeError:  # past a limit, which the fight itself will report
                self._edges[plain] = -2
        return self._edges.get(plain, -2)


def _plain(fighter: Any, built_in: Any) -> Any:
    """Without its name and any house rule, so that like fighters are tried once and no user's code is run."""

    def known(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if name in built_in or pattern(name) in built_in)

    weapons = tuple(dataclasses.replace(each, traits=known(each.traits)) for each in fighter.weapons)
    return dataclasses.replace(fighter, name="", weapons=weapons, skills=known(fighter.skills))
