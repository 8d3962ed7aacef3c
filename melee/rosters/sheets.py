"""A file's rows, within the limits, and how CSV text splits into them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from melee.engine import limits
from melee.engine.errors import MeleeError

COLUMNS = 200
ABOVE_HEADER = 50
"""How many filled rows are searched for the header."""
SEPARATORS = ",;\t|"
TOO_LONG = f"It has more than {limits.ROWS:,} rows, which is the limit. Split it."

Row = tuple[int, list[Any]]


class Sheet(NamedTuple):
    name: str
    """Empty for a CSV file."""
    rows: dict[int, list[Any]]
    """The rows that hold anything, by the number that a spreadsheet shows."""
    fault: str = ""
    """Why reading stopped early. It matters only if this is the sheet that is wanted."""


@dataclass(frozen=True)
class Formula:
    """A cell whose formula has no text for a result. It may be a sum, or a name that starts with `=`."""

    typed: str
    result: object
    """None if no spreadsheet has worked it out."""

    def __str__(self) -> str:
        return self.typed


def collect(name: str, rows: Iterable[Row]) -> Sheet:
    """Stops at a limit, so that a huge sheet costs no more than a large one."""
    kept: dict[int, list[Any]] = {}
    try:
        for number, row in rows:
            if any(cell not in (None, "") for cell in row[COLUMNS:]):
                kept[number] = row[:COLUMNS]
                return Sheet(name, kept, f"row {number} is past the limit of {COLUMNS} columns. Delete some.")
            if row.count("") + row.count(None) < len(row):
                kept[number] = row[:COLUMNS]
            if len(kept) > limits.ROWS + ABOVE_HEADER:
                return Sheet(name, kept, TOO_LONG)
    except MeleeError as error:
        return Sheet(name, kept, str(error))
    return Sheet(name, kept)


def split_text(text: str) -> list[Sheet]:
    """The rows as split by each separator that the text holds. The header tells which is meant."""
    return [collect("", _records(text, separator)) for separator in SEPARATORS if separator in text]


def lines(text: str) -> Sheet:
    """Text with no separator, as one column."""
    return collect("", _records(text, ","))


def _records(text: str, separator: str) -> Iterator[Row]:
    text = re.sub(f'" +(?=[{separator}\n]|$)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            if row:
                yield number, row
    except csv.Error as error:
        raise MeleeError(
            f"row {number + 1}: a quotation mark is out of place or never closed, or a cell is too long ({error}). "
            'Put quotes round the whole cell, and double any inside it: """Two-Knives"" Jack".'
        ) from None
