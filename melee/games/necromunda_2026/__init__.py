"""Necromunda in the 2026 edition, Necromunda Skirmish. These are its words beyond those in `melee.steps`."""

from melee.games.cells import number_of
from melee.games.necromunda_2026 import cards
from melee.games.necromunda_2026.attacks import attack
from melee.games.necromunda_2026.fighter import Fighter, Weapon

__all__ = ["Fighter", "Weapon", "attack", "cards", "number_of"]
