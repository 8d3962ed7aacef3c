"""Sharing the later exchanges of a fight to the finish with its twins: A against B, B against A, and other charges."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from melee.engine.exact.matrices import Array, Conditions
from melee.engine.memo import Memo

_SOLVED = Memo(megabytes=48)


class Later(NamedTuple):
    """The exchanges that repeat, by phase."""

    listed: tuple[Conditions, Conditions]
    exchanges: list[tuple[Array, Array]]
    """The matrix and the tally."""
    worths: list[Array]
    """With best play, the worth of each state before that phase. Empty if nobody asked."""

    def swapped(self, shift: int) -> "Later":
        """As seen from the other side, whose cycle begins `shift` phases on."""
        a, b = self.listed
        states = np.arange(a.size * b.size).reshape(a.size, b.size).T.ravel()
        standing = np.arange(int(a.up.sum() * b.up.sum())).reshape(int(a.up.sum()), -1).T.ravel()
        exchanges = [(matrix[:, standing][:, :, states], tally[:, standing]) for matrix, tally in self.exchanges]
        worths = [-worth[states] for worth in self.worths]
        return Later((b, a), exchanges[shift:] + exchanges[:shift], worths[shift:] + worths[:shift])


def keep(key: Hashable, later: Later) -> None:
    _SOLVED.put((key, later.listed), later, sum(matrix.nbytes + tally.nbytes for matrix, tally in later.exchanges))


def find(key: Hashable, swapped_key: Hashable, shift: int, listed: tuple[Conditions, Conditions]) -> Later | None:
    if known := _SOLVED.get((key, listed)):
        return known
    swapped = _SOLVED.get((swapped_key, listed[::-1]))
    return swapped.swapped(shift) if swapped else None
