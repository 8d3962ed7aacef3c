"""Steps that change one fighter, as matrices over its numbered conditions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from melee.engine.errors import MeleeError
from melee.engine.fold import NOTHING, Tally, fold, try_fold
from melee.engine.lanes import NeedsOneValue
from melee.engine.memo import Memo
from melee.engine.steps import Change, Effect, Side, Step, Then

Array = NDArray[Any]

_SPACES = Memo(megabytes=16)
_MATRICES = Memo(megabytes=96)


class Space:
    """One fighter's conditions, numbered. Equal lists of conditions share one `Space`, and so their matrices."""

    def __init__(self, conditions: tuple[Any, ...]) -> None:
        self.conditions = conditions
        self.size = len(conditions)
        self.number = {condition: index for index, condition in enumerate(conditions)}
        self.down = np.array([float(condition.down) for condition in conditions])
        self.up = 1 - self.down
        self.identity = np.eye(self.size)[None]
        self.free = np.zeros((1, self.size, 4))

    @staticmethod
    def of(conditions: tuple[Any, ...]) -> "Space":
        key = (type(conditions[0]), conditions)
        return _SPACES.get(key) or _SPACES.put(key, Space(conditions), 8 * len(conditions) ** 2 + 300 * len(conditions))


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


def summarise(step: Any, side: Side, space: Space) -> Summary:
    """Work out a step that rolls dice and changes the fighter on `side`."""
    kind = type(step)
    if (kind is Effect or kind is Change) and step.side == side:
        key = (step.rule, step.args, space, side if kind is Effect else None)
        known = _MATRICES.get(key)
        if known is None:
            known = _change(step, space) if kind is Change else summarise(step.rule(side, *step.args), side, space)
            _MATRICES.put(key, known, sum(300 + each.nbytes for each in (known.tally, *known.matrices.values())))
        return known
    if kind is Then:
        return _then(step, side, space)
    found = try_fold(step)
    if found is None:
        raise MeleeError("A step that lands hits on one fighter can't also look at a fighter or change the other.")
    chances, tally = found
    matrices = {value: np.reshape(p, (-1, 1, 1)) * space.identity for value, p in chances.items()}
    return Summary(matrices, space.free if tally is NOTHING else space.free + as_array(tally)[:, None])


def stack(values: Sequence[Any], land: Callable[[Any], Any], side: Side, space: Space) -> tuple[Array, Array]:
    """The matrices and the tallies of `land(value)`, by value. They can't have lanes."""
    parts = [summarise(land(value), side, space) for value in values]
    matrices = np.concatenate([part.matrix for part in parts])
    if len(matrices) > len(parts):
        raise NeedsOneValue
    return matrices, np.concatenate([part.tally for part in parts])


def _change(step: Change, space: Space) -> Summary:
    matrix, tallies = np.zeros((space.size, space.size)), []
    for row, condition in enumerate(space.conditions):
        chances, tally = fold(step.rule(condition, *step.args))
        tallies.append(tally)
        for after, p in chances.items():
            if type(p) is np.ndarray:
                raise NeedsOneValue
            if after not in space.number:
                raise MeleeError(f"A rule leaves a fighter in a condition that its game does not list: {after!r}.")
            matrix[row, space.number[after]] = p
    return Summary({None: matrix[None]}, np.array([tallies], dtype=float))


def _then(step: Then, side: Side, space: Space) -> Summary:
    out: dict[Any, Array] = {}
    found = try_fold(step.first)
    if found is not None:
        tally = space.free if found[1] is NOTHING else space.free + as_array(found[1])[:, None]
        for value, p in found[0].items():
            following = summarise(step.follow(value), side, space)
            weight = p[:, None, None] if type(p) is np.ndarray else p
            tally = tally + weight * following.tally
            for result, matrix in following.matrices.items():
                out[result] = out[result] + weight * matrix if result in out else weight * matrix
        return Summary(out, tally)
    first, tally = summarise(step.first, side, space)
    for value, before in first.items():
        result = step.follow(value)
        if not isinstance(result, Step):
            out[result] = out[result] + before if result in out else before
            continue
        following = summarise(result, side, space)
        tally = tally + before @ following.tally
        for result, matrix in following.matrices.items():
            out[result] = out[result] + before @ matrix if result in out else before @ matrix
    return Summary(out, tally)
