"""Solving a `Turns` step: which move each side makes, for all conditions at once, and where that leads."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from melee.engine import lanes, limits
from melee.engine.choices.effects import Effects, Strikes, effects_of, play_out
from melee.engine.choices.graph import BETTER, Graph, Layer, graph_of, plan_of
from melee.engine.choices.policies import Holding, Position, ask, holding
from melee.engine.choices.ranked import best_ends
from melee.engine.exact.fold import DECISIONS, TIE, fold
from melee.engine.exact.matrices import Array, Conditions, as_array, stack, weights
from melee.engine.fight import SOLVED, Play
from melee.engine.language.slips import watched
from melee.engine.language.steps import SIDES, Condition, Side
from melee.engine.language.turns import Hand, Move, Turns
from melee.engine.memo import Memo

_NEVER = 1e6  # the cost of a move that can't be made; real values lie in -1..1
_CHUNK = 4_000_000  # positions times conditions that are held at once, where conditions can be taken apart
_THREADS = 50_000  # openings times conditions that are played out at once
_AT_ONCE = 60_000  # moves times conditions that stay in the processor's cache
_FEW_LANES = 4
_stacked = Memo(megabytes=32).remembers(lambda both: both[0].nbytes + both[1].nbytes + 200 * len(both[0]))(stack)
Edges = Mapping[str, Array]
"""For "best" or "greedy", where a side plays so: the attacker's edge from each pair of conditions after the step."""


class Minimax:
    """A `Turns` step with its graph and its matrices. A pair of conditions has the number `a * size_b + b`."""

    def __init__(
        self, turns: Turns, listed: tuple[Conditions, Conditions], plays: tuple[Play, Play], effort: bool = False
    ) -> None:
        self.turns, self.listed, self.plays, self.effort = turns, listed, plays, effort
        rolled = [fold(hand) for hand in turns.hands]
        self.openings = (tuple(sorted(rolled[0][0])), tuple(sorted(rolled[1][0])))
        self.joint = listed[0].size * listed[1].size
        self.standing = np.flatnonzero(np.outer(listed[0].up, listed[1].up))
        self._check(len(self.openings[0]) * len(self.openings[1]), 1 if turns.settle else len(self.standing))
        self.plan = plan_of(turns, self.openings, turns.prune and not turns.forced and not any(map(callable, plays)))
        a, b = (weights(rolled[side][0][hand] for hand in self.openings[side]) for side in SIDES)
        self.lanes = np.broadcast_shapes(a.shape[:-1], b.shape[:-1])
        lanes.make_room(self.lanes, a.shape[-1] * b.shape[-1])
        self.weights = (a[..., :, None] * b[..., None, :]).reshape(-1, a.shape[-1] * b.shape[-1])
        """By lane, in one dimension, and pair of opening hands."""
        self.rolling = as_array(rolled[0][1]) + as_array(rolled[1][1])

    def _check(self, hand_pairs: int, pairs: int) -> None:
        """Strikes that land at once take far more work and memory."""
        limit = limits.WEIGHINGS if self.turns.settle else limits.WEIGHINGS // 5
        limits.check_solvable(hand_pairs * pairs, limit, "positions to weigh (at least)")

    @property
    def _both_best(self) -> bool:
        return self.plays in (("best", "best"), ("greedy", "greedy")) and not self.turns.forced

    @property
    def _is_ranked(self) -> bool:
        """Whether `ranked.py` can solve it, which needs no graph."""
        return self._both_best and bool(self.turns.settle)

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.plan)

    def conditions_of(self, pairs: Array) -> list[tuple[Condition, Condition]]:
        every = list(product(self.listed[0].conditions, self.listed[1].conditions))
        return [every[pair] for pair in pairs]

    def outcomes(self, pairs: Array, edge_after: Callable[[str], Array]) -> tuple[Array, Array]:
        """From each of these standing pairs: the chances by lane, pair and end pair, and the tally likewise.

        `edge_after(play)` gives the attacker's edge from each end pair, for `"best"` or for `"greedy"`.
        """
        lanes.make_room(self.lanes, len(pairs) * self.joint)
        self._check(self.plan.hand_pairs, len(pairs if self.turns.settle else self.standing))
        if not self._is_ranked:
            self.plan.check_fits_a_graph()
        # The graph comes last: the strikes may lead to new conditions, and a later exchange may be too big.
        _ = self._settled if self.turns.settle else self._effects
        edges = {play: lanes.only_one(edge_after(play), 2) for play in SOLVED if play in self.plays}
        if self.turns.settle:
            ends, tally = self._delayed(pairs, *self._ends(pairs, edges))
        else:
            ends, tally = self._at_once(pairs, *self.decide(self.standing, edges))
        return ends.reshape(*self.lanes, len(pairs), -1), tally.reshape(*self.lanes, len(pairs), -1)

    def _ends(self, pairs: Array, edges: Edges) -> tuple[Array, Array]:
        """Nothing is random until the strikes land. By pair and opening: the end, and the decisions made."""
        if self._is_ranked:
            values = self._end_values(pairs, edges[str(self.plays[0])])
            return best_ends(self.plan, values, self.effort)
        parts, width = [], max(1, _CHUNK // self.graph.size)
        for low in range(0, len(pairs), width):
            following = self.decide(pairs[low : low + width], edges)[1]
            chunk = np.arange(following.shape[1])[:, None]
            at = np.tile(self.graph.starts.ravel(), (len(chunk), 1))
            decisions = np.zeros(at.shape)
            while at.max() >= self.graph.ends:
                decisions += self.graph.open[at]
                at = following[at, chunk]
            parts.append((self.graph.end_numbers.take(at), decisions))
        return np.concatenate([at for at, _ in parts]), np.concatenate([decisions for _, decisions in parts])

    def decide(self, pairs: Array, edges: Edges) -> tuple[Array, Array]:
        """The column that the side to move takes, and the position that follows, by position and pair."""
        solved = {play: self._minimax(pairs, edge)[0] for play, edge in edges.items()}
        columns = solved[str(self.plays[0])] if self._both_best else self._as_played(pairs, solved)
        return columns, self.graph.following(columns)

    def _as_played(self, pairs: Array, solved: dict[str, Array]) -> Array:
        """The columns, by each side's own way to play."""
        graph = self.graph
        columns = np.zeros((graph.size, len(pairs)), dtype=np.int8)
        # A user's function is slow, so it is asked only about the positions that the play so far can lead to.
        asking, reached = any(map(callable, self.plays)), np.zeros(graph.size, dtype=bool)
        reached[graph.starts] = True
        for layer in reversed(graph.layers):
            play = self.plays[layer.side]
            if self.turns.forced and layer.span.start <= graph.starts.item() < layer.span.stop:
                columns[layer.span] = self.turns.moves[layer.side].index(self.turns.forced)
            elif callable(play):
                columns[layer.span] = self._asked(play, layer, pairs, reached[layer.span])
            elif play in solved:
                columns[layer.span] = solved[play][layer.span]
            else:
                moves = self.turns.moves[layer.side]
                wanted = np.array([1 + (moves[column[0]].kind == play) for column in self.plan.columns[layer.side]])
                columns[layer.span] = ((layer.children < graph.size) * wanted[:, None]).argmax(axis=0)[:, None]
            if asking:
                (rows,) = reached[layer.span].nonzero()
                reached[layer.children[columns[layer.span][rows], rows[:, None]]] = True
        return columns

    def first_moves(self, pair: int, edge: Array) -> Array:
        """The attacker's value, with best play after it, of each column of the side that is first: by column and the
        two openings. It is NaN where the move can't be made."""
        pairs = np.array([pair]) if self.turns.settle else self.standing
        values, starts = self._minimax(pairs, edge)[1], self.graph.starts
        by_move = np.full((len(self.plan.columns[self.turns.first]), *starts.shape), np.nan)
        for layer in self.graph.layers:
            here = (layer.span.start <= starts) & (starts < layer.span.stop)
            if layer.side == self.turns.first and here.any():
                options = self._options(layer, values, self._strikes(edge))
                by_move[:, here] = options[:, starts[here] - layer.span.start, np.searchsorted(pairs, pair)]
        return np.where(np.abs(by_move) < _NEVER, by_move, np.nan)

    def _minimax(self, pairs: Array, edge: Array) -> tuple[Array, Array]:
        """The best column and the attacker's value, by position and pair."""
        size, strikes = self.graph.size, self._strikes(edge)
        values = np.empty((size + 2, len(pairs)))
        values[size], values[size + 1] = -_NEVER, _NEVER
        if self.turns.settle:
            values[: self.graph.ends] = self._end_values(pairs, edge).T[self.graph.end_numbers]
        else:
            values[: self.graph.ends] = edge.ravel()[pairs]
        columns = np.zeros((size, len(pairs)), dtype=np.int8)
        for layer in self.graph.in_slices(_AT_ONCE // len(pairs)):
            options = self._options(layer, values, strikes)
            best = BETTER[layer.side](options, out=values[layer.span])
            good = options <= best + TIE if layer.side else options >= best - TIE
            columns[layer.span] = good.argmax(axis=0)  # ties go to the move listed first
        return columns, values

    def _strikes(self, edge: Array) -> list[Strikes]:
        """By side. There are none where strikes wait."""
        return [] if self.turns.settle else [self._effects.strikes(side, edge) for side in SIDES]

    def _options(self, layer: Layer, values: Array, strikes: list[Strikes]) -> Array:
        """The value of each move, by column, position and pair."""
        options = values.take(layer.children, axis=0)
        if strikes:
            columns, stays, felled = strikes[layer.side]
            after, legal = options[columns], layer.children[columns, :, None] < self.graph.size
            options[columns] = np.where(legal, after @ stays + felled, after)
        return options

    def _asked(self, policy: Callable[[Position], object], layer: Layer, pairs: Array, reached: Array) -> Array:
        legal = self.graph.size > layer.children.T
        columns = np.repeat(legal.argmax(axis=1)[:, None], len(pairs), axis=1)
        conditions = self.conditions_of(pairs)
        moves, rows = self.turns.moves[layer.side], np.flatnonzero(self.graph.open[layer.span] & reached)
        held = self.graph.hand_of[:, layer.span][:, rows].T.tolist()
        for row, hands, allowed in zip(rows.tolist(), held, legal[rows].tolist(), strict=True):
            offered = [column for column, can in enumerate(allowed) if can]
            holdings = [self._holdings[side][hands[side]] for side in SIDES]
            answers = ask(policy, layer.side, [moves[column] for column in offered], conditions, holdings)
            columns[row] = [offered[answer] for answer in answers]
        return columns

    @cached_property
    def _holdings(self) -> list[list[Holding]]:
        """By side and hand."""
        return [[holding(self.turns, side, hand) for hand in self.plan.sides[side].hands] for side in SIDES]

    @cached_property
    def _settled(self) -> list[tuple[Array, Array]]:
        """For each side: the enemy's matrices and tallies, by the side's last hand."""
        assert self.turns.settle
        return [
            _stacked(tuple(own.hands[: own.spent]), watched(settle), side.other, self.listed[side.other])
            for side, own, settle in zip(SIDES, self.plan.sides, self.turns.settle, strict=True)
        ]

    def _end_values(self, pairs: Array, edge: Array) -> Array:
        """By pair and end. The ends are numbered by the defender's last hand, and then the attacker's."""
        (on_b, _), (on_a, _) = self._settled
        a, b = np.divmod(pairs, self.listed[1].size)
        table = on_a[:, a].transpose(1, 0, 2) @ edge @ on_b[:, b].transpose(1, 2, 0)
        return table.reshape(len(pairs), -1)

    def _delayed(self, pairs: Array, at: Array, decisions: Array) -> tuple[Array, Array]:
        """Land the strikes of the ends."""
        (on_b, tally_b), (on_a, tally_a) = self._settled
        shape = (len(pairs), len(on_a), len(on_b))
        cells = (at + np.arange(len(pairs))[:, None] * shape[1] * shape[2]).ravel()
        lanes.make_room(self.lanes, prod(shape))
        chances = np.array([np.bincount(cells, np.tile(lane, len(pairs)), prod(shape)) for lane in self.weights])
        chances = chances.reshape(-1, *shape)
        a, b = np.divmod(pairs, self.listed[1].size)
        ends = on_a[:, a].transpose(1, 2, 0) @ chances @ on_b[:, b].transpose(1, 0, 2)
        tally = np.zeros((len(chances), len(pairs), 4))
        if self.effort:
            tally += np.einsum("lph,hpk->lpk", chances.sum(axis=3), tally_a[:, a]) + self.rolling
            tally += np.einsum("lph,hpk->lpk", chances.sum(axis=2), tally_b[:, b])
            tally[:, :, DECISIONS] += self.weights @ decisions.T
        return ends.reshape(len(chances), len(pairs), self.joint), tally

    @cached_property
    def _effects(self) -> Effects:
        moves, columns = self.turns.moves, self.plan.columns
        steps = tuple(tuple(moves[side][column[0]].effect for column in columns[side]) for side in SIDES)
        return effects_of(steps, self.listed)

    def _at_once(self, pairs: Array, columns: Array, following: Array) -> tuple[Array, Array]:
        """Play out the moves chosen, where strikes land as they are made."""
        starts = np.searchsorted(self.standing, pairs)
        # With many lanes, it is quicker to play out each opening alone, and to weigh them afterwards.
        each_opening = len(self.weights) > _FEW_LANES
        threads = self.weights.shape[1] * (
            1 + self._effects.targets[0].size // 100 if each_opening else len(self.weights)
        )
        width = max(1, _THREADS // threads)
        parts, effect_at = [], self._effects.of_column[self.graph.side_of[:, None], columns]
        for low in range(0, len(pairs), width):
            shares = None if each_opening else self.weights
            played = play_out(self.graph, self._effects, effect_at, following, starts[low : low + width], shares)
            parts.append([np.tensordot(self.weights, part, 1) for part in played] if each_opening else played)
        standing, uses, tally = (np.concatenate(part, axis=1) for part in zip(*parts, strict=True))
        ends = uses @ self._effects.leaves.reshape(uses.shape[2], -1)
        ends[:, :, self.standing] = standing
        return ends, tally + self.rolling


class Strategy:
    """The move that each side makes in every position, from some pairs of conditions, for a fight that is played."""

    def __init__(self, minimax: Minimax, pairs: Array, edges: Edges) -> None:
        self._minimax, self.graph = minimax, minimax.graph
        self._number = {pair: number for number, pair in enumerate(minimax.conditions_of(pairs))}
        self._columns, self._following = minimax.decide(pairs, edges)

    def start(self, hands: Sequence[Hand]) -> int:
        """The position after the rolls."""
        a, b = self._minimax.openings
        return self.graph.starts[a.index(hands[0]), b.index(hands[1])]

    def move(self, position: int, hands: Sequence[Hand], now: Sequence[Condition]) -> tuple[Side, Move, int]:
        """The side to move, its move, and the position that follows."""
        side, pair = SIDES[self.graph.side_of[position]], self._number[now[0], now[1]]
        moves, column = self._minimax.turns.moves[side], self._columns[position, pair]
        alike = (moves[index] for index in self._minimax.plan.columns[side][column])
        return side, next(move for move in alike if move.can_be_made(side, hands)), self._following[position, pair]
