"""Caches that stay within a memory budget."""

from collections.abc import Callable
from functools import wraps
from itertools import islice
from typing import Any, ClassVar, TypeVar

V = TypeVar("V")


class Memo:
    """Remembers values up to a total size in bytes, then forgets the older half."""

    every: ClassVar[list["Memo"]] = []

    def __init__(self, megabytes: int) -> None:
        self.budget = megabytes * 2**20
        self.size = 0
        self._values: dict[Any, Any] = {}
        self._sizes: list[int] = []
        self.get = self._values.get
        Memo.every.append(self)

    def put(self, key: Any, value: object, size: int) -> Any:
        """Remember `value`, and give it back."""
        size += 600  # the key, and the dictionary's own slot
        if size > self.budget or key in self._values:
            return value
        while self.size + size > self.budget:
            self._forget(len(self._sizes) // 2 + 1)
        self._values[key] = value
        self._sizes.append(size)
        self.size += size
        return value

    def remembers(self, size: Callable[[Any], int]) -> Callable[[Callable[..., V]], Callable[..., V]]:
        """Decorate a function of hashable, positional arguments. `size(result)` is the bytes that a result takes."""

        def decorate(function: Callable[..., V]) -> Callable[..., V]:
            @wraps(function)
            def remembered(*args: object) -> V:
                if (known := self.get(key := (function, args))) is None:
                    self.put(key, known := function(*args), size(known))
                return known

            return remembered

        return decorate

    def _forget(self, count: int) -> None:
        for key in list(islice(self._values, count)):
            del self._values[key]
        del self._sizes[:count]
        self.size = sum(self._sizes)


def forget_everything() -> None:
    """Empty every cache, for a cold start."""
    for memo in Memo.every:
        memo._forget(len(memo._sizes))
