"""For a question of your own: subclass `Question`, or build a table from these. See `docs/architecture.md`."""

from melee.ask.brawl import Brawl
from melee.ask.charge import Charge
from melee.ask.duel import Duel
from melee.ask.odds import Odds, Story
from melee.ask.question import Dice, Outcome, Question, Trial
from melee.ask.solve import simulate, solve, table, tell
from melee.ask.sweep import swept

__all__ = [
    "Brawl",
    "Charge",
    "Dice",
    "Duel",
    "Odds",
    "Outcome",
    "Question",
    "Story",
    "Trial",
    "simulate",
    "solve",
    "swept",
    "table",
    "tell",
]
