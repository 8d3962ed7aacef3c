"""What is known within one exchange: the values that a rule remembers, and whether the defender has had a turn.

`Tracker.track` rewrites an exchange so that each step hands that memory on beside its own value. No back end, and not
the sampler, has to know of it.
"""

import dataclasses
from collections.abc import Callable, Hashable
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

from melee.engine.errors import StartOver
from melee.engine.language.slips import Watched, where
from melee.engine.language.steps import (
    ATTACKER,
    DEFENDER,
    Acts,
    Choice,
    IfStanding,
    Loop,
    NoReply,
    Note,
    Race,
    Recall,
    Remember,
    Rolls,
    Step,
    Then,
    Until,
    plain,
)
from melee.engine.language.turns import Turns
from melee.engine.language.words import acts, check_used, if_standing, in_order, together

_REWRITTEN = {Then, Acts, Rolls, Recall, Remember, IfStanding, Choice, Loop, Until, Race, Turns}


class Reply(IntEnum):
    """How far the defender has got with its first turn."""

    WAITING, ROLLED, MADE = range(3)


class Memory(NamedTuple):
    reply: Reply
    values: frozenset[tuple[Hashable, Hashable]] | None = frozenset()
    """None after a race, which is fast because it does not track what its rolls used up."""


class Tracker:
    """With `plain_races`, a race is spelt out in ordinary steps, which is slower but forgets nothing.
    Unless the fight is `told`, the lines of its story are left out."""

    def __init__(self, plain_races: bool, told: bool = False) -> None:
        self.plain_races, self.told = plain_races, told
        self.marked = False
        """Whether any branch of the first exchange so far has given the defender a turn."""

    def track(self, exchange: Any, first: bool) -> Step[Any]:
        """The same exchange, with the same value. Only the `first` counts `no_reply`."""

        def finish(found: tuple[Any, Memory]) -> Any:
            value, memory = found
            check_used(value)
            return NoReply().before(value) if memory.reply is Reply.WAITING else value

        return in_order(_then(self._tracked(exchange, Memory(Reply.WAITING if first else Reply.MADE)), finish))

    def _tracked(self, step: Any, memory: Memory) -> Any:
        """A step that gives the value of this one and the memory after it; or those two, if nothing has to happen."""
        kind = type(step)
        if kind is Then:
            first, follow = step.first, step.follow
            if type(first) is Note and not (self.told or first.decision):
                return self._following(follow, memory, first.value)
            if type(first) not in _REWRITTEN:
                return Then(first, partial(self._following, follow, memory))
            return _then(self._tracked(first, memory), lambda found: self._following(follow, found[1], found[0]))
        if kind is Note and not (self.told or step.decision):
            return step.value, memory
        if kind not in _REWRITTEN:
            return Then(step, lambda value: (value, memory)) if isinstance(step, Step) else (step, memory)
        match step:
            case Acts(who):
                if who != ATTACKER and memory.reply is not Reply.MADE:
                    self.marked = True
                    memory = Memory(Reply.ROLLED if type(step) is Rolls else Reply.MADE, memory.values)
                return Note(who, "", (None, memory)) if self.told else (None, memory)
            case Recall(name, otherwise):
                return _values(memory).get(name, otherwise), memory
            case Remember(name, value):
                return None, memory._replace(values=frozenset((_values(memory) | {name: value}).items()))
            case IfStanding(side, inner, otherwise):
                lost = side == DEFENDER and memory.reply is Reply.ROLLED
                skipped = memory._replace(reply=Reply.WAITING) if lost else memory
                return IfStanding(side, self._tracked(inner, memory), (otherwise, skipped))
            case Choice(side, options):
                return Choice(side, {name: self._tracked(option, memory) for name, option in options.items()})
            case Until(attempt, accept):
                return Until(in_order(self._tracked(attempt, memory)), lambda found: accept(found[0]))
            case Loop(state, turn, over, result):
                return Loop(
                    (state, memory),
                    lambda now: self._following(turn, now[1], now[0]),
                    lambda now: over(now[0]),
                    lambda now: (result(now[0]), now[1]),
                )
            case Race() if self.plain_races:
                return self._tracked(_spelt_out(step), memory)
            case Race(rolls):
                a, b = (in_order(_then(self._tracked(roll, memory), lambda found: found[0])) for roll in rolls)
                return self._by_both(dataclasses.replace(step, rolls=(a, b)), memory._replace(values=None))
        return self._by_both(step, memory)

    def _following(self, follow: Callable[[Any], Any], memory: Memory, value: Any) -> Any:
        given = follow(value)
        return self._tracked(given, memory) if isinstance(given, Step) else (one_step(given, follow), memory)

    def _by_both(self, step: Race | Turns, memory: Memory) -> Step[Any]:
        """A step in which both fight counts for itself how often the defender falls before its turn."""
        after = None, memory._replace(reply=Reply.MADE)
        if memory.reply is Reply.MADE:
            return dataclasses.replace(step, opening=False).before(after)
        self.marked = True
        return NoReply().before(step).before(after)


def one_step(given: Any, function: object) -> Any:
    """What a rule's function gave, if that is one step or a plain value."""
    return plain(given, f"{where(function)} gives") if type(function) is Watched else given


def _then(first: Any, follow: Callable[[Any], Any]) -> Any:
    return Then(first, follow) if isinstance(first, Step) else follow(first)


def _values(memory: Memory) -> dict[Hashable, Hashable]:
    if memory.values is None:
        raise StartOver(plain_races=True)
    return dict(memory.values)


def _spelt_out(race: Race) -> Step[None]:
    def land(rolled: tuple[Any, Any]) -> Step[Any]:
        (a_score, a_blows), (b_score, b_blows) = rolled
        a, b = in_order(race.lands[ATTACKER](a_blows)), in_order(acts(DEFENDER), race.lands[DEFENDER](b_blows))
        if a_score == b_score:
            return in_order(a, b)
        return in_order(a, if_standing(DEFENDER, b)) if a_score > b_score else in_order(b, if_standing(ATTACKER, a))

    return if_standing(ATTACKER, if_standing(DEFENDER, together(*race.rolls).then(land))).before(None)
