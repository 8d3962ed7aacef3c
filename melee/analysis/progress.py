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
    """The bar appears once the work has taken a second. An item's `weight` counts towards `total`."""
    began, remaining, done = monotonic(), iter(items), 0
    for item in remaining:
        yield item
        done += weight(item)
        if monotonic() - began > 1 and done < total and not os.environ.get(QUIET_VARIABLE):
            with _bar(desc=what, total=total, initial=done) as bar:
                for later in remaining:
                    yield later
                    bar.update(weight(later))


@contextmanager
def counting(what: Callable[[], str]) -> Iterator[Callable[[], None]]:
    """For work of no known length. Gives a function to call after each piece of it."""
    began, bars = monotonic(), list[Any]()

    def one_more() -> None:
        if not bars and monotonic() - began > 3 and not os.environ.get(QUIET_VARIABLE):
            bars.append(_bar(desc=what(), unit=" exchanges"))
        for bar in bars:
            bar.update()

    try:
        yield one_more
    finally:
        for bar in bars:
            bar.close()


def _bar(**settings: Any) -> Any:
    from tqdm import tqdm

    in_a_notebook = "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
    if in_a_notebook:
        return tqdm(**settings, leave=False, file=_LineInCell())
    return tqdm(**settings, leave=False, disable=None)  # None is tqdm's "unless standard error is a terminal"


class _LineInCell:
    """One line of a cell's output. On standard error, Jupyter would show a bar in red, and leave a red strip behind."""

    encoding = "utf-8"

    def __init__(self) -> None:
        from IPython.display import DisplayHandle

        self._line: Any = DisplayHandle()
        self._line.display({"text/plain": ""}, raw=True)

    def write(self, text: str) -> None:
        self._line.update({"text/plain": text.strip()}, raw=True)

    def flush(self) -> None:
        pass
