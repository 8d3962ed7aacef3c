"""Games and rulesets as values, and what a rule is told about one exchange."""

import dataclasses
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from melee.engine import ATTACKER, DEFENDER, Fight, MeleeError, Side, Step, in_order
from melee.engine.errors import unknown
from melee.games.cells import key, pattern
from melee.games.options import Option, Values, plays
from melee.games.profiles import Fighter

F = TypeVar("F", bound=Fighter)


@dataclass(frozen=True)
class Bout(Generic[F]):
    """One exchange, as a rule sees it. `bout[side]` is a fighter."""

    fighters: tuple[F, F]
    options: Values
    active: Side
    """Whose activation it is."""
    charge: bool
    """Whether this is the first exchange, the attacker's charge."""

    def __getitem__(self, side: Side) -> F:
        return self.fighters[side]

    @property
    def passive(self) -> Side:
        return self.active.other

    def charging(self, side: Side) -> bool:
        return self.charge and side == ATTACKER


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """What the rulesets of one game share."""

    name: str
    title: str
    order: int
    """Its place in lists."""
    fighter: type[Fighter]
    fight: Callable[["Ruleset", Any, Any], Fight]
    """Sets up a fight between two fighters, usually with `Ruleset.set_up`."""
    not_modelled: Callable[["Ruleset", Any], Sequence[str]]
    """The names on a fighter and its weapons that a ruleset leaves out."""
    attacks: Sequence[int]
    """The values of `A` that charts sweep."""
    skills: Sequence[int]
    """The values of `WS` that charts sweep, worst first."""
    baseline: str | None = None
    """The ruleset that the scorecard compares the others with."""
    rulings: tuple[str, ...] = ()
    """Our readings that hold in all its rulesets."""
    lanes: tuple[str, ...] = ()
    """Stats and options whose values a sweep may solve all at once (see `engine/lanes.py`), likeliest to fail first."""
    trials: Callable[[], Sequence[tuple[str, Any, Any]]] | None = None
    """For each trait and skill: its name, a plain fighter that has it, and the same fighter without it."""
    house_rules: Callable[[Any], bool] = lambda fighter: False
    """Whether a fighter has a trait or skill that the user wrote."""
    read_gang: Callable[..., Any] | None = None
    """Turns a gang manager's export into rows of a roster."""

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Ruleset:
    """A way to fight, with the values of its options."""

    name: str
    game: Game
    exchange: Callable[[Bout[Any]], Any]
    """The rule itself."""
    title: str
    """Its name for players, in two or three words."""
    summary: str
    author: str
    source: str
    evidence: str
    colour: str
    """Its colour in every chart, safe for colour-blind readers beside those that it is shown with."""
    order: int = 0
    declared: tuple[Option, ...] = ()
    rulings: tuple[str, ...] = ()
    steps: tuple[str, ...] | Callable[[Values], Sequence[str]] = ()
    """What a player of the baseline has to learn."""
    caveat: str = ""
    """Said beside every result."""
    also_models: Callable[[Values], Collection[str]] = lambda options: ()
    """Traits and skills that it gives a meaning to, beyond those of its game."""
    leaves_out: Callable[[Any], Collection[str]] = lambda fighter: ()
    """Those of a fighter's traits and skills that its game models and it does not."""
    house: bool = False
    changed: tuple[tuple[str, Any], ...] = field(default=())
    """The options that differ from their defaults."""
    pinned: frozenset[str] = field(default=frozenset(), compare=False)
    """The options that have been set, even to their defaults. A search leaves them alone."""
    read: dict[str, Any] | None = field(default=None, compare=False)
    """If given, it notes each option that a fight asks for. No other option can have changed the result."""

    @property
    def options(self) -> Values:
        return Values({option.name: option.default for option in self.declared} | dict(self.changed), self.read)

    def has(self, option: str) -> bool:
        return any(each.name == key(option).replace("-", "_") for each in self.declared)

    def option(self, name: str) -> Option:
        for option in self.declared:
            if option.name == key(name).replace("-", "_"):
                return option
        raise MeleeError(f"{self.name}: {unknown('option', name, (option.name for option in self.declared))}")

    def replace(self, **options: object) -> "Ruleset":
        """A copy with other options."""
        values = dict(self.changed)
        for name, value in options.items():
            option = self.option(name)
            try:
                values[option.name] = option.cell.read(value)
            except MeleeError as error:
                raise MeleeError(f"{self.name}, {option.name}: {error}") from None
        changed = [(o.name, values[o.name]) for o in self.declared if values.get(o.name, o.default) != o.default]
        return dataclasses.replace(self, changed=tuple(changed), pinned=self.pinned.union(values))

    @property
    def settings(self) -> str:
        """The options that differ from their defaults, as they would be typed."""
        return ", ".join(f"{name}={getattr(value, '__name__', value)}" for name, value in self.changed)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.settings})" if self.changed else self.name

    @property
    def new_steps(self) -> tuple[str, ...]:
        """The steps to learn, with those that its options add."""
        own = self.steps(self.options) if callable(self.steps) else self.steps
        return (*own, *(step for name, _ in self.changed if (step := self.option(name).step)))

    def set_up(
        self,
        fighters: tuple[Any, Any],
        start: tuple[Any, Any],
        conditions: tuple[tuple[Any, ...], tuple[Any, ...]] | None,
        order: Sequence[Side] = (DEFENDER, ATTACKER),
        exchange: Callable[[Bout[Any]], Any] | None = None,
        **more: Any,
    ) -> Fight:
        """A fight that opens with the attacker's charge. Then the sides in `order` are active, again and again.

        `exchange` takes the place of the ruleset's own, to wrap it in what the game's rulesets share.
        """
        options, rule = self.options, exchange or self.exchange

        def build(active: Side, charge: bool) -> Step[Any]:
            return in_order(rule(Bout(fighters, options, active, charge)))

        def later() -> list[Step[Any]]:
            return [build(side, False) for side in order]

        return Fight(build(ATTACKER, True), later, start, conditions, plays(options), **more)

    def __repr__(self) -> str:
        return f"<ruleset {self.label}>"


def left_out(names: Sequence[str], modelled: Collection[str]) -> list[str]:
    """The names that are not modelled. In `modelled`, `Lethal x+` covers `Lethal 5+`."""
    return [name for name in names if name not in modelled and pattern(name) not in modelled]
