"""A part of a page on which a player looks up fights that were solved when the page was made."""

from melee.ask.gangs import pairings
from melee.present.explorer import check_size, controls, sliders, solvable

__all__ = ["check_size", "controls", "pairings", "sliders", "solvable"]
