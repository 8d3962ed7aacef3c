"""A Space Hulk model and its weapons."""

from dataclasses import dataclass
from typing import ClassVar

from melee.games import profiles
from melee.games.cells import Names, OneOf, Whole, key
from melee.games.profiles import Carried, column
from melee.games.ruleset import Ruleset
from melee.games.space_hulk.building import RANKS
from melee.games.space_hulk.explain import Explanation, explain

TRAITS = ("Parry", "Block", "Mighty Blow", "Front")
_BONUS = Whole(-5, 12, none=0, signed=True)


@dataclass(frozen=True)
class Rank(Whole):
    """Seniority, as a number or by its name."""

    def read(self, value: object) -> int:
        return RANKS.index(key(value)) if key(value) in RANKS else super().read(value)

    @property
    def hint(self) -> str:
        return f"{super().hint} ({', '.join(f'{name} is {rank}' for rank, name in enumerate(RANKS))})"


@dataclass(frozen=True, kw_only=True)
class Weapon(profiles.Weapon):
    count: int = column(Whole(0, 6))
    """How many weapons the row is: a pair of claws 2, a shield 0."""
    dice: int = column(Whole(0, 6, none=0))
    """Extra dice in the first and third editions. XT gets its extra dice from the ladder."""
    bonus_1e: int = column(_BONUS)
    bonus_3e: int = column(_BONUS)
    bonus_xt: int = column(_BONUS)
    traits: tuple[str, ...] = column(Names(TRAITS), ())


@dataclass(frozen=True, kw_only=True)
class Fighter(profiles.Fighter):
    game = "space-hulk"
    weapon_type = Weapon
    stands_for: ClassVar = {"A": "dice", "WS": "rank"}

    dice: int = column(Whole(1, 12))
    rank: int = column(Rank(0, 10))
    style: str = column(OneOf(("trained", "ferocious")))
    psi: int = column(Whole(0, 50, none=0), 0)
    weapons: tuple[Weapon, ...] = column(Carried(0, 6), (), required=True)
    skills: tuple[str, ...] = column(Names(()), ())

    def inferred_role(self) -> str:
        """Add up rank, the weapons' XT bonuses, and 2 for each die after the first. A specialist has 4 or more, or has
        psi. Of the rest, a novice is a trooper with 1 or less."""
        points = self.rank + sum(weapon.bonus_xt for weapon in self.weapons) + 2 * (self.dice - 1)
        return "specialist" if points >= 4 or self.psi else "novice" if points <= 1 and not self.rank else "regular"

    @property
    def traits(self) -> tuple[str, ...]:
        """The traits of all its weapons, each once."""
        return tuple(dict.fromkeys(trait for weapon in self.weapons for trait in weapon.traits))

    def explain(self, ruleset: str | Ruleset = "space-hulk-xt") -> Explanation:
        """How this model's dice are built, step by step."""
        return explain(self, ruleset)
