"""Solving a `Turns` step: which move each side makes, for all conditions at once, and where that leads."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from melee.engine import limits
from melee.engine.fight import Play
from melee.engine.fold import DECISIONS, NO_REPLY, TIE, fold
from melee.engine.lanes import NeedsOneValue
from melee.engine.matrices import Array, Space, as_array, stack, weights
from melee.engine.position import Holding, ask
from melee.engine.steps import SIDES, Side
from melee.engine.turns import Layer, Turns, graph

_NEVER = 1e6  # the cost of a move that can't be made; real values lie in -1..1
_CHUNK = 4_000_000  # positions times conditions that are held at once, where conditions can be taken apart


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
            column_effects, stays, leaves, _ = self._effects
            felled = leaves @ worth.ravel()
        for span, side, children in self.graph.layers:
            options = values[children]
            if not self.turns.settle:
                for column, effect in enumerate(column_effects[side]):
                    if effect:
                        after = options[column] @ stays[effect].T + felled[effect]
                        np.copyto(options[column], after, where=(children[column] < size)[:, None])
            values[span] = best = options.min(axis=0) if side else options.max(axis=0)
            columns[span] = (options <= best + TIE if side else options >= best - TIE).argmax(axis=0)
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
            numbers, which = np.unique(self.graph.hand_of[side, : self.graph.ends], return_inverse=True)
            hands = [self.graph.hands[side][number] for number in numbers]
            found.append((*stack(hands, self.turns.settle[side], side.other, self.spaces[side.other]), which))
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
    def _effects(self) -> tuple[list[list[int]], Array, Array, Array]:
        """The number of each column's effect (0 for none) and, by effect and standing pair: the chance of each
        standing pair, the chance of each pair with someone down, and the tally."""
        a, b = np.divmod(self.standing, self.spaces[1].size)
        still = [self.spaces[0].identity[0, a], self.spaces[1].identity[0, b]]
        numbers: dict[tuple[Side, Any], int] = {}
        rows, tallies = [still], [np.zeros((len(a), 4))]
        by_column: list[list[int]] = [[], []]
        for side in SIDES:
            for column in self.graph.columns[side]:
                effect = self.turns.moves[side][column[0]].effect
                if effect is not None and (side, effect) not in numbers:
                    numbers[side, effect] = len(rows)
                    matrix, tally = stack([effect], lambda step: step, side.other, self.spaces[side.other])
                    rows.append([matrix[0, a], still[1]] if side else [still[0], matrix[0, b]])
                    tallies.append(tally[0, a if side else b])
                by_column[side].append(numbers.get((side, effect), 0))
        leaves = np.array([(to_a[:, :, None] * to_b[:, None]).reshape(len(a), -1) for to_a, to_b in rows])
        stays = leaves[:, :, self.standing]
        leaves[:, :, self.standing] = 0
        return by_column, stays, leaves, np.array(tallies)

    def _at_once(self, pairs: Array, columns: Array, following: Array) -> tuple[Array, Array]:
        """Strikes land as they are made, so push the chances through the graph, a move at a time."""
        from scipy.sparse import csr_matrix

        by_column, stays, leaves, tallies = self._effects
        count, (size, width), ends = len(stays), columns.shape, self.graph.ends
        lookup = np.zeros((2, max(1, *map(len, by_column))), dtype=np.int32)
        for side in SIDES:
            lookup[side, : len(by_column[side])] = by_column[side]
        effect = lookup[self.graph.side_of[:, None], columns]
        effect[:ends] = count  # one more effect, with no way on, stands for the end
        used = (effect * width + np.arange(width, dtype=np.int32)).ravel()
        onward = csr_matrix(np.concatenate([stays.reshape(-1, width), np.zeros((width, width))]))[used]
        targets = onward.indices + np.repeat(following.ravel() * width, np.diff(onward.indptr))
        onward = csr_matrix((onward.data, targets, onward.indptr), shape=(size * width, size * width))

        lanes, starts = self.weights.shape
        rows, kinds = lanes * len(pairs), (count + 1) * width
        entries = self.graph.starts.ravel() * width + np.searchsorted(self.standing, pairs)[:, None]
        data = np.repeat(self.weights, len(pairs), axis=0).ravel()
        layout = (data, np.tile(entries.ravel(), lanes), np.arange(rows + 1) * starts)
        here = csr_matrix(layout, shape=(rows, size * width))
        uses: list[Any] = []
        decisions = np.zeros(rows)
        while here.nnz:
            row = np.repeat(np.arange(rows), np.diff(here.indptr))
            uses.append(np.bincount(row * kinds + used[here.indices], here.data, rows * kinds).reshape(rows, kinds))
            decisions += np.bincount(row, here.data * self.graph.open[here.indices // width], rows)
            here = here @ onward
            uses[1:] = [sum(uses[1:])] if uses[1:] else []  # only the first move is needed apart

        leaves = leaves.reshape(-1, self.joint)
        total = sum(uses[1:], uses[0])
        out = total[:, :-width] @ leaves
        out[:, self.standing] += total[:, -width:]
        tally = total[:, :-width] @ tallies.reshape(-1, 4)
        tally[:, DECISIONS] += decisions
        tally[:, NO_REPLY] += uses[0][:, :-width] @ (leaves @ np.tile(self.spaces[1].down, self.spaces[0].size))
        return out.reshape(lanes, len(pairs), -1), tally.reshape(lanes, len(pairs), 4) + self.rolling[:, None]
