"""`necromunda-2026`: Initiative sets the order, and the fighter who is not activating gets one attack back."""

from melee import steps
from melee.games.necromunda_2026 import Fighter, Weapon, attack, cards, number_of
from melee.steps import ATTACKER, DEFENDER, SIDES, Bout, Side, Step


@steps.ruleset(
    "necromunda-2026",
    game="necromunda-2026",
    title="2026 rules",
    author="Games Workshop",
    source="a fan transcription of Necromunda Skirmish",
    evidence="transcription",
    colour="#AA4499",
    learn=(),
    card=cards.edition_2026,
    card_traits=cards.TRAITS,
    options={
        "charge_initiative": steps.option(range(11), "extra Initiative for the charger", default=2, search=[0, 1, 2])
    },
    parts={"reply_dice": lambda bout: 1},
    rulings=(
        "The Primary weapon is the first listed, where the book lets the player choose.",
        "A fighter takes its Combat Chems whenever it is active. On a 1 its A is 1, and it keeps its bonus dice.",
        "Dice are resolved one at a time, Primary first, so a target loses Iron Jaw and Dodge from the die after the "
        "one that takes its last Wound.",
        "Iron Jaw goes by a weapon's listed AP, whatever Rending does later. A save listed as 2+ counts as 3+.",
        "The striker always keeps the worst Injury die.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """The higher Initiative strikes first. The active fighter makes all its attacks, and the other only one."""
    in_use = [bout[side].in_use(side == bout.active) for side in SIDES]
    initiative = [initiative_of(bout, side, in_use[side]) for side in SIDES]

    def fight(active_dice: tuple[int, ...]) -> Step[None]:
        def attacks(side: Side) -> Step[None]:
            return attack(bout, side, active_dice if side == bout.active else [bout.parts.reply_dice(bout)])

        if initiative[ATTACKER] == initiative[DEFENDER]:
            level = steps.say(None, f"Initiative is {initiative[ATTACKER]} each, so both attack, even if they go down")
            return steps.in_order(level, attacks(bout.active), attacks(bout.passive))
        first = ATTACKER if initiative[ATTACKER] > initiative[DEFENDER] else DEFENDER
        faster = steps.say(
            first, "strikes first", detail=f"Initiative {initiative[first]} against {initiative[first.other]}"
        )
        reply = steps.if_standing(first.other, attacks(first.other))
        return steps.in_order(faster, attacks(first), reply)

    return dice_of_the_active(bout, in_use[bout.active]).then(fight)


def initiative_of(bout: Bout[Fighter], side: Side, in_use: tuple[Weapon, ...]) -> int:
    own = 1 if any("Unwieldy" in weapon.traits for weapon in in_use) else bout[side].I
    return own + (bout.options.charge_initiative if bout.charging(side) else 0)


def dice_of_the_active(bout: Bout[Fighter], in_use: tuple[Weapon, ...]) -> Step[tuple[int, ...]]:
    """The dice of each weapon in use. They are fixed before any attack."""
    fighter = bout[bout.active]
    extra = number_of(in_use[0].traits, "Paired") + (bout.options.charge_bonus if bout.charge else 0)

    def share_out(attacks: int, has_skills: bool) -> tuple[int, ...]:
        skills = fighter.skills if has_skills else ()
        primary, secondary = attacks + extra + ("Berserker" in skills), 1 + ("Two-weapon Fighter" in skills)
        dice = zip(in_use, (primary, secondary), strict=False)
        return tuple(1 if "Light" in weapon.traits else number for weapon, number in dice)

    skilled = steps.look(bout.active, lambda now: now.has_skills)
    return skilled.then(lambda has_skills: attacks_stat(bout).then(lambda attacks: share_out(attacks, has_skills)))


def attacks_stat(bout: Bout[Fighter]) -> Step[int]:
    usual = bout[bout.active].A
    if "Combat Chems" not in bout[bout.active].skills:
        return steps.say(bout.active, "charges" if bout.charge else "activates", usual)
    results = (1, usual + 1, usual + 2, usual + 2, usual + 3, usual + 3)
    told = steps.say(bout.active, f"{'charges' if bout.charge else 'activates'}, and takes Combat Chems")
    return told.before(steps.die("Combat Chems", results, "Attacks {}".format))
