"""The states of a fight, numbered, with the matrix of each exchange and the figures that each adds to."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from melee.engine import limits
from melee.engine.exact.dense import Exchange, Rest
from melee.engine.exact.matrices import Array, Conditions, joined
from melee.engine.fight import Fight, Play
from melee.engine.language.steps import SIDES, Choice, Secret
from melee.engine.language.turns import Turns

FIELDS = (
    "attacker_wins",
    "defender_wins",
    "both_down",
    "both_standing",
    "edge",
    "attacker_hurt",
    "defender_hurt",
    "no_reply",
)


DAMAGE = ("attacker_damage_taken", "defender_damage_taken")
FIGURES = (*FIELDS, *DAMAGE)
"""The chances, and then the means."""


def read_off(down: Array, hurt: Array, lost: Array) -> Array:
    """What each state adds to each of `FIGURES`, `no_reply` aside."""
    a, b = down
    return np.array([b * (1 - a), a * (1 - b), a * b, (1 - a) * (1 - b), b - a, *hurt, 0 * a, *lost]).T


Future = Callable[[], Array]
"""Gives the attacker's edge from each state once the exchange is over."""
_CHUNK = 2_000_000  # chances in one joint distribution


class StateSpace:
    """What the solver needs to know of a fight. A state is a pair of conditions."""

    fight: Fight
    states: Sequence[tuple[Any, Any]]
    down: Array
    """By side and state."""
    hurt: Array
    lost: Array

    @cached_property
    def standing(self) -> Array:
        return np.flatnonzero(self.down.sum(axis=0) == 0)

    @cached_property
    def adds(self) -> Array:
        """By state, to each of `FIGURES`."""
        return read_off(self.down, self.hurt, self.lost)

    def opening(self, future: Future) -> tuple[Array, Array]:
        """The chances by lane and state after the first exchange, and its tally by lane."""
        raise NotImplementedError

    def later(self, phase: int, plays: tuple[Play, Play], future: Future) -> tuple[Any, Array]:
        """For each lane, a matrix from the standing states to all states; and the tally by lane and standing state."""
        raise NotImplementedError

    def chances_of(self, step: Choice | Secret, rest: Rest, pair: tuple[Any, Any], future: Future) -> Array:
        """How often each option, or each pair of secret picks, is taken in one state."""
        raise NotImplementedError


class DenseSpace(StateSpace):
    """The states are all pairs of some conditions of each fighter. A step that leads elsewhere raises `Outgrown`."""

    def __init__(
        self, fight: Fight, listed: Sequence[Conditions], effort: bool, rewrite: Callable[[Turns], Turns] | None = None
    ) -> None:
        self.fight, self.effort, self.rewrite = fight, effort, rewrite
        self.listed = a, b = listed[0], listed[1]
        self.start = a.number[fight.start[0]] * b.size + b.number[fight.start[1]]
        # By side, condition, and then whether it is down, whether it is hurt, and the health that it has lost.
        flags = [np.array([(now.down, *fight.harm(side, now)) for now in listed[side].conditions]) for side in SIDES]
        by_state = np.array([flags[0].repeat(b.size, axis=0), np.tile(flags[1], (a.size, 1))], dtype=float)
        self.down, self.hurt, self.lost = by_state.transpose(2, 0, 1)
        self._known: dict[Hashable, tuple[list[Array], tuple[Array, Array]]] = {}
        """By exchange and plays: the future that best play looked at, if it did, and the answer."""

    @cached_property
    def states(self) -> list[tuple[Any, Any]]:  # type: ignore[override]
        return [(a, b) for a in self.listed[0].conditions for b in self.listed[1].conditions]

    def opening(self, future: Future) -> tuple[Array, Array]:
        ends, tally = self._run(None, self.fight.plays, future)
        return ends[..., 0, :], tally[..., 0, :]

    def later(self, phase: int, plays: tuple[Play, Play], future: Future) -> tuple[Array, Array]:
        limits.check_solvable(len(self.standing), limits.CONDITION_PAIRS, "pairs of standing conditions")
        return self._run(phase, plays, future)

    def chances_of(self, step: Choice | Secret, rest: Rest, pair: tuple[Any, Any], future: Future) -> Array:
        exchange = Exchange(self.listed, self.fight.plays, future)
        a, b = (listed.number[now] for listed, now in zip(self.listed, pair, strict=True))
        if isinstance(step, Secret):
            return np.outer(*(mix[a, b] for mix in exchange.mixes(step, rest))).ravel()
        return np.eye(len(step.options))[exchange.chosen(step, rest)[0, a, b]]

    def _run(self, phase: int | None, plays: tuple[Play, Play], future: Future) -> tuple[Array, Array]:
        """An exchange without best play is solved once. With it, again whenever the future has changed."""
        if known := self._known.get((phase, plays)):
            looked, answer = known
            if not looked or np.array_equal(looked[0], future()):
                return answer
        looked = []

        def look() -> Array:
            looked.append(future())
            return looked[-1]

        if phase is None:
            step, rewrite, (a, b) = self.fight.first, self.rewrite, np.divmod([self.start], self.listed[1].size)
        else:
            step, rewrite, (a, b) = self.fight.phases[phase], None, (listed.up.nonzero()[0] for listed in self.listed)
        exchange = Exchange(self.listed, plays, look, self.effort, rewrite)
        width = max(1, _CHUNK // (self.down.shape[1] * len(b)))
        parts = [exchange.run(step, (a[low : low + width], b)) for low in range(0, len(a), width)]
        answer = joined([ends for ends, _ in parts], -2), joined([tally for _, tally in parts], -2)
        self._known[phase, plays] = looked, answer
        return answer
