"""Best play at strike or block, as rules of thumb and as a table to print."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import isnan, nan
from statistics import fmean
from typing import NamedTuple

from melee.design import choices
from melee.design.advise import weapon_of
from melee.design.choices import Weighed
from melee.engine import SIDES, Exchanges, Move, Play
from melee.engine.choices.policies import HitCount, Position
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset

# One-line ways to choose between strike and block, and what each gives up against best play.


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


# Best play boiled down to a table: one move for each count of criticals and normal hits, and what it can cost.


FIRST_MOVE, LAST_HIT = "first move", "last hit"
CLOSE = 0.001
"""Moves whose edges differ by less than this are as good as each other."""
_WORTH_A_ROW = 0.005
"""The edge that telling one's own weapons apart must win on average, to earn more rows."""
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

    mine: HitCount
    theirs: HitCount
    chance: float
    edges: dict[_Advice, float]

    def following(self, advice: _Advice) -> float:
        """The edge of a player who does as told. Where a named weapon has no such hit, we assume the worst other."""
        allowed = [each for each in self.edges if each.move == advice.move]
        allowed = [each for each in allowed if each.weapon == advice.weapon] or allowed
        allowed = [each for each in allowed if each.enemy_weapon == advice.enemy_weapon] or allowed
        return min(self.edges[each] for each in allowed)


class Cell(NamedTuple):
    """What to do with some hits against some others."""

    yours: str
    yours_by_weapon: str
    """Empty where the cell is for all such hits, whichever weapons they came from."""
    enemy: str
    chance: float
    move: str
    weapon: str
    enemy_weapon: str
    your_edge: float
    average_cost: float
    can_cost: float
    """The most edge that the move gives up, in any roll that the cell covers."""
    other_kind_gives_up: float
    """What it costs to block in place of a strike, or the other way round. NaN where there is no such choice."""


def cells(attacker: Fighter, defender: Fighter, rules: Ruleset, exchanges: Exchanges) -> list[tuple[str, str, Cell]]:
    """The first move of the charge and, where strikes are set aside, each side's use of the very last hit."""
    side, moves = choices.first_moves(attacker, defender, rules, exchanges)
    found = []
    for rolls in _by_counts(_rolls(moves, "unspent"), lambda roll: roll.mine):
        found += [(FIRST_MOVE, _SIDES[side], cell) for cell in _row_or_rows(rolls)]
    for side in SIDES:
        moves = choices.last_moves(attacker, defender, rules, exchanges, side, _MOST_STRIKES)
        for rolls in _by_counts(_rolls(moves, "strikes"), lambda roll: roll.mine):
            choosing = [cell for cell in _row(rolls) if not isnan(cell.other_kind_gives_up)]
            # The chance of such an ending would depend on every move before it.
            found += [(LAST_HIT, _SIDES[side], cell._replace(chance=nan)) for cell in choosing]
    return found


def _rolls(moves: Sequence[Weighed], held: str) -> list[_Roll]:
    """By the two sides' `"unspent"` hits or `"strikes"`, where the enemy has any."""
    found: dict[object, _Roll] = {}
    for each in moves:
        roll = _Roll(getattr(each.mine, held), getattr(each.theirs, held), each.chance, {})
        if len(roll.theirs):
            found.setdefault((each.mine, each.theirs), roll).edges[_in_words(each.move)] = each.edge
    return list(found.values())


def _by_counts(rolls: Sequence[_Roll], hits: Callable[[_Roll], HitCount]) -> list[list[_Roll]]:
    """In groups with as many criticals and normal hits, the fewest first."""
    groups = defaultdict(list)
    for roll in rolls:
        groups[len(hits(roll)), hits(roll).criticals].append(roll)
    return [groups[counts] for counts in sorted(groups)]


def _row(rolls: Sequence[_Roll], by_weapon: str = "") -> list[Cell]:
    return [_cell(group, by_weapon) for group in _by_counts(rolls, lambda roll: roll.theirs)]


def _row_or_rows(rolls: Sequence[_Roll]) -> list[Cell]:
    """One row for these hits or, where it pays to know, one for each way that they can come from the weapons."""
    groups = defaultdict(list)
    for roll in rolls:
        groups[_by_weapon(roll.mine)].append(roll)
    whole = _row(rolls)
    split = [cell for by_weapon, group in groups.items() for cell in _row(group, by_weapon)]
    return split if _average_cost(whole) - _average_cost(split) >= _WORTH_A_ROW else whole


def _average_cost(row: Sequence[Cell]) -> float:
    return fmean([cell.average_cost for cell in row], [cell.chance for cell in row])


def _cell(rolls: list[_Roll], by_weapon: str) -> Cell:
    """Of the ways to word one move for all these rolls, that with the best average."""
    chances = [roll.chance for roll in rolls]
    averages = {
        advice: round(fmean([roll.following(advice) for roll in rolls], chances), _DIGITS)
        for advice in dict.fromkeys(advice for roll in rolls for advice in roll.edges)
    }
    best = max(averages, key=lambda advice: (averages[advice], _strikes(advice)))
    others = [edge for advice, edge in averages.items() if _strikes(advice) != _strikes(best)]

    costs = [max(roll.edges.values()) - min(roll.edges.values()) for roll in rolls]
    if max(costs) < CLOSE and len({advice.move for advice in averages}) > 1:
        told = _Advice("Any", "", "")
    else:
        told = _Advice(best.move, _if_a_choice(rolls, best, "weapon"), _if_a_choice(rolls, best, "enemy_weapon"))
        costs = [max(roll.edges.values()) - roll.following(best) for roll in rolls]
    return Cell(
        yours=_counted(rolls[0].mine.criticals, rolls[0].mine.normals),
        yours_by_weapon=by_weapon,
        enemy=_counted(rolls[0].theirs.criticals, rolls[0].theirs.normals),
        chance=sum(chances),
        **told._asdict(),
        your_edge=averages[best],
        average_cost=round(fmean(costs, chances), _DIGITS),
        can_cost=round(max(costs), _DIGITS),
        other_kind_gives_up=averages[best] - max(others) if others else nan,
    )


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


def _counted(criticals: int, normals: int) -> str:
    """Such as `1C 2N`."""
    return " ".join(f"{number}{letter}" for number, letter in ((criticals, "C"), (normals, "N")) if number) or "None"


def _by_weapon(hits: HitCount) -> str:
    """Such as `1C 1N Chainsword, 1N Laspistol`."""
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for name, number in hits.by_name.items():
        weapon, _, kind = name.rpartition(" ")
        counts[weapon][0 if kind == "critical" else 1] += number
    return ", ".join(f"{_counted(*numbers)} {weapon}" for weapon, numbers in counts.items())
