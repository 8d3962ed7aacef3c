"""Steps that change one fighter, as matrices over its numbered conditions."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from melee.engine.errors import MeleeError
from melee.engine.exact.fold import NOTHING, Tally, fold, try_fold
from melee.engine.lanes import NeedsOneValue
from melee.engine.language.conditions import base_of, changed
from melee.engine.language.steps import Change, Effect, Side, Step, Then
from melee.engine.memo import Memo

Array = NDArray[Any]

_GROWTH = 50  # conditions that are added at once
_LISTED = Memo(megabytes=16)
_MATRICES = Memo(megabytes=96)


class Conditions:
    """One fighter's conditions, numbered. Equal sets of conditions share one of these, and so their matrices."""

    def __init__(self, conditions: tuple[Any, ...]) -> None:
        self.conditions = conditions
        self.size = len(conditions)
        self.number = {condition: index for index, condition in enumerate(conditions)}
        self.down = np.array([float(condition.down) for condition in conditions])
        self.up = 1 - self.down
        self.identity = np.eye(self.size)[None]
        self.free = np.zeros((1, self.size, 4))

    @staticmethod
    def of(conditions: Collection[Any]) -> "Conditions":
        key = (type(base_of(next(iter(conditions)))), frozenset(conditions))
        known = _LISTED.get(key)
        if known is None:
            known = Conditions(tuple(sorted(conditions, key=repr)))
            _LISTED.put(key, known, 8 * known.size**2 + 300 * known.size)
        return known


class Outgrown(BaseException):
    """A step leads out of the conditions found so far. The fight is solved again with these in their place."""

    def __init__(self, side: Side, conditions: Conditions, in_effect: bool = False) -> None:
        self.side, self.conditions = side, conditions
        self.in_effect = in_effect
        """Whether the step is an `Effect`, which only the dense back end can take."""


class Summary(NamedTuple):
    """What a step does to one fighter."""

    matrices: dict[Any, Array]
    """For each value that the step gives: chances by lane, condition before and condition after."""
    tally: Array
    """By lane, condition before and kind."""

    @property
    def matrix(self) -> Array:
        """The chances, whatever the value."""
        first, *rest = self.matrices.values()
        return sum(rest, first)


def as_array(tally: Tally) -> Array:
    """A tally by lane and kind."""
    if np.ndarray in map(type, tally):
        return np.stack(np.broadcast_arrays(*tally), axis=-1)
    return np.array([tally], dtype=float)


def weights(chances: Mapping[Any, Any]) -> Array:
    """Chances by lane and value."""
    if np.ndarray in map(type, chances.values()):
        return np.stack(np.broadcast_arrays(*chances.values()), axis=-1)
    return np.array([list(chances.values())])


def summarise(step: Any, side: Side, listed: Conditions) -> Summary:
    """Work out a step that rolls dice and changes the fighter on `side`."""
    kind = type(step)
    if (kind is Effect or kind is Change) and step.side == side:
        key = (step.rule, step.args, listed, side if kind is Effect else None)
        known = _MATRICES.get(key)
        if known is None:
            try:
                known = (
                    _change(step, listed) if kind is Change else summarise(step.rule(side, *step.args), side, listed)
                )
            except Outgrown as outgrown:
                known = _MATRICES.put(key, outgrown.conditions, 0)
            else:
                _MATRICES.put(key, known, sum(300 + each.nbytes for each in (known.tally, *known.matrices.values())))
        if type(known) is Conditions:
            raise Outgrown(side, known, kind is Effect)
        return known
    if kind is Then:
        return _then(step, side, listed)
    found = try_fold(step)
    if found is None:
        raise MeleeError(
            "A step that must change one fighter alone can't look at one, offer a choice or change the other."
        )
    chances, tally = found
    matrices = {value: np.reshape(p, (-1, 1, 1)) * listed.identity for value, p in chances.items()}
    return Summary(matrices, listed.free if tally is NOTHING else listed.free + as_array(tally)[:, None])


def stack(values: Sequence[Any], land: Callable[[Any], Any], side: Side, listed: Conditions) -> tuple[Array, Array]:
    """The matrices and the tallies of `land(value)`, by value. They can't have lanes."""
    parts = [summarise(land(value), side, listed) for value in values]
    matrices = np.concatenate([part.matrix for part in parts])
    if len(matrices) > len(parts):
        raise NeedsOneValue
    return matrices, np.concatenate([part.tally for part in parts])


def _change(step: Change, listed: Conditions) -> Summary:
    folded = [fold(changed(step, condition)) for condition in listed.conditions]
    if new := {after for chances, _ in folded for after in chances} - listed.number.keys():
        raise Outgrown(step.side, _closure(step, set(listed.conditions), new))
    matrix = np.zeros((listed.size, listed.size))
    for row, (chances, _) in enumerate(folded):
        for after, p in chances.items():
            if type(p) is np.ndarray:
                raise NeedsOneValue
            matrix[row, listed.number[after]] = p
    return Summary({None: matrix[None]}, np.array([[tally for _, tally in folded]], dtype=float))


def check_conditions(given: Iterable[Any]) -> None:
    if not all(hasattr(condition, "down") for condition in given):
        raise MeleeError("The function given to change() must return the fighter's new condition.")


def _closure(step: Change, found: set[Any], new: set[Any]) -> Conditions:
    """All that a change can lead to, however often it is made; or, as that may have no end, a good many of them."""
    first = len(found)
    while new and len(found) < _GROWTH + first:
        check_conditions(new)
        found |= new
        new = {after for condition in new for after in fold(changed(step, condition))[0]} - found
    return Conditions.of(found)


def _then(step: Then, side: Side, listed: Conditions) -> Summary:
    out: dict[Any, Array] = {}
    found = try_fold(step.first)
    if found is not None:
        tally = listed.free if found[1] is NOTHING else listed.free + as_array(found[1])[:, None]
        for value, p in found[0].items():
            following = summarise(step.follow(value), side, listed)
            weight = p[:, None, None] if type(p) is np.ndarray else p
            tally = tally + weight * following.tally
            for result, matrix in following.matrices.items():
                out[result] = out[result] + weight * matrix if result in out else weight * matrix
        return Summary(out, tally)
    first, tally = summarise(step.first, side, listed)
    for value, before in first.items():
        result = step.follow(value)
        if not isinstance(result, Step):
            out[result] = out[result] + before if result in out else before
            continue
        following = summarise(result, side, listed)
        tally = tally + before @ following.tally
        for result, matrix in following.matrices.items():
            out[result] = out[result] + before @ matrix if result in out else before @ matrix
    return Summary(out, tally)
