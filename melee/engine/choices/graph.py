"""The positions of turn-taking, as a graph."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from melee.engine.choices.hands import Plan
from melee.engine.exact.matrices import Array
from melee.engine.language.steps import SIDES, Side
from melee.engine.memo import Memo

# A position's value as one whole number, where strikes wait until the end.
#
# Nothing is random until then, so only the order of the ends matters. The number packs, from the top: the rank of the
# end that best play leads to, the move's place among equals, the decisions on the way, and that end. `max` or `min`
# over the moves then does all the work.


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


# The graph of the positions of a `Turns` step.


_GRAPHS = Memo(megabytes=192)


class Layer(NamedTuple):
    """The positions with one number of unspent hits and one side to move."""

    span: slice
    side: Side
    children: Array
    """By column and position. Where the move can't be made, the graph's size plus the side."""


@dataclass(eq=False)
class Graph:
    """Every position that can arise. They are numbered from the last hands up, so a move leads to a lower number."""

    hand_of: Array
    """By side and position."""
    end_numbers: Array
    """For each position with no move left, its *end*: a number by the defender's hand, and then the attacker's."""
    layers: list[Layer]
    starts: Array
    """The position for each pair of opening hands."""
    side_of: Array
    open: Array
    """Whether a position has two moves or more."""

    @property
    def ends(self) -> int:
        """How many positions have no move left."""
        return len(self.end_numbers)

    @property
    def size(self) -> int:
        return len(self.open)

    def following(self, columns: Array) -> Array:
        """The positions that these columns lead to. Both are by position and pair. An end leads to itself."""
        found = np.empty(columns.shape, dtype=np.int32)
        found[: self.ends] = np.arange(self.ends)[:, None]
        for span, _, children in self.layers:
            found[span] = children[columns[span], np.arange(children.shape[1])[:, None]]
        return found

    def in_slices(self, moves: int) -> Iterator[Layer]:
        """The layers, cut so that none has many more than so many moves in all."""
        for layer in self.layers:
            if layer.children.size <= moves:
                yield layer
                continue
            width, (start, stop) = max(moves // len(layer.children), 50), (layer.span.start, layer.span.stop)
            for low in range(0, stop - start, width):
                span = slice(start + low, min(start + low + width, stop))
                yield Layer(span, layer.side, layer.children[:, low : low + width])


def graph_of(plan: Plan) -> Graph:
    if known := _GRAPHS.get(plan.token):
        return known
    plan.check_fits_a_graph()
    graph = _build(plan)
    return _GRAPHS.put(plan.token, graph, sum(layer.children.nbytes + 300 for layer in graph.layers) + 10 * graph.size)


def _build(plan: Plan) -> Graph:
    both, shapes, columns = plan.sides, plan.shapes, plan.columns
    rows, width = len(both[0].hands), len(both[1].hands)
    plane = rows * width

    def code(a: Array, b: Array, turn: int) -> Array:
        """Number a position, passing the turn on from a side with nothing to spend."""
        defender_moves = b >= both[1].spent if turn else (b >= both[1].spent) & (a < both[0].spent)
        return a * width + b + defender_moves * np.int32(plane)

    tables = [
        (
            np.array([both[side].after[mine] for mine, _, _ in shapes[side]]),
            np.array([both[1 - side].after[theirs] for _, theirs, _ in shapes[side]]),
        )
        for side in SIDES
    ]

    illegal = 2 * plane
    reached = np.zeros(illegal + 1, dtype=bool)
    grid = reached[:illegal].reshape(2, rows, width)
    starts = code(both[0].openings[:, None], both[1].openings[None], plan.first)
    reached[starts] = True
    edges = [side.edges for side in both]
    top = [len(edge) - 2 for edge in edges]

    def positions(level: int, side: int) -> Array:
        found = []
        for own in range(max(0, level - top[1]), min(level, top[0]) + 1):
            (a0, a1), (b0, b1) = edges[0][own : own + 2], edges[1][level - own : level - own + 2]
            a, b = grid[side, a0:a1, b0:b1].nonzero()
            found.append((a + a0) * width + (b + b0))
        return np.concatenate(found).astype(np.int32)

    found: list[tuple[Array, Side, Array]] = []
    for level in range(sum(top), 0, -1):
        for side in SIDES:
            here = positions(level, side)
            if not len(here):
                continue
            held = np.divmod(here, width)
            mine, theirs = tables[side][0].take(held[side], axis=1), tables[side][1].take(held[1 - side], axis=1)
            children = code(theirs, mine, 0) if side else code(mine, theirs, 1)
            np.putmask(children, (mine | theirs) < 0, illegal)
            if len(columns[side]) < len(children):
                for lead, *spares in columns[side]:
                    for spare in spares:
                        np.copyto(children[lead], children[spare], where=children[lead] == illegal)
                children = children[[column[0] for column in columns[side]]]
            reached.put(children, True)
            found.append((here + side * plane, side, children))
    found.reverse()

    ends = positions(0, 0)
    codes = np.concatenate([ends] + [here for here, _, _ in found])
    number = np.empty(illegal + 1, dtype=np.int32)
    number[codes] = np.arange(len(codes), dtype=np.int32)
    layers, low, is_open = [], len(ends), np.zeros(len(codes), dtype=bool)
    for here, side, children in found:
        span, low = slice(low, low + len(here)), low + len(here)
        is_open[span] = (children != illegal).sum(axis=0) > 1
        number[illegal] = len(codes) + side
        children[:] = number.take(children)
        layers.append(Layer(span, side, children))
    hand_of = np.array(np.divmod(codes % plane, width))
    end_numbers = hand_of[1, : len(ends)] * both[0].spent + hand_of[0, : len(ends)]
    return Graph(hand_of, end_numbers, layers, number[starts], (codes >= plane).astype(np.int8), is_open)
