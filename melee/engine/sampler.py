"""Playing a fight with seeded dice, and telling it."""

import dataclasses
from collections.abc import Callable
from functools import partial
from itertools import product
from random import Random
from typing import Any, NamedTuple

import numpy as np

from melee.engine import limits
from melee.engine.choices.minimax import Minimax
from melee.engine.choices.policies import HitCount
from melee.engine.errors import MeleeError, StartOver
from melee.engine.exact.dense import NEVER_ENDS, Exchange, Rest
from melee.engine.exact.fold import DECISIONS, DICE, NO_REPLY, THROWS, fold, picked
from melee.engine.exact.solver import Solver
from melee.engine.exact.state_spaces import DenseSpace
from melee.engine.fight import Exchanges, Fight
from melee.engine.language.conditions import changed
from melee.engine.language.dice import Roll
from melee.engine.language.steps import (
    DEFENDER,
    SIDES,
    Acts,
    Call,
    Chance,
    Change,
    Choice,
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
)
from melee.engine.language.turns import Turns

_REMEMBERED = 50_000  # steps, in each of a sampler's own caches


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


class Sampler:
    """Plays one fight again and again. The exact solver is asked only for choices, and for when to give up."""

    def __init__(self, fight: Fight, exchanges: Exchanges, seed: int, tell: bool = False) -> None:
        self.fight, self.exchanges, self.tell = fight, exchanges, tell
        self.random = Random(seed)
        self._solver: Solver | None = None
        self._bodies: dict[Any, Any] = {}
        self._picks: dict[Pick, str] = {}
        self._plans: dict[Any, Any] = {}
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

    @property
    def solver(self) -> Solver:
        if self._solver is None:
            solver = Solver(self.fight, self.exchanges, effort=False)
            solver.solve()
            self._solver = solver
        return self._solver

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
        self._take(self.fight.first, None)
        self.done, no_reply = 1, self.tally[NO_REPLY]
        while self._both_standing and self.done != self.exchanges:
            if (
                self.exchanges == "finish"
                and (self.solver.fight.phase(self.done), tuple(self.now)) in self.solver.stuck
            ):
                break
            if self.done >= limits.ROUNDS:
                raise MeleeError(
                    f"The fight is still going after {self.done:,} exchanges. Use duel(), or ask for fewer."
                )
            self._take(self.fight.phases[self.fight.phase(self.done)], None)
            self.done += 1
        self.tally[NO_REPLY] = no_reply
        return Played((self.now[0], self.now[1]), self.done, self.tally, self.lines)

    @property
    def _both_standing(self) -> bool:
        return not (self.now[0].down or self.now[1].down)

    def _say(self, who: Side | None, text: str, dice: tuple[int, ...] = (), result: str = "") -> None:
        if self.tell and text:
            self.lines.append(Line(self.done + 1, who, text, dice, result))

    def _take(self, step: Any, rest: Rest) -> Any:
        taken = 0
        while type(step) is Then:
            step = step.follow(self._take(step.first, (step.follow, rest)))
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
            self._say(None, step.label, tuple(faces), step.tell(value) if step.tell else "")
        return value

    def _call(self, step: Call | Effect, rest: Rest) -> Any:
        if step not in self._bodies:
            if len(self._bodies) > _REMEMBERED:
                self._bodies.clear()
            self._bodies[step] = step.rule(step.side, *step.args) if isinstance(step, Effect) else step.rule(*step.args)
        return self._take(self._bodies[step], rest)

    def _note(self, step: Note, _: Rest) -> Any:
        if self.tell:
            text, detail = (each() if callable(each) else each for each in (step.text, step.detail))
            self._say(step.who, text, result=detail)
        self.tally[DECISIONS] += step.decision
        return step.value

    def _chance(self, step: Chance, _: Rest) -> Any:
        (value,) = self.random.choices(list(step.chances), list(step.chances.values()))
        self.tally[DICE] += step.dice
        self.tally[THROWS] += bool(step.dice)
        self._say(None, step.label, result={True: "yes", False: "no"}[value] if type(value) is bool else str(value))
        return value

    def _until(self, step: Until, rest: Rest) -> Any:
        value = self._take(step.attempt, rest)
        if not step.accept(value):
            fold(step)  # refuses a roll that can never be accepted
        while not step.accept(value):
            value = self._take(step.attempt, rest)
        return value

    def _pick(self, step: Pick, rest: Rest) -> Any:
        name = self._picks.get(step)
        if name is None:
            if len(self._picks) > _REMEMBERED:
                self._picks.clear()
            name = self._picks[step] = picked(step)[0]
        if len(step.options) > 1:
            self.tally[DECISIONS] += 1
            self._say(step.who, name)
        return self._take(step.options[name], rest)

    def _become(self, side: Side, condition: Any) -> None:
        if self.tell and condition != self.now[side]:
            self._say(side, "is now", result=str(condition))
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
            state = self._take(step.turn(state), rest)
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

    def _exchange(self) -> tuple[Exchange, tuple[int, int]]:
        """The exact solver's view of this exchange, and the numbers of the present conditions."""
        space = self.solver.space
        assert isinstance(space, DenseSpace)
        exchange = Exchange(space.listed, self.fight.plays, partial(self.solver.future, self.done + 1))
        return exchange, (space.listed[0].number[self.now[0]], space.listed[1].number[self.now[1]])

    def _chosen(self, step: Choice | Secret, rest: Rest) -> int:
        """The number of the option, or of the pair of secret picks."""
        future = partial(self.solver.future, self.done + 1)
        chances = self.solver.space.chances_of(step, rest, (self.now[0], self.now[1]), future)
        return (
            int(chances.argmax())
            if chances.max() == 1
            else self.random.choices(range(len(chances)), chances.tolist())[0]
        )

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

    def _plan(self, step: Turns, rest: Rest) -> tuple[Minimax, dict[Any, int], Any, Any]:
        """The minimax, the number of each pair of conditions in it, and its decisions."""
        exchange, (a, b) = self._exchange()
        solved = [play for play in self.fight.plays if play in ("best", "greedy")]
        worth = {str(play): exchange.after(rest, str(play))(None) for play in solved}
        key = (step, (a, b) if step.settle else None, *(each.tobytes() for each in worth.values()))
        plan = self._plans.get(key)
        if plan is None:
            minimax = Minimax(step, exchange.listed, self.fight.plays)
            pairs = np.array([a * exchange.shape[1] + b]) if step.settle else minimax.standing
            number = {self.solver.space.states[pair]: index for index, pair in enumerate(pairs.tolist())}
            plan = self._plans[key] = (minimax, number, *minimax.decide(pairs, worth.__getitem__))
        return plan

    def _turns(self, step: Turns, rest: Rest) -> None:
        if not self._both_standing:
            return
        hands = [self._take(hand, rest) for hand in step.hands]
        for side in SIDES:
            self._say(side, "holds", result=repr(HitCount(step.hits[side], hands[side].unspent)) if self.tell else "")
        minimax, number, columns, following = self._plan(step, rest)
        graph = minimax.graph
        at = start = graph.starts[minimax.openings[0].index(hands[0]), minimax.openings[1].index(hands[1])]
        while at >= graph.ends and self._both_standing:
            side, pair = SIDES[graph.side_of[at]], number[tuple(self.now)]
            move = step.moves[side][graph.columns[side][columns[at, pair]][0]]
            if self.tell:
                legal = step.legal(side, hands)
                column = (step.moves[side][index] for index in graph.columns[side][columns[at, pair]])
                self._say(side, next(each for each in column if each in legal).text)
            self.tally[DECISIONS] += bool(graph.open[at])
            self._take(move.effect, rest)
            if at == start and step.opening:
                self._no_reply()
            at = following[at, pair]
            hands = [graph.hands[each][graph.hand_of[each, at]] for each in SIDES]
        if step.settle:
            for side in (step.first, step.first.other):
                self._take(step.settle[side](hands[side]), rest)
