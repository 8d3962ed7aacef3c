"""Solving one exchange for many starting conditions at once.

`forward` pushes a *mass* of chances through a step. A *worth* is the attacker's expected edge by lane and the two
conditions. `backward` pulls a worth through a step, which is only needed where someone has a choice.
"""

from collections.abc import Callable
from functools import cache, reduce
from operator import add
from typing import Any

import numpy as np

from melee.engine import lanes, limits
from melee.engine.contest import Contest
from melee.engine.errors import MeleeError
from melee.engine.fight import Play
from melee.engine.fold import DECISIONS, NO_REPLY, NOTHING, TIE, try_fold
from melee.engine.masses import ByLane, Mass, Product, dense, moved, only, share, spread
from melee.engine.matrices import Array, Space, as_array, summarise
from melee.engine.position import ask, first_of_kind
from melee.engine.races import run_race
from melee.engine.steps import Change, Choice, Effect, FirstBlow, IfStanding, Look, Loop, Race, Side, Step, Then
from melee.engine.turns import Turns

Rest = tuple[Callable[[Any], Any], "Rest"] | None
"""What is left of the exchange: a function from this step's value to the next step, and what is left after that."""
After = Callable[[Any], Array]
Masses = dict[Any, Any]

NEVER_ENDS = (
    f"The rule never ends: one exchange was still going after {limits.ROUNDS:,} turns. "
    "Make every turn use something up, or give None when there is nothing left to do."
)


def again(loop: Loop) -> Callable[[Any], Any]:
    """What follows one turn of a loop."""
    return lambda state: None if state is None else Loop(state, loop.turn)


class Exchange:
    """The steps of one exchange, between two lists of conditions, played in one way."""

    def __init__(
        self,
        spaces: tuple[Space, Space],
        plays: tuple[Play, Play],
        future: Callable[[], Array],
        effort: bool = False,
        rewrite: Callable[[Turns], Turns] | None = None,
    ) -> None:
        self.spaces, self.plays, self.future, self.effort, self.rewrite = spaces, plays, future, effort, rewrite
        self.shape = (spaces[0].size, spaces[1].size)
        self.up = (spaces[0].up[:, None], spaces[1].up)
        self.standing = self.up[0] * self.up[1]
        self.tally: Array = np.zeros((1, 1, 4))

    def run(self, step: Any, pairs: Array) -> tuple[Array, Array]:
        """From each of these pairs of conditions: the chances by lane, pair and end pair, and the tally likewise."""
        lanes.make_room(len(pairs) * self.standing.size)
        self.tally = np.zeros((1, len(pairs), 4))
        a, b = (space.identity[0, each] for space, each in zip(self.spaces, divmod(pairs, self.shape[1]), strict=True))
        mass = Product((a, b)) if len(pairs) == 1 and lanes.width() > lanes.FEW else (a[:, :, None] * b[:, None])[None]
        ends = dense(reduce(add, self.forward(step, mass, None).values()))
        return ends.reshape(len(ends), len(pairs), -1), self.tally

    def _summary(self, step: Effect | Change) -> tuple[dict[Any, Any], Array | None]:
        """The matrix for each value, and the tally. A sweep counts no effort, so with lanes there is no tally."""
        space, split = self.spaces[step.side], lanes.apart(step.args)
        if split is None:
            return summarise(step, step.side, space)
        with lanes.abreast(1):
            parts = [summarise(type(step)(step.side, step.rule, args), step.side, space).matrices for args in split[0]]
        values, never = dict.fromkeys(value for part in parts for value in part), 0 * space.identity
        return {
            each: ByLane(np.concatenate([part.get(each, never) for part in parts]), split[1]) for each in values
        }, None

    def forward(self, step: Any, mass: Mass, rest: Rest) -> Masses:
        """The mass after a step, by the value that it gives."""
        kind = type(step)
        if kind is Effect or kind is Change:
            matrices, tally = self._summary(step)
            if self.effort and tally is not None:
                self.tally = self.tally + dense(mass).sum(axis=3 - step.side) @ tally
            return {value: moved(mass, step.side, matrix) for value, matrix in matrices.items()}
        if kind is Then:
            out: Masses = {}
            for value, part in self._first(step.first, mass, (step.follow, rest)).items():
                following = step.follow(value)
                _merge(out, self.forward(following, part, rest) if isinstance(following, Step) else {following: part})
            return out
        if kind is IfStanding:
            space = self.spaces[step.side]
            standing = self.forward(step.step, only(mass, step.side, space.up), rest)
            return _merge(standing, {None: only(mass, step.side, space.down)})
        if kind is Loop:
            return {None: self._loop(step, mass, rest)}
        if kind is FirstBlow:
            self._count(NO_REPLY, share(mass, 1, self.spaces[1].down))
            return {None: mass}
        if kind is Look:
            whole = dense(mass)
            parts = {value: whole * mask for value, mask in self._views(step).items()}
            return {value: part for value, part in parts.items() if part.any()} or parts
        if kind is Choice:
            return self._choice(step, dense(mass), rest)
        if kind is Turns or kind is Race:
            return {None: self._jointly(step, dense(mass), lambda play: self.after(rest, play)(None))}
        return self._dice(try_fold(step), mass)

    def _first(self, step: Any, mass: Mass, rest: Rest) -> Masses:
        found = try_fold(step) if type(step) is Then else None
        return self.forward(step, mass, rest) if found is None else self._dice(found, mass)

    def _dice(self, found: Any, mass: Mass) -> Masses:
        if found is None:
            raise MeleeError("in_stages() must be the whole exchange, in a game that does not list its conditions.")
        chances, tally = found
        if tally is not NOTHING and self.effort:
            self.tally = self.tally + dense(mass).sum(axis=(2, 3))[:, :, None] * as_array(tally)[:, None]
        if len(chances) == 1:
            return dict.fromkeys(chances, mass)
        mass = dense(mass)
        limits.check(len(chances) * mass.size, 2 * limits.POSITIONS, "chances to track", "Roll fewer dice at once.")
        return {value: mass * (p[:, None, None, None] if type(p) is np.ndarray else p) for value, p in chances.items()}

    def _count(self, kind: int, amount: Array) -> None:
        extra = np.zeros((*amount.shape, 4))
        extra[:, :, kind] = amount
        self.tally = self.tally + extra

    def _loop(self, loop: Loop, mass: Mass, rest: Rest) -> Mass:
        going: Masses = {loop.state: mass}
        stopped: Masses = {}
        rest = (again(loop), rest)
        for turn in range(limits.ROUNDS):
            following: Masses = {}
            for state, part in going.items():
                standing, fallen = self._standing(part)
                _merge(stopped, {None: fallen})
                _merge(following, self.forward(loop.turn(state), standing, rest))
            if None in following:
                _merge(stopped, {None: following.pop(None)})
            going = following
            if not going or (turn > 2 * limits.DICE and sum(dense(part).max() for part in going.values()) < 1e-17):
                return stopped[None]
            limits.check(len(going), limits.CONDITION_PAIRS, "states in one turn of a rule", "Track less in it.")
        raise MeleeError(NEVER_ENDS)

    def _standing(self, mass: Mass) -> tuple[Mass, Mass]:
        """The part in which both stand, and the rest."""
        if not isinstance(mass, Product):
            standing = mass * self.standing
            return standing, mass - standing
        a, b = self.spaces
        first = only(mass, 0, a.up)
        return only(first, 1, b.up), only(mass, 0, a.down) + only(first, 1, b.down)

    def _views(self, look: Look) -> Masses:
        seen = [look.view(condition) for condition in self.spaces[look.side].conditions]
        masks = {value: np.array([float(each == value) for each in seen]) for value in seen}
        return masks if look.side else {value: mask[:, None] for value, mask in masks.items()}

    def _choice(self, step: Choice, mass: Array, rest: Rest) -> Masses:
        if len(step.options) > 1:
            self._count(DECISIONS, mass.sum(axis=(2, 3)))
        taken = self.chosen(step, rest)
        out: Masses = {}
        for index, option in enumerate(step.options.values()):
            if (taken == index).any():
                _merge(out, self.forward(option, mass * (taken == index)[:, None], rest))
        return out

    def chosen(self, step: Choice, rest: Rest) -> Array:
        """The number of the option that is taken, by lane and conditions."""
        play, names = self.plays[step.side], list(step.options)
        if callable(play):
            pairs = [(a, b) for a in self.spaces[0].conditions for b in self.spaces[1].conditions]
            return np.resize(ask(play, step.side, names, pairs), (1, *self.shape))
        if play not in ("best", "greedy"):
            return np.full((1, *self.shape), first_of_kind(names, play))
        worths = self._options(step, self.after(rest, play))
        return (worths >= worths.max(axis=0) - TIE).argmax(axis=0)

    def _options(self, step: Choice, after: After) -> Array:
        """Each option's worth to the side that chooses."""
        worths = np.array(np.broadcast_arrays(*(self.backward(option, after) for option in step.options.values())))
        return -worths if step.side else worths

    def _jointly(self, step: Turns | Race, mass: Array, worth: Callable[[str], Array]) -> Array:
        """Take a step that changes both fighters. Where anyone is down already, nothing happens."""
        flat = mass.reshape(*mass.shape[:2], -1)
        pairs = np.flatnonzero(flat.any(axis=(0, 1)) * self.standing.ravel())
        if not len(pairs):
            return mass
        if isinstance(step, Race):
            ends, tally = run_race(step, self.spaces, pairs)
        else:
            turns = self.rewrite(step) if self.rewrite else step
            ends, tally = Contest(turns, self.spaces, self.plays).outcomes(pairs, worth)
        entering = flat[:, :, pairs]
        self.tally = self.tally + entering @ tally
        moved = entering @ ends
        return moved.reshape(*moved.shape[:2], *self.shape) + mass * (1 - self.standing)

    def after(self, rest: Rest, play: str) -> After:
        """The worth of each value of a step, given what is left of the exchange and how far `play` looks."""
        if rest is None:
            final = self.future() if play == "best" else self.spaces[1].down - self.spaces[0].down[:, None]
            final = final.reshape(-1, *self.shape)
            return lambda _: final
        follow, later = rest[0], self.after(rest[1], play)
        return cache(lambda value: self.backward(follow(value), later))

    def backward(self, step: Any, after: After) -> Array:
        """The worth before a step, if both sides play as well as they can."""
        kind = type(step)
        if kind is Effect or kind is Change:
            return _sum(
                _pull(spread(matrix), after(value), step.side) for value, matrix in self._summary(step)[0].items()
            )
        if kind is Then:
            return self.backward(step.first, cache(lambda value: self.backward(step.follow(value), after)))
        if kind is IfStanding:
            return np.where(self.up[step.side], self.backward(step.step, after), after(None))
        if kind is Loop:

            @cache
            def onward(state: Any) -> Array:
                if state is None:
                    return after(None)
                return np.where(self.standing, self.backward(step.turn(state), onward), after(None))

            return onward(step.state)
        if kind is FirstBlow:
            return after(None)
        if kind is Look:
            return _sum(mask * after(value) for value, mask in self._views(step).items())
        if kind is Choice:
            best = self._options(step, after).max(axis=0)
            return -best if step.side else best
        if kind is Turns or kind is Race:
            worth = after(None)
            pairs = np.arange(self.standing.size)
            ends, _ = Exchange(self.spaces, ("best", "best"), lambda: worth).run(step, pairs)
            return (ends @ worth.reshape(len(worth), -1, 1)).reshape(-1, *self.shape)
        found = try_fold(step)
        assert found is not None
        return _sum(np.reshape(p, (-1, 1, 1)) * after(value) for value, p in found[0].items())


def _pull(matrix: Array, worth: Array, side: Side) -> Array:
    return worth @ matrix.swapaxes(1, 2) if side else matrix @ worth


def _sum(parts: Any) -> Any:
    return sum(parts)


def _merge(into: Masses, parts: Masses) -> Masses:
    for value, part in parts.items():
        into[value] = into[value] + part if value in into else part
    return into
