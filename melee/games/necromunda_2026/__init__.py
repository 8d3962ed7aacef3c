"""Necromunda in the 2026 edition, Necromunda Skirmish. These are its words beyond those in `melee.steps`."""

from melee.games.necromunda_2026 import cards, game  # noqa: F401
from melee.games.necromunda_2026.attacks import attack
from melee.games.necromunda_2026.fighter import Fighter, Weapon
from melee.model.cells import number_of

__all__ = ["Fighter", "Weapon", "attack", "cards", "number_of"]

RULESETS = ("edition_2026",)
