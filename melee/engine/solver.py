"""The exact result of a fight of one exchange, of several, or to the finish."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from melee.engine.boards import Board, Listed
from melee.engine.errors import MeleeError
from melee.engine.explored import Explored
from melee.engine.fight import Exchanges, Fight
from melee.engine.fold import NO_REPLY
from melee.engine.lanes import NeedsOneValue
from melee.engine.markov import Cycle
from melee.engine.matrices import Array
from melee.engine.turns import Turns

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
_BEST = ("best", "best")


class Solution(NamedTuple):
    """Each array is by lane first."""

    fields: Array
    """In the order of `FIELDS`."""
    ends: Array
    """The chance of each of the board's states."""
    exchanges: Array
    effort: Array
    """Expected dice, throws and decisions."""


def read_off(down: Array, hurt: Array) -> Array:
    """What each state adds to each of `FIELDS`, `no_reply` aside."""
    a, b = down
    return np.array([b * (1 - a), a * (1 - b), a * b, (1 - a) * (1 - b), b - a, *hurt, 0 * a]).T


@contextmanager
def bounded() -> Iterator[None]:
    """Report a rule that calls itself without end."""
    try:
        yield
    except RecursionError:
        raise MeleeError(
            "The rule never ends: it keeps calling itself. To roll again on a tie, write roll.until(not_a_tie)."
        ) from None


class Solver:
    """One fight of a given length. Only with `effort` are the dice, throws and decisions counted."""

    def __init__(
        self, fight: Fight, exchanges: Exchanges, effort: bool = True, rewrite: Callable[[Turns], Turns] | None = None
    ) -> None:
        self.fight = fight
        self.length = None if exchanges == "finish" else int(exchanges)
        self.board: Board = Listed(fight, effort, rewrite) if fight.conditions else Explored(fight, self.length)
        self.payoff = self.board.down[1] - self.board.down[0]

    def solve(self) -> Solution:
        board = self.board
        ends, tally = board.opening(partial(self.future, 1))
        no_reply, exchanges = tally[:, NO_REPLY], np.ones(1)
        if self.length != 1:
            ends, exchanges, later = self._to_the_finish(ends) if self.length is None else self._for_a_while(ends)
            tally = tally + later
        fields = ends @ read_off(board.down, board.hurt)
        fields[:, -1] = no_reply
        np.clip(fields, [0, 0, 0, 0, -1, 0, 0, 0], 1, out=fields)
        return Solution(fields, ends, exchanges, tally[:, :NO_REPLY])

    def phase(self, done: int) -> int:
        """Where in the cycle the exchange after `done` exchanges is."""
        return (done - 1) % len(self.board.cycle)

    def _after(self, done: int) -> tuple[Any, Array]:
        """The exchange that follows `done` exchanges, as the sides play it."""
        return self.board.later(self.phase(done), self.fight.plays, partial(self.future, done + 1))

    def _for_a_while(self, ends: Array) -> tuple[Array, Array, Array]:
        assert self.length
        standing, exchanges, tally = self.board.standing, np.ones(1), np.zeros((1, 4))
        for done in range(1, self.length):
            matrices, tallies = self._after(done)
            going = ends[:, standing]
            exchanges = exchanges + going.sum(axis=1)
            tally = tally + (going[:, None] @ tallies)[:, 0]
            moved = (going[:, None] @ matrices)[:, 0] if isinstance(matrices, np.ndarray) else going @ matrices[0]
            ends = ends * self.board.down.max(axis=0) + moved
        return ends, exchanges, tally

    def _cycle(self, matrices: list[Any]) -> Cycle:
        return Cycle(matrices, self.board.standing, self.board.hurt.max(axis=0))

    def _to_the_finish(self, ends: Array) -> tuple[Array, Array, Array]:
        later = [self._after(done + 1) for done in range(len(self.board.cycle))]
        found = []
        for lane in range(max(len(ends), *(len(matrices) for matrices, _ in later))):
            cycle = self._cycle([matrices[lane % len(matrices)] for matrices, _ in later])
            end, fought = cycle.finish(ends[lane % len(ends)])
            tally = sum(row @ tallies[lane % len(tallies)] for row, (_, tallies) in zip(fought, later, strict=True))
            found.append((end, 1 + fought.sum(), tally))
        end, exchanges, tally = map(np.array, zip(*found, strict=True))
        return end, exchanges, tally

    @cached_property
    def stuck(self) -> set[tuple[int, Any]]:
        """The phases and pairs of conditions from which a fight to the finish can get nowhere."""
        board = self.board
        cycle = self._cycle([self._after(done + 1)[0][0] for done in range(len(board.cycle))])
        phases, rows = np.nonzero(cycle.stuck.reshape(len(board.cycle), -1))
        return {(int(phase), board.states[board.standing[row]]) for phase, row in zip(phases, rows, strict=True)}

    def future(self, done: int) -> Array:
        """The attacker's edge from each state after `done` exchanges, if both play their best from there."""
        if self.length is None:
            return self._endless[self.phase(done)]
        return self.payoff if done >= self.length else self._counted[done]

    def _best(self, phase: int, future: Array) -> Array:
        matrices, _ = self.board.later(phase, _BEST, lambda: future)
        if len(matrices) > 1:
            raise NeedsOneValue
        return matrices[0]

    def _with(self, standing_worth: Array) -> Array:
        worth = self.payoff.copy()
        worth[self.board.standing] = standing_worth
        return worth

    @cached_property
    def _counted(self) -> dict[int, Array]:
        assert self.length
        worth = {self.length: self.payoff}
        for done in range(self.length - 1, 0, -1):
            worth[done] = self._with(self._best(self.phase(done), worth[done + 1]) @ worth[done + 1])
        return worth

    @cached_property
    def _endless(self) -> list[Array]:
        """Policy iteration: find the best moves for a guess at the worths, and solve the chain for better worths."""
        phases = len(self.board.cycle)
        worth = [self.payoff] * phases
        for attempt in range(300):
            following = worth[1:] + worth[:1]
            matrices = [self._best(phase, following[phase]) for phase in range(phases)]
            stepped = [self._with(matrix @ after) for matrix, after in zip(matrices, following, strict=True)]
            if np.abs(np.subtract(stepped, worth)).max() < 5e-12:
                return worth
            # Two sides that improve at once can go round in circles. Plain steps can't, so mix them in.
            jump = attempt < 10 or attempt % 10 == 0
            worth = [*map(self._with, self._cycle(matrices).worth(self.payoff))] if jump else stepped
        raise MeleeError('Best play to the finish did not settle. Ask for a number of exchanges, or play="greedy".')
