"""Exact odds for tabletop close combat. The names in `__all__`, and `melee.steps`, are the public interface."""

from importlib import import_module as _import_module
from importlib.util import find_spec as _find_spec
from typing import TYPE_CHECKING as _TYPE_CHECKING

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
from melee.model import house_files as _house_files
from melee.model import registry as _registry
from melee.model.registry import ruleset
from melee.present.rule_card import card
from melee.prices import loadouts
from melee.rosters.load import build_fighter, load_fighters

if _TYPE_CHECKING:
    from melee.loop.break_even import break_even
    from melee.loop.diff import diff
    from melee.loop.plan_playtest import plan_playtest
    from melee.loop.playtest import playtest
    from melee.loop.why import why

__version__ = "0.1.0"
_registry.loaders.append(_house_files.refresh)

__all__ = [
    "MeleeError",
    "advise",
    "brawl",
    "break_even",
    "build_fighter",
    "card",
    "charge",
    "compare",
    "diff",
    "duel",
    "invent",
    "load_fighters",
    "loadouts",
    "matrix",
    "measure",
    "narrate",
    "plan_playtest",
    "playtest",
    "ruleset",
    "rulesets",
    "scorecard",
    "search",
    "simulate",
    "sweep",
    "why",
]


def __getattr__(name: str) -> object:
    """The design loop and modules such as `plots` are loaded when first used, as they need pandas and Matplotlib."""
    if name in __all__:
        return getattr(_import_module(f"melee.loop.{name}"), name)
    if name.isidentifier() and not name.startswith("_") and _find_spec(f"melee.{name}"):
        return _import_module(f"melee.{name}")
    raise AttributeError(f"module 'melee' has no attribute {name!r}", name=name, obj=_import_module(__name__))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
