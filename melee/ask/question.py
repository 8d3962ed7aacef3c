"""What every question is: a frozen value that can be solved exactly, played with dice, and varied."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from melee.ask import fights
from melee.engine import SIDES, Fight, Play, Step
from melee.engine.choices.policies import STAND_IN
from melee.engine.exact.state_spaces import FIGURES, read_off
from melee.engine.sampler import Line, Played, Sampler
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset

Ends = Mapping[tuple[Any, ...], float]
"""The chance of each way that everyone can end up: the attackers' conditions, and then the defenders'."""


class Outcome(NamedTuple):
    """What solving a question gives."""

    figures: Mapping[str, Any]
    ends: Ends
    remarks: tuple[str, ...] = ()
    """What must be said beside the figures."""


class Trial(NamedTuple):
    """What playing a question once gives."""

    conditions: tuple[Any, ...]
    tallies: Mapping[str, float]
    """The figures that the conditions don't show, such as the number of exchanges."""
    lines: Sequence[Line] = ()
    """A line's `who` is a place among the conditions, and its `exchange` is the part of the story that it is in."""


class Dice:
    """Plays the parts of a fight one after another, from one seed."""

    def __init__(self, seed: int, tell: bool = False) -> None:
        self.random, self.tell = Random(seed), tell
        self.known: dict[Hashable, Any] = {}
        """For a question to keep what it finds from one trial to the next."""
        self.by_habit = False
        """Whether best play is known to be too big, so that it is never tried."""
        self._samplers: dict[Hashable, Sampler] = {}

    def fight(self, key: Hashable, make: Callable[[], Fight], exchanges: Any, random: Random | None = None) -> Played:
        """Play the fight that `make` sets up. It is set up once for each `key`."""
        if key not in self._samplers:
            self._samplers[key] = Sampler(make(), exchanges, 0, self.tell)
            if self.by_habit:
                self._samplers[key].solver = None
        self._samplers[key].random = random or self.random
        return self._samplers[key].play()

    def step(self, key: Hashable, build: Callable[[], Step[Any]], start: Any, plays: tuple[Play, Play]) -> Played:
        """Play one step from a pair of conditions."""
        return self.fight((key, start), lambda: Fight(build(), list, start, plays), 1)

    @property
    def policy(self) -> str:
        """How choices were made, if best play was ever too big to work out."""
        return STAND_IN if any(sampler.stood_in for sampler in self._samplers.values()) else ""


class Question:
    """A subclass is a frozen dataclass with a field `ruleset`, and so is its own key in the cache.

    It gives `exact`, `play` and `terms`. Then `solve`, `simulate`, `tell`, `table` and `swept` all work for it.
    """

    ruleset: Ruleset
    COLUMNS: ClassVar[tuple[str, ...]] = FIGURES
    """The figures that its tables show."""
    ARGUMENTS: ClassVar[Mapping[str, Callable[[Any], Any]]] = {}
    """For each of its own fields, a function that checks it."""
    SIDES: ClassVar[tuple[str, str]] = ("attacker", "defender")
    """The fields that hold each side's fighter, or its tuple of them."""
    ESTIMATED_BY: ClassVar[str] = "melee.simulate or melee.compare"
    PART: ClassVar[str] = "Exchange"

    def __post_init__(self) -> None:
        self.settle(ruleset=fights.rules_for(self.fighters, self.ruleset))
        self.settle(**{name: check(getattr(self, name)) for name, check in self.ARGUMENTS.items()})

    def settle(self, **fields: object) -> None:
        """Put a field in its checked form, while the question is being made."""
        vars(self).update(fields)

    @property
    def sides(self) -> list[tuple[Fighter, ...]]:
        return [side if isinstance(side := getattr(self, name), tuple) else (side,) for name in self.SIDES]

    @property
    def fighters(self) -> tuple[Fighter, ...]:
        attackers, defenders = self.sides
        return attackers + defenders

    def replace(self, **fields: object) -> Self:
        return dataclasses.replace(self, **fields)  # type: ignore[type-var]

    def variable(self) -> Mapping[str, Callable[[Any], Any]]:
        """What a sweep may vary besides stats and options, each with its check."""
        return self.ARGUMENTS

    def varied(self, rules: Ruleset, stats: Sequence[Mapping[str, Any]], arguments: Mapping[str, Any]) -> Self:
        """One cell of a sweep. `stats` are what to replace on each side."""
        sides = {name: getattr(self, name).replace(**own) for name, own in zip(self.SIDES, stats, strict=True)}
        return self.replace(ruleset=rules, **sides, **arguments)

    def exact(self, detail: bool) -> Outcome:
        """Without `detail`, the ends and the effort may be left out."""
        raise NotImplementedError

    def play(self, dice: Dice) -> Trial:
        raise NotImplementedError

    def outcome(self, ends: Ends, tallies: Mapping[str, float]) -> Outcome:
        """The figures of some ends, for two fighters. `tallies` are those that ends don't show, such as `no_reply`."""
        fight = fights.set_up(self.ruleset, self.fighters[0], self.fighters[1])
        down = np.array([[pair[side].down for pair in ends] for side in SIDES], dtype=float)
        harm = np.array([[fight.harm(side, pair[side]) for pair in ends] for side in SIDES], dtype=float)
        figures = np.array(list(ends.values())) @ read_off(down, harm[..., 0], harm[..., 1])
        figures[: FIGURES.index("no_reply")].clip(-1, 1, out=figures[: FIGURES.index("no_reply")])
        shown = {name: value for name, value in zip(FIGURES, figures.tolist(), strict=True) if name != "no_reply"}
        return Outcome({**shown, **tallies}, ends)

    def not_modelled(self) -> tuple[str, ...]:
        """The traits and skills that could change its answer, and do not act."""
        return fights.not_modelled(self.ruleset, *self.fighters)

    @property
    def rulings(self) -> tuple[str, ...]:
        """Ours for this kind of question."""
        return ()

    @property
    def title(self) -> str:
        attackers, defenders = self.sides
        return f"{named(attackers)} {'attack' if attackers[1:] else 'attacks'} {named(defenders)}"

    @property
    def terms(self) -> str:
        """For how long, and how."""
        raise NotImplementedError

    def part_title(self, number: int) -> str:
        """The heading of one part of its story."""
        return f"{self.PART} {number}"


def named(fighters: Sequence[Fighter]) -> str:
    numbers = Counter(fighter.name for fighter in fighters)
    *most, last = [name if number == 1 else f"{number} × {name}" for name, number in numbers.items()]
    return f"{', '.join(most)} and {last}" if most else last
