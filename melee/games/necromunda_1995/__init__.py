"""Necromunda as first printed, in 1995. These are its words beyond those in `melee.steps`."""

from melee.games.necromunda_1995 import cards
from melee.games.necromunda_1995.game import Fighter, Weapon, hit_of, land
from melee.games.opposed_roll import Terms, opposed_roll

__all__ = ["Fighter", "Terms", "Weapon", "cards", "hit_of", "land", "opposed_roll"]

RULESETS = ("edition_1995",)
