"""A sweep of a question that has arguments of its own, such as a distance, solved one cell at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

from melee.analysis import fights
from melee.analysis.progress import progress
from melee.analysis.shown import Counted, Figures
from melee.analysis.sweep import checked_axes
from melee.engine import MeleeError, limits
from melee.engine.errors import about, nearest, unknown
from melee.games.cells import key
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd


class Cell(NamedTuple):
    rules: Ruleset
    stats: tuple[dict[str, Any], dict[str, Any]]
    """What to replace on the attacking side, and on the defending one."""
    arguments: dict[str, Any]


def sweep(
    pair: tuple[Fighter, Fighter],
    rulesets: list[Ruleset],
    vary: Mapping[str, Any] | None,
    arguments: Mapping[str, Callable[[Any], Any]],
    solve: Callable[[Cell], Figures],
    fields: Sequence[str],
) -> "pd.DataFrame":
    """A row for each ruleset and combination of values. `arguments` has a function that checks each own argument."""
    if not isinstance(vary, Mapping | None):
        raise MeleeError(f'vary is not a dictionary. Type it like vary={{"{next(iter(arguments))}": [1, 2, 3]}}.')
    vary = vary or {}
    own = {typed: name for typed in vary if (name := key(typed).replace("-", "_")) in arguments}
    for typed in vary:
        known = typed in own or "." in str(typed) or any(rules.has(typed) for rules in rulesets)
        if not known and nearest(typed, arguments, 0.8):
            raise MeleeError(unknown("argument", typed, arguments))
    axes = {axis.key: axis for axis in checked_axes(pair, rulesets, {k: v for k, v in vary.items() if k not in own})}
    values = {
        typed: _read(typed, vary[typed], arguments[own[typed]]) if typed in own else axes[typed].values
        for typed in vary
    }
    size = len(rulesets) * prod(map(len, values.values()))
    limits.check(size, limits.SWEEP_CELLS, "cells in the sweep", "Vary fewer things, or give them fewer values.")

    def cell(rules: Ruleset, chosen: dict[str, Any]) -> Cell:
        options = {axis.name: chosen[typed] for typed, axis in axes.items() if not axis.sides and rules.has(axis.name)}
        a, b = ({axis.name: chosen[typed] for typed, axis in axes.items() if side in axis.sides} for side in (0, 1))
        return Cell(rules.replace(**options), (a, b), {name: chosen[typed] for typed, name in own.items()})

    rows = []
    named = zip(fights.row_names(rulesets), rulesets, strict=True)
    for (name, rules), *combination in progress(product(named, *values.values()), size, "Sweep"):
        chosen = dict(zip(values, combination, strict=True))
        rows.append(({"ruleset": name, **chosen}, solve(cell(rules, chosen))))
    table = as_table(rows, fields)
    table.attrs["rulesets"] = fights.labels(rulesets)
    return table


def _read(typed: str, given: Any, check: Callable[[Any], Any]) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    values = list(islice(given, limits.SWEEP_CELLS + 1)) if several else [given]
    if not values:
        raise MeleeError(f"{typed} has no values. Give it at least one.")
    with about("vary"):
        return [check(value) for value in values]


def as_table(rows: Sequence[tuple[Mapping[str, Any], Figures]], fields: Sequence[str]) -> "pd.DataFrame":
    """Each row's labels, then these fields of its result, `not_modelled`, `exact` and, if need be, `estimate`."""
    import pandas as pd

    results = [result for _, result in rows]
    table = pd.DataFrame([{**labels, **{name: getattr(result, name) for name in fields}} for labels, result in rows])
    table["not_modelled"] = [", ".join(result.not_modelled) for result in results]
    table["exact"] = [result.exact for result in results]
    if not table["exact"].all():
        table["estimate"] = [result.estimate if isinstance(result, Counted) else "" for result in results]
    table.attrs["not_modelled"] = sorted({name for result in results for name in result.not_modelled})
    table.attrs["caveats"] = list(dict.fromkeys(result.caveat for result in results if result.caveat))
    return table
