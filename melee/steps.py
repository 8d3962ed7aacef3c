"""What house rules are written with. `docs/house-rules.md` explains each name."""

from melee.engine import ATTACKER, DEFENDER, chance, say, together
from melee.engine.dice import faces as dice
from melee.games.necromunda.attack import strike_and_react
from melee.games.necromunda.house_rules import house_rule, skill, trait
from melee.games.necromunda.house_steps import (
    attack,
    choose,
    highest_first,
    if_standing,
    in_order,
    land,
    parry,
    pool,
    roll,
)

__all__ = [
    "ATTACKER",
    "DEFENDER",
    "attack",
    "chance",
    "choose",
    "dice",
    "highest_first",
    "house_rule",
    "if_standing",
    "in_order",
    "land",
    "parry",
    "pool",
    "roll",
    "say",
    "skill",
    "strike_and_react",
    "together",
    "trait",
]
