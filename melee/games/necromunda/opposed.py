"""`opposed`: Rule #3. The opposed roll of 1995, on today's fighters."""

from typing import Any

from melee.engine import ATTACKER, DEFENDER, SIDES, Side, Step, effect, in_order, say
from melee.games.necromunda import arms
from melee.games.necromunda.arms import Arm
from melee.games.necromunda.attack import one_hit
from melee.games.necromunda.damage import Body
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.game import ARTICLE, GAME, SITUATION
from melee.games.necromunda.pool import dice_without_charge_bonus
from melee.games.opposed_roll import Terms, opposed_roll
from melee.games.options import charge_bonus
from melee.games.ruleset import Bout, Ruleset


def exchange(bout: Bout[Fighter]) -> Step[None]:
    a, b = bout.fighters
    guards = arms.guard(a), arms.guard(b)
    terms = Terms(
        lead=b.WS - a.WS + (bout.options.charge_bonus if bout.charge else 0),
        tie=(a.initiative < b.initiative) - (a.initiative > b.initiative),
        parries=(guards[0].parries + guards[0].power_parries, guards[1].parries + guards[1].power_parries),
    )
    weapons = [tuple(arms.arm(bout, side, weapon) for weapon in bout[side].in_hand or (None,)) for side in SIDES]
    bodies = [arms.body(bout, side) for side in SIDES]

    def land(hits: int) -> Step[None]:
        winner, loser = (ATTACKER, DEFENDER) if hits > 0 else (DEFENDER, ATTACKER)
        return _alternate(loser, bodies[loser], weapons[winner], "Crushing Blow" in bout[winner].skills, abs(hits))

    dice = dice_without_charge_bonus(bout, ATTACKER), dice_without_charge_bonus(bout, DEFENDER)
    return in_order(*(_bonus(bout, side) for side in SIDES), opposed_roll(dice, terms).then(land))


def _bonus(bout: Bout[Fighter], side: Side) -> Step[None]:
    """Tells what a side adds to its dice."""
    skill, charge = 7 - bout[side].WS, bout.options.charge_bonus if bout.charging(side) else 0

    def text() -> str:
        reasons = f"{skill} for WS {bout[side].WS}+" + f", {charge} for the charge" * bool(charge)
        return f"adds {skill + charge} to its highest die: {reasons}"

    return say(side, text)


@effect
def _alternate(target: Side, body: Body, weapons: tuple[Arm, ...], crushing_blow: bool, hits: int) -> Any:
    """The hits alternate between the winner's weapons."""
    if not hits:
        return None
    last = weapons[(hits - 1) % len(weapons)]
    if crushing_blow and hits == next((place for place, arm in enumerate(weapons, 1) if not arm.sidearm), 0):
        last = last.crushing()
    return _alternate(target, body, weapons, crushing_blow, hits - 1).before(one_hit(target, body, last, False))


RULESET = Ruleset(
    name="opposed",
    game=GAME,
    exchange=exchange,
    title="Opposed roll",
    summary="Rule #3, the roll of 1995. Both add their skill to their best die. The winner lands the gap as hits.",
    author="Games Workshop (1995), proposed by Minowar",
    source=f"Rule #3 of {ARTICLE}",
    evidence="our adaptation",
    colour="#44AA99",
    order=3,
    declared=(charge_bonus(1, "added to the charger's score", adds_dice=False), *SITUATION),
    steps=("work out a score", "criticals and fumbles", "the margin as hits", "parry the highest die"),
    rulings=(
        "Today's WS becomes a score of 7 less the target number. Equal scores give the better Initiative one hit.",
        "Parries cancel one for one. A fighter uses one whenever it would take hits as the dice stand.",
        "The hits alternate between the winner's weapons, Sidearms included. Crushing Blow takes the first other hit.",
        "There is no roll to hit, so these do nothing: accuracy, Power, Shock, Master-crafted, Step Aside, "
        "Counter-attack, Disarm, Entangle, and the modifiers to hit from a Jump Booster or a charge from behind.",
        "There is no reaction, so a Scrap Shield does nothing.",
    ),
)
