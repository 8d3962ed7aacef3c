"""The exact result of a brawl.

The chances of everyone's conditions are kept apart by who of the mob is standing, since that decides the assists and
the shares. Each exchange is a matrix over two fighters, applied along their two axes.
"""

from collections import defaultdict
from collections.abc import Hashable
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from melee.engine import Exchanges, MeleeError, limits
from melee.engine.errors import StartOver
from melee.engine.exact.matrices import Array, Conditions
from melee.engine.exact.solver import transitions
from melee.model.profiles import Fighter
from melee.model.unlocks import Part

if TYPE_CHECKING:
    from melee.ask.brawl import Brawl

Standing = tuple[int, ...]
"""The places of those in the mob that are standing."""
Joint = dict[Standing, Array]
"""Chances by the lone fighter's condition, with down as the last, and then by that of each who is standing."""
_NEGLIGIBLE = 1e-15
_NEVER = 1e-13  # a round that changes anything less often than this changes nothing, but for rounding
_PATIENCE = 200  # passes in which no fight ends, before the rest are taken to go round in circles
End = tuple[bool, Standing]
"""Whether the lone fighter is down, and who of the mob is standing."""
History = tuple[tuple[Standing, Any], ...]
"""An activation so far: who was standing at its start, and then after each part, with that part's value."""


class _Outgrown(Exception):
    """An exchange has led to a condition that the matrices so far leave out."""


def solve(brawl: "Brawl", known: dict[Hashable, Any]) -> tuple[dict[End, float], float]:
    """The chance of each end, and the expected number of rounds."""
    listed: dict[Fighter | None, Conditions] = {each: Conditions.of([brawl.start(each)]) for each in brawl.mob}
    listed[None] = Conditions.of([brawl.start(brawl.lone)])
    counted = False
    while True:
        try:
            return _Chain(_Matrices(brawl, listed, known), counted).solve(brawl.rounds)
        except _Outgrown:
            continue
        except StartOver:  # the rule reads the number of the exchange
            if counted:
                raise
            counted = True


class _Matrices:
    """Chances by the lone fighter's condition and its enemy's, before and then after. All who are down are alike.

    `listed` has the conditions of each of the mob, and under None the lone fighter's.
    """

    def __init__(self, brawl: "Brawl", listed: dict[Fighter | None, Conditions], known: dict[Hashable, Any]) -> None:
        self.brawl, self.listed, self.turn = brawl, listed, brawl.activation(known)
        self._parts: dict[Hashable, Part | None] = {}
        self._matrices: dict[Hashable, dict[Any, Array]] = {}

    def start(self, fighter: Fighter | None) -> Array:
        """Certainty of its first condition, among its standing ones."""
        listed = self.listed[fighter]
        return np.eye(listed.size)[listed.number[self.brawl.start(fighter or self.brawl.lone)], listed.up > 0]

    def next_part(self, activation: tuple[int, bool, int | None], history: History) -> Part | None:
        """The order of play is run again from the start of the activation, once for each way that it can go."""
        if (activation, history) not in self._parts:
            script = self.brawl.parts(*activation, self.turn.known)
            *_, self._parts[activation, history] = (script.next(*each) for each in history)
        return self._parts[activation, history]

    def of(self, part: Part) -> dict[Any, Array]:
        """By the value that the part gives."""
        if part[1:] not in self._matrices:
            brawl, fighter = self.brawl, part.clash.enemy
            before = lone, enemy = self.listed[None], self.listed[fighter]
            grown, by_value = transitions(self.turn.step(part), brawl.by_side(*before), self.turn.plays)
            self.listed[None], self.listed[fighter] = after = brawl.by_side(*grown)
            if [each.size for each in after] != [each.size for each in before]:
                raise _Outgrown
            axes, acts = (*brawl.by_side(0, 1), *brawl.by_side(2, 3)), part.even_if_down and any(lone.down)
            found = {value: _merged(each.transpose(axes), lone, enemy, acts) for value, each in by_value.items()}
            if not acts:  # the lone fighter, last on its axes, stays down, and its enemy stays as it was
                first = next(iter(found.values()))
                first[-1, :, -1, :-1] = np.eye(first.shape[1])
            self._matrices[part[1:]] = found
        return self._matrices[part[1:]]


def _merged(matrix: Array, lone: Conditions, enemy: Conditions, even_if_down: bool) -> Array:
    """From standing conditions only, and a row for the lone fighter's being down, which is empty unless it acts."""
    lone_to, enemy_to = (np.column_stack([np.eye(each.size)[:, each.up > 0], each.down]) for each in (lone, enemy))
    rows = [*np.flatnonzero(lone.up), lone.down.argmax()]
    merged = lone_to.T @ matrix[rows][:, enemy.up > 0] @ enemy_to
    merged[-1] *= even_if_down
    return merged


class _Chain:
    def __init__(self, matrices: _Matrices, counted: bool, staying: bool = False) -> None:
        self.brawl, self.matrices, self.counted = matrices.brawl, matrices, counted
        self.staying = staying
        """Whether to follow only the ways in which nothing changes."""
        self.ends: dict[End, float] = defaultdict(float)
        self.rounds = 0.0

    def solve(self, rounds: Exchanges) -> tuple[dict[End, float], float]:
        start = np.append(self.matrices.start(None), 0)
        starts = [self.matrices.start(each) for each in self.brawl.mob]
        limits.check_solvable(len(start) * prod(len(each) + 1 for each in starts), limits.BRAWL_STATES, "states")
        for each in starts:
            start = np.multiply.outer(start, each)
        joint: Joint = {tuple(range(len(starts))): start}

        unlike = (limits.EXCHANGES + 1) // 2 if self.counted else 1
        for number in range(1, 1 + (unlike if rounds == "finish" else rounds)):
            if _total(joint) > _NEGLIGIBLE:
                self.rounds += _total(joint)
                joint = self.round(joint, number)
        if rounds == "finish":
            joint = self._to_the_finish(joint, unlike + 1)
        for standing, part in joint.items():
            self.ends[False, standing] += part.sum()
        if not abs(sum(self.ends.values()) - 1) <= 1e-9:
            raise MeleeError(
                "The fighters can so seldom hurt each other that the finish can't be worked out exactly. "
                "Ask for a number of rounds."
            )
        return dict(self.ends), self.rounds

    def _to_the_finish(self, joint: Joint, number: int) -> Joint:
        """Gives what can never end.

        Each pass skips the rounds in which nothing changes, as a geometric series. Where conditions only get worse,
        a few dozen passes therefore end every fight, however slow it is.
        """
        stays: Joint = {}
        stuck: Joint = {}
        left, idle = _total(joint), 0
        for _ in range(limits.ROUNDS):
            if left < _NEGLIGIBLE or idle > _PATIENCE:
                return _add(stuck, joint)
            visits = {}
            for standing, part in joint.items():
                if part.sum() < _NEGLIGIBLE * left:  # it is only what rounding has left of an earlier pass
                    continue
                if standing not in stays:
                    stays[standing] = self._stays(standing, part.shape, number)
                leaves = 1 - stays[standing]
                visits[standing] = np.divide(part, leaves, out=np.zeros_like(part), where=leaves > _NEVER)
                _add(stuck, {standing: part * (leaves <= _NEVER)})
            self.rounds += _total(visits)
            joint = self.round(visits, number)
            for standing, part in visits.items():
                joint[standing] = np.maximum(joint.get(standing, 0) - part * stays[standing], 0)
            idle = idle + 1 if _total(joint) > left * (1 - _NEVER) else 0
            left = _total(joint)
        return stuck

    def _stays(self, standing: Standing, shape: tuple[int, ...], number: int) -> Array:
        """For each state, the chance that a round changes nothing at any point."""
        staying = _Chain(self.matrices, self.counted, staying=True).round({standing: np.ones(shape)}, number)
        return staying.get(standing, np.zeros(shape))

    def round(self, joint: Joint, number: int) -> Joint:
        for fighter in self.brawl.order():
            activation = (number if self.counted else min(number, 2), self.counted, fighter)
            after: Joint = {}
            for standing, chances in joint.items():
                self._follow(activation, ((standing, None),), chances, after)
            joint = self._still_fighting(after)
        return joint

    def _follow(self, activation: tuple[int, bool, int | None], history: History, chances: Array, ends: Joint) -> None:
        """Follow an activation down each of its branches, and add where they lead to `ends`."""
        standing, part = history[-1][0], self.matrices.next_part(activation, history)
        if part is None:
            _add(ends, {standing: chances})
            return
        for value, matrix in self.matrices.of(part).items():
            for left, moved in self._through(matrix, part.enemy, standing, chances).items():
                if moved.any():
                    self._follow(activation, (*history, (left, value)), moved, ends)

    def _still_fighting(self, joint: Joint) -> Joint:
        for standing, part in joint.items():
            self.ends[True, standing] += part[-1].sum()
            part[-1] = 0
        if () in joint:
            self.ends[False, ()] += joint.pop(()).sum()
        return joint

    def _through(self, matrix: Array, enemy: int, standing: Standing, part: Array) -> Joint:
        axis = 1 + standing.index(enemy)
        if self.staying:
            unchanged = np.einsum("lclc->lc", matrix[..., :-1])
            return {standing: part * np.expand_dims(unchanged, [at for at in range(1, part.ndim) if at != axis])}
        # With the two fighters' axes first, the exchange is one product of matrices.
        others = [at for at in range(1, part.ndim) if at != axis]
        pairs = len(part) * part.shape[axis]
        moved = matrix.reshape(pairs, -1).T @ part.transpose(0, axis, *others).reshape(pairs, -1)
        moved = moved.reshape(*matrix.shape[2:], *(part.shape[at] for at in others))
        back = (0, *range(2, axis + 1), 1, *range(axis + 1, part.ndim))
        return {standing: moved[:, :-1].transpose(back), _without(standing, enemy): moved[:, -1]}


def _without(standing: Standing, fallen: int) -> Standing:
    return tuple(place for place in standing if place != fallen)


def _add(into: Joint, more: Joint) -> Joint:
    for standing, part in more.items():
        into[standing] = into[standing] + part if standing in into else part
    return into


def _total(joint: Joint) -> float:
    return float(sum(part.sum() for part in joint.values()))
