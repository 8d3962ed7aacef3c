"""Kill Team (2024): the Fight action. These are its words beyond those in `melee.steps`."""

from melee.games.kill_team import cards
from melee.games.kill_team.game import HITS, Fighter, Weapon, marks, moves, roll

__all__ = ["HITS", "Fighter", "Weapon", "cards", "marks", "moves", "roll"]

RULESETS = ("fight_action",)
