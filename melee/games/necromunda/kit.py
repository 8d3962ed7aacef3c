"""What kit costs, and the same fighter with other kit."""

import dataclasses
from collections.abc import Iterable

from melee.engine.errors import MeleeError, unknown
from melee.games.cells import key
from melee.games.necromunda import names
from melee.games.necromunda.armour import ARMOUR, save_of
from melee.games.necromunda.fighter import Fighter, Weapon

__all__ = ["ARMOUR", "equip", "price", "save_of"]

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
