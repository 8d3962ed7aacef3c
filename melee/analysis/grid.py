"""Solving the cells of one ruleset's sweep, as many at once as the rule allows."""

import dataclasses
from collections.abc import Iterator
from math import prod
from typing import Any, NamedTuple

import numpy as np

from melee.analysis import fights
from melee.engine import Exchanges, MeleeError
from melee.engine.exact.solver import FIELDS
from melee.engine.lanes import Lanes, NeedsOneValue, solving
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

Cells = tuple[int | None, ...]
"""Some cells: for each axis the number of one value, or None for all its values."""


class Axis(NamedTuple):
    """One key of `vary`."""

    key: str
    sides: tuple[int, ...]
    """The fighters whose stat it is, or none for an option."""
    name: str
    values: list[Any]


class Grid:
    """An axis that the game lists in `lanes` is solved in one pass, until the rule or the engine asks for one value."""

    def __init__(
        self, fighters: tuple[Fighter, Fighter], rules: Ruleset, axes: list[Axis], exchanges: Exchanges
    ) -> None:
        self.fighters, self.rules, self.axes, self.exchanges = fighters, rules, axes, exchanges
        self.figures = np.empty((*(len(axis.values) for axis in axes), len(FIELDS)))
        self._acting = [at for at, axis in enumerate(axes) if axis.sides or rules.has(axis.name)]
        several = [at for at in self._acting if axes[at].values[1:]]
        self._lanes = [at for name in rules.game.lanes for at in several if axes[at].name == name]
        self._owned = [[at for at in self._acting if side in axes[at].sides] for side in (0, 1)]
        self._owned.append([at for at in self._acting if not axes[at].sides])
        self._made: dict[Any, Any] = {}

    def solve(self, cells_at: Cells | None = None) -> Iterator[int]:
        """Gives the number of cells after each pass. The last values come first, as they are likeliest past a limit."""
        cells_at = (None,) * len(self.axes) if cells_at is None else cells_at
        whole = [at for at in self._acting if cells_at[at] is None]
        while (single := next((at for at in whole if at not in self._lanes), None)) is None:
            try:
                solved = self._in_one_pass(cells_at, whole)
            except (NeedsOneValue, MeleeError) as error:
                if not whole:
                    raise
                blamed = [at for at in self._lanes if at in whole and at in getattr(error, "axes", ())]
                self._lanes.remove((blamed or [at for at in self._lanes if at in whole])[0])
            else:
                yield solved
                return
        for value in reversed(range(len(self.axes[single].values))):
            yield from self.solve((*cells_at[:single], value, *cells_at[single + 1 :]))

    def _in_one_pass(self, cells_at: Cells, whole: list[int]) -> int:
        shape = [len(self.axes[at].values) for at in whole]
        places = np.indices(shape).reshape(len(shape), prod(shape))
        lanes = {
            at: Lanes(np.array(self.axes[at].values)[place], frozenset([at]))
            for at, place in zip(whole, places, strict=True)
        }
        attacker, defender, rules = (self._with_lanes(owner, cells_at, lanes) for owner in range(3))
        with solving(prod(shape)):
            found = fights.solve(rules, attacker, defender, self.exchanges)[1].fields
        cells = self.figures[tuple(slice(None) if value is None else value for value in cells_at)]
        spread = [len(axis.values) if at in whole else 1 for at, axis in enumerate(self.axes) if cells_at[at] is None]
        cells[...] = found.reshape(*spread, -1) if len(found) > 1 else found[0]
        return cells.size // len(FIELDS)

    def _with_lanes(self, owner: int, cells_at: Cells, lanes: dict[int, Lanes]) -> Any:
        """The attacker (0), the defender (1) or the ruleset (2) of a cells_at."""
        owned = self._owned[owner]
        key = (owner, *[cells_at[at] for at in owned])
        if key not in self._made:
            changes = {self.axes[at].name: self.axes[at].values[i] for at in owned if (i := cells_at[at]) is not None}
            usual: Any = (*self.fighters, self.rules)[owner]
            self._made[key] = usual.replace(**changes) if changes else usual
        made, several = self._made[key], {self.axes[at].name: lanes[at] for at in owned if at in lanes}
        if not several:
            return made
        if owner == 2:
            return dataclasses.replace(made, changed=tuple((dict(made.changed) | several).items()))
        return dataclasses.replace(made, **several)

    def not_modelled(self) -> set[str]:
        made = [[value for key, value in self._made.items() if key[0] == owner] for owner in range(3)]
        return {name for rules in made[2] for name in fights.not_modelled(rules, *made[0], *made[1])}

    def remarks(self) -> list[str]:
        """What the ruleset has to say of the fighters that the sweep made."""
        if not self.rules.remarks:
            return []
        made = [[value for key, value in self._made.items() if key[0] == owner] for owner in range(3)]
        return [text for rules in made[2] for each in made[0] + made[1] for text in rules.remarks(each, rules.options)]
