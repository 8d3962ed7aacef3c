"""Exact odds for tabletop close combat. The names in `__all__`, and `melee.steps`, are the public interface."""

from melee.analysis.advise import advise
from melee.analysis.duel import compare, duel, rulesets
from melee.analysis.invention.finalists import invent
from melee.analysis.matrix import matrix
from melee.analysis.play import narrate, simulate
from melee.analysis.scorecard import scorecard
from melee.analysis.search import search
from melee.analysis.sweep import sweep
from melee.brawls import brawl
from melee.charges import charge
from melee.engine.errors import MeleeError
from melee.games import registry as _registry
from melee.games.registry import ruleset
from melee.present.rule_card import card
from melee.prices import loadouts
from melee.rosters import house_files as _house_files
from melee.rosters.load import build_fighter, load_fighters

__version__ = "0.1.0"
_registry.loaders.append(_house_files.refresh)

__all__ = [
    "MeleeError",
    "advise",
    "brawl",
    "build_fighter",
    "card",
    "charge",
    "compare",
    "duel",
    "invent",
    "load_fighters",
    "loadouts",
    "matrix",
    "narrate",
    "ruleset",
    "rulesets",
    "scorecard",
    "search",
    "simulate",
    "sweep",
]
