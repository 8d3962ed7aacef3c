"""What a game hands to the engine: one fight, ready to solve or to play."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from melee.engine.language.memory import Tracker
from melee.engine.language.steps import Side, Step, base_of

Exchanges = int | Literal["finish"]
Play = str | Callable[..., Any]
"""`"best"`, `"greedy"`, a kind of move to make whenever it can be made, or a function of a `Position`."""
SOLVED = ("best", "greedy")
"""The ways to play whose moves are found by minimax."""
Steps = Sequence[Step[Any]]


@dataclass(frozen=True, eq=False)
class Shared:
    """As `Fight.later`, it says that other fights have the same exchanges after their first."""

    exchanges: Callable[[], Steps]
    key: Hashable
    swapped_key: Hashable
    """The key of the fight in which the two change places."""
    shift: int
    """The phase of that fight at which this one's cycle begins."""
    on_reuse: Callable[[], object]
    """Called when another fight's exchanges are taken in the place of these."""

    def __call__(self) -> Steps:
        return self.exchanges()


@dataclass(frozen=True, eq=False)
class Fight:
    """Each pair holds the attacker's, then the defender's."""

    opening: Step[Any]
    """The first exchange."""
    later: Callable[[], Steps]
    """Gives the exchanges that follow, which repeat in this order."""
    start: tuple[Any, Any]
    plays: tuple[Play, Play] = ("best", "best")
    hurt: Callable[[Any, Any], bool] = lambda now, start: base_of(now) != base_of(start)
    """Whether a condition is worse than the one that the fighter began with."""
    numbered: Callable[[int], tuple[Steps, Steps]] | None = None
    """In place of `later`, for a rule that counts exchanges: those before a number, and those that then repeat."""
    like: tuple[Hashable, Hashable] = (None, None)
    """For each fighter, something that is the same in other fights that lead it to much the same conditions."""

    lost: Callable[[Side, Any, Any], int] = lambda side, now, start: 0
    """How much health a side has lost between two conditions."""
    told: bool = False
    """Whether to keep the lines of its story."""

    # What the engine has found that the fight needs. A `StartOver` sets them.
    repeats_from: int = 2
    plain_races: bool = False
    dense_only: bool = False
    """It has steps that only the dense back end can take: effects, races or turn-taking."""

    def harm(self, side: Side, now: Any) -> tuple[bool, int]:
        """Whether a fighter in this condition is hurt, and how much health it has lost."""
        return bool(self.hurt(now, self.start[side])), self.lost(side, now, self.start[side])

    @cached_property
    def tracker(self) -> Tracker:
        return Tracker(self.plain_races, self.told)

    @cached_property
    def first(self) -> Step[None]:
        """The first exchange, ready to solve."""
        return self.tracker.track(self.opening, first=True)

    @cached_property
    def _once_and_repeating(self) -> tuple[Steps, Steps]:
        return self.numbered(self.repeats_from) if self.repeats_from > 2 and self.numbered else ((), self.later())

    @cached_property
    def phases(self) -> list[Step[None]]:
        """Each distinct exchange after the first, ready to solve."""
        return [self.tracker.track(step, first=False) for steps in self._once_and_repeating for step in steps]

    @property
    def cycle(self) -> range:
        """The phases that repeat."""
        return range(len(self._once_and_repeating[0]), len(self.phases))

    def phase(self, done: int) -> int:
        """The phase of the exchange that follows `done` exchanges."""
        cycle = self.cycle
        return done - 1 if done <= cycle.start else cycle[(done - 1 - cycle.start) % len(cycle)]
