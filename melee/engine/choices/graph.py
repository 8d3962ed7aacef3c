"""The graph of the positions of a `Turns` step."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from melee.engine import limits
from melee.engine.exact.matrices import Array
from melee.engine.language.steps import SIDES, Side
from melee.engine.language.turns import Hand, Shift, Turns
from melee.engine.memo import Memo

_GRAPHS = Memo(megabytes=256)
_BOTH = "ways for the two sides to hold their hits"


class Layer(NamedTuple):
    """The positions with one number of unspent hits and one side to move."""

    span: slice
    side: Side
    children: Array
    """By column and position. Where the move can't be made, the graph's size plus the side."""


@dataclass(eq=False)
class Graph:
    """Every position that can arise. They are numbered from the last hands up, so a move leads to a lower number."""

    hands: tuple[list[Hand], list[Hand]]
    hand_of: Array
    """By side and position."""
    ends: int
    """How many positions have no move left."""
    layers: list[Layer]
    columns: tuple[list[list[int]], list[list[int]]]
    """For each side, the moves that each column stands for: the first of them that can be made."""
    starts: Array
    """The position for each pair of opening hands."""
    side_of: Array
    open: Array
    """Whether a position has two moves or more."""
    token: object = field(default_factory=object)
    """Stands for the graph in the key of a cache, without keeping it alive."""

    @property
    def size(self) -> int:
        return len(self.open)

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


class Plan:
    """A graph that is not yet built, so that its size can be checked first.

    A graph depends on the dice alone, so it serves every condition, and every pair of fighters with like dice.
    """

    def __init__(self, turns: Turns, openings: tuple[tuple[Hand, ...], tuple[Hand, ...]], prune: bool) -> None:
        shapes = tuple(tuple((move.mine, move.theirs, prune and move.spare) for move in each) for each in turns.moves)
        self._key, self._shapes, self._first = (openings, shapes, turns.first), shapes, turns.first
        limits.check_solvable(len(openings[0]) * len(openings[1]), limits.HAND_PAIRS, f"{_BOTH} (at least)")
        self._known, self._both = _GRAPHS.get(self._key), list[_Hands]()
        for side in SIDES if self._known is None else ():
            shifts = [mine for mine, _, _ in shapes[side]] + [theirs for _, theirs, _ in shapes[1 - side] if theirs]
            enemy_hands = len(self._both[0].hands) if self._both else len(openings[1])
            self._both.append(_hands(openings[side], frozenset(shifts), enemy_hands))
        self._hands = self._known.hands if self._known else [each.hands for each in self._both]
        self.hand_pairs = len(self._hands[0]) * len(self._hands[1])
        limits.check_solvable(self.hand_pairs, limits.HAND_PAIRS, _BOTH)

    def columns(self, side: Side) -> list[list[int]]:
        return _columns(self._shapes[side])

    def last_hands(self, side: Side) -> tuple[Hand, ...]:
        """Those with nothing unspent. They have the lowest numbers in the graph."""
        return tuple(takewhile(lambda hand: not any(hand.unspent), self._hands[side]))

    def build(self) -> Graph:
        if self._known is None:
            self._known = known = _build(self._both, self._shapes, self._first)
            size = sum(layer.children.nbytes + 300 for layer in known.layers) + 10 * known.size
            _GRAPHS.put(self._key, known, size + 200 * sum(map(len, known.hands)))
        return self._known


class _Hands(NamedTuple):
    """All the hands that one side can hold, sorted by their unspent hits."""

    hands: list[Hand]
    level: Array
    after: dict[Shift | None, Array]
    """The number of the hand that a shift leads to, or -1."""
    openings: Array


def _hands(openings: tuple[Hand, ...], shifts: frozenset[Shift], enemy_hands: int) -> _Hands:
    known = _GRAPHS.get((openings, shifts))
    if known is not None:
        return known
    order = list(shifts)
    results: dict[Hand, list[Hand | None]] = {}
    waiting = list(openings)
    while waiting:
        hand = waiting.pop()
        if hand not in results:
            results[hand] = [shift(hand) for shift in order]
            waiting.extend(after for after in results[hand] if after is not None and after not in results)
            limits.check_solvable(len(results), limits.HANDS, "ways for one side to hold its hits (at least)")
            limits.check_solvable(len(results) * enemy_hands, limits.HAND_PAIRS, f"{_BOTH} (at least)")
    hands = sorted(results, key=lambda hand: (sum(hand.unspent), hand))
    number: dict[Hand | None, int] = {hand: index for index, hand in enumerate(hands)} | {None: -1}
    table = np.array([[number[after] for after in results[hand]] for hand in hands], dtype=np.int32)
    after: dict[Shift | None, Array] = {shift: table[:, index].copy() for index, shift in enumerate(order)}
    after[None] = np.arange(len(hands), dtype=np.int32)
    level = np.array([sum(hand.unspent) for hand in hands])
    known = _Hands(hands, level, after, np.array([number[hand] for hand in openings], dtype=np.int32))
    return _GRAPHS.put((openings, shifts), known, 300 * len(hands))


def _columns(shapes: tuple[Any, ...]) -> list[list[int]]:
    """One side's moves by number, each spare one together with the move before it."""
    columns: list[list[int]] = []
    for index, (_, _, spare) in enumerate(shapes):
        if spare:
            columns[-1].append(index)
        else:
            columns.append([index])
    return columns


def _build(both: list[_Hands], shapes: tuple[tuple[Any, ...], ...], first: Side) -> Graph:
    rows, width = len(both[0].hands), len(both[1].hands)
    plane = rows * width
    holds = [side.level > 0 for side in both]

    def code(a: Array, b: Array, turn: int) -> Array:
        """Number a position, passing the turn on from a side with nothing to spend."""
        defender_moves = holds[1][b] if turn else holds[1][b] & ~holds[0][a]
        return a * width + b + defender_moves * np.int32(plane)

    columns = _columns(shapes[0]), _columns(shapes[1])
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
    starts = code(both[0].openings[:, None], both[1].openings[None], first)
    reached[starts] = True
    edges = [np.searchsorted(side.level, np.arange(side.level[-1] + 2)).tolist() for side in both]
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
            mine, theirs = tables[side][0][:, held[side]], tables[side][1][:, held[1 - side]]
            children = code(theirs, mine, 0) if side else code(mine, theirs, 1)
            children[(mine < 0) | (theirs < 0)] = illegal
            if len(columns[side]) < len(children):
                for lead, *spares in columns[side]:
                    for spare in spares:
                        np.copyto(children[lead], children[spare], where=children[lead] == illegal)
                children = children[[column[0] for column in columns[side]]]
            reached[children] = True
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
        children[:] = number[children]
        layers.append(Layer(span, side, children))
    hand_of = np.array(np.divmod(codes % plane, width))
    hands = (both[0].hands, both[1].hands)
    return Graph(hands, hand_of, len(ends), layers, columns, number[starts], (codes >= plane).astype(np.int8), is_open)
