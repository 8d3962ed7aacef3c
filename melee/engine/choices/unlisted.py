"""Best play for a big fight, without listing its positions."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from melee.engine.choices import unlisted
from melee.engine.choices.graph import BETTER, Packing, end_and_decisions, graph_of
from melee.engine.choices.hands import Plan
from melee.engine.exact.fold import TIE
from melee.engine.exact.matrices import Array
from melee.engine.language.steps import ATTACKER, DEFENDER, SIDES, Side
from melee.engine.memo import Memo

# Best play by both sides where strikes wait until the end: the usual case, and so made quick.


_PLAYED = Memo(megabytes=32)
_CHUNK = 4_000_000  # pairs of hands times pairs of conditions that are held at once
_RANKED_AT_ONCE = 120_000  # moves times pairs of conditions that stay in the processor's cache
_WORTH_LISTING, _MOST_LISTED = 100_000, 2_000_000  # pairs of hands: for each pair of conditions, and in all


def best_ends(plan: Plan, values: Array, count_decisions: bool) -> tuple[Array, Array]:
    """From the attacker's value by pair of conditions and end: the end that each opening leads to, and the decisions
    on the way, by pair and opening. The ends are numbered by the defender's last hand, and then the attacker's."""
    order = values.argsort(axis=1) + np.arange(0, values.size, values.shape[1])[:, None]
    in_order, steps_up = values.take(order), np.ones(values.shape, dtype=np.int32)
    steps_up[:, 1:] = in_order[:, 1:] - in_order[:, :-1] > TIE
    ranks = np.empty(values.shape, dtype=np.int32)
    ranks.put(order, steps_up.cumsum(axis=1, dtype=np.int32))

    keys = [(plan.token, count_decisions, row.tobytes()) for row in ranks]
    found = {key: _PLAYED.get(key) for key in keys}
    missing = [keys.index(key) for key, known in found.items() if known is None]
    # A graph is slow to build, but quick to use again and again.
    listed = plan.hand_pairs <= min(_WORTH_LISTING * len(ranks), _MOST_LISTED)
    minimax, width = (_on_the_graph, max(1, _CHUNK // plan.hand_pairs)) if listed else (unlisted.minimax, 1)
    for low in range(0, len(missing), width):
        rows = missing[low : low + width]
        packing = Packing(plan, ranks[rows], count_decisions)
        for row, packed in zip(rows, packing.without_rank(minimax(plan, packing)).T, strict=True):
            found[keys[row]] = _PLAYED.put(keys[row], packed.copy(), packed.nbytes + ranks[row].nbytes)
    return end_and_decisions(np.array([found[key] for key in keys]), values.shape[1])


def _on_the_graph(plan: Plan, packing: Packing) -> Array:
    """The packed values by opening and pair."""
    graph, pairs = graph_of(plan), packing.ends.shape[1]
    codes = np.empty((graph.size + 2, pairs), packing.kind)
    codes[: graph.ends] = packing.ends[graph.end_numbers]
    codes[graph.size], codes[graph.size + 1] = packing.never
    for layer in graph.in_slices(_RANKED_AT_ONCE // pairs):
        options = codes.take(layer.children, axis=0)
        options += packing.places[layer.side][: len(options), None, None]
        best = BETTER[layer.side](options, out=codes[layer.span])
        packing.clear_places(best)
        if packing.count_decisions:
            packing.count(best, graph.open[layer.span, None])
    return codes[graph.starts.ravel()]


# Best play where strikes wait until the end, for more positions than a graph can list.
#
# A move changes each hand apart from the other, and hits of several kinds can cancel the same enemy hits. So the best
# hit to cancel is found once for all of those, and then the best hit to spend.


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
