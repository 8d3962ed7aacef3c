"""Solving a `Race` step without pairing every roll of one side with every roll of the other."""

import numpy as np

from melee.engine import lanes
from melee.engine.exact.fold import NO_REPLY, fold
from melee.engine.exact.matrices import Array, Conditions, as_array, stack, weights
from melee.engine.language.steps import ATTACKER, SIDES, Race


def run_race(step: Race, listed: tuple[Conditions, Conditions], pairs: Array) -> tuple[Array, Array]:
    """From each of these pairs of conditions: the chances by lane, pair and end pair, and the tally likewise."""
    rolled = [fold(roll) for roll in step.rolls]
    scores = sorted({score for found, _ in rolled for score, _ in found})
    rank = {score: index for index, score in enumerate(scores)}
    starts = np.divmod(pairs, listed[1].size)

    # By the side that lands; then by lane, pair, its score and the enemy's condition (or the kind of tally).
    lands, tallies, spared = [], [], []
    for side in SIDES:
        found, enemy = rolled[side][0], side.other
        number = {blows: index for index, blows in enumerate(dict.fromkeys(blows for _, blows in found))}
        each = weights(found.values())
        lanes.make_room(each.shape[:-1], len(scores) * max(len(number), len(pairs) * listed[enemy].size))
        table = np.zeros((*each.shape[:-1], 1, len(scores), len(number)))
        table[..., 0, [rank[score] for score, _ in found], [number[blows] for _, blows in found]] = each
        matrices, tally = stack(list(number), step.lands[side], enemy, listed[enemy])
        lands.append(table @ matrices[:, starts[enemy]].transpose(1, 0, 2))
        tallies.append(table @ tally[:, starts[enemy]].transpose(1, 0, 2))
        spared.append(table.sum(axis=-1, keepdims=True) * listed[enemy].identity[0, starts[enemy]][:, None])
    lanes.make_room(
        np.broadcast_shapes(*(each.shape[:-3] for each in lands)), len(pairs) * listed[0].size * listed[1].size
    )

    def below(by_score: Array) -> Array:
        return np.concatenate([np.zeros_like(by_score[..., :1, :]), by_score[..., :-1, :].cumsum(axis=-2)], axis=-2)

    def joint(on_enemy: Array, on_self: Array, side: int) -> Array:
        on_a, on_b = (on_enemy, on_self) if side else (on_self, on_enemy)
        return on_a.swapaxes(-2, -1) @ on_b

    ends = joint(lands[0], lands[1], 0)
    tally = as_array(rolled[0][1]) + as_array(rolled[1][1])
    for side in SIDES:
        enemy = side.other
        survives, falls = lands[side] * listed[enemy].up, lands[side] * listed[enemy].down
        felled = joint(falls, below(spared[enemy]), side)
        ends = ends + joint(survives, below(lands[enemy]), side) + felled
        not_beaten = (below(spared[enemy]) + spared[enemy]).sum(axis=-1, keepdims=True)
        replies = survives.sum(axis=-1, keepdims=True) * below(tallies[enemy])
        tally = tally + (tallies[side] * not_beaten + replies).sum(axis=-2)
        if side == ATTACKER:
            tally[..., NO_REPLY] += felled.sum(axis=(-2, -1))
    return ends.reshape(*ends.shape[:-2], -1), tally
