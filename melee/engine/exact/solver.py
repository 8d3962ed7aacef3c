"""The exact result of a fight of one exchange, of several, or to the finish."""

import dataclasses
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple, TypeVar

import numpy as np

from melee.engine import lanes, limits
from melee.engine.errors import MeleeError, StartOver, TooBig
from melee.engine.exact.chains import AbsorbingChain, to_the_finish
from melee.engine.exact.dense import Exchange
from melee.engine.exact.fold import NO_REPLY
from melee.engine.exact.joint import dense
from melee.engine.exact.matrices import Array, Conditions, Outgrown
from melee.engine.exact.sparse import SparseSpace
from melee.engine.exact.state_spaces import DAMAGE, FIGURES, DenseSpace, StateSpace
from melee.engine.fight import Exchanges, Fight, Play, Shared
from melee.engine.language.memory import Tracker
from melee.engine.language.steps import base_of
from melee.engine.language.turns import Turns
from melee.engine.memo import Memo


class Later(NamedTuple):
    """The exchanges that repeat, by phase. Twin fights share them: A against B, B against A, and other charges."""

    exchanges: list[tuple[Array, Array]]
    """The matrix and the tally."""
    edges: list[Array]
    """With best play, the edge from each state before that phase. Empty if nobody asked."""

    def swapped(self, a: Conditions, b: Conditions, shift: int) -> "Later":
        """As seen from the other side, whose cycle begins `shift` phases on. `a` and `b` are as seen from this one."""
        states = np.arange(a.size * b.size).reshape(a.size, b.size).T.ravel()
        standing = np.arange(int(a.up.sum() * b.up.sum())).reshape(int(a.up.sum()), -1).T.ravel()
        exchanges = [(matrix[:, standing][:, :, states], tally[:, standing]) for matrix, tally in self.exchanges]
        edges = [-edge[states] for edge in self.edges]
        return Later(exchanges[shift:] + exchanges[:shift], edges[shift:] + edges[:shift])


_LOWEST = np.array([-1.0 if field == "edge" else 0.0 for field in FIGURES])
_HIGHEST = np.array([np.inf if field in DAMAGE else 1.0 for field in FIGURES])
_NO_REPLY = np.array([float(field == "no_reply") for field in FIGURES])
_FOUND, _TWINS = Memo(megabytes=8), Memo(megabytes=48)
_BEST = ("best", "best")
T = TypeVar("T")
_FEW_PAIRS = 100


class Solution(NamedTuple):
    """Each array is by lane first."""

    fields: Array
    """In the order of `FIGURES`."""
    ends: Array
    """The chance of each of the space's states."""
    exchanges: Array
    effort: Array
    """Expected dice, throws and decisions."""


@contextmanager
def bounded() -> Iterator[None]:
    """Report a rule that calls itself without end."""
    try:
        yield
    except RecursionError:
        raise MeleeError(
            "The rule never ends: it keeps calling itself. To roll again on a tie, write roll.until(not_a_tie)."
        ) from None


@dataclasses.dataclass
class _Found:
    """One fighter's conditions, as far as they are known."""

    conditions: Conditions
    dense_only: bool = False


def _found_before(start: Any, like: Hashable) -> _Found:
    """Fights that are alike share what any of them has found, so that few have to start again."""
    key = (like, type(base_of(start)), start)
    found = _FOUND.get(key) or _Found(Conditions.of([start]))
    return found if like is None else _FOUND.put(key, found, 500)


class Solver:
    """One fight of a given length. Only with `effort` are the dice, throws and decisions counted.

    It starts with one condition for each fighter, and starts again with more whenever a step leads out of them.
    """

    def __init__(
        self, fight: Fight, exchanges: Exchanges, effort: bool = True, rewrite: Callable[[Turns], Turns] | None = None
    ) -> None:
        self.fight, self.effort, self.rewrite = fight, effort, rewrite
        self.length = None if exchanges == "finish" else int(exchanges)
        self._found = [_found_before(start, like) for start, like in zip(fight.start, fight.like, strict=True)]
        self.attacker_hurt_at_once = False
        """Whether the first exchange can hurt the attacker."""

    def solve(self) -> Solution:
        return self.with_all_states(self._solve)

    def with_all_states(self, job: Callable[[], T]) -> T:
        """Do a job that needs `space`, again and again until that holds all that the job meets."""
        inherited = any(found.conditions.size > 1 for found in self._found)
        while True:
            try:
                self.space = self._back_end()
                self.payoff = self.space.down[1] - self.space.down[0]
                self._edges: dict[int, Array] = {}
                self._twin: Later | None = None
                return job()
            except Outgrown as outgrown:
                self._found[outgrown.side].conditions = outgrown.conditions
                self._found[outgrown.side].dense_only |= outgrown.in_effect
            except TooBig:
                for found, start in zip(self._found, self.fight.start, strict=True):
                    found.conditions, found.dense_only = Conditions.of([start]), False
                if not inherited:
                    raise
                inherited = False  # other fights may have found more conditions than this one has
            except StartOver as again:
                self.fight = dataclasses.replace(self.fight, **again.needs)  # type: ignore[arg-type]

    def _back_end(self) -> StateSpace:
        """Dense for a few pairs of conditions, or for steps that only it can take. Else sparse."""
        a, b = (found.conditions for found in self._found)
        dense_only = self.fight.dense_only or any(found.dense_only for found in self._found)
        if a.size * b.size > _FEW_PAIRS and not dense_only and not lanes.in_use():
            return SparseSpace(self.fight, self.length, self.effort)
        if max(a.size, b.size) > limits.CONDITIONS:
            raise TooBig(
                f"A fighter has more than {limits.CONDITIONS} conditions. If a state counts up, give it a limit."
            )
        return DenseSpace(self.fight, (a, b), self.effort, self.rewrite)

    def _solve(self) -> Solution:
        space, twin_key = self.space, self._find_twin()
        ends, tally = space.opening(partial(self.future, 1))
        self.attacker_hurt_at_once = bool((ends @ space.hurt[0]).any())
        no_reply, exchanges = tally[..., NO_REPLY], np.ones(1)
        self.visits: list[tuple[int, Array]] = []
        """For so many exchanges done: how often another is fought from each standing state."""
        for done in range(1, self.length or self.fight.cycle.start + 1):
            matrices, tallies = self._after(done)
            going = ends[..., None, space.standing]
            self.visits.append((done, going))
            exchanges = exchanges + going.sum(axis=(-2, -1))
            tally = tally + (going @ tallies)[..., 0, :]
            moved = (going @ matrices)[..., 0, :] if isinstance(matrices, np.ndarray) else going[0] @ matrices
            ends = ends * space.down.max(axis=0) + moved
        if self.length is None:
            later = [self._after(phase + 1) for phase in self.fight.cycle]
            if twin_key and not self._twin:
                size = sum(matrices.nbytes + tallies.nbytes for matrices, tallies in later)
                _TWINS.put(twin_key, Later(later, [*self._edges.values()]), size)
            ends, fought = to_the_finish(
                [matrices for matrices, _ in later], space.standing, space.hurt.max(axis=0), ends
            )
            self.visits += [(phase + 1, visits) for phase, visits in zip(self.fight.cycle, fought, strict=True)]
            for visits, (_, tallies) in zip(fought, later, strict=True):
                exchanges, tally = exchanges + visits.sum(axis=-1), tally + (visits[..., None, :] @ tallies)[..., 0, :]
        return Solution(self._fields(ends, no_reply), ends, exchanges, tally[..., :NO_REPLY])

    def _fields(self, ends: Array, no_reply: Array) -> Array:
        return (ends @ self.space.adds + no_reply[..., None] * _NO_REPLY).clip(_LOWEST, _HIGHEST)

    def _find_twin(self) -> Hashable:
        """Take the later exchanges of a twin that has been solved. Gives the key for this fight's, if it can share."""
        later, plays, space = self.fight.later, self.fight.plays, self.space
        if self.length or lanes.in_use() or not (isinstance(later, Shared) and isinstance(space, DenseSpace)):
            return None
        a, b = space.listed
        self._twin = _TWINS.get(key := (later.key, plays, self.effort, a, b))
        if not self._twin and (other := _TWINS.get((later.swapped_key, plays[::-1], self.effort, b, a))):
            self._twin = other.swapped(b, a, later.shift)
        if self._twin:
            later.on_reuse()
        return key

    def _after(self, done: int) -> tuple[Any, Array]:
        """The exchange that follows `done` exchanges, as the sides play it."""
        if self._twin:
            return self._twin.exchanges[self.fight.phase(done)]
        return self.space.later(self.fight.phase(done), self.fight.plays, partial(self.future, done + 1))

    def _chain(self, matrices: list[Any]) -> AbsorbingChain:
        return AbsorbingChain(matrices, self.space.standing, self.space.hurt.max(axis=0))

    @cached_property
    def stuck(self) -> set[tuple[int, Any]]:
        """Once solved: the phases and pairs of conditions from which a fight to the finish can get nowhere."""
        space, cycle = self.space, self.fight.cycle
        chain = self._chain([_one(self._after(phase + 1)[0]) for phase in cycle])
        phases, rows = np.nonzero(chain.stuck.reshape(len(cycle), -1))
        return {(cycle[phase], space.states[space.standing[row]]) for phase, row in zip(phases, rows, strict=True)}

    def future(self, done: int) -> Array:
        """The attacker's edge from each state after `done` exchanges, if both play their best from there."""
        if self.length and done >= self.length:
            return self.payoff
        if not self._edges:
            if self.length:
                edges = {self.length: self.payoff}
            else:
                edges = {phase + 1: edge for phase, edge in zip(self.fight.cycle, self._endless(), strict=True)}
            for earlier in range(min(edges) - 1, 0, -1):
                following = edges[earlier + 1]
                edges[earlier] = self._with(self._best(self.fight.phase(earlier), following) @ following)
            self._edges = edges
        return self._edges[done if self.length else self.fight.phase(done) + 1]

    def _best(self, phase: int, future: Array) -> Array:
        matrices, _ = self.space.later(phase, _BEST, lambda: future)
        return _one(matrices)

    def _with(self, standing_edge: Array) -> Array:
        edge = self.payoff.copy()
        edge[self.space.standing] = standing_edge
        return edge

    def _endless(self) -> list[Array]:
        """Policy iteration: find the best moves for a guess at the edges, and solve the chain for better edges.

        It goes backward through the phases, so that each has the newest edge of the one after it.
        """
        if self._twin and self._twin.edges:
            return self._twin.edges
        cycle, size = self.fight.cycle, len(self.fight.cycle)
        edge, matrices, unchanged = [self.payoff] * size, [np.empty(0)] * size, 0
        for attempt, at in product(range(300), reversed(range(size))):
            after = edge[(at + 1) % size]
            matrices[at] = self._best(cycle[at], after)
            stepped = self._with(matrices[at] @ after)
            if np.abs(stepped - edge[at]).max() < 5e-12:
                unchanged += 1
                if unchanged == size:
                    return edge
                continue
            edge[at], unchanged = stepped, 0
            all_played = attempt > 0 or at == 0
            # Two sides that improve at once can go round in circles. Plain steps can't, so mix them in.
            if all_played and (attempt < 10 or attempt % 10 == 0):
                edge = [*map(self._with, self._chain(matrices).worth(self.payoff))]
        raise MeleeError('Best play to the finish did not settle. Ask for a number of exchanges, or play="greedy".')


def _one(matrices: Any) -> Any:
    """An exchange's matrix, dense or sparse, which must be the same in every lane."""
    return lanes.only_one(matrices, 2) if isinstance(matrices, np.ndarray) else matrices


def transitions(
    step: Any, listed: Sequence[Conditions], plays: tuple[Play, Play] = _BEST
) -> tuple[Sequence[Conditions], dict[Any, Array]]:
    """One exchange, or a part of one, from every pair of these conditions. Best play looks to its end.

    Gives the conditions, with any that it leads to added; and for each value of the step, the chances by the two
    conditions before and the two after.
    """
    listed, plain_races = list(listed), False
    while True:
        a, b = listed
        limits.check_solvable(a.size * b.size, limits.CONDITION_PAIRS, "pairs of conditions")
        exchange = Exchange((a, b), plays, partial(np.subtract, b.down, a.down[:, None]))
        try:
            tracked = Tracker(plain_races).track(step, first=False)
            ends = exchange.forward(tracked, exchange.starting_from((np.arange(a.size), np.arange(b.size))), None)
            return listed, {value: dense(joint).reshape(2 * (a.size, b.size)) for value, joint in ends.items()}
        except Outgrown as outgrown:
            listed[outgrown.side] = outgrown.conditions
        except StartOver:
            if plain_races:
                raise
            plain_races = True
