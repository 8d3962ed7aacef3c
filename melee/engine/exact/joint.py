"""The chances of the two fighters' conditions, by lane and start.

A *joint* distribution is an array by lane, start, attacker's condition and defender's condition. With many lanes it
pays to keep it as a `Product` instead: within one branch of a rule, the two fighters' conditions are independent.
"""

from typing import NamedTuple

import numpy as np

from melee.engine.exact.matrices import Array

_TERMS = 16  # with more, an array is cheaper


class Product:
    """A sum of terms, each a pair of arrays by lane and one fighter's condition. It has one start."""

    __slots__ = ("terms",)
    __array_ufunc__ = None

    def __init__(self, *terms: tuple[Array, Array]) -> None:
        self.terms = terms

    def __add__(self, other: "Joint") -> "Joint":
        if not isinstance(other, Product):
            return dense(self) + other
        terms = [(a, b) for a, b in other.terms if a.any() and b.any()]
        both = Product(*self.terms, *terms)
        return both if len(both.terms) <= _TERMS else dense(both)

    __radd__ = __add__

    def changed(self, side: int, parts: list[Array]) -> "Product":
        return Product(*((a, new) if side else (new, b) for (a, b), new in zip(self.terms, parts, strict=True)))


Joint = Array | Product


class ByLane(NamedTuple):
    """The matrix of each lane, as the distinct matrices and which of them each lane has."""

    distinct: Array
    lane_of: Array


def spread(matrix: Array | ByLane) -> Array:
    return matrix.distinct.take(matrix.lane_of, axis=0) if isinstance(matrix, ByLane) else matrix


def dense(joint: Joint) -> Array:
    if not isinstance(joint, Product):
        return joint
    a, b = (np.array(np.broadcast_arrays(*side)) for side in zip(*joint.terms, strict=True))
    return (a.transpose(1, 2, 0) @ b.transpose(1, 0, 2))[:, None]


def _through(chances: Array, matrix: Array | ByLane) -> Array:
    """One fighter's chances by lane, after a matrix."""
    if not isinstance(matrix, ByLane):
        return chances @ matrix[0] if len(matrix) == 1 else (chances[:, None] @ matrix)[:, 0]
    if len(chances) == 1:
        return (chances[0] @ matrix.distinct).take(matrix.lane_of, axis=0)
    rows = np.flatnonzero(np.ones(len(chances)) @ chances)
    return np.einsum("li,lij->lj", chances[:, rows], matrix.distinct[:, rows].take(matrix.lane_of, axis=0))


def moved(joint: Joint, side: int, matrix: Array | ByLane) -> Joint:
    """After one fighter's conditions have gone through a matrix."""
    if isinstance(joint, Product):
        return joint.changed(side, [_through(term[side], matrix) for term in joint.terms])
    matrix = spread(matrix)
    return joint @ matrix[:, None] if side else matrix.swapaxes(1, 2)[:, None] @ joint


def only(joint: Joint, side: int, mask: Array) -> Joint:
    """The part in which one fighter has the conditions that `mask` marks."""
    if isinstance(joint, Product):
        return joint.changed(side, [term[side] * mask for term in joint.terms])
    return joint * (mask if side else mask[:, None])


def share(joint: Joint, side: int, mask: Array) -> Array:
    """The chance of that part, by lane and start."""
    if not isinstance(joint, Product):
        return joint.sum(axis=3 - side) @ mask
    parts = ((term[side] @ mask) * (term[1 - side] @ np.ones(term[1 - side].shape[1])) for term in joint.terms)
    return sum(parts, np.zeros(1))[:, None]
