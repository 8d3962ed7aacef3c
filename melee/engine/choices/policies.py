"""Choices that are not made by minimax: a user's policy, a habit, and the best mix of secret picks."""

from collections.abc import Callable, Hashable, Sequence
from itertools import compress, zip_longest
from typing import Any, NamedTuple

import numpy as np

from melee.engine.errors import MeleeError
from melee.engine.exact.fold import TIE
from melee.engine.exact.matrices import Array, Conditions, Outgrown, summarise
from melee.engine.fight import SOLVED, Play
from melee.engine.language.steps import SIDES, Condition, Side, Step
from melee.engine.language.turns import Hand, Hit, Move, Turns

# What a user's own policy sees when it has a choice to make.


class HitCount:
    """Some hits. `len()` counts them all."""

    def __init__(self, kinds: Sequence[Hit] = (), counts: Sequence[int] = ()) -> None:
        self.by_name = {kind.name: number for kind, number in zip(kinds, counts, strict=False) if number}
        self.criticals = sum(number for kind, number in zip(kinds, counts, strict=False) if kind.critical)
        self.normals = sum(counts) - self.criticals

    def __len__(self) -> int:
        return self.criticals + self.normals

    def __repr__(self) -> str:
        return ", ".join(f"{number} × {name}" for name, number in self.by_name.items()) or "no hits"


class Holding(NamedTuple):
    """One side's unspent hits, the strikes that it has set aside, and any other marks that its rule keeps."""

    unspent: HitCount = HitCount()
    strikes: HitCount = HitCount()
    marks: tuple[str, ...] = ()


def holding(turns: Turns, side: Side, hand: Hand) -> Holding:
    kinds, marks = turns.hits[side], compress(turns.marks[side], hand.aside)
    return Holding(HitCount(kinds, hand.unspent), HitCount(kinds, hand.aside if turns.settle else ()), tuple(marks))


class Position:
    """A choice, as the side that has to make it sees it. A policy takes this and returns one of `moves`."""

    def __init__(
        self, side: Side, moves: Sequence[Any], conditions: tuple[Any, Any], holdings: Sequence[Holding] = ()
    ) -> None:
        own, enemy = (holdings[side], holdings[1 - side]) if holdings else (Holding(), Holding())
        self.side = side
        self.moves = list(moves)
        self.my_hits, self.my_strikes = own.unspent, own.strikes
        self.enemy_hits, self.enemy_strikes = enemy.unspent, enemy.strikes
        self.my_marks, self.enemy_marks = own.marks, enemy.marks
        self._conditions = conditions
        self._looked = False

    @property
    def me(self) -> Any:
        """My condition."""
        self._looked = True
        return self._conditions[self.side]

    @property
    def enemy(self) -> Any:
        """The enemy's condition."""
        self._looked = True
        return self._conditions[1 - self.side]


def first_of_kind(kinds: Sequence[str], kind: str) -> int:
    """The first move of this kind, else the first of all."""
    return kinds.index(kind) if kind in kinds else 0


def fixed_choice(play: Play, side: Side, names: Sequence[str], pairs: Sequence[tuple[Any, Any]]) -> list[int]:
    """The option that a named habit, or a user's function, takes in each pair of conditions."""
    answers = ask(play, side, names, pairs) if callable(play) else [first_of_kind(names, play)]
    return answers if len(answers) == len(pairs) else answers * len(pairs)


def ask(
    policy: Callable[[Position], Any],
    side: Side,
    moves: Sequence[Any],
    pairs: Sequence[tuple[Any, Any]],
    holdings: Sequence[Holding] = (),
) -> list[int]:
    """The move that `policy` makes for each pair of conditions, or a single answer if it never looks at them."""
    answers = []
    for pair in pairs:
        position = Position(side, moves, pair, holdings)
        answer = policy(position)
        # Moves are slow to compare, so look for the very same one first.
        if same := [index for index, move in enumerate(moves) if move is answer]:
            answers.append(same[0])
        elif answer in moves:
            answers.append(moves.index(answer))
        elif answer in ("strike", "block"):
            answers.append(first_of_kind([getattr(move, "kind", move) for move in moves], answer))
        else:
            name = getattr(policy, "__name__", "The policy")
            raise MeleeError(f'{name} returned {answer!r}. Return one of position.moves, or "strike" or "block".')
        if len(answers) == 1 and not position._looked:
            break
    return answers


# Making a move with no graph of positions, for a fight that is too big for one.


STAND_IN = (
    "Best play is too big to work out here. In its place each player strikes or blocks as would be best if all the "
    "other hits then struck, takes the first option of any other choice, and makes a secret pick at random. The "
    "interval leaves out the gap to best play."
)


class Habits:
    """Remembers how deadly each hand is."""

    def __init__(self) -> None:
        self._fells: dict[Hashable, list[float]] = {}
        self._kept: dict[int, object] = {}
        """Moves are slow to hash, so they are known by their `id`, which is theirs only while they are kept."""
        self._listed: dict[tuple[Side, Condition], Conditions] = {}

    def move(
        self, turns: Turns, play: Play, side: Side, legal: list[Move], hands: Sequence[Hand], now: Sequence[Condition]
    ) -> Move:
        if len(legal) == 1:
            return legal[0]
        if callable(play):
            holdings = [holding(turns, owner, hands[owner]) for owner in SIDES]
            return legal[ask(play, side, legal, [(now[0], now[1])], holdings)[0]]
        if play not in SOLVED:
            return legal[first_of_kind([move.kind for move in legal], play)]

        def own_edge(move: Move) -> float:
            after = move.made(side, hands)
            mine = self._felled(turns, side, (move.effect,), after[side], now[side.other])
            theirs = self._felled(turns, side.other, (), after[side.other], now[side])
            return round(mine[-1] - theirs[-1] if turns.settle else _in_turn(mine, theirs), 12)

        return max(legal, key=own_edge)

    def _felled(
        self, turns: Turns, side: Side, first: tuple[Step[object] | None, ...], hand: Hand, enemy: Condition
    ) -> list[float]:
        """The chance that the enemy is down after each step: the `first`, and then a strike with each unspent hit."""
        self._kept[id(turns.moves[side])] = turns.moves[side]
        key = (id(turns.moves[side]), first, hand, enemy)
        if key not in self._fells:
            steps, strikes = list(first), [move for move in turns.moves[side] if move.kind == "strike"]
            while move := next((strike for strike in strikes if strike.mine(hand)), None):
                steps.append(move.effect)
                hand = move.mine(hand) or hand
            self._fells[key] = self._down_after(
                [turns.settle[side](hand)] if turns.settle else steps, side.other, enemy
            )
        return self._fells[key]

    def _down_after(self, steps: list[Step[object] | None], target: Side, start: Condition) -> list[float]:
        while True:
            listed = self._listed.get((target, start)) or Conditions.of([start])
            chances, down = listed.identity[0, listed.number[start]], []
            try:
                for step in steps:
                    chances = chances @ summarise(step, target, listed).matrix[0]
                    down.append(float(chances @ listed.down))
                return down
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


# Two players each pick in secret, and one's gain is the other's loss: the mixes that neither can do better than.


def best_mixes(payoffs: Array) -> tuple[Array, Array]:
    """For many tables of what the row player gains, by table, row and column: how often to pick each row and column."""
    floors, ceilings = payoffs.min(axis=2), payoffs.max(axis=1)
    rows = np.eye(payoffs.shape[1])[(floors >= floors.max(axis=1, keepdims=True) - TIE).argmax(axis=1)]
    columns = np.eye(payoffs.shape[2])[(ceilings <= ceilings.min(axis=1, keepdims=True) + TIE).argmax(axis=1)]
    for table in np.flatnonzero(ceilings.min(axis=1) - floors.max(axis=1) > TIE):  # no one pick is safe
        rows[table], columns[table] = _simplex(payoffs[table])
    return rows, columns


def _simplex(payoffs: Array) -> tuple[Array, Array]:
    """With payoffs scaled to 1..2, maximise the sum of y where `payoffs @ y <= 1`. That is the columns' mix, and the
    prices of the constraints are the rows'. Written out, since SciPy's takes fifty times as long on tables so small."""
    height, width = payoffs.shape
    tableau = np.zeros((height + 1, width + height + 1))
    tableau[:height] = np.column_stack(
        [1 + (payoffs - payoffs.min()) / np.ptp(payoffs), np.eye(height), np.ones(height)]
    )
    tableau[height, :width] = -1
    basis = np.arange(width, width + height)
    while (improving := tableau[height, :-1] < -TIE).any():
        column = improving.argmax()  # Bland's rule, here and for the row, can't go round in circles
        usable = np.flatnonzero(tableau[:height, column] > TIE)
        ratios = tableau[usable, -1] / tableau[usable, column]
        row = min(usable[ratios <= ratios.min() + TIE], key=basis.__getitem__)
        pivot = tableau[row] / tableau[row, column]
        tableau -= np.outer(tableau[:, column], pivot)
        tableau[row], basis[row] = pivot, column
    amounts = np.zeros(width + height)
    amounts[basis] = tableau[:height, -1]
    rows, columns = np.maximum(tableau[height, width:-1], 0), np.maximum(amounts[:width], 0)
    return rows / rows.sum(), columns / columns.sum()
