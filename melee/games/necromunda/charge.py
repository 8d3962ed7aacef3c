"""The charge from a distance: how far it goes, fear, and the blows of a long weapon that stops short."""

import dataclasses
from typing import Any

from melee.engine import ATTACKER, MeleeError, Step, die, total
from melee.games.necromunda import attacks, chems, names
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.pools import EXTRA_ARMS
from melee.model import house_traits
from melee.model.ruleset import Bout, Ruleset
from melee.model.unlocks import Approach

RANGES = {"plus-d3": "M + D3", "one-and-a-half": "M and a half", "double": "twice M"}
"""How far a charge goes: today, in Willem's proposal, and in 1995."""
RULINGS = (
    "A charge at a Fearsome enemy needs a Willpower test each time, or the charger stays where it is. Heavy carapace "
    "takes 1 from M.",
    "A charger that strikes at reach always stops short, and uses only the weapons that outreach its enemy's, by the "
    "2023 rules. There is no reaction. An enemy that is still standing then charges it, with no roll or test.",
)


def _move(fighter: Fighter) -> int:
    return max(fighter.needed("M", "A charge from a distance") - ("Heavy carapace" in fighter.skills), 0)


def _plus_d3(fighter: Fighter) -> Step[int]:
    move = _move(fighter)
    return die(f'Charge ({move}" + D3)', [move + inches for inches in (1, 1, 2, 2, 3, 3)], '{}"'.format)


def _nerve(fighter: Fighter, enemy: Fighter) -> Step[bool] | None:
    if "Fearsome" not in enemy.skills:
        return None
    needed = fighter.needed("Wil", "A charge at a Fearsome enemy")
    return total(f"Willpower ({needed}+)", 2).then(lambda rolled: rolled >= needed)


def _longer(bout: Bout[Fighter]) -> tuple[Weapon, ...]:
    """The attacker's weapons that outreach all of the enemy's."""
    mine, theirs = (each.in_play for each in bout.fighters)
    return tuple(weapon for weapon in mine if _reach(weapon) > max(map(_reach, theirs), default=0))


def _reach(weapon: Weapon) -> int:
    if "Versatile" not in weapon.traits:
        return 0
    if weapon.reach is None:
        raise MeleeError(f"{weapon.name} is Versatile, but has no reach. Add the column reach to its row, in inches.")
    return weapon.reach


def _strike(bout: Bout[Fighter]) -> Step[Any]:
    """A charging pool of the longer weapons alone, by the 2023 rules."""
    (fighter, enemy), rules = bout.fighters, bout.ruleset
    skills = tuple(name for name in fighter.skills if name not in EXTRA_ARMS)
    armed = dataclasses.replace(fighter, weapons=_longer(bout), skills=skills)
    with_dice = rules.replace(charge_bonus=max(rules.options.charge_bonus, 0))  # a score's bonus may be negative
    bout = house_traits.applied(with_dice.bout(armed, enemy))
    return chems.with_any_dose(bout, lambda dosed: attacks.strike_first(dosed, ATTACKER))


def _without_versatile(rules: Ruleset) -> Ruleset:
    has_a_rule = rules.has("versatile") and "off" in rules.option("versatile").cell.choices
    return rules.replace(versatile="off") if has_a_rule else rules


APPROACH = Approach(
    ranges={
        "plus-d3": _plus_d3,
        "one-and-a-half": lambda fighter: _move(fighter) * 3 // 2,
        "double": lambda fighter: 2 * _move(fighter),
    },
    titles=RANGES,
    nerve=_nerve,
    reach=lambda bout: max(map(_reach, _longer(bout)), default=0),
    strike=_strike,
    after_strike=_without_versatile,
    leaves_out=lambda at_reach: [
        name for name in names.ON_A_CHARGE if name != "Fearsome" and not (at_reach and name == "Versatile")
    ],
    rulings=RULINGS,
)
