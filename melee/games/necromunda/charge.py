"""The charge from a distance: who arrives, and the blows of a long weapon that stops short."""

import dataclasses
from typing import Any, NamedTuple

from melee.engine import ATTACKER, DEFENDER, MeleeError, Side, Step, die, say, step, total
from melee.games import house_traits
from melee.games.necromunda import attacks, chems
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.pools import EXTRA_ARMS
from melee.games.ruleset import Ruleset

RANGES = {"plus-d3": "M + D3", "one-and-a-half": "M and a half", "double": "twice M"}
"""How far a charge goes: today, in Willem's proposal, and in 1995."""
RULINGS = (
    "From a distance, the fighters take turns to declare a charge until one arrives. A failed charge still moves. "
    "Nobody shoots, waits or backs away. The options hold for whichever charge arrives.",
    "A charge at a Fearsome enemy needs a Willpower test each time, or the charger stays where it is. Heavy carapace "
    "takes 1 from M.",
    "A charger that strikes at reach always stops short, and uses only the weapons that outreach its enemy's, by the "
    "2023 rules. There is no reaction. An enemy that is still standing then charges it, with no roll or test.",
)


class Charger(NamedTuple):
    """All about a fighter that matters on the way in."""

    name: str
    M: int | None
    Wil: int | None
    afraid: bool
    reach: int
    """From how far it will strike, or 0 for base contact."""


class Arrival(NamedTuple):
    charger: Side
    at_reach: bool


def charger(rules: Ruleset, fighter: Fighter, enemy: Fighter, at_reach: bool) -> Charger:
    reach = max(map(_reach, _longer(rules, fighter, enemy)), default=0) if at_reach else 0
    fighter, enemy = house_traits.applied(rules.bout(fighter, enemy)).fighters
    move = fighter.M and fighter.M - ("Heavy carapace" in fighter.skills)
    return Charger(fighter.name, move, fighter.Wil, "Fearsome" in enemy.skills, reach)


def _longer(rules: Ruleset, fighter: Fighter, enemy: Fighter) -> tuple[Weapon, ...]:
    """The weapons that outreach all of the enemy's."""
    mine, theirs = (each.in_play for each in rules.bout(fighter, enemy).fighters)
    return tuple(weapon for weapon in mine if _reach(weapon) > max(map(_reach, theirs), default=0))


def _reach(weapon: Weapon) -> int:
    if "Versatile" not in weapon.traits:
        return 0
    if weapon.reach is None:
        raise MeleeError(f"{weapon.name} is Versatile, but has no reach. Add the column reach to its row, in inches.")
    return weapon.reach


@step
def approach(chargers: tuple[Charger, Charger], gap: int, charge_range: str) -> Step[Arrival]:
    """The fighters take turns to declare a charge, the attacker first, until one arrives."""
    if charge_range != "plus-d3" and all(each.M == 0 and each.reach < gap for each in chargers):
        raise MeleeError(f"{chargers[0].name} and {chargers[1].name} both have M 0, so neither can ever arrive.")

    def in_return(left: Arrival | int) -> Step[Arrival | int] | Arrival:
        return left if isinstance(left, Arrival) else _declare(DEFENDER, chargers[DEFENDER], left, charge_range)

    both = _declare(ATTACKER, chargers[ATTACKER], gap, charge_range).then(in_return)
    closer = both.until(lambda left: left != gap)
    return closer.then(lambda left: left if isinstance(left, Arrival) else approach(chargers, left, charge_range))


def _declare(side: Side, fighter: Charger, gap: int, charge_range: str) -> Step[Arrival | int]:
    """Gives the arrival, or the gap that is left."""

    def moved(inches: int) -> Step[Any]:
        if inches + fighter.reach < gap:
            return say(side, f'falls short, {gap - inches}" away', gap - inches)
        text = "comes within reach, and stops" if fighter.reach else "arrives"
        return say(side, text, Arrival(side, fighter.reach > 0))

    declared, move = say(side, f'declares a charge over {gap}"'), _covered(fighter, charge_range).then(moved)
    if not fighter.afraid:
        return declared.before(move)
    needed = _known(fighter, "Wil", "A charge at a Fearsome enemy")
    test = total(f"Willpower ({needed}+)", 2).then(lambda rolled: rolled >= needed)
    return declared.before(test).then(lambda passed: move if passed else say(side, "loses its nerve", gap))


def _covered(fighter: Charger, charge_range: str) -> Step[int]:
    move = _known(fighter, "M", "A charge from a distance")
    if charge_range == "plus-d3":
        return die(f'Charge ({move}" + D3)', [move + inches for inches in (1, 1, 2, 2, 3, 3)], '{}"'.format)
    inches = 2 * move if charge_range == "double" else move + move // 2
    return say(None, f"Charge ({RANGES[charge_range]})", inches, f'{inches}"')


def _known(fighter: Charger, column: str, question: str) -> int:
    value = getattr(fighter, column)
    if value is None:
        raise MeleeError(
            f"{question} needs the {column} of {fighter.name}, which has none. Add the column {column} to its row, "
            f"or use fighter.replace({column}=...)."
        )
    return value


def strike_at_reach(rules: Ruleset, fighter: Fighter, enemy: Fighter) -> Step[Any]:
    """A charging pool of the longer weapons alone, by the 2023 rules. The fighter is the attacker in it."""
    skills = tuple(name for name in fighter.skills if name not in EXTRA_ARMS)
    armed = dataclasses.replace(fighter, weapons=_longer(rules, fighter, enemy), skills=skills)
    with_dice = rules.replace(charge_bonus=max(rules.options.charge_bonus, 0))  # a score's bonus may be negative
    bout = house_traits.applied(with_dice.bout(armed, enemy))
    if chems.are_taken(bout):
        return chems.roll(bout).then(lambda dose: attacks.strike_first(chems.dosed(bout, dose), ATTACKER)).before(None)
    return attacks.strike_first(bout, ATTACKER).before(None)
