"""The charge from a distance, in Necromunda: exact odds, sweeps, simulation and a told fight."""

from melee.games.necromunda.analysis.charges import charge, narrate, simulate, sweep
from melee.games.necromunda.charge import RANGES, RULINGS

__all__ = ["RANGES", "RULINGS", "charge", "narrate", "simulate", "sweep"]
