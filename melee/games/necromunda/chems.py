"""Combat Chems: a roll that changes the active fighter's Attacks."""

import dataclasses
from collections.abc import Callable
from typing import TypeVar

from melee.engine import Step, die, say
from melee.games.necromunda.fighter import Fighter
from melee.model.ruleset import Bout

T = TypeVar("T")
_BAD_DOSE = 0
_DOSES = (_BAD_DOSE, 1, 2, 2, 3, 3)
"""The Attacks that each face adds. A bad dose leaves the fighter with one."""


def are_taken(bout: Bout[Fighter]) -> bool:
    return "Combat Chems" in bout[bout.active].skills and bout.options.combat_chems


def roll(bout: Bout[Fighter]) -> Step[int]:
    """Gives the dose."""
    rolled = die("Combat Chems", _DOSES, lambda dose: f"Attacks {_attacks(bout[bout.active], dose)}")
    return say(bout.active, "takes Combat Chems").before(rolled)


def with_any_dose(bout: Bout[Fighter], fight: Callable[[Bout[Fighter]], Step[T]]) -> Step[T]:
    """`fight(bout)`, after any roll for chems. The lone fighter of a brawl has rolled already."""
    if bout.dealt and bout.dealt.dose is not None:
        return fight(_dosed(bout, bout.dealt.dose))
    return roll(bout).then(lambda dose: fight(_dosed(bout, dose))) if are_taken(bout) else fight(bout)


def _dosed(bout: Bout[Fighter], dose: int) -> Bout[Fighter]:
    active = bout[bout.active]
    return bout.with_fighter(bout.active, dataclasses.replace(active, A=_attacks(active, dose)))


def _attacks(fighter: Fighter, dose: int) -> int:
    return 1 if dose == _BAD_DOSE else fighter.A + dose
