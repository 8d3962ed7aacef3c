"""Solving many cells of a sweep in a single pass.

A sweep puts `Lanes` where a whole number would be, with a value for each cell. Sums and products work as usual, and so
does any comparison that comes out the same in every lane. A `@step` or `@effect` that is given lanes is worked out for
each distinct set of values, and its chances become arrays with one entry a lane. Any other use raises `NeedsOneValue`,
and the sweep takes that stat one value at a time. So a rule need not be written with lanes in mind. Only this package's
own code may use such a number as the key of a table, and it must never look a plain number up by one.
"""

import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from melee.engine.language.slips import is_ours

FEW = 64
"""The most lanes whose results are worth remembering."""
_NUMBERS = 2**18  # in one array; more would not stay in the processor's cache
_WIDTH = ContextVar("lanes", default=1)
_REFUSALS: ContextVar[list["NeedsOneValue"] | None] = ContextVar("refusals", default=None)
width = _WIDTH.get
"""How many lanes the fight that is being solved has."""


class NeedsOneValue(BaseException):
    """Something can't be done for all lanes at once. `axes` are those of the sweep that stand in the way, if known.

    Should a rule's own `except` swallow it, it is raised again when the solve ends.
    """

    def __init__(self, axes: frozenset[int] = frozenset()) -> None:
        self.axes = axes
        if (refusals := _REFUSALS.get()) is not None:
            refusals.append(self)


@contextmanager
def solving(lanes: int) -> Iterator[None]:
    """Solve with so many lanes."""
    refusals: list[NeedsOneValue] = []
    tokens = _WIDTH.set(lanes), _REFUSALS.set(refusals)
    try:
        yield
    finally:
        _WIDTH.reset(tokens[0])
        _REFUSALS.reset(tokens[1])
    if refusals:
        raise refusals[0]


def make_room(numbers: int) -> None:
    """Ask for fewer lanes, if so many numbers for each would be too many."""
    if width() > 1 and width() * numbers > _NUMBERS:
        raise NeedsOneValue


class Lanes:
    """Whole numbers, a lane each, and the axes of the sweep that they depend on."""

    __slots__ = ("_hash", "axes", "values")
    __array_ufunc__ = None

    def __init__(self, values: NDArray[np.int64], axes: frozenset[int]) -> None:
        self.values, self.axes, self._hash = values, axes, 0

    def _refuse_users(self) -> None:
        """`WS in {2, 3}` and `isinstance(WS, int)` would be false in every lane."""
        if not is_ours(sys._getframe(2).f_globals.get("__name__")):
            self._refuse()

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        self._refuse_users()
        return Lanes

    def __hash__(self) -> int:
        self._refuse_users()
        self._hash = self._hash or hash(self.values.tobytes())
        return self._hash

    def __bool__(self) -> bool:
        return self != 0

    def __neg__(self) -> Any:
        return Lanes(-self.values, self.axes)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise NeedsOneValue(self.axes)

    __abs__ = __array__ = __repr__ = __float__ = __format__ = __index__ = __int__ = __str__ = _refuse
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = _refuse


def _method(operation: Callable[[Any, Any], Any], swapped: bool = False) -> Callable[[Lanes, Any], Any]:
    def method(self: Lanes, other: Any) -> Any:
        if type(other) is Lanes:
            axes, other = self.axes | other.axes, other.values
        elif isinstance(other, int):
            axes = self.axes
        else:
            self._refuse()
        found = operation(other, self.values) if swapped else operation(self.values, other)
        if not np.count_nonzero(found != found[0]):
            return found[0].item()
        if found.dtype == bool:
            raise NeedsOneValue(axes)
        return Lanes(found, axes)

    return method


for _name in ("add", "sub", "mul", "floordiv", "mod"):
    setattr(Lanes, f"__{_name}__", _method(getattr(operator, _name)))
    setattr(Lanes, f"__r{_name}__", _method(getattr(operator, _name), swapped=True))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Lanes, f"__{_name}__", _method(getattr(operator, _name)))


def apart(arguments: tuple[Any, ...]) -> tuple[list[tuple[Any, ...]], NDArray[np.intp]] | None:
    """The distinct plain arguments that these stand for, and which of them each lane has. None if they are plain."""
    found: list[Lanes] = []
    build = _builder(arguments, found) if width() > 1 else None
    if build is None:
        return None
    codes = np.ravel_multi_index(
        [each.values - each.values.min() for each in found], [np.ptp(each.values) + 1 for each in found]
    )
    _, first, lane_of = np.unique(codes, return_index=True, return_inverse=True)
    return [build(values) for values in zip(*(each.values[first].tolist() for each in found), strict=True)], lane_of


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
