"""One attack die, from the roll to hit to the Injury dice."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from melee.engine import Side, Step, acts, change, count, die, effect, in_order, limits, passes, say, step
from melee.engine.language.slips import watched, word
from melee.engine.language.words import expect, expect_whole
from melee.games.necromunda_2026.fighter import Fighter, Weapon
from melee.model.cells import number_of
from melee.model.ruleset import Bout
from melee.model.wording import counted

STANDING, SERIOUS, OUT = range(3)
NEVER = 7


class Condition(NamedTuple):
    wounds: int
    status: int = STANDING

    @property
    def down(self) -> bool:
        return self.status != STANDING

    @property
    def has_skills(self) -> bool:
        """They go with the last Wound."""
        return self.wounds > 0

    @property
    def injury(self) -> str:
        """The worst of it, in a word or two."""
        return ("standing" if self.wounds else "Injured", "Seriously Injured", "Out of Action")[self.status]

    def __str__(self) -> str:
        if self.down:
            return self.injury
        return f"standing, {counted(self.wounds, 'Wound')} left" if self.wounds else "standing, Injured"


class Blow(NamedTuple):
    """One weapon in one fighter's hand. A trait is the face that it needs, or `NEVER`."""

    S: int
    AP: int
    L: int
    damage: int
    shock: int
    toxin: int
    rending: int
    breaching: int
    shred: int
    poison_blood: bool


class Body(NamedTuple):
    """All about a target that matters to one die."""

    T: int
    save: int
    """With Parry and Mesh armour."""
    iron_jaw: bool
    dodge: bool
    wound_table: Callable[[int, int], int]


def blow_of(weapon: Weapon, striker: Fighter, charging: bool) -> Blow:
    traits = weapon.traits
    return Blow(
        weapon.S.of(striker.S + (charging and "Furious Charge" in striker.skills)),
        weapon.AP,
        weapon.L,
        damage=number_of(traits, "Damage", 1),
        shock=number_of(traits, "Shock", NEVER),
        toxin=number_of(traits, "Toxin", NEVER),
        rending=number_of(traits, "Rending", NEVER),
        breaching=number_of(traits, "Breaching", NEVER),
        shred=number_of(traits, "Shred", NEVER),
        poison_blood="Poison Blood" in striker.skills,
    )


def body_of(target: Fighter, in_use: tuple[Weapon, ...], wound_table: Callable[[int, int], int]) -> Body:
    skills = target.skills
    better = any("Parry" in weapon.traits for weapon in in_use) + ("Mesh armour" in skills)
    return Body(target.T, max(target.save - better, 3), "Iron Jaw" in skills, "Dodge" in skills, wound_table)


def to_wound(strength: int, toughness: int) -> int:
    if strength >= toughness:
        return 2 if strength >= 2 * toughness else 3 if strength > toughness else 4
    return 6 if 2 * strength <= toughness else 5


@effect
def attack_dice(target: Side, ws: int, blow: Blow, body: Body, number: int) -> Step[None] | None:
    """The dice are resolved one at a time, each to the end."""
    if not number:
        return None
    return attack_dice(target, ws, blow, body, number - 1).before(_one_die(target, ws, blow, body))


_MISSES, _HITS, _SHOCKS = "misses", "hits", "hits, and Shock wounds as if with a 6"


@effect
def _one_die(target: Side, ws: int, blow: Blow, body: Body) -> Step[None]:
    return _to_hit(ws, blow.shock).then(
        lambda result: None if result == _MISSES else change(target, _hit, blow, body, result == _SHOCKS)
    )


@step
def _to_hit(ws: int, shock: int) -> Step[str]:
    return die(
        f"To hit ({ws}+)", [_MISSES if face < ws else _HITS if face < shock else _SHOCKS for face in range(1, 7)]
    )


class Wound(NamedTuple):
    """The traits that a wound die has set off."""

    rending: bool
    breaching: bool
    shred: bool

    @classmethod
    def on(cls, face: int, blow: Blow) -> "Wound":
        return cls(face >= blow.rending, face >= blow.breaching, face >= blow.shred)

    def __str__(self) -> str:
        traits = [name.title() for name, set_off in zip(self._fields, self, strict=True) if set_off]
        return f"wounds, with {' and '.join(traits)}" if traits else "wounds"


def _hit(target: Condition, blow: Blow, body: Body, shocked: bool) -> Step[Condition] | Condition:
    if target.status == OUT:
        return target
    now = body if target.has_skills else body._replace(iron_jaw=False, dodge=False)
    return _lethality(blow, now, shocked).then(lambda dice: suffer(target, blow.damage, dice) if dice else target)


_FAILS, _AGAIN = "no wound", "Poison Blood rolls it again"


@step
def _lethality(blow: Blow, body: Body, shocked: bool) -> Step[int] | int:
    """Gives the Lethality of a hit that gets through, or 0."""
    if shocked:
        return _defend(blow, body, Wound.on(6, blow))
    toxin = blow.toxin != NEVER
    toughness = body.T + 2 if body.iron_jaw and blow.AP == 0 else body.T
    need = blow.toxin if toxin else body.wound_table(blow.S, toughness)
    results: list[Wound | str] = [Wound.on(face, blow) if face >= need else _FAILS for face in range(1, 7)]
    label = f"{'Toxin' if toxin else 'To wound'} ({need}+)"
    roll = die(label, results)
    if toxin and blow.poison_blood:
        roll = die(label, [_AGAIN, *results[1:]]).then(lambda first: die(label, results) if first == _AGAIN else first)
    return roll.then(lambda wound: _defend(blow, body, wound) if isinstance(wound, Wound) else 0)


def _defend(blow: Blow, body: Body, wound: Wound) -> Step[int] | int:
    lethality = blow.L + wound.shred
    need = NEVER if wound.breaching else max(body.save - blow.AP + wound.rending, 3)
    through: Step[int] | int = lethality
    if need < NEVER:
        through = passes("Save", need, yes="saved", no="not saved").then(lambda saved: 0 if saved else lethality)
    if body.dodge:
        return passes("Dodge", 6, yes="dodged", no="not dodged").then(lambda dodged: 0 if dodged else through)
    return through


def suffer(target: Condition, damage: int, lethality: int) -> Step[Condition] | Condition:
    if target.status == OUT:
        return target
    if target.wounds > damage:
        return Condition(target.wounds - damage)
    return _worst_injury(lethality).then(lambda status: Condition(0, max(status, target.status)))


_INJURY_DIE = ((0, 0),) * 2 + ((1, 0),) * 3 + ((0, 1),)


def _worst(rolled: tuple[int, ...]) -> int:
    serious, out = rolled
    return OUT if out else SERIOUS if serious else STANDING


@step
def _worst_injury(dice: int) -> Step[int]:
    label = "Injury die" if dice == 1 else "Injury dice, keeping the worst"
    names = ("Injured", "Serious Injury", "Out of Action")
    return count(label, [_INJURY_DIE] * dice, lambda rolled: names[_worst(rolled)]).then(_worst)


# All of one fighter's dice.


@word
def attack(bout: Bout[Fighter], side: Side, dice: Sequence[int]) -> Step[None]:
    """A fighter rolls and lands so many dice with its Primary weapon and then, if it is active, with its Secondary."""
    expect(dice, Sequence, "attack", "attack(bout, side, [3]), with a list of each weapon's dice")
    for number in dice:
        expect_whole(number, "attack")
        limits.check(number, limits.DICE, f"dice for {bout[side].name}", "Lower the attacks or the charge bonus.")
    mine, theirs = (bout[each].in_use(each == bout.active) for each in (side, side.other))
    arms = tuple(
        (weapon.name, blow_of(weapon, bout[side], bout.charging(side)), max(number, 0))
        for weapon, number in zip(mine, dice, strict=False)
    )
    body = body_of(bout[side.other], theirs, watched(bout.parts.wound_table))
    return acts(side).before(_attacks(side.other, bout[side].WS, arms, body))


@effect
def _attacks(target: Side, ws: int, arms: tuple[tuple[str, Blow, int], ...], body: Body) -> Step[None]:
    taken: list[Step[None]] = []
    for name, blow, number in arms:
        taken.append(say(target.other, f"attacks with {counted(number, 'die', 'dice')}", detail=name))
        taken.append(attack_dice(target, ws, blow, body, number))
    return in_order(*taken)
