"""Best play by both sides, where strikes wait until the end. It is the usual case, and so is made quick.

Nothing is random until the end, so only the order of the ends matters. A position's value is then one whole number,
which packs from the top: the rank of the end that best play leads to, the move's turn among equals, the decisions on
the way, and that end. `max` or `min` over the moves does all the work.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from melee.engine.choices.graph import BETTER, Plan, graph_of
from melee.engine.exact.fold import TIE
from melee.engine.exact.matrices import Array
from melee.engine.language.steps import ATTACKER, DEFENDER, SIDES, Side
from melee.engine.language.turns import Shift
from melee.engine.memo import Memo

_PLAYED = Memo(megabytes=32)
_CHUNK = 4_000_000  # pairs of hands times pairs of conditions that are held at once
_RANKED_AT_ONCE = 120_000  # moves times pairs of conditions that stay in the processor's cache
_WORTH_LISTING, _MOST_LISTED = 100_000, 2_000_000  # pairs of hands: for each pair of conditions, and in all


class Packing:
    """`ranks` are by pair of conditions and end, and begin at 1."""

    def __init__(self, plan: Plan, ranks: Array, count_decisions: bool) -> None:
        self.count_decisions = count_decisions
        moves, highest = max(map(len, plan.shapes)), int(ranks.max()) + 1
        most_decisions = sum(len(side.edges) for side in plan.sides) if count_decisions else 0
        self._decisions_at = ranks.shape[1].bit_length()
        self._move_at = self._decisions_at + most_decisions.bit_length()
        self._rank_at = self._move_at + moves.bit_length()
        self.kind: type[np.integer[Any]] = np.int32 if self._rank_at + (highest + 1).bit_length() < 32 else np.int64
        self.ends = ranks.T.astype(self.kind) << self._rank_at | np.arange(ranks.shape[1], dtype=self.kind)[:, None]
        """By end and pair."""
        self.never = 0, highest << self._rank_at
        """By side, the value of a move that it can't make."""
        in_order = np.arange(moves, dtype=self.kind)
        self.tie_breaks = (moves - in_order) << self._move_at, in_order << self._move_at
        """By side and move, what to add so that the first of equal moves wins."""

    def clear_tie_breaks(self, codes: Array) -> None:
        codes &= ~(2**self._rank_at - 2**self._move_at)

    def count(self, codes: Array, is_open: Array) -> None:
        """Add a decision where there is one."""
        codes += is_open.astype(self.kind) << self._decisions_at

    def without_rank(self, codes: Array) -> Array:
        return codes & (2**self._move_at - 1)


def best_ends(plan: Plan, values: Array, count_decisions: bool) -> tuple[Array, Array]:
    """From the attacker's value by pair of conditions and end: the end that each opening leads to, and the decisions
    on the way, by pair and opening. The ends are numbered by the defender's last hand, and then the attacker's."""
    order = values.argsort(axis=1)
    steps_up = np.diff(np.take_along_axis(values, order, axis=1), prepend=-np.inf) > TIE
    ranks = np.empty(values.shape, dtype=np.int32)
    np.put_along_axis(ranks, order, steps_up.cumsum(axis=1), axis=1)

    keys = [(plan.token, count_decisions, row.tobytes()) for row in ranks]
    played = {key: _PLAYED.get(key) for key in keys}
    missing = [keys.index(key) for key, known in played.items() if known is None]
    # A graph is slow to build, but quick to use again and again.
    listed = plan.hand_pairs <= min(_WORTH_LISTING * len(ranks), _MOST_LISTED)
    minimax, width = (_on_the_graph, max(1, _CHUNK // plan.hand_pairs)) if listed else (_without_a_graph, 1)
    for low in range(0, len(missing), width):
        rows = missing[low : low + width]
        packing = Packing(plan, ranks[rows], count_decisions)
        for row, packed in zip(rows, packing.without_rank(minimax(plan, packing)).T, strict=True):
            played[keys[row]] = _PLAYED.put(keys[row], packed.copy(), packed.nbytes + ranks[row].nbytes)
    decisions, ends = np.divmod(np.array([played[key] for key in keys]), 2 ** values.shape[1].bit_length())
    return ends, decisions


def _on_the_graph(plan: Plan, packing: Packing) -> Array:
    """The packed values by opening and pair."""
    graph, pairs = graph_of(plan), packing.ends.shape[1]
    codes = np.empty((graph.size + 2, pairs), packing.kind)
    codes[: graph.ends] = packing.ends[graph.end_numbers]
    codes[graph.size], codes[graph.size + 1] = packing.never
    for layer in graph.in_slices(_RANKED_AT_ONCE // pairs):
        options = codes.take(layer.children, axis=0)
        options += packing.tie_breaks[layer.side][: len(options), None, None]
        best = BETTER[layer.side](options, out=codes[layer.span])
        packing.clear_tie_breaks(best)
        if packing.count_decisions:
            packing.count(best, graph.open[layer.span, None])
    return codes[graph.starts.ravel()]


# Best play where strikes wait until the end, for more positions than a graph can list.
#
# A move changes each hand apart from the other, and hits of several kinds can cancel the same enemy hits. So the best
# hit to cancel is played once for all of those, and then the best hit to spend.


_AT_ONCE = 30_000  # pairs of hands that stay in the processor's cache


class _Moves(NamedTuple):
    """One side's columns, in *runs* that spend the same hit. A *menu* is what a run can do to the enemy's hand."""

    mine: Array
    """The hand that follows, or -1, by run and hand."""
    first_column: Array
    """By run."""
    menu_of: Array
    """By run."""
    menus: list[Array]
    """Each has the enemy's hand that follows, or -1, by column and hand."""


class _Block(NamedTuple):
    """Positions that can be valued together: some hands of the side to move, against some of the enemy's."""

    side: Side
    own: slice
    enemy: slice
    after: slice
    """The own hands that its moves lead to."""
    rows: Array
    """By run and own hand: the row that it leads to, in a table by menu and own hand after; or -1."""


def _moves(plan: Plan, side: Side) -> _Moves:
    shapes, own, enemy = plan.shapes[side], plan.sides[side], plan.sides[side.other]
    columns = []
    for column in plan.columns[side]:
        for mine, alike in groupby((shapes[move] for move in column), key=lambda shape: shape.mine):
            columns.append((mine, tuple(shape.theirs for shape in alike)))
    runs = [(mine, tuple(theirs for _, theirs in run)) for mine, run in groupby(columns, key=lambda column: column[0])]
    menus = list(dict.fromkeys(menu for _, menu in runs))

    def first_possible(shifts: tuple[Shift | None, ...]) -> Array:
        tables = [enemy.after[shift] for shift in shifts]
        return np.select([table >= 0 for table in tables], tables, -1)

    return _Moves(
        np.array([own.after[mine] for mine, _ in runs]),
        np.cumsum([0] + [len(menu) for _, menu in runs[:-1]]),
        np.array([menus.index(menu) for _, menu in runs]),
        [np.array([first_possible(shifts) for shifts in menu]) for menu in menus],
    )


def _blocks(plan: Plan, moves: dict[Side, _Moves]) -> Iterator[_Block]:
    """Each comes after those that its moves lead to."""
    a, b = plan.sides
    spans = [(DEFENDER, slice(*level), slice(0, a.spent)) for level in pairwise(b.edges[1:])]
    for level in pairwise(a.edges[1:]):
        spans.append((ATTACKER, slice(*level), slice(0, len(b.hands))))
        if DEFENDER in moves:
            spans.append((DEFENDER, slice(b.spent, len(b.hands)), slice(*level)))
    for side, own, enemy in spans:
        mine = moves[side].mine[:, own]
        low, high = int(mine[mine >= 0].min()), int(mine.max()) + 1
        rows = np.where(mine < 0, -1, moves[side].menu_of[:, None] * (high - low) + mine - low)
        yield _Block(side, own, enemy, slice(low, high), rows)


def _without_a_graph(plan: Plan, packing: Packing) -> Array:
    """The packed values by opening, for one pair of conditions."""
    a, b = plan.sides
    moves = {side: _moves(plan, side) for side in SIDES if plan.sides[side].level.any()}
    # By the side to move, its hand and the enemy's. The last row is where the hand -1 leads.
    codes = [np.empty((len(own.hands) + 1, len(enemy.hands)), packing.kind) for own, enemy in ((a, b), (b, a))]
    ends = packing.ends.reshape(b.spent, a.spent)
    codes[ATTACKER][: a.spent, : b.spent], codes[DEFENDER][: b.spent, : a.spent] = ends.T, ends
    codes[ATTACKER][-1], codes[DEFENDER][-1] = packing.never[DEFENDER], packing.never[ATTACKER]
    for block in _blocks(plan, moves):
        side, own, enemy = block.side, block.own, block.enemy
        width = max(8, _AT_ONCE // (own.stop - own.start))
        for low in range(enemy.start, enemy.stop, width):
            some = slice(low, min(low + width, enemy.stop))
            codes[side][own, some] = _best(block._replace(enemy=some), moves[side], codes[side.other], packing)
        spent = plan.sides[side.other].spent
        if enemy.start < spent:  # a side with nothing to spend passes the turn
            codes[side.other][:spent, own] = codes[side][own, :spent].T
    if plan.first == ATTACKER:
        return codes[ATTACKER][a.openings[:, None], b.openings].reshape(-1, 1)
    return codes[DEFENDER][b.openings, a.openings[:, None]].reshape(-1, 1)


def _best(block: _Block, moves: _Moves, following: Array, packing: Packing) -> Array:
    """By own hand and the enemy's. `following` has the values with the enemy to move."""
    side, own, enemy, after, rows = block
    tie_breaks, size = packing.tie_breaks[side][:, None, None], after.stop - after.start
    table = np.empty((len(moves.menus) * size + 1, enemy.stop - enemy.start), packing.kind)
    table[-1] = packing.never[side]
    for number, menu in enumerate(moves.menus):
        options = following[menu[:, enemy], after]
        options += tie_breaks[: len(menu)] - tie_breaks[0]
        table[number * size : (number + 1) * size] = BETTER[side](options).T
    options = table.take(rows, axis=0)
    options += tie_breaks[moves.first_column]
    best = BETTER[side](options)
    packing.clear_tie_breaks(best)
    if packing.count_decisions:
        packing.count(best, _is_open(moves, own, enemy))
    return best


def _is_open(moves: _Moves, own: slice, enemy: slice) -> Array:
    """Whether there are two moves or more, by own hand and the enemy's."""
    on_menu = np.array([(menu[:, enemy] >= 0).sum(axis=0) for menu in moves.menus], dtype=np.float32)
    return (moves.mine[:, own] >= 0).T.astype(np.float32) @ on_menu[moves.menu_of] > 1
