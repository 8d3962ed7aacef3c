"""Playing a fight with seeded dice, and telling it."""

import dataclasses
import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import product
from random import Random
from typing import Any, NamedTuple

import numpy as np

from melee.engine import limits
from melee.engine.choices.minimax import Minimax, Strategy
from melee.engine.choices.policies import Habits, HitCount, fixed_choice
from melee.engine.errors import MeleeError, StartOver, TooBig
from melee.engine.exact.dense import NEVER_ENDS, Exchange, Rest
from melee.engine.exact.fold import DECISIONS, DICE, NO_REPLY, THROWS, fold, picked
from melee.engine.exact.matrices import Array
from melee.engine.exact.solver import Solver
from melee.engine.exact.state_spaces import DenseSpace
from melee.engine.fight import SOLVED, Exchanges, Fight
from melee.engine.language.dice import Roll
from melee.engine.language.steps import (
    DEFENDER,
    SIDES,
    Acts,
    Call,
    Chance,
    Change,
    Choice,
    Condition,
    Effect,
    IfStanding,
    Look,
    Loop,
    NoReply,
    Note,
    Pick,
    Race,
    Rolls,
    Secret,
    Side,
    Step,
    Then,
    Until,
    changed,
)
from melee.engine.language.turns import Hand, Move, Turns
from melee.engine.language.words import OWN_ROLL

_BECOMES = "is now"
_REMEMBERED = 100_000  # results, in a sampler's own cache


class Line(NamedTuple):
    """One line of a story: something that a fighter does, or a roll with its faces and what they mean."""

    exchange: int
    who: Side | None
    text: str
    dice: tuple[int, ...] = ()
    result: str = ""


class Played(NamedTuple):
    conditions: tuple[Any, Any]
    exchanges: int
    tally: list[float]
    lines: list[Line]
    value: Any
    """What the first exchange gave."""


class Sampler:
    """Plays one fight again and again. The exact solver is asked only for choices, and for when to give up."""

    def __init__(self, fight: Fight, exchanges: Exchanges, seed: int, tell: bool = False) -> None:
        self.fight, self.exchanges, self.tell = dataclasses.replace(fight, told=tell), exchanges, tell
        self.random = Random(seed)
        self.stood_in = False
        """Whether a habit has taken the place of best play, as `policies.STAND_IN` says."""
        self._habits = Habits()
        self._remembered = lru_cache(_REMEMBERED, typed=True)(operator.call)
        """Calls a function. It gives the same step each time, so that a choice in that is known again."""
        self._strategies: dict[Hashable, Strategy | None] = {}
        self._takers: dict[type, Callable[[Any, Rest], Any]] = {
            Call: self._call,
            Effect: self._call,
            Note: self._note,
            Chance: self._chance,
            Until: self._until,
            Pick: self._pick,
            Change: self._change,
            Look: lambda step, _: step.view(self.now[step.side]),
            IfStanding: self._if_standing,
            Loop: self._loop,
            Race: self._race,
            Choice: self._choice,
            Secret: self._secret,
            Acts: self._note,
            Rolls: self._note,
            NoReply: self._no_reply,
            Turns: self._turns,
        }

    @cached_property
    def solver(self) -> Solver | None:
        """None if the fight is too big to solve."""
        solver = Solver(dataclasses.replace(self.fight, told=False), self.exchanges, effort=False)
        try:
            solver.solve()
        except TooBig:
            return None
        return solver

    @property
    def _stuck(self) -> bool:
        if self.exchanges != "finish" or self.solver is None:
            return False
        return (self.solver.fight.phase(self.done), tuple(self.now)) in self.solver.stuck

    def play(self) -> Played:
        dice = self.random.getstate()
        while True:
            try:
                return self._play()
            except StartOver as again:
                self.fight = dataclasses.replace(self.fight, **again.needs)  # type: ignore[arg-type]
                self.random.setstate(dice)

    def _play(self) -> Played:
        self.now: list[Any] = list(self.fight.start)
        self.done, self.tally = 0, [0.0] * 4
        self.lines: list[Line] = []
        self._unnamed: Side | None = None
        """The side whose turn has been marked, until a line names a side."""
        value = self._take(self.fight.first, None)
        self.done, no_reply = 1, self.tally[NO_REPLY]
        while self._both_standing and self.done != self.exchanges:
            if self._stuck:
                break
            if self.done >= limits.ROUNDS:
                raise MeleeError(
                    f"The fight is still going after {self.done:,} exchanges. Use duel(), or ask for fewer."
                )
            self._take(self.fight.phases[self.fight.phase(self.done)], None)
            self.done += 1
        self.tally[NO_REPLY] = no_reply
        return Played((self.now[0], self.now[1]), self.done, self.tally, self.lines, value)

    @property
    def _both_standing(self) -> bool:
        return not (self.now[0].down or self.now[1].down)

    def _say(self, who: Side | None, text: str, dice: tuple[int, ...] = (), result: str = "") -> None:
        if self.tell and text:
            self.lines.append(Line(self.done + 1, who, text, dice, result))
            if who is not None:
                self._unnamed = None

    def _say_roll(self, label: str, dice: tuple[int, ...], result: str) -> None:
        """Where the rule has marked whose turn it is and has not said so, that is said first."""
        last = next((line for line in reversed(self.lines) if line.who is not None), None)
        is_named = last and (last.exchange, last.who) == (self.done + 1, self._unnamed) and last.text != _BECOMES
        if self._unnamed is not None and not is_named:
            self._say(self._unnamed, "rolls")
        self._unnamed = None
        self._say(None, label, dice, result)

    def _take(self, step: Any, rest: Rest) -> Any:
        taken = 0
        while type(step) is Then:
            step = self._remembered(step.follow, self._take(step.first, (step.follow, rest)))
            if (taken := taken + 1) > limits.ROUNDS:
                raise MeleeError(NEVER_ENDS)
        if not isinstance(step, Step):
            return step
        return self._roll(step) if isinstance(step, Roll) else self._takers[type(step)](step, rest)

    def _roll(self, step: Roll) -> Any:
        faces = [int(self.random.random() * len(die)) + 1 for die in step.dice]
        value = step.read(faces)
        self.tally[DICE] += len(faces)
        self.tally[THROWS] += bool(faces)
        if self.tell and faces:
            self._say_roll(step.label, tuple(faces), step.tell(value) if step.tell else "")
        return value

    def _call(self, step: Call | Effect, rest: Rest) -> Any:
        return self._take(self._remembered(type(step).body, step), rest)

    def _note(self, step: Note, _: Rest) -> Any:
        if self.tell:
            text, detail = (each() if callable(each) else each for each in (step.text, step.detail))
            self._say(step.who, text, result=detail)
            if not text and (step.who is not None or detail == OWN_ROLL):
                self._unnamed = step.who
        self.tally[DECISIONS] += step.decision
        return step.value

    def _chance(self, step: Chance, _: Rest) -> Any:
        (value,) = self.random.choices(list(step.chances), list(step.chances.values()))
        self.tally[DICE] += step.dice
        self.tally[THROWS] += bool(step.dice)
        if self.tell and (step.dice or len(step.chances) > 1):
            self._say_roll(step.label, (), {True: "yes", False: "no"}[value] if type(value) is bool else str(value))
        return value

    def _until(self, step: Until, rest: Rest) -> Any:
        value = self._take(step.attempt, rest)
        if not step.accept(value):
            fold(step)  # refuses a roll that can never be accepted
        while not step.accept(value):
            value = self._take(step.attempt, rest)
        return value

    def _pick(self, step: Pick, rest: Rest) -> Any:
        name = self._remembered(picked, step)[0]
        if len(step.options) > 1:
            self.tally[DECISIONS] += 1
            self._say(step.who, name)
        return self._take(step.options[name], rest)

    def _become(self, side: Side, condition: Any) -> None:
        if self.tell and condition != self.now[side]:
            self._say(side, _BECOMES, result=str(condition))
        self.now[side] = condition

    def _change(self, step: Change, rest: Rest) -> None:
        self._become(step.side, self._take(changed(step, self.now[step.side]), rest))

    def _if_standing(self, step: IfStanding, rest: Rest) -> Any:
        return step.otherwise if self.now[step.side].down else self._take(step.step, rest)

    def _loop(self, step: Loop, rest: Rest) -> Any:
        state, rest = step.state, (step.again, rest)
        for _ in range(limits.ROUNDS):
            if step.over(state) or not self._both_standing:
                return step.result(state)
            state = self._take(self._remembered(step.turn, state), rest)
        raise MeleeError(NEVER_ENDS)

    def _race(self, step: Race, rest: Rest) -> None:
        if not self._both_standing:
            return
        rolled = [self._take(roll, rest) for roll in step.rolls]
        tied, first = rolled[0][0] == rolled[1][0], SIDES[rolled[1][0] > rolled[0][0]]
        self._say(
            None if tied else first, "The rolls are level, so both land" if tied else "is faster, and lands first"
        )
        self._take(step.lands[first](rolled[first][1]), rest)
        if tied or not self.now[first.other].down:
            self._take(step.lands[first.other](rolled[first.other][1]), rest)
        elif step.opening and first != DEFENDER:
            self.tally[NO_REPLY] += 1

    def _no_reply(self, *_: object) -> None:
        self.tally[NO_REPLY] += self.now[DEFENDER].down

    def _chosen(self, step: Choice | Secret, rest: Rest) -> int:
        """The number of the option, or of the pair of secret picks."""
        pair = self.now[0], self.now[1]
        if self.solver is None and isinstance(step, Secret):
            a, b = (self._by_habit(side, step.options[side], at_random=True) for side in SIDES)
            return a * len(step.options[1]) + b
        if self.solver is None:
            assert isinstance(step, Choice)
            return self._by_habit(step.side, list(step.options), at_random=False)
        chances = self._remembered(self._mix, step, rest, pair, self.done)
        if chances.max() == 1:
            return int(chances.argmax())
        return self.random.choices(range(len(chances)), chances.tolist())[0]

    def _mix(self, step: Choice | Secret, rest: Rest, pair: tuple[Condition, Condition], done: int) -> Array:
        """How often the solver takes each option, after so many exchanges."""
        assert self.solver
        return self.solver.space.chances_of(step, rest, pair, partial(self.solver.future, done + 1))

    def _by_habit(self, side: Side, names: Sequence[str], at_random: bool) -> int:
        play = self.fight.plays[side]
        if play not in SOLVED:
            return fixed_choice(play, side, names, [(self.now[0], self.now[1])])[0]
        self.stood_in = True
        return self.random.randrange(len(names)) if at_random else 0

    def _choice(self, step: Choice, rest: Rest) -> Any:
        name = list(step.options)[self._chosen(step, rest)]
        self.tally[DECISIONS] += len(step.options) > 1
        self._say(step.side, f"chooses to {name.replace('_', ' ')}")
        return self._take(step.options[name], rest)

    def _secret(self, step: Secret, rest: Rest) -> tuple[str, ...]:
        picks = list(product(*step.options))[self._chosen(step, rest)]
        for side in SIDES:
            self.tally[DECISIONS] += len(step.options[side]) > 1
            self._say(side, "picks in secret", result=picks[side])
        return picks

    def _best_play(self, step: Turns, rest: Rest) -> Strategy | None:
        """The solver's move in every position, or None if they are too many to list."""
        if self.solver is None:
            return None
        space, plays = self.solver.space, self.fight.plays
        assert isinstance(space, DenseSpace)
        exchange = Exchange(space.listed, plays, partial(self.solver.future, self.done + 1))
        edges = {play: exchange.after(rest, play)(None)[0] for play in SOLVED if play in plays}
        key = (step, tuple(self.now) if step.settle else None, *(edge.tobytes() for edge in edges.values()))
        if key not in self._strategies:
            minimax = Minimax(step, space.listed, plays)
            pairs = np.array([space.states.index(tuple(self.now))]) if step.settle else minimax.standing
            try:
                self._strategies[key] = Strategy(minimax, pairs, edges)
            except TooBig:
                self._strategies[key] = None
        return self._strategies[key]

    def _best_moves(self, strategy: Strategy, hands: Sequence[Hand]) -> Iterator[tuple[Side, Move, bool]]:
        """Each move as the solver makes it, and whether there was another. Make one before asking for the next."""
        position = strategy.start(hands)
        while position >= strategy.graph.ends:
            was_open = bool(strategy.graph.open[position])
            side, move, position = strategy.move(position, hands, self.now)
            yield side, move, was_open

    def _habitual_moves(self, step: Turns, hands: Sequence[Hand]) -> Iterator[tuple[Side, Move, bool]]:
        side = step.first
        self.stood_in |= any(play in SOLVED for play in self.fight.plays)
        while any(hands[0].unspent + hands[1].unspent):
            if any(hands[side].unspent):
                legal = step.legal(side, hands)
                yield (
                    side,
                    self._habits.move(step, self.fight.plays[side], side, legal, hands, self.now),
                    len(legal) > 1,
                )
            side = side.other

    def _turns(self, step: Turns, rest: Rest) -> None:
        if not self._both_standing:
            return
        hands = [self._take(hand, rest) for hand in step.hands]
        for side in SIDES:
            self._say(side, "holds", result=repr(HitCount(step.hits[side], hands[side].unspent)) if self.tell else "")
        best_play = self._best_play(step, rest)
        moves = self._best_moves(best_play, hands) if best_play else self._habitual_moves(step, hands)
        for made, (side, move, was_open) in enumerate(moves):
            self._say(side, move.text)
            self.tally[DECISIONS] += was_open
            self._take(move.effect, rest)
            hands[:] = move.made(side, hands)
            if not made and step.opening:
                self._no_reply()
            if not self._both_standing:
                break
        if step.settle:
            for side in (step.first, step.first.other):
                self._take(step.settle[side](hands[side]), rest)
