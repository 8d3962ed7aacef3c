"""What weapons and armour are worth in close combat. The constants are Necromunda's."""

from melee.ask.loadouts import allowed_items, by_item, loadouts, rulings
from melee.games.necromunda.kit import COMMON_KIT, Armoury

__all__ = ["COMMON_KIT", "RULINGS", "allowed_items", "by_item", "loadouts"]
RULINGS = rulings(Armoury())
