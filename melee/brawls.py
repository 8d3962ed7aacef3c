"""Several against one: exact odds, sweeps, simulation and a told brawl. `RULINGS` are Necromunda's."""

from melee.ask.brawl import RULING, brawl, narrate, simulate, sweep
from melee.games.necromunda.brawl import CROWD

__all__ = ["RULINGS", "brawl", "narrate", "simulate", "sweep"]
RULINGS = (RULING, *CROWD.rulings)
