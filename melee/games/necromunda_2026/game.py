"""The game of 2026: how a fight is set up, and what is left out."""

from melee.engine import change
from melee.games.necromunda_2026 import cards
from melee.games.necromunda_2026.damage import Condition, suffer, to_wound
from melee.games.necromunda_2026.fighter import GEAR, IDLE_TRAITS, SKILLS, TRAITS, Fighter
from melee.games.necromunda_2026.reading import CardReading
from melee.games.options import as_options, charge_bonus
from melee.games.ruleset import Game

GAME = Game(
    name="necromunda-2026",
    title="Necromunda (2026)",
    order=2,
    fighter=Fighter,
    start=lambda fighter: Condition(fighter.W),
    damage=lambda bout, side, points: change(side, suffer, points, 1),
    options=as_options({"charge_bonus": charge_bonus(1, "extra dice for the charger's Primary weapon")}),
    built_in=(*TRAITS, *IDLE_TRAITS, *SKILLS, *GEAR),
    standing=lambda fighter: {"wounds": range(fighter.W + 1)},
    parts={"wound_table": to_wound},
    fixed=("W",),
    attacks=range(1, 7),
    skills=range(6, 1, -1),
    lanes=("WS",),
    card=cards.EACH_HIT,
    reading=CardReading,
    rulings=(
        "The 2026 rules and profiles come from one fan transcription, dmitrriykriv/necromunda-digital, not the printed "
        "books. A separate fan calculator, Seewhy3160/necromunda-n26-attack-simulator, agrees on the hit, save and "
        "Injury rolls. The order of striking and the single reply rest on the transcription alone.",
        "The first exchange is the attacker's charge. After it the active fighter alternates, where the game rolls for "
        "priority each round. Nobody retreats, the charger can see its target, and pistols never run out.",
        "The fight ends once anyone is down. There is no coup de grâce, which takes an action of its own.",
    ),
)
