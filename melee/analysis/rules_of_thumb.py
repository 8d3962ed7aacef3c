"""One-line ways to choose between strike and block, and what each gives up against best play."""

from collections.abc import Callable, Sequence
from statistics import fmean

from melee.engine import Move, Play
from melee.engine.choices.policies import Position
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

Pair = tuple[Fighter, Fighter]
Edge = Callable[[Ruleset, Pair], float]
"""Solves a fight, or looks it up."""
HOW_TO_FOLLOW = (
    "Strike when the rule doesn't say block: weapon by weapon as listed, criticals first. Block a critical with a "
    "critical, or else a normal hit with a normal one, and only failing those a normal hit with a critical; again take "
    "the first weapon that will do. When you count hits, count any strikes that are set aside too."
)


def _like_for_like(at: Position, critical: bool) -> Move | None:
    blocks = (move for move in at.moves if move.kind == "block")
    return next((move for move in blocks if move.spends.critical == move.cancels.critical == critical), None)


def _block_when(wanted: Callable[[Position], bool]) -> Play:
    """A critical is spent on a normal hit only when there is no other block."""

    def play(at: Position) -> Move | str:
        if not wanted(at):
            return "strike"
        return _like_for_like(at, critical=True) or _like_for_like(at, critical=False) or "block"

    return play


def _mine(at: Position) -> int:
    return len(at.my_hits) + len(at.my_strikes)


def _theirs(at: Position) -> int:
    return len(at.enemy_hits) + len(at.enemy_strikes)


RULES: dict[str, Play] = {
    "Always strike": "strike",
    "Block whenever you can": _block_when(lambda at: True),
    "Block while you have more hits": _block_when(lambda at: _mine(at) > _theirs(at)),
    "Block while you have fewer hits": _block_when(lambda at: _mine(at) < _theirs(at)),
    "Block while you have fewer Wounds": _block_when(lambda at: at.me.wounds < at.enemy.wounds),
    "Block only the enemy's last hit": _block_when(lambda at: _theirs(at) == 1),
    "Block only with normal hits": lambda at: _like_for_like(at, critical=False) or "strike",
    "Block only criticals": lambda at: _like_for_like(at, critical=True) or "strike",
}


def given_up(pair: Pair, rules: Ruleset, play: Play, edge: Edge) -> tuple[float, float]:
    """The edge that the attacker, and then the defender, loses by playing this way against best play."""
    best = edge(rules, pair)
    as_attacker = edge(rules.replace(attacker_play=play), pair)
    as_defender = edge(rules.replace(defender_play=play), pair)
    return _loss(best - as_attacker), _loss(as_defender - best)


def _loss(gap: float) -> float:
    """Nothing beats best play, so a gap below 0 is rounding."""
    return max(0.0, round(gap, 11))


def best_of(pairs: Sequence[Pair], rules: Ruleset, edge: Edge) -> tuple[str, float]:
    """The rule of thumb that gives up least, averaged over these fights and both sides, and that loss.

    Losses only add up, so only the rule that has lost least so far need play its next fight. List quick fights first.
    """
    lost, fought = dict.fromkeys(RULES, 0.0), dict.fromkeys(RULES, 0)
    while True:
        leader = min(lost, key=lost.__getitem__)
        if fought[leader] == len(pairs):
            return leader, lost[leader] / len(pairs)
        lost[leader] += fmean(given_up(pairs[fought[leader]], rules, RULES[leader], edge))
        fought[leader] += 1
