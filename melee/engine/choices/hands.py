"""All the hands that the two sides of a `Turns` step can hold, numbered, and what each move does to them."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.engine.exact.matrices import Array
from melee.engine.language.steps import SIDES, Side
from melee.engine.language.turns import Hand, Move, Shift, Turns
from melee.engine.memo import Memo

_FOUND, _SHAPES = Memo(megabytes=48), Memo(megabytes=4)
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
    shapes, tokens = zip(*(_shapes(moves, prune) for moves in turns.moves), strict=True)
    key = (openings, tokens, turns.first)
    if known := _FOUND.get(key):
        return known
    sizes, found = [len(each) for each in openings], {}
    for side in sorted(SIDES, key=sizes.__getitem__):  # the smaller first, so that a refusal comes sooner
        shifts = [move.mine for move in shapes[side]] + [move.theirs for move in shapes[1 - side] if move.theirs]
        found[side] = _hands(openings[side], frozenset(shifts), sizes[1 - side])
        sizes[side] = len(found[side].hands)
    limits.check_solvable(sizes[0] * sizes[1], limits.HAND_PAIRS, _BOTH)
    for side in SIDES:
        _check_moves(shapes[side], found[side], found[side.other])
    plan = Plan((found[SIDES[0]], found[SIDES[1]]), shapes, turns.first, [_columns(each) for each in shapes])
    return _FOUND.put(key, plan, 50 * sum(sizes) + 300 * sum(map(len, shapes)))


def _shapes(moves: tuple[Move, ...], prune: bool) -> tuple[tuple[Shape, ...], object]:
    """With a token that stands for them in a key. Moves are slow to compare, so they are known by their identity."""
    if known := _SHAPES.get((id(moves), prune)):
        return known[1]
    shapes = tuple(Shape(move.mine, move.theirs, prune and move.spare) for move in moves)
    found = _FOUND.get(shapes) or _FOUND.put(shapes, (shapes, object()), 300 * len(shapes))
    return _SHAPES.put((id(moves), prune), (moves, found), 500 * len(moves))[1]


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
    if known := _FOUND.get((openings, shifts)):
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
    return _FOUND.put((openings, shifts), known, 300 * len(hands))
