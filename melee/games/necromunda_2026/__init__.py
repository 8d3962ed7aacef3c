"""Necromunda in the 2026 edition, Necromunda Skirmish. These are its words beyond those in `melee.steps`."""

from melee.games.cells import number_of
from melee.games.necromunda_2026.damage import Blow, Body, attack_dice, blow_of, body_of
from melee.games.necromunda_2026.fighter import Fighter, Weapon

__all__ = ["Blow", "Body", "Fighter", "Weapon", "attack_dice", "blow_of", "body_of", "number_of"]
