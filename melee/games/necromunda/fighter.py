"""A Necromunda fighter and its weapons."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from melee.engine import MeleeError
from melee.games.necromunda import names
from melee.games.necromunda.names import ARMOUR
from melee.model import profiles
from melee.model.cells import IfKnown, Names, Strength, Target, WeaponStrength, Whole, key
from melee.model.profiles import Carried, column

_TRAITS = (*names.TRAITS, *names.RARE_TRAITS, *names.IDLE_TRAITS, *names.NOT_MODELLED)
_SKILLS = (*names.SKILLS, *names.RARE_SKILLS, *ARMOUR, *names.NOT_MODELLED, *names.IDLE_SKILLS)
_GUNS = {key(name) for name in names.GUNS}
INCHES = IfKnown(Whole(0, 24), ('"', "''", "″", "in", "inch", "inches"))
CREDITS = IfKnown(Whole(0, 5000), ("c", "¢", "cr", "creds", "credits", "pts", "points"))


@dataclass(frozen=True, kw_only=True)
class Weapon(profiles.Weapon):
    also_headed: ClassVar = {
        "accuracy": ("acc",),
        "cost": ("credits", "price"),
        "rng s": ("range s", "short range", "sr"),
        "rng l": ("range l", "long range", "lr", "rng", "range"),
        "acc s": ("accuracy s", "short accuracy"),
        "acc l": ("accuracy l", "long accuracy"),
    }
    idle_headers = ("am", "ammo", "rarity", "type")

    S: Strength = column(WeaponStrength())
    AP: int = column(Whole(-10, 5, none=0, signed=True))
    D: int = column(Whole(0, 10, none=0))
    accuracy: int = column(Whole(-5, 5, none=0, signed=True), 0)
    traits: tuple[str, ...] = column(Names(_TRAITS), ())
    reach: int | None = column(INCHES, None)
    cost: int | None = column(CREDITS, None)

    @property
    def sidearm(self) -> bool:
        return "Sidearm" in self.traits

    @property
    def shoots_only(self) -> bool:
        """A blade may be typed without Melee, so a gun is one that we know by name, or that is marked Ranged."""
        if "Melee" in self.traits or self.sidearm:
            return False
        return "Ranged" in self.traits or Fighter.is_gun(self.name)

    @property
    def las_or_plasma(self) -> bool:
        """Whether a Reflec shroud takes its AP away. We know las, plasma and melta weapons by name or trait."""
        return "Melta" in self.traits or bool(re.search(r"\blas(pistol|ers?|cutter)?\b|plasma|melta", key(self.name)))

    def check(self) -> None:
        if not self.D and not self.shoots_only and not {"Toxin", "Web"} & set(self.traits):
            raise MeleeError(f"{self.name} has no D, so it could never hurt. Type 1 or more, or add Toxin or Web.")


@dataclass(frozen=True, kw_only=True)
class Fighter(profiles.Fighter):
    game = "necromunda"
    weapon_type = Weapon
    also_headed: ClassVar = {
        "name": ("ganger", "model"),
        "M": ("move", "movement", "mv"),
        "Wil": ("willpower", "will", "wp"),
        "cost": ("credits", "total cost", "value", "price"),
        "type": ("fighter type", "ganger type"),
    }
    idle_headers = ("bs", "ld", "cl", "int", "ballistic skill", "leadership", "cool", "intelligence")

    WS: int = column(Target())
    S: int = column(Whole(1, 10))
    T: int = column(Whole(1, 10))
    W: int = column(Whole(1, 10))
    I: int = column(Target())
    A: int = column(Whole(1, 16))
    save: int = column(Target(optional=True))
    weapons: tuple[Weapon, ...] = column(Carried(0, 6), (), required=True)
    skills: tuple[str, ...] = column(Names(_SKILLS), ())
    M: int | None = column(INCHES, None)
    Wil: int | None = column(IfKnown(Target(high=12)), None)
    cost: int | None = column(CREDITS, None)

    def inferred_role(self) -> str:
        """A specialist has 2 Wounds or more and 2 Attacks or more. Of the rest, a novice has WS 5+ or worse."""
        return "specialist" if self.W >= 2 and self.A >= 2 else "novice" if self.WS >= 5 else "regular"

    @classmethod
    def is_gun(cls, name: str) -> bool:
        return key(name) in _GUNS

    @cached_property
    def in_hand(self) -> tuple[Weapon, ...]:
        """The first two weapons that serve in melee, or the first of them that has to be used alone."""
        held = (weapon for weapon in self.weapons if not weapon.shoots_only and "Power Pack" not in weapon.traits)
        first_two = tuple(held)[:2]
        strong = "Bulging Biceps" in self.skills or "Suspensor" in self.skills
        for weapon in first_two:
            if "Paired" in weapon.traits or ("Unwieldy" in weapon.traits and not strong):
                return (weapon,)
        return first_two

    @cached_property
    def power_packs(self) -> tuple[Weapon, ...]:
        """Up to two weapons that take no hand, and roll one die each."""
        return tuple(weapon for weapon in self.weapons if "Power Pack" in weapon.traits and not weapon.shoots_only)[:2]

    @property
    def in_play(self) -> tuple[Weapon, ...]:
        return (*self.in_hand, *self.power_packs)

    def wields(self, trait: str) -> bool:
        return any(trait in weapon.traits for weapon in self.in_hand)

    @property
    def reflects(self) -> bool:
        """Whether a Reflec shroud acts. Like any armour, it does nothing unless the `save` holds it."""
        return "Reflec shroud" in self.skills and self.save <= ARMOUR["Reflec shroud"].save

    @property
    def initiative(self) -> int:
        return self.I + ("Heavy carapace" in self.skills)
