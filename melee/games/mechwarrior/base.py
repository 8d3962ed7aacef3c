"""`mechwarrior-base`: our assumption of the printed game's close combat."""

from melee.engine import Step
from melee.games.mechwarrior.fighter import Fighter
from melee.games.mechwarrior.game import CAVEAT, GAME
from melee.games.mechwarrior.options import ASSUMED, CHARGE, DETAILS, SECTIONS, idle
from melee.games.mechwarrior.rounds import fight_round
from melee.games.ruleset import Bout, Ruleset


def exchange(bout: Bout[Fighter]) -> Step[None]:
    return fight_round(bout, sections=())


RULESET = Ruleset(
    name="mechwarrior-base",
    game=GAME,
    exchange=exchange,
    title="Assumed base rules",
    summary="Both roll for initiative, and each makes one attack on 2d10. Wounds pile up as Fatigue until one is down.",
    author="FASA, as we assume it",
    source="the printed record sheet and a review of MechWarrior, 3rd edition",
    evidence="assumed",
    colour="#4477AA",
    order=0,
    declared=(CHARGE, *ASSUMED, *map(idle, (*SECTIONS, *DETAILS))),
    caveat=CAVEAT,
)
