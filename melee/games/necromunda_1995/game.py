"""The game of 1995: how a fight is set up, and what is left out."""

from melee.engine import ATTACKER
from melee.games.necromunda_1995 import cards
from melee.games.necromunda_1995.damage import Condition, damage, to_wound
from melee.games.necromunda_1995.fighter import SKILLS, TRAITS, Fighter
from melee.games.options import as_options, charge_bonus
from melee.games.ruleset import Game

GAME = Game(
    name="necromunda-1995",
    title="Necromunda (1995)",
    order=1,
    fighter=Fighter,
    start=lambda fighter: Condition(fighter.W),
    damage=damage,
    options=as_options({"charge_bonus": charge_bonus(1, "added to the charger's score", adds_dice=False)}),
    built_in=(*TRAITS, *SKILLS),
    actives=lambda first: (ATTACKER,),  # whose turn it is makes no difference
    standing=lambda fighter: {"wounds": range(fighter.W + 1), "flesh_wounds": range(max(fighter.WS, fighter.BS, 1))},
    parts={"wound_table": to_wound},
    fixed=("W",),
    attacks=range(1, 7),
    skills=range(2, 7),
    card=cards.EACH_HIT,
    rulings=(
        "We have not read the 1995 chapter. The roll comes from parts of the Underhive reprint, the wound chart from "
        "a fan reference sheet, weapons and skills from BSData's fan file, and parries from a transcription of "
        "Warhammer 40,000, 2nd edition. The fan Community Edition is not used.",
        "These points are from memory and unchecked: the knife, the save modifier by Strength, the hit that "
        "Initiative wins on a tie, hits alternating between weapons, WS stopping at 0, going down once WS and BS are "
        "both 0, and a downed fighter being taken out of action.",
        "Nobody breaks off or tests its nerve, and there is no height or obstacle. Pistols never run out.",
        "Every weapon listed is in hand. List only one for a fighter with a two-handed weapon, or with a gun bigger "
        "than a pistol.",
    ),
)
