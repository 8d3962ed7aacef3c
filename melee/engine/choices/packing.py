"""A position's value as one whole number, where strikes wait until the end.

Nothing is random until then, so only the order of the ends matters. The number packs, from the top: the rank of the end
that best play leads to, the move's place among equals, the decisions on the way, and that end. `max` or `min` over the
moves then does all the work.
"""

from typing import Any

import numpy as np

from melee.engine.choices.hands import Plan
from melee.engine.exact.matrices import Array

BETTER = np.maximum.reduce, np.minimum.reduce
"""By side."""


class Packing:
    """`ranks` are by pair of conditions and end, and begin at 1."""

    def __init__(self, plan: Plan, ranks: Array, count_decisions: bool) -> None:
        self.count_decisions = count_decisions
        moves, highest = max(map(len, plan.shapes)), int(ranks.max()) + 1
        most_decisions = sum(len(side.edges) for side in plan.sides) if count_decisions else 0
        self._decisions_at = ranks.shape[1].bit_length()
        self._move_at = self._decisions_at + most_decisions.bit_length()
        self._rank_at = self._move_at + moves.bit_length()
        self.kind: Any = np.int32 if self._rank_at + (highest + 1).bit_length() < 32 else np.int64
        self.ends = ranks.T.astype(self.kind) << self._rank_at | np.arange(ranks.shape[1], dtype=self.kind)[:, None]
        """By end and pair."""
        self.never = 0, highest << self._rank_at
        """By side, the value of a move that it can't make."""
        in_order = np.arange(moves, dtype=self.kind)
        self.places = (moves - in_order) << self._move_at, in_order << self._move_at
        """By side and move, what to add so that the first of equal moves wins."""

    def clear_places(self, codes: Array) -> None:
        codes &= ~(2**self._rank_at - 2**self._move_at)

    def count(self, codes: Array, is_open: Array) -> None:
        """Add a decision where there is one."""
        codes += is_open.astype(self.kind) << self._decisions_at

    def without_rank(self, codes: Array) -> Array:
        return codes & (2**self._move_at - 1)


def end_and_decisions(codes: Array, ends: int) -> tuple[Array, Array]:
    """From values without their rank, where there are so many ends."""
    decisions_at = ends.bit_length()
    return codes & (2**decisions_at - 1), codes >> decisions_at
