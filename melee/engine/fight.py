"""What a game hands to the engine: one fight, ready to solve or to play."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from melee.engine.steps import Step

Exchanges = int | Literal["finish"]
Play = str | Callable[..., Any]
"""`"best"`, `"greedy"`, a kind of move to make whenever it can be made, or a function of a `Position`."""


class Condition(Hashable, Protocol):
    """How a fighter is doing. `str()` words it for a player."""

    @property
    def down(self) -> bool: ...


@dataclass(frozen=True, eq=False)
class Fight:
    """Each pair holds the attacker's, then the defender's."""

    opening: Step[Any]
    """The first exchange."""
    later: Callable[[], Sequence[Step[Any]]]
    """Gives the exchanges that follow, which repeat in this order."""
    start: tuple[Any, Any]
    conditions: tuple[tuple[Any, ...], tuple[Any, ...]] | None
    """Every condition that each fighter can reach, or None where the exchanges are `in_stages`."""
    plays: tuple[Play, Play] = ("best", "best")
    hurt: Callable[[Any, Any], bool] = lambda now, start: now != start
    """Whether a condition is worse than the one that the fighter began with."""
