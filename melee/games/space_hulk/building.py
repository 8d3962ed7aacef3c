"""Building a model's dice: the base, seniority and weapons, with a record of each step."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from melee.games.wording import counted

BASE = -2
RANKS = ("trooper", "sergeant", "character", "unique")


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


class Dice(NamedTuple):
    """`2d6+1`: the highest of two dice, plus 1."""

    number: int
    bonus: int

    def plus(self, number: int = 0, bonus: int = 0) -> "Dice":
        return Dice(self.number + number, self.bonus + bonus)

    def __str__(self) -> str:
        return f"{self.number}d6{signed(self.bonus) if self.bonus else ''}"


class BuildStep(NamedTuple):
    """One step of the building, and the dice after it."""

    name: str
    why: str
    dice: Dice


Build = tuple[BuildStep, ...]


class _Named(Protocol):
    @property
    def name(self) -> str: ...


W = TypeVar("W", bound=_Named, covariant=True)


class Model(Protocol[W]):
    """What building needs to know of a fighter."""

    @property
    def dice(self) -> int: ...
    @property
    def rank(self) -> int: ...
    @property
    def weapons(self) -> Sequence[W]: ...


def add_up(fighter: Model[W], worth: Callable[[W], Dice]) -> Build:
    """The base, then seniority, then what each weapon is `worth`."""
    dice = Dice(fighter.dice, BASE)
    own = "one die" if fighter.dice == 1 else f"its own {fighter.dice} dice"
    stages = [BuildStep("Base", f"A model starts with {own} and {signed(BASE)}.", dice)]

    dice = dice.plus(bonus=fighter.rank)
    rank = f"a {RANKS[fighter.rank]}" if fighter.rank < 3 else f"rank {fighter.rank}"
    stages.append(BuildStep("Seniority", f"{rank.capitalize()} adds {fighter.rank or 'nothing'}.", dice))

    for weapon in fighter.weapons:
        more = worth(weapon)
        dice = dice.plus(*more)
        parts = {counted(more.number, "die", "dice"): more.number, signed(more.bonus): more.bonus}
        gains = " and ".join(text for text, amount in parts.items() if amount)
        stages.append(BuildStep(weapon.name, f"It gives {gains or 'nothing'}.", dice))
    return tuple(stages)


def in_brief(build: Build) -> str:
    """The steps that changed the dice, on one line."""
    changes = [stage for stage, last in zip(build, (None, *build), strict=False) if not last or stage.dice != last.dice]
    return " → ".join(f"{stage.name} {stage.dice}" for stage in changes)
