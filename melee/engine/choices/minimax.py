"""Solving a `Turns` step: which move each side makes, for all conditions at once, and where that leads."""

from collections.abc import Callable
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from melee.engine import lanes, limits
from melee.engine.choices.effects import Effects, effects, play_out
from melee.engine.choices.graph import BETTER, Graph, Layer, graph_of
from melee.engine.choices.hands import plan_of
from melee.engine.choices.policies import Holding, ask
from melee.engine.choices.unlisted import best_ends
from melee.engine.exact.fold import DECISIONS, TIE, fold
from melee.engine.exact.matrices import Array, Conditions, as_array, stack, weights
from melee.engine.fight import Play
from melee.engine.language.slips import watched
from melee.engine.language.steps import SIDES, Side
from melee.engine.language.turns import Turns
from melee.engine.memo import Memo

_NEVER = 1e6  # the cost of a move that can't be made; real values lie in -1..1
_CHUNK = 4_000_000  # positions times conditions that are held at once, where conditions can be taken apart
_THREADS = 50_000  # openings times conditions that are played out at once
_AT_ONCE = 60_000  # moves times conditions that stay in the processor's cache
_FEW_LANES = 4
_COUNTDOWN = np.arange(127, -1, -1, dtype=np.int8)[:, None, None]
_SETTLED, _PLAYED_OUT = Memo(megabytes=32), Memo(megabytes=16)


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
        self._holdings: dict[tuple[Side, int], Holding] = {}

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

    def outcomes(self, pairs: Array, worth: Callable[[str], Array]) -> tuple[Array, Array]:
        """From each of these standing pairs: the chances by lane, pair and end pair, and the tally likewise.

        `worth(play)` gives the attacker's value of each end pair, for `"best"` or for `"greedy"`.
        """
        lanes.make_room(self.lanes, len(pairs) * self.joint)
        self._check(self.plan.hand_pairs, len(pairs if self.turns.settle else self.standing))
        if not self._is_ranked:
            self.plan.check_fits_a_graph()
        # The graph comes last: the strikes may lead to new conditions, and a later exchange may be too big.
        _ = self._settled if self.turns.settle else self._effects
        worth = {str(play): worth(play) for play in ("best", "greedy") if play in self.plays}.__getitem__
        if self.turns.settle:
            ends, tally = self._delayed(pairs, *self._ends(pairs, worth))
        else:
            ends, tally = self._at_once(pairs, *self.decide(self.standing, worth))
        return ends.reshape(*self.lanes, len(pairs), -1), tally.reshape(*self.lanes, len(pairs), -1)

    def _ends(self, pairs: Array, worth: Callable[[str], Array]) -> tuple[Array, Array]:
        """Nothing is random until the strikes land. By pair and opening: the end, and the decisions made."""
        if self._is_ranked:
            values = self._end_values(pairs, lanes.only_one(worth(str(self.plays[0])), 2))
            return best_ends(self.plan, values, self.effort)
        found, width = [], max(1, _CHUNK // self.graph.size)
        for low in range(0, len(pairs), width):
            following = self.decide(pairs[low : low + width], worth)[1]
            each = np.arange(following.shape[1])[:, None]
            at = np.tile(self.graph.starts.ravel(), (len(each), 1))
            decisions = np.zeros(at.shape)
            while at.max() >= self.graph.ends:
                decisions += self.graph.open[at]
                at = following[at, each]
            found.append((self.graph.end_numbers.take(at), decisions))
        return np.concatenate([at for at, _ in found]), np.concatenate([decisions for _, decisions in found])

    def decide(self, pairs: Array, worth: Callable[[str], Array]) -> tuple[Array, Array]:
        """The column that the side to move takes, and the position that follows, by position and pair."""
        solved = {str(play): self._minimax(pairs, worth(play))[0] for play in ("best", "greedy") if play in self.plays}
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

    def first_moves(self, pair: int, worth: Array) -> Array:
        """The attacker's value, with best play after it, of each column of the side that is first: by column and the
        two openings. It is NaN where the move can't be made."""
        pairs = np.array([pair]) if self.turns.settle else self.standing
        values, starts = self._minimax(pairs, worth)[1], self.graph.starts
        found = np.full((len(self.plan.columns[self.turns.first]), *starts.shape), np.nan)
        for layer in self.graph.layers:
            here = (layer.span.start <= starts) & (starts < layer.span.stop)
            if layer.side == self.turns.first and here.any():
                options = self._options(layer, values, self._felled(worth))
                found[:, here] = options[:, starts[here] - layer.span.start, np.searchsorted(pairs, pair)]
        return np.where(np.abs(found) < _NEVER, found, np.nan)

    def _minimax(self, pairs: Array, worth: Array) -> tuple[Array, Array]:
        """The best column and the attacker's value, by position and pair."""
        worth = lanes.only_one(worth, 2)
        size, felled = self.graph.size, self._felled(worth)
        values = np.empty((size + 2, len(pairs)))
        values[size], values[size + 1] = -_NEVER, _NEVER
        if self.turns.settle:
            values[: self.graph.ends] = self._end_values(pairs, worth).T[self.graph.end_numbers]
        else:
            values[: self.graph.ends] = worth.ravel()[pairs]
        columns = np.zeros((size, len(pairs)), dtype=np.int8)
        for layer in self.graph.in_slices(_AT_ONCE // len(pairs)):
            options = self._options(layer, values, felled)
            best = BETTER[layer.side](options, out=values[layer.span])
            good = options <= best + TIE if layer.side else options >= best - TIE
            columns[layer.span] = 127 - (good * _COUNTDOWN[: len(good)]).max(axis=0)  # argmax is slow on this axis
        return columns, values

    def _felled(self, worth: Array) -> list[Array] | None:
        """What each side's `Strikes` are worth for putting someone down. None where strikes wait."""
        if self.turns.settle:
            return None
        by_effect = self._effects.leaves @ worth.ravel()
        return [by_effect[each.effects, None] for each in self._effects.strikes]

    def _options(self, layer: Layer, values: Array, felled: list[Array] | None) -> Array:
        """The value of each move, by column, position and pair."""
        options = values.take(layer.children, axis=0)
        if felled is not None:
            strikes = self._effects.strikes[layer.side]
            after, legal = options[strikes.columns], layer.children[strikes.columns, :, None] < self.graph.size
            after[:] = np.where(legal, strikes.pull(after) + felled[layer.side], after)
        return options

    def _asked(self, policy: Callable[..., Any], layer: Layer, pairs: Array, reached: Array) -> Array:
        legal = self.graph.size > layer.children.T
        columns = np.repeat(legal.argmax(axis=1)[:, None], len(pairs), axis=1)
        a, b = (listed.conditions for listed in self.listed)
        conditions = [(a[pair // len(b)], b[pair % len(b)]) for pair in pairs.tolist()]
        moves, rows = self.turns.moves[layer.side], np.flatnonzero(self.graph.open[layer.span] & reached)
        held = self.graph.hand_of[:, layer.span][:, rows].T.tolist()
        for row, hands, allowed in zip(rows.tolist(), held, legal[rows].tolist(), strict=True):
            offered = [column for column, can in enumerate(allowed) if can]
            holdings = [self._holding(side, hands[side]) for side in SIDES]
            answers = ask(policy, layer.side, [moves[column] for column in offered], conditions, holdings)
            columns[row] = [offered[answer] for answer in answers]
        return columns

    def _holding(self, side: Side, number: int) -> Holding:
        if (side, number) not in self._holdings:
            turns, hand = self.turns, self.plan.sides[side].hands[number]
            self._holdings[side, number] = Holding(turns.hits[side], hand, bool(turns.settle), turns.marks[side])
        return self._holdings[side, number]

    @cached_property
    def _settled(self) -> list[tuple[Array, Array]]:
        """For each side: the enemy's matrices and tallies, by the side's last hand."""
        assert self.turns.settle
        found = []
        for side in SIDES:
            hands = tuple(self.plan.sides[side].hands[: self.plan.sides[side].spent])
            key = (hands, watched(self.turns.settle[side]), side.other, self.listed[side.other])
            known = _SETTLED.get(key)
            if known is None:
                known = stack(*key)
                _SETTLED.put(key, known, known[0].nbytes + known[1].nbytes + 200 * len(hands))
            found.append(known)
        return found

    def _end_values(self, pairs: Array, worth: Array) -> Array:
        """By pair and end. The ends are numbered by the defender's last hand, and then the attacker's."""
        (on_b, _), (on_a, _) = self._settled
        a, b = np.divmod(pairs, self.listed[1].size)
        table = on_a[:, a].transpose(1, 0, 2) @ worth @ on_b[:, b].transpose(1, 2, 0)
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
        return effects(steps, self.listed, self.standing)

    def _at_once(self, pairs: Array, columns: Array, following: Array) -> tuple[Array, Array]:
        """Best play to the finish ends by choosing the same moves a second time, so the answer is remembered."""
        key = (self.plan.token, self._effects.token, pairs.tobytes(), self.weights.tobytes(), columns.tobytes())
        known = _PLAYED_OUT.get(key)
        if known is None:
            known = self._played_out(pairs, columns, following)
            _PLAYED_OUT.put(key, known, sum(each.nbytes for each in (*known, self.weights, columns)))
        return known[0], known[1] + self.rolling

    def _played_out(self, pairs: Array, columns: Array, following: Array) -> tuple[Array, Array]:
        starts = np.searchsorted(self.standing, pairs)
        # With many lanes, it is quicker to play out each opening alone, and to weigh them afterwards.
        each_opening = len(self.weights) > _FEW_LANES
        threads = self.weights.shape[1] * (
            1 + self._effects.stays[..., 0].size // 100 if each_opening else len(self.weights)
        )
        width = max(1, _THREADS // threads)
        parts, effect_at = [], self._effects.of_column[self.graph.side_of[:, None], columns]
        for low in range(0, len(pairs), width):
            shares = None if each_opening else self.weights
            found = play_out(self.graph, self._effects, effect_at, following, starts[low : low + width], shares)
            parts.append([np.tensordot(self.weights, each, 1) for each in found] if each_opening else found)
        standing, uses, tally = (np.concatenate(part, axis=1) for part in zip(*parts, strict=True))
        ends = uses @ self._effects.leaves.reshape(uses.shape[2], -1)
        ends[:, :, self.standing] = standing
        return ends, tally
