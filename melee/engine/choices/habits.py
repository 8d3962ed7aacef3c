"""Making a move with no graph of positions, for a fight that is too big for one."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from melee.engine.choices.policies import Holding, ask, first_of_kind
from melee.engine.exact.matrices import Conditions, Outgrown, summarise
from melee.engine.fight import Play
from melee.engine.language.steps import SIDES, Side
from melee.engine.language.turns import Hand, Move, Turns

STAND_IN = (
    "Best play is too big to work out here. In its place each player strikes or blocks as would be best if all the "
    "other hits then struck, takes the first option of any other choice, and makes a secret pick at random. The "
    "interval leaves out the gap to best play."
)


class Habits:
    """Remembers how deadly each hand is."""

    def __init__(self) -> None:
        self._fells: dict[Any, list[float]] = {}
        self._kept: dict[int, object] = {}
        """Moves are slow to hash, so they are known by their `id`, which is theirs only while they are kept."""
        self._listed: dict[Any, Conditions] = {}

    def move(
        self, turns: Turns, play: Play, side: Side, legal: list[Move], hands: Sequence[Hand], now: Sequence[Any]
    ) -> Move:
        if len(legal) == 1:
            return legal[0]
        if callable(play):
            holdings = [Holding(turns.hits[each], hands[each], bool(turns.settle), turns.marks[each]) for each in SIDES]
            return legal[ask(play, side, legal, [(now[0], now[1])], holdings)[0]]
        if play not in ("best", "greedy"):
            return legal[first_of_kind([move.kind for move in legal], play)]

        def own_edge(move: Move) -> float:
            after = move.made(side, hands)
            mine = self._felled(turns, side, (move.effect,), after[side], now[side.other])
            theirs = self._felled(turns, side.other, (), after[side.other], now[side])
            return round(mine[-1] - theirs[-1] if turns.settle else _in_turn(mine, theirs), 12)

        return max(legal, key=own_edge)

    def _felled(self, turns: Turns, side: Side, first: tuple[Any, ...], hand: Hand, enemy: Any) -> list[float]:
        """The chance that the enemy is down after each step: the `first`, and then a strike with each unspent hit."""
        self._kept[id(turns.moves[side])] = turns.moves[side]
        key = (id(turns.moves[side]), first, hand, enemy)
        if key not in self._fells:
            steps, strikes = list(first), [move for move in turns.moves[side] if move.kind == "strike"]
            while move := next((each for each in strikes if each.mine(hand)), None):
                steps.append(move.effect)
                hand = move.mine(hand) or hand
            self._fells[key] = self._down_after(
                [turns.settle[side](hand)] if turns.settle else steps, side.other, enemy
            )
        return self._fells[key]

    def _down_after(self, steps: list[Any], target: Side, start: Any) -> list[float]:
        while True:
            listed = self._listed.get((target, start)) or Conditions.of([start])
            chances, found = listed.identity[0, listed.number[start]], []
            try:
                for step in steps:
                    chances = chances @ summarise(step, target, listed).matrix[0]
                    found.append(float(chances @ listed.down))
                return found
            except Outgrown as outgrown:
                self._listed[target, start] = outgrown.conditions


def _in_turn(mine: list[float], theirs: list[float]) -> float:
    """My edge, when the two take turns and whoever is down first stops."""
    edge = enemy_down = i_am_down = 0.0
    for after_mine, after_theirs in zip_longest(mine, theirs):
        if after_mine is not None:
            edge, enemy_down = edge + (after_mine - enemy_down) * (1 - i_am_down), after_mine
        if after_theirs is not None:
            edge, i_am_down = edge - (after_theirs - i_am_down) * (1 - enemy_down), after_theirs
    return edge
