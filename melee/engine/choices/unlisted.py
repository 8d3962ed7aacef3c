"""Best play where strikes wait until the end, for more positions than a graph can list.

A move changes each hand apart from the other, and hits of several kinds can cancel the same enemy hits. So the best
hit to cancel is found once for all of those, and then the best hit to spend.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from melee.engine.choices.hands import Plan
from melee.engine.choices.packing import BETTER, Packing
from melee.engine.exact.matrices import Array
from melee.engine.language.steps import ATTACKER, DEFENDER, SIDES, Side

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


def minimax(plan: Plan, packing: Packing) -> Array:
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
    places, size = packing.places[side][:, None, None], after.stop - after.start
    table = np.empty((len(moves.menus) * size + 1, enemy.stop - enemy.start), packing.kind)
    table[-1] = packing.never[side]
    for number, menu in enumerate(moves.menus):
        options = following[menu[:, enemy], after]
        options += places[: len(menu)] - places[0]
        table[number * size : (number + 1) * size] = BETTER[side](options).T
    options = table.take(rows, axis=0)
    options += places[moves.first_column]
    best = BETTER[side](options)
    packing.clear_places(best)
    if packing.count_decisions:
        packing.count(best, _is_open(moves, own, enemy))
    return best


def _is_open(moves: _Moves, own: slice, enemy: slice) -> Array:
    """Whether there are two moves or more, by own hand and the enemy's."""
    on_menu = np.array([(menu[:, enemy] >= 0).sum(axis=0) for menu in moves.menus], dtype=np.float32)
    return (moves.mine[:, own] >= 0).T.astype(np.float32) @ on_menu[moves.menu_of] > 1
