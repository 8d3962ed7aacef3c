"""`mechwarrior-base`: our assumption of the printed game's close combat."""

from melee import steps
from melee.games.mechwarrior import CAVEAT, DETAILS, SECTIONS, Fighter, cards, fight_round, idle
from melee.steps import Bout, Step


@steps.ruleset(
    "mechwarrior-base",
    game="mechwarrior",
    title="Assumed base rules",
    author="FASA, as we assume it",
    source="the printed record sheet and a review of MechWarrior, 3rd edition",
    evidence="assumed",
    colour="#4477AA",
    caveat=CAVEAT,
    learn=(),
    card=cards.base,
    options=idle(SECTIONS | DETAILS),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Both roll for initiative, and each makes one attack on 2d10. Wounds pile up as Fatigue until one is down."""
    return fight_round(bout, sections=())
