"""`initiative`: Damon Johnson's suggestion. The better Initiative strikes first, and charging improves it."""

from functools import partial
from typing import Any

from melee.engine import ATTACKER, DEFENDER, SIDES, Step, race, say
from melee.games.cells import OneOf, Whole
from melee.games.necromunda.attack import attack, land, strike_and_react, to_hit
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.game import ARTICLE, CHARGE_DICE, GAME, SITUATION
from melee.games.necromunda.pool import pool
from melee.games.options import Option
from melee.games.ruleset import Bout, Ruleset


def exchange(bout: Bout[Fighter]) -> Step[Any]:
    lead = (
        bout[DEFENDER].initiative - bout[ATTACKER].initiative + (bout.options.charge_initiative if bout.charge else 0)
    )
    if lead:
        first = ATTACKER if lead > 0 else DEFENDER
        return say(first, "has the better Initiative, and strikes first").before(strike_and_react(bout, first))
    if bout.options.ties == "active":
        return say(bout.active, "is active, and wins the tie of Initiative").before(strike_and_react(bout, bout.active))
    a, b = (pool(bout, side) for side in SIDES)
    if bout.options.ties == "simultaneous":
        return say(None, "Initiative is equal, so both land their hits").before(attack(a)).before(attack(b))
    roll_a, roll_b = (to_hit(dice, sum_faces=True).then(lambda rolled: rolled[:2]) for dice in (a, b))
    lands = (partial(land, DEFENDER, a.body, a.arms), partial(land, ATTACKER, b.body, b.arms))
    return say(None, "Initiative is equal, so the higher total of the dice lands first").before(
        race((roll_a, roll_b), lands)
    )


RULESET = Ruleset(
    name="initiative",
    game=GAME,
    exchange=exchange,
    title="Initiative",
    summary="The fighter with the better Initiative strikes first, and the other reacts. Charging improves Initiative.",
    author="Damon Johnson",
    source=f"a suggestion in {ARTICLE}",
    evidence="one paragraph, completed by us",
    colour="#DDAA33",
    order=4,
    declared=(
        CHARGE_DICE,
        Option("charge_initiative", 1, Whole(0, 10), "how much better the charger's Initiative is", search=(0, 1, 2)),
        Option(
            "ties",
            "dice",
            OneOf(("dice", "simultaneous", "active")),
            "with equal Initiative: the higher total of the dice lands first, both land, or the active fighter starts",
        ),
        *SITUATION,
    ),
    steps=("compare Initiative", "break ties"),
    rulings=(
        "The article gives the charger 1 or 2 Initiative. We take 1, for the order of striking only, even past 1+.",
        "A charger that strikes second keeps its charge bonuses.",
        "A tie settled by the dice, or fought at once, has no reaction: Counter-attack, Disarm, Entangle and a Scrap "
        "Shield do nothing in it.",
    ),
)
