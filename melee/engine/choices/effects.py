"""Strikes that land as they are made: what each does to a pair of conditions, and where a line of play leads."""

from typing import Any, NamedTuple

import numpy as np

from melee.engine.choices.graph import Graph
from melee.engine.exact.fold import DECISIONS, NO_REPLY
from melee.engine.exact.matrices import Array, Conditions, stack
from melee.engine.language.steps import SIDES
from melee.engine.memo import Memo

_EFFECTS = Memo(megabytes=48)


class Effects(NamedTuple):
    """The effects of both sides' moves, numbered, with 0 for none. The arrays are by effect and standing pair."""

    of_column: Array
    """The effect, by side and column of the graph."""
    stays: Array
    """The chance of each standing pair."""
    leaves: Array
    """The chance of each pair with someone down."""
    tallies: Array
    """With the chance that the defender goes down as `no_reply`."""
    onward: tuple[Array, Array]
    """`stays` without most of its zeros: some standing pairs, and their chances."""
    token: object
    """Stands for these effects in the key of a cache."""

    def pull(self, effect: int, values: Array) -> Array:
        """From values by position and standing pair after an effect, what they add to the values before it."""
        targets, chances = self.onward
        if targets.shape[2] == 1:  # a strike with no dice to it
            return values.take(targets[effect, :, 0], axis=1) * chances[effect, :, 0]
        return values @ self.stays[effect].T


def effects(steps: tuple[tuple[Any, ...], ...], listed: tuple[Conditions, Conditions], standing: Array) -> Effects:
    """`steps` holds each side's effect, or None, for each column."""
    known = _EFFECTS.get((steps, listed))
    if known is not None:
        return known
    a, b = np.divmod(standing, listed[1].size)
    still = [listed[0].identity[0, a], listed[1].identity[0, b]]
    rows, tallies = [still], [np.zeros((len(a), 4))]
    of_column = np.zeros((2, max(map(len, steps))), dtype=np.int32)
    for side in SIDES:
        numbers = {None: 0}
        for column, effect in enumerate(steps[side]):
            of_column[side, column] = number = numbers.setdefault(effect, len(rows))
            if number == len(rows):
                matrix, tally = stack([effect], lambda step: step, side.other, listed[side.other])
                rows.append([matrix[0, a], still[1]] if side else [still[0], matrix[0, b]])
                tallies.append(tally[0, a if side else b])
    to_a, to_b = (np.array(part) for part in zip(*rows, strict=True))
    leaves, tallied = (to_a[..., None] * to_b[:, :, None]).reshape(len(rows), len(a), -1), np.array(tallies)
    tallied[..., NO_REPLY] = to_b @ listed[1].down
    stays = leaves[:, :, standing]
    leaves[:, :, standing] = 0
    targets = np.argsort(stays == 0, axis=2, kind="stable")[:, :, : np.count_nonzero(stays, axis=2).max()].copy()
    known = Effects(of_column, stays, leaves, tallied, (targets, np.take_along_axis(stays, targets, axis=2)), object())
    return _EFFECTS.put((steps, listed), known, 2 * stays.nbytes + leaves.nbytes)


def play_out(
    graph: Graph, found: Effects, columns: Array, following: Array, starts: Array, weights: Array | None
) -> tuple[Array, Array, Array]:
    """Push the chance of each opening, by lane, through the moves chosen, from each of the standing pairs `starts`.

    Gives, by lane and start: the chance of each standing pair, how often each effect acts on each, and the tally. With
    no `weights`, each opening is a lane of its own.
    """
    openings, width, kinds = graph.starts.size, columns.shape[1], found.stays[..., 0].size
    lanes = openings if weights is None else len(weights)
    rows = lanes * len(starts)
    targets, chances = (each.reshape(kinds, -1) for each in found.onward)

    # A *thread* is one way that the exchange may be going: a row of the answer, a position, a pair and its chance.
    chance: Array
    if weights is None:
        row, at, chance = np.arange(rows), graph.starts.repeat(len(starts)), np.ones(rows)
    else:
        row, at = np.arange(rows).repeat(openings), np.tile(graph.starts.ravel(), rows)
        chance = np.repeat(weights, len(starts), axis=0).ravel()
    pair = starts[row % len(starts)]
    standing, uses, decisions = np.zeros(rows * width), np.zeros(rows * kinds), np.zeros(rows)
    no_reply: Any = None
    while len(row):
        over = at < graph.ends
        standing += np.bincount(row * width + pair, chance * over, rows * width)
        decisions += np.bincount(row, chance * graph.open[at], rows)
        chance = chance * ~over
        kind = found.of_column[graph.side_of[at], columns[at, pair]] * width + pair
        uses += np.bincount(row * kinds + kind, chance, rows * kinds)
        if no_reply is None:
            no_reply = uses.reshape(rows, kinds) @ found.tallies[..., NO_REPLY].ravel()
        onward = chance[:, None] * chances[kind]
        live = onward > 0
        codes = ((row * graph.size + following[at, pair]) * width)[:, None] + targets[kind]
        codes, merged = np.unique(codes[live], return_inverse=True)
        chance = np.bincount(merged, onward[live])
        codes, pair = np.divmod(codes, width)
        row, at = np.divmod(codes, graph.size)

    used = uses.reshape(lanes, len(starts), kinds)
    tally = used @ found.tallies.reshape(kinds, 4)
    tally[..., DECISIONS] += decisions.reshape(lanes, -1)
    tally[..., NO_REPLY] = np.reshape(no_reply, (lanes, -1))
    return standing.reshape(lanes, len(starts), width), used, tally
