"""The charge from a distance: exact odds, sweeps, simulation and a told fight. The constants are Necromunda's."""

from melee.ask.charge import RULING, charge, narrate, simulate, sweep
from melee.games.necromunda.charge import APPROACH, RANGES

__all__ = ["RANGES", "RULINGS", "charge", "narrate", "simulate", "sweep"]
RULINGS = (RULING, *APPROACH.rulings)
