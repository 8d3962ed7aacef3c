"""The number of an exchange, where one exchange stands for all from some point on."""

from collections.abc import Callable
from typing import NoReturn

from melee.engine import limits
from melee.engine.errors import StartOver


class OrLater:
    """Any number from `least` up. It can be compared with a smaller one, which is all that most rules do. For anything
    else the fight is solved again, with more of its exchanges told apart."""

    def __init__(self, least: int) -> None:
        self.least = least

    def _count_all(self, *_: object, **__: object) -> NoReturn:
        raise StartOver(repeats_from=limits.EXCHANGES)

    def _compared(self, other: object, answer: bool) -> bool:
        if type(other) is not int:
            self._count_all()
        if other >= self.least:
            raise StartOver(repeats_from=min(other + 1, limits.EXCHANGES))
        return answer

    def __eq__(self, other: object) -> bool:
        return self._compared(other, False)

    def __ne__(self, other: object) -> bool:
        return self._compared(other, True)

    def __lt__(self, other: object) -> bool:
        return self._compared(other, False)

    def __gt__(self, other: object) -> bool:
        return self._compared(other, True)

    __le__, __ge__ = __lt__, __gt__
    __hash__: Callable[..., NoReturn] = _count_all
    __class__ = property(_count_all)


_ARITHMETIC = ("add", "sub", "mul", "floordiv", "truediv", "mod", "divmod", "pow", "and", "or", "lshift", "rshift")
for _name in (
    *_ARITHMETIC,
    *(f"r{each}" for each in _ARITHMETIC),
    "neg",
    "abs",
    "int",
    "float",
    "index",
    "round",
    "repr",
    "format",
):
    setattr(OrLater, f"__{_name}__", OrLater._count_all)
