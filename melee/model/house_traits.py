"""Traits and skills that a user writes or reworks. They are applied afresh for every fight, so none is ever stale."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from melee.engine import SIDES, MeleeError, Side
from melee.engine.errors import cause_of
from melee.engine.language.slips import watched
from melee.model.cells import key
from melee.model.profiles import Fighter
from melee.model.ruleset import Bout, Ruleset

T = TypeVar("T")


class Situation(NamedTuple):
    """What a house trait or skill may depend on."""

    fighter: Any
    enemy: Any
    charging: bool
    charged: bool
    active: bool
    six: bool = False
    """For a trait that changes a blow: whether the hit roll was a natural 6."""


class Written(NamedTuple):
    name: str
    rule: Callable[[Any, Situation], Any]


Table = dict[tuple[str, str], Written]
"""By game and the key of the name."""
traits: Table = {}
skills: Table = {}


def of_game(table: Table, game: str) -> list[str]:
    return [written.name for (its_game, _), written in table.items() if its_game == game]


def _among(table: Table, game: str, names: Iterable[str]) -> list[Written]:
    return [table[game, key(name)] for name in names if (game, key(name)) in table] if table else []


def any_on(fighter: Fighter) -> bool:
    on_weapons = (trait for weapon in fighter.weapons for trait in weapon.traits)
    return bool(_among(skills, fighter.game, fighter.skills) or _among(traits, fighter.game, on_weapons))


def gives_a_meaning(rules: Ruleset, fighter: Fighter, name: str) -> bool:
    """Whether a user's code says what one of a fighter's traits or skills does."""
    table = skills if name in fighter.skills else traits
    return (fighter.game, key(name)) in table or name in dict(rules.traits + rules.skills)


def _reworked(name: str) -> str:
    """A name that the game's own rules don't know."""
    return f"{name} (reworked)"


def _reworks(own: Iterable[tuple[str, Any]], names: Iterable[str]) -> list[Written]:
    return [Written(name, rule) for name, rule in own if rule and _reworked(name) in names]


def applied(bout: Bout[Any]) -> Bout[Any]:
    """The exchange, with each fighter as its house skills and traits make it."""
    rules = bout.ruleset
    if not (traits or skills or rules.traits or rules.skills):
        return bout
    for side in SIDES:
        bout = bout.with_fighter(side, _without_built_in_meanings(bout[side], dict(rules.traits + rules.skills)))
    before = bout
    for side in SIDES:
        fighter = before[side]
        for name, rule in _reworks(rules.skills, fighter.names) + _among(skills, fighter.game, fighter.skills):
            fighter = _apply(f"The skill {name}", rule, fighter, _situation(before, side), "fighter")
            if any(getattr(fighter, stat) != getattr(before[side], stat) for stat in rules.game.fixed):
                fixed = " or ".join(rules.game.fixed)
                raise MeleeError(f"The skill {name} changes {fixed}, which hold for the whole fight. Edit the roster.")
        if not rules.game.traits_change_blows:
            weapons = tuple(with_traits(weapon, weapon.traits, before, side) for weapon in fighter.weapons)
            fighter = dataclasses.replace(fighter, weapons=weapons)
        bout = bout.with_fighter(side, fighter)
    return bout


def _without_built_in_meanings(fighter: Fighter, reworked: Iterable[str]) -> Fighter:
    def renamed(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_reworked(name) if name in reworked else name for name in names)

    if not reworked:
        return fighter
    weapons = tuple(dataclasses.replace(weapon, traits=renamed(weapon.traits)) for weapon in fighter.weapons)
    return dataclasses.replace(fighter, weapons=weapons, skills=renamed(fighter.skills))


def with_traits(subject: T, names: tuple[str, ...], bout: Bout[Any], side: Side, six: bool = False) -> T:
    """A weapon, or one of its blows, as the house traits among these names make it."""
    what = "blow" if bout.ruleset.game.traits_change_blows else "weapon"
    for name, rule in _reworks(bout.ruleset.traits, names) + _among(traits, bout[side].game, names):
        subject = _apply(f"The trait {name}", rule, subject, _situation(bout, side, six), what)
    return subject


def _situation(bout: Bout[Any], side: Side, six: bool = False) -> Situation:
    return Situation(
        bout[side], bout[side.other], bout.charging(side), bout.charging(side.other), bout.active == side, six
    )


def _apply(name: str, rule: Callable[[T, Situation], T], subject: T, situation: Situation, what: str) -> T:
    try:
        made = watched(rule)(subject, situation)
    except Exception as error:
        raise MeleeError(f"{name} fails on {situation.fighter.name}. Mend its function. {cause_of(error)}") from error
    if not isinstance(made, type(subject)):
        raise MeleeError(f"{name} gave {made!r}. End it with: return {what}, or return {what}.replace(...).")
    return made
