"""One fighter's attack dice: what its weapons, skills and friends make of them, and the rolls to hit."""

from collections.abc import Sequence

from melee.engine import Side, Step, acts, change, die, effect, in_order, limits, say, step
from melee.engine.language.slips import watched, word
from melee.engine.language.words import expect, expect_whole
from melee.games.necromunda_2026.damage import NEVER, Blow, Body, Condition, hit
from melee.games.necromunda_2026.fighter import Fighter, Weapon
from melee.model.cells import number_of
from melee.model.ruleset import Bout
from melee.model.wording import counted


@word
def attack(bout: Bout[Fighter], side: Side, dice: Sequence[int]) -> Step[None]:
    """The fighter on this `side` rolls and lands so many `dice` with each weapon in use, the Primary first."""
    expect(dice, Sequence, "attack", "attack(bout, side, [3]), with a list of each weapon's dice")
    for number in dice:
        expect_whole(number, "attack")
        limits.check(number, limits.DICE, f"dice for {bout[side].name}", "Lower the attacks or the charge bonus.")
    arms = zip(bout[side].in_use(side == bout.active), dice, strict=False)
    return in_order(acts(side), *(_with_weapon(bout, side, weapon, number) for weapon, number in arms if number > 0))


def _with_weapon(bout: Bout[Fighter], side: Side, weapon: Weapon, number: int) -> Step[None]:
    template, target = "Template" in weapon.traits, side.other
    aim = (bout[side].WS, _to_hit_bonus(bout, side), template)
    blow, body = _blow(bout, side, weapon, target), _body(bout, target)
    if "Unstable" in weapon.traits or (template and _jumps(bout, side)):
        backfire = change(side, hit, _blow(bout, side, weapon, side), _body(bout, side), False)
        one_die = _to_hit(*aim, blow.shock, True).then(
            lambda result: backfire if result == _BACKFIRES else _land(target, blow, body, result)
        )
        rolled = in_order(*[one_die] * number)
    else:
        rolled = _attack_dice(target, *aim, blow, body, number)
    used_up = None
    if "Single Shot" in weapon.traits:
        used_up = change(
            side, _shoot, bout[side].shots + sum("Single Shot" in each.traits for each in bout[side].weapons)
        )
    return in_order(say(side, f"attacks with {counted(number, 'die', 'dice')}", detail=weapon.name), used_up, rolled)


def _shoot(now: Condition, most: int) -> Condition:
    return now if now.down else now._replace(shots=min(now.shots + 1, most))


def _jumps(bout: Bout[Fighter], side: Side) -> bool:
    return bout.charging(side) and "Jump booster" in bout[side].skills


def _to_hit_bonus(bout: Bout[Fighter], side: Side) -> int:
    """An assist and interference are worth 1, however many there are."""
    assisted = bout.friends(side) > 0
    hindered = bout.friends(side.other) > 0 and "Combat Master" not in bout[side].skills
    return assisted - hindered + _jumps(bout, side) + int(bout.parts.to_hit(bout, side))


def _strength(bout: Bout[Fighter], side: Side, weapon: Weapon) -> int:
    """What adds to the fighter's own Strength does nothing for a weapon with a fixed one."""
    striker, traits, charging = bout[side], weapon.traits, bout.charging(side)
    skills, melee = striker.skills, "Light" not in traits
    own = striker.S + _jumps(bout, side)
    own += charging and "Furious Charge" in skills
    own += "Heavy" in traits and "Heavy Blows" in skills
    strength = weapon.S.of(own)
    strength += charging and melee and "Bull Charge" in skills
    strength += charging and "Lance" in traits and striker.mounted
    if bout.friends(side):
        strength += ("Backstab" in traits) + (melee and "Backstab" in skills)
    return strength


def _blow(bout: Bout[Fighter], side: Side, weapon: Weapon, at: Side) -> Blow:
    striker, target, traits = bout[side], bout[at], weapon.traits
    reflected = target.wears("Reflec shroud") and weapon.las_or_plasma
    blaze, concussive = number_of(traits, "Blaze", NEVER), number_of(traits, "Concussive", NEVER)
    if side == bout.active and "Pyromantic mantle" in striker.skills and "Light" not in traits:
        blaze = min(blaze, 5)
    return Blow(
        _strength(bout, side, weapon),
        0 if reflected else weapon.AP - ("Las Experts" in striker.skills and weapon.las),
        weapon.L,
        damage=number_of(traits, "Damage", 1),
        shock=number_of(traits, "Shock", NEVER),
        toxin=number_of(traits, "Toxin", NEVER),
        rending=number_of(traits, "Rending", NEVER),
        breaching=number_of(traits, "Breaching", NEVER),
        shred=number_of(traits, "Shred", NEVER),
        blaze=NEVER if target.wears("Hazard suit") else blaze,
        concussive=concussive,
        most_concussed=0 if concussive == NEVER else target.I + target.concussed - 1,
        poison_blood="Poison Blood" in striker.skills,
    )


def _body(bout: Bout[Fighter], side: Side) -> Body:
    target, skills = bout[side], bout[side].skills
    parries = any("Parry" in weapon.traits for weapon in target.in_use(side == bout.active))
    return Body(
        target.T,
        max(target.save - parries - target.from_gear("save"), 3),
        iron_jaw="Iron Jaw" in skills,
        dodge="Dodge" in skills,
        field=target.wears("Refractor field"),
        bio_booster="Bio-booster" in skills,
        wound_table=watched(bout.parts.wound_table),
    )


_MISSES, _HITS, _SHOCKS = "misses", "hits", "hits, and Shock wounds as if with a 6"
_BACKFIRES = "Unstable hits the wielder"


@effect
def _attack_dice(target: Side, ws: int, bonus: int, template: bool, blow: Blow, body: Body, number: int) -> Step[None]:
    """The dice are resolved one at a time, each to the end."""
    if number == 1:
        return _to_hit(ws, bonus, template, blow.shock, False).then(lambda result: _land(target, blow, body, result))
    return in_order(*(_attack_dice(target, ws, bonus, template, blow, body, dice) for dice in (number - 1, 1)))


def _land(target: Side, blow: Blow, body: Body, result: str) -> Step[None] | None:
    return None if result == _MISSES else change(target, hit, blow, body, result == _SHOCKS)


@step
def _to_hit(ws: int, bonus: int, template: bool, shock: int, unstable: bool) -> Step[str] | str:
    """A natural 1 misses and a natural 6 hits. Shock goes by the roll with its bonus."""
    if template:
        return die("Unstable", [_BACKFIRES, *[_HITS] * 5]) if unstable else _HITS
    need = min(max(ws - bonus, 2), 6)
    faces = [_MISSES if face < need else _HITS if face + bonus < shock else _SHOCKS for face in range(2, 7)]
    return die(f"To hit ({need}+)", [_BACKFIRES if unstable else _MISSES, *faces])
