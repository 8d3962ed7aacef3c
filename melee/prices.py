"""What weapons and armour are worth in close combat. `COMMON_KIT` is Necromunda's."""

from melee.ask.loadouts import allowed_items, by_item, kit_of, loadouts
from melee.games.necromunda.kit import COMMON_KIT

__all__ = ["COMMON_KIT", "allowed_items", "by_item", "kit_of", "loadouts"]
