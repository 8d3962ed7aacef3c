"""How a Kill Team fight is set up, and what it leaves out."""

from melee.engine import change
from melee.games.kill_team import cards
from melee.games.kill_team.fighter import IDLE_TRAITS, TRAITS, Condition, Fighter, struck
from melee.games.kill_team.reading import RosterReading
from melee.games.options import as_options, charge_bonus
from melee.games.ruleset import Game

GAME = Game(
    name="kill-team",
    title="Kill Team (2024)",
    order=3,
    fighter=Fighter,
    start=lambda fighter: Condition(fighter.W, fighter.W),
    damage=lambda bout, side, points: change(side, struck, points),
    options=as_options({"charge_bonus": charge_bonus(0, "extra dice for the attacker in the first exchange")}),
    built_in=TRAITS,
    idle=IDLE_TRAITS,
    standing=lambda fighter: {"wounds": range(1, fighter.W + 1)},
    lanes=("A", "WS", "charge_bonus"),
    fixed=("W",),
    attacks=range(1, 7),
    skills=range(6, 1, -1),
    card=cards.WOUNDS,
    reading=RosterReading,
    rulings=(
        "The rules and profiles come from fan copies of the core rules and their commentary, not the printed book.",
        "An exchange is one Fight action. The attacker is active in the first, and then the active fighter alternates.",
        "Left out: assists, ploys, equipment, and the abilities of teams and operatives.",
    ),
)
