"""Games and rulesets as values, and what a rule is told about one exchange."""

import dataclasses
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import isfunction
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar, cast

from melee.engine import ATTACKER, DEFENDER, MeleeError, Side, Step, limits
from melee.engine.errors import StartOver, unknown
from melee.engine.language.slips import watched
from melee.engine.language.steps import base_of
from melee.model.cells import key, pattern
from melee.model.options import Option, Values
from melee.model.profiles import Fighter

if TYPE_CHECKING:
    from melee.model.ingredient import Ingredient
    from melee.model.unlocks import Activation, Approach, Crowd, Kit, Parts


# The number of an exchange, where one exchange stands for all from some point on.


class OrLater:
    """Any number from `least` up. It can be compared with a smaller one, which is all that most rules do. For anything
    else the fight is solved again, with more of its exchanges told apart."""

    def __init__(self, least: int) -> None:
        self.least = least

    def _count_all(self, *_: object, **__: object) -> NoReturn:
        raise StartOver(repeats_from=limits.EXCHANGES)

    def _compared(self, other: object, answer: bool) -> bool:
        if type(other) is not int:
            self._count_all()
        if other >= self.least:
            raise StartOver(repeats_from=min(other + 1, limits.EXCHANGES))
        return answer

    def __eq__(self, other: object) -> bool:
        return self._compared(other, False)

    def __ne__(self, other: object) -> bool:
        return self._compared(other, True)

    def __lt__(self, other: object) -> bool:
        return self._compared(other, False)

    def __gt__(self, other: object) -> bool:
        return self._compared(other, True)

    __le__, __ge__ = __lt__, __gt__
    __hash__: Callable[..., NoReturn] = _count_all
    __class__ = property(_count_all)


_ARITHMETIC = ("add", "sub", "mul", "floordiv", "truediv", "mod", "divmod", "pow", "and", "or", "lshift", "rshift")
for _name in (
    *_ARITHMETIC,
    *(f"r{each}" for each in _ARITHMETIC),
    "neg",
    "abs",
    "int",
    "float",
    "index",
    "round",
    "repr",
    "format",
):
    setattr(OrLater, f"__{_name}__", OrLater._count_all)


# Games and rulesets as values, and what a rule is told about one exchange.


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
    lone: Side | None = None
    """In a brawl, the side of the fighter that is alone."""
    others: int = 0
    """How many more of the mob are engaged with it."""
    dealt: Any = None
    """What the game's `Crowd` has settled for this exchange."""
    known: dict[Hashable, Any] = field(default_factory=dict, compare=False)

    def friends(self, side: Side) -> int:
        """How many friends of this fighter are engaged with its enemy: 0 in a duel, and for one that is alone."""
        self.known["friends"] = True
        return 0 if side is self.lone else self.others

    def asked_as(self, side: Side) -> Side:
        """The side that the question gave this fighter. It differs where the defender has come to charge."""
        return side.other if self.ruleset.turned else side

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
    """What the rulesets of one game share. `steps.game` makes one, and takes any of these fields by name."""

    name: str
    title: str
    fighter: type[Fighter]
    start: Callable[[Any], Any]
    """A fresh fighter's condition. The engine finds all others."""
    damage: Callable[[Bout[Any], Side, int], Step[None]]
    """Takes points of damage off a fighter, with no roll to wound or to save."""
    options: Mapping[str, Option]
    """Those that all its rulesets have, `charge_bonus` among them."""
    crowd: "Crowd"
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
    hurt: Callable[[Any, Any], bool] = lambda now, start: base_of(now) != base_of(start)
    """Whether a condition, with its states, is worse than the one that the fight began with."""
    lost: Callable[[Any, Any, Any], int] = lambda now, start, fighter: start.wounds - now.wounds
    """How much health a fighter has lost since that start."""
    states: Mapping[str, Any] = field(default_factory=dict)
    """The states that all its rulesets have, each with its first value."""
    standing: Callable[[Any], Mapping[str, range]] = lambda fighter: {}
    """The values that each count in a condition can have while the fighter stands."""
    fixed: tuple[str, ...] = ()
    """The stats that a condition rests on, so that no skill may change them."""
    traits_change_blows: bool = False
    """Whether a house trait is given each blow, by the game's own steps, and not the weapon."""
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
    glossary: Mapping[str, str] = field(default_factory=dict)
    """What each trait and skill usually does. A rule card gives those of the two fighters in its example."""
    lanes: tuple[str, ...] = ()
    """Stats and options whose values a sweep may solve all at once (see `engine/lanes.py`), likeliest to fail first."""
    plain: str | Callable[[], Any] | None = None
    """The yardstick on which each trait and skill is tried: a name in the roster, or a function that gives it."""
    trials: Callable[[], Sequence[tuple[str, Any, Any]]] | None = None
    """In place of that, for each trait and skill: its name, a fighter that has it, and the same fighter without it."""
    approach: "Approach | None" = None
    kit: "Kit | None" = None
    ingredients: Callable[[], Sequence["Ingredient"]] = tuple
    """What `invent` builds rules from."""
    in_parts: Callable[[], "Ruleset"] | None = None
    """The rule whose parts they replace. By default the baseline, or else the game's first."""
    importer: str = ""
    """The game whose gang tools and names of gear it shares: "necromunda", "necromunda-2026" or "kill-team"."""
    file: Path | None = None
    """Where a designer declared it. Its fighters and weapons may be beside that."""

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
    crowd: Callable[["Activation"], "Parts"] | None = None
    """How its lone fighter fights several, where that is not as its game has it."""
    compared: bool = True
    house: bool = False
    """Whether a user wrote it."""
    order: int = 0
    """Its place among its game's rulesets."""
    changed: tuple[tuple[str, Any], ...] = field(default=())
    """The options that differ from their defaults."""
    turned: bool = False
    """Whether it is for a part of a longer fight, in which the question's defender attacks."""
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

    def bout(self, attacker: Fighter, defender: Fighter) -> Bout[Any]:
        """The first exchange."""
        kind = self.game.fighter
        return self.game.opening(Bout(self, (attacker.as_a(kind), defender.as_a(kind)), self.options))

    def __deepcopy__(self, _: object) -> "Ruleset":
        return self

    def __repr__(self) -> str:
        return f"<ruleset {self.label}>"


def left_out(names: Sequence[str], modelled: Collection[str]) -> list[str]:
    """The names that are not modelled. In `modelled`, `Lethal x+` covers `Lethal 5+`."""
    return [name for name in names if name not in modelled and pattern(name) not in modelled]
