"""The hits that the winner lands: Step Aside, the wound roll, the save, Dodge and the injury."""

from typing import NamedTuple

from melee.engine import Side, Step, change, die, effect, in_order, passes, say, step
from melee.games.necromunda_1995.fighter import BY_STRENGTH, Fighter, Weapon
from melee.games.ruleset import Bout
from melee.games.wording import counted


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
