"""A fighter of 2026 and its weapons. WS and the save are target numbers, and a higher I or Wil is better."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from melee.engine import MeleeError
from melee.games import necromunda
from melee.games.necromunda.fighter import CREDITS, INCHES
from melee.games.necromunda_2026 import names
from melee.games.necromunda_2026.names import GEAR, Gear
from melee.model import profiles
from melee.model.cells import IfKnown, Names, Strength, Target, WeaponStrength, Whole, key, number_of
from melee.model.profiles import Carried, column

_GUNS = {key(name) for name, kind in names.NO_EFFECT.items() if kind in ("gun", "grenade")}


@dataclass(frozen=True, kw_only=True)
class Weapon(profiles.Weapon):
    also_headed: ClassVar = {"L": ("lethality",), "cost": ("credits", "price")}
    idle_headers = ("sr", "lr")

    S: Strength = column(WeaponStrength())
    AP: int = column(Whole(-10, 5, none=0, signed=True))
    L: int = column(Whole(0, 10, none=0))
    traits: tuple[str, ...] = column(Names((*names.TRAITS, *names.TRAITS_LEFT_OUT, *names.IDLE_TRAITS)), ())
    cost: int | None = column(CREDITS, None)

    @property
    def shoots_only(self) -> bool:
        return Fighter.is_gun(self.name) and not {"Melee", "Light"} & set(self.traits)

    @cached_property
    def two_handed(self) -> bool:
        return "Heavy" in self.traits or bool(number_of(self.traits, "Paired"))

    @cached_property
    def las(self) -> bool:
        """We know a las weapon by its name. The las cutter is a tool."""
        return bool(re.search(r"\blas(pistol|gun|ers?)?\b(?![ -]cutter)", key(self.name)))

    @property
    def las_or_plasma(self) -> bool:
        """Whether a Reflec shroud takes its AP away. So it does a melta weapon's."""
        return self.las or bool(re.search("plasma|melta", key(self.name)))

    def at_most(self, dice: int) -> int:
        """How many of so many dice it may roll in one exchange."""
        return min(dice, 1) if "Light" in self.traits or "Single Shot" in self.traits else dice

    def check(self) -> None:
        if not (self.S.added or self.S.amount or number_of(self.traits, "Toxin")):
            raise MeleeError(f'{self.name} has no S. Type S, S+1 or a number, or add a trait such as "Toxin 3+".')
        if not (self.L or "Web" in self.traits or self.shoots_only):
            raise MeleeError(f"{self.name} has no L, so it could never hurt. Type 1 to 10, or add the trait Web.")


HAND_WEAPON = Weapon(name="Hand weapon", S=Strength(0, True), AP=0, L=1)
HEADBUTT = Weapon(name="Headbutt", S=Strength(1, True), AP=0, L=1, traits=("Additional Attacks 1",))


@dataclass(frozen=True, kw_only=True)
class Fighter(profiles.Fighter):
    game = "necromunda-2026"
    weapon_type = Weapon
    also_headed: ClassVar = necromunda.Fighter.also_headed
    idle_headers = necromunda.Fighter.idle_headers

    WS: int = column(Target())
    S: int = column(Whole(1, 10))
    T: int = column(Whole(1, 10))
    W: int = column(Whole(1, 10))
    I: int = column(Whole(1, 10))
    A: int = column(Whole(1, 16))
    save: int = column(Target())
    weapons: tuple[Weapon, ...] = column(Carried(0, 3), (), required=True)
    skills: tuple[str, ...] = column(Names((*names.MODELLED, *names.SKILLS_LEFT_OUT, *names.IDLE_SKILLS)), ())
    M: int | None = column(INCHES, None)
    Wil: int | None = column(IfKnown(Whole(1, 12)), None)
    cost: int | None = column(CREDITS, None)
    concussed: int = 0
    """Within an exchange: how much Concussive has taken off its `I`."""
    shots: int = 0
    """Within an exchange: how many Single Shot weapons have gone from its `weapons`."""

    def inferred_role(self) -> str:
        """A specialist has 2 Wounds or more and 2 Attacks or more. Of the rest, a novice has WS 5+ or worse."""
        return "specialist" if self.W >= 2 and self.A >= 2 else "novice" if self.WS >= 5 else "regular"

    @classmethod
    def is_gun(cls, name: str) -> bool:
        """The guns of 2023 count too, but for its pistols, which may be Light here and so need a profile."""
        return key(name) in _GUNS or (
            necromunda.Fighter.is_gun(name) and not re.search("pistol|hand flamer", key(name))
        )

    # Gear

    @cached_property
    def worn(self) -> dict[str, Gear]:
        """Its one armour, field, harness and mount, by kind. Of two it is the first, or the better armour."""
        items = [GEAR[name] for name in self.skills if name in GEAR and GEAR[name].kind in names.ONE_EACH]
        items.sort(key=lambda item: -dict(item.adds).get("save", 0))
        return {item.kind: item for item in reversed(items)}

    def wears(self, name: str) -> bool:
        return GEAR[name] in self.worn.values()

    def from_gear(self, stat: str) -> int:
        """What its gear adds to a stat, besides any mount."""
        return sum(dict(item.adds).get(stat, 0) for item in self.worn.values() if item.kind != "mount")

    @property
    def mounted(self) -> bool:
        return "mount" in self.worn or "Mounted" in self.skills

    # Weapons

    @cached_property
    def in_hand(self) -> tuple[Weapon, ...]:
        """Its Primary weapon and any Secondary."""
        if len(self.weapons) < 2:
            return self.weapons
        primary, secondary = self.weapons[:2]
        strong = "Bulging Biceps" in self.skills and not number_of(primary.traits, "Paired")
        alone = self.mounted or secondary.two_handed or (primary.two_handed and not strong)
        return (primary,) if alone else (primary, secondary)

    @cached_property
    def additional(self) -> tuple[Weapon, ...]:
        """The weapons that are not in hand, and give Additional Attacks."""
        spare = (*self.weapons[len(self.in_hand) :], *[HEADBUTT] * ("Headbutt" in self.skills))
        return tuple(weapon for weapon in spare if number_of(weapon.traits, "Additional Attacks"))

    @property
    def in_play(self) -> tuple[Weapon, ...]:
        """After a Single Shot, any of its weapons may be."""
        if any("Single Shot" in weapon.traits for weapon in self.in_hand):
            return self.weapons
        return (*self.in_hand, *(weapon for weapon in self.additional if weapon is not HEADBUTT))

    def in_use(self, active: bool) -> tuple[Weapon, ...]:
        """Its Primary weapon and, if it is active, any Secondary and then those with Additional Attacks."""
        held = self.in_hand or (HAND_WEAPON,)
        return (*held, *self.additional) if active else held[:1]


_BLADE = Weapon(name="Blade", S=Strength(0, True), AP=-1, L=1)
PLAIN = Fighter(
    name="Plain specialist", role="specialist", WS=3, S=3, T=3, W=2, I=3, A=2, save=5, M=5, Wil=7, weapons=(_BLADE,) * 2
)
"""The yardstick against which weapons are chosen, and on which each trait and skill is tried."""
