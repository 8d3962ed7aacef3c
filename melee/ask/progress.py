"""A progress bar for work that turns out to be long."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")
QUIET_VARIABLE = "MELEE_QUIET"
"""Set where no bar may show: in the notebooks of a report, and in the calculator."""


def progress(items: Iterable[T], total: int, what: str, weight: Callable[[T], int] = lambda item: 1) -> Iterator[T]:
    """The bar appears once the work has taken a second. An item's `weight` counts towards `total`."""
    in_a_notebook = "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
    if os.environ.get(QUIET_VARIABLE) or not (in_a_notebook or (sys.stderr and sys.stderr.isatty())):
        yield from items
        return
    from tqdm import tqdm

    with tqdm(desc=what, total=total, delay=1, leave=False, file=_LineInCell() if in_a_notebook else None) as bar:
        for item in items:
            yield item
            bar.update(weight(item))


class _LineInCell:
    """One line of a cell's output. On standard error, Jupyter would show a bar in red, and leave a red strip behind."""

    encoding = "utf-8"
    _line: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        if self._line:
            self._line.update({"text/plain": text.strip()}, raw=True)
        elif text.strip():
            self._line = display({"text/plain": text.strip()}, raw=True, display_id=True)

    def flush(self) -> None:
        pass
