"""Armour, and the save that it makes."""

from collections.abc import Iterable
from typing import NamedTuple

from melee.games.necromunda import names

NO_SAVE = 7


class Armour(NamedTuple):
    name: str
    save: int
    """From the front, when it is worn alone."""
    cost: int | None
    undersuit: bool


ARMOUR = {
    row["name"]: Armour(
        row["name"], int(row["save"].rstrip("+")), int(row["cost"]) if row["cost"] else None, row["kind"] == "undersuit"
    )
    for row in names.table("armour")
}


def best_suit(items: Iterable[str]) -> int:
    """The save of the best suit among some names, without any undersuit."""
    suits = [ARMOUR[name].save for name in items if name in ARMOUR and not ARMOUR[name].undersuit]
    return min(suits, default=NO_SAVE)


def save_of(items: Iterable[str]) -> int:
    """The best suit among some names, and one better with an undersuit."""
    worn = [name for name in items if name in ARMOUR]
    return best_suit(worn) - any(ARMOUR[name].undersuit for name in worn)


def in_effect(items: list[str]) -> list[str]:
    """Only one suit counts, so a Reflec shroud does nothing beside a better one."""
    return [name for name in items if name != "Reflec shroud" or best_suit(items) == ARMOUR[name].save]
