"""Making a move with no graph of positions, for a fight that is too big for one."""

from collections.abc import Sequence
from typing import Any

from melee.engine.choices.policies import Holding, ask, first_of_kind
from melee.engine.exact.matrices import Conditions, Outgrown, summarise
from melee.engine.fight import Play
from melee.engine.language.steps import SIDES, Side
from melee.engine.language.turns import Hand, Move, Turns

STAND_IN = (
    "Best play is too big to work out here. In its place, where strikes wait until the end, each player makes the move "
    "that would be best if all other hits then struck. Else each takes the first option, which is to strike, and makes "
    "a secret pick at random."
)


class Habits:
    """Remembers how deadly each hand is."""

    def __init__(self) -> None:
        self._fells: dict[Any, float] = {}
        self._listed: dict[Any, Conditions] = {}

    def move(
        self, turns: Turns, play: Play, side: Side, legal: list[Move], hands: Sequence[Hand], now: Sequence[Any]
    ) -> Move:
        if len(legal) == 1:
            return legal[0]
        if callable(play):
            holdings = [Holding(turns.hits[each], hands[each], bool(turns.settle), turns.marks[each]) for each in SIDES]
            return legal[ask(play, side, legal, [(now[0], now[1])], holdings)[0]]
        if play not in ("best", "greedy") or not turns.settle:
            return legal[first_of_kind([move.kind for move in legal], play)]

        def own_edge(move: Move) -> float:
            after = move.made(side, hands)
            mine, theirs = (
                self._chance_to_fell(turns, each, after[each], now[each.other]) for each in (side, side.other)
            )
            return round(mine - theirs, 12)

        return max(legal, key=own_edge)

    def _chance_to_fell(self, turns: Turns, side: Side, hand: Hand, enemy: Any) -> float:
        """If all the unspent hits of this hand strike."""
        assert turns.settle
        key = (turns.settle[side], hand, enemy)
        if key not in self._fells:
            struck = (move.mine(hand) for move in turns.moves[side] if move.kind == "strike")
            if (after := next(filter(None, struck), None)) is not None:
                self._fells[key] = self._chance_to_fell(turns, side, after, enemy)
        while key not in self._fells:
            listed = self._listed.get((side, enemy)) or Conditions.of([enemy])
            try:
                matrix = summarise(turns.settle[side](hand), side.other, listed).matrix
                self._fells[key] = float(matrix[0, listed.number[enemy]] @ listed.down)
            except Outgrown as outgrown:
                self._listed[side, enemy] = outgrown.conditions
        return self._fells[key]
