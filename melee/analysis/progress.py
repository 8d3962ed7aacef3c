"""A progress bar for work that turns out to be long."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, TypeVar

T = TypeVar("T")
QUIET_VARIABLE = "MELEE_QUIET"
"""Set for the notebooks of a report, whose pages must not hold a bar."""


def progress(items: Iterable[T], total: int, what: str, weight: Callable[[T], int] = lambda item: 1) -> Iterator[T]:
    """The bar appears on standard error once the work has taken a second. An item's `weight` counts towards `total`."""
    began, remaining, done = monotonic(), iter(items), 0
    for item in remaining:
        yield item
        done += weight(item)
        if monotonic() - began > 1 and done < total and not os.environ.get(QUIET_VARIABLE):
            from tqdm import tqdm

            with tqdm(desc=what, total=total, initial=done, leave=False, file=sys.stderr) as bar:
                for later in remaining:
                    yield later
                    bar.update(weight(later))


@contextmanager
def counting(what: Callable[[], str]) -> Iterator[Callable[[], None]]:
    """For work of no known length. Gives a function to call after each piece of it."""
    began, bars = monotonic(), list[Any]()

    def one_more() -> None:
        if not bars and monotonic() - began > 3 and not os.environ.get(QUIET_VARIABLE):
            from tqdm import tqdm

            bars.append(tqdm(desc=what(), unit=" exchanges", leave=False, file=sys.stderr))
        for bar in bars:
            bar.update()

    try:
        yield one_more
    finally:
        for bar in bars:
            bar.close()
