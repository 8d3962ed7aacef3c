"""A Kill Team fighter, its weapon and its Wounds."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from melee.games import profiles
from melee.games.cells import Names, Target, Whole, key
from melee.games.profiles import Carried, column

TRAITS = (
    "Accurate x",
    "Lethal x+",
    "Balanced",
    "Brutal",
    "Ceaseless",
    "Punishing",
    "Relentless",
    "Rending",
    "Severe",
    "Shock",
)
IDLE_TRAITS = ("Stun", "PSYCHIC", "Silent", "Saturate", "Seek", "Seek Light", "Piercing x", "Piercing Crits x")
"""These do nothing in a fight: they act on shooting, or on what an operative may do afterwards."""


@dataclass(frozen=True, kw_only=True)
class Weapon(profiles.Weapon):
    also_headed: ClassVar = {
        "normal": ("normal damage", "normal dmg", "nd"),
        "critical": ("critical damage", "critical dmg", "crit", "crit damage", "crit dmg", "cd"),
        "DMG": ("damage", "d"),
        "traits": ("wr", "sr"),
    }
    joined_columns: ClassVar = {"DMG": ("normal", "critical")}

    A: int = column(Whole(1, 10))
    WS: int = column(Target())
    normal: int = column(Whole(0, 20))
    critical: int = column(Whole(0, 20))
    traits: tuple[str, ...] = column(Names((*TRAITS, *IDLE_TRAITS)), ())

    @property
    def shoots_only(self) -> bool:
        return Fighter.is_gun(self.name) or any(key(trait).split()[0] in ("range", "ranged") for trait in self.traits)


@dataclass(frozen=True, kw_only=True)
class Fighter(profiles.Fighter):
    game = "kill-team"
    weapon_type = Weapon
    also_headed: ClassVar = {"name": ("operative", "model")}
    idle_headers = ("apl", "m", "move", "save", "sv", "keywords")

    W: int = column(Whole(1, 30))
    weapons: tuple[Weapon, ...] = column(Carried(1, 1))
    skills: tuple[str, ...] = column(Names(()), ())

    def inferred_role(self) -> str:
        """A specialist rolls 5 dice or more, or has critical damage 6 or more. Of the rest, a novice rolls up to 3."""
        weapon = self.weapon
        return "specialist" if weapon.A >= 5 or weapon.critical >= 6 else "novice" if weapon.A <= 3 else "regular"

    @classmethod
    def is_gun(cls, name: str) -> bool:
        """Rosters mark a ranged weapon so."""
        return name.startswith("⌖")

    @property
    def weapon(self) -> Weapon:
        return self.weapons[0]


class Condition(NamedTuple):
    wounds: int
    """How many are left."""
    full: int

    @property
    def down(self) -> bool:
        return not self.wounds

    @property
    def injured(self) -> bool:
        return 2 * self.wounds < self.full

    @property
    def injury(self) -> str:
        """The worst of it, in a word."""
        return "incapacitated" if self.down else "injured" if self.injured else "standing"

    def __str__(self) -> str:
        return self.injury if self.down else f"{self.injury}, {self.wounds} of {self.full} Wounds left"


def struck(target: Condition, damage: int) -> Condition:
    return target._replace(wounds=max(target.wounds - damage, 0))
