"""Playing the parts of a longer fight one after another, from one seed."""

from collections.abc import Callable, Hashable
from random import Random
from typing import Any

from melee.engine import Fight, Play, Step
from melee.engine.choices.habits import STAND_IN
from melee.engine.sampler import Played, Sampler


class Dice:
    """With `by_habit`, best play is known to be too big, and is never tried."""

    def __init__(
        self, seed: int, plays: tuple[Play, Play] = ("best", "best"), tell: bool = False, by_habit: bool = False
    ) -> None:
        self.random, self.plays, self.tell, self.by_habit = Random(seed), plays, tell, by_habit
        self._samplers: dict[Hashable, Sampler] = {}

    def play(self, start: tuple[Any, Any], build: Callable[..., Step[Any]], *arguments: Hashable) -> tuple[Any, Played]:
        """Play the step `build(*arguments)` from two conditions. Gives its value, and how it went."""
        key = (start, build, arguments)
        if key not in self._samplers:
            fight = Fight(build(*arguments), list, start, self.plays)
            sampler = self._samplers[key] = Sampler(fight, 1, 0, self.tell)
            sampler.random = self.random
            if self.by_habit:
                sampler.solver = None
        played = self._samplers[key].play()
        return played.value, played

    @property
    def policy(self) -> str:
        """How choices were made, if best play was ever too big to work out."""
        return STAND_IN if any(sampler.stood_in for sampler in self._samplers.values()) else ""
