"""What kit costs, and what a fighter may carry."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from melee.games.necromunda_2026 import names
from melee.games.necromunda_2026.fighter import Fighter, Weapon
from melee.games.necromunda_2026.names import GEAR
from melee.model.unlocks import Kit

_SLOTS = 3
_WORN = ("armour", "field")
_COMMON = names.listed(
    """Autopistol, Axe, Bolt pistol, Chainaxe, Chainsword, Fighting knife, Hand flamer, Maul, Needle pistol,
    Plasma pistol, Power axe, Power fist, Power hammer, Power knife, Power maul, Power sword, Servo-claw, Shock baton,
    Shock stave, Stiletto knife, Stiletto sword, Stub gun, Two-handed axe, Two-handed hammer, Mesh armour,
    Light carapace armour, Heavy carapace armour, Refractor field"""
)
"""What is allowed unless told: our choice from the Trading Post, with nothing that is not modelled."""


def price(items: Iterable[Weapon | str]) -> int | None:
    """Of some weapons, and gear by name. A skill is free. None if we lack any of the prices."""
    costs = [_price(item) for item in items]
    return None if None in costs else sum(filter(None, costs))


def _price(item: Weapon | str) -> int | None:
    if isinstance(item, Weapon):
        return item.cost
    if item in GEAR:
        return GEAR[item].cost
    return 0 if names.NO_EFFECT.get(item, "skill") == "skill" else None


class Armoury(Kit):
    """Weapons, armour and a field."""

    rulings = (
        "A loadout takes the place of all the fighter's weapons, armour and field, and its skills and other gear stay. "
        "It has three weapon slots, of which a Heavy or Paired weapon takes two, one armour and a refractor field. "
        "A rider has a Heavy or Paired weapon only if that is a Lance.",
        "Prices are list prices. House lists, and what a Brute, Pet or Corpse Grinder may buy, are not checked. Armour "
        "adds to the fighter's save as typed, so take out of that any armour that a gang tool has put in.",
    )
    beside = "Stub gun"

    def other_items(self) -> Mapping[str, Any]:
        return {name: GEAR[name] for name in names.gear(*_WORN)}

    def usual(self, fighter: Any) -> Iterable[str]:
        return _COMMON

    def sets(self, fighter: Any, items: Sequence[Any], budget: int) -> Iterator[tuple[Any, ...]]:
        """Only those in which every weapon comes into play."""
        weapons = [item for item in items if isinstance(item, Weapon) and not item.shoots_only]
        if fighter.mounted:
            weapons = [weapon for weapon in weapons if "Lance" in weapon.traits or not weapon.two_handed]
        worn = [[(), *((item,) for item in items if getattr(item, "kind", "") == kind)] for kind in _WORN]

        def fits(carried: tuple[Weapon, ...]) -> bool:
            if (price(carried) or 0) > budget or sum(1 + weapon.two_handed for weapon in carried) > _SLOTS:
                return False
            return len(dataclasses.replace(fighter, weapons=carried).in_play) == len(carried)

        hands: list[tuple[Weapon, ...]] = [()]
        for carried in hands:  # each set that fits is tried in its turn with one more weapon
            hands += filter(fits, ((*carried, weapon) for weapon in weapons))
        kits = (carried + armour + field for carried, armour, field in product(hands, *worn))
        return (each for each in kits if sum(item.cost for item in each) <= budget)

    def equip(self, fighter: Any, items: Sequence[Any]) -> Fighter:
        """Its cost follows, with the old kit taken off at list prices."""
        weapons = [each for each in items if isinstance(each, Weapon)]
        worn = [each.name for each in items if not isinstance(each, Weapon)]
        old = [name for name in fighter.skills if name in names.gear(*_WORN)]
        sold, bought = price([*fighter.weapons, *old]), price([*weapons, *worn])
        cost = None if fighter.cost is None or sold is None or bought is None else max(fighter.cost - sold, 0) + bought
        skills = [*(name for name in fighter.skills if name not in old), *worn]
        return fighter.replace(weapons=weapons, skills=skills, cost=cost)
