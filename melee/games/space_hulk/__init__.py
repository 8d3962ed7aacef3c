"""Space Hulk: one close assault, in the first edition, the third, and the fan-made XT.

These are its words beyond those in `melee.steps`.
"""

from melee.games.space_hulk import cards
from melee.games.space_hulk.assault import assault
from melee.games.space_hulk.building import Build, Dice, add_up, climb
from melee.games.space_hulk.fighter import Fighter, Weapon
from melee.games.space_hulk.game import ARTICLE, PLAYS, options_using

__all__ = [
    "ARTICLE",
    "PLAYS",
    "Build",
    "Dice",
    "Fighter",
    "Weapon",
    "add_up",
    "assault",
    "cards",
    "climb",
    "options_using",
]

RULESETS = ("edition_1", "edition_3", "xt")
