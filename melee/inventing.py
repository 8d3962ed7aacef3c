"""What goes with `melee.invent`: its ingredients, trials on other rosters, and a file to keep."""

from melee.analysis.invention.other_rosters import robustness
from melee.analysis.invention.saving import save, source
from melee.analysis.invention.space import count_rules, ingredients
from melee.games.ingredient import ingredient

__all__ = ["count_rules", "ingredient", "ingredients", "robustness", "save", "source"]
