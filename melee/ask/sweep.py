"""Exact odds over a grid of stats and options."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, product
from math import prod
from time import process_time
from typing import TYPE_CHECKING, Any

import numpy as np

from melee.ask import fights, solve
from melee.ask.about import About
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.grid import Axis, Grid
from melee.ask.progress import progress
from melee.ask.question import Question
from melee.engine import Exchanges, MeleeError, limits
from melee.engine.errors import about, nearest, unknown
from melee.engine.exact.state_spaces import FIGURES
from melee.model import registry
from melee.model.cells import key
from melee.model.profiles import Carried, Fighter
from melee.model.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd

_LONG = 1_800  # seconds
_SIDES = {"attacker": (0,), "defender": (1,), "both": (0, 1)}


@registry.one_question()
def sweep(
    attacker: Fighter,
    defender: Fighter,
    rulesets: Rules | Iterable[Rules] | None = None,
    exchanges: Exchanges = 1,
    vary: Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """`duel`, with a row for each of the `rulesets` and each combination of the values in `vary`.

    A key of `vary` is an option, or a stat after `attacker.`, `defender.` or `both.`.
    """
    chosen = fights.listed_for([attacker, defender], rulesets)
    exchanges = fights.length(exchanges)
    axes = checked_axes((attacker, defender), chosen, vary)
    shape = (len(chosen), *(len(axis.values) for axis in axes))
    grids = [Grid((attacker, defender), rules, axes, exchanges) for rules in chosen]
    for _ in progress(_passes(grids, prod(shape[1:])), prod(shape), "Sweep", weight=int):
        pass

    import pandas as pd  # only now, so that a refusal is quick

    places = np.indices(shape).reshape(len(shape), -1)
    labels = {"ruleset": fights.row_names(chosen), **{axis.key: axis.values for axis in axes}}
    table = {name: pd.Series(values).array[at] for (name, values), at in zip(labels.items(), places, strict=True)}
    figures = np.concatenate([grid.figures.reshape(-1, len(FIGURES)) for grid in grids])
    frame = pd.DataFrame(table | dict(zip(FIGURES, figures.T, strict=True)))
    estimates = np.concatenate([grid.estimates.ravel() for grid in grids])
    frame["exact"] = estimates == ""
    if not frame["exact"].all():
        frame["estimate"] = estimates
    named = fights.by_row_name(chosen)
    left_out = {name: grid.not_modelled() for name, grid in zip(named, grids, strict=True)}
    said = (text for grid in grids for text in (grid.rules.caveat, *grid.remarks()))
    frame.attrs = About(named, (attacker, defender), left_out).attrs(said)
    return frame


@registry.one_question()
def swept(
    question: Question,
    rulesets: Rules | Iterable[Rules] | None = None,
    vary: Mapping[str, Any] | None = None,
    **more: Any,
) -> "pd.DataFrame":
    """A sweep of any question. `vary` may also name its own arguments. `more` goes to `table`."""
    chosen, checks = fights.listed_for(question.fighters, rulesets), question.variable()
    given = _listed(vary, len(chosen))
    own = {typed: name for typed in given if (name := key(typed).replace("-", "_")) in checks}
    for typed in given.keys() - own.keys():
        if "." not in str(typed) and not any(rules.has(typed) for rules in chosen) and nearest(typed, checks, 0.8):
            raise MeleeError(unknown("argument", typed, checks))
    if type(question) is Duel and not (own or more):
        return sweep(question.attacker, question.defender, chosen, question.exchanges, given)
    pair = question.sides[0][0], question.sides[1][0]
    axes = checked_axes(pair, chosen, {typed: values for typed, values in given.items() if typed not in own})
    with about("vary"):
        given |= {typed: list(map(checks[name], given[typed])) for typed, name in own.items()}
    given |= {axis.key: axis.values for axis in axes}

    def cell(rules: Ruleset, values: dict[str, Any]) -> Question:
        options = {axis.name: values[axis.key] for axis in axes if not axis.sides and rules.has(axis.name)}
        stats = [{axis.name: values[axis.key] for axis in axes if side in axis.sides} for side in (0, 1)]
        return question.varied(rules.replace(**options), stats, {name: values[typed] for typed, name in own.items()})

    points = [dict(zip(given, values, strict=True)) for values in product(*given.values())]
    labels = [{"ruleset": name, **values} for name in fights.row_names(chosen) for values in points]
    found = solve.table((cell(rules, values) for rules in chosen for values in points), labels, **more)
    varied = found.attrs["rulesets"]  # its rulesets have the options of their last cells
    found.attrs["rulesets"] = About(fights.by_row_name(chosen), question.fighters, varied.left_out)
    return found


def _passes(grids: list[Grid], cells: int) -> Iterator[int]:
    """The cells that each pass solves. The first few of each ruleset come first, to see how long the rest will take."""
    passes, seconds = [grid.solve() for grid in grids], 0.0
    for each in passes:
        done, began = next(each), process_time()  # the first also fills the caches
        yield done
        sample = sum(islice(each, 2))
        if sample:
            seconds += (cells - done - sample) * (process_time() - began) / sample
            yield sample
    if seconds > _LONG:
        warnings.warn(
            f"This sweep may take up to {seconds / 3600:.1f} hours. To shorten it, interrupt it and vary fewer things, "
            "ask for one exchange, or leave out the rulesets with best play.",
            stacklevel=4,
        )
    yield from chain(*passes)


def _listed(vary: Mapping[str, Any] | None, rulesets: int) -> dict[str, list[Any]]:
    """Each key with a list of its values."""
    if not isinstance(vary, Mapping | None):
        raise MeleeError('vary is not a dictionary. Type it like vary={"attacker.A": [1, 2, 3]}.')
    given = {}
    for name, values in (vary or {}).items():
        several = isinstance(values, Iterable) and not isinstance(values, str)
        given[name] = list(islice(values, limits.SWEEP_CELLS + 1)) if several else [values]
        if not given[name]:
            raise MeleeError(f"{name} has no values. Give it at least one, such as [1, 2, 3].")
    cells = rulesets * prod(map(len, given.values()))
    limits.check(cells, limits.SWEEP_CELLS, "cells in the sweep", "Vary fewer things, or give them fewer values.")
    return given


def checked_axes(
    fighters: tuple[Fighter, Fighter], rulesets: list[Ruleset], vary: Mapping[str, Any] | None
) -> list[Axis]:
    """Check every key and value before any work starts."""
    given = _listed(vary, len(rulesets))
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
    if column.header in ("name", "role"):
        raise MeleeError(f"{typed} changes no odds. To try other fighters, run a sweep or a duel for each of them.")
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
