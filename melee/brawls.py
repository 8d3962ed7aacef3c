"""Several against one, in Necromunda: exact odds, sweeps, simulation and a told brawl."""

from melee.games.necromunda.analysis.brawls import brawl, narrate, simulate, sweep
from melee.games.necromunda.brawl import RULINGS

__all__ = ["RULINGS", "brawl", "narrate", "simulate", "sweep"]
