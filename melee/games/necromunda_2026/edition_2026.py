"""`necromunda-2026`: Initiative sets the order, and the fighter who is not activating gets one attack back."""

from melee import steps
from melee.games.necromunda_2026 import Fighter, cards
from melee.games.necromunda_2026.activation import lost_its_skills
from melee.games.necromunda_2026.crowd import split_the_dice
from melee.games.necromunda_2026.strikes import PARTS, at_once, by_initiative, pool, strikes
from melee.steps import ATTACKER, DEFENDER, SIDES, Bout, Step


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
    parts=PARTS,
    crowd=split_the_dice,
    rulings=(
        "The Primary weapon is the first listed and the Secondary the next, where the book lets the player choose. "
        "Additional Attacks come last. After a Single Shot the next weapon moves up.",
        "A fighter takes its Combat Chems whenever it is active. On a 1 its A is 1, and it keeps its bonus dice.",
        "Dice are resolved one at a time, Primary first, so a target loses Iron Jaw and Dodge from the die after the "
        "one that takes its last Wound. A fighter that falls to its own Unstable weapon still rolls the rest.",
        "Iron Jaw goes by a weapon's AP before any Rending. A save listed as 2+ counts as 3+.",
        "The striker always keeps the worst Injury die.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """The higher Initiative strikes first. The active fighter makes all its attacks, and the other only one."""
    found = strikes(bout, pool(bout))

    def if_both_stand(step: int) -> Step[None]:
        skills_lost = steps.together(*(lost_its_skills(bout, side) for side in SIDES))
        blows = skills_lost.then(lambda injured: at_once(bout, found, step, injured))
        return steps.if_standing(ATTACKER, steps.if_standing(DEFENDER, blows))

    first, *later = by_initiative(found)
    return steps.in_order(_who_is_first(bout), at_once(bout, found, first, (False, False)), *map(if_both_stand, later))


def _who_is_first(bout: Bout[Fighter]) -> Step[None]:
    a, b = (bout.parts.initiative(bout, side) for side in SIDES)
    if a == b:
        return steps.say(None, f"Initiative is {a} each, so both attack, even if they go down")
    first = ATTACKER if a > b else DEFENDER
    return steps.say(first, "strikes first", detail=f"Initiative {max(a, b)} against {min(a, b)}")
