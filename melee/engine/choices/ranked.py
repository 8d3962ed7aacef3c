"""Best play by both sides where strikes wait until the end: the usual case, and so made quick.

Nothing is random until then, so only the order of the end positions matters. Each position gets one whole number, which
packs, from the top: the rank of the end that it leads to, the move's place among equals, the decisions on the way, and
that end. One `max` or `min` for each move then does all the work.
"""

from typing import Any

import numpy as np

from melee.engine.choices.graph import Graph
from melee.engine.exact.fold import TIE
from melee.engine.exact.matrices import Array
from melee.engine.memo import Memo

_PLAYED = Memo(megabytes=32)
_CHUNK = 2_000_000  # positions times pairs that are held at once
_AT_ONCE = 120_000  # moves times pairs that stay in the processor's cache


def best_ends(graph: Graph, values: Array, count_decisions: bool) -> tuple[Array, Array]:
    """From the attacker's value by pair of conditions and end position: the end that each opening leads to, and the
    decisions on the way, by pair and opening."""
    order = values.argsort(axis=1)
    steps_up = np.diff(np.take_along_axis(values, order, axis=1), axis=1, prepend=-np.inf) > TIE
    ranks = np.empty(values.shape, dtype=np.int32)
    np.put_along_axis(ranks, order, steps_up.cumsum(axis=1), axis=1)

    keys = [(graph.token, count_decisions, row.tobytes()) for row in ranks]
    found = {key: _PLAYED.get(key) for key in keys}
    missing = [keys.index(key) for key, known in found.items() if known is None]
    width = max(1, _CHUNK // graph.size)
    for low in range(0, len(missing), width):
        rows = missing[low : low + width]
        for row, packed in zip(rows, _minimax(graph, ranks[rows], count_decisions), strict=True):
            found[keys[row]] = _PLAYED.put(keys[row], packed.copy(), packed.nbytes + ranks[row].nbytes)
    whole, bits = np.array([found[key] for key in keys]), graph.ends.bit_length()
    return whole & (2**bits - 1), whole >> bits


def _minimax(graph: Graph, ranks: Array, count_decisions: bool) -> Array:
    """By pair and opening: the decisions and the end, packed."""
    end_bits = graph.ends.bit_length()
    move_at = end_bits + (len(graph.layers).bit_length() if count_decisions else 0)
    rank_at = move_at + max(map(len, graph.columns)).bit_length()
    highest = int(ranks.max()) + 1
    kind: Any = np.int32 if rank_at + highest.bit_length() < 32 else np.int64
    codes = np.empty((graph.size + 2, len(ranks)), dtype=kind)
    codes[: graph.ends] = ranks.T.astype(kind) << rank_at | np.arange(graph.ends, dtype=kind)[:, None]
    codes[graph.size], codes[graph.size + 1] = 0, highest << rank_at  # for the moves that can't be made
    # Of equals, the first move wins: the attacker takes the highest number, and the defender the lowest.
    places = np.arange(len(graph.columns[0]), 0, -1), np.arange(len(graph.columns[1]))
    among_equals = [each.astype(kind)[:, None, None] << move_at for each in places]
    for layer in graph.in_slices(_AT_ONCE // len(ranks)):
        options = codes.take(layer.children, axis=0)
        options += among_equals[layer.side]
        better = np.minimum if layer.side else np.maximum
        best = better.reduce(options, out=codes[layer.span])
        best &= ~(2**rank_at - 2**move_at)
        if count_decisions:
            best += graph.open[layer.span, None].astype(kind) << end_bits
    return (codes[graph.starts.ravel()] & (2**move_at - 1)).T
