"""Solving a `Turns` step: which move each side makes, for all conditions at once, and where that leads."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from melee.engine import limits
from melee.engine.fight import Play
from melee.engine.fold import DECISIONS, TIE, fold
from melee.engine.lanes import NeedsOneValue
from melee.engine.matrices import Array, Space, as_array, stack, weights
from melee.engine.memo import Memo
from melee.engine.position import Holding, ask
from melee.engine.steps import SIDES
from melee.engine.strikes import Effects, effects, play_out
from melee.engine.turns import Layer, Turns, graph

_NEVER = 1e6  # the cost of a move that can't be made; real values lie in -1..1
_CHUNK = 4_000_000  # positions times conditions that are held at once, where conditions can be taken apart
_THREADS = 50_000  # openings times conditions that are played out at once
_SETTLED = Memo(megabytes=96)


class Contest:
    """A `Turns` step with its graph and its matrices. A pair of conditions has the number `a * size_b + b`."""

    def __init__(self, turns: Turns, spaces: tuple[Space, Space], plays: tuple[Play, Play]) -> None:
        self.turns, self.spaces, self.plays = turns, spaces, plays
        rolled = [fold(hand) for hand in turns.hands]
        self.openings = (tuple(sorted(rolled[0][0])), tuple(sorted(rolled[1][0])))
        a, b = (weights({hand: rolled[side][0][hand] for hand in self.openings[side]}) for side in SIDES)
        both = a[:, :, None] * b[:, None, :]
        self.weights = both.reshape(len(both), -1)
        self.rolling = as_array(rolled[0][1]) + as_array(rolled[1][1])
        self.graph = graph(turns, self.openings, turns.prune and not turns.forced and not any(map(callable, plays)))
        self.joint = spaces[0].size * spaces[1].size
        self.standing = np.flatnonzero(np.outer(spaces[0].up, spaces[1].up))
        if not turns.settle:
            size = self.graph.size * len(self.standing)
            limits.check(size, limits.POSITIONS // 4, "positions to weigh", "Lower the attacks or the Wounds.")

    def outcomes(self, pairs: Array, worth: Callable[[str], Array]) -> tuple[Array, Array]:
        """From each of these standing pairs: the chances by lane, pair and end pair, and the tally likewise.

        `worth(play)` gives the attacker's value of each end pair, for `"best"` or for `"greedy"`.
        """
        if not self.turns.settle:
            return self._at_once(pairs, *self.decide(self.standing, worth))
        limits.check(self.graph.size * len(pairs), limits.POSITIONS, "positions to weigh", "Lower the attacks.")
        width = max(1, _CHUNK // self.graph.size)
        chunks = [pairs[low : low + width] for low in range(0, len(pairs), width)]
        ends, tallies = zip(*(self._delayed(chunk, self.decide(chunk, worth)[1]) for chunk in chunks), strict=True)
        return np.concatenate(ends, axis=1), np.concatenate(tallies, axis=1)

    def decide(self, pairs: Array, worth: Callable[[str], Array]) -> tuple[Array, Array]:
        """The column that the side to move takes, and the position that follows, by position and pair."""
        size, ends = self.graph.size, self.graph.ends
        solved = {play: self._minimax(pairs, worth(play)) for play in ("best", "greedy") if play in self.plays}
        columns = np.zeros((size, len(pairs)), dtype=np.int8)
        following = np.empty((size, len(pairs)), dtype=np.int32)
        following[:ends] = np.arange(ends)[:, None]
        for layer in self.graph.layers:
            play = self.plays[layer.side]
            if self.turns.forced and layer.span.start <= self.graph.starts.item() < layer.span.stop:
                columns[layer.span] = self.turns.moves[layer.side].index(self.turns.forced)
            elif callable(play):
                columns[layer.span] = self._asked(play, layer, pairs)
            elif play in solved:
                columns[layer.span] = solved[play][layer.span]
            else:
                moves = self.turns.moves[layer.side]
                wanted = np.array([1 + (moves[column[0]].kind == play) for column in self.graph.columns[layer.side]])
                columns[layer.span] = ((layer.children < size) * wanted[:, None]).argmax(axis=0)[:, None]
            following[layer.span] = layer.children[columns[layer.span], np.arange(layer.children.shape[1])[:, None]]
        return columns, following

    def _minimax(self, pairs: Array, worth: Array) -> Array:
        if len(worth) > 1:
            raise NeedsOneValue
        size, ends = self.graph.size, self.graph.ends
        values = np.empty((size + 2, len(pairs)))
        values[size], values[size + 1] = -_NEVER, _NEVER
        values[:ends] = self._end_values(pairs, worth[0])
        columns = np.zeros((size, len(pairs)), dtype=np.int8)
        if not self.turns.settle:
            found = self._effects
            strikes = [[each for each in enumerate(row) if each[1]] for row in found.of_column.tolist()]
            felled = found.leaves @ worth.ravel()
        countdown = np.arange(127, -1, -1, dtype=np.int8)[:, None, None]
        for span, side, children in self.graph.layers:
            options = values.take(children, axis=0)
            if not self.turns.settle:
                for column, effect in strikes[side]:
                    before = found.pull(effect, options[column]) + felled[effect]
                    np.copyto(options[column], before, where=children[column, :, None] < size)
            values[span] = best = options.min(axis=0) if side else options.max(axis=0)
            good = options <= best + TIE if side else options >= best - TIE
            columns[span] = 127 - (good * countdown[: len(good)]).max(axis=0)  # argmax is slow along this axis
        return columns

    def _asked(self, policy: Callable[..., Any], layer: Layer, pairs: Array) -> Array:
        legal = self.graph.size > layer.children.T
        columns = np.repeat(legal.argmax(axis=1)[:, None], len(pairs), axis=1)
        a, b = (space.conditions for space in self.spaces)
        conditions = [(a[pair // len(b)], b[pair % len(b)]) for pair in pairs.tolist()]
        moves, held = self.turns.moves[layer.side], self.graph.hand_of[:, layer.span].T.tolist()
        for row in np.flatnonzero(self.graph.open[layer.span]).tolist():
            offered = np.flatnonzero(legal[row])
            holdings = [self._holdings[side][held[row][side]] for side in SIDES]
            columns[row] = offered[ask(policy, layer.side, [moves[i] for i in offered], conditions, holdings)]
        return columns

    @cached_property
    def _holdings(self) -> list[list[Holding]]:
        hits, marks, delayed = self.turns.hits, self.turns.marks, self.turns.settle is not None
        return [[Holding(hits[side], hand, delayed, marks[side]) for hand in self.graph.hands[side]] for side in SIDES]

    @cached_property
    def _settled(self) -> list[tuple[Array, Array, Array]]:
        """For each side: the enemy's matrices and tallies, and which of them each end position has."""
        assert self.turns.settle
        found = []
        for side in SIDES:
            hands, which = self.graph.last_hands[side]
            key = (hands, self.turns.settle[side], side.other, self.spaces[side.other])
            known = _SETTLED.get(key)
            if known is None:
                known = stack(*key)
                _SETTLED.put(key, known, known[0].nbytes + known[1].nbytes + 200 * len(hands))
            found.append((*known, which))
        return found

    def _end_values(self, pairs: Array, worth: Array) -> Array:
        if not self.turns.settle:
            return worth.ravel()[pairs]
        (on_b, _, hand_a), (on_a, _, hand_b) = self._settled
        a, b = np.divmod(pairs, self.spaces[1].size)
        table = on_a[:, a].transpose(1, 0, 2) @ worth @ on_b[:, b].transpose(1, 2, 0)
        return table[:, hand_b, hand_a].T

    def _delayed(self, pairs: Array, following: Array) -> tuple[Array, Array]:
        """Nothing is random until the strikes land, so follow each opening to its end."""
        (on_b, tally_b, hand_a), (on_a, tally_a, hand_b) = self._settled
        each = np.arange(len(pairs))
        at = np.repeat(self.graph.starts.reshape(-1, 1), len(pairs), axis=1)
        decisions = np.zeros(at.shape)
        while at.max() >= self.graph.ends:
            decisions += self.graph.open[at]
            at = following[at, each]
        shape = (len(pairs), len(on_a), len(on_b))
        cells = ((each * shape[1] + hand_b[at]) * shape[2] + hand_a[at]).ravel()
        mass = np.array(
            [np.bincount(cells, np.repeat(lane, len(pairs)), np.prod(shape)).reshape(shape) for lane in self.weights]
        )
        a, b = np.divmod(pairs, self.spaces[1].size)
        ends = on_a[:, a].transpose(1, 2, 0) @ mass @ on_b[:, b].transpose(1, 0, 2)
        tally = np.einsum("lph,hpk->lpk", mass.sum(axis=3), tally_a[:, a]) + self.rolling[:, None]
        tally += np.einsum("lph,hpk->lpk", mass.sum(axis=2), tally_b[:, b])
        tally[:, :, DECISIONS] += self.weights @ decisions
        return ends.reshape(len(mass), len(pairs), self.joint), tally

    @cached_property
    def _effects(self) -> Effects:
        moves, columns = self.turns.moves, self.graph.columns
        steps = tuple(tuple(moves[side][column[0]].effect for column in columns[side]) for side in SIDES)
        return effects(steps, self.spaces, self.standing)

    def _at_once(self, pairs: Array, columns: Array, following: Array) -> tuple[Array, Array]:
        starts = np.searchsorted(self.standing, pairs)
        width = max(1, _THREADS // self.weights.size)
        parts = [
            play_out(self.graph, self._effects, columns, following, starts[low : low + width], self.weights)
            for low in range(0, len(pairs), width)
        ]
        standing, ends, tally = (np.concatenate(part, axis=1) for part in zip(*parts, strict=True))
        ends[:, :, self.standing] = standing
        return ends, tally + self.rolling[:, None]
