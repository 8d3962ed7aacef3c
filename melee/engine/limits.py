"""How big a job may be. `docs/limits.md` explains each figure."""

from melee.engine.errors import PastLimit, TooBig

DICE = 40
COUNTED_DICE = 500
SIDES = 1_000
CONDITIONS = 500
EXCHANGES = 100
CONDITION_PAIRS = 2_500
STATES = 200_000
CYCLE_STATES = 8_000
NODES = 2_000_000
HANDS = 25_000
HAND_PAIRS = 40_000_000
GRAPH_PAIRS = 8_000_000
POSITIONS = 40_000_000
WEIGHINGS = 100_000_000
ROUNDS = 2_000
SWEEP_CELLS = 200_000
TRIALS = 1_000_000
ESTIMATE_TRIALS = 2_000
FILE_BYTES = 2_000_000
ROWS = 2_000
SCORED_FIGHTERS = 100
SEARCHED_RULES = 20_000
EXPLORED_FIGHTS = 50_000
MOB = 4
QUEUE = 100
BRAWL_STATES = 2_000_000
INCHES = 60
LOADOUTS = 100_000
RUNS = 200
CELL_SECONDS = 1_800


def check(size: int, limit: int, what: str, advice: str) -> None:
    """Refuse a job that is past a limit."""
    if size > limit:
        raise PastLimit(f"Too many {what}: {size:,}, and the limit is {limit:,}. {advice}")


def check_solvable(size: int, limit: int, what: str, advice: str = "") -> None:
    """Refuse to solve a fight exactly."""
    if size > limit:
        raise TooBig(f"Too many {what}: {size:,}, and the limit is {limit:,}. {advice}".strip())
