"""A weapon as it is used this round."""

from typing import NamedTuple

from melee.games.mechwarrior.fighter import Fighter
from melee.games.mechwarrior.manoeuvres import PLAIN, Manoeuvre


class Arms(NamedTuple):
    AP: int
    dice: int
    length: int
    weight: int
    vibro: bool
    fired: bool


def in_hand(fighter: Fighter, armed: bool, manoeuvre: Manoeuvre) -> Arms | None:
    """None for bare hands. A Ranged weapon is fired in a plain attack, and is a club in any other manoeuvre."""
    if not armed:
        return None
    (weapon,) = fighter.weapons
    ranged = "Ranged" in weapon.traits
    fired = ranged and manoeuvre is PLAIN
    AP, dice = (0, 1) if ranged and not fired else (weapon.AP, weapon.dice)
    return Arms(AP, dice, weapon.length, weapon.weight, "Vibro" in weapon.traits, fired)
