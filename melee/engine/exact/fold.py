"""The exact chances of a dice step."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from melee.engine import lanes, limits
from melee.engine.errors import USE_ICEPOOL, MeleeError
from melee.engine.lanes import NeedsOneValue
from melee.engine.language.dice import Roll
from melee.engine.language.steps import Call, Chance, Note, Pick, Step, Then, Until
from melee.engine.memo import Memo

TIE = 1e-12
"""Options whose edges differ by no more than this are equally good."""

Tally = tuple[Any, Any, Any, Any]
"""Expected dice, throws and decisions, and the chance of `no_reply`."""
DICE, THROWS, DECISIONS, NO_REPLY = range(4)
NOTHING: Tally = (0.0, 0.0, 0.0, 0.0)

Folded = tuple[Mapping[Any, Any], Tally]
"""The chance of each value, and the tally. With lanes, any of these numbers may be an array."""

_DICE = (Call, Note, Roll, Chance, Until, Pick)
_CALLS = Memo(megabytes=64)


class NotDice(MeleeError):
    """A fight step stands where only dice steps may."""

    def __init__(self) -> None:
        super().__init__(
            "A step that reads or changes a fighter stands where only dice may be rolled, such as in .until()."
        )


def fold(step: Any) -> Folded:
    """Work out a dice step."""
    kind = type(step)
    if kind is Call:
        key = (step.rule, step.args)
        return _CALLS.get(key) or _call(step, key)
    if not isinstance(step, Step):
        return {step: 1.0}, NOTHING
    if isinstance(step, Then):
        return _then(step)
    if isinstance(step, Roll):
        return step.chances(), (len(step.dice), float(bool(step.dice)), 0.0, 0.0)
    if isinstance(step, Note):
        return {step.value: 1.0}, (0.0, 0.0, 1.0, 0.0) if step.decision else NOTHING
    if isinstance(step, Chance):
        return step.chances, (step.dice, float(bool(step.dice)), 0.0, 0.0)
    if isinstance(step, Until):
        return _until(step)
    if isinstance(step, Pick):
        chances, (dice, throws, decisions, no_reply) = picked(step)[1]
        return chances, (dice, throws, decisions + (len(step.options) > 1), no_reply)
    raise NotDice


def chances(step: Any) -> Mapping[Any, float]:
    """The chance of each value of a dice step."""
    return fold(step)[0]


def try_fold(step: Any) -> Folded | None:
    """Work out a step if it only rolls dice."""
    first = step
    while type(first) is Then:
        first = first.first
    if isinstance(first, Step) and not isinstance(first, _DICE):
        return None
    try:
        return fold(step)
    except NotDice:
        if first is step:
            raise
        return None


def picked(step: Pick) -> tuple[str, Folded]:
    """The first option that no other beats, and that option worked out."""
    if not step.options:
        raise MeleeError('pick() needs at least one option, such as {"keeps it": ..., "rolls again": ...}.')
    best: tuple[str, Folded] | None = None
    best_score: tuple[float, ...] = ()
    for name, option in step.options.items():
        folded = fold(option)
        score = step.score(_plain(folded[0]))
        score = score if isinstance(score, tuple) else (score,)
        if best is None or _beats(score, best_score):
            best, best_score = (name, folded), score
    assert best
    return best


def _beats(score: tuple[float, ...], other: tuple[float, ...]) -> bool:
    """The first pair of numbers that differ decides."""
    return next((new > old for new, old in zip(score, other, strict=True) if abs(new - old) > TIE), False)


def _plain(odds: Mapping[Any, Any]) -> Mapping[Any, float]:
    for p in odds.values():
        if isinstance(p, np.ndarray):
            raise NeedsOneValue(p.shape)
    return odds


def _then(step: Then) -> Folded:
    first, (dice, throws, decisions, no_reply) = fold(step.first)
    follow = step.follow
    out: dict[Any, Any] = {}
    get = out.get
    for value, p in first.items():
        following = follow(value)
        if not isinstance(following, Step):
            out[following] = get(following, 0.0) + p
            continue
        odds, tally = fold(following)
        for result, q in odds.items():
            out[result] = get(result, 0.0) + p * q
        if len(out) > limits.STATES:
            limits.check_solvable(len(out), limits.STATES, "ways for the dice to fall (at least)", USE_ICEPOOL)
        if tally is not NOTHING:
            dice, throws = dice + p * tally[0], throws + p * tally[1]
            decisions, no_reply = decisions + p * tally[2], no_reply + p * tally[3]
    return out, (dice, throws, decisions, no_reply)


def _until(step: Until) -> Folded:
    odds, (dice, throws, decisions, no_reply) = fold(step.attempt)
    kept = {value: p for value, p in _plain(odds).items() if step.accept(value)}
    share = sum(kept.values())
    if not share:
        raise MeleeError("The rule never ends: it rolls again until a result that the dice can't give.")
    return {value: p / share for value, p in kept.items()}, (dice / share, throws / share, decisions / share, no_reply)


def _call(step: Call, key: tuple[Any, ...]) -> Folded:
    try:
        folded = fold(step.body())
        if lanes.in_use() and lanes.any_in(step.args):
            lanes.refuse_any_in(tuple(folded[0]))
    except NeedsOneValue as refusal:
        folded = _lane_by_lane(step.rule, *lanes.apart(step.args, refusal))
    return _CALLS.put(key, folded, sum(150 + getattr(p, "nbytes", 0) for p in folded[0].values()))


def _lane_by_lane(rule: Callable[..., Any], distinct: list[tuple[Any, ...]], lane_of: NDArray[np.intp]) -> Folded:
    """A sweep counts no effort, so there is no tally."""
    parts = [fold(Call(rule, args))[0] for args in distinct]
    values = list(dict.fromkeys(chain(*parts)))
    lanes.make_room(lane_of.shape, 8 * len(values))
    table = np.array([[odds.get(value, 0.0) for odds in parts] for value in values]).take(lane_of, axis=1)
    return dict(zip(values, table, strict=True)), NOTHING
