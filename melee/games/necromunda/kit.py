"""What kit costs, and the same fighter with other kit."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, product
from typing import Any

from melee.engine.errors import MeleeError, unknown
from melee.games.necromunda import names
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.names import ARMOUR, save_of
from melee.model.cells import key
from melee.model.unlocks import Kit

__all__ = ["ARMOUR", "equip", "price", "save_of"]

COMMON_KIT = tuple(row["name"] for row in names.table("common-kit"))
"""What is allowed unless told: our choice of items that are not peculiar to one house."""
_PRICES: dict[str, int | None] = {
    **{key(name): None for name, kind in names.NO_EFFECT.items() if kind not in ("skill", "rule")},
    **{key(row["name"]): int(row["cost"]) if row["cost"] else None for row in names.table("prices")},
    **{key(name): armour.cost for name, armour in ARMOUR.items()},
}


def price(items: Iterable[Weapon | str]) -> int | None:
    """Of some weapons, and armour or wargear by name. A skill is free. None if we lack any of the prices."""
    costs = [item.cost if isinstance(item, Weapon) else _PRICES.get(key(item), 0) for item in items]
    return None if None in costs else sum(filter(None, costs))


def equip(fighter: Fighter, weapons: Iterable[Weapon | str] = (), armour: Iterable[str] = ()) -> Fighter:
    """The fighter with these in place of its own weapons and armour, and with the save and the cost that follow.

    The old kit is taken off at list prices. So the cost is None unless the armour behind the old save is named.
    """
    spelt = {key(name): name for name in ARMOUR}
    worn = []
    for name in armour:
        if key(name) not in spelt:
            raise MeleeError(unknown("armour", name, ARMOUR))
        worn.append(spelt[key(name)])
    old_armour = [name for name in fighter.skills if name in ARMOUR]
    others = [name for name in fighter.skills if name not in ARMOUR]
    changed = fighter.replace(weapons=list(weapons), skills=[*others, *worn], save=save_of(worn))

    old, new = price([*fighter.weapons, *old_armour]), price([*changed.weapons, *worn])
    if fighter.cost is None or old is None or new is None or save_of(old_armour) != fighter.save:
        return dataclasses.replace(changed, cost=None)
    return dataclasses.replace(changed, cost=max(fighter.cost - old, 0) + new)


class Armoury(Kit):
    """Weapons and armour."""

    rulings = (
        "A loadout takes the place of all the fighter's weapons and armour, and its skills and other wargear stay. It "
        "has up to two weapons in hand (a Paired or Unwieldy one alone), up to two with a Power Pack, one suit and one "
        "undersuit. Prices are list prices. House lists and rarity are not checked.",
    )
    beside = "Stub gun"

    def other_items(self) -> Mapping[str, Any]:
        return ARMOUR

    def usual(self, fighter: Any) -> Iterable[str]:
        return COMMON_KIT

    def sets(self, fighter: Any, items: Sequence[Any], budget: int) -> Iterator[tuple[Any, ...]]:
        weapons = [item for item in items if isinstance(item, Weapon) and not item.shoots_only]
        packs = [weapon for weapon in weapons if "Power Pack" in weapon.traits]
        held = [weapon for weapon in weapons if weapon not in packs]
        armour = [item for item in items if not isinstance(item, Weapon)]
        suits, undersuits = ([(), *((each,) for each in armour if each.undersuit == under)] for under in (False, True))

        def affordable(sets: Iterable[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
            return (each for each in sets if sum(item.cost for item in each) <= budget)

        hands = affordable(each for number in range(3) for each in product(held, repeat=number))
        in_hand = [each for each in hands if len(fighter.replace(weapons=each).in_hand) == len(each)]
        spare = affordable(each for number in range(3) for each in combinations_with_replacement(packs, number))
        worn = affordable(suit + undersuit for suit, undersuit in product(suits, undersuits))
        return affordable(hand + pack + clothes for hand, pack, clothes in product(in_hand, spare, worn))

    def equip(self, fighter: Any, items: Sequence[Any]) -> Fighter:
        weapons = [each for each in items if isinstance(each, Weapon)]
        return equip(fighter, weapons, [each.name for each in items if not isinstance(each, Weapon)])
