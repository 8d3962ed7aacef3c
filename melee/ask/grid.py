"""Solving the cells of one ruleset's sweep of a duel, as many at once as the rule allows.

Each pass gives the rule arrays in place of numbers (see `engine/lanes.py`). Where the rule needs one answer, as for
`S > T`, the cells are parted by that answer and each part gets a pass. So the passes are as many as the ways through
the rule, and not as many as the cells.
"""

import dataclasses
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from melee.ask import fights, solve
from melee.ask.duel import Duel
from melee.engine import SIDES, Exchanges, MeleeError, Side, lanes
from melee.engine.exact.state_spaces import FIGURES
from melee.engine.lanes import Lanes, NeedsOneValue
from melee.model import setting_up
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset

Dimension = dict[int, NDArray[np.intp]]
"""Some points that lie along one dimension of a pass: for one axis or several, the number of each point's value."""
OPTIONS = None
"""In place of a side, as the owner of an axis."""


class Axis(NamedTuple):
    """One key of `vary`."""

    key: str
    sides: tuple[int, ...]
    """The fighters whose stat it is, or none for an option."""
    name: str
    values: list[Any]


class Grid:
    def __init__(
        self, fighters: tuple[Fighter, Fighter], rules: Ruleset, axes: list[Axis], exchanges: Exchanges
    ) -> None:
        self.fighters, self.rules, self.axes, self.exchanges = fighters, rules, axes, exchanges
        self._acting = [at for at, axis in enumerate(axes) if axis.sides or rules.has(axis.name)]
        shape = [len(axes[at].values) for at in self._acting]
        self._figures = np.empty((*shape, len(FIGURES)))
        self._estimates = np.full(shape, "", dtype=object)
        whole = [at for at in self._acting if all(isinstance(value, int) for value in axes[at].values)]
        self._lanes = [at for name in dict.fromkeys(rules.game.lanes) for at in whole if axes[at].name == name]
        """The axes that may still have lanes, the likeliest to fail first."""
        self._owned: dict[Side | None, list[int]] = {
            side: [at for at in self._acting if side in axes[at].sides] for side in SIDES
        }
        self._owned[OPTIONS] = [at for at in self._acting if not axes[at].sides]
        self._made: dict[Side | None, dict[tuple[int | None, ...], Any]] = {owner: {} for owner in self._owned}
        self._checked = False

    def _spread(self, found: NDArray[Any]) -> NDArray[Any]:
        """Repeated along the options that the ruleset lacks."""
        own, shape = found.shape[len(self._acting) :], [len(axis.values) for axis in self.axes]
        thin = [size if at in self._acting else 1 for at, size in enumerate(shape)]
        return np.broadcast_to(found.reshape((*thin, *own)), (*shape, *own))

    @property
    def figures(self) -> NDArray[np.float64]:
        return self._spread(self._figures)

    @property
    def estimates(self) -> NDArray[Any]:
        """For each cell that was too big to solve, what must be said beside its figures."""
        return self._spread(self._estimates)

    def solve(self) -> Iterator[int]:
        """Gives the number of cells after each pass."""
        repeats = self.estimates.size // self._estimates.size
        for cells in self._passes([{at: np.arange(len(self.axes[at].values))} for at in self._acting]):
            yield cells * repeats

    def _passes(self, dimensions: list[Dimension]) -> Iterator[int]:
        """Try all in one pass. An axis that the engine can't take in lanes loses them, and is parted by its values."""
        by: Any
        while True:
            varying = {at for each in dimensions for at, numbers in each.items() if numbers.min() < numbers.max()}
            wide = [each for each in dimensions if varying.intersection(each)]
            if (single := min(varying.difference(self._lanes), default=None)) is not None:
                parted = [each for each in wide if single in each]
                by = parted[0][single]
                break
            try:
                yield self._in_one_pass(dimensions, wide, varying)
                return
            except (NeedsOneValue, MeleeError) as refusal:
                if not wide:
                    raise
                sizes = zip(reversed(wide), reversed(getattr(refusal, "shape", ())), strict=False)
                parted = [each for each, size in sizes if size > 1][::-1]
                by = getattr(refusal, "values", None)
            if parted and by is not None:
                break
            self._lanes.remove(
                next(at for at in self._lanes if at in varying and any(at in each for each in parted or wide))
            )
        points, by = _merged(parted), np.ravel(by)
        others = [each for each in dimensions if not any(each is one for one in parted)]
        for value in np.unique(by)[::-1]:  # the last values come first, as they are likeliest past a limit
            yield from self._passes([*others, {at: numbers[by == value] for at, numbers in points.items()}])

    def _in_one_pass(self, dimensions: list[Dimension], wide: list[Dimension], varying: set[int]) -> int:
        cells: dict[int, Any] = {at: int(numbers[0]) for each in dimensions for at, numbers in each.items()}
        for place, each in enumerate(wide):
            shape = [-1 if other == place else 1 for other in range(len(wide))]
            cells |= {at: numbers.reshape(shape) for at, numbers in each.items() if at in varying}
        place_in_grid = tuple(cells[at] for at in self._acting)
        attacker, defender, rules = (self._with_lanes(owner, cells) for owner in self._owned)
        if not wide:
            odds = solve.solve(Duel(attacker, defender, rules, self.exchanges), detail=False)
            self._figures[place_in_grid] = [odds.figures[name] for name in FIGURES]
            self._estimates[place_in_grid] = odds.estimate
            return 1
        with lanes.solving(), fights.running(rules, attacker, defender):
            fight = fights.set_up(rules, attacker, defender)
            self._figures[place_in_grid] = fights.run_solver(rules, fight, self.exchanges)[1].fields
        if not self._checked and fights.written_by_user(rules, attacker, defender):
            self._check_corner({at: int(np.ravel(numbers)[-1]) for at, numbers in cells.items()})
        return self._estimates[place_in_grid].size

    def _check_corner(self, corner: dict[int, int]) -> None:
        """A user's rule may tell lanes from numbers in a way that we can't see. Then its corner is not its duel."""
        attacker, defender, rules = (self._with_lanes(owner, corner) for owner in self._owned)
        alone = solve.solve(Duel(attacker, defender, rules, self.exchanges), detail=False, estimate=False).figures
        swept = self._figures[tuple(corner[at] for at in self._acting)]
        if np.abs(swept - [alone[name] for name in FIGURES]).max() > 1e-9:
            raise NeedsOneValue(())
        self._checked = True

    def _with_lanes(self, owner: Side | None, cells: dict[int, Any]) -> Any:
        """One of the fighters, or the ruleset, for some cells."""
        owned, known = self._owned[owner], self._made[owner]
        key = tuple(cells[at] if type(cells[at]) is int else None for at in owned)
        if key not in known:
            changes = {
                self.axes[at].name: self.axes[at].values[i] for at, i in zip(owned, key, strict=True) if i is not None
            }
            usual: Any = self.rules if owner is OPTIONS else self.fighters[owner]
            known[key] = usual.replace(**changes) if changes else usual
        several = [at for at, i in zip(owned, key, strict=True) if i is None]
        return _put_lanes(
            known[key], {self.axes[at].name: Lanes(np.array(self.axes[at].values)[cells[at]]) for at in several}
        )

    def _all_made(self) -> Iterator[tuple[Ruleset, Fighter]]:
        for rules in self._made[OPTIONS].values():
            for side in SIDES:
                for fighter in self._made[side].values():
                    yield rules, fighter

    def not_modelled(self) -> set[str]:
        found = {name for rules, fighter in self._all_made() for name in setting_up.not_modelled(rules, fighter)}
        attackers, defenders = ({each.names: each for each in self._made[side].values()}.values() for side in SIDES)
        return found.union(
            *(fights.unapplied(self.rules, *pair, self.exchanges) for pair in product(attackers, defenders))
        )

    def remarks(self) -> list[str]:
        """What the ruleset has to say of the fighters that the sweep made."""
        remarks = self.rules.remarks
        return [text for rules, each in self._all_made() for text in remarks(each, rules.options)] if remarks else []


def _put_lanes(made: Any, stats: dict[str, Lanes]) -> Any:
    """A ruleset with lanes for some options, or a fighter with lanes for some stats."""
    if not stats:
        return made
    if isinstance(made, Ruleset):
        return dataclasses.replace(made, changed=tuple((dict(made.changed) | stats).items()))
    own: dict[str, Any] = {name: values for name, values in stats.items() if made.locate(name)[0]}
    if of_weapon := {name: values for name, values in stats.items() if name not in own}:
        if not made.weapons:
            raise MeleeError(f"{made.name} has no weapon.")
        own["weapons"] = (dataclasses.replace(made.weapons[0], **of_weapon), *made.weapons[1:])
    return dataclasses.replace(made, **own)


def _merged(dimensions: list[Dimension]) -> Dimension:
    """Every combination of their points, as one dimension."""
    places = np.indices([len(next(iter(each.values()))) for each in dimensions]).reshape(len(dimensions), -1)
    return {at: numbers[place] for each, place in zip(dimensions, places, strict=True) for at, numbers in each.items()}
