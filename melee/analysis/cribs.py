"""Best play boiled down to a table: one move for each count of criticals and normal hits, and what it can cost."""

from collections import defaultdict
from collections.abc import Sequence
from math import isnan, nan
from statistics import fmean
from typing import Any, NamedTuple

from melee.analysis import choices
from melee.analysis.choices import Weighed
from melee.analysis.typed_hits import weapon_of
from melee.engine import SIDES, Exchanges, Move
from melee.engine.choices.policies import HitCount
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

FIRST_MOVE, LAST_HIT = "first move", "last hit"
CLOSE = 0.001
"""Moves whose edges differ by less than this are as good as each other."""
COLUMNS = [
    *("moment", "side", "yours", "enemy", "chance"),
    *("move", "weapon", "enemy_weapon", "your_edge", "average_cost", "can_cost", "other_kind_gives_up"),
]
_SIDES = ("charger", "defender")
_MOST_STRIKES = 3
_DIGITS = 11


class _Advice(NamedTuple):
    """A move in a crib's words."""

    move: str
    weapon: str
    enemy_weapon: str


class _Roll(NamedTuple):
    """Two hands, weapon by weapon, with the edge after each move that they allow."""

    chance: float
    edges: dict[_Advice, float]

    def following(self, advice: _Advice) -> float:
        """The edge of a player who does as told. Where a named weapon has no such hit, we assume the worst other."""
        allowed = [each for each in self.edges if each.move == advice.move]
        allowed = [each for each in allowed if each.weapon == advice.weapon] or allowed
        allowed = [each for each in allowed if each.enemy_weapon == advice.enemy_weapon] or allowed
        return min(self.edges[each] for each in allowed)


def cells(attacker: Fighter, defender: Fighter, rules: Ruleset, exchanges: Exchanges) -> list[tuple[Any, ...]]:
    """The first move of the charge and, where strikes are set aside, each side's use of the very last hit."""
    side, moves = choices.first_moves(attacker, defender, rules, exchanges)
    rows = [(FIRST_MOVE, _SIDES[side], *row) for row in _by_counts(moves, "unspent")]
    for side in SIDES:
        moves = choices.last_moves(attacker, defender, rules, exchanges, side, _MOST_STRIKES)
        for yours, enemy, _, *advice, other_kind in _by_counts(moves, "strikes"):
            if not isnan(other_kind):  # else there is no choice
                # The chance of such an ending would depend on every move before it.
                rows.append((LAST_HIT, _SIDES[side], yours, enemy, nan, *advice, other_kind))
    return rows


def _by_counts(moves: Sequence[Weighed], held: str) -> list[tuple[Any, ...]]:
    """A row for each count of the two sides' `"unspent"` hits or `"strikes"`, where the enemy has any."""
    grouped: dict[tuple[tuple[int, int], ...], dict[object, _Roll]] = defaultdict(dict)
    for each in moves:
        mine, theirs = getattr(each.mine, held), getattr(each.theirs, held)
        if len(theirs):
            rolls = grouped[_counts(mine), _counts(theirs)]
            roll = rolls.setdefault((each.mine, each.theirs), _Roll(each.chance, {}))
            roll.edges[_in_words(each.move)] = each.edge
    in_order = sorted(grouped, key=lambda cell: [(sum(counts), counts) for counts in cell])
    return [(*map(_named, cell), *_advise(list(grouped[cell].values()))) for cell in in_order]


def _advise(rolls: list[_Roll]) -> tuple[Any, ...]:
    """Of the ways to word one move for all these rolls, that with the best average."""
    chance = sum(roll.chance for roll in rolls)
    averages = {
        advice: round(sum(roll.chance * roll.following(advice) for roll in rolls) / chance, _DIGITS)
        for advice in dict.fromkeys(advice for roll in rolls for advice in roll.edges)
    }
    best = max(averages, key=lambda advice: (averages[advice], _strikes(advice)))
    others = [edge for advice, edge in averages.items() if _strikes(advice) != _strikes(best)]
    other_kind = averages[best] - max(others) if others else nan

    costs = [max(roll.edges.values()) - min(roll.edges.values()) for roll in rolls]
    if max(costs) < CLOSE and len({advice.move for advice in averages}) > 1:
        told = _Advice("Any", "", "")
    else:
        told = _Advice(best.move, _if_a_choice(rolls, best, "weapon"), _if_a_choice(rolls, best, "enemy_weapon"))
        costs = [max(roll.edges.values()) - roll.following(best) for roll in rolls]
    average_cost = fmean(costs, [roll.chance for roll in rolls])
    return chance, *told, averages[best], round(average_cost, _DIGITS), round(max(costs), _DIGITS), other_kind


def _if_a_choice(rolls: list[_Roll], advice: _Advice, part: str) -> str:
    """The advice's weapon, if in some roll the same move could be made with another, or against another."""
    for roll in rolls:
        if len({getattr(each, part) for each in roll.edges if each.move == advice.move}) > 1:
            return getattr(advice, part)
    return ""


def _in_words(move: Move) -> _Advice:
    spent = "C" if move.spends.critical else "N"
    if move.cancels is None:
        return _Advice(f"Strike {spent}", weapon_of(move.spends), "")
    code = f"Block {spent}" if move.cancels.critical == move.spends.critical else "C on N"
    return _Advice(code, weapon_of(move.spends), weapon_of(move.cancels))


def _strikes(advice: _Advice) -> bool:
    return advice.move.startswith("Strike")


def _counts(hits: HitCount) -> tuple[int, int]:
    return hits.criticals, hits.normals


def _named(counts: tuple[int, int]) -> str:
    return " ".join(f"{number}{letter}" for number, letter in zip(counts, "CN", strict=True) if number) or "None"
