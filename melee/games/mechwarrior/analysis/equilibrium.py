"""Two players each pick an option in secret, and one's gain is the other's loss.

A payoff table has a row for each of my options and a column for each of the enemy's. It holds what I gain.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from melee.engine.choices.secret import best_mixes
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
    mine, theirs = _worth_a_look(table), _worth_a_look(-table.T)
    rows, columns = np.zeros(table.shape[0]), np.zeros(table.shape[1])
    (rows[mine],), (columns[theirs],) = best_mixes(table[np.ix_(mine, theirs)][None])
    rows, columns = _without_dust(rows), _without_dust(columns)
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
        mix = _best_that_never_loses(gains)
        if (mix @ gains).min() >= -TIE and (mix @ gains).max() > TIE:
            found[row] = mix
    return found


def _table(payoffs: ArrayLike) -> Array:
    table = np.asarray(payoffs, dtype=float)
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise MeleeError("A payoff table needs at least one row and one column, with a number in every cell.")
    return table


def _worth_a_look(table: Array) -> list[int]:
    return sorted(set(alike(table)) - set(dominated(table)))


def _best_that_never_loses(gains: Array) -> Array:
    """Of the mixes of rows that lose in no column, the one that gains most in all. One row must be all zeros."""
    from scipy.optimize import linprog

    height, width = gains.shape
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    found = linprog(-gains.sum(axis=1), -gains.T, np.zeros(width), np.ones((1, height)), [1], options=tight)
    if not found.success:
        raise MeleeError(f"The payoff table could not be solved: {found.message}")
    return _without_dust(found.x)


def _without_dust(mix: Array) -> Array:
    """Rounding can leave a tiny share with an option that is not used."""
    mix = np.where(mix > 1e-12, mix, 0)
    return mix / mix.sum()
