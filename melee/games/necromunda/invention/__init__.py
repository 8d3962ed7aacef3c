"""What `melee.invent` builds Necromunda rules from: the 2023 rule in parts, and ingredients to replace them."""

from melee.games.necromunda.invention.in_parts import exchange as IN_PARTS
from melee.games.necromunda.invention.ingredients import INGREDIENTS

__all__ = ["INGREDIENTS", "IN_PARTS"]
