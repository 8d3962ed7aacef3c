"""What goes with `melee.invent`: its ingredients, trials on other rosters, and a file to keep."""

from melee.design.invent import robustness
from melee.design.recipes import count_rules, ingredients
from melee.design.saving import save, source
from melee.model.ingredient import ingredient

__all__ = ["count_rules", "ingredient", "ingredients", "robustness", "save", "source"]
