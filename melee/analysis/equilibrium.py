"""Two players each pick an option in secret, and one's gain is the other's loss.

A payoff table has a row for each of my options and a column for each of the enemy's. It holds what I gain.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from melee.engine.errors import MeleeError
from melee.engine.exact.matrices import Array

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
    rows, columns = _safest(table), _safest(-table.T)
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
        mix = _best_mix(-gains.sum(axis=1), -gains.T, len(table))
        if (mix @ gains).min() >= -TIE and (mix @ gains).max() > TIE:
            found[row] = mix
    return found


def _table(payoffs: ArrayLike) -> Array:
    table = np.asarray(payoffs, dtype=float)
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise MeleeError("A payoff table needs at least one row and one column, with a number in every cell.")
    return table


def _safest(table: Array) -> Array:
    """The mix of rows whose worst column is best."""
    distinct = sorted(set(alike(table)) - set(dominated(table)))
    floor_last = np.column_stack([-table[distinct].T, np.ones(table.shape[1])])
    mix = np.zeros(len(table))
    mix[distinct] = _best_mix(np.append(np.zeros(len(distinct)), -1), floor_last, len(distinct))
    return mix


def _best_mix(costs: Array, limits: Array, shares: int) -> Array:
    """Minimise `costs @ x` with `limits @ x <= 0`. The first `shares` of `x` are a mix, and the rest are free."""
    if shares == 1:
        return np.ones(1)
    from scipy.optimize import linprog

    free = len(costs) - shares
    bounds: list[Any] = [(0, 1)] * shares + [(None, None)] * free
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    found = linprog(costs, limits, np.zeros(len(limits)), [[1] * shares + [0] * free], [1], bounds, options=tight)
    if not found.success:
        raise MeleeError(f"The payoff table could not be solved: {found.message}")
    mix = np.where(found.x[:shares] > 1e-12, found.x[:shares], 0)
    return mix / mix.sum()
