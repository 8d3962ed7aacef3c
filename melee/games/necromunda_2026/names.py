"""Every type, trait, skill and piece of gear of 2026 that we know by name."""

from pathlib import Path
from typing import NamedTuple

from melee.games.necromunda.names import listed, table

_DATA = Path(__file__).parent / "data"

TRAITS = listed(
    """Additional Attacks x, Backstab, Blaze x+, Breaching x+, Concussive x+, Damage x, Heavy, Lance, Light, Paired x,
    Parry, Rending x+, Shock x+, Shred x+, Single Shot, Template, Toxin x+, Unstable, Unwieldy"""
)
TRAITS_LEFT_OUT = listed("Knockback x+, Lance-bomb, Web, Additional Attacks, Blaze, Concussive, Knockback")
"""They are reported in place of modelled. The last four lack their number."""

STRIKING_SKILLS = listed("Backstab, Bull Charge, Combat Master, Heavy Blows")
"""They count if the fighter still has them when its turn to strike comes."""
GUARDING_SKILLS = ("Dodge", "Iron Jaw")
"""They count if the fighter still has them when a die hits."""
OPENING_SKILLS = listed(
    """Berserker, Bulging Biceps, Counter-attack, Fearsome, Headbutt, Rain of Blows, Terrifying, Two-weapon Fighter,
    Unstoppable"""
)
"""They count if the fighter has them when an exchange begins."""
SKILLS = (*STRIKING_SKILLS, *GUARDING_SKILLS, *OPENING_SKILLS)
"""An Injured fighter loses these."""
GANG_RULES = listed("Combat Chems, Fear Inducing, Frenzied, Furious Charge, Las Experts, Mounted, Poison Blood")
"""A roster lists these, and gear, among the skills. An Injured fighter keeps them."""
WITH_FRIENDS = ("Counter-charge", "Psychoteric Choir")
"""Not modelled, and of no effect on a fighter that is alone."""


class Gear(NamedTuple):
    name: str
    kind: str
    cost: int | None
    adds: tuple[tuple[str, int], ...]
    """To each stat that it changes."""


GEAR = {
    row["name"]: Gear(
        row["name"],
        row["kind"],
        int(row["cost"]) if row["cost"] else None,
        tuple((stat, int(row[stat])) for stat in ("save", "S", "T", "I", "M") if row[stat]),
    )
    for row in table("gear", _DATA)
}
ONE_EACH = ("armour", "field", "harness", "mount")
"""The kinds of gear of which a fighter has the use of one."""


def gear(*kinds: str) -> tuple[str, ...]:
    """The names of the gear of these kinds."""
    return tuple(name for name, each in GEAR.items() if each.kind in kinds)


MODELLED = (*SKILLS, *GANG_RULES, *gear(*ONE_EACH, "accessory", "wargear"))
SKILLS_LEFT_OUT = ("Hit & Run", "Tenacious", *gear("not modelled"))

NO_EFFECT = {row["name"]: row["kind"] for row in table("no-effect", _DATA)}
"""What does nothing in close combat, and its kind."""
IDLE_TRAITS = (*(name for name, kind in NO_EFFECT.items() if kind == "trait"), "Ammo x+", "Rapid Fire x")
IDLE_SKILLS = (*(name for name, kind in NO_EFFECT.items() if kind != "trait"), *gear("no effect"), *WITH_FRIENDS)

TYPES = {f"{row['house']} {row['type']}": row for row in table("types", _DATA)}
"""Each type's bare profile, by names such as "Orlock Road Sergeant"."""
