"""Every trait, skill and piece of wargear that we know by name. Those that no rule reads are in `data/`."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from melee.games.necromunda import names


def table(name: str, folder: Path = Path(__file__).parent / "data") -> list[dict[str, str]]:
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(name.split()) for name in text.split(","))


TRAITS = listed(
    """Assault Shield, Backstab, Disarm, Energy Shield, Entangle, Master-crafted, Paired, Parry, Phase, Power,
    Pulverise, Rapid Fire (1), Rending, Scrap Shield, Sever, Shock, Shred, Sidearm, Toxin, Unwieldy, Web"""
)
SKILLS = listed(
    """Armourweave, Backstab, Berserker, Bio-booster, Bulging Biceps, Bull Charge, Conversion Field, Counter-attack,
    Crushing Blow, Disarm, Dodge, Fists of Steel, Iron Jaw, Iron Man, Jump Booster, Parry, Poison Blood, Rain of Blows,
    Refractor Field, Scrap Shield, Step Aside, True Grit"""
)
RARE_TRAITS = ("Power Pack",)
RARE_SKILLS = ("Ablative Overlay", "Extra Arm", "Suspensor", "Third Arm")
"""These are modelled too, as is a Reflec shroud, but the scorecard does not try them."""

NO_EFFECT = {row["name"]: row["kind"] for row in table("no-effect")}
"""What does nothing in a duel, and its kind."""
IDLE_TRAITS = tuple(name for name, kind in NO_EFFECT.items() if kind == "trait")
IDLE_SKILLS = tuple(name for name, kind in NO_EFFECT.items() if kind != "trait")
GUNS = tuple(name for name, kind in NO_EFFECT.items() if kind in ("gun", "grenade"))
"""Guns and grenades that are neither Melee nor Sidearm."""

NOT_MODELLED = {row["name"]: row["reason"] for row in table("not-modelled")}
"""Why these are reported in place of modelled. Any name that we don't know is reported too."""
ON_A_CHARGE = tuple(row["name"] for row in table("not-modelled") if row["matters"] == "to a charge")
NOT_IN_A_DUEL = tuple(row["name"] for row in table("not-modelled") if row["matters"] != "always")
"""They can't change a duel on open ground, so its result does not list them."""


# Armour, and the save that it makes.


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
