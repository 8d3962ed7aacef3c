"""What a fighter's weapons, skills and armour come to in one exchange."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from melee.engine import DEFENDER, Side
from melee.engine.language.slips import watched
from melee.games.necromunda import crowd
from melee.games.necromunda.damage import Blow, Body
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.hit_roll import ANY_PARRY, NO_PARRY, POWER_PARRY, Die, Guard
from melee.model import house_traits
from melee.model.cells import Strength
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


class Stance(NamedTuple):
    """All that an exchange does to one fighter's weapons, house traits aside."""

    charging: bool
    backstabs: bool
    meets_reflec: bool
    to_hit: int
    may_reroll: bool


def stance(bout: Bout[Fighter], side: Side) -> Stance:
    charging, behind = bout.charging(side), from_behind(bout)
    to_hit = crowd.to_hit(bout, side)
    if charging and "Jump Booster" in bout[side].skills:
        to_hit += 1
    if behind and side == DEFENDER:
        to_hit -= 1
    first_exchange = bout.counted == 1 and bout.lone is None
    return Stance(charging, charging and behind, bout[side.other].reflects, to_hit, first_exchange)


def has_house_traits(bout: Bout[Fighter]) -> bool:
    return bool(house_traits.traits or bout.ruleset.traits)


def arm(bout: Bout[Fighter], side: Side, weapon: Weapon | None) -> Arm:
    """One of the weapons in use, or with None bare hands, as the 2023 rules have it."""
    if not has_house_traits(bout):
        return usual_arm(bout[side], stance(bout, side), weapon)
    return _arm(bout[side], stance(bout, side), weapon, partial(house_traits.with_traits, bout=bout, side=side))


@lru_cache(maxsize=2048)
def usual_arm(fighter: Fighter, now: Stance, weapon: Weapon | None) -> Arm:
    """Where there are no house traits."""
    return _arm(fighter, now, weapon, None)


def _arm(fighter: Fighter, now: Stance, weapon: Weapon | None, with_house_traits: Callable[..., Blow] | None) -> Arm:
    skills = fighter.skills
    melee_weapon = weapon is not None and not weapon.sidearm
    weapon = weapon or (_STEEL_FISTS if "Fists of Steel" in skills else UNARMED)
    traits, sidearm = weapon.traits, weapon.sidearm

    strength = weapon.S.of(fighter.S)
    if now.charging and not sidearm:
        strength += sum(name in skills for name in ("Bull Charge", "Jump Booster"))
    if now.backstabs:
        strength += _grants("Backstab", traits, skills, melee_weapon)
    reflected = now.meets_reflec and weapon.las_or_plasma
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
    if with_house_traits:
        blow, six = with_house_traits(blow, traits, six=False), with_house_traits(six, traits, six=True)

    disarms = _grants("Disarm", traits, skills, melee_weapon)
    rerolls = "Master-crafted" in traits and now.may_reroll
    die = Die(
        modifier=now.to_hit if sidearm else now.to_hit + weapon.accuracy,
        special_six=six != blow or disarms > 0 or entangles,
        disarms_on_five=disarms == 2,
        stopped_by=NO_PARRY if entangles else POWER_PARRY if power else ANY_PARRY,
        crafted=fighter.in_play.index(weapon) + 1 if rerolls else 0,
    )
    return Arm(weapon.name, die, blow, (six,), sidearm, "Rapid Fire (1)" in traits, disarms > 0, entangles)


def _grants(name: str, traits: tuple[str, ...], skills: tuple[str, ...], melee_weapon: bool) -> int:
    """How often a weapon has a trait: as its own, and from the skill of that name."""
    return sum([name in traits, melee_weapon and name in skills])


@lru_cache(maxsize=1024)
def guard(fighter: Fighter) -> Guard:
    parries = [weapon for weapon in fighter.in_play if "Parry" in weapon.traits]
    power = sum("Power" in weapon.traits for weapon in parries)
    plain = len(parries) - power
    if "Parry" in fighter.skills:
        plain += 1
    return Guard(plain, power, fighter.initiative if "Step Aside" in fighter.skills else 0)


def parries(fighter: Fighter) -> int:
    """How many it has in an exchange."""
    found = guard(fighter)
    return found.parries + found.power_parries


def body(bout: Bout[Fighter], side: Side, against_reaction: bool = False) -> Body:
    parts, shielded = bout.parts, not (side == DEFENDER and from_behind(bout))
    return _body(bout[side], shielded, against_reaction, watched(parts["wound_table"]), parts["injury_dice"])


@lru_cache(maxsize=1024)
def _body(fighter: Fighter, shielded: bool, against_reaction: bool, wound_table: Any, injury_dice: Any) -> Body:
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
        wound_table=wound_table,
        injury_dice=injury_dice,
    )
