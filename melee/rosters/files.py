"""Turning a user's file into text, rows or settings."""

import csv
import io
import json
import tomllib
import warnings
import zipfile
from pathlib import Path
from typing import Any

from melee.engine import limits
from melee.engine.errors import MeleeError

Grid = list[list[Any]]
_COLUMNS = 200


def cannot_read(path: Path | str, *problems: str) -> MeleeError:
    shown = [*problems[:100], *[f"and {len(problems) - 100} more."] * (len(problems) > 100)]
    return MeleeError("\n  ".join([f"Cannot read {path}:", *shown]))


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise cannot_read(path, f"{getattr(error, 'strerror', error)}. Check the file's name and place.") from None
    if len(data) > limits.FILE_BYTES:
        raise cannot_read(path, f"It is past the limit of {limits.FILE_BYTES // 10**6} MB. Split it, or trim it.")
    return data


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, as spreadsheets and editors save it."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(_bytes(path), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise cannot_read(path, f"It is not JSON ({error}). Save the gang's JSON page again, unchanged.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        advice = 'Write each setting as name = value, with text in straight quotes ("like this") and 0.5 for a half.'
        raise cannot_read(path, f"{error}. {advice}") from None


def read_csv(path: Path) -> list[Grid]:
    """The rows as split by each separator that spreadsheets use. The header tells which is meant."""
    text, grids = read_text(path), []
    for separator in ",;\t|":
        try:
            grids.append(list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)))
        except csv.Error as error:
            raise cannot_read(
                path, f"It is not CSV ({error}). Look for a quotation mark that is never closed."
            ) from None
    return grids


def read_xlsx(path: Path) -> dict[str, Grid]:
    """The rows of each visible sheet."""
    from openpyxl import load_workbook

    data = io.BytesIO(_bytes(path))
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(data).infolist()) > 2 * limits.FILE_BYTES:
            raise cannot_read(path, "It unpacks to more than the limit. Copy the roster to a workbook of its own.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(data, read_only=True, data_only=True)
            sheets = {}
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()
                    rows = sheet.iter_rows(max_row=None, values_only=True)
                    sheets[sheet.title] = [list(row[:_COLUMNS]) for row in rows]
            return sheets
    except MeleeError:
        raise
    except Exception:  # openpyxl has no one error for a damaged workbook
        raise cannot_read(path, "It is not an Excel workbook, or it is damaged. Save it again as .xlsx.") from None
