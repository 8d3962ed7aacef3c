"""A fighter of 2026 and its weapons. WS and the save are target numbers, and a higher Initiative is better."""

import re
from dataclasses import dataclass
from typing import ClassVar

from melee.engine import MeleeError
from melee.games import necromunda
from melee.model import profiles
from melee.model.cells import Names, Strength, Target, WeaponStrength, Whole, key, number_of
from melee.model.profiles import Carried, column

TRAITS = (
    "Breaching x+",
    "Damage x",
    "Heavy",
    "Light",
    "Paired x",
    "Parry",
    "Rending x+",
    "Shock x+",
    "Shred x+",
    "Toxin x+",
    "Unwieldy",
)
IDLE_TRAITS = ("Melee", "Backstab", "Rapid Fire", "Rapid Fire x", "Ammo", "Ammo x+")
"""These have no effect in a duel."""
SKILLS = ("Berserker", "Dodge", "Iron Jaw", "Two-weapon Fighter")
"""An Injured fighter loses these."""
GEAR = ("Combat Chems", "Furious Charge", "Mesh armour", "Poison Blood")
"""Gang rules and gear, which a roster lists among the skills. An Injured fighter keeps them."""


@dataclass(frozen=True, kw_only=True)
class Weapon(profiles.Weapon):
    also_headed: ClassVar = {"L": ("lethality",)}
    idle_headers = ("sr", "lr", "cost")

    S: Strength = column(WeaponStrength())
    AP: int = column(Whole(-10, 5, none=0, signed=True))
    L: int = column(Whole(1, 10))
    traits: tuple[str, ...] = column(Names((*TRAITS, *IDLE_TRAITS)), ())

    @property
    def shoots_only(self) -> bool:
        return Fighter.is_gun(self.name) and not {"Melee", "Light"} & set(self.traits)

    def check(self) -> None:
        if not (self.S.added or self.S.amount or number_of(self.traits, "Toxin")):
            raise MeleeError(f'{self.name} has no S. Type S, S+1 or a number, or add a trait such as "Toxin 3+".')


HAND_WEAPON = Weapon(name="Hand weapon", S=Strength(0, True), AP=0, L=1)


@dataclass(frozen=True, kw_only=True)
class Fighter(profiles.Fighter):
    game = "necromunda-2026"
    weapon_type = Weapon
    idle_headers = (*necromunda.Fighter.idle_headers, "m", "wil", "cost", "type")

    WS: int = column(Target())
    S: int = column(Whole(1, 10))
    T: int = column(Whole(1, 10))
    W: int = column(Whole(1, 10))
    I: int = column(Whole(1, 10))
    A: int = column(Whole(1, 16))
    save: int = column(Target())
    weapons: tuple[Weapon, ...] = column(Carried(0, 2), (), required=True)
    skills: tuple[str, ...] = column(Names((*SKILLS, *GEAR)), ())

    def inferred_role(self) -> str:
        """A specialist has 2 Wounds or more and 2 Attacks or more. Of the rest, a novice has WS 5+ or worse."""
        return "specialist" if self.W >= 2 and self.A >= 2 else "novice" if self.WS >= 5 else "regular"

    @classmethod
    def is_gun(cls, name: str) -> bool:
        """By the names of 2023. A pistol may serve in close combat, so it needs a profile."""
        return necromunda.Fighter.is_gun(name) and not re.search("pistol|hand flamer", key(name))

    def in_use(self, active: bool) -> tuple[Weapon, ...]:
        """Its Primary weapon and, if it is active and neither is Heavy or Paired, its Secondary."""
        alone = any("Heavy" in weapon.traits or number_of(weapon.traits, "Paired") for weapon in self.weapons)
        return self.weapons[: 2 if active and not alone else 1] or (HAND_WEAPON,)
