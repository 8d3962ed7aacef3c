"""The kinds of step. `words.py` has the functions that a rule builds them with.

A rule builds steps and never runs them. The exact solver folds them into chances, and the sampler follows one branch
with real dice. Wherever a step is expected, a plain value means "give this value".

*Dice steps* only roll and give a value. *Fight steps* read or change the fighters' conditions, which the engine holds
for the rule, or offer a choice.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from types import FunctionType, GenericAlias
from typing import Any, Generic, NoReturn, Protocol, TypeVar

from melee.engine.errors import MeleeError, unknown
from melee.engine.language.slips import in_a_rule, kept, watched

T = TypeVar("T", covariant=True)


class Side(IntEnum):
    """Who began the fight, and who was attacked."""

    ATTACKER = 0
    DEFENDER = 1

    other: "Side"

    def __eq__(self, other: object) -> bool:
        """A side equals its name, in any letter case."""
        if type(other) is not str:
            return self is other or int.__eq__(self, other)
        if other.upper() not in Side.__members__:
            raise MeleeError(f"{unknown('side', other, ['attacker', 'defender'])} Or write side == bout.active.")
        return other.upper() == self.name

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        if in_a_rule():
            raise MeleeError("A side is neither true nor false. Compare it, as in: if bout.active == steps.ATTACKER.")
        return self is not Side.ATTACKER

    __hash__ = int.__hash__


SIDES = ATTACKER, DEFENDER = Side.ATTACKER, Side.DEFENDER
ATTACKER.other, DEFENDER.other = DEFENDER, ATTACKER


class Step(Generic[T]):
    """Something that happens in a fight and gives a hashable value."""

    __slots__ = ("__weakref__",)
    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]
    """A rule's inner functions work out their annotations in every fight, and `Generic`'s own way is slow."""

    def then(self, follow: Callable[[T], Any]) -> "Step[Any]":
        """Go on with `follow(value)`, which gives the next step or a plain value."""
        if not callable(follow):
            raise MeleeError(
                ".then() takes a function of the result, such as .then(lambda hits: steps.land(hits)). To take one "
                "step after another, write steps.in_order(first, second)."
            )
        return kept(Then(self, watched(follow)))

    def before(self, following: Any) -> "Step[Any]":
        """Go on with `following`, whatever this step gave."""
        return kept(Then(self, lambda _: following))

    def until(self, accept: Callable[[T], bool]) -> "Step[T]":
        """Roll this dice step again until `accept(value)`."""
        return kept(Until(self, watched(accept)))

    def _identity(self) -> Hashable:
        """What makes two steps the same."""
        return id(self)

    def __hash__(self) -> int:
        return hash(self._identity())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Step | None):
            self._has_no_value_yet()
        return isinstance(other, type(self)) and self._identity() == other._identity()

    def __repr__(self) -> str:
        return "<a step>"

    def _has_no_value_yet(self, *_: object) -> NoReturn:
        raise MeleeError(
            "A step has no result yet, so it can't be compared, added up or tested. Use its result inside .then, like "
            'steps.dice("Roll-off", 1).then(lambda faces: first if faces[0] == 6 else second). To take two steps, '
            'write steps.in_order(first, second), and not "and".'
        )

    __iter__ = __contains__ = __bool__ = __lt__ = __le__ = __gt__ = __ge__ = __getitem__ = __index__ = _has_no_value_yet
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _has_no_value_yet


@dataclass(slots=True, eq=False, repr=False)
class Then(Step[Any]):
    first: Step[Any]
    follow: Callable[[Any], Any]


# Dice steps. Those that throw dice are in `dice.py`.


@dataclass(slots=True, eq=False, repr=False)
class Until(Step[Any]):
    attempt: Step[Any]
    accept: Callable[[Any], bool]


@dataclass(slots=True, eq=False, repr=False)
class Call(Step[Any]):
    """`rule(*args)`, whose chances are remembered."""

    rule: Callable[..., Any]
    args: tuple[Any, ...]

    def _identity(self) -> Hashable:
        return self.rule, self.args

    def body(self) -> Any:
        return self.rule(*self.args)


@dataclass(slots=True, eq=False, repr=False)
class Note(Step[Any]):
    who: Side | None
    text: str | Callable[[], str]
    value: Any = None
    detail: str | Callable[[], str] = ""
    decision: bool = False


class Acts(Note):
    """The mark that `no_reply` is found from: `who` takes a turn, or with None both do."""

    __slots__ = ()


class Rolls(Acts):
    """A turn that is lost after all if being down keeps the fighter from landing what it rolled."""

    __slots__ = ()


@dataclass(slots=True, eq=False, repr=False)
class Chance(Step[Any]):
    label: str
    chances: Mapping[Any, float]
    dice: int


@dataclass(slots=True, eq=False, repr=False)
class Pick(Step[Any]):
    who: Side | None
    options: Mapping[str, Any]
    score: Callable[[Mapping[Any, float]], tuple[float, ...]]


# Fight steps. Turn-taking is in `turns.py`.


@dataclass(slots=True, eq=False, repr=False)
class OnOneFighter(Step[Any]):
    side: Side
    rule: Callable[..., Any]
    args: tuple[Any, ...]

    def _identity(self) -> Hashable:
        return self.side, self.rule, self.args


class Change(OnOneFighter):
    """`rule(condition, *args)` is a dice step that gives the fighter's new condition."""

    __slots__ = ()


class Effect(OnOneFighter):
    """`rule(side, *args)` rolls dice and changes that fighter alone. Its matrices are remembered."""

    __slots__ = ()

    def body(self) -> Any:
        return self.rule(self.side, *self.args)


@dataclass(slots=True, eq=False, repr=False)
class Look(Step[Any]):
    side: Side
    view: Callable[[Any], Hashable]


@dataclass(slots=True, eq=False, repr=False)
class IfStanding(Step[Any]):
    side: Side
    step: Any
    otherwise: Hashable = None
    """The value that it gives if the fighter is down."""


@dataclass(slots=True, eq=False, repr=False)
class Loop(Step[Any]):
    """Takes `turn(state)`, which gives the next state, until that is `over` or anyone is down."""

    state: Hashable
    turn: Callable[[Any], Any]
    over: Callable[[Any], bool] = lambda state: state is None
    result: Callable[[Any], Hashable] = lambda state: None
    """The value that it gives, from the last state."""

    def again(self, state: Hashable) -> Any:
        """What follows one turn."""
        return self.result(state) if self.over(state) else Loop(state, self.turn, self.over, self.result)


@dataclass(slots=True, eq=False, repr=False)
class Race(Step[None]):
    rolls: tuple[Step[Any], Step[Any]]
    lands: tuple[Callable[[Any], Any], Callable[[Any], Any]]
    opening: bool = True
    """Whether the defender has had no turn before it."""


@dataclass(slots=True, eq=False, repr=False)
class Choice(Step[Any]):
    side: Side
    options: Mapping[str, Any]


@dataclass(slots=True, eq=False, repr=False)
class Secret(Step[tuple[str, str]]):
    options: tuple[tuple[str, ...], tuple[str, ...]]


# `memory.py` takes the next two out of an exchange, and puts the last one in, before anything is solved.


@dataclass(slots=True, eq=False, repr=False)
class Recall(Step[Any]):
    name: Hashable
    otherwise: Hashable


@dataclass(slots=True, eq=False, repr=False)
class Remember(Step[None]):
    name: Hashable
    value: Hashable


class NoReply(Step[None]):
    """If the defender is down here, that counts as `no_reply`."""

    __slots__ = ()


class Several(tuple[Any, ...]):
    """Results that come together, such as the faces of some dice. Comparing them all with one number is a slip."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if type(other) in (int, bool):
            raise MeleeError(
                f"{tuple(self)} is several results, and can't be compared with {other}. Take one, as in faces[0], or "
                'write "6 in faces".'
            )
        return tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        """Whether any is above nothing."""
        return any(self)

    __hash__ = tuple.__hash__


def plain(value: Any, name: str) -> Any:
    """Refuse a value that holds steps, since they would never be taken."""
    kind = type(value)
    if kind in (list, set, dict, tuple):
        inside = [*value, *value.values()] if kind is dict else value
        holds_steps = any(isinstance(plain(each, name), Step) for each in inside)
    else:
        holds_steps = issubclass(kind, Iterator | FunctionType)
    if holds_steps:
        found = "a function" if kind is FunctionType else "several steps"
        raise MeleeError(
            f"{name} {found} where one step or a plain value is needed. Write steps.in_order(a, b), or for a list of "
            "steps, steps.in_order(*the_list)."
        )
    return value


# How a fighter is doing: its game's condition, and any states that a ruleset adds.


class Condition(Hashable, Protocol):
    """`str()` words it for a player."""

    @property
    def down(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class WithStates:
    """A game's condition with a ruleset's own states, such as stunned. It has the attributes of both."""

    base: Any
    states: tuple[tuple[str, Hashable], ...]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        states = dict(self.states)
        return states[name] if name in states else getattr(self.base, name)

    def __str__(self) -> str:
        parts = [str(self.base)]
        for name, value in self.states:
            if value and not self.base.down:
                parts.append(name.replace("_", " ") if value is True else f"{name.replace('_', ' ')} {value}")
        return ", ".join(parts)


def base_of(condition: Any) -> Any:
    """The game's own condition."""
    return condition.base if type(condition) is WithStates else condition


def with_values(condition: Any, *values: tuple[str, Hashable]) -> Any:
    """A standing fighter's condition, with other values for some of its states or of its game's own fields."""
    if condition.down:
        return condition
    base, states = base_of(condition), dict(getattr(condition, "states", ()))
    fields = getattr(base, "_fields", ())
    for name, value in values:
        if name in states:
            states[name] = value
        elif name in fields:
            base = base._replace(**{name: value})
        else:
            example = f'To add it, give the ruleset states={{"{name}": False}}.'
            raise MeleeError(f"{unknown('state', name, [*states, *fields])} {example}")
    return WithStates(base, tuple(states.items())) if states else base


def changed(step: Change, condition: Any) -> Any:
    """The dice step that gives a fighter's condition after a change. A game's own changes never see the states."""
    if type(condition) is not WithStates or step.rule is with_values:
        return step.rule(condition, *step.args)
    after = step.rule(condition.base, *step.args)
    if isinstance(after, Step):
        return after.then(lambda base: WithStates(base, condition.states))
    return WithStates(after, condition.states)
