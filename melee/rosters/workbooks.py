"""An Excel workbook's sheets, with each cell as its owner sees it."""

import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.rosters import files
from melee.rosters.sheets import COLUMNS, Formula, Sheet, collect

UNPACKED_BYTES = 2 * limits.FILE_BYTES
CELLS = 40_000


def read_workbook(path: Path) -> list[Sheet]:
    """Each visible sheet."""
    data = io.BytesIO(files.read_bytes(path))
    try:
        _check_size(path, zipfile.ZipFile(data))
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(data, read_only=True, keep_links=False)
            return [_Parser(page).sheet() for page in book.worksheets if page.sheet_state == "visible"]
    except MeleeError:
        raise
    except Exception:  # openpyxl has no one error for a damaged workbook
        damaged = "It is not an Excel workbook, or it is damaged or has a password."
        raise files.cannot_read(path, f"{damaged} Save it again as .xlsx.") from None


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    """Counting bytes is far faster than parsing them."""
    parts = [part for part in archive.infolist() if "/media/" not in part.filename]
    advice = "Copy the roster to a workbook of its own."
    if sum(part.file_size for part in parts) > UNPACKED_BYTES:
        raise files.cannot_read(path, f"It unpacks to more than the limit of {UNPACKED_BYTES // 10**6} MB. {advice}")
    if sum(len(re.findall(rb"</(?:\w+:)?c>", archive.open(part).read(UNPACKED_BYTES))) for part in parts) > CELLS:
        raise files.cannot_read(path, f"It has more than the limit of {CELLS:,} filled cells. {advice}")


class _Parser(WorkSheetParser):
    """openpyxl's public readers give a formula or its result but not both, and the one that streams drops merges."""

    def __init__(self, page: Any) -> None:
        super().__init__(page._get_source(), page._shared_strings, True, date_formats=page.parent._date_formats)
        self.page = page

    def sheet(self) -> Sheet:
        sheet = collect(self.page.title, ((number, _in_place(cells)) for number, cells in self.parse()))
        for merged in self.merged_cells.mergeCell if self.merged_cells else ():
            _fill_down(sheet.rows, merged.min_col - 1, merged.min_row, merged.max_row)
        return sheet

    def parse_cell(self, element: Any) -> tuple[int, object]:
        cell = super().parse_cell(element)
        value, formula = cell["value"], element.find(FORMULA_TAG)
        if cell["style_id"] and type(value) in (int, float) and "%" in ReadOnlyCell(self.page, **cell).number_format:
            value = f"{value * 100:g}%"
        if formula is not None and element.get("t") not in ("str", "s", "inlineStr"):
            value = Formula(f"={formula.text or ''}", value)
        return cell["column"], value


def _in_place(cells: list[tuple[int, object]]) -> list[Any]:
    filled = {min(column, COLUMNS + 1): value for column, value in cells if value is not None}
    return [filled.get(column) for column in range(1, max(filled, default=0) + 1)]


def _fill_down(rows: dict[int, list[Any]], place: int, top: int, bottom: int) -> None:
    """A cell that is merged over several rows holds for each."""
    if top < bottom and place < len(rows.get(top, ())):
        for row in (row for number, row in rows.items() if top < number <= bottom):
            row += [None] * (place + 1 - len(row))
            row[place] = rows[top][place]
