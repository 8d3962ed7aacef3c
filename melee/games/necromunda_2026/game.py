"""The game of 2026: how a fight is set up, and what is left out."""

from melee import steps
from melee.engine import change
from melee.games.necromunda_2026 import cards
from melee.games.necromunda_2026.damage import Condition, suffer, to_wound
from melee.games.necromunda_2026.fighter import GEAR, IDLE_TRAITS, SKILLS, TRAITS, Fighter

steps.game(
    "necromunda-2026",
    title="Necromunda (2026)",
    charge_bonus=steps.charge_bonus(1, "extra dice for the charger's Primary weapon"),
    importer="necromunda-2026",
    charted={"A": range(1, 7), "WS": range(6, 1, -1)},
    start=lambda fighter: Condition(fighter.W),
    damage=lambda bout, side, points: change(side, suffer, points, 1),
    built_in=(*TRAITS, *IDLE_TRAITS, *SKILLS, *GEAR),
    standing=(lambda fighter: {"wounds": range(fighter.W + 1)}),
    parts={"wound_table": to_wound},
    fixed=("W",),
    lanes=("WS",),
    card=cards.EACH_HIT,
    rulings=(
        "The 2026 rules and profiles come from one fan transcription, dmitrriykriv/necromunda-digital, not the printed "
        "books. A separate fan calculator, Seewhy3160/necromunda-n26-attack-simulator, agrees on the hit, save and "
        "Injury rolls. The order of striking and the single reply rest on the transcription alone.",
        "The first exchange is the attacker's charge. After it the active fighter alternates, where the game rolls for "
        "priority each round. Nobody retreats, the charger can see its target, and pistols never run out.",
        "The fight ends once anyone is down. There is no coup de grâce, which takes an action of its own.",
    ),
)(Fighter)
