"""Solving many cells of a sweep in a single pass.

A sweep puts `Lanes` where a whole number would be: an array with one dimension for each axis of the sweep. Sums and
products work as usual, and so does any comparison that comes out the same in every lane. Any other use raises
`NeedsOneValue`. The nearest `@step`, `@effect` or `change` is then worked out for each distinct set of its arguments,
and its chances become arrays; with none near, the sweep parts the lanes by the value that was needed. So a rule need
not be written with lanes in mind. Only this package's own code may use such a number as the key of a table, and it must
never look a plain number up by one.

Every array of chances has the lanes as its leading dimensions, of size 1 along any axis that it does not depend on.
"""

import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import prod
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from melee.engine.language.slips import is_ours

_NUMBERS = 2**22  # in one array with lanes
_REFUSALS: ContextVar[list["NeedsOneValue"] | None] = ContextVar("refusals", default=None)


class NeedsOneValue(BaseException):
    """Something can't be done for all lanes at once. `shape` is that of the lanes that stand in the way.

    With `values`, it can be done for all lanes that have the same value there.

    Should a rule's own `except` swallow it, it is raised again when the solve ends.
    """

    def __init__(self, shape: tuple[int, ...], values: NDArray[Any] | None = None) -> None:
        self.shape, self.values = shape, values
        if (refusals := _REFUSALS.get()) is not None:
            refusals.append(self)


@contextmanager
def solving() -> Iterator[None]:
    """Solve with lanes."""
    refusals: list[NeedsOneValue] = []
    token = _REFUSALS.set(refusals)
    try:
        yield
    finally:
        _REFUSALS.reset(token)
    if refusals:
        raise refusals[0]


def in_use() -> bool:
    return _REFUSALS.get() is not None


def only_one(array: NDArray[Any], own_dimensions: int) -> NDArray[Any]:
    """An array without its lanes, which it must not differ along."""
    shape = array.shape[: array.ndim - own_dimensions]
    if any(size > 1 for size in shape):
        raise NeedsOneValue(shape)
    return array.reshape(array.shape[len(shape) :])


def make_room(shape: tuple[int, ...], numbers: int) -> None:
    """Ask for fewer lanes, if so many numbers for each of these would be too many."""
    if (width := prod(shape)) > 1 and width * numbers > _NUMBERS:
        raise NeedsOneValue(shape)


class Lanes:
    """Whole numbers, one for each lane."""

    __slots__ = ("_hash", "values")
    __array_ufunc__ = None

    def __init__(self, values: NDArray[np.int64]) -> None:
        self.values, self._hash = values, 0

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise NeedsOneValue(self.values.shape, self.values)

    def _refuse_users(self) -> None:
        """`stat in {2, 3}` and `isinstance(stat, int)` would be false in every lane."""
        if not is_ours(sys._getframe(2).f_globals.get("__name__")):
            self._refuse()

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        self._refuse_users()
        return Lanes

    def __hash__(self) -> int:
        self._refuse_users()
        self._hash = self._hash or hash((self.values.shape, self.values.tobytes()))
        return self._hash

    def __bool__(self) -> bool:
        return self != 0

    def __neg__(self) -> "Lanes":
        return Lanes(-self.values)

    __abs__ = __array__ = __repr__ = __float__ = __format__ = __index__ = __int__ = __str__ = _refuse
    __ceil__ = __floor__ = __round__ = __and__ = __rand__ = __or__ = __ror__ = __divmod__ = __rdivmod__ = _refuse
    __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = __pos__ = __truediv__ = __rtruediv__ = __pow__ = __rpow__ = (
        _refuse
    )


def _method(operation: Callable[[Any, Any], Any], swapped: bool = False) -> Callable[[Lanes, Any], Any]:
    def method(self: Lanes, other: Any) -> Any:
        if type(other) is Lanes:
            other = other.values
        elif not isinstance(other, int):
            self._refuse()
        found = operation(other, self.values) if swapped else operation(self.values, other)
        first = found.item(0)
        if not np.count_nonzero(found != first):
            return first
        if type(first) is bool:
            raise NeedsOneValue(found.shape, found)
        return Lanes(_narrowest(found) if type(other) is np.ndarray else found)

    return method


def _narrowest(values: NDArray[np.int64]) -> NDArray[np.int64]:
    """Without the axes that have cancelled out, as in `(A + bonus) - bonus`."""
    for axis, size in enumerate(values.shape):
        if size > 1 and not np.count_nonzero(values != (first := values.take([0], axis))):
            values = first
    return values


for _name in ("add", "sub", "mul", "floordiv", "mod"):
    setattr(Lanes, f"__{_name}__", _method(getattr(operator, _name)))
    setattr(Lanes, f"__r{_name}__", _method(getattr(operator, _name), swapped=True))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Lanes, f"__{_name}__", _method(getattr(operator, _name)))


def any_in(values: tuple[Any, ...]) -> bool:
    return any(type(each) is Lanes or (isinstance(each, tuple) and any_in(each)) for each in values)


def refuse_any_in(values: tuple[Any, ...]) -> None:
    found: list[Lanes] = []
    if _builder(values, found):
        found[0]._refuse()


def apart(arguments: tuple[Any, ...], refusal: NeedsOneValue) -> tuple[list[tuple[Any, ...]], NDArray[np.intp]]:
    """Deal with a refusal: give the distinct plain arguments that these stand for, and which of them each lane has."""
    found: list[Lanes] = []
    build = _builder(arguments, found)
    if build is None:
        raise refusal
    if refusals := _REFUSALS.get():
        refusals.remove(refusal)
    columns = np.broadcast_arrays(*(each.values for each in found))
    number: dict[tuple[int, ...], int] = {}
    lane_of = [number.setdefault(row, len(number)) for row in zip(*(c.ravel().tolist() for c in columns), strict=True)]
    return list(map(build, number)), np.reshape(lane_of, columns[0].shape)


def _builder(value: tuple[Any, ...], found: list[Lanes]) -> Callable[[tuple[int, ...]], Any] | None:
    """Note the lanes in nested tuples, and give a function that rebuilds those with a plain number for each."""
    holes: list[tuple[int, Callable[[tuple[int, ...]], Any]]] = []
    for place, item in enumerate(value):
        if type(item) is Lanes:
            holes.append((place, operator.itemgetter(len(found))))
            found.append(item)
        elif isinstance(item, tuple) and (inner := _builder(item, found)):
            holes.append((place, inner))

    def build(numbers: tuple[int, ...]) -> Any:
        items = list(value)
        for place, fill in holes:
            items[place] = fill(numbers)
        return tuple.__new__(type(value), items)

    return build if holes else None
