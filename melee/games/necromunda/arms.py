"""What a fighter's weapons, skills and armour come to in one exchange."""

from typing import NamedTuple

from melee.engine import DEFENDER, Side
from melee.engine.language.slips import watched
from melee.games.necromunda import crowd
from melee.games.necromunda.damage import Blow, Body
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.hit_roll import ANY_PARRY, NO_PARRY, POWER_PARRY, Die, Guard
from melee.model.cells import Strength
from melee.model.house_traits import with_traits
from melee.model.ruleset import Bout

UNARMED = Weapon(name="Unarmed", S=Strength(0, True), AP=0, D=1)
_STEEL_FISTS = Weapon(name="Unarmed", S=Strength(2, True), AP=0, D=2)
_EXTRA_ARM = "Extra arm"


class Arm(NamedTuple):
    """A weapon, or bare hands, in use."""

    name: str
    die: Die
    blow: Blow
    six: tuple[Blow, ...]
    """What a special six or a critical lands."""
    sidearm: bool
    rapid_fire: bool
    disarms: bool
    entangles: bool
    crushes: bool = False

    @property
    def critical(self) -> Blow:
        return self.six[0]

    def with_critical(self, *blows: Blow) -> "Arm":
        """The same weapon, with other blows for a critical to land."""
        return self._replace(six=blows)

    def stronger(self, strength: int, damage: int = 0) -> "Arm":
        blow, *six = (each._replace(S=each.S + strength, D=each.D + damage) for each in (self.blow, *self.six))
        return self._replace(blow=blow, six=tuple(six))

    def modified(self, to_hit: int) -> "Arm":
        return self._replace(die=self.die._replace(modifier=self.die.modifier + to_hit)) if to_hit else self

    def crushing(self) -> "Arm":
        return self.stronger(1, 1)._replace(name=f"{self.name} (Crushing Blow)", crushes=True)

    def as_extra_arm(self) -> "Arm":
        """Bare hands, as the die of a Third Arm or an Extra Arm."""
        blow, *six = (each._replace(rending=True) for each in (self.blow, *self.six))
        return self._replace(name=_EXTRA_ARM, blow=blow, six=tuple(six))

    @property
    def is_extra_arm(self) -> bool:
        return self.name == _EXTRA_ARM


def from_behind(bout: Bout[Fighter]) -> bool:
    return bout.charge and bout.options.from_behind


def arm(bout: Bout[Fighter], side: Side, weapon: Weapon | None) -> Arm:
    """One of the weapons in use, or with None bare hands, as the 2023 rules have it."""
    fighter, charging, behind = bout[side], bout.charging(side), from_behind(bout)
    skills = fighter.skills
    melee_weapon = weapon is not None and not weapon.sidearm
    weapon = weapon or (_STEEL_FISTS if "Fists of Steel" in skills else UNARMED)
    traits, sidearm = weapon.traits, weapon.sidearm

    strength = weapon.S.of(fighter.S)
    if charging and not sidearm:
        strength += sum(name in skills for name in ("Bull Charge", "Jump Booster"))
    if charging and behind:
        strength += _grants("Backstab", traits, skills, melee_weapon)
    reflected = bout[side.other].reflects and weapon.las_or_plasma
    blow = six = Blow(
        strength,
        0 if reflected else weapon.AP,
        weapon.D,
        phase="Phase" in traits,
        toxin="Toxin" in traits,
        poison_blood="Toxin" in traits and "Poison Blood" in skills,
        rending="Rending" in traits,
        shred="Shred" in traits,
        sever="Sever" in traits,
        pulverise="Pulverise" in traits,
        web="Web" in traits,
    )
    power, entangles = "Power" in traits, "Entangle" in traits
    if power:
        six = six._replace(ignores_armour=True, D=six.D + 1)
    if "Shock" in traits:
        six = six._replace(auto_wound=True)
    blow, six = with_traits(blow, traits, bout, side), with_traits(six, traits, bout, side, six=True)

    to_hit = crowd.to_hit(bout, side) + (0 if sidearm else weapon.accuracy)
    if charging and "Jump Booster" in skills:
        to_hit += 1
    if behind and side == DEFENDER:
        to_hit -= 1
    disarms = _grants("Disarm", traits, skills, melee_weapon)
    rerolls = "Master-crafted" in traits and bout.counted == 1 and bout.lone is None
    die = Die(
        modifier=to_hit,
        special_six=six != blow or disarms > 0 or entangles,
        disarms_on_five=disarms == 2,
        stopped_by=NO_PARRY if entangles else POWER_PARRY if power else ANY_PARRY,
        crafted=fighter.in_play.index(weapon) + 1 if rerolls else 0,
    )
    return Arm(weapon.name, die, blow, (six,), sidearm, "Rapid Fire (1)" in traits, disarms > 0, entangles)


def _grants(name: str, traits: tuple[str, ...], skills: tuple[str, ...], melee_weapon: bool) -> int:
    """How often a weapon has a trait: as its own, and from the skill of that name."""
    return sum([name in traits, melee_weapon and name in skills])


def guard(fighter: Fighter) -> Guard:
    parries = [weapon for weapon in fighter.in_play if "Parry" in weapon.traits]
    power = sum("Power" in weapon.traits for weapon in parries)
    plain = len(parries) - power
    if "Parry" in fighter.skills:
        plain += 1
    return Guard(plain, power, fighter.initiative if "Step Aside" in fighter.skills else 0)


def parries(fighter: Fighter) -> int:
    """How many it has in an exchange."""
    has = guard(fighter)
    return has.parries + has.power_parries


def body(bout: Bout[Fighter], side: Side, against_reaction: bool = False) -> Body:
    fighter, shielded = bout[side], not (side == DEFENDER and from_behind(bout))
    skills = fighter.skills
    shield = 2 if fighter.wields("Assault Shield") or fighter.wields("Energy Shield") else 0
    if against_reaction and ("Scrap Shield" in skills or fighter.wields("Scrap Shield")):
        shield += 1
    save = min(fighter.save, 5) if "Armourweave" in skills else fighter.save
    return Body(
        fighter.T,
        max(save - shield, 2) if shielded and shield else save,
        armourweave="Armourweave" in skills,
        field="Conversion Field" in skills or "Refractor Field" in skills,
        dodge="Dodge" in skills,
        iron_jaw="Iron Jaw" in skills,
        iron_man="Iron Man" in skills,
        true_grit="True Grit" in skills,
        bio_booster="Bio-booster" in skills,
        wound_table=watched(bout.parts.wound_table),
        injury_dice=bout.parts.injury_dice,
    )
