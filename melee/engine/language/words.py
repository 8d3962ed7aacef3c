"""The words that order a rule's steps, read and change the fighters, and offer choices."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from melee.engine.errors import MeleeError
from melee.engine.lanes import Lanes
from melee.engine.language.slips import kept, watched, word
from melee.engine.language.steps import (
    ATTACKER,
    DEFENDER,
    Acts,
    Call,
    Change,
    Choice,
    Effect,
    IfStanding,
    Look,
    Loop,
    Note,
    Pick,
    Race,
    Recall,
    Remember,
    Secret,
    Several,
    Side,
    Step,
    Then,
    plain,
    with_values,
)

V = TypeVar("V")
P = ParamSpec("P")
OWN_ROLL = "own roll"
"""The detail of a note with no text, which says whose roll follows or, with no side, that `opposed` is over."""
_BOTH_ACT = Acts(None, "")


def expect(value: object, kind: Any, name: str, example: str) -> None:
    """Refuse what the word of this name was given, unless it is of the right kind."""
    if not isinstance(value, kind):
        found = "a step" if isinstance(value, Step) else f"a {type(value).__name__}"
        raise MeleeError(f"{name}() was given {found}. Write it like {example}.")


def expect_whole(value: object, name: str) -> None:
    if not isinstance(value, (int, Lanes)):
        expect(value, float, name, f"{name}(...) with whole numbers, using .then for the result of a roll")
        raise MeleeError(f"{name}() was given {value}, and takes whole numbers. To halve, write n // 2.")


def _expect_side(side: object, name: str) -> None:
    if type(side) is not Side:
        expect(side, Side, name, f"{name}(bout.active, ...) or {name}(bout.passive, ...)")


def _expect_steps(given: Iterable[object], name: str) -> None:
    for each in given:
        if each is not None and not isinstance(each, Step):
            expect(each, Step, name, f"{name}(..., steps.damage(bout, side, 1)), with a step or None in each place")


def check_used(value: Any) -> None:
    """Refuse to drop a value that has work left to do, such as hits that never land. It says so in `unused`."""
    for each in value if type(value) in (tuple, Several) else [value]:
        if message := getattr(each, "unused", None):
            raise MeleeError(message)


# Order


@word
def in_order(*steps: Any) -> Step[Any]:
    """Take the steps one after another, and give the last one's result. The last may be a plain value."""
    *earlier, last = steps or (None,)
    _expect_steps(earlier, "in_order")
    if not isinstance(last, Step) and (callable(last) or isinstance(last, list)):
        expect(last, Step, "in_order", "in_order(first, second), with steps, and no lambda or square brackets")
    whole = last if isinstance(last, Step) else Note(None, "", plain(last, "in_order() was given"))
    for each in reversed(earlier):
        if each is not None:
            whole = _and_then(each, whole)
    return whole


def _and_then(first: Step[Any], second: Step[Any]) -> Step[Any]:
    def follow(value: Any) -> Step[Any]:
        check_used(value)
        return second

    return Then(first, follow)


@word
def together(first: Step[Any], second: Step[Any]) -> Step[tuple[Any, Any]]:
    """Take two steps, and give both results."""
    for each in (first, second):
        expect(each, Step, "together", "together(first_step, second_step)")
    if {_chooser(first), _chooser(second)} == set(Side):
        raise MeleeError(
            "In together(choose(...), choose(...)) the second player would see the first one's pick. For secret "
            'picks, write steps.secret_choice(["press", "guard"], ["press", "guard"]).then(...). For open picks, one '
            "after the other, write choose(...).then(lambda first: choose(...))."
        )
    return Then(first, lambda one: Then(second, lambda two: Several((one, two))))


def _chooser(step: Step[Any]) -> Side | None:
    while isinstance(step, Then):
        step = step.first
    return step.side if isinstance(step, Choice) else None


@word
def opposed(attacker: Step[Any], defender: Step[Any]) -> Step[tuple[Any, Any]]:
    """Both roll at once, which is a turn for both. Gives the attacker's result and the defender's."""
    rolled = together(_as_own_roll(ATTACKER, attacker), _as_own_roll(DEFENDER, defender))
    return Then(_BOTH_ACT, lambda _: Then(rolled, lambda both: Note(None, "", both, OWN_ROLL)))


def _as_own_roll(side: Side, roll: Step[Any]) -> Step[Any]:
    """A choice stays in sight, for `together` to refuse."""
    expect(roll, Step, "opposed", "opposed(attackers_roll, defenders_roll)")
    return roll if _chooser(roll) is not None else Then(Note(side, "", None, OWN_ROLL), lambda _: roll)


@word
def if_standing(side: Side, step: Step[Any] | None) -> Step[Any]:
    """Take `step` unless this fighter is down. Then it gives None."""
    _expect_side(side, "if_standing")
    _expect_steps([step], "if_standing")
    return IfStanding(side, step)


@word
def while_standing(state: Hashable, turn: Callable[[Any], Any]) -> Step[None]:
    """Take `turn(state)`, which gives the next state, until it gives None or anyone is down."""
    return Loop(state, watched(turn))


@word
def race(rolls: tuple[Step[Any], Step[Any]], lands: tuple[Callable[[Any], Any], Callable[[Any], Any]]) -> Step[None]:
    """Both roll for `(score, blows)`, the attacker first in each pair. `land(blows)` changes the enemy.

    The higher score lands first, and a fighter that it puts down lands nothing. With equal scores both land.
    """
    return Race(rolls, lands)


@word
def acts(side: Side) -> Step[None]:
    """Mark that a fighter takes a turn. A defender that goes down in the first exchange without one has no reply."""
    _expect_side(side, "acts")
    return Acts(side, "")


@word
def say(
    who: Side | None,
    text: str | Callable[[], str],
    value: Any = None,
    detail: str | Callable[[], str] = "",
    decision: bool = False,
) -> Step[Any]:
    """A line for the story: the name of `who`, the text, and any detail after a colon. It gives `value`.

    A function in place of either is called only when a fight is told, which lets a sweep pass over its numbers.
    With `decision`, it counts as a decision at the table, made by a fixed habit.
    """
    if isinstance(value, Step):
        raise MeleeError("say() takes a plain value. To go on with a step, write steps.in_order(say(...), step).")
    return Note(who, text, value, detail, decision)


# Conditions, and what is kept for one exchange


@word
def look(side: Side, view: Callable[[Any], V] = lambda now: now) -> Step[V]:
    """Give a fighter's condition, or `view(condition)`. The fewer values that can have, the faster the solve."""
    _expect_side(side, "look")
    if not callable(view):
        raise MeleeError("look() takes a function of the condition, such as look(side, lambda now: now.stunned).")
    return Look(side, watched(view))


@word
def change(side: Side, rule: Callable[..., Any], *args: Hashable) -> Step[None]:
    """Give a fighter the condition that the dice step `rule(condition, *args)` gives."""
    _expect_side(side, "change")
    return Change(side, watched(rule), args)


@word
def become(side: Side, **values: Hashable) -> Step[None]:
    """Set states of a standing fighter, such as `stunned=True`."""
    _expect_side(side, "become")
    if any(callable(value) or isinstance(value, Step) for value in values.values()):
        raise MeleeError("become() takes plain values. To count, write look(side).then(lambda now: become(...)).")
    return Change(side, with_values, tuple(values.items()))


@word
def remember(name: Hashable, value: Hashable) -> Step[None]:
    """Keep a value until the exchange ends."""
    if isinstance(value, Step):
        raise MeleeError("remember() takes a plain value. For a roll, write roll.then(lambda n: remember(name, n)).")
    return Remember(name, value)


@word
def recall(name: Hashable, otherwise: Hashable = None) -> Step[Any]:
    """Give the value that was last remembered under this name in this exchange."""
    return Recall(name, otherwise)


@word
def spend(side: Side, name: str, has: int = 1) -> Step[bool]:
    """Use up one of something that a fighter `has` so many of each exchange. Gives whether one was left."""
    _expect_side(side, "spend")
    expect_whole(has, "spend")
    key = ("spent", side, name)
    return recall(key, 0).then(lambda spent: spent < has and remember(key, spent + 1).before(True))


# Choices


@word
def choose(side: Side, **options: Step[Any] | None) -> Step[Any]:
    """A player's open choice between steps, made by its `play`. The first of equally good options is taken."""
    _expect_side(side, "choose")
    _expect_steps(options.values(), "choose")
    if not options:
        raise MeleeError("choose() needs at least one option, such as choose(side, press=..., hold=...).")
    return Choice(side, options)


@word
def secret_choice(attacker: Iterable[str], defender: Iterable[str]) -> Step[tuple[str, str]]:
    """Each player picks one of its own options in secret, by its best mix. Gives the two picks."""
    picks = tuple(dict.fromkeys(attacker)), tuple(dict.fromkeys(defender))
    named = all(isinstance(name, str) for name in picks[0] + picks[1])
    if isinstance(attacker, str) or isinstance(defender, str) or not (all(picks) and named):
        raise MeleeError('secret_choice() takes a list of words for each side, such as ["press", "guard"].')
    return in_order(_BOTH_ACT, Secret(picks))


@word
def pick(
    who: Side | None, options: Mapping[str, Any], score: Callable[[Mapping[Any, float]], tuple[float, ...]]
) -> Step[Any]:
    """Whether to roll again, or the like: of some dice steps, the first with the highest `score(chances)`."""
    return Pick(who, options, watched(score))


# Steps that are worked out once


def step(rule: Callable[P, Any]) -> Callable[P, Step[Any]]:
    """Mark a function of hashable, positional arguments as a dice step whose chances are worked out only once.

    Give it only what it depends on, so that other fights can share the work.
    """

    @wraps(rule)
    def call(*args: Any) -> Step[Any]:
        return kept(Call(watched(rule), args))

    return call  # type: ignore[return-value]


def effect(rule: Callable[P, Any]) -> Callable[P, Step[Any]]:
    """Like `step`, for a function that also changes one fighter: the `Side` that is its first argument."""

    @wraps(rule)
    def call(side: Side, *args: Any) -> Step[Any]:
        return kept(Effect(side, watched(rule), args))

    return call  # type: ignore[return-value]
