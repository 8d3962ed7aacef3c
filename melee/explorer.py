"""A part of a page on which a player looks up fights that were solved when the page was made."""

from melee.analysis.pairings import pairings
from melee.present.explorer import controls
from melee.present.sliders import check_size, sliders, solvable

__all__ = ["check_size", "controls", "pairings", "sliders", "solvable"]
