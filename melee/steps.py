"""The rule language, in which every shipped game and ruleset is written. `docs/rule-language.md` explains each name.

The words of one game are in its own package, such as `melee.games.space_hulk`. Necromunda's commonest are here too.
"""

import importlib
from typing import TYPE_CHECKING, Any

from melee.engine import (
    ATTACKER,
    DEFENDER,
    SIDES,
    Hand,
    Hit,
    Move,
    Side,
    Step,
    Take,
    Turns,
    acts,
    become,
    chance,
    change,
    choose,
    count,
    dice,
    die,
    effect,
    highest,
    if_standing,
    in_order,
    look,
    opposed,
    passes,
    pick,
    race,
    recall,
    remember,
    say,
    secret_choice,
    spend,
    step,
    strike_or_block,
    successes,
    together,
    total,
    while_standing,
)
from melee.engine.errors import unknown
from melee.model.cells import Cell, number_of
from melee.model.declare import derive, house_rule, latest, ruleset, skill, trait
from melee.model.game import carries, game, health, number, one_of, roll_needed, strength, weapon, yes_no
from melee.model.ingredient import ingredient
from melee.model.options import Values, charge_bonus, option, play_options
from melee.model.profiles import Fighter, Weapon, column
from melee.model.ruleset import Bout, Game, Ruleset
from melee.model.setting_up import damage
from melee.model.unlocks import Activation, Approach, Crowd, Kit, Parts
from melee.model.wording import counted

if TYPE_CHECKING:
    from melee.games.necromunda.attacks import strike_and_react
    from melee.games.necromunda.hits import attack, highest_first, land, land_hits, parry, pool, roll

__all__ = [
    "ATTACKER",
    "DEFENDER",
    "SIDES",
    "Activation",
    "Approach",
    "Bout",
    "Cell",
    "Crowd",
    "Fighter",
    "Game",
    "Hand",
    "Hit",
    "Kit",
    "Move",
    "Parts",
    "Ruleset",
    "Side",
    "Step",
    "Take",
    "Turns",
    "Values",
    "Weapon",
    "acts",
    "attack",
    "become",
    "carries",
    "chance",
    "change",
    "charge_bonus",
    "choose",
    "column",
    "count",
    "counted",
    "damage",
    "derive",
    "dice",
    "die",
    "effect",
    "game",
    "health",
    "highest",
    "highest_first",
    "house_rule",
    "if_standing",
    "in_order",
    "ingredient",
    "land",
    "land_hits",
    "latest",
    "look",
    "number",
    "number_of",
    "one_of",
    "opposed",
    "option",
    "parry",
    "passes",
    "pick",
    "play_options",
    "pool",
    "race",
    "recall",
    "remember",
    "roll",
    "roll_needed",
    "ruleset",
    "say",
    "secret_choice",
    "skill",
    "spend",
    "step",
    "strength",
    "strike_and_react",
    "strike_or_block",
    "successes",
    "together",
    "total",
    "trait",
    "weapon",
    "while_standing",
    "yes_no",
]


def __getattr__(name: str) -> Any:
    """Games import this module, so the default game's words are fetched when they are first used."""
    if name not in __all__:
        raise AttributeError(unknown("word of melee.steps", name, __all__))
    globals()[name] = getattr(importlib.import_module("melee.games.necromunda"), name)
    return globals()[name]
