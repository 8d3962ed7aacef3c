"""Playing a fight with seeded dice, and telling it."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any, NamedTuple

import numpy as np

from melee.engine import limits
from melee.engine.boards import Listed
from melee.engine.contest import Contest
from melee.engine.dice import Roll
from melee.engine.errors import MeleeError
from melee.engine.exchange import NEVER_ENDS, Exchange, Rest, again
from melee.engine.fight import Exchanges, Fight
from melee.engine.fold import DECISIONS, DICE, NO_REPLY, THROWS, fold, picked
from melee.engine.position import Hits
from melee.engine.solver import Solver
from melee.engine.steps import (
    DEFENDER,
    SIDES,
    Call,
    Chance,
    Change,
    Choice,
    Effect,
    FirstBlow,
    IfStanding,
    Look,
    Loop,
    Note,
    Pick,
    Race,
    Side,
    Stages,
    Step,
    Then,
    Until,
)
from melee.engine.turns import Turns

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
        self._cycle = fight.later() if exchanges != 1 else ()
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
            IfStanding: lambda step, rest: None if self.now[step.side].down else self._take(step.step, rest),
            Loop: self._loop,
            Race: self._race,
            Choice: self._choice,
            FirstBlow: self._first_blow,
            Stages: self._stages,
            Turns: self._turns,
        }

    @property
    def solver(self) -> Solver:
        self._solver = self._solver or Solver(self.fight, self.exchanges, effort=False)
        return self._solver

    def play(self) -> Played:
        self.now: list[Any] = list(self.fight.start)
        self.done, self.tally = 0, [0.0] * 4
        self.lines: list[Line] = []
        self._take(self.fight.opening, None)
        self.done, no_reply = 1, self.tally[NO_REPLY]
        while self._both_standing and self.done != self.exchanges:
            phase = (self.done - 1) % len(self._cycle)
            if self.exchanges == "finish" and (phase, tuple(self.now)) in self.solver.stuck:
                break
            if self.done >= limits.ROUNDS:
                raise MeleeError(
                    f"The fight is still going after {self.done:,} exchanges. Use duel(), or ask for fewer."
                )
            self._take(self._cycle[phase], None)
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
            self._say(step.who, step.text() if callable(step.text) else step.text, result=step.detail)
        self.tally[DECISIONS] += step.decision
        self.tally[NO_REPLY] += step.no_reply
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
        self._become(step.side, self._take(step.rule(self.now[step.side], *step.args), rest))

    def _loop(self, step: Loop, rest: Rest) -> None:
        state, rest = step.state, (again(step), rest)
        for _ in range(limits.ROUNDS):
            if state is None or not self._both_standing:
                return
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

    def _first_blow(self, *_: object) -> None:
        self.tally[NO_REPLY] += self.now[DEFENDER].down

    def _stages(self, step: Stages, rest: Rest) -> None:
        state: Any = tuple(self.now)
        for stage in step.stages:
            state = self._take(stage(state), rest)
        for side in SIDES:
            self._become(side, state[side])

    def _exchange(self) -> tuple[Exchange, tuple[int, int]]:
        """The exact solver's view of this exchange, and the numbers of the present conditions."""
        board = self.solver.board
        assert isinstance(board, Listed)
        exchange = Exchange(board.spaces, self.fight.plays, partial(self.solver.future, self.done + 1))
        return exchange, (board.spaces[0].number[self.now[0]], board.spaces[1].number[self.now[1]])

    def _choice(self, step: Choice, rest: Rest) -> Any:
        exchange, (a, b) = self._exchange()
        name = list(step.options)[exchange.chosen(step, rest)[0, a, b]]
        self.tally[DECISIONS] += len(step.options) > 1
        self._say(step.side, f"chooses to {name.replace('_', ' ')}")
        return self._take(step.options[name], rest)

    def _plan(self, step: Turns, rest: Rest) -> tuple[Contest, dict[Any, int], Any, Any]:
        """The contest, the number of each pair of conditions in it, and its decisions."""
        exchange, (a, b) = self._exchange()
        solved = [play for play in self.fight.plays if play in ("best", "greedy")]
        worth = {str(play): exchange.after(rest, str(play))(None) for play in solved}
        key = (step, (a, b) if step.settle else None, *(each.tobytes() for each in worth.values()))
        plan = self._plans.get(key)
        if plan is None:
            contest = Contest(step, exchange.spaces, self.fight.plays)
            pairs = np.array([a * exchange.shape[1] + b]) if step.settle else contest.standing
            number = {self.solver.board.states[pair]: index for index, pair in enumerate(pairs.tolist())}
            plan = self._plans[key] = (contest, number, *contest.decide(pairs, worth.__getitem__))
        return plan

    def _turns(self, step: Turns, rest: Rest) -> None:
        if not self._both_standing:
            return
        hands = [self._take(hand, rest) for hand in step.hands]
        for side in SIDES:
            self._say(side, "holds", result=repr(Hits(step.hits[side], hands[side].unspent)) if self.tell else "")
        contest, number, columns, following = self._plan(step, rest)
        graph = contest.graph
        at = start = graph.starts[contest.openings[0].index(hands[0]), contest.openings[1].index(hands[1])]
        while at >= graph.ends and self._both_standing:
            side, pair = SIDES[graph.side_of[at]], number[tuple(self.now)]
            move = step.moves[side][graph.columns[side][columns[at, pair]][0]]
            if self.tell:
                legal = step.legal(side, hands)
                column = (step.moves[side][index] for index in graph.columns[side][columns[at, pair]])
                self._say(side, next(each for each in column if each in legal).text)
            self.tally[DECISIONS] += bool(graph.open[at])
            self._take(move.effect, rest)
            if at == start:
                self._first_blow()
            at = following[at, pair]
            hands = [graph.hands[each][graph.hand_of[each, at]] for each in SIDES]
        if step.settle:
            for side in (step.first, step.first.other):
                self._take(step.settle[side](hands[side]), rest)
