"""Declaring a game: a class of stats becomes its fighter, its roster's columns and its conditions."""

import dataclasses
import inspect
import sys
from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass
from pathlib import Path
from typing import Any, TypeVar, dataclass_transform

from melee.engine import MeleeError, Side, Step, change
from melee.engine.errors import strict_keywords, unknown
from melee.engine.language.slips import can_change
from melee.model import options as typed_options
from melee.model import registry
from melee.model.cells import Cell, IfKnown, Names, Target, WeaponStrength, Whole, Word, YesNo, key, tidy
from melee.model.declare import checked_name
from melee.model.ingredient import Ingredient
from melee.model.options import Option
from melee.model.profiles import Carried, Fighter, Profile, Weapon, column, columns
from melee.model.ruleset import Bout, Game
from melee.model.unlocks import Approach, Crowd, Kit

C = TypeVar("C", bound=type)
_MOST_CHARTED = 6


class _Health(Whole):
    """What a fighter has to lose."""


class _DerivedHealth(property):
    """Health that follows from other stats."""


class _Declared(Names):
    def check_asked(self, name: str, held: Iterable[str]) -> None:
        """A game of one's own declares all that its rule looks for."""
        if not self.knows_spelling(name):
            raise MeleeError(
                f"{unknown('skill or trait', name, self.known)} List each that a rule uses in steps.game(skills=) or "
                "steps.weapon(traits=)."
            )


@strict_keywords
def number(low: int, high: int, default: Any = MISSING, *, signed: bool = False) -> Any:
    """A stat that is a whole number from `low` to `high`.

    With a `default`, a roster may leave its column out. A default of None is for a stat that only some questions need,
    such as a cost. A `signed` one is shown as +1 or -1, and a dash is 0.
    """
    cell = Whole(*_checked(low, high), none=0 if signed else None, signed=signed)
    return column(IfKnown(cell, ('"', "''", "″", "in", "inch", "inches")) if default is None else cell, default)


@strict_keywords
def health(low: int | Callable[[Any], int], high: int = 0) -> Any:
    """A stat that damage takes away. A fighter is down when none is left.

    Give its lowest and highest value, or a function of the fighter, as in `health(lambda unit: unit.models * 2)`.
    """
    if callable(low):
        return _DerivedHealth(low)
    if _checked(low, high)[0] < 1:
        raise MeleeError(
            "A fighter with no health is down, so health() starts at 1. For something else that wears down, use "
            'number(), and a state that starts from it: states={"armour": lambda fighter: fighter.armour}.'
        )
    return column(_Health(low, high))


@strict_keywords
def roll_needed(*, sides: int = 6, optional: bool = False) -> Any:
    """A stat such as 3+, on a die of so many sides. If it is `optional`, "-" is none, and is read as one too many."""
    return column(Target(optional, high=_checked(2, sides)[1]))


def one_of(*words: str) -> Any:
    """A stat that is one of some words."""
    return column(Word(words))


def yes_no() -> Any:
    """A stat that is true or false. An empty cell is false."""
    return column(YesNo(optional=True), False)


@strict_keywords
def strength(*, optional: bool = False) -> Any:
    """A weapon's Strength: S, S+1 or a number. `weapon.S.of(fighter.S)` gives it. If `optional`, it may be "-"."""
    return column(WeaponStrength(optional))


def carries(kind: type, least: int, most: int) -> Any:
    """A fighter's `weapons`: from `least` to `most` of a class that is declared with `steps.weapon`."""
    if not (isinstance(kind, type) and issubclass(kind, Weapon)):
        raise MeleeError("carries() takes your class of weapons. Put @steps.weapon() on the line above that class.")
    return column(Carried(*_checked(least, most), kind), MISSING if least else (), required=True)


def _checked(low: int, high: int) -> tuple[int, int]:
    if not (isinstance(low, int) and isinstance(high, int) and low <= high):
        raise MeleeError("Give a stat its lowest and its highest value, such as steps.number(1, 10).")
    return low, high


def _names(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


@dataclass_transform(kw_only_default=True, frozen_default=True)
def weapon(*, traits: Iterable[str] = ()) -> Callable[[C], C]:
    """Make a game's weapon of a class whose attributes are its stats, and the columns of its table of weapons.

    `traits` are the names that the rule looks for in `weapon.traits`.
    In "Lethal x+", x is 2 to 6; in "Blast x", 1 to 10.
    """
    return lambda written: _profile(written, Weapon, "traits", _names(traits))


@dataclass_transform(kw_only_default=True, frozen_default=True)
def game(
    name: str,
    *,
    title: str = "",
    charge_bonus: int | Option = 0,
    options: Mapping[str, Any] | None = None,
    attacks: str = "A",
    skill: str = "WS",
    skills: Iterable[str] = (),
    charted: Mapping[str, Sequence[int]] | None = None,
    approach: Approach | Callable[[Any], Step[int] | int] | None = None,
    crowd: Crowd | None = None,
    kit: Kit | Callable[[tuple[Any, ...]], bool] | None = None,
    ingredients: Sequence[Ingredient] | Callable[[], Sequence[Ingredient]] = (),
    **more: Any,
) -> Callable[[C], C]:
    """Make a game of a class whose attributes are its stats. The class's docstring is shown with its rulings.

    title: its name on pages.
    charge_bonus: the default of that option. `options` are any others that all its rulesets have.
    attacks, skill: the stats that charts sweep as A and WS. `charted` gives their values, as in {"A": range(1, 7)}.
    skills: the names that its rule looks for in `fighter.skills`.
    approach: how far a charge covers, as a function of the fighter, or a `steps.Approach`. It unlocks `charge`.
    crowd: a `steps.Crowd`, if the lone fighter of a brawl does more than fight its first enemy.
    kit: whether some weapons may be carried together, as a function of them, or a `steps.Kit`. For `loadouts`.
    ingredients: what `invent` builds rules from.

    Any other field of `steps.Game` may be given too. The commonest are:

    baseline: the ruleset that the scorecard compares the others with.
    plain: the name of the fighter on which each trait and skill is tried, for dominoes.
    states: what every ruleset remembers of a fighter, such as {"stunned": False}.
    hurt: a function of a condition and the one at the start, if "hurt" is more than lost health.
    start, damage, lost, standing: for conditions of its own, in place of the health stats.
    """
    name = key(checked_name(name, "game"))
    known = [each.name for each in dataclasses.fields(Game)]
    for typed in more.keys() - known:
        raise MeleeError(unknown("argument of game()", typed, [*inspect.signature(game).parameters, *known]))
    if not isinstance(charge_bonus, Option):
        charge_bonus = typed_options.charge_bonus(charge_bonus, "what a charge adds")
    shared = typed_options.as_options({"charge_bonus": charge_bonus, **(options or {})})

    def register(written: C) -> C:
        fighter: Any = _profile(written, Fighter, "skills", _names(skills))
        fighter.game, fighter.weapon_type = name, vars(fighter).get("weapon_type", fighter.carried().kind)
        cells = {header: each.cell for header, each in (columns(fighter.weapon_type) | columns(fighter)).items()}
        for swept in {attacks, skill} - {"A", "WS"} - set(cells):
            raise MeleeError(f"{name}: {unknown('stat', swept, cells)}")
        fighter.stands_for = {
            alias: stat for alias, stat in (("A", attacks), ("WS", skill)) if alias not in cells and stat in cells
        }
        values = {"A": _charted(cells.get(attacks)), "WS": _charted(cells.get(skill))} | dict(charted or {})
        file = getattr(sys.modules.get(written.__module__), "__file__", None)
        usual: dict[str, Any] = {
            "built_in": (*getattr(cells.get("traits"), "known", ()), *_names(skills)),
            "rulings": tuple(map(tidy, inspect.cleandoc(written.__doc__ or "").split("\n\n")))
            if _has_words(written)
            else (),
            "lanes": (*(header for header, cell in cells.items() if type(cell) in (Whole, Target)), "charge_bonus"),
            **({} if "start" in more else _by_health(name, fighter)),
        }
        made = Game(
            name=name,
            title=title or name[0].upper() + name[1:].replace("-", " "),
            fighter=fighter,
            options=shared,
            attacks=values["A"],
            skills=values["WS"],
            approach=Approach({"usual": approach}) if callable(approach) else approach,
            crowd=crowd or Crowd(),
            kit=Kit(kit) if callable(kit) else kit or (Kit() if "cost" in columns(fighter.weapon_type) else None),
            ingredients=ingredients if callable(ingredients) else lambda: ingredients,
            file=Path(file) if file and can_change(written) else None,
            **usual | more,
        )
        fighter.can_start_with = lambda each: made.standing(each)
        registry.add_game(made)
        return fighter

    return register


def _has_words(written: type) -> bool:
    """A dataclass with no docstring is given its signature for one."""
    return bool(written.__doc__) and not str(written.__doc__).startswith(f"{written.__name__}(")


def _profile(written: Any, base: type[Profile], list_name: str, known: tuple[str, ...]) -> Any:
    """A class of stats as a frozen dataclass, with a column for its list of skills or traits."""
    if "__dataclass_fields__" in vars(written):
        return written
    own = {name: value for name, value in vars(written).items() if not name.startswith("__")}
    stats = [name for name, value in own.items() if isinstance(value, Field)]
    for stat, kind in inspect.get_annotations(written).items():
        if stat not in stats and not isinstance(own.get(stat), property) and "ClassVar" not in str(kind):
            raise MeleeError(f"Say what may be typed for {stat}, like {stat}: int = steps.number(1, 10).")
    taken = {key(each) for each in (*dir(base), *columns(base), "game", "armoury", "down")}
    for stat in stats:
        if isinstance(own[stat].metadata.get("cell"), Carried):
            if stat != "weapons":
                raise MeleeError(f'Call it "weapons", as in weapons: tuple = steps.carries(...), and not "{stat}".')
        elif key(stat) in taken:
            raise MeleeError(f'A stat can\'t be called "{stat}", as that name is taken. Choose another.')
        taken.add(key(stat))
    usual = {
        "__module__": written.__module__,
        "__annotations__": dict.fromkeys([*stats, list_name], object),
        list_name: column((_Declared if can_change(written) else Names)(known), ()),
    }
    return dataclass(frozen=True, kw_only=True)(type(written.__name__, (base,), own | usual))


def _by_health(name: str, fighter: Any) -> dict[str, Any]:
    """The fields of a game whose conditions are what is left of its health stats."""
    healths = (
        *(header for header, each in columns(fighter).items() if isinstance(each.cell, _Health)),
        *(stat for stat, value in vars(fighter).items() if isinstance(value, _DerivedHealth)),
    )
    if not healths:
        raise MeleeError(f"{name}: no stat says when a fighter is down. Add one, like W: int = steps.health(1, 20).")

    class Condition(namedtuple("Condition", healths)):  # type: ignore[misc]
        """What is left of each kind of health."""

        @property
        def down(self) -> bool:
            return min(self) <= 0

        def __str__(self) -> str:
            left = ", ".join(f"{getattr(self, stat)} {stat}" for stat in healths)
            return "down" if self.down else f"standing, {left} left"

    return {
        "start": lambda each: Condition(*(int(getattr(each, stat)) for stat in healths)),
        "damage": _damage,
        "standing": lambda each: {stat: range(1, int(getattr(each, stat)) + 1) for stat in healths},
        "hurt": lambda now, start: any(getattr(now, stat) < getattr(start, stat) for stat in healths),
        "lost": lambda now, start, each: max(getattr(start, healths[0]) - max(getattr(now, healths[0]), 0), 0),
        "fixed": healths,
    }


def _damage(bout: Bout[Any], side: Side, points: int) -> Step[None]:
    return change(side, _less, points)


def _less(now: Any, points: int) -> Any:
    """Damage comes off the first kind of health."""
    return now._make((max(now[0] - points, 0), *now[1:]))


def _charted(cell: Cell | None) -> Sequence[int]:
    """A stat's values, worst first."""
    if isinstance(cell, Target):
        return range(cell.high, 1, -1)
    if not isinstance(cell, Whole):
        return ()
    low = max(cell.low, 0) if cell.high > 0 else cell.low
    return range(low, min(low + _MOST_CHARTED, cell.high + 1))
