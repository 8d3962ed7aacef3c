"""MechWarrior (3rd edition RPG): close combat between two characters.

These are its words beyond those in `melee.steps`.
"""

from melee.games.mechwarrior import cards
from melee.games.mechwarrior.game import CAVEAT, Fighter, Weapon
from melee.games.mechwarrior.options import DETAILS, SECTIONS, TACTICS, Manoeuvre, Tactic, idle, with_tactics
from melee.games.mechwarrior.rounds import fight_round

__all__ = [
    "CAVEAT",
    "DETAILS",
    "SECTIONS",
    "TACTICS",
    "Fighter",
    "Manoeuvre",
    "Tactic",
    "Weapon",
    "cards",
    "fight_round",
    "idle",
    "with_tactics",
]

RULESETS = ("base", "optional")
