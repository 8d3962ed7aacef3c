"""A MechWarrior character and its weapon."""

from dataclasses import dataclass
from types import MappingProxyType
from typing import ClassVar

from melee.games import profiles
from melee.games.cells import Names, Whole, YesNo
from melee.games.profiles import Carried, column

TRAITS = ("Ranged", "Vibro")


@dataclass(frozen=True, kw_only=True)
class Weapon(profiles.Weapon):
    AP: int = column(Whole(0, 10, none=0))
    dice: int = column(Whole(1, 16))
    length: int = column(Whole(0, 1000))
    weight: int = column(Whole(0, 100_000))
    traits: tuple[str, ...] = column(Names(TRAITS), ())


@dataclass(frozen=True, kw_only=True)
class Fighter(profiles.Fighter):
    game = "mechwarrior"
    weapon_type = Weapon
    stands_for = MappingProxyType({"A": "dice", "WS": "skill"})
    also_headed: ClassVar = {
        "STR": ("strength",),
        "RFL": ("reflexes",),
        "WIL": ("willpower",),
        "skill": ("weapon skill",),
    }

    STR: int = column(Whole(1, 12))
    RFL: int = column(Whole(1, 12))
    WIL: int = column(Whole(1, 10))
    skill: int = column(Whole(-5, 15))
    unarmed: int = column(Whole(-10, 0, none=0), 0)
    tactics: int = column(Whole(-5, 15, none=0), 0)
    armour: int = column(Whole(0, 12, none=0))
    cover: int = column(Whole(0, 100, none=0, unit="%"))
    goggles: bool = column(YesNo(optional=True), False)
    weapons: tuple[Weapon, ...] = column(Carried(0, 1), (), header="weapon", required=True)
    skills: tuple[str, ...] = column(Names(()), ())

    def inferred_role(self) -> str:
        """A specialist has skill 3 or more. A novice has skill 1 or less, and no armour."""
        return "specialist" if self.skill >= 3 else "novice" if self.skill <= 1 and not self.armour else "regular"
