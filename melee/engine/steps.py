"""The words that rules are written in.

A rule builds `Step`s and never runs them. The exact solver folds them into chances, and the sampler follows one
branch with real dice. Wherever a step is expected, a plain value means "give this value".

*Dice steps* (here and in `dice.py`) only roll and give a value. *Fight steps* read or change the fighters'
conditions, which the engine holds for the rule, or offer a choice.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

from melee.engine.errors import MeleeError

T = TypeVar("T", covariant=True)
V = TypeVar("V")
P = ParamSpec("P")


class Side(IntEnum):
    """Who began the fight, and who was attacked."""

    ATTACKER = 0
    DEFENDER = 1

    @property
    def other(self) -> "Side":
        return SIDES[1 - self]


SIDES = ATTACKER, DEFENDER = Side.ATTACKER, Side.DEFENDER


class Step(Generic[T]):
    """Something that happens in a fight and gives a hashable value."""

    __slots__ = ()

    def then(self, follow: Callable[[T], Any]) -> "Step[Any]":
        """Go on with `follow(value)`, which gives the next step or a plain value."""
        return Then(self, follow)

    def before(self, following: Any) -> "Step[Any]":
        """Go on with `following`, whatever this step gave."""
        return Then(self, lambda _: following)

    def until(self, accept: Callable[[T], bool]) -> "Step[T]":
        """Roll this dice step again until `accept(value)`."""
        return Until(self, accept)


@dataclass(slots=True, eq=False)
class Then(Step[Any]):
    first: Step[Any]
    follow: Callable[[Any], Any]


@dataclass(slots=True, eq=False)
class Until(Step[Any]):
    attempt: Step[Any]
    accept: Callable[[Any], bool]


@dataclass(slots=True, unsafe_hash=True)
class Call(Step[Any]):
    rule: Callable[..., Any]
    args: tuple[Any, ...]


@dataclass(slots=True, unsafe_hash=True)
class Note(Step[Any]):
    who: Side | None
    text: str | Callable[[], str]
    value: Any = None
    decision: bool = False
    no_reply: bool = False
    detail: str = ""


@dataclass(slots=True, eq=False)
class Chance(Step[Any]):
    label: str
    chances: Mapping[Any, float]
    dice: int


@dataclass(slots=True, eq=False)
class Pick(Step[Any]):
    who: Side | None
    options: Mapping[str, Any]
    score: Callable[[Mapping[Any, float]], tuple[float, ...]]


@dataclass(slots=True, unsafe_hash=True)
class Change(Step[None]):
    side: Side
    rule: Callable[..., Any]
    args: tuple[Any, ...]


@dataclass(slots=True, unsafe_hash=True)
class Effect(Step[Any]):
    side: Side
    rule: Callable[..., Any]
    args: tuple[Any, ...]


@dataclass(slots=True, eq=False)
class Look(Step[Any]):
    side: Side
    view: Callable[[Any], Hashable]


@dataclass(slots=True, eq=False)
class IfStanding(Step[Any]):
    side: Side
    step: Any


@dataclass(slots=True, eq=False)
class Loop(Step[None]):
    state: Hashable
    turn: Callable[[Any], Any]


@dataclass(slots=True, eq=False)
class Race(Step[None]):
    rolls: tuple[Step[Any], Step[Any]]
    lands: tuple[Callable[[Any], Any], Callable[[Any], Any]]
    opening: bool = True
    """Whether the defender has had no turn before it."""


@dataclass(slots=True, eq=False)
class Choice(Step[Any]):
    side: Side
    options: Mapping[str, Any]


class FirstBlow(Step[None]):
    __slots__ = ()


@dataclass(slots=True, eq=False)
class Stages(Step[None]):
    stages: tuple[Callable[[Any], Any], ...]


def step(rule: Callable[P, Any]) -> Callable[P, Step[Any]]:
    """Mark a function of hashable, positional arguments as a dice step whose chances are worked out only once.

    Give it only what it depends on, so that other fights can share the work.
    """

    @wraps(rule)
    def call(*args: Any) -> Step[Any]:
        return Call(rule, args)

    return call  # type: ignore[return-value]


def effect(rule: Callable[P, Any]) -> Callable[P, Step[Any]]:
    """Like `step`, for a function that also changes one fighter: the `Side` that is its first argument."""

    @wraps(rule)
    def call(side: Side, *args: Any) -> Step[Any]:
        return Effect(side, rule, args)

    return call  # type: ignore[return-value]


def say(who: Side | None, text: str | Callable[[], str], value: Any = None, detail: str = "") -> Step[Any]:
    """A line for the story: the name of `who`, the text, and any detail after a colon. It gives `value`.

    A function in place of the text is called only when a fight is told, which lets a sweep pass over its numbers.
    """
    return Note(who, text, value, detail=detail)


def decide(who: Side | None, text: str, value: Any = None) -> Step[Any]:
    """Like `say`, for a choice that a fixed policy has made. It counts as one decision at the table."""
    return Note(who, text, value, decision=True)


def unanswered(value: Any = None) -> Step[Any]:
    """Count this branch as `no_reply`. For `in_stages`, where the rule knows the conditions; else see `first_blow`."""
    return Note(None, "", value, no_reply=True)


def chance(label: str, chances: Mapping[V, float], dice: int = 1) -> Step[V]:
    """A roll given as the chance of each value. `dice` is how many dice it takes at the table."""
    total = sum(chances.values())
    if not abs(total - 1) <= 1e-9:
        raise MeleeError(f'The chances of "{label}" add up to {total:.9g}. Make them add up to 1.')
    if min(chances.values()) < 0:
        raise MeleeError(f'A chance of "{label}" is below 0. Make each one 0 to 1.')
    return Chance(label, {value: float(p / total) for value, p in chances.items() if p}, dice)


def together(first: Step[Any], second: Step[Any]) -> Step[tuple[Any, Any]]:
    """Take two steps, and give both values."""
    return first.then(lambda one: second.then(lambda two: (one, two)))


def in_order(*steps: Any) -> Step[Any]:
    """Take the steps one after another, and give the last value."""
    first, *rest = steps or (None,)
    whole = first if isinstance(first, Step) else say(None, "", first)
    for following in rest:
        whole = whole.before(following)
    return whole


def pick(
    who: Side | None, options: Mapping[str, Any], score: Callable[[Mapping[Any, float]], tuple[float, ...]]
) -> Step[Any]:
    """A choice between dice steps, by their own chances: the first option with the highest `score(chances)`."""
    return Pick(who, options, score)


def change(side: Side, rule: Callable[..., Any], *args: Hashable) -> Step[None]:
    """Give a fighter the condition that the dice step `rule(condition, *args)` gives."""
    return Change(side, rule, args)


def look(side: Side, view: Callable[[Any], V]) -> Step[V]:
    """Give `view(condition)` of a fighter. The fewer values it can have, the faster the solve."""
    return Look(side, view)


def if_standing(side: Side, step: Any) -> Step[Any]:
    """Take `step` unless this fighter is down. Then it gives None."""
    return IfStanding(side, step)


def while_standing(state: Hashable, turn: Callable[[Any], Any]) -> Step[None]:
    """Take `turn(state)`, which gives the next state, until it gives None or anyone is down."""
    return Loop(state, turn)


def race(rolls: tuple[Step[Any], Step[Any]], lands: tuple[Callable[[Any], Any], Callable[[Any], Any]]) -> Step[None]:
    """Both roll for `(score, blows)`, attacker's first in each pair. `land(blows)` changes the enemy.

    The higher score lands first, and a fighter that it puts down lands nothing. With equal scores both land.
    A defender put down by the higher score counts as `no_reply`.
    """
    return Race(rolls, lands)


def choose(side: Side, **options: Any) -> Step[Any]:
    """A player's choice between steps, made by that side's `play`. The first of equally good options is taken."""
    if not options:
        raise MeleeError("choose() needs at least one option, such as choose(side, press=..., hold=...).")
    return Choice(side, options)


def first_blow() -> Step[None]:
    """Mark the point where the defender's first turn would come. If it is down by now, that is `no_reply`."""
    return FirstBlow()


def in_stages(*stages: Callable[[Any], Any]) -> Step[None]:
    """A whole exchange as dice steps over explicit states, for games with too many conditions to list.

    Each stage takes a pair of conditions and gives a pair. A `stages.Stage` solves far faster than a plain function.
    """
    return Stages(stages)
