"""Sparse matrices in NumPy alone, since a browser has no SciPy."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from melee.engine.exact.matrices import Array

_PRODUCTS_AT_ONCE = 2_000_000
Matrix = TypeVar("Matrix", Array, "Sparse")


class Entries(NamedTuple):
    rows: Array
    columns: Array
    values: Array


_NONE = Entries(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))  # 64 bits in a browser too


class Sparse:
    """Only the entries that are not 0, in order of row. Any that are given for one cell are added up."""

    __array_ufunc__ = None  # so that NumPy leaves `array @ sparse` to us

    def __init__(self, shape: tuple[int, int], parts: Iterable[Entries]) -> None:
        rows, columns, values = map(np.concatenate, zip(_NONE, *parts, strict=True))
        cells, values = (rows * shape[1] + columns)[values != 0], values[values != 0]
        order = cells.argsort(kind="stable")  # which is quick where runs are in order already
        firsts = np.flatnonzero(np.diff(cells[order], prepend=-1))
        rows, columns = (each.astype(np.intp) for each in divmod(cells[order[firsts]], shape[1]))
        self.shape, self.entries = shape, Entries(rows, columns, np.add.reduceat(values[order], firsts))

    @cached_property
    def starts(self) -> Array:
        """Where each row's entries begin, and where the last row's end."""
        return self.entries.rows.searchsorted(np.arange(self.shape[0] + 1))

    def __matmul__(self, other: Matrix) -> Matrix:
        if isinstance(other, Sparse):
            return self._times_sparse(other)
        if other.ndim == 2:
            return np.column_stack([self @ column for column in other.T])
        rows, columns, values = self.entries
        return np.bincount(rows, values * other[columns], self.shape[0]).astype(float, copy=False)

    def __rmatmul__(self, other: Array) -> Array:
        if other.ndim == 2:
            return np.array([row @ self for row in other])
        rows, columns, values = self.entries
        return np.bincount(columns, values * other[rows], self.shape[1]).astype(float, copy=False)

    def _times_sparse(self, other: "Sparse") -> "Sparse":
        """Each of our entries meets every entry in the row of the other that its column names."""
        rows, columns, values = self.entries
        shape, widths = (self.shape[0], other.shape[1]), np.diff(other.starts)[columns]

        def product(some: Array) -> Sparse:
            ours, counts = some.repeat(widths[some]), widths[some]
            theirs = (other.starts[columns[some]] - counts.cumsum() + counts).repeat(counts) + np.arange(len(ours))
            met = Entries(rows[ours], other.entries.columns[theirs], values[ours] * other.entries.values[theirs])
            return Sparse(shape, [met])

        pieces = 1 + int(widths.sum(dtype=np.int64)) // _PRODUCTS_AT_ONCE
        parts = [product(some) for some in np.array_split(np.arange(len(rows)), pieces)]
        return Sparse(shape, (part.entries for part in parts)) if pieces > 1 else parts[0]


def entries_of(matrix: Array | Sparse) -> Entries:
    if isinstance(matrix, Sparse):
        return matrix.entries
    rows, columns = matrix.nonzero()
    return Entries(rows, columns, matrix[rows, columns])
