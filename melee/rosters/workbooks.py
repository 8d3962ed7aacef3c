"""An Excel workbook's sheets, with each cell as its owner sees it."""

import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from defusedxml import ElementTree
from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.model import files
from melee.rosters.sheets import COLUMNS, Formula, Row, Sheet, collect

UNPACKED_BYTES = 2 * limits.FILE_BYTES
CELLS = 40_000
SPANNED_CELLS = 5_000_000
"""openpyxl also gives each empty row above a cell, and each empty cell before one, even if that is only formatted."""
_STRICT = b"purl.oclc.org/ooxml/spreadsheetml"
_ADVICE = "Copy the roster to a workbook of its own."


def read_workbook(path: Path) -> list[Sheet]:
    """Each visible sheet."""
    data = files.read_bytes(path)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_size(path, archive)
        if any(_STRICT in archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml")):
            advice = 'Save it as an "Excel Workbook", or as "CSV UTF-8".'
            raise files.cannot_read(path, f'It is a "Strict Open XML Spreadsheet", which we don\'t read. {advice}')
        with warnings.catch_warnings(action="ignore"):
            return _Workbook(data, archive).sheets()
    except MeleeError:
        raise
    except Exception:  # openpyxl has no one error for a damaged workbook
        damaged = "It is not an Excel workbook, or it is damaged or has a password."
        raise files.cannot_read(path, f"{damaged} Save it again as .xlsx.") from None


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    """Counting bytes is far faster than parsing them."""
    parts = [part for part in archive.infolist() if "/media/" not in part.filename]
    if sum(part.file_size for part in parts) > UNPACKED_BYTES:
        raise files.cannot_read(path, f"It unpacks to more than the limit of {UNPACKED_BYTES // 10**6} MB. {_ADVICE}")
    if sum(len(re.findall(rb"</(?:\w+:)?c>", archive.open(part).read(UNPACKED_BYTES))) for part in parts) > CELLS:
        raise files.cannot_read(path, f"It has more than the limit of {CELLS:,} filled cells. {_ADVICE}")


class _Workbook:
    """openpyxl gives a formula or its result but not both, so a sheet with formulas is read twice."""

    def __init__(self, data: bytes, archive: zipfile.ZipFile) -> None:
        self.data, self.archive, self.spanned = data, archive, 0

    def _opened(self, results: bool) -> Any:
        return load_workbook(io.BytesIO(self.data), read_only=True, data_only=results, keep_links=False)

    def sheets(self) -> list[Sheet]:
        pages = [page for page in self._opened(results=True).worksheets if page.sheet_state == "visible"]
        sources = self._sources()
        formulas = {title for title, source in sources.items() if re.search(rb"<(?:\w+:)?f[ >/]", source)}
        typed = self._opened(results=False) if formulas else {}
        found = []
        for page in pages:
            sheet = collect(page.title, self._rows(page, typed[page.title] if page.title in formulas else None))
            for merged in re.findall(rb"""<(?:\w+:)?mergeCell ref=["']([A-Z0-9:]+)""", sources.get(page.title, b"")):
                left, top, _, bottom = range_boundaries(merged.decode())
                _fill_down(sheet.rows, left - 1, top, bottom)
            found.append(sheet)
        return found

    def _sources(self) -> dict[str, bytes]:
        """Each sheet's XML by its title, as openpyxl's streaming reader tells nothing of merged cells."""
        book = next(name for name in self.archive.namelist() if re.fullmatch(r"(.*/)?workbook[0-9]*\.xml", name))
        folder, file = posixpath.split(book)
        links = ElementTree.fromstring(self._part(posixpath.join(folder, "_rels", f"{file}.rels")))
        targets = {link.get("Id"): posixpath.join(folder, link.get("Target")).lstrip("/") for link in links}
        names = set(self.archive.namelist())
        found = {}
        for sheet in ElementTree.fromstring(self._part(book)).iterfind("{*}sheets/{*}sheet"):
            target = targets.pop(next((value for name, value in sheet.items() if name.endswith("}id")), None), None)
            if target in names:
                names.remove(target)
                found[sheet.get("name")] = self._part(target)
        return found

    def _part(self, name: str) -> bytes:
        with self.archive.open(name) as file:
            return file.read(UNPACKED_BYTES)

    def _rows(self, page: Any, typed: Any) -> Iterator[Row]:
        """`typed` is the same sheet with its formulas, if it has any."""
        pages = [page] if typed is None else [page, typed]
        for each in pages:
            each.reset_dimensions()  # some programs save a wrong size
        for number, rows in enumerate(zip(*(each.iter_rows() for each in pages), strict=True), 1):
            self.spanned += 1 + len(rows[0])
            limits.check(self.spanned, SPANNED_CELLS, "cells, with the empty ones between them", _ADVICE)
            if rows[0]:
                values = [_value(cell, written) for cell, written in zip(rows[0], rows[-1], strict=True)]
                beyond = [value for value in values[COLUMNS:] if value is not None]
                yield number, values[:COLUMNS] + beyond[:1]


def _value(cell: Any, written: Any) -> object:
    value = cell.value
    if isinstance(value, str):
        value = unescape(value)
    elif type(value) in (int, float) and "%" in re.sub(r'"[^"]*"|[\\_*].', "", cell.number_format):
        value = f"{value * 100:g}%"
    if written.data_type == "f" and cell.data_type not in ("s", "str", "inlineStr"):
        return Formula(str(getattr(written.value, "text", written.value)), value)
    return value


def _fill_down(rows: dict[int, list[Any]], place: int, top: int, bottom: int) -> None:
    """A cell that is merged over several rows holds for each."""
    if top < bottom and place < len(rows.get(top, ())):
        for row in (row for number, row in rows.items() if top < number <= bottom):
            row += [None] * (place + 1 - len(row))
            row[place] = rows[top][place]
