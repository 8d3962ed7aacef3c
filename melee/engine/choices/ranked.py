"""Best play by both sides where strikes wait until the end: the usual case, and so made quick, and without a graph.

Nothing is random until then, so only the order of the ends matters. Each pair of hands gets one whole number for each
side to move, which packs, from the top: the rank of the end that it leads to, the move's place among equals, the
decisions on the way, and that end. `max` or `min` then does all the work.

A move changes each hand apart from the other, and hits of several kinds can cancel the same enemy hits. So the best
hit to cancel is found once for all of those, and then the best hit to spend.
"""

from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from melee.engine.choices.hands import Plan
from melee.engine.exact.fold import TIE
from melee.engine.exact.matrices import Array
from melee.engine.language.steps import ATTACKER, DEFENDER, SIDES, Side
from melee.engine.memo import Memo

_PLAYED, _SCHEDULES = Memo(megabytes=32), Memo(megabytes=48)
_CHUNK = 4_000_000  # pairs of hands times pairs of conditions that are held at once
_AT_ONCE = 30_000  # the same, that stay in the processor's cache
_FEW = 8  # NumPy is slow along a last axis that is shorter than this


def best_ends(plan: Plan, values: Array, count_decisions: bool) -> tuple[Array, Array]:
    """From the attacker's value by pair of conditions and end: the end that each opening leads to, and the decisions
    on the way, by pair and opening. The ends are numbered by the defender's last hand, and then the attacker's."""
    order = values.argsort(axis=1)
    steps_up = np.diff(np.take_along_axis(values, order, axis=1), axis=1, prepend=-np.inf) > TIE
    ranks = np.empty(values.shape, dtype=np.int32)
    np.put_along_axis(ranks, order, steps_up.cumsum(axis=1), axis=1)

    keys = [(plan.token, count_decisions, row.tobytes()) for row in ranks]
    found = {key: _PLAYED.get(key) for key in keys}
    missing = [keys.index(key) for key, known in found.items() if known is None]
    width = _CHUNK // plan.hand_pairs if plan.hand_pairs * _FEW <= _CHUNK else 1
    for low in range(0, len(missing), width):
        rows = missing[low : low + width]
        for row, packed in zip(rows, _minimax(plan, ranks[rows], count_decisions), strict=True):
            found[keys[row]] = _PLAYED.put(keys[row], packed.copy(), packed.nbytes + ranks[row].nbytes)
    whole, bits = np.array([found[key] for key in keys]), values.shape[1].bit_length()
    return whole & (2**bits - 1), whole >> bits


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
    runs = [(mine, tuple(theirs for _, theirs in run)) for mine, run in groupby(columns, key=lambda each: each[0])]
    menus = list(dict.fromkeys(menu for _, menu in runs))

    def first_possible(shifts: tuple[Any, ...]) -> Array:
        tables = [enemy.after[shift] for shift in shifts]
        return np.select([table >= 0 for table in tables], tables, -1)

    return _Moves(
        np.array([own.after[mine] for mine, _ in runs]),
        np.cumsum([0] + [len(menu) for _, menu in runs[:-1]]),
        np.array([menus.index(menu) for _, menu in runs]),
        [np.array([first_possible(shifts) for shifts in menu]) for menu in menus],
    )


def _schedule(plan: Plan) -> tuple[dict[Side, _Moves], list[_Block]]:
    """Each block comes after those that its moves lead to."""
    if known := _SCHEDULES.get(plan.token):
        return known
    a, b = plan.sides
    moves = {side: _moves(plan, side) for side in SIDES if plan.sides[side].edges[2:]}
    spans = [(DEFENDER, slice(*level), slice(0, a.spent)) for level in pairwise(b.edges[1:])]
    for level in pairwise(a.edges[1:]):
        spans.append((ATTACKER, slice(*level), slice(0, len(b.hands))))
        if DEFENDER in moves:
            spans.append((DEFENDER, slice(b.spent, len(b.hands)), slice(*level)))
    blocks = []
    for side, own, enemy in spans:
        mine = moves[side].mine[:, own]
        low, high = int(mine[mine >= 0].min()), int(mine.max()) + 1
        rows = np.where(mine < 0, -1, moves[side].menu_of[:, None] * (high - low) + mine - low)
        blocks.append(_Block(side, own, enemy, slice(low, high), rows))
    return _SCHEDULES.put(plan.token, (moves, blocks), sum(2 * block.rows.nbytes + 500 for block in blocks))


def _minimax(plan: Plan, ranks: Array, count_decisions: bool) -> Array:
    """By pair and opening: the decisions and the end, packed."""
    (a, b), (pairs, ends), (moves, blocks) = plan.sides, ranks.shape, _schedule(plan)
    most_moves, highest = max(map(len, plan.shapes)), int(ranks.max()) + 1
    end_bits = ends.bit_length()
    move_at = end_bits + ((len(a.edges) + len(b.edges)).bit_length() if count_decisions else 0)
    rank_at = move_at + most_moves.bit_length()
    kind: Any = np.int32 if rank_at + (highest + 1).bit_length() < 32 else np.int64
    # By side. Of equal moves the first must win, and a move that can't be made must lose.
    better = np.maximum.reduce, np.minimum.reduce
    places = np.arange(most_moves, dtype=kind)[:, None, None, None] << move_at
    places = [-places, places]
    first_place, never = (most_moves << move_at, 0), (0, highest << rank_at)

    # By the side to move, its hand, the enemy's hand and pair. The last row is where the hand -1 leads.
    codes = [np.empty((len(own.hands) + 1, len(enemy.hands), pairs), kind) for own, enemy in ((a, b), (b, a))]
    last = (ranks.T.astype(kind) << rank_at | np.arange(ends, dtype=kind)[:, None]).reshape(b.spent, a.spent, pairs)
    codes[ATTACKER][: a.spent, : b.spent], codes[DEFENDER][: b.spent, : a.spent] = last.swapaxes(0, 1), last
    codes[ATTACKER][-1], codes[DEFENDER][-1] = never[DEFENDER], never[ATTACKER]

    for side, own, enemy, after, rows in blocks:
        menus, following = moves[side].menus, codes[1 - side][:, after]
        size = after.stop - after.start
        run_places = places[side][moves[side].first_column] + first_place[side]
        width = max(_FEW, _AT_ONCE // (pairs * max(size, rows.shape[1])))
        for low in range(enemy.start, enemy.stop, width):
            some = slice(low, min(low + width, enemy.stop))
            table = np.empty((len(menus) * size + 1, some.stop - low, pairs), kind)
            table[-1] = never[side]
            for number, menu in enumerate(menus):
                options = following[menu[:, some]]
                options[1:] += places[side][1 : len(menu)]
                best = better[side](options) if len(menu) > 1 else options[0]
                table[number * size : (number + 1) * size] = best.swapaxes(0, 1)
            options = table.take(rows, axis=0)
            options += run_places
            best = better[side](options)
            best &= ~(2**rank_at - 2**move_at)
            if count_decisions:
                best += _is_open(moves[side], own, some)[..., None].astype(kind) << end_bits
            codes[side][own, some] = best
        spent = plan.sides[1 - side].spent
        if enemy.start < spent:  # a side with nothing to spend passes the turn
            codes[1 - side][:spent, own] = codes[side][own, :spent].swapaxes(0, 1)

    if plan.first == ATTACKER:
        opened = codes[ATTACKER][a.openings[:, None], b.openings]
    else:
        opened = codes[DEFENDER][b.openings, a.openings[:, None]]
    return (opened.reshape(-1, pairs) & (2**move_at - 1)).T


def _is_open(moves: _Moves, own: slice, enemy: slice) -> Array:
    """Whether there are two moves or more, by own hand and the enemy's."""
    on_menu = np.array([(menu[:, enemy] >= 0).sum(axis=0) for menu in moves.menus], dtype=np.float32)
    return (moves.mine[:, own] >= 0).T.astype(np.float32) @ on_menu[moves.menu_of] > 1
