"""Solving many values of one stat in a single pass.

A sweep puts `Lanes` where a fighter's stat would be. A `@step` that takes it as an argument is worked out for each
value, and its chances become arrays with one entry a lane. Any other use raises `NeedsOneValue`, and the sweep then
solves the values one at a time. So a rule is right whether or not it was written with lanes in mind.
"""

from typing import Any, NoReturn


class NeedsOneValue(BaseException):
    """The rule did something with a stat that can't be done for all its values at once.

    It is no `Exception`, so that a rule's own `except` can't swallow it.
    """


class Lanes:
    """The values of one stat, a lane each."""

    __slots__ = ("_hash", "values")

    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values = values
        self._hash = hash(values)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if type(other) is not Lanes:
            raise NeedsOneValue
        return self.values == other.values


def _refuse(*_: object) -> NoReturn:
    raise NeedsOneValue


for _name in ("add", "sub", "mul", "floordiv", "truediv", "mod", "pow"):
    setattr(Lanes, f"__{_name}__", _refuse)
    setattr(Lanes, f"__r{_name}__", _refuse)
for _name in ("lt", "le", "gt", "ge", "neg", "abs", "bool", "int", "float", "index", "str", "format"):
    setattr(Lanes, f"__{_name}__", _refuse)
