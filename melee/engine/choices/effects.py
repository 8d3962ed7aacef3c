"""Strikes that land as they are made: what each does to a pair of conditions, and where a line of play leads."""

from typing import NamedTuple

import numpy as np

from melee.engine.choices.graph import Graph
from melee.engine.exact.fold import DECISIONS, NO_REPLY
from melee.engine.exact.matrices import Array, Conditions, stack
from melee.engine.language.steps import SIDES, Side, Step
from melee.engine.memo import Memo

_EFFECTS = Memo(megabytes=48)


class Strikes(NamedTuple):
    """One side's columns that have an effect. The arrays are by those."""

    columns: Array
    stays: Array
    """The chances by the standing pair after and the one before."""
    felled: Array
    """By the pair before, the edge that comes of putting someone down."""


class Effects(NamedTuple):
    """The effects of both sides' moves, numbered, with 0 for none. The arrays are by effect and standing pair."""

    of_column: Array
    """The effect, by side and column of the graph."""
    stays: Array
    """The chances by the standing pair after and the one before."""
    leaves: Array
    """The chance of each pair with someone down."""
    tallies: Array
    """With the chance that the defender goes down as `no_reply`."""
    targets: Array
    """`stays` without most of its zeros: the few standing pairs that can follow, along a first axis."""
    chances: Array
    """Of each of the targets."""

    def strikes(self, side: Side, edge: Array) -> Strikes:
        """`edge` is the attacker's from each pair of conditions, once the turns are over."""
        (columns,) = self.of_column[side].nonzero()
        numbers = self.of_column[side, columns]
        return Strikes(columns, self.stays[numbers], (self.leaves[numbers] @ edge.ravel())[:, None])


@_EFFECTS.remembers(lambda effects: sum(array.nbytes for array in effects))
def effects_of(steps: tuple[tuple[Step[object] | None, ...], ...], listed: tuple[Conditions, Conditions]) -> Effects:
    """`steps` holds each side's effect, or None, for each column."""
    standing = np.flatnonzero(np.outer(listed[0].up, listed[1].up))
    a, b = np.divmod(standing, listed[1].size)
    still = [listed[0].identity[0, a], listed[1].identity[0, b]]
    rows, tallies = [still], [np.zeros((len(a), 4))]
    of_column = np.zeros((2, max(map(len, steps))), dtype=np.uint8)
    for side in SIDES:
        numbers: dict[Step[object] | None, int] = {None: 0}
        for column, effect in enumerate(steps[side]):
            of_column[side, column] = number = numbers.setdefault(effect, len(rows))
            if number == len(rows):
                matrix, tally = stack([effect], lambda step: step, side.other, listed[side.other])
                rows.append([matrix[0, a], still[1]] if side else [still[0], matrix[0, b]])
                tallies.append(tally[0, a if side else b])
    to_a, to_b = (np.array(part) for part in zip(*rows, strict=True))
    leaves, tallied = (to_a[..., None] * to_b[:, :, None]).reshape(len(rows), len(a), -1), np.array(tallies)
    tallied[..., NO_REPLY] = to_b @ listed[1].down
    stays = np.moveaxis(leaves[:, :, standing], 2, 0)
    leaves[:, :, standing] = 0
    targets = np.argsort(stays == 0, axis=0, kind="stable")[: np.count_nonzero(stays, axis=0).max()].copy()
    return Effects(of_column, stays.swapaxes(0, 1), leaves, tallied, targets, np.take_along_axis(stays, targets, 0))


def play_out(
    graph: Graph, effects: Effects, effect_at: Array, following: Array, starts: Array, weights: Array | None
) -> tuple[Array, Array, Array]:
    """Push the chance of each opening, by lane, through the moves chosen, from each of the standing pairs `starts`.

    `effect_at` and `following` are those of the moves, by position and pair. Gives, by lane and start: the chance of
    each standing pair, how often each effect acts on each, and the tally. With no `weights`, each opening is a lane.
    """
    openings, width, kinds = graph.starts.size, effect_at.shape[1], effects.targets[0].size
    lanes = openings if weights is None else len(weights)
    rows, ends = lanes * len(starts), graph.ends * width
    targets, chances = effects.targets.reshape(-1, kinds), effects.chances.reshape(-1, kinds)

    # A *thread* is one way that the exchange may be going: a row of the answer, a cell and its chance. A *cell* is a
    # position and a pair, and a *kind* is an effect and a pair. Sorted by cell, the threads that have ended come first.
    chance: Array
    if weights is None:
        row, at, chance = np.arange(rows), graph.starts.repeat(len(starts)), np.ones(rows)
    else:
        row, at = np.arange(rows).repeat(openings), np.tile(graph.starts.ravel(), rows)
        chance = np.repeat(weights, len(starts), axis=0).ravel()
    codes = (at * width + starts.take(row % len(starts))) * rows + row
    ended, moved = [], []
    while len(codes):
        codes, chance = _merged(codes, chance)
        over = codes.searchsorted(ends * rows)
        ended.append((codes[:over], chance[:over]))
        codes, chance = codes[over:], chance[over:]
        cell = codes // rows
        row, kind = codes - cell * rows, effect_at.take(cell).astype(int) * width + cell % width
        moved.append((row, cell, kind, chance))
        onward = (chances.take(kind, axis=1) * chance).ravel()
        (live,) = (onward > 0).nonzero()
        codes = ((targets.take(kind, axis=1) + following.take(cell) * width) * rows + row).take(live)
        chance = onward.take(live)

    codes, chance = map(np.concatenate, zip(*ended, strict=True))
    standing = np.bincount(codes % (width * rows), chance, width * rows).reshape(width, rows).T
    row, cell, kind, chance = map(np.concatenate, zip(*moved, strict=True))
    used = np.bincount(row * kinds + kind, chance, rows * kinds).reshape(lanes, len(starts), kinds)
    tally = used @ effects.tallies.reshape(kinds, 4)
    tally[..., DECISIONS] += np.bincount(row, chance * graph.open.take(cell // width), rows).reshape(lanes, -1)
    row, _, kind, chance = moved[0]
    tally[..., NO_REPLY] = np.bincount(row, chance * effects.tallies[..., NO_REPLY].take(kind), rows).reshape(lanes, -1)
    return standing.reshape(lanes, len(starts), width), used, tally


def _merged(codes: Array, chances: Array) -> tuple[Array, Array]:
    """The distinct codes in order, each with all its chance."""
    distinct, number = np.unique(codes, return_inverse=True)
    return distinct, np.bincount(number, chances)
