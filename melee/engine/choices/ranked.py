"""Best play by both sides where strikes wait until the end: the usual case, and so made quick."""

import numpy as np

from melee.engine.choices import unlisted
from melee.engine.choices.graph import graph_of
from melee.engine.choices.hands import Plan
from melee.engine.choices.packing import BETTER, Packing, end_and_decisions
from melee.engine.exact.fold import TIE
from melee.engine.exact.matrices import Array
from melee.engine.memo import Memo

_PLAYED = Memo(megabytes=32)
_CHUNK = 4_000_000  # pairs of hands times pairs of conditions that are held at once
_AT_ONCE = 120_000  # moves times pairs of conditions that stay in the processor's cache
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
    for layer in graph.in_slices(_AT_ONCE // pairs):
        options = codes.take(layer.children, axis=0)
        options += packing.places[layer.side][: len(options), None, None]
        best = BETTER[layer.side](options, out=codes[layer.span])
        packing.clear_places(best)
        if packing.count_decisions:
            packing.count(best, graph.open[layer.span, None])
    return codes[graph.starts.ravel()]
