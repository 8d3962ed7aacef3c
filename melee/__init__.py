"""Exact odds for tabletop close combat. The names in `__all__`, and `melee.steps`, are the public interface."""

from melee.ask.duel import compare, duel, narrate, rulesets, simulate
from melee.ask.gangs import matrix
from melee.ask.sweep import sweep
from melee.brawls import brawl
from melee.charges import charge
from melee.design.advise import advise
from melee.design.guidelines import measure
from melee.design.invent import invent
from melee.design.scorecard import scorecard
from melee.design.search import search
from melee.engine.errors import MeleeError
from melee.loop.why import why
from melee.model import house_files as _house_files
from melee.model import registry as _registry
from melee.model.registry import ruleset
from melee.present.rule_card import card
from melee.prices import loadouts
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
    "measure",
    "narrate",
    "ruleset",
    "rulesets",
    "scorecard",
    "search",
    "simulate",
    "sweep",
    "why",
]
