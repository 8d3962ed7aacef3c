"""Who rolls which dice at which Initiative, and the parts of that which a house rule can replace."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from melee.engine import Side, Step, in_order
from melee.games.necromunda_2026.activation import unskilled
from melee.games.necromunda_2026.attacks import attack
from melee.games.necromunda_2026.fighter import Fighter
from melee.model.cells import number_of
from melee.model.ruleset import Bout

Dice = tuple[int, ...]
"""How many each weapon in use has."""
_LAST = -100


def initiative(bout: Bout[Fighter], side: Side) -> int:
    unwieldy = any("Unwieldy" in weapon.traits for weapon in bout[side].in_use(side == bout.active))
    return (1 if unwieldy else bout[side].I) + (bout.options.charge_initiative if bout.charging(side) else 0)


PARTS = {
    "initiative": initiative,
    "cap": lambda bout, dice: dice,  # how many of its dice the active fighter may roll
    "opening": lambda bout, dice: dice,  # how many of them it rolls at its Initiative. The rest come last
    "reply_dice": lambda bout: 1,
}


class Strike(NamedTuple):
    initiative: int
    side: Side
    dice: Dice


def pool(bout: Bout[Fighter]) -> Dice:
    """The active fighter's dice. They are fixed before any attack."""
    fighter = bout[bout.active]
    weapons, skills = fighter.in_use(active=True), fighter.skills
    primary = fighter.A + number_of(weapons[0].traits, "Paired") + ("Berserker" in skills or "Frenzied" in skills)
    dice = [max(primary + (bout.options.charge_bonus if bout.charge else 0), 0)]
    dice += [1 + ("Two-weapon Fighter" in skills) for _ in fighter.in_hand[1:]]
    dice += [number_of(weapon.traits, "Additional Attacks") for weapon in fighter.additional]
    allowed = tuple(weapon.at_most(number) for weapon, number in zip(weapons, dice, strict=True))
    return _first(allowed, bout.parts.cap(bout, sum(allowed)))


def _first(dice: Dice, number: int) -> Dice:
    return tuple(min(end, number) - min(start, number) for start, end in pairwise([0, *accumulate(dice)]))


def strikes(bout: Bout[Fighter], dice: Dice) -> tuple[Strike, ...]:
    """Those of the active fighter with these `dice`, and of its enemy in reply."""
    parts, active, passive = bout.parts, bout.active, bout.passive
    (weapon,), own = bout[passive].in_use(active=False), parts.initiative(bout, active)
    early, reply = _first(dice, parts.opening(bout, sum(dice))), weapon.at_most(parts.reply_dice(bout))
    found = [Strike(own, active, early), Strike(parts.initiative(bout, passive), passive, (reply,))]
    if "Counter-attack" in bout[passive].skills and weapon.at_most(2) == 2:
        found.append(Strike(own, passive, (1,)))
    if early != dice:
        found.append(Strike(_LAST, active, tuple(whole - rolled for whole, rolled in zip(dice, early, strict=True))))
    return tuple(found)


def by_initiative(found: Sequence[Strike]) -> list[int]:
    """The Initiative steps, the highest first."""
    return sorted({strike.initiative for strike in found}, reverse=True)


def at_once(
    bout: Bout[Fighter], found: Sequence[Strike], step: int, injured: Mapping[Side, bool] | Sequence[bool]
) -> Step[None]:
    """The strikes of one Initiative `step`, all made even by a fighter that falls. `injured` is by side."""
    return in_order(
        *(
            attack(unskilled(bout, side) if injured[side] else bout, side, dice)
            for initiative, side, dice in found
            if initiative == step
        )
    )
