"""What weapons and armour are worth in close combat, in Necromunda."""

from melee.games.necromunda.analysis.loadouts import COMMON_KIT, RULINGS, allowed_items, by_item, loadouts

__all__ = ["COMMON_KIT", "RULINGS", "allowed_items", "by_item", "loadouts"]
