"""Necromunda with the fighters of 2023. These are its words beyond those in `melee.steps`."""

from melee.games.necromunda import cards
from melee.games.necromunda.arms import Arm, from_behind, parries
from melee.games.necromunda.attacks import Aftermath, hinder, reaction, strike, strike_and_react
from melee.games.necromunda.brawl import all_at_once
from melee.games.necromunda.crowd import assists
from melee.games.necromunda.damage import INJURY_DICE, to_wound
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.game import ARTICLE
from melee.games.necromunda.hits import attack, by_total, highest_first, land, land_hits, parry, pool, roll
from melee.games.necromunda.pools import Pool, dice_without_charge_bonus
from melee.games.necromunda.turn_taking import (
    DUEL_OPTIONS,
    active_first,
    by_initiative,
    critical_arm,
    critical_pools,
    in_turn,
    strike_or_block,
)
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
    "all_at_once",
    "assists",
    "attack",
    "by_initiative",
    "by_total",
    "cards",
    "critical_arm",
    "critical_pools",
    "dice_without_charge_bonus",
    "from_behind",
    "highest_first",
    "hinder",
    "in_turn",
    "land",
    "land_hits",
    "opposed_roll",
    "parries",
    "parry",
    "pool",
    "reaction",
    "roll",
    "strike",
    "strike_and_react",
    "strike_or_block",
    "to_wound",
]

RULESETS = (
    "rulesets.edition_2023",
    "rulesets.two_at_a_time",
    "rulesets.showdown",
    "rulesets.batches",
    "rulesets.opposed",
    "rulesets.initiative",
    "rulesets.kill_team_port",
)
