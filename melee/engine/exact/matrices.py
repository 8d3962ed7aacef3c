"""Steps that change one fighter, as matrices over its numbered conditions."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from melee.engine import lanes
from melee.engine.errors import MeleeError
from melee.engine.exact.fold import NOTHING, Folded, Tally, fold, try_fold
from melee.engine.lanes import NeedsOneValue
from melee.engine.language.steps import Change, Condition, Effect, Side, Step, Then, base_of, changed
from melee.engine.memo import Memo

Array = NDArray[Any]

_GROWTH = 50  # conditions that are added at once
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
        self.free = np.zeros((self.size, 4))

    @staticmethod
    def of(conditions: Collection[Any]) -> "Conditions":
        return _listed(frozenset(conditions), type(base_of(next(iter(conditions)))))


@Memo(megabytes=16).remembers(lambda listed: 8 * listed.size**2 + 300 * listed.size)
def _listed(conditions: frozenset[Condition], kind: type) -> Conditions:
    """`kind` is there because the conditions of two games may be equal as tuples."""
    return Conditions(tuple(sorted(conditions, key=repr)))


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
    """By condition before and kind. A sweep counts no effort, so with lanes it means nothing."""

    @property
    def matrix(self) -> Array:
        """The chances, whatever the value."""
        first, *rest = self.matrices.values()
        return sum(rest, first)


def as_array(tally: Tally) -> Array:
    """A tally by kind, as for `Summary`."""
    return np.zeros(4) if np.ndarray in map(type, tally) else np.array(tally, dtype=float)


def joined(parts: Sequence[Array], axis: int) -> Array:
    """Concatenate along an axis that is counted from the end. The parts may differ in their lanes, which come first."""
    if len(shapes := {part.shape[:axis] for part in parts}) > 1:
        shape = np.broadcast_shapes(*shapes)
        parts = [np.full(shape + part.shape[axis:], part) for part in parts]
    return np.concatenate(parts, axis) if len(parts) > 1 else parts[0]


def weights(chances: Iterable[Any]) -> Array:
    """Chances by lane and value."""
    chances = list(chances)
    shapes = {p.shape for p in chances if type(p) is np.ndarray}
    if not shapes:
        return np.array([chances])
    by_value = np.empty((len(chances), *np.broadcast_shapes(*shapes)))
    for index, p in enumerate(chances):
        by_value[index] = p
    return np.moveaxis(by_value, 0, -1)


def summarise(step: Any, side: Side, listed: Conditions) -> Summary:
    """Work out a step that rolls dice and changes the fighter on `side`."""
    kind = type(step)
    if (kind is Effect or kind is Change) and step.side == side:
        key = (step.rule, step.args, listed, side if kind is Effect else None)
        known = _MATRICES.get(key)
        if known is None:
            try:
                known = _work_out(step, listed)
            except Outgrown as outgrown:
                known = _MATRICES.put(key, outgrown.conditions, 0)
            else:
                _MATRICES.put(key, known, sum(300 + each.nbytes for each in (known.tally, *known.matrices.values())))
        if type(known) is Conditions:
            raise Outgrown(side, known, kind is Effect)
        return known
    if kind is Then:
        return _then(step, side, listed)
    folded = try_fold(step)
    if folded is None:
        raise MeleeError(
            "A step that must change one fighter alone can't look at one, offer a choice or change the other."
        )
    chances, tally = folded
    matrices = {value: np.asarray(p)[..., None, None] * listed.identity for value, p in chances.items()}
    return Summary(matrices, listed.free if tally is NOTHING else listed.free + as_array(tally))


def _work_out(step: Change | Effect, listed: Conditions) -> Summary:
    try:
        if isinstance(step, Change):
            return _change(step, listed)
        summary = summarise(step.body(), step.side, listed)
        if lanes.in_use():
            lanes.refuse_any_in(tuple(summary.matrices))
        return summary
    except NeedsOneValue as refusal:
        distinct, lane_of = lanes.apart(step.args, refusal)
    lanes.make_room(lane_of.shape, listed.size**2)
    parts = [summarise(type(step)(step.side, step.rule, args), step.side, listed).matrices for args in distinct]
    values, never = dict.fromkeys(value for part in parts for value in part), 0 * listed.identity
    stacked = {value: np.concatenate([part.get(value, never) for part in parts]) for value in values}
    return Summary({value: matrices.take(lane_of, axis=0) for value, matrices in stacked.items()}, listed.free)


def stack(values: Sequence[Any], land: Callable[[Any], Any], side: Side, listed: Conditions) -> tuple[Array, Array]:
    """The matrices and the tallies of `land(value)`, by value. They can't have lanes."""
    parts = [summarise(land(value), side, listed) for value in values]
    return np.array([lanes.only_one(part.matrix, 2) for part in parts]), np.array([part.tally for part in parts])


def _change(step: Change, listed: Conditions) -> Summary:
    folded = [fold(changed(step, condition)) for condition in listed.conditions]
    if new := {after for chances, _ in folded for after in chances} - listed.number.keys():
        raise Outgrown(step.side, _closure(step, set(listed.conditions), new))
    size, number = listed.size, listed.number
    cells = [row * size + number[after] for row, (chances, _) in enumerate(folded) for after in chances]
    shares = weights(p for chances, _ in folded for p in chances.values())
    lanes.make_room(shares.shape[:-1], size**2)
    matrix = np.zeros((*shares.shape[:-1], size**2))
    matrix[..., cells] = shares
    tally = listed.free if shares.size > len(cells) else np.array([tally for _, tally in folded], dtype=float)
    return Summary({None: matrix.reshape(*shares.shape[:-1], size, size)}, tally)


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
    if (folded := try_fold(step.first)) is not None:
        return _after_dice(folded, step.follow, side, listed)
    out: dict[Any, Array] = {}
    first, tally = summarise(step.first, side, listed)
    for value, before in first.items():
        result = step.follow(value)
        if not isinstance(result, Step):
            out[result] = out[result] + before if result in out else before
            continue
        following = summarise(result, side, listed)
        if before.size == listed.size**2:
            tally = tally + before.reshape(listed.size, -1) @ following.tally
        for result, matrix in following.matrices.items():
            out[result] = out[result] + before @ matrix if result in out else before @ matrix
    return Summary(out, tally)


def _after_dice(rolled: Folded, follow: Callable[[Any], Any], side: Side, listed: Conditions) -> Summary:
    chances, own = rolled
    parts = [summarise(follow(value), side, listed) for value in chances]
    if own is NOTHING and len(parts) == 1:
        return parts[0]
    shares = weights(chances.values())
    tally = listed.free
    if shares.size == len(parts):
        tally = (shares.ravel() @ np.array([part.tally.ravel() for part in parts])).reshape(-1, 4) + as_array(own)
    by_result: dict[Any, dict[int, Array]] = {}
    for index, part in enumerate(parts):
        for result, matrix in part.matrices.items():
            by_result.setdefault(result, {})[index] = matrix
    return Summary(
        {result: _mixed(shares[..., list(of)], list(of.values())) for result, of in by_result.items()}, tally
    )


def _mixed(shares: Array, matrices: list[Array]) -> Array:
    """The sum of some matrices, each times its share. Shares are by lane and matrix."""
    stacked = joined([matrix[..., None, :, :] for matrix in matrices], -3)
    if shares.size > len(matrices):
        lanes.make_room(np.broadcast_shapes(shares.shape[:-1], stacked.shape[:-3]), stacked.shape[-1] ** 2)
    whole = shares[..., None, :] @ stacked.reshape(*stacked.shape[:-2], -1)
    return whole.reshape(*whole.shape[:-2], *stacked.shape[-2:])
