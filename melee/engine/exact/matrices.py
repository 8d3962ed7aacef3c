"""Steps that change one fighter, as matrices over its numbered conditions."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from melee.engine import lanes
from melee.engine.errors import MeleeError
from melee.engine.exact.fold import NOTHING, Folded, Tally, fold, try_fold
from melee.engine.lanes import NeedsOneValue
from melee.engine.language.steps import Change, Effect, Side, Step, Then, base_of, changed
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
        self.free = np.zeros((self.size, 4))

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
    """By condition before and kind. A sweep counts no effort, so with lanes it means nothing."""

    @property
    def matrix(self) -> Array:
        """The chances, whatever the value."""
        first, *rest = self.matrices.values()
        return sum(rest, first)


def as_array(tally: Tally) -> Array:
    """A tally by kind, as for `Summary`."""
    return np.zeros(4) if np.ndarray in map(type, tally) else np.array(tally, dtype=float)


def weights(chances: Iterable[Any]) -> Array:
    """Chances by lane and value."""
    chances = list(chances)
    shapes = {p.shape for p in chances if type(p) is np.ndarray}
    if not shapes:
        return np.array([chances])
    found = np.empty((len(chances), *np.broadcast_shapes(*shapes)))
    for place, p in enumerate(chances):
        found[place] = p
    return np.moveaxis(found, 0, -1)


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
    found = try_fold(step)
    if found is None:
        raise MeleeError(
            "A step that must change one fighter alone can't look at one, offer a choice or change the other."
        )
    chances, tally = found
    matrices = {value: np.asarray(p)[..., None, None] * listed.identity for value, p in chances.items()}
    return Summary(matrices, listed.free if tally is NOTHING else listed.free + as_array(tally))


def _work_out(step: Change | Effect, listed: Conditions) -> Summary:
    try:
        if isinstance(step, Change):
            return _change(step, listed)
        found = summarise(step.body(), step.side, listed)
        if lanes.in_use():
            lanes.refuse_any_in(tuple(found.matrices))
        return found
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
    each = weights(p for chances, _ in folded for p in chances.values())
    lanes.make_room(each.shape[:-1], size**2)
    matrix = np.zeros((*each.shape[:-1], size**2))
    matrix[..., cells] = each
    tally = listed.free if each.size > len(cells) else np.array([tally for _, tally in folded], dtype=float)
    return Summary({None: matrix.reshape(*each.shape[:-1], size, size)}, tally)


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
    if (found := try_fold(step.first)) is not None:
        return _after_dice(found, step.follow, side, listed)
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
    each = weights(chances.values())
    tally = listed.free
    if each.size == len(parts):
        tally = (each.ravel() @ np.array([part.tally.ravel() for part in parts])).reshape(-1, 4) + as_array(own)
    by_result: dict[Any, dict[int, Array]] = {}
    for place, part in enumerate(parts):
        for result, matrix in part.matrices.items():
            by_result.setdefault(result, {})[place] = matrix
    return Summary({result: _mixed(each[..., list(of)], list(of.values())) for result, of in by_result.items()}, tally)


def _mixed(shares: Array, matrices: list[Array]) -> Array:
    """The sum of some matrices, each times its share. Shares are by lane and matrix."""
    shapes = {matrix.shape for matrix in matrices}
    shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    stacked = np.empty((*shape[:-2], len(matrices), *shape[-2:]))
    for place, matrix in enumerate(matrices):
        stacked[..., place, :, :] = matrix
    if shares.size > len(matrices):
        lanes.make_room(np.broadcast_shapes(shares.shape[:-1], shape[:-2]), shape[-1] ** 2)
    whole = shares[..., None, :] @ stacked.reshape(*stacked.shape[:-2], -1)
    return whole.reshape(*whole.shape[:-2], *shape[-2:])
