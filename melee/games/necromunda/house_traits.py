"""Weapon traits and skills that a user writes. They are applied afresh for every fight, so none is ever stale."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from melee.engine import SIDES, MeleeError, Side
from melee.games.cells import key
from melee.games.necromunda.damage import Blow
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.ruleset import Bout


class Situation(NamedTuple):
    """What a house trait or skill may depend on."""

    fighter: Fighter
    enemy: Fighter
    charging: bool
    charged: bool
    active: bool
    six: bool = False
    """For a trait: whether the hit roll was a natural 6."""


class Written(NamedTuple):
    name: str
    rule: Callable[[Any, Situation], Any]


traits: dict[str, Written] = {}
skills: dict[str, Written] = {}


def among(written: dict[str, Written], names: Iterable[str]) -> list[Written]:
    return [written[key(name)] for name in names if key(name) in written] if written else []


def any_on(fighter: Fighter) -> bool:
    return bool(among(skills, fighter.skills)) or any(among(traits, weapon.traits) for weapon in fighter.weapons)


def _situation(bout: Bout[Fighter], side: Side, six: bool = False) -> Situation:
    charges = (bout.charging(side), bout.charging(side.other))
    return Situation(bout[side], bout[side.other], *charges, bout.active == side, six)


def _apply(name: str, rule: Callable[[Any, Situation], Any], subject: Any, situation: Situation) -> Any:
    try:
        return rule(subject, situation)
    except Exception as error:
        cause = error if isinstance(error, MeleeError) else f"{type(error).__name__}: {error}"
        raise MeleeError(f"{name} fails on {situation.fighter.name}. Mend its function. {cause}") from error


def with_traits(blow: Blow, weapon: Weapon, bout: Bout[Fighter], side: Side, six: bool) -> Blow:
    for name, rule in among(traits, weapon.traits):
        blow = _apply(f"The trait {name}", rule, blow, _situation(bout, side, six))
        if not isinstance(blow, Blow):
            raise MeleeError(f"The trait {name} gave {blow!r}. End it with: return blow, or return blow.replace(...).")
        if not all(isinstance(value, int) for value in blow) or not 0 <= blow.D <= 20:
            raise MeleeError(f"The trait {name} gave {blow}. Use whole numbers, with D from 0 to 20.")
    return blow


def with_skills(bout: Bout[Fighter]) -> Bout[Fighter]:
    if not skills:
        return bout
    fighters = list(bout.fighters)
    for side in SIDES:
        for name, rule in among(skills, bout[side].skills):
            changed = _apply(f"The skill {name}", rule, fighters[side], _situation(bout, side))
            if not isinstance(changed, Fighter):
                raise MeleeError(f"The skill {name} gave {changed!r}. Return the fighter, or fighter.replace(...).")
            if (changed.W, changed.T) != (bout[side].W, bout[side].T):
                raise MeleeError(f"The skill {name} changes W or T, which hold for the whole fight. Edit the roster.")
            fighters[side] = changed
    return dataclasses.replace(bout, fighters=(fighters[0], fighters[1]))
