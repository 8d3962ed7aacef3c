"""Kill Team (2024): the Fight action. These are its words beyond those in `melee.steps`."""

from melee.games.kill_team import cards
from melee.games.kill_team.fighter import Fighter, Weapon
from melee.games.kill_team.moves import HITS, marks, moves
from melee.games.kill_team.rolling import roll

__all__ = ["HITS", "Fighter", "Weapon", "cards", "marks", "moves", "roll"]
