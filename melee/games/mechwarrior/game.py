"""The game: a character, its weapon, how it is doing, and what the two rulesets share."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

from melee import steps
from melee.engine import ATTACKER, change
from melee.games.mechwarrior import cards
from melee.games.mechwarrior.options import ASSUMED, CHARGE, PLAIN, Manoeuvre
from melee.model import profiles
from melee.model.cells import Names, Whole, YesNo
from melee.model.profiles import Carried, column
from melee.model.wording import counted

# A MechWarrior character and its weapon.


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


# How a fighter is doing, and what one turn can do to it.


class Condition(NamedTuple):
    fatigue: int = 0
    armed: bool = False
    prone: bool = False
    blind: int = 0
    """Turns left."""
    held: bool = False
    chokes: int = 0
    """The Chokes that it has rolled in a row."""
    down: bool = False

    def __str__(self) -> str:
        if self.down:
            return "down"
        parts = ["prone" if self.prone else "standing", f"{self.fatigue} Fatigue", "armed" if self.armed else "unarmed"]
        if self.held:
            parts.append("held")
        if self.blind:
            parts.append(f"blind for {counted(self.blind, 'turn')}")
        if self.chokes:
            parts.append(f"Choke count {self.chokes}")
        return ", ".join(parts)


DOWN = Condition(down=True)


class Harm(NamedTuple):
    """What one turn does to one fighter."""

    fatigue: int = 0
    knocked_out: bool = False
    falls: bool = False
    loses_weapon: bool = False
    blinded: int = 0
    held: bool = False


Harms = tuple[Harm, Harm]
UNHARMED = Harm()
NOTHING_HAPPENS = (UNHARMED, UNHARMED)


@lru_cache(maxsize=20_000)
def harmed(now: Condition, harm: Harm, WIL: int) -> Condition:
    fatigue = now.fatigue + harm.fatigue
    if now.down or harm.knocked_out or fatigue > 2 * WIL:
        return DOWN
    armed, prone = now.armed and not harm.loses_weapon, now.prone or harm.falls
    return Condition(fatigue, armed, prone, harm.blinded or now.blind, now.held or harm.held, now.chokes)


def is_hurt(now: Condition, start: Condition) -> bool:
    return now.down or now.fatigue > start.fatigue


# A weapon as it is used this round.


class Arms(NamedTuple):
    AP: int
    dice: int
    length: int
    weight: int
    vibro: bool
    fired: bool


def in_hand(fighter: Fighter, armed: bool, manoeuvre: Manoeuvre) -> Arms | None:
    """None for bare hands. A Ranged weapon is fired in a plain attack, and is a club in any other manoeuvre."""
    if not armed:
        return None
    (weapon,) = fighter.weapons
    ranged = "Ranged" in weapon.traits
    fired = ranged and manoeuvre is PLAIN
    AP, dice = (0, 1) if ranged and not fired else (weapon.AP, weapon.dice)
    return Arms(AP, dice, weapon.length, weapon.weight, "Vibro" in weapon.traits, fired)


def fatigue_gained(now: Condition, start: Condition, fighter: Fighter) -> int:
    """A fighter that is down has lost all that it could take, as one track stands for wounds and knockouts alike."""
    return (2 * fighter.WIL + 1 if now.down else now.fatigue) - start.fatigue


CAVEAT = "MechWarrior's base rules are our assumption: we could not read the rulebook, and the printed game may differ."


steps.game(
    "mechwarrior",
    title="MechWarrior (3rd edition RPG)",
    charge_bonus=CHARGE,
    options=ASSUMED,
    attacks="dice",
    skill="skill",
    charted={"A": range(1, 5), "WS": range(6)},
    lanes=(),
    lost=fatigue_gained,
    start=lambda fighter: Condition(armed=bool(fighter.weapons)),
    damage=lambda bout, side, points: change(side, harmed, Harm(fatigue=points), bout[side].WIL),
    built_in=TRAITS,
    actives=lambda first: (ATTACKER,),
    hurt=is_hurt,
    standing=(lambda fighter: {"fatigue": range(2 * fighter.WIL + 1)}),
    fixed=("WIL",),
    baseline="mechwarrior-base",
    plain="Street thug",
    card=cards.each_attack,
    rulings=(
        "We could not read the rulebook. The printed record sheet gives the Fatigue limit and penalty, the Wound "
        "Values and the critical hit, and a review gives the 2d10 checks and the D6 damage. The rest of the base rules "
        "is our assumption, and the shipped fighters and weapons are invented.",
        "One exchange is one round: both roll 2d10 + Tactics for initiative, and each takes a turn. A prone fighter "
        "spends its turn standing up.",
        "An attack hits if 2d10 + skill reaches the target number, which rises by 1 for each Fatigue above WIL. A "
        "natural 2 misses and a natural 20 hits.",
        "Damage is the weapon's D6s plus STR (none for a fired weapon), less what the armour stops. The five levels of "
        "wound give 1, 2, 4, 8 and 16 Fatigue, and from Serious up they cause a Knockout test and a Knockdown test.",
        "The printed game tracks wounds apart from Fatigue, and we use one track. A fighter is down when its Fatigue "
        "is above twice its WIL or it fails a Knockout test, and hurt when it has any Fatigue, its own costs included.",
        "Everyone attacks once a round, so in a sweep A is the weapon's damage dice, and WS is the close combat skill.",
    ),
)(Fighter)
