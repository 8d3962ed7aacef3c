"""`opposed`: Rule #3. The opposed roll of 1995, on today's fighters."""

from melee import steps
from melee.games import necromunda
from melee.games.necromunda import ARTICLE, Fighter
from melee.steps import ATTACKER, DEFENDER, Bout, Side, Step


@steps.ruleset(
    "opposed",
    game="necromunda",
    title="Opposed roll",
    author="Games Workshop (1995), proposed by Minowar",
    source=f"Rule #3 of {ARTICLE}",
    evidence="our adaptation",
    colour="#44AA99",
    learn=("work out a score", "criticals and fumbles", "the margin as hits", "parry the highest die"),
    options={"charge_bonus": steps.charge_bonus(1, "added to the charger's score", adds_dice=False)},
    rulings=(
        "Today's WS becomes a score of 7 less the target number. Equal scores give the better Initiative one hit.",
        "Parries cancel one for one. A fighter uses one whenever it would take hits as the dice stand.",
        "The hits alternate between the winner's weapons, Sidearms included. Crushing Blow takes the first other hit.",
        "There is no roll to hit, so these do nothing: accuracy, Power, Shock, Master-crafted, Step Aside, "
        "Counter-attack, Disarm, Entangle, and the modifiers to hit from a Jump Booster or a charge from behind.",
        "There is no reaction, so a Scrap Shield does nothing.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Rule #3, the roll of 1995. Both add their skill to their best die. The winner lands the gap as hits."""
    a, b = bout.fighters
    terms = necromunda.Terms(
        lead=b.WS - a.WS + (bout.options.charge_bonus if bout.charge else 0),
        tie=(a.initiative < b.initiative) - (a.initiative > b.initiative),
        parries=(necromunda.parries(a), necromunda.parries(b)),
    )
    dice = necromunda.dice_without_charge_bonus(bout, ATTACKER), necromunda.dice_without_charge_bonus(bout, DEFENDER)

    def land(hits: int) -> Step[None]:
        return steps.land_hits(bout, ATTACKER if hits > 0 else DEFENDER, abs(hits))

    return steps.in_order(bonus(bout, ATTACKER), bonus(bout, DEFENDER), necromunda.opposed_roll(dice, terms).then(land))


def bonus(bout: Bout[Fighter], side: Side) -> Step[None]:
    """Tells what a side adds to its dice."""
    skill, charge = 7 - bout[side].WS, bout.options.charge_bonus if bout.charging(side) else 0

    def text() -> str:
        for_charging = f", {charge} for the charge" if charge else ""
        return f"adds {skill + charge} to its highest die: {skill} for WS {bout[side].WS}+{for_charging}"

    return steps.say(side, text)
