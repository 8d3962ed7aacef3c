"""Solving one exchange for many starting conditions at once.

`forward` pushes the *joint* distribution of the two conditions through a step. `backward` pulls the attacker's expected
edge, by lane and the two conditions, through a step. Only a choice needs that.
"""

from collections.abc import Callable, Iterable
from functools import cache, reduce
from itertools import product
from operator import add
from typing import Any

import numpy as np

from melee.engine import lanes, limits
from melee.engine.choices.minimax import Minimax
from melee.engine.choices.policies import best_mixes, fixed_choice
from melee.engine.errors import MeleeError
from melee.engine.exact.fold import DECISIONS, NO_REPLY, NOTHING, TIE, Folded, fold, try_fold
from melee.engine.exact.joint import Joint, Product, dense, expected, is_empty, moved, only, scaled
from melee.engine.exact.matrices import Array, Conditions, as_array, stack, summarise, weights
from melee.engine.fight import SOLVED, Play
from melee.engine.language.steps import (
    ATTACKER,
    DEFENDER,
    SIDES,
    Change,
    Choice,
    Effect,
    IfStanding,
    Look,
    Loop,
    NoReply,
    Race,
    Secret,
    Side,
    Step,
    Then,
)
from melee.engine.language.turns import Turns

Rest = tuple[Callable[[Any], Any], "Rest"] | None
"""What is left of the exchange: a function from this step's value to the next step, and what is left after that."""
After = Callable[[Any], Array]
Joints = dict[Any, Any]

_SMALL = 3_000  # chances in a joint distribution that is quickest as a plain array
_ONE = np.eye(4)
"""A tally of one of each kind."""
NEVER_ENDS = (
    f"The rule never ends: one exchange was still going after {limits.ROUNDS:,} turns. "
    "Make every turn use something up, or give None when there is nothing left to do."
)


class Exchange:
    """The steps of one exchange, between two lists of conditions, played in one way."""

    def __init__(
        self,
        listed: tuple[Conditions, Conditions],
        plays: tuple[Play, Play],
        future: Callable[[], Array],
        effort: bool = False,
        rewrite: Callable[[Turns], Turns] | None = None,
    ) -> None:
        self.listed, self.plays, self.future, self.effort, self.rewrite = listed, plays, future, effort, rewrite
        self.shape = (listed[0].size, listed[1].size)
        self.up = (listed[0].up[:, None], listed[1].up)
        self.standing = self.up[0] * self.up[1]
        self.tally: Array = np.zeros((1, 1, 4))

    def run(self, step: Any, rows: tuple[Array, Array]) -> tuple[Array, Array]:
        """From each pair of these conditions: the chances by lane, pair and end pair, and the tally likewise."""
        ends = dense(reduce(add, self.forward(step, self.starting_from(rows), None).values()))
        return ends.reshape(*ends.shape[:-2], -1), self.tally

    def starting_from(self, rows: tuple[Array, Array]) -> Joint:
        starts = len(rows[0]) * len(rows[1])
        self.tally = np.zeros((1, starts, 4))
        a, b = (listed.identity.take(numbers, axis=1) for listed, numbers in zip(self.listed, rows, strict=True))
        joint = Product((a[None], b[None]))
        return joint if lanes.in_use() or starts * self.standing.size > _SMALL else dense(joint)

    def forward(self, step: Any, joint: Joint, rest: Rest) -> Joints:
        """The joint distribution after a step, by the value that it gives."""
        kind = type(step)
        if kind is Then:
            out: Joints = {}
            for value, part in self._first(step.first, joint, (step.follow, rest)).items():
                _merge(out, self.forward(step.follow(value), part, rest))
            return out
        if kind is Effect or kind is Change:
            matrices, tally = summarise(step, step.side, self.listed[step.side])
            if self.effort:
                self.tally = self.tally + expected(joint, step.side, tally)
            return {value: moved(joint, step.side, matrix) for value, matrix in matrices.items()}
        if kind is IfStanding:
            listed = self.listed[step.side]
            standing = self.forward(step.step, only(joint, step.side, listed.up), rest)
            return _merge(standing, {step.otherwise: only(joint, step.side, listed.down)})
        if kind is Loop:
            return self._loop(step, joint, rest)
        if kind is NoReply:
            self.tally = self.tally + expected(joint, DEFENDER, self.listed[DEFENDER].down[:, None]) * _ONE[NO_REPLY]
            return {None: joint}
        if kind is Look:
            parts = {value: only(joint, step.side, mask) for value, mask in self._views(step).items()}
            return {value: part for value, part in parts.items() if not is_empty(part)} or parts
        if kind is Choice:
            return self._choice(step, dense(joint), rest)
        if kind is Secret:
            return self._secret(step, dense(joint), rest)
        if kind is Turns or kind is Race:
            return {None: self._jointly(step, dense(joint), rest)}
        return self._dice(fold(step), joint) if isinstance(step, Step) else {step: joint}

    def _first(self, step: Any, joint: Joint, rest: Rest) -> Joints:
        folded = try_fold(step) if type(step) is Then else None
        return self.forward(step, joint, rest) if folded is None else self._dice(folded, joint)

    def _dice(self, folded: Folded, joint: Joint) -> Joints:
        chances, tally = folded
        if tally is not NOTHING:
            self._count(joint, as_array(tally))
        if len(chances) == 1:
            return dict.fromkeys(chances, joint)
        if not isinstance(joint, Product):
            limits.check_solvable(len(chances) * joint.size, 2 * limits.POSITIONS, "chances to track")
        return {value: scaled(joint, p) for value, p in chances.items()}

    def _count(self, joint: Joint, effort: Array) -> None:
        if self.effort:
            self.tally = self.tally + expected(joint, 0, np.ones((self.shape[0], 1))) * effort

    def _loop(self, loop: Loop, joint: Joint, rest: Rest) -> Joints:
        if loop.over(loop.state):
            return {loop.result(loop.state): joint}
        going: Joints = {loop.state: joint}
        stopped: Joints = {}
        rest = (loop.again, rest)
        for turn in range(limits.ROUNDS):
            following: Joints = {}
            for state, part in going.items():
                standing, fallen = self._standing(part)
                _merge(stopped, {loop.result(state): fallen})
                for after, moved_on in self.forward(loop.turn(state), standing, rest).items():
                    if loop.over(after):
                        _merge(stopped, {loop.result(after): moved_on})
                    else:
                        _merge(following, {after: moved_on})
            going = following
            if not going or (turn > 2 * limits.DICE and sum(dense(part).max() for part in going.values()) < 1e-17):
                return stopped
            limits.check_solvable(len(going), limits.CONDITION_PAIRS, "states in one turn of a rule")
        raise MeleeError(NEVER_ENDS)

    def _standing(self, joint: Joint) -> tuple[Joint, Joint]:
        """The part in which both stand, and the rest."""
        if not isinstance(joint, Product):
            standing = joint * self.standing
            return standing, joint - standing
        a, b = self.listed
        first = only(joint, 0, a.up)
        return only(first, 1, b.up), only(joint, 0, a.down) + only(first, 1, b.down)

    def _views(self, look: Look) -> dict[Any, Array]:
        """For each value, a mask of the conditions that give it."""
        seen = [look.view(condition) for condition in self.listed[look.side].conditions]
        return {value: np.array([float(each == value) for each in seen]) for value in dict.fromkeys(seen)}

    def _choice(self, step: Choice, joint: Array, rest: Rest) -> Joints:
        if len(step.options) > 1:
            self._count(joint, _ONE[DECISIONS])
        taken = self.chosen(step, rest)
        out: Joints = {}
        for index, option in enumerate(step.options.values()):
            if (taken == index).any():
                _merge(out, self.forward(option, joint * (taken == index)[..., None, :, :], rest))
        return out

    def chosen(self, step: Choice, rest: Rest) -> Array:
        """The number of the option that is taken, by lane and conditions."""
        play, names = self.plays[step.side], list(step.options)
        if play not in SOLVED:
            pairs = list(product(self.listed[0].conditions, self.listed[1].conditions))
            return np.reshape(fixed_choice(play, step.side, names, pairs), (1, *self.shape))
        edges = self._options(step, self.after(rest, play))
        return (edges >= edges.max(axis=0) - TIE).argmax(axis=0)

    def _options(self, step: Choice, after: After) -> Array:
        """Each option's edge for the side that chooses."""
        edges = np.array(np.broadcast_arrays(*(self.backward(option, after) for option in step.options.values())))
        return -edges if step.side else edges

    def _secret(self, step: Secret, joint: Array, rest: Rest) -> Joints:
        self._count(joint, _ONE[DECISIONS] * sum(len(names) > 1 for names in step.options))
        a, b = self.mixes(step, rest)
        return {
            (first, second): joint * (a[:, :, row] * b[:, :, column])
            for row, first in enumerate(step.options[0])
            for column, second in enumerate(step.options[1])
        }

    def mixes(self, step: Secret, rest: Rest) -> list[Array]:
        """For each side, how often it picks each option: by the two conditions and option."""
        solved = cache(lambda play: best_mixes(self._payoffs(step, self.after(rest, play))))
        return [
            solved(play)[side].reshape(*self.shape, -1)
            if play in SOLVED
            else np.eye(len(names))[self.chosen(Choice(side, dict.fromkeys(names)), rest)[0]]
            for side, play, names in zip(SIDES, self.plays, step.options, strict=True)
        ]

    def _payoffs(self, step: Secret, after: After) -> Array:
        """The edge by pair of conditions, the attacker's pick and the defender's."""
        edges = np.array([lanes.only_one(after(picks), 2) for picks in product(*step.options)])
        return edges.reshape(*map(len, step.options), -1).transpose(2, 0, 1)

    def _jointly(self, step: Turns | Race, joint: Array, rest: Rest) -> Array:
        """Take a step that changes both fighters. Where anyone is down already, nothing happens."""
        flat = joint.reshape(*joint.shape[:-2], -1)
        pairs = np.flatnonzero(flat.reshape(-1, self.standing.size).any(axis=0) * self.standing.ravel())
        if not len(pairs):
            return joint
        if isinstance(step, Race):
            ends, tally = run_race(step, self.listed, pairs)
        else:
            turns = self.rewrite(step) if self.rewrite else step
            minimax = Minimax(turns, self.listed, self.plays, self.effort)
            ends, tally = minimax.outcomes(pairs, lambda play: self.after(rest, play)(None))
        if not step.opening:
            tally[..., NO_REPLY] = 0
        entering = flat[..., pairs]
        self.tally = self.tally + entering @ tally
        moved = entering @ ends
        return moved.reshape(*moved.shape[:-1], *self.shape) + joint * (1 - self.standing)

    def after(self, rest: Rest, play: str) -> After:
        """The edge after each value of a step, given what is left of the exchange and how far `play` looks."""
        if rest is None:
            final = self.future() if play == "best" else self.listed[1].down - self.listed[0].down[:, None]
            final = final.reshape(1, *self.shape)
            return lambda _: final
        follow, later = rest[0], self.after(rest[1], play)
        return cache(lambda value: self.backward(follow(value), later))

    def backward(self, step: Any, after: After) -> Array:
        """The edge before a step, if both sides play as well as they can."""
        kind = type(step)
        if kind is Effect or kind is Change:
            matrices = summarise(step, step.side, self.listed[step.side]).matrices
            return _sum(_pull(matrix, after(value), step.side) for value, matrix in matrices.items())
        if kind is Then:
            return self.backward(step.first, cache(lambda value: self.backward(step.follow(value), after)))
        if kind is IfStanding:
            return np.where(self.up[step.side], self.backward(step.step, after), after(step.otherwise))
        if kind is Loop:

            @cache
            def onward(state: Any) -> Array:
                stopped = after(step.result(state))
                if step.over(state):
                    return stopped
                return np.where(self.standing, self.backward(step.turn(state), onward), stopped)

            return onward(step.state)
        if kind is NoReply:
            return after(None)
        if kind is Look:
            return _sum(
                (mask if step.side else mask[:, None]) * after(value) for value, mask in self._views(step).items()
            )
        if kind is Choice:
            best = self._options(step, after).max(axis=0)
            return -best if step.side else best
        if kind is Secret:
            payoffs = self._payoffs(step, after)
            rows, columns = best_mixes(payoffs)
            return np.einsum("sr,src,sc->s", rows, payoffs, columns).reshape(1, *self.shape)
        if kind is Turns or kind is Race:
            edge = after(None)
            best = Exchange(self.listed, ("best", "best"), lambda: lanes.only_one(edge, 2))
            ends, _ = best.run(step, (np.arange(self.shape[0]), np.arange(self.shape[1])))
            before = ends @ edge.reshape(*edge.shape[:-2], -1, 1)
            return before.reshape(*before.shape[:-2], *self.shape)
        return _sum(np.asarray(p)[..., None, None] * after(value) for value, p in fold(step)[0].items())


def _pull(matrix: Array, edge: Array, side: Side) -> Array:
    return edge @ matrix.swapaxes(-1, -2) if side else matrix @ edge


def _sum(parts: Iterable[Array]) -> Array:
    return reduce(add, parts)


def _merge(into: Joints, parts: Joints) -> Joints:
    for value, part in parts.items():
        into[value] = into[value] + part if value in into else part
    return into


# Solving a `Race` step without pairing every roll of one side with every roll of the other.


def run_race(step: Race, listed: tuple[Conditions, Conditions], pairs: Array) -> tuple[Array, Array]:
    """From each of these pairs of conditions: the chances by lane, pair and end pair, and the tally likewise."""
    rolled = [fold(roll) for roll in step.rolls]
    scores = sorted({score for chances, _ in rolled for score, _ in chances})
    rank = {score: index for index, score in enumerate(scores)}
    starts = np.divmod(pairs, listed[1].size)

    # By the side that lands; then by lane, pair, its score and the enemy's condition (or the kind of tally).
    lands, tallies, spared = [], [], []
    for side in SIDES:
        chances, enemy = rolled[side][0], side.other
        number = {blows: index for index, blows in enumerate(dict.fromkeys(blows for _, blows in chances))}
        shares = weights(chances.values())
        lanes.make_room(shares.shape[:-1], len(scores) * max(len(number), len(pairs) * listed[enemy].size))
        table = np.zeros((*shares.shape[:-1], 1, len(scores), len(number)))
        table[..., 0, [rank[score] for score, _ in chances], [number[blows] for _, blows in chances]] = shares
        matrices, tally = stack(list(number), step.lands[side], enemy, listed[enemy])
        lands.append(table @ matrices[:, starts[enemy]].transpose(1, 0, 2))
        tallies.append(table @ tally[:, starts[enemy]].transpose(1, 0, 2))
        spared.append(table.sum(axis=-1, keepdims=True) * listed[enemy].identity[0, starts[enemy]][:, None])
    lanes.make_room(
        np.broadcast_shapes(*(landed.shape[:-3] for landed in lands)), len(pairs) * listed[0].size * listed[1].size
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
