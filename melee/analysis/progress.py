"""A progress bar for work that turns out to be long."""

import os
import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
QUIET_VARIABLE = "MELEE_QUIET"
"""Set for the notebooks of a report, whose pages must not hold a bar."""


def progress(items: Iterable[T], total: int, what: str) -> Iterator[T]:
    """The bar appears on standard error once the work has taken a second."""
    began, remaining = monotonic(), iter(items)
    for done, item in enumerate(remaining, 1):
        yield item
        if monotonic() - began > 1 and done < total and not os.environ.get(QUIET_VARIABLE):
            from tqdm import tqdm

            yield from tqdm(remaining, desc=what, total=total, initial=done, leave=False, file=sys.stderr)
