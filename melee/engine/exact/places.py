"""A rule as numbered *places*, so that arrays of fights at different points of it can all take a step at once.

Each place has one *operation* on one fighter's condition: a roll, a look or a change. Its outcomes are worked out once
for each condition that meets it, and the place that follows once for each value. The rest is array look-ups.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from melee.engine.errors import StartOver
from melee.engine.exact.dense import Rest
from melee.engine.exact.fold import NO_REPLY, NOTHING, Tally, fold, try_fold
from melee.engine.exact.matrices import Array, check_conditions
from melee.engine.language.steps import (
    ATTACKER,
    DEFENDER,
    Change,
    Choice,
    IfStanding,
    Look,
    Loop,
    NoReply,
    Secret,
    Side,
    Step,
    Then,
    changed,
)

END = 0
"""The place after the last step of an exchange."""
ROLL, LOOK, CHANGE, STOP = range(4)
"""Kinds of place. A stop is the end, or a choice."""
SHIFT = 21
"""The bits for one number, where several are packed into a key."""
_LOW = 2**SHIFT - 1
_FEW_KEYS = 200
_SLOT_BITS, _SCRAMBLE = 14, 0x61C8864680B583EB  # Fibonacci hashing: the top bits of a product that overflows

Operation = Callable[[Any], tuple[Mapping[Any, float], Tally]]
_IS_DOWN = attrgetter("down")


class Numbers(dict[Any, int]):
    """Gives each value a number when it is first looked up."""

    def __init__(self) -> None:
        self.met: list[Any] = []

    def __missing__(self, value: Hashable) -> int:
        number = self[value] = len(self.met)
        self.met.append(value)
        return number


class Index:
    """`Numbers` for arrays of whole numbers."""

    def __init__(self) -> None:
        self.keys: Array = np.empty(0, dtype=np.int64)
        self._sorted, self._numbers = np.array([np.iinfo(np.int64).max]), np.array([-1])

    def of(self, keys: Array) -> Array:
        at = self._sorted.searchsorted(keys)
        new = keys[self._sorted.take(at) != keys]
        if len(new):
            new.sort()
            self.keys = np.concatenate([self.keys, new[:1], new[1:][new[1:] != new[:-1]]])
            both = np.concatenate([self._sorted, self.keys[len(self._sorted) - 1 :]])
            order = both.argsort(kind="stable")
            self._numbers = np.concatenate([self._numbers, np.arange(len(self._sorted) - 1, len(self.keys))])[order]
            self._sorted = both[order]
            at = self._sorted.searchsorted(keys)
        return self._numbers.take(at)


class Lookup(dict[int, int]):
    """A whole number for each key, worked out from the two numbers that the key packs when it is first asked for.

    For arrays of a few keys that come again and again. Each key has a *slot* in an array, which answers for it unless
    another has taken the slot since.
    """

    def __init__(self, work_out: Callable[[int, int], int]) -> None:
        self._work_out = work_out
        self._keys, self._answers = np.full((2, 2**_SLOT_BITS), -1, dtype=np.int64)

    def __missing__(self, key: int) -> int:
        answer = self[key] = self._work_out(key >> SHIFT, key & _LOW)
        return answer

    def of(self, keys: Array) -> Array:
        if len(keys) < _FEW_KEYS:
            return self._one_by_one(keys)
        slots = ((keys * _SCRAMBLE >> 64 - _SLOT_BITS) & (2**_SLOT_BITS - 1)).astype(np.intp, copy=False)
        answers = self._answers.take(slots)
        (missed,) = (self._keys.take(slots) != keys).nonzero()
        if len(missed):
            keys, slots = keys.take(missed), slots.take(missed)
            self._answers.put(slots, missed)  # of those that want a slot, the last gets it
            (winners,) = (self._answers.take(slots) == missed).nonzero()
            self._keys.put(slots.take(winners), keys.take(winners))
            self._answers.put(slots.take(winners), self._one_by_one(keys.take(winners)))
            answers[missed] = self._answers.take(slots)
            (losers,) = (self._keys.take(slots) != keys).nonzero()
            answers[missed.take(losers)] = self._one_by_one(keys.take(losers))
        return answers

    def _one_by_one(self, keys: Array) -> Array:
        return np.fromiter(map(self.__getitem__, keys.tolist()), np.int64, len(keys))


def unpacked(keys: Array) -> Iterable[tuple[int, int]]:
    return zip((keys >> SHIFT).tolist(), (keys & _LOW).tolist(), strict=True)


class Outcomes(NamedTuple):
    """What some fights come to after one step each."""

    row: Array
    source: Array | None
    """For each outcome, the fight that it comes from. None if each has just one."""
    place: Array
    pair: Array
    chance: Array


class Program:
    """Places are made as they are reached."""

    def __init__(self) -> None:
        self.conditions, self._checked = Numbers(), 0
        self.choices: dict[int, tuple[Choice | Secret, list[int]]] = {}
        """By place: the choice, and the place that each option or pair of picks leads to."""
        # By place
        self._kind, self._shift, self._operation = array("q", [STOP]), array("q", [0]), array("q", [0])
        self._onward: list[Callable[[Any], int]] = [lambda _: END]
        # By operation
        self._named, self._operations, self._values = Numbers(), list[Operation](), list[Numbers | None]()
        # By row, which is an operation and a condition; and by outcome of a row
        self._rows = Lookup(self._new_row)
        self._first, self._width, self._tallies = array("q"), array("q"), array("d")
        self._value, self._move, self._chance = array("q"), array("q"), array("d")
        # By place and value
        self._links = Lookup(self._new_link)

    def kinds(self, places: Array) -> Array:
        return _take(self._kind, places)

    def close(self) -> None:
        """Its parts refer back to it, so without this it would wait for the garbage collector, which is slow."""
        vars(self).clear()

    def start(self, step: Any, rest: Rest = None) -> int:
        """The place of a step, with what is left of the exchange after it."""
        return self._place(step, self._going_on(rest))

    def _going_on(self, rest: Rest) -> Callable[[Any], int]:
        return self._then(rest[0], self._going_on(rest[1])) if rest else lambda _: END

    def _then(self, follow: Callable[[Any], Any], onward: Callable[[Any], int]) -> Callable[[Any], int]:
        """Branches that give one value meet again at one place."""
        known: dict[Any, int] = {}

        def place_after(value: Any) -> int:
            if value not in known:
                known[value] = self._place(follow(value), onward)
            return known[value]

        return place_after

    def _place(self, step: Any, onward: Callable[[Any], int]) -> int:
        if not isinstance(step, Step):
            return onward(step)
        if type(step) is Change:
            return self._add(CHANGE, step.side, (step.rule, step.args), lambda now: fold(changed(step, now)), onward)
        if (rolled := try_fold(step)) is not None:
            chances, tally = rolled
            if len(chances) == 1 and not any(tally):
                return onward(*chances)
            return self._add(ROLL, ATTACKER, object(), lambda _: rolled, onward)
        match step:
            case Then(first, follow):
                return self._place(first, self._then(follow, onward))
            case Look(side, view):
                return self._look(side, view, onward)
            case IfStanding(side, inner, otherwise):
                return self._look(side, _IS_DOWN, self._then(lambda down: otherwise if down else inner, onward))
            case Loop():
                return self._loop(step, onward)
            case NoReply():
                return self._add(LOOK, DEFENDER, NoReply, _no_reply, onward)
            case Choice(_, options):
                return self._choice(step, [self._place(option, onward) for option in options.values()])
            case Secret((attacker, defender)):
                return self._choice(step, [onward((a, b)) for a in attacker for b in defender])
        raise StartOver(dense_only=True)

    def _look(self, side: Side, view: Callable[[Any], Hashable], onward: Callable[[Any], int]) -> int:
        return self._add(LOOK, side, view, lambda now: ({view(now): 1.0}, NOTHING), onward)

    def _loop(self, loop: Loop, onward: Callable[[Any], int]) -> int:
        turns: dict[Any, int] = {}

        def turn(state: Any) -> int:
            if loop.over(state):
                return onward(loop.result(state))

            def unless_down(go_on: Callable[[], int]) -> Callable[[bool], int]:
                return lambda down: onward(loop.result(state)) if down else go_on()

            if state not in turns:
                taken = unless_down(lambda: self._place(loop.turn(state), turn))
                turns[state] = self._look(
                    ATTACKER, _IS_DOWN, unless_down(lambda: self._look(DEFENDER, _IS_DOWN, taken))
                )
            return turns[state]

        return turn(loop.state)

    def _choice(self, step: Choice | Secret, options: list[int]) -> int:
        place = self._add(STOP, ATTACKER, None, _no_reply, lambda _: END)
        self.choices[place] = step, options
        return place

    def _add(self, kind: int, side: Side, name: Hashable, operation: Operation, onward: Callable[[Any], int]) -> int:
        number = self._named[name]
        if number == len(self._operations):
            self._operations.append(operation)
            self._values.append(None if kind == CHANGE else Numbers())
        self._kind.append(kind)
        self._shift.append(2 * SHIFT if kind == ROLL else SHIFT * side.other)  # a roll sees neither condition
        self._operation.append(number << SHIFT)
        self._onward.append(onward)
        return len(self._onward) - 1

    def step(self, place: Array, pair: Array) -> Outcomes:
        """Take one step from each of these places, none of them a stop. A pair packs the two conditions' numbers."""
        shift = _take(self._shift, place)
        row = self._rows.of(_take(self._operation, place) | (pair >> shift) & _LOW)
        if self._checked < len(self.conditions):
            check_conditions(self.conditions.met[self._checked :])
            self._checked = len(self.conditions)

        outcome, widths, source = _take(self._first, row), _take(self._width, row), None
        if (total := widths.sum()) > len(row):
            source = np.arange(len(row)).repeat(widths.astype(np.intp, copy=False))  # 32 bits in a browser
            outcome = (outcome - widths.cumsum() + widths).take(source) + np.arange(total)
            place, pair, shift = place.take(source), pair.take(source), shift.take(source)
        pair = pair + (_take(self._move, outcome) << shift)
        place = self._links.of(place << SHIFT | _take(self._value, outcome))
        return Outcomes(row, source, place, pair, _take(self._chance, outcome))

    def tallies(self, rows: Array) -> Array:
        """By kind, for each of these rows."""
        return np.asarray(self._tallies).reshape(-1, 4).T.take(rows, axis=1)

    def _new_row(self, operation: int, condition: int) -> int:
        chances, tally = self._operations[operation](self.conditions.met[condition])
        values = self._values[operation]
        self._first.append(len(self._chance))
        self._width.append(len(chances))
        self._chance.extend(chances.values())
        if values is None:
            for after in chances:
                self._value.append(0)
                self._move.append(self.conditions[after] - condition)
        else:
            self._value.extend(map(values.__getitem__, chances))
            self._move.extend([0] * len(chances))
        self._tallies.extend(tally)
        return len(self._first) - 1

    def _new_link(self, place: int, value: int) -> int:
        values = self._values[self._operation[place] >> SHIFT]
        return self._onward[place](None if values is None else values.met[value])


def _take(growing: "array[Any]", at: Array) -> Array:
    return np.asarray(growing).take(at)


def _no_reply(defender: Any) -> tuple[Mapping[Any, float], Tally]:
    tally = [0.0] * 4
    tally[NO_REPLY] = float(defender.down)
    return {None: 1.0}, (tally[0], tally[1], tally[2], tally[3])
