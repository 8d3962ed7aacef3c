"""The exact result of a brawl.

The chances of everyone's conditions are kept apart by who of the mob is standing, since that decides the assists and
the shares. Each exchange is a matrix over two fighters, applied along their two axes.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from math import prod
from typing import Any, NamedTuple

import numpy as np

from melee.engine import Exchanges, MeleeError, Step, limits
from melee.engine.errors import StartOver
from melee.engine.exact.fold import chances
from melee.engine.exact.matrices import Array, Conditions
from melee.engine.exact.solver import transitions
from melee.games.necromunda.attacks import Aftermath
from melee.games.necromunda.brawl import Activation, Brawl, Clash
from melee.games.necromunda.fighter import Fighter

Standing = tuple[int, ...]
"""The places of those in the mob that are standing."""
Joint = dict[Standing, Array]
"""Chances by the lone fighter's condition, with down as the last, and then by that of each who is standing."""
_NEGLIGIBLE = 1e-15
_NEVER = 1e-13  # a round that changes anything less often than this changes nothing, but for rounding
_PATIENCE = 200  # passes in which no fight ends, before the rest are taken to go round in circles


class End(NamedTuple):
    lone_is_down: bool
    standing: Standing


class _Outgrown(Exception):
    """An exchange has led to a condition that the matrices so far leave out."""


def solve(brawl: Brawl, rounds: Exchanges) -> tuple[dict[End, float], float]:
    """The chance of each end, and the expected number of rounds."""
    listed: dict[Fighter | None, Conditions] = {each: Conditions.of([brawl.start(each)]) for each in brawl.mob}
    listed[None] = Conditions.of([brawl.start(brawl.lone)])
    counted = False
    while True:
        try:
            return _Chain(_Matrices(brawl, listed), counted).solve(rounds)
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

    def __init__(self, brawl: Brawl, listed: dict[Fighter | None, Conditions]) -> None:
        self.brawl, self.listed = brawl, listed
        self._known: dict[Hashable, Any] = {}

    def start(self, fighter: Fighter | None) -> Array:
        """Certainty of its first condition, among its standing ones."""
        listed = self.listed[fighter]
        return np.eye(listed.size)[listed.number[self.brawl.start(fighter or self.brawl.lone)], listed.up > 0]

    def doses(self, clash: Clash) -> Mapping[int | None, float]:
        if clash not in self._known:
            self._known[clash] = chances(self.brawl.dose(clash))
        return self._known[clash]

    def exchange(self, clash: Clash) -> Array:
        return sum(self._of(self.brawl.exchange, clash).values())  # type: ignore[return-value]

    def reaction(self, clash: Clash, aftermath: Aftermath) -> Array:
        return self._of(self.brawl.reaction, clash._replace(share=None, dose=None), aftermath)[None]

    def strike(self, clash: Clash) -> dict[Aftermath, Array]:
        """By the enemy's condition alone, since it neither changes the lone fighter nor depends on how that is."""
        return {aftermath: matrix[0, :, 0] for aftermath, matrix in self._of(self.brawl.strike, clash).items()}

    def survived(self, clash: Clash, others: int) -> Array:
        """A strike that leaves the enemy standing, and its later reaction, with so many others left to assist."""
        if (clash, others) not in self._known:
            self._known[clash, others] = sum(
                np.einsum("cx,lxmd->lcmd", struck[:, :-1], self.reaction(clash._replace(others=others), aftermath))
                for aftermath, struck in self.strike(clash).items()
            )
        return self._known[clash, others]

    def _of(self, build: Callable[..., Step[Any]], clash: Clash, *more: Hashable) -> dict[Any, Array]:
        key = (build, clash, *more)
        if key not in self._known:
            brawl = self.brawl
            before = lone, enemy = self.listed[None], self.listed[clash.enemy]
            grown, by_value = transitions(build(clash, *more), brawl.by_side(*before), brawl.plays)
            self.listed[None], self.listed[clash.enemy] = after = brawl.by_side(*grown)
            if [each.size for each in after] != [each.size for each in before]:
                raise _Outgrown
            axes = (*brawl.by_side(0, 1), *brawl.by_side(2, 3))
            self._known[key] = {value: _merged(each.transpose(axes), lone, enemy) for value, each in by_value.items()}
            first = next(iter(self._known[key].values()))
            first[-1, :, -1, :-1] = np.eye(first.shape[1])  # once the lone fighter is down, nothing happens
        return self._known[key]


def _merged(matrix: Array, lone: Conditions, enemy: Conditions) -> Array:
    """From standing conditions only, with an empty row added for the lone fighter's being down."""
    lone_to, enemy_to = (np.column_stack([np.eye(each.size)[:, each.up > 0], each.down]) for each in (lone, enemy))
    merged = lone_to.T @ matrix[lone.up > 0][:, enemy.up > 0] @ enemy_to
    return np.concatenate([merged, np.zeros_like(merged[:1])])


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
            self.ends[End(False, standing)] += part.sum()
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
                if standing not in stays:
                    stays[standing] = self._stays(standing, part.shape, number)
                leaves = 1 - stays[standing]
                visits[standing] = np.divide(part, leaves, out=np.zeros_like(part), where=leaves > _NEVER)
                _add(stuck, {standing: part * (leaves <= _NEVER)})
            self.rounds += _total(visits)
            joint = self.round(visits, number)
            for standing, part in visits.items():
                joint[standing] = np.maximum(joint[standing] - part * stays[standing], 0)
            idle = idle + 1 if _total(joint) > left * (1 - _NEVER) else 0
            left = _total(joint)
        return stuck

    def _stays(self, standing: Standing, shape: tuple[int, ...], number: int) -> Array:
        """For each state, the chance that a round changes nothing at any point."""
        return _Chain(self.matrices, self.counted, staying=True).round({standing: np.ones(shape)}, number)[standing]

    def round(self, joint: Joint, number: int) -> Joint:
        for turn in self.brawl.round(number, self.counted):
            after: Joint = {}
            for standing, part in joint.items():
                _add(after, self._activation(turn, standing, part))
            joint = self._still_fighting(after)
        return joint

    def _still_fighting(self, joint: Joint) -> Joint:
        for standing, part in joint.items():
            self.ends[End(True, standing)] += part[-1].sum()
            part[-1] = 0
        if () in joint:
            self.ends[End(False, ())] += joint.pop(()).sum()
        return joint

    def _activation(self, turn: Activation, standing: Standing, part: Array) -> Joint:
        brawl, engaged = self.brawl, turn.engaged(standing)
        if turn.fighter in engaged:
            matrix = self.matrices.exchange(brawl.clash(turn, turn.fighter, engaged))
            return self._through(matrix, turn.fighter, standing, part)
        if turn.fighter is not None or not engaged:
            return {standing: part}
        fight = self._all_at_once if brawl.all_at_once and len(engaged) > 1 else self._one_by_one
        after: Joint = {}
        for dose, chance in self.matrices.doses(brawl.clash(turn, engaged[0], engaged)).items():
            _add(after, fight(turn, standing, chance * part, dose))
        return after

    def _one_by_one(self, turn: Activation, standing: Standing, part: Array, dose: int | None) -> Joint:
        engaged = turn.engaged(standing)
        shares, joint = self.brawl.shares(turn, engaged, dose), {standing: part}
        for enemy in engaged:
            after: Joint = {}
            for left, each in joint.items():
                clash = self.brawl.clash(turn, enemy, turn.engaged(left), shares.get(enemy), dose)
                if enemy in shares:
                    matrix = self.matrices.exchange(clash)
                else:
                    matrix = self.matrices.reaction(clash, Aftermath())
                _add(after, self._through(matrix, enemy, left, each))
            joint = after
        return joint

    def _all_at_once(self, turn: Activation, standing: Standing, part: Array, dose: int | None) -> Joint:
        """First settle who is struck down, since that decides the assists of those who react."""
        engaged = turn.engaged(standing)
        shares = self.brawl.shares(turn, engaged, dose)
        clashes = {enemy: self.brawl.clash(turn, enemy, engaged, shares.get(enemy), dose) for enemy in engaged}
        survivors = {standing: part}
        for enemy in () if self.staying else shares:
            falls = sum(self.matrices.strike(clashes[enemy]).values())[:, -1]  # type: ignore[index]
            for left, each in list(survivors.items()):
                survivors[_without(left, enemy)] = np.tensordot(each, falls, (1 + left.index(enemy), 0))
        for left, each in survivors.items():
            reacting = turn.engaged(left)
            for enemy in reacting:
                if enemy in shares:
                    matrix = self.matrices.survived(clashes[enemy], len(reacting) - 1)
                else:
                    matrix = self.matrices.reaction(self.brawl.clash(turn, enemy, reacting), Aftermath())
                each = self._through(matrix, enemy, left, each)[left]
            survivors[left] = each
        return survivors

    def _through(self, matrix: Array, enemy: int, standing: Standing, part: Array) -> Joint:
        axis = 1 + standing.index(enemy)
        if self.staying:
            unchanged = np.einsum("lclc->lc", matrix[..., :-1])
            return {standing: part * np.expand_dims(unchanged, [at for at in range(1, part.ndim) if at != axis])}
        moved = np.moveaxis(np.tensordot(matrix, part, ((0, 1), (0, axis))), 1, -1)
        return {standing: np.moveaxis(moved[..., :-1], -1, axis), _without(standing, enemy): moved[..., -1]}


def _without(standing: Standing, fallen: int) -> Standing:
    return tuple(place for place in standing if place != fallen)


def _add(into: Joint, more: Joint) -> Joint:
    for standing, part in more.items():
        into[standing] = into[standing] + part if standing in into else part
    return into


def _total(joint: Joint) -> float:
    return float(sum(part.sum() for part in joint.values()))
