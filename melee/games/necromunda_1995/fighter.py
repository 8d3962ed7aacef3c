"""A fighter of 1995 and its weapons. Higher is better for every stat but the save."""

import re
from dataclasses import dataclass
from typing import ClassVar, Final, Literal

from melee.engine import MeleeError
from melee.games import necromunda, profiles
from melee.games.cells import Cell, Names, Strength, Target, WeaponStrength, Whole, key
from melee.games.profiles import Carried, column

TRAITS = ("Flail", "Massive", "Parry")
SKILLS = (
    "Berserk Charge",
    "Body Slam",
    "Carapace",
    "Dodge",
    "Encumbered",
    "Iron Jaw",
    "Parry",
    "Step Aside",
    "True Grit",
)
BY_STRENGTH: Final = "S"


class SaveModifier(Cell):
    """A number, a dash for 0, or `S` for a modifier that follows the Strength of the hit."""

    _number = Whole(-10, 0, none=0, signed=True)

    def read(self, value: object) -> int | str:
        try:
            return BY_STRENGTH if key(value) == "s" else self._number.read(value)
        except MeleeError:
            raise self.refuse(value) from None

    def show(self, value: int | str) -> str:
        return value if isinstance(value, str) else self._number.show(value)

    @property
    def hint(self) -> str:
        return '-1 to -10, "-" for none, or S for a modifier by Strength'


@dataclass(frozen=True, kw_only=True)
class Weapon(profiles.Weapon):
    also_headed: ClassVar = {"AP": ("save modifier", "save mod")}

    S: Strength = column(WeaponStrength(optional=False))
    AP: int | Literal["S"] = column(SaveModifier())
    traits: tuple[str, ...] = column(Names(TRAITS), ())


KNIFE = Weapon(name="Knife", S=Strength(0, True), AP=BY_STRENGTH)


@dataclass(frozen=True, kw_only=True)
class Fighter(profiles.Fighter):
    game = "necromunda-1995"
    weapon_type = Weapon
    also_headed: ClassVar = {"BS": ("ballistic skill",)}
    idle_headers = ("m", "ld", "cost", "type")

    WS: int = column(Whole(0, 10))
    BS: int = column(Whole(0, 10))
    S: int = column(Whole(1, 10))
    T: int = column(Whole(1, 10))
    W: int = column(Whole(1, 10))
    I: int = column(Whole(1, 10))
    A: int = column(Whole(1, 10))
    save: int = column(Target(optional=True))
    weapons: tuple[Weapon, ...] = column(Carried(0, 2), (), required=True)
    skills: tuple[str, ...] = column(Names(SKILLS), ())

    def inferred_role(self) -> str:
        """A specialist has WS 4 or more, or at least 2 Wounds and 2 Attacks. Of the rest, a novice has WS 2 or less."""
        return "specialist" if self.WS >= 4 or min(self.W, self.A) >= 2 else "novice" if self.WS <= 2 else "regular"

    @classmethod
    def is_gun(cls, name: str) -> bool:
        """By the names of 2023. A pistol may serve in close combat, so it needs a profile."""
        return necromunda.Fighter.is_gun(name) and not re.search("pistol|hand flamer", key(name))

    @property
    def in_hand(self) -> tuple[Weapon, ...]:
        return self.weapons or (KNIFE,)

    def wields(self, trait: str) -> int:
        """How many of its weapons have a trait."""
        return sum(trait in weapon.traits for weapon in self.weapons)

    @property
    def initiative(self) -> int:
        """Carapace halves it, rounding up."""
        return (self.I + 1) // 2 if "Carapace" in self.skills else self.I
