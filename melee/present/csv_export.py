"""Tables as CSV that a spreadsheet opens without running anything."""

from typing import Any

import pandas as pd


def _as_text(value: Any) -> Any:
    risky = isinstance(value, str) and (value.lstrip().startswith(tuple("=+-@")) or value.startswith(("\t", "\r")))
    return f"'{value}" if risky else value


def as_csv(data: pd.DataFrame, digits: int | None = None) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that could be taken for a formula gets an apostrophe before it."""
    safe = data.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(_as_text))
    if digits is not None:
        safe = safe.round(digits).apply(lambda column: column + 0.0 if column.dtype == float else column)  # no -0.0
    return safe.rename(columns=_as_text).to_csv(index=False, lineterminator="\n").encode("utf-8-sig")
