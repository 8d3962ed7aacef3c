"""Checks of a notebook's parameters. Each gives the value as it was read, or refuses it by name. None solves a fight.

`melee report` runs a cell that is tagged `checks` before it starts any kernel.
"""

from melee.ask.fights import length as exchanges
from melee.ask.fights import one_of, whole, yes_no
from melee.engine.errors import about
from melee.present.parameters import (
    field,
    fighter,
    fighters,
    game,
    option_values,
    roster,
    ruleset,
    rulesets,
    several,
    stats,
    usual_stats,
    vary,
)

__all__ = [
    "about",
    "exchanges",
    "field",
    "fighter",
    "fighters",
    "game",
    "one_of",
    "option_values",
    "roster",
    "ruleset",
    "rulesets",
    "several",
    "stats",
    "usual_stats",
    "vary",
    "whole",
    "yes_no",
]
