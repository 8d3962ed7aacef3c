"""Games and rulesets as values, and what a rule is told about one exchange."""

import dataclasses
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import isfunction
from pathlib import Path
from typing import Any, Generic, NoReturn, TypeVar, cast

from melee.engine import ATTACKER, DEFENDER, MeleeError, Side, Step
from melee.engine.errors import unknown
from melee.engine.language.slips import watched
from melee.games.cells import key, pattern
from melee.games.numbering import OrLater
from melee.games.options import Option, Values
from melee.games.profiles import Fighter
from melee.games.reading import Reading

F = TypeVar("F", bound=Fighter)
Rule = Callable[["Bout[Any]"], Step[Any]]
"""Describes one exchange."""
ByOptions = Sequence[str] | Callable[[Values], Sequence[str]]
"""Some words, or a function that gives them for the values of the options."""
Card = Sequence[str] | Callable[["Ruleset"], Sequence[str]]
"""The numbered steps of a rule card, or a function that gives them for a ruleset with its options and parts."""
CardTraits = Mapping[str, str] | Callable[["Ruleset"], Mapping[str, str]]
"""What happens to each trait that a rule touches."""


@dataclass(frozen=True)
class _Charging:
    """A plain method would be true in `if bout.charging:`."""

    charge: bool

    def __call__(self, side: Side) -> bool:
        if type(side) is not Side:
            raise MeleeError("charging() takes a side, as in bout.charging(bout.active), and no fighter or name.")
        return self.charge and side is ATTACKER

    def __bool__(self) -> NoReturn:
        raise MeleeError("Say who is charging: bout.charging(side). For the first exchange, write bout.charge.")


_CHARGING = _Charging(False), _Charging(True)


@dataclass(frozen=True)
class Bout(Generic[F]):
    """One exchange, as a rule sees it. `bout[side]` is a fighter."""

    ruleset: "Ruleset"
    fighters: tuple[F, F]
    options: Values
    active: Side = ATTACKER
    """Whose activation it is."""
    charge: bool = True
    """Whether this is the first exchange, the attacker's charge."""
    counted: int | None = 1
    """The exchange's number, or None while one exchange stands for all that are like it."""
    at_least: int = 2
    """The first of those."""

    def __getitem__(self, side: Side) -> F:
        return self.fighters[side]

    @property
    def passive(self) -> Side:
        return self.active.other

    @property
    def number(self) -> int:
        """Which exchange this is, from 1."""
        return cast(int, OrLater(self.at_least)) if self.counted is None else self.counted

    @cached_property
    def parts(self) -> Values:
        """The named parts of the rule, which `derive` can replace."""
        rules = self.ruleset
        if not rules.house:
            return rules._parts
        return Values({name: watched(part) if isfunction(part) else part for name, part in rules.parts}, kind="part")

    @cached_property
    def worked_out(self) -> dict[Hashable, Any]:
        """For a game's words, to keep what they need many times in one exchange."""
        return {}

    @property
    def charging(self) -> Callable[[Side], bool]:
        """`charging(side)` says whether that side charges in this exchange."""
        return _CHARGING[self.charge]

    def with_fighter(self, side: Side, fighter: F) -> "Bout[F]":
        a, b = self.fighters
        return dataclasses.replace(self, fighters=(fighter, b) if side == ATTACKER else (a, fighter))


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """What the rulesets of one game share."""

    name: str
    title: str
    fighter: type[Fighter]
    start: Callable[[Any], Any]
    """A fresh fighter's condition. The engine finds all others."""
    damage: Callable[[Bout[Any], Side, int], Step[None]]
    """Takes points of damage off a fighter, with no roll to wound or to save."""
    options: Mapping[str, Option]
    """Those that all its rulesets have, `charge_bonus` among them."""
    built_in: Collection[str] = ()
    """The traits and skills that its rules give a meaning to."""
    idle: Collection[str] = ()
    """The names that it knows to do nothing in a duel."""
    on_a_reaction: tuple[str, ...] = ()
    """Those that act only on a reaction, which a rule may well not have."""
    not_modelled: Callable[["Ruleset", Any], Sequence[str]] | None = None
    """The names on a fighter and its weapons that it leaves out. By default, all that are not built in."""
    parts: Mapping[str, Any] = field(default_factory=dict)
    """What a ruleset of it can replace."""
    opening: Callable[[Bout[Any]], Bout[Any]] = lambda first: first
    """The first exchange, as the game's own options change it or its fighters. The later ones follow from it."""
    actives: Callable[[Bout[Any]], Sequence[Side]] = lambda first: (DEFENDER, ATTACKER)
    """Who is active in the exchanges after the first, again and again."""
    around: Callable[[Bout[Any], Rule], Step[Any]] = lambda bout, rule: rule(bout)
    """An exchange with what all its rulesets do before and after their own rule."""
    hurt: Callable[[Any, Any], bool] = lambda now, start: now != start
    standing: Callable[[Any], Mapping[str, range]] = lambda fighter: {}
    """The values that each count in a condition can have while the fighter stands."""
    fixed: tuple[str, ...] = ()
    """The stats that a condition rests on, so that no skill may change them."""
    traits_change_blows: bool = False
    """Whether a house trait is given each blow, by the game's own steps, and not the weapon."""
    order: int = 100
    """Its place in lists."""
    attacks: Sequence[int] = ()
    """The values of `A` that charts sweep. None if the game has no such stat."""
    skills: Sequence[int] = ()
    """The values of `WS` that charts sweep, worst first."""
    baseline: str | None = None
    """The ruleset that the scorecard compares the others with."""
    rulings: tuple[str, ...] = ()
    """Our readings that hold in all its rulesets."""
    card: Card = ()
    """The steps on a rule card that all its rulesets share."""
    lanes: tuple[str, ...] = ()
    """Stats and options whose values a sweep may solve all at once (see `engine/lanes.py`), likeliest to fail first."""
    trials: Callable[[], Sequence[tuple[str, Any, Any]]] | None = None
    """For each trait and skill: its name, a plain fighter that has it, and the same fighter without it."""
    reading: type[Reading] = Reading
    """How it reads a roster's rows, and the files of gang tools."""
    roster: Path | None = None
    """Where a designer's own game may keep its fighters: beside its file."""

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Ruleset:
    """A way to fight, with the values of its options. `declare.ruleset` says what each field means."""

    name: str
    game: Game
    exchange: Rule
    title: str
    summary: str
    author: str
    source: str
    evidence: str
    colour: str
    declared: tuple[Option, ...] = ()
    parts: tuple[tuple[str, Any], ...] = ()
    states: tuple[tuple[str, Any], ...] = ()
    traits: tuple[tuple[str, Callable[..., Any] | None], ...] = ()
    skills: tuple[tuple[str, Callable[..., Any] | None], ...] = ()
    rulings: tuple[str, ...] = ()
    learn: ByOptions = ()
    card: Card = field(default=(), compare=False)
    card_traits: CardTraits = field(default_factory=dict, compare=False)
    caveat: str = ""
    models: ByOptions = ()
    leaves_out: ByOptions = ()
    settled: tuple[str, ...] = ()
    """The traits and skills that its author has taken thought for, so that doing nothing is what they are to do."""
    remarks: Callable[[Any, Values], Sequence[str]] | None = None
    compared: bool = True
    house: bool = False
    """Whether a user wrote it."""
    order: int = 0
    """Its place among its game's rulesets."""
    changed: tuple[tuple[str, Any], ...] = field(default=())
    """The options that differ from their defaults."""
    pinned: frozenset[str] = field(default=frozenset(), compare=False)
    """The options that have been set, even to their defaults. A search leaves them alone."""
    read: dict[str, Any] | None = field(default=None, compare=False)
    """If given, it notes each option that a fight asks for. No other option can have changed the result."""

    loading: int = field(default=0, compare=False)
    """For a user's: how often the folder's files had been loaded when it was made."""
    remake: Callable[[], "Ruleset"] | None = field(default=None, compare=False)
    """For a user's: gives it as those files now have it."""

    def __hash__(self) -> int:
        return hash((self.name, self.exchange, self.changed))

    @cached_property
    def _values(self) -> dict[str, Any]:
        return {option.name: option.default for option in self.declared} | dict(self.changed)

    @cached_property
    def _parts(self) -> Values:
        return Values(dict(self.parts), kind="part")

    @property
    def options(self) -> Values:
        return Values(self._values, self.read)

    def noting(self, read: dict[str, Any]) -> "Ruleset":
        """The same ruleset, with this `read`."""
        twin = object.__new__(Ruleset)  # in a tenth of the time of `dataclasses.replace`
        vars(twin).update(vars(self), read=read)
        return twin

    def has(self, option: str) -> bool:
        return key(option).replace("-", "_") in [each.name for each in self.declared]

    def option(self, name: str) -> Option:
        wanted = key(name).replace("-", "_")
        for option in self.declared:
            if option.name == wanted:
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

    def now(self, words: ByOptions) -> Sequence[str]:
        """`learn`, `models` or `leaves_out`, as the options stand."""
        return words(self.options) if callable(words) else words

    @property
    def new_steps(self) -> tuple[str, ...]:
        """The steps to learn, with those that its options add."""
        return (*self.now(self.learn), *(step for name, _ in self.changed if (step := self.option(name).step)))

    def bout(self, attacker: F, defender: F) -> Bout[F]:
        """The first exchange."""
        return self.game.opening(Bout(self, (attacker, defender), self.options))

    def __deepcopy__(self, _: object) -> "Ruleset":
        return self

    def __repr__(self) -> str:
        return f"<ruleset {self.label}>"


def left_out(names: Sequence[str], modelled: Collection[str]) -> list[str]:
    """The names that are not modelled. In `modelled`, `Lethal x+` covers `Lethal 5+`."""
    return [name for name in names if name not in modelled and pattern(name) not in modelled]
