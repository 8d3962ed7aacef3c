"""`opposed`: Rule #3. The opposed roll of 1995, on today's fighters."""

from melee import steps
from melee.games import necromunda
from melee.games.necromunda import ARTICLE, Fighter, cards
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
    card=cards.opposed,
    card_traits=cards.OPPOSED_TRAITS,
    options={"charge_bonus": steps.charge_bonus(1, "added to the charger's score", adds_dice=False)},
    leaves_out=(),
    models=("Master-crafted", "Power", "Shock", "Sidearm", "Step Aside"),
    rulings=(
        "Today's WS becomes a score of 7 less the target number. Equal scores give the better Initiative one hit.",
        "Parries cancel one for one. A fighter uses one whenever it would take hits as the dice stand.",
        "The hits alternate between the winner's weapons, Sidearms included. Crushing Blow takes the first other hit.",
        "There is no roll to hit, so these do nothing: accuracy, Power, Shock, Master-crafted, Step Aside, "
        "Counter-attack, Disarm, Entangle, and the modifiers to hit from a Jump Booster or a charge from behind.",
        "There is no reaction, so a Scrap Shield does nothing. An extra arm's die counts, but not its Rending.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Rule #3, the roll of 1995. Both add their skill to their best die. The winner lands the gap as hits."""
    a, b = bout.fighters
    terms = necromunda.Terms(
        lead=added(bout, ATTACKER) - added(bout, DEFENDER),
        tie=(a.initiative < b.initiative) - (a.initiative > b.initiative),
        parries=(necromunda.parries(a), necromunda.parries(b)),
        defender_adds=added(bout, DEFENDER),
    )
    dice = necromunda.dice_without_charge_bonus(bout, ATTACKER), necromunda.dice_without_charge_bonus(bout, DEFENDER)

    def land(hits: int) -> Step[None]:
        return steps.land_hits(bout, ATTACKER if hits > 0 else DEFENDER, abs(hits))

    return steps.in_order(bonus(bout, ATTACKER), bonus(bout, DEFENDER), necromunda.opposed_roll(dice, terms).then(land))


def added(bout: Bout[Fighter], side: Side) -> int:
    """What a side adds to its highest die."""
    charge = bout.options.charge_bonus if bout.charging(side) else 0
    return 7 - bout[side].WS + charge + necromunda.assists(bout, side)


def bonus(bout: Bout[Fighter], side: Side) -> Step[None]:
    """Tells that, with the reasons."""

    def text() -> str:
        reasons = [f"{7 - bout[side].WS} for WS {bout[side].WS}+"]
        if bout.charging(side) and bout.options.charge_bonus:
            reasons.append(f"{bout.options.charge_bonus} for the charge")
        if necromunda.assists(bout, side):
            reasons.append(f"{necromunda.assists(bout, side)} for assists")
        return f"adds {added(bout, side)} to its highest die: {', '.join(reasons)}"

    return steps.say(side, text)
