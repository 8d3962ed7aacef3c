"""Checks of a notebook's parameters. Each gives the value as it was read, or refuses it by name. None solves a fight.

`melee report` runs a cell that is tagged `checks` before it starts any kernel.
"""

from melee.analysis.fights import length as exchanges
from melee.analysis.fights import whole
from melee.engine.errors import about
from melee.present.parameters import (
    field,
    fighter,
    game,
    one_of,
    option_values,
    roster,
    ruleset,
    rulesets,
    several,
    stats,
    usual_stats,
    vary,
    yes_no,
)

__all__ = [
    "about",
    "exchanges",
    "field",
    "fighter",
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
