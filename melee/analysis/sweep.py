"""Exact odds over a grid of stats and options."""

import dataclasses
from collections.abc import Iterable, Mapping
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.analysis.progress import progress
from melee.engine import Exchanges, MeleeError, limits
from melee.engine.errors import unknown
from melee.engine.lanes import Lanes, NeedsOneValue
from melee.engine.matrices import Array
from melee.engine.solver import FIELDS
from melee.games.cells import key
from melee.games.profiles import Carried, Fighter
from melee.games.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd

_SIDES = {"attacker": (0,), "defender": (1,), "both": (0, 1)}


class Axis(NamedTuple):
    """One key of `vary`."""

    key: str
    sides: tuple[int, ...]
    """The fighters whose stat it is, or none for an option."""
    name: str
    values: list[Any]


def sweep(
    attacker: Fighter,
    defender: Fighter,
    rulesets: Rules | Iterable[Rules] | None = None,
    exchanges: Exchanges = 1,
    vary: Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """A row for each ruleset and each combination of the values in `vary`.

    A key of `vary` is an option, or a stat after `attacker.`, `defender.` or `both.`.
    """
    import pandas as pd

    chosen = fights.listed(rulesets, fights.rules_for(attacker, defender, None).game.name)
    exchanges = fights.length(exchanges)
    axes = _axes((attacker, defender), chosen, vary)
    grids = [_Grid((attacker, defender), rules, axes, exchanges) for rules in chosen]
    jobs = [(grid, cell) for grid in grids for cell in grid.jobs()]
    for grid, cell in progress(jobs, len(jobs), "Sweep"):
        grid.solve(cell)

    shape = (len(chosen), *(len(axis.values) for axis in axes))
    places = np.indices(shape).reshape(len(shape), -1)
    labels = {"ruleset": fights.row_names(chosen), **{axis.key: axis.values for axis in axes}}
    table = {name: pd.Series(values).array[at] for (name, values), at in zip(labels.items(), places, strict=True)}
    figures = np.concatenate([grid.figures.reshape(-1, len(FIELDS)) for grid in grids])
    frame = pd.DataFrame(table | dict(zip(FIELDS, figures.T, strict=True)))
    frame.attrs["not_modelled"] = sorted({name for grid in grids for name in grid.not_modelled()})
    frame.attrs["caveats"] = list(dict.fromkeys(rules.caveat for rules in chosen if rules.caveat))
    return frame


def _axes(fighters: tuple[Fighter, Fighter], rulesets: list[Ruleset], vary: Mapping[str, Any] | None) -> list[Axis]:
    """Check every key and value before any work starts."""
    if not isinstance(vary, Mapping | None):
        raise MeleeError('vary is not a dictionary. Type it like vary={"attacker.A": [1, 2, 3]}.')
    given = {}
    for name, values in (vary or {}).items():
        several = isinstance(values, Iterable) and not isinstance(values, str)
        given[name] = list(islice(values, limits.SWEEP_CELLS + 1)) if several else [values]
        if not given[name]:
            raise MeleeError(f"{name} has no values. Give it at least one, such as [1, 2, 3].")
    cells = len(rulesets) * prod(map(len, given.values()))
    limits.check(cells, limits.SWEEP_CELLS, "cells in the sweep", "Vary fewer things, or give them fewer values.")

    axes = []
    taken: dict[tuple[int | None, str], str] = {}
    for typed, values in given.items():
        who, dot, name = str(typed).partition(".")
        if dot:
            axis = _stat_axis(fighters, typed, who, name, values)
        else:
            axis = _option_axis(fighters[0], rulesets, typed, values)
        for side in axis.sides or (None,):
            if taken.setdefault((side, axis.name), typed) != typed:
                raise MeleeError(f"{typed} and {taken[side, axis.name]} vary the same thing. Keep one of them.")
        axes.append(axis)
    return axes


def _stat_axis(fighters: tuple[Fighter, Fighter], typed: str, who: str, name: str, values: list[Any]) -> Axis:
    if key(who) not in _SIDES:
        raise MeleeError(f"{typed}: {unknown('side', who, _SIDES)}")
    sides = _SIDES[key(who)]
    _, column = fighters[0].locate(name)
    changed = [[fighters[side].replace(**{name: value}) for value in values] for side in sides]
    read = [fighter.stat(name) for fighter in changed[0]]
    if isinstance(column.cell, Carried):
        return Axis(typed, sides, column.header, values)
    return Axis(typed, sides, column.header, [v if isinstance(v, int | str) else column.cell.show(v) for v in read])


def _option_axis(fighter: Fighter, rulesets: list[Ruleset], typed: str, values: list[Any]) -> Axis:
    having = [rules for rules in rulesets if rules.has(typed)]
    if not having:
        try:
            fighter.locate(typed)
        except MeleeError:
            options = (option.name for rules in rulesets for option in rules.declared)
            raise MeleeError(unknown("option of these rulesets", typed, dict.fromkeys(options))) from None
        raise MeleeError(f"Say whose {typed} to vary: attacker.{typed}, defender.{typed} or both.{typed}.")
    name = having[0].option(typed).name
    read = [[rules.replace(**{name: value}).options[name] for value in values] for rules in having]
    return Axis(typed, (), name, read[0])


class _Grid:
    """One ruleset's cells. A job is one value of each axis, but all values of the axes that are solved as lanes."""

    def __init__(
        self, fighters: tuple[Fighter, Fighter], rules: Ruleset, axes: list[Axis], exchanges: Exchanges
    ) -> None:
        self.fighters, self.rules, self.axes, self.exchanges = fighters, rules, axes, exchanges
        self.figures = np.empty((*(len(axis.values) for axis in axes), len(FIELDS)))
        stock = not fights.written_by_user(rules, *fighters)
        self.lanes = [at for at, axis in enumerate(axes) if stock and axis.sides and axis.name in rules.game.lanes]
        self.idle = [at for at, axis in enumerate(axes) if not axis.sides and not rules.has(axis.name)]
        self.in_one_pass = bool(self.lanes)
        self._owners = [[at for at, axis in enumerate(axes) if side in axis.sides] for side in (0, 1)]
        self._owners.append([at for at, axis in enumerate(axes) if not axis.sides and at not in self.idle])
        self._made: dict[Any, Any] = {}

    def jobs(self) -> Iterable[tuple[int | None, ...]]:
        whole = self.lanes + self.idle
        return product(*([None] if at in whole else range(len(axis.values)) for at, axis in enumerate(self.axes)))

    def _spread(self, cell: tuple[int | None, ...]) -> list[tuple[Any, ...]]:
        """The cell for each lane."""
        return list(
            product(*(range(len(self.axes[at].values)) if at in self.lanes else [i] for at, i in enumerate(cell)))
        )

    def _made_for(self, owner: int, cell: tuple[int | None, ...]) -> Any:
        """The attacker (0), the defender (1) or the ruleset (2) of a cell."""
        at_stake = self._owners[owner]
        name = (owner, *[cell[at] for at in at_stake])
        if name not in self._made:
            changes = {self.axes[at].name: self.axes[at].values[i] for at in at_stake if (i := cell[at]) is not None}
            made: Any = (*self.fighters, self.rules)[owner]
            made = made.replace(**changes)
            for at in at_stake:
                if cell[at] is None:
                    values = tuple(self.axes[at].values[lane[at]] for lane in self._spread(cell))
                    made = dataclasses.replace(made, **{self.axes[at].name: Lanes(values)})
            self._made[name] = made
        return self._made[name]

    def _figures(self, cell: tuple[int | None, ...]) -> Array:
        attacker, defender, rules = (self._made_for(owner, cell) for owner in range(3))
        return fights.solve(rules, attacker, defender, self.exchanges)[1].fields

    def solve(self, cell: tuple[int | None, ...]) -> None:
        try:
            found = self._figures(cell) if self.in_one_pass else None
        except NeedsOneValue:
            found, self.in_one_pass = None, False
        if found is None:
            found = np.concatenate([self._figures(lane) for lane in self._spread(cell)])
        shape = [len(self.axes[at].values) if at in self.lanes else 1 for at, i in enumerate(cell) if i is None]
        place = tuple(slice(None) if i is None else i for i in cell)
        self.figures[place] = found.reshape(*shape, -1) if len(found) > 1 else found[0]

    def not_modelled(self) -> set[str]:
        made = [[value for name, value in self._made.items() if name[0] == owner] for owner in range(3)]
        fighters = {(getattr(each, "skills", ()), each.weapons): each for each in made[0] + made[1]}
        return {name for rules in made[2] for name in fights.not_modelled(rules, *fighters.values())}
