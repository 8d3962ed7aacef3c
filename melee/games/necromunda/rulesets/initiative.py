"""`initiative`: Damon Johnson's suggestion. The better Initiative strikes first, and charging improves it."""

from melee import steps
from melee.games import necromunda
from melee.games.necromunda import ARTICLE, Fighter, cards
from melee.steps import SIDES, Bout, Step


@steps.ruleset(
    "initiative",
    game="necromunda",
    title="Initiative",
    author="Damon Johnson",
    source=f"a suggestion in {ARTICLE}",
    evidence="one paragraph, completed by us",
    colour="#DDAA33",
    learn=("compare Initiative", "break ties"),
    card=cards.initiative,
    card_traits=cards.initiative_traits,
    options={
        "charge_initiative": steps.option(
            range(11), "how much better the charger's Initiative is", default=1, search=[0, 1, 2]
        ),
        "ties": steps.option(
            ["dice", "simultaneous", "active"],
            "with equal Initiative: the higher total of the dice lands first, both land, or the active fighter starts",
        ),
    },
    parts={"order": necromunda.by_initiative},
    leaves_out=(),
    rulings=(
        "The article gives the charger 1 or 2 Initiative. We take 1, for the order of striking only, even past 1+.",
        "A charger that strikes second keeps its charge bonuses.",
        "A tie settled by the dice, or fought at once, has no reaction: Counter-attack, Disarm, Entangle and a Scrap "
        "Shield do nothing in it.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """The fighter with the better Initiative strikes first, and the other reacts. Charging improves Initiative."""
    return necromunda.in_turn(bout, lambda first: steps.strike_and_react(bout, first), lambda: tied(bout))


def tied(bout: Bout[Fighter]) -> Step[None]:
    if bout.options.ties == "active":
        told = steps.say(bout.active, "is active, and wins the tie of Initiative")
        return steps.in_order(told, steps.strike_and_react(bout, bout.active))
    pools = [steps.pool(bout, side) for side in SIDES]
    if bout.options.ties == "simultaneous":
        told = steps.say(None, "Initiative is equal, so both land their hits")
        return steps.in_order(told, *map(steps.attack, pools))
    told = steps.say(None, "Initiative is equal, so the higher total of the dice lands first")
    return steps.in_order(told, necromunda.by_total(*pools))
