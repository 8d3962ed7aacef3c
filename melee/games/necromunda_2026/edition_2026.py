"""`necromunda-2026`: Initiative sets the order, and the fighter who is not activating gets one attack back."""

from typing import Any

from melee.engine import (
    ATTACKER,
    DEFENDER,
    SIDES,
    Side,
    Step,
    die,
    effect,
    first_blow,
    if_standing,
    in_order,
    look,
    say,
)
from melee.games.cells import Whole, number_of
from melee.games.necromunda_2026.damage import Blow, Body, attack_dice, blow_of, body_of
from melee.games.necromunda_2026.fighter import Fighter, Weapon
from melee.games.necromunda_2026.game import GAME
from melee.games.options import Option, charge_bonus
from melee.games.ruleset import Bout, Ruleset


def exchange(bout: Bout[Fighter]) -> Step[Any]:
    in_use = [bout[side].in_use(side == bout.active) for side in SIDES]
    initiative = [_initiative(bout, side, in_use[side]) for side in SIDES]
    arms = [
        tuple((each.name, blow_of(each, bout[side], bout.charging(side))) for each in in_use[side]) for side in SIDES
    ]
    bodies = [body_of(bout[side], in_use[side]) for side in SIDES]

    def fight(active_dice: tuple[int, ...]) -> Step[Any]:
        def attacks(side: Side) -> Step[None]:
            dice = active_dice if side == bout.active else (1,)
            return _attacks(side.other, bout[side].WS, arms[side], dice, bodies[side.other])

        if initiative[ATTACKER] == initiative[DEFENDER]:
            level = say(None, f"Initiative is {initiative[ATTACKER]} each, so both attack, even if they go down")
            return in_order(level, attacks(bout.active), attacks(bout.passive))
        first = ATTACKER if initiative[ATTACKER] > initiative[DEFENDER] else DEFENDER
        faster = say(first, "strikes first", detail=f"Initiative {initiative[first]} against {initiative[first.other]}")
        reply = if_standing(first.other, attacks(first.other))
        return in_order(faster, attacks(first), first_blow() if first == ATTACKER else None, reply)

    return _active_dice(bout, in_use[bout.active]).then(fight)


def _initiative(bout: Bout[Fighter], side: Side, in_use: tuple[Weapon, ...]) -> int:
    own = 1 if any("Unwieldy" in weapon.traits for weapon in in_use) else bout[side].I
    return own + (bout.options.charge_initiative if bout.charging(side) else 0)


def _active_dice(bout: Bout[Fighter], in_use: tuple[Weapon, ...]) -> Step[tuple[int, ...]]:
    """The dice of each weapon in use. They are fixed before any attack."""
    fighter = bout[bout.active]
    extra = number_of(in_use[0].traits, "Paired") + (bout.options.charge_bonus if bout.charge else 0)

    def share_out(attacks: int, has_skills: bool) -> tuple[int, ...]:
        skills = fighter.skills if has_skills else ()
        primary, secondary = attacks + extra + ("Berserker" in skills), 1 + ("Two-weapon Fighter" in skills)
        dice = zip(in_use, (primary, secondary), strict=False)
        return tuple(1 if "Light" in weapon.traits else number for weapon, number in dice)

    skilled = look(bout.active, lambda now: now.has_skills)
    return skilled.then(lambda has_skills: _attacks_stat(bout).then(lambda attacks: share_out(attacks, has_skills)))


def _attacks_stat(bout: Bout[Fighter]) -> Step[int]:
    usual = bout[bout.active].A
    if "Combat Chems" not in bout[bout.active].skills:
        return say(bout.active, "charges" if bout.charge else "activates", usual)
    results = (1, usual + 1, usual + 2, usual + 2, usual + 3, usual + 3)
    told = say(bout.active, f"{'charges' if bout.charge else 'activates'}, and takes Combat Chems")
    return told.before(die("Combat Chems", results, "Attacks {}".format))


@effect
def _attacks(
    target: Side, ws: int, arms: tuple[tuple[str, Blow], ...], dice: tuple[int, ...], body: Body
) -> Step[None]:
    """All of one fighter's dice, Primary weapon first."""
    steps: list[Step[None]] = []
    for (name, blow), number in zip(arms, dice, strict=True):
        steps.append(say(target.other, f"attacks with {number} {'die' if number == 1 else 'dice'}", detail=name))
        steps.append(attack_dice(target, ws, blow, body, number))
    return in_order(*steps)


RULESET = Ruleset(
    name="necromunda-2026",
    game=GAME,
    exchange=exchange,
    title="2026 rules",
    summary="The higher Initiative strikes first. The active fighter makes all its attacks, and the other only one.",
    author="Games Workshop",
    source="a fan transcription of Necromunda Skirmish",
    evidence="transcription",
    colour="#AA4499",
    declared=(
        charge_bonus(1, "extra dice for the charger's Primary weapon"),
        Option("charge_initiative", 2, Whole(0, 10), "extra Initiative for the charger", search=(0, 1, 2)),
    ),
    rulings=(
        "The Primary weapon is the first listed, where the book lets the player choose.",
        "A fighter takes its Combat Chems whenever it is active. On a 1 its A is 1, and it keeps its bonus dice.",
        "Dice are resolved one at a time, Primary first, so a target loses Iron Jaw and Dodge from the die after the "
        "one that takes its last Wound.",
        "Iron Jaw goes by a weapon's listed AP, whatever Rending does later. A save listed as 2+ counts as 3+.",
        "The striker always keeps the worst Injury die.",
    ),
)
