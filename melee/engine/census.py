"""How often each labelled roll and choice of a fight is expected: the sampler's walk, down every branch at once."""

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from melee.engine import limits
from melee.engine.errors import TooBig
from melee.engine.exact.dense import Rest
from melee.engine.exact.fold import picked
from melee.engine.fight import Exchanges, Fight
from melee.engine.language.dice import Roll
from melee.engine.language.steps import (
    SIDES,
    Call,
    Chance,
    Change,
    Choice,
    Effect,
    IfStanding,
    Look,
    Loop,
    Note,
    Pick,
    Race,
    Secret,
    Side,
    Step,
    Then,
    Until,
    changed,
)
from melee.engine.language.turns import Turns
from melee.engine.language.words import OWN_ROLL
from melee.engine.sampler import Sampler

_NEGLIGIBLE = 1e-16


class Event(NamedTuple):
    side: Side | None
    label: str
    outcome: str


class _State(NamedTuple):
    conditions: tuple[Any, Any]
    named: Side | None = None
    """The side that the latest `acts` or `say` named."""
    rolling: Side | None = None
    """The side whose roll `opposed` is making."""

    @property
    def side(self) -> Side | None:
        return self.named if self.rolling is None else self.rolling

    @property
    def over(self) -> bool:
        return bool(self.conditions[0].down or self.conditions[1].down)

    def having(self, side: Side, condition: Any) -> "_State":
        pair = (condition, self.conditions[1]) if side is SIDES[0] else (self.conditions[0], condition)
        return _State(pair, self.named, self.rolling)


_Spread = Mapping[_State, float]
"""How often each state is met."""
_Ways = Iterator[tuple[Any, _State, float]]
"""Each value that a step gives, with the state after it and how often that happens."""


def _by_value(ways: _Ways) -> list[tuple[Any, _Spread]]:
    found: dict[Any, dict[_State, float]] = defaultdict(lambda: defaultdict(float))
    for value, state, times in ways:
        found[type(value), value][state] += times
    return [(value, spread) for (_, value), spread in found.items()]


def _each(value: Any, spread: _Spread) -> _Ways:
    return ((value, state, times) for state, times in spread.items())


class Census(Sampler):
    """Choices are made as the sampler makes them, by asking the exact solver."""

    def __init__(self, fight: Fight, exchanges: Exchanges) -> None:
        super().__init__(fight, exchanges, 0, tell=True)
        self._tally: dict[Hashable, float] = defaultdict(float)
        """Of events, and of the uses of each part in `_parts`."""
        self._parts: dict[Hashable, tuple[list[Any], dict[Hashable, float]]] = {}
        self._order: dict[Event, None] = {}

    def take(self) -> dict[Event, float]:
        """In the order in which they are first met."""
        if self.solver is None:
            raise TooBig("Its rolls can be counted only where its odds are exact.")
        needs = self.solver.fight
        self.fight = dataclasses.replace(self.fight, repeats_from=needs.repeats_from, plain_races=needs.plain_races)
        space, self.done = self.solver.space, 0
        _by_value(self._walk(self.fight.first, {_State(self.fight.start): 1.0}, None))
        for done, visits in self.solver.visits:
            self.done = done
            standing = zip(space.standing, visits.ravel().tolist(), strict=True)
            if spread := {_State(space.states[at]): times for at, times in standing if times > _NEGLIGIBLE}:
                _by_value(self._walk(self.fight.phases[self.fight.phase(self.done)], spread, None))
        for key, (_, own) in reversed(self._parts.items()):  # a part uses only those that were finished before it
            uses = self._tally.pop(key, 0.0)
            for what, times in own.items():
                self._tally[what] += uses * times
        return {event: self._tally[event] for event in self._order if self._tally[event]}

    def _count(self, side: Side | None, label: str, outcome: str, times: float) -> None:
        self._order.setdefault(event := Event(side, label, outcome))
        self._tally[event] += times

    def _walk(self, step: Any, spread: _Spread, rest: Rest) -> _Ways:
        if not isinstance(step, Step):
            yield from _each(step, spread)
        elif isinstance(step, Then):
            for value, after in _by_value(self._walk(step.first, spread, (step.follow, rest))):
                yield from self._walk(self._remembered(step.follow, value), after, rest)
        elif isinstance(step, Roll | Chance):
            yield from self._all_results(step, spread)
        elif isinstance(step, Choice | Secret):
            yield from self._all_choices(step, spread, rest)
        elif isinstance(step, Loop):
            yield from self._all_turns(step, spread, rest)
        elif isinstance(step, IfStanding):
            up = {state: times for state, times in spread.items() if not state.conditions[step.side].down}
            yield from _each(step.otherwise, {state: times for state, times in spread.items() if state not in up})
            yield from self._walk(step.step, up, rest) if up else ()
        else:
            for state, times in spread.items():
                yield from self._from_one_state(step, state, times, rest)

    def _from_one_state(self, step: Step[Any], state: _State, times: float, rest: Rest) -> _Ways:
        match step:
            case Note(who, text, value, detail, decision):
                if decision:
                    self._count(who, "chooses", text() if callable(text) else text, times)
                if detail == OWN_ROLL and not text:
                    yield value, state._replace(rolling=who), times
                else:
                    yield value, state if who is None else state._replace(named=who), times
            case Look(side, view):
                yield view(state.conditions[side]), state, times
            case Call() | Effect() | Change() | Pick() | Until():
                yield from self._once(step, state, times)
            case Race() | Turns() if state.over:
                yield None, state, times
            case Race():
                yield from self._all_races(step, state, times)
            case Turns():
                yield from self._all_moves(step, state, times, rest)
            case _:
                yield None, state, times

    def _once(self, step: Any, state: _State, times: float) -> _Ways:
        """A step with no open choice in it is walked once from each condition that it can see."""
        sees = [step.side] if isinstance(step, Effect | Change) else [] if isinstance(step, Call | Pick) else SIDES
        a, b = (state.conditions[side] if side in sees else None for side in SIDES)
        key = (step, seen := state._replace(conditions=(a, b)))
        if key not in self._parts:
            outer, self._tally = self._tally, defaultdict(float)
            ways = [way for value, after in _by_value(self._body(step, seen)) for way in _each(value, after)]
            self._parts[key], self._tally = (ways, self._tally), outer
            limits.check_solvable(len(self._parts), limits.STATES, "parts of the fight to count")
        self._tally[key] += times
        for value, after, chance in self._parts[key][0]:
            a, b = (after.conditions[side] if side in sees else state.conditions[side] for side in SIDES)
            yield value, _State((a, b), after.named, after.rolling), times * chance

    def _body(self, step: Any, state: _State) -> _Ways:
        walk = partial(self._walk, spread={state: 1.0}, rest=None)
        if isinstance(step, Change):
            for condition, after, chance in walk(changed(step, state.conditions[step.side])):
                yield None, after.having(step.side, condition), chance
        elif isinstance(step, Pick):
            name = picked(step)[0]
            if len(step.options) > 1:
                self._count(step.who, "chooses", name, 1.0)
            yield from walk(step.options[name])
        elif isinstance(step, Until):
            kept = [way for way in walk(step.attempt) if step.accept(way[0])]
            share = sum(chance for _, _, chance in kept)
            for what in self._tally:
                self._tally[what] /= share
            yield from ((value, after, chance / share) for value, after, chance in kept)
        elif isinstance(step, Call | Effect):
            yield from walk(step.body())
        else:
            yield from walk(step)

    def _as(self, side: Side, step: Any, ways: _Ways) -> _Ways:
        """After each of some ways, a step that is this side's."""
        for _, spread in _by_value((None, state._replace(named=side), times) for _, state, times in ways):
            for state, times in spread.items():
                yield from self._once(step, state, times) if isinstance(step, Step) else [(step, state, times)]

    def _all_results(self, step: Roll | Chance, spread: _Spread) -> _Ways:
        chances, dice = (step.chances(), len(step.dice)) if isinstance(step, Roll) else (step.chances, step.dice)
        counted = Counter[str]({"dice": dice})
        for value, chance in chances.items():
            counted.update({name: number * chance for name, number in _counted(step, value).items()})
        for state, times in spread.items():
            for outcome, number in counted.items():
                self._count(state.side, step.label, outcome, times * number)
            yield from ((value, state, times * chance) for value, chance in chances.items())

    def _all_choices(self, step: Choice | Secret, spread: _Spread, rest: Rest) -> _Ways:
        options: list[Any] = list(step.options if isinstance(step, Choice) else product(*step.options))
        taken: list[dict[_State, float]] = [{} for _ in options]
        for state, times in spread.items():
            for place, chance in enumerate(self._mix(step, rest, state.conditions, self.done).tolist()):
                taken[place] |= {state: times * chance} if chance else {}
        for option, own in zip(options, taken, strict=True):
            if isinstance(step, Secret):
                for side in SIDES:
                    self._count(side, "picks in secret", option[side], sum(own.values()))
                yield from _each(option, own)
            elif own:
                self._count(step.side, "chooses to", option.replace("_", " "), sum(own.values()))
                yield from self._walk(step.options[option], own, rest)

    def _all_turns(self, step: Loop, spread: _Spread, rest: Rest) -> _Ways:
        going = [(step.state, spread)]
        while going:
            following: list[Any] = []
            for now, spread in going:
                ended = {state: times for state, times in spread.items() if step.over(now) or state.over}
                yield from _each(step.result(now), ended) if ended else ()
                if more := {
                    state: times for state, times in spread.items() if state not in ended and times > _NEGLIGIBLE
                }:
                    following += self._walk(self._remembered(step.turn, now), more, (step.again, rest))
            going = _by_value(iter(following))

    def _all_races(self, step: Race, state: _State, times: float) -> _Ways:
        rolled = [_chances(self._as(side, step.rolls[side], _each(None, {state: times}))) for side in SIDES]
        orders: dict[Any, float] = defaultdict(float)
        for (a, p), (b, q) in product(*(each.items() for each in rolled)):
            orders[SIDES[b[0] > a[0]], a[0] == b[0], (a[1], b[1])] += p * q / times
        for (first, tied, blows), chance in orders.items():
            lands = [self._remembered(step.lands[side], blows[side]) for side in SIDES]
            for _, after, then in list(self._as(first, lands[first], _each(None, {state: chance}))):
                ways = _each(None, {after: then})
                if tied or not after.conditions[first.other].down:
                    ways = self._as(first.other, lands[first.other], ways)
                yield from ((None, end, often) for _, end, often in ways)

    def _all_moves(self, step: Turns, state: _State, times: float, rest: Rest) -> _Ways:
        held = [_chances(self._as(side, step.hands[side], _each(None, {state: times}))) for side in SIDES]
        self.now = list(state.conditions)
        if not (best_play := self._best_play(step, rest)):
            raise TooBig("There are too many ways to hold the hits to count each move.")
        going = {
            (best_play.start((a, b)), (a, b), state): p * q / times
            for (a, p), (b, q) in product(*(each.items() for each in held))
        }
        ended: list[Any] = []
        while going:
            before, going = going, defaultdict(float)
            for (at, hands, now), often in before.items():
                if at < best_play.graph.ends or now.over:
                    ended.append((hands, now, often))
                    continue
                side, move, following = best_play.move(at, hands, now.conditions)
                self._count(side, "spends a hit", move.text, often)
                left: Any = tuple(move.made(side, hands))
                for _, after, then in self._as(side, move.effect, _each(None, {now: often})):
                    going[following, left, after._replace(named=state.named)] += then
        for hands, spread in _by_value(iter(ended)):
            ways = _each(None, spread)
            for side in (step.first, step.first.other) if step.settle else ():
                ways = self._as(side, self._remembered(step.settle[side], hands[side]), ways)  # type: ignore[index]
            yield from ((None, end, often) for _, end, often in ways)


def _chances(ways: _Ways) -> dict[Any, float]:
    return {value: sum(spread.values()) for value, spread in _by_value(ways)}


def _counted(step: Roll | Chance, value: Any) -> Mapping[str, float]:
    """What one result of a roll counts or names, in the told fight's words."""
    tell: Callable[[Any], str] | None = step.tell if isinstance(step, Roll) else None
    if isinstance(step, Chance) and not isinstance(value, tuple):
        tell = {True: "yes", False: "no"}.get if type(value) is bool else str  # type: ignore[assignment]
    text = tell(value) if tell else ""
    if type(value) is int and text in ("", str(value)):
        return {step.number_is if isinstance(step, Roll) else "total": value}
    if not text and isinstance(step, Roll) and not step.number_is:
        return {"highest": max(value, default=0)}
    if not text:
        counters = value if isinstance(value, tuple) else ()
        return {f"count {place}": number for place, number in enumerate(counters, 1) if isinstance(number, int)}
    if isinstance(step, Chance) or step.names_its_result:
        return dict.fromkeys(re.split(", (?:and )?", text), 1)
    return _things_in(text)


def _things_in(text: str) -> dict[str, float]:
    """Those of a told result, such as "2 hits, including 1 critical", "2 × Flesh Wound" or "2 of 3"."""
    found = {}
    for part in text.replace("including ", "").split(", "):
        if counted := re.fullmatch(r"(\d+) (?:× )?(of \d+|.+)", part):
            found["successes" if counted[2].startswith("of ") else counted[2]] = float(counted[1])
        elif not part.startswith("no "):
            found[part] = 1.0
    return found
