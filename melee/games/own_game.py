"""A whole game in one file: a class of stats becomes its fighter, its roster's columns and its conditions."""

import inspect
import sys
from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass
from pathlib import Path
from typing import Any

from melee.engine import MeleeError, Side, Step, change
from melee.engine.errors import strict_keywords, unknown
from melee.games import options, registry
from melee.games.cells import Cell, Names, Target, Whole, Word, YesNo, key, tidy
from melee.games.declare import checked_name
from melee.games.profiles import Fighter, Weapon, column, columns
from melee.games.ruleset import Bout, Game

_MOST_CHARTED = 6


class _Health(Whole):
    """What a fighter has to lose."""


class _Skills(Names):
    def check_asked(self, name: str, held: Iterable[str]) -> None:
        """A game of one's own declares all that its rule looks for."""
        if not self.knows_spelling(name):
            raise MeleeError(f"{unknown('skill', name, self.known)} List each that a rule uses in steps.game(skills=).")


@strict_keywords
def number(low: int, high: int, default: Any = MISSING) -> Any:
    """A stat that is a whole number. With a `default`, a roster may leave its column out."""
    return column(Whole(*_checked(low, high)), default)


@strict_keywords
def health(low: int, high: int) -> Any:
    """A stat that damage takes away. A fighter is down when none is left."""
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


def _checked(low: int, high: int) -> tuple[int, int]:
    if not (isinstance(low, int) and isinstance(high, int) and low <= high):
        raise MeleeError("Give a stat its lowest and its highest value, such as steps.number(1, 10).")
    return low, high


@strict_keywords
def game(
    name: str,
    *,
    title: str = "",
    charge_bonus: int = 0,
    attacks: str = "A",
    skill: str = "WS",
    skills: Iterable[str] = (),
    baseline: str | None = None,
) -> Callable[[type], type[Fighter]]:
    """Make a game of a class whose attributes are its stats. The class's docstring is shown with its rulings.

    `attacks` and `skill` name the stats that charts sweep. `skills` are the names that its rule looks for in a
    fighter's `skills`. `baseline` is the ruleset that the scorecard compares the others with.
    """
    name = key(checked_name(name, "game"))
    if name in registry.shipped_games():
        raise MeleeError(f'"{name}" is built in. Give yours another name, such as "my-{name}".')
    built_in = (skills,) if isinstance(skills, str) else tuple(skills)

    def register(written: type) -> type[Fighter]:
        stats = _stats(name, written)
        for swept in {attacks, skill} - {"A", "WS"} - set(stats):
            raise MeleeError(f"{name}: {unknown('stat', swept, stats)}")
        fighter = _fighter(name, written, stats, built_in, {"A": attacks, "WS": skill})
        cells = {header: each.cell for header, each in columns(fighter).items()}
        healths = tuple(header for header, cell in cells.items() if isinstance(cell, _Health))
        if not healths:
            raise MeleeError(
                f"{name}: no stat says when a fighter is down. Add one, like W: int = steps.health(1, 20)."
            )
        condition = _condition(healths)
        file = getattr(sys.modules.get(written.__module__), "__file__", None)
        made = Game(
            name=name,
            title=title or name[0].upper() + name[1:].replace("-", " "),
            fighter=fighter,
            start=lambda each: condition(*(getattr(each, stat) for stat in healths)),
            damage=_damage,
            options=options.as_options({"charge_bonus": options.charge_bonus(charge_bonus, "what a charge adds")}),
            built_in=built_in,
            standing=lambda each: {stat: range(1, getattr(each, stat) + 1) for stat in healths},
            hurt=lambda now, start: any(left < had for left, had in zip(now, start, strict=True)),
            fixed=healths,
            attacks=_charted(cells.get(attacks)),
            skills=_charted(cells.get(skill)),
            baseline=baseline,
            rulings=tuple(map(tidy, inspect.cleandoc(written.__doc__).split("\n\n"))) if written.__doc__ else (),
            roster=Path(file).with_suffix(".csv") if file else None,
        )
        registry.add_house_rule(registry.house_games, name, made)
        return fighter

    return register


def _stats(name: str, written: type) -> list[str]:
    found = [stat for stat, value in vars(written).items() if isinstance(value, Field)]
    for stat in inspect.get_annotations(written):
        if stat not in found:
            raise MeleeError(f"{name}: say what may be typed for {stat}, like {stat}: int = steps.number(1, 10).")
    taken = {key(each) for each in (*dir(Fighter), *columns(Fighter), "game", "armoury", "down")}
    for stat in found:
        if key(stat) in taken:
            raise MeleeError(f'{name}: a stat can\'t be called "{stat}", as that name is taken. Choose another.')
        taken.add(key(stat))
    return found


def _fighter(
    name: str, written: type, stats: list[str], skills: tuple[str, ...], swept: Mapping[str, str]
) -> type[Fighter]:
    own = {each: value for each, value in vars(written).items() if not each.startswith("__")}
    usual = {
        "__module__": written.__module__,
        "__annotations__": dict.fromkeys([*stats, "skills"], object),
        "game": name,
        "weapon_type": Weapon,
        "stands_for": {alias: stat for alias, stat in swept.items() if stat in stats and alias not in stats},
        "skills": column(_Skills(skills), _Skills(skills).read("")),
    }
    return dataclass(frozen=True, kw_only=True)(type(written.__name__, (Fighter,), own | usual))


def _condition(healths: tuple[str, ...]) -> type:
    class Condition(namedtuple("Condition", healths)):  # type: ignore[misc]
        """What is left of each kind of health."""

        @property
        def down(self) -> bool:
            return min(self) <= 0

        def __str__(self) -> str:
            left = ", ".join(f"{getattr(self, stat)} {stat}" for stat in healths)
            return "down" if self.down else f"standing, {left} left"

    return Condition


def _damage(bout: Bout[Any], side: Side, points: int) -> Step[None]:
    return change(side, _less, points)


def _less(now: Any, points: int) -> Any:
    """Damage comes off the first kind of health."""
    return now._replace(**{now._fields[0]: max(now[0] - points, 0)})


def _charted(cell: Cell | None) -> Sequence[int]:
    """A stat's values, worst first."""
    if isinstance(cell, Target):
        return range(cell.high, 1, -1)
    if not isinstance(cell, Whole):
        return ()
    low = max(cell.low, 0) if cell.high > 0 else cell.low
    return range(low, min(low + _MOST_CHARTED, cell.high + 1))
