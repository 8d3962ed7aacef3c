"""Solving the cells of one ruleset's sweep, as many at once as the rule allows."""

import dataclasses
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from melee.analysis import fights
from melee.analysis.play import simulate
from melee.engine import SIDES, Exchanges, MeleeError, Side, lanes, limits
from melee.engine.errors import TooBig
from melee.engine.exact.fields import FIELDS
from melee.engine.lanes import Lanes, NeedsOneValue
from melee.games import setting_up
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

Cells = tuple[int | None, ...]
"""Some cells: for each axis the number of one value, or None for all its values."""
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
    """An axis that the game lists in `lanes` is solved in one pass, until the rule or the engine asks for one value."""

    def __init__(
        self, fighters: tuple[Fighter, Fighter], rules: Ruleset, axes: list[Axis], exchanges: Exchanges
    ) -> None:
        self.fighters, self.rules, self.axes, self.exchanges = fighters, rules, axes, exchanges
        shape = [len(axis.values) for axis in axes]
        self.figures = np.empty((*shape, len(FIELDS)))
        self.estimates = np.full(shape, "", dtype=object)
        """For each cell that was too big to solve, what must be said beside its figures."""
        self._acting = [at for at, axis in enumerate(axes) if axis.sides or rules.has(axis.name)]
        several = [at for at in self._acting if axes[at].values[1:]]
        self._lanes = [at for name in rules.game.lanes for at in several if axes[at].name == name]
        self._owned: dict[Side | None, list[int]] = {
            side: [at for at in self._acting if side in axes[at].sides] for side in SIDES
        }
        self._owned[OPTIONS] = [at for at in self._acting if not axes[at].sides]
        self._made: dict[Side | None, dict[Cells, Any]] = {owner: {} for owner in self._owned}
        self._checked: set[tuple[int, ...]] = set()

    @property
    def has_lanes(self) -> bool:
        return bool(self._lanes)

    def solve(self, cells: Cells | None = None) -> Iterator[int]:
        """Gives the number of cells after each pass. The last values come first, as they are likeliest past a limit."""
        cells = (None,) * len(self.axes) if cells is None else cells
        whole = [at for at in self._acting if cells[at] is None]
        while (single := next((at for at in whole if at not in self._lanes), None)) is None:
            try:
                solved = self._in_one_pass(cells, whole)
            except (NeedsOneValue, MeleeError) as error:
                if not whole:
                    raise
                sizes = zip(reversed(whole), reversed(getattr(error, "shape", ())), strict=False)
                blamed = {at for at, size in sizes if size > 1} or whole
                self._lanes.remove(next(at for at in self._lanes if at in blamed))
            else:
                yield solved
                return
        for value in reversed(range(len(self.axes[single].values))):
            yield from self.solve((*cells[:single], value, *cells[single + 1 :]))

    def _in_one_pass(self, cells: Cells, whole: list[int]) -> int:
        shape = [len(self.axes[at].values) for at in whole]
        arrays = np.ix_(*(self.axes[at].values for at in whole))
        several = {at: Lanes(values) for at, values in zip(whole, arrays, strict=True)}
        attacker, defender, rules = (self._with_lanes(owner, cells, several) for owner in self._owned)
        place = tuple(slice(None) if value is None else value for value in cells)
        try:
            with lanes.solving() if whole else nullcontext():
                found = fights.solve(rules, attacker, defender, self.exchanges)[1].fields
        except TooBig:
            if whole:
                raise
            rolled = simulate(attacker, defender, rules, self.exchanges, limits.ESTIMATE_TRIALS)
            found, self.estimates[place] = np.array([[getattr(rolled, name) for name in FIELDS]]), rolled.estimate
        spread = [len(axis.values) if at in whole else 1 for at, axis in enumerate(self.axes) if cells[at] is None]
        self.figures[place] = np.broadcast_to(found, (*(shape or [1]), len(FIELDS))).reshape(*spread, -1)
        if whole and tuple(whole) not in self._checked and fights.written_by_user(rules, attacker, defender):
            self.check_corner(cells)
            self._checked.add(tuple(whole))
        return self.figures[place].size // len(FIELDS)

    def check_corner(self, cells: Cells) -> None:
        """A user's rule may tell lanes from numbers in a way that we can't see. Then its corner is not its duel."""
        corner = tuple(len(axis.values) - 1 if at is None else at for axis, at in zip(self.axes, cells, strict=True))
        attacker, defender, rules = (self._with_lanes(owner, corner, {}) for owner in self._owned)
        alone = fights.solve(rules, attacker, defender, self.exchanges)[1].fields[0]
        if np.abs(alone - self.figures[corner]).max() > 1e-9:
            raise NeedsOneValue(())

    def _with_lanes(self, owner: Side | None, cells: Cells, several: dict[int, Lanes]) -> Any:
        """One of the fighters, or the ruleset, for some cells."""
        owned, known = self._owned[owner], self._made[owner]
        key = tuple(cells[at] for at in owned)
        if key not in known:
            changes = {self.axes[at].name: self.axes[at].values[i] for at in owned if (i := cells[at]) is not None}
            usual: Any = self.rules if owner is OPTIONS else self.fighters[owner]
            known[key] = usual.replace(**changes) if changes else usual
        return _put_lanes(known[key], {self.axes[at].name: several[at] for at in owned if at in several})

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


def one_at_a_time(
    fighters: tuple[Fighter, Fighter], rules: Ruleset, axes: list[Axis], exchanges: Exchanges
) -> list[Grid]:
    """For each axis, a solved grid of that axis alone."""
    grids = [Grid(fighters, rules, [axis], exchanges) for axis in axes]
    unsolved = grids
    if len(together := [grid for grid in grids if grid.has_lanes]) > 1:
        with suppress(NeedsOneValue, MeleeError):
            _solve_end_to_end(together)
            unsolved = [grid for grid in grids if grid not in together]
    for grid in unsolved:
        for _ in grid.solve():
            pass
    return grids


def _solve_end_to_end(grids: list[Grid]) -> None:
    """Grids of one axis each, in one pass. Each has a stretch of the lanes, where all else has its usual value."""
    fighters, rules, axes = grids[0].fighters, grids[0].rules, [grid.axes[0] for grid in grids]
    edges = np.cumsum([0, *(len(axis.values) for axis in axes)])
    lines: dict[int | None, dict[str, Any]] = {owner: {} for owner in (*SIDES, OPTIONS)}
    for axis, (low, high) in zip(axes, pairwise(edges), strict=True):
        for owner in axis.sides or (OPTIONS,):
            usual = rules.options[axis.name] if owner is OPTIONS else fighters[owner].stat(axis.name)
            lines[owner].setdefault(axis.name, np.full(edges[-1], usual))[low:high] = axis.values
    attacker, defender, with_options = (
        _put_lanes(made, {name: Lanes(line) for name, line in own.items()})
        for made, own in zip((*fighters, rules), lines.values(), strict=True)
    )
    with lanes.solving():
        found = fights.solve(with_options, attacker, defender, grids[0].exchanges)[1].fields
    for grid, (low, high) in zip(grids, pairwise(edges), strict=True):
        grid.figures[:] = np.broadcast_to(found, (edges[-1], len(FIELDS)))[low:high]
        if fights.written_by_user(rules, *fighters):
            grid.check_corner((None,))
