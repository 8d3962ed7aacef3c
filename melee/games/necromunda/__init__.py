"""Necromunda with the fighters of 2023. These are its words beyond those in `melee.steps`."""

from melee.games.necromunda import cards
from melee.games.necromunda.arms import Arm, from_behind, parries
from melee.games.necromunda.attacks import Aftermath, hinder, reaction, strike
from melee.games.necromunda.crowd import assists
from melee.games.necromunda.damage import INJURY_DICE, to_wound
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.game import ARTICLE
from melee.games.necromunda.hits import by_total
from melee.games.necromunda.order import active_first, by_initiative, in_turn
from melee.games.necromunda.pools import Pool, dice_without_charge_bonus
from melee.games.necromunda.turn_taking import DUEL_OPTIONS, critical_arm, critical_pools, strike_or_block
from melee.games.opposed_roll import Terms, opposed_roll

__all__ = [
    "ARTICLE",
    "DUEL_OPTIONS",
    "INJURY_DICE",
    "Aftermath",
    "Arm",
    "Fighter",
    "Pool",
    "Terms",
    "Weapon",
    "active_first",
    "assists",
    "by_initiative",
    "by_total",
    "cards",
    "critical_arm",
    "critical_pools",
    "dice_without_charge_bonus",
    "from_behind",
    "hinder",
    "in_turn",
    "opposed_roll",
    "parries",
    "reaction",
    "strike",
    "strike_or_block",
    "to_wound",
]
