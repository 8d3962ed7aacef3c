"""The positions of a `Turns` step: the hands that each side can hold, and the graph of moves between pairs of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.engine.exact.matrices import Array
from melee.engine.language.steps import ATTACKER, DEFENDER, SIDES, Side
from melee.engine.language.turns import Hand, Shift, Turns
from melee.engine.memo import Memo

BETTER = np.maximum.reduce, np.minimum.reduce
"""By side: the best of some values, which are the attacker's."""
_PLANS, _GRAPHS = Memo(megabytes=48), Memo(megabytes=192)
_BOTH = "ways for the two sides to hold their hits"
Openings = tuple[tuple[Hand, ...], tuple[Hand, ...]]


class Hands(NamedTuple):
    """Those of one side, sorted by their *level*: the number of unspent hits."""

    hands: list[Hand]
    edges: list[int]
    """The number of the first hand of each level, and then the number of hands."""
    level: Array
    after: dict[Shift | None, Array]
    """The number of the hand that a shift leads to, or -1."""
    openings: Array

    @property
    def spent(self) -> int:
        """How many hands have nothing unspent."""
        return self.edges[1]


class Shape(NamedTuple):
    """All of a move that matters to the hands."""

    mine: Shift
    theirs: Shift | None
    spare: bool


@dataclass(eq=False)
class Plan:
    """It depends on the dice alone, so it serves every condition, and every pair of fighters with like dice."""

    sides: tuple[Hands, Hands]
    shapes: tuple[tuple[Shape, ...], ...]
    """By side and move."""
    first: Side
    columns: list[list[list[int]]]
    """For each side, the moves that each column stands for: the first of them that can be made."""
    token: object = field(default_factory=object)
    """Stands for the plan in the key of a cache, without keeping it alive."""

    @property
    def hand_pairs(self) -> int:
        return len(self.sides[0].hands) * len(self.sides[1].hands)

    def check_fits_a_graph(self) -> None:
        limits.check_solvable(self.hand_pairs, limits.GRAPH_PAIRS, _BOTH)


def plan_of(turns: Turns, openings: Openings, prune: bool) -> Plan:
    """With `prune`, a spare move shares the column of the move before it."""
    shapes = (tuple(Shape(move.mine, move.theirs, prune and move.spare) for move in moves) for moves in turns.moves)
    return _plan(openings, tuple(shapes), turns.first)


@_PLANS.remembers(lambda plan: sum(50 * len(plan.sides[side].hands) + 300 * len(plan.shapes[side]) for side in SIDES))
def _plan(openings: Openings, shapes: tuple[tuple[Shape, ...], ...], first: Side) -> Plan:
    sizes, hands = [len(rolls) for rolls in openings], {}
    for side in sorted(SIDES, key=sizes.__getitem__):  # the smaller first, so that a refusal comes sooner
        shifts = [move.mine for move in shapes[side]] + [move.theirs for move in shapes[1 - side] if move.theirs]
        hands[side] = _hands(openings[side], frozenset(shifts), sizes[1 - side])
        sizes[side] = len(hands[side].hands)
    limits.check_solvable(sizes[0] * sizes[1], limits.HAND_PAIRS, _BOTH)
    for side in SIDES:
        _check_moves(shapes[side], hands[side], hands[side.other])
    return Plan((hands[ATTACKER], hands[DEFENDER]), shapes, first, list(map(_columns, shapes)))


def _check_moves(shapes: tuple[Shape, ...], own: Hands, enemy: Hands) -> None:
    """The solvers work up from the hands with the fewest hits, so other moves would give wrong odds."""
    mine = np.array([own.after[shift] for shift in {shape.mine for shape in shapes}], dtype=int)
    theirs = np.array([enemy.after[shift] for shift in {shape.theirs for shape in shapes}], dtype=int)
    mine, theirs = mine.reshape(-1, len(own.hands)), theirs.reshape(-1, len(enemy.hands))
    if (own.level[mine] >= own.level)[mine >= 0].any() or (enemy.level[theirs] > enemy.level)[theirs >= 0].any():
        raise MeleeError("Every move must spend an unspent hit of its own side, and give the enemy none.")
    if not (mine[:, own.spent :] >= 0).any(axis=0).all():
        raise MeleeError("A side can hold a hit that no move spends. Give each kind of hit a move, such as a strike.")


def _columns(shapes: tuple[Shape, ...]) -> list[list[int]]:
    columns: list[list[int]] = []
    for index, shape in enumerate(shapes):
        if shape.spare:
            columns[-1].append(index)
        else:
            columns.append([index])
    return columns


def _hands(openings: tuple[Hand, ...], shifts: frozenset[Shift], enemy_hands: int) -> Hands:
    if known := _PLANS.get((openings, shifts)):
        return known
    order, most = list(shifts), min(limits.HANDS, limits.HAND_PAIRS // enemy_hands)
    met = list(openings)
    number: dict[Hand | None, int] = {None: -1} | {hand: index for index, hand in enumerate(met)}
    leads_to = []
    for hand in met:  # which grows meanwhile
        for shift in order:
            result = shift(hand)
            leads_to.append(number.setdefault(result, len(met)))
            if result and leads_to[-1] == len(met):
                met.append(result)
        if len(met) > most:
            break
    limits.check_solvable(len(met), limits.HANDS, "ways for one side to hold its hits (at least)")
    limits.check_solvable(len(met) * enemy_hands, limits.HAND_PAIRS, f"{_BOTH} (at least)")

    by_level = sorted(range(len(met)), key=lambda index: (sum(met[index].unspent), met[index]))
    renumbered = np.append(np.argsort(by_level), -1).astype(np.int32)
    table = renumbered[np.array(leads_to, dtype=int).reshape(len(met), len(order))[by_level]]
    after: dict[Shift | None, Array] = {shift: table[:, index].copy() for index, shift in enumerate(order)}
    after[None] = np.arange(len(met), dtype=np.int32)
    hands = [met[index] for index in by_level]
    levels = np.array([sum(hand.unspent) for hand in hands])
    edges = np.searchsorted(levels, np.arange(levels[-1] + 2)).tolist()
    known = Hands(hands, edges, levels, after, renumbered[: len(openings)])
    return _PLANS.put((openings, shifts), known, 300 * len(hands))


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
        following = np.empty(columns.shape, dtype=np.int32)
        following[: self.ends] = np.arange(self.ends)[:, None]
        for span, _, children in self.layers:
            following[span] = children[columns[span], np.arange(children.shape[1])[:, None]]
        return following

    def in_slices(self, moves: int) -> Iterator[Layer]:
        """The layers, cut so that none has many more than so many moves in all."""
        for span, side, children in self.layers:
            width = max(moves // len(children), 50)
            for low in range(0, children.shape[1], width):
                part = slice(span.start + low, min(span.start + low + width, span.stop))
                yield Layer(part, side, children[:, low : low + width])


@_GRAPHS.remembers(lambda graph: sum(layer.children.nbytes + 300 for layer in graph.layers) + 10 * graph.size)
def graph_of(plan: Plan) -> Graph:
    plan.check_fits_a_graph()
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
        codes = []
        for own in range(max(0, level - top[1]), min(level, top[0]) + 1):
            (a0, a1), (b0, b1) = edges[0][own : own + 2], edges[1][level - own : level - own + 2]
            a, b = grid[side, a0:a1, b0:b1].nonzero()
            codes.append((a + a0) * width + (b + b0))
        return np.concatenate(codes).astype(np.int32)

    reached_layers: list[tuple[Array, Side, Array]] = []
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
            reached_layers.append((here + side * plane, side, children))
    reached_layers.reverse()

    ends = positions(0, 0)
    codes = np.concatenate([ends] + [here for here, _, _ in reached_layers])
    number = np.empty(illegal + 1, dtype=np.int32)
    number[codes] = np.arange(len(codes), dtype=np.int32)
    layers, low, is_open = [], len(ends), np.zeros(len(codes), dtype=bool)
    for here, side, children in reached_layers:
        span, low = slice(low, low + len(here)), low + len(here)
        is_open[span] = (children != illegal).sum(axis=0) > 1
        number[illegal] = len(codes) + side
        children[:] = number.take(children)
        layers.append(Layer(span, side, children))
    hand_of = np.array(np.divmod(codes % plane, width))
    end_numbers = hand_of[1, : len(ends)] * both[0].spent + hand_of[0, : len(ends)]
    return Graph(hand_of, end_numbers, layers, number[starts], (codes >= plane).astype(np.int8), is_open)
