"""Necromunda 1995: its fighters and their hits. Higher is better for every stat but the save."""

from __future__ import annotations

import re
from typing import ClassVar, Final, Literal, NamedTuple

from melee import steps
from melee.engine import MeleeError
from melee.games import necromunda
from melee.games.necromunda_1995 import cards
from melee.model.cells import Cell, Strength, Whole, key
from melee.steps import ATTACKER, Bout, Side, Step, change, counted, die, effect, in_order, passes, say, step

# A fighter of 1995 and its weapons. Higher is better for every stat but the save.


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


@steps.weapon(traits=TRAITS)
class Weapon(steps.Weapon):
    also_headed: ClassVar = {"AP": ("save modifier", "save mod")}

    S: Strength = steps.strength()
    AP: int | Literal["S"] = steps.column(SaveModifier())


KNIFE = Weapon(name="Knife", S=Strength(0, True), AP=BY_STRENGTH)


# The hits that the winner lands: Step Aside, the wound roll, the save, Dodge and the injury.


class Condition(NamedTuple):
    wounds: int
    flesh_wounds: int = 0
    down: bool = False

    @property
    def injury(self) -> str:
        """The worst of it, in a word or two."""
        return "down" if self.down else "Flesh Wound" if self.flesh_wounds else "standing"

    def __str__(self) -> str:
        if self.down:
            return "down"
        flesh = f", {counted(self.flesh_wounds, 'Flesh Wound')}" if self.flesh_wounds else ""
        return f"standing, {counted(self.wounds, 'Wound')} left{flesh}"


DOWN = Condition(0, 0, True)


def _last_flesh_wound(fighter: Fighter) -> int:
    """The Flesh Wound that leaves both WS and BS at 0, and so puts the fighter down."""
    return max(fighter.WS, fighter.BS, 1)


class Hit(NamedTuple):
    """One weapon against one target."""

    weapon: str
    to_wound: int
    """The roll that it needs. Here and for the save, 7 or more is no chance."""
    save: int
    step_aside: bool
    dodge: bool
    true_grit: bool
    last_flesh_wound: int


def to_wound(strength: int, toughness: int) -> int:
    lead = strength - toughness
    return 7 if lead <= -4 else min(max(4 - lead, 2), 6)


def hit_of(bout: Bout[Fighter], side: Side, weapon: Weapon) -> Hit:
    """A hit of this side's weapon on its enemy."""
    striker, target = bout[side], bout[side.other]
    skills = target.skills
    strength = max(weapon.S.of(striker.S) - ("Iron Jaw" in skills), 1)
    modifier = -min(max(strength - 3, 0), 6) if weapon.AP == BY_STRENGTH else weapon.AP
    return Hit(
        weapon.name,
        bout.parts.wound_table(strength, target.T),
        target.save - modifier,
        step_aside="Step Aside" in skills,
        dodge="Dodge" in skills,
        true_grit="True Grit" in skills,
        last_flesh_wound=_last_flesh_wound(target),
    )


@effect
def land(target: Side, hits: tuple[Hit, ...], number: int) -> Step[None] | None:
    """The hits land one at a time, and alternate between the weapons."""
    if not number:
        return None
    return land(target, hits, number - 1).before(change(target, _hit, target.other, hits[(number - 1) % len(hits)]))


def _hit(target: Condition, striker: Side, hit: Hit) -> Step[Condition] | Condition:
    if target.down:
        return target
    rolls = _gets_through(hit.step_aside, hit.to_wound, hit.save, hit.dodge)
    told = say(striker, "lands a hit", detail=hit.weapon).before(rolls)
    return told.then(lambda through: _suffer(target, hit.true_grit, hit.last_flesh_wound) if through else target)


@step
def _gets_through(step_aside: bool, wound_on: int, save: int, dodge: bool) -> Step[bool]:
    """Whether a hit takes a Wound. The rolls are written last first, as each leads on to the one after it."""
    if wound_on > 6:
        return say(None, "The hit is too weak to wound", False)
    rest: Step[bool] | bool = _unless(passes("Dodge", 6, yes="dodged", no="not dodged"), True) if dodge else True
    saved = _unless(passes("Save", save, yes="saved", no="not saved"), rest) if save <= 6 else rest
    wounds = passes("To wound", wound_on, yes="wounds", no="no wound").then(lambda wounded: saved if wounded else False)
    return (
        _unless(passes("Step Aside", 4, yes="the hit is cancelled", no="no effect"), wounds) if step_aside else wounds
    )


def _unless(defence: Step[bool], otherwise: Step[bool] | bool) -> Step[bool]:
    return defence.then(lambda stopped: False if stopped else otherwise)


def damage(bout: Bout[Fighter], side: Side, points: int) -> Step[None]:
    """Each point takes a Wound."""
    fighter = bout[side]
    return in_order(*[change(side, _suffer, "True Grit" in fighter.skills, _last_flesh_wound(fighter))] * points)


def _suffer(target: Condition, true_grit: bool, last_flesh_wound: int) -> Step[Condition] | Condition:
    if target.down:
        return target
    if target.wounds > 1:
        return Condition(target.wounds - 1)
    flesh = target.flesh_wounds + 1
    grazed = DOWN if flesh >= last_flesh_wound else Condition(0, flesh)
    results = ["Flesh Wound" if face <= 1 + true_grit else "down" for face in range(1, 7)]
    return die("Injury", results).then(lambda result: DOWN if result == "down" else grazed)


# The game of 1995: how a fight is set up, and what is left out.


@steps.game(
    "necromunda-1995",
    title="Necromunda (1995)",
    charge_bonus=steps.charge_bonus(1, "added to the charger's score", adds_dice=False),
    skills=SKILLS,
    plain="Leader with chainsword",
    charted={"A": range(1, 7), "WS": range(2, 7)},
    lanes=(),
    start=lambda fighter: Condition(fighter.W),
    damage=damage,
    actives=lambda first: (ATTACKER,),
    standing=(lambda fighter: {"wounds": range(fighter.W + 1), "flesh_wounds": range(max(fighter.WS, fighter.BS, 1))}),
    approach=steps.Approach(
        {"usual": lambda fighter: 2 * fighter.needed("M", "A charge from a distance")},
        titles={"usual": "twice M"},
        rulings=("A charge covers twice M, and every shipped fighter has M 4. Both are from memory.",),
    ),
    crowd=steps.Crowd(
        leaves_out=lambda turn: ["The bonus for numbers"] if turn.mob[1:] else [],
        rulings=(
            *steps.Crowd().rulings,
            "As we remember it, the book gives a fighter +1 die and +1 to its score for each friend that has already "
            "fought its enemy in the round. That is not modelled, so a mob is stronger than it is shown here.",
        ),
    ),
    parts={"wound_table": to_wound},
    fixed=("W",),
    card=cards.EACH_HIT,
    rulings=(
        "We have not read the 1995 chapter. The roll comes from parts of the Underhive reprint, the wound chart from "
        "a fan reference sheet, weapons and skills from BSData's fan file, and parries from a transcription of "
        "Warhammer 40,000, 2nd edition. The fan Community Edition is not used.",
        "These points are from memory and unchecked: the knife, the save modifier by Strength, the hit that "
        "Initiative wins on a tie, hits alternating between weapons, WS stopping at 0, going down once WS and BS are "
        "both 0, and a downed fighter being taken out of action.",
        "Nobody breaks off or tests its nerve, and there is no height or obstacle. Pistols never run out.",
        "Every weapon listed is in hand. List only one for a fighter with a two-handed weapon, or with a gun bigger "
        "than a pistol.",
    ),
)
class Fighter(steps.Fighter):
    also_headed: ClassVar = {"BS": ("ballistic skill",), "M": ("move", "movement")}
    idle_headers = ("ld", "cost", "type")

    M: int | None = steps.number(0, 30, None)
    WS: int = steps.number(0, 10)
    BS: int = steps.number(0, 10)
    S: int = steps.number(1, 10)
    T: int = steps.number(1, 10)
    W: int = steps.health(1, 10)
    I: int = steps.number(1, 10)
    A: int = steps.number(1, 10)
    save: int = steps.roll_needed(optional=True)
    weapons: tuple[Weapon, ...] = steps.carries(Weapon, 0, 2)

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
