"""What the two rulesets share."""

from melee import steps
from melee.engine import ATTACKER, change
from melee.games.mechwarrior import cards
from melee.games.mechwarrior.fighter import TRAITS, Condition, Fighter, Harm, fatigue_gained, harmed, is_hurt
from melee.games.mechwarrior.options import ASSUMED, CHARGE

CAVEAT = "MechWarrior's base rules are our assumption: we could not read the rulebook, and the printed game may differ."


steps.game(
    "mechwarrior",
    title="MechWarrior (3rd edition RPG)",
    charge_bonus=CHARGE,
    options=ASSUMED,
    attacks="dice",
    skill="skill",
    charted={"A": range(1, 5), "WS": range(6)},
    lanes=(),
    lost=fatigue_gained,
    start=lambda fighter: Condition(armed=bool(fighter.weapons)),
    damage=lambda bout, side, points: change(side, harmed, Harm(fatigue=points), bout[side].WIL),
    built_in=TRAITS,
    actives=lambda first: (ATTACKER,),
    hurt=is_hurt,
    standing=(lambda fighter: {"fatigue": range(2 * fighter.WIL + 1)}),
    fixed=("WIL",),
    baseline="mechwarrior-base",
    plain="Street thug",
    card=cards.each_attack,
    rulings=(
        "We could not read the rulebook. The printed record sheet gives the Fatigue limit and penalty, the Wound "
        "Values and the critical hit, and a review gives the 2d10 checks and the D6 damage. The rest of the base rules "
        "is our assumption, and the shipped fighters and weapons are invented.",
        "One exchange is one round: both roll 2d10 + Tactics for initiative, and each takes a turn. A prone fighter "
        "spends its turn standing up.",
        "An attack hits if 2d10 + skill reaches the target number, which rises by 1 for each Fatigue above WIL. A "
        "natural 2 misses and a natural 20 hits.",
        "Damage is the weapon's D6s plus STR (none for a fired weapon), less what the armour stops. The five levels of "
        "wound give 1, 2, 4, 8 and 16 Fatigue, and from Serious up they cause a Knockout test and a Knockdown test.",
        "The printed game tracks wounds apart from Fatigue, and we use one track. A fighter is down when its Fatigue "
        "is above twice its WIL or it fails a Knockout test, and hurt when it has any Fatigue, its own costs included.",
        "Everyone attacks once a round, so in a sweep A is the weapon's damage dice, and WS is the close combat skill.",
    ),
)(Fighter)
