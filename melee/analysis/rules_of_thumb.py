"""One-line ways to choose between strike and block, and what each gives up against best play."""

from collections.abc import Callable

from melee.analysis.duel import duel
from melee.engine import Exchanges, Move, Play
from melee.engine.choices.policies import Position
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

ALWAYS_STRIKE = "Always strike"


def _like_for_like(at: Position, critical: bool) -> Move | None:
    blocks = (move for move in at.moves if move.kind == "block")
    return next((move for move in blocks if move.spends.critical == move.cancels.critical == critical), None)


def _block_when(wanted: Callable[[Position], bool]) -> Play:
    """A critical is spent on a normal hit only when there is no other block."""
    return lambda at: (_like_for_like(at, True) or _like_for_like(at, False) or "block") if wanted(at) else "strike"


def _mine(at: Position) -> int:
    return len(at.my_hits) + len(at.my_strikes)


def _theirs(at: Position) -> int:
    return len(at.enemy_hits) + len(at.enemy_strikes)


RULES: dict[str, Play] = {
    ALWAYS_STRIKE: "strike",
    "Block whenever you can": _block_when(lambda at: True),
    "Block while you have more hits": _block_when(lambda at: _mine(at) > _theirs(at)),
    "Block while you have fewer hits": _block_when(lambda at: _mine(at) < _theirs(at)),
    "Block while you have fewer Wounds": _block_when(lambda at: at.me.wounds < at.enemy.wounds),
    "Block only the enemy's last hit": _block_when(lambda at: _theirs(at) == 1),
    "Block only with normal hits": lambda at: _like_for_like(at, False) or "strike",
    "Block only criticals": lambda at: _like_for_like(at, True) or "strike",
}


def given_up(
    attacker: Fighter, defender: Fighter, rules: Ruleset, exchanges: Exchanges, play: Play
) -> tuple[float, float]:
    """The edge that the attacker, and then the defender, loses by playing this way against best play."""
    best, as_attacker, as_defender = (
        duel(attacker, defender, rules.replace(**changed), exchanges).edge
        for changed in ({}, {"attacker_play": play}, {"defender_play": play})
    )
    return round(best - as_attacker, 11) + 0.0, round(as_defender - best, 11) + 0.0
