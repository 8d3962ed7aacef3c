"""Finding a table of fighters or weapons among a sheet's rows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from melee.engine import limits
from melee.engine.errors import either, nearest
from melee.games.cells import IfKnown, Names, excerpt, key, tidy
from melee.games.profiles import Carried, Fighter, Profile, columns
from melee.rosters.checking import Findings
from melee.rosters.sheets import ABOVE_HEADER, SEPARATORS, TOO_LONG, Sheet

SPELT_OUT = {
    "WS": ("weapon skill", "hit"),
    "BS": ("ballistic skill",),
    "S": ("strength", "str"),
    "T": ("toughness",),
    "W": ("wounds",),
    "I": ("initiative",),
    "A": ("attacks", "atk"),
    "D": ("damage",),
    "L": ("lethality",),
    "STR": ("strength",),
    "RFL": ("reflexes",),
    "WIL": ("willpower",),
    "skill": ("weapon skill",),
    "save": ("sv",),
    "accuracy": ("acc",),
    "weapons": ("weapon",),
    "weapon": ("weapons",),
    "skills": ("skill",),
    "traits": ("trait",),
}
"""Other headers for a column. They count only where its own is missing."""


def _header(cell: object) -> str:
    """A header without its punctuation, or a unit in brackets."""
    return re.sub(r"[\s_\-]+", " ", key(tidy(cell)[:80]).partition("(")[0]).strip(" :.%#")


def _places(headers: list[str], kind: type[Profile]) -> dict[str, list[int]]:
    """Where each known column stands. A list may be spread over several, such as `Weapon 1` and `Weapon 2`."""
    noun = "fighter" if issubclass(kind, Fighter) else "weapon"
    others = SPELT_OUT | {"name": (f"{noun} name", noun)}
    unnumbered = [text.rstrip("0123456789 ") for text in headers]
    own, found = set(map(_header, columns(kind))), {}
    for header, each in columns(kind).items():
        spellings = (_header(header), *(other for other in others.get(header, ()) if other not in own))
        if isinstance(each.cell, Names | Carried):
            found[header] = [place for place, text in enumerate(unnumbered) if text in spellings]
        elif first := next((spelling for spelling in spellings if spelling in headers), None):
            found[header] = [place for place, text in enumerate(headers) if text == first]
    return {header: places for header, places in found.items() if places}


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    kind: type[Profile]
    header_row: int
    places: dict[str, list[int]]

    @property
    def fit(self) -> float:
        """The share that it has of the columns that it must have."""
        required = [header for header, each in columns(self.kind).items() if each.required]
        return sum(header in self.places for header in required) / len(required)

    def rows(self, findings: Findings) -> Iterator[tuple[str, dict[str, Any]]]:
        """Where each row is, and its cells by header."""
        below = {number: row for number, row in self.sheet.rows.items() if number > self.header_row}
        if self.sheet.fault or len(below) > limits.ROWS:
            findings.problems.append(self.sheet.fault or TOO_LONG)
            return
        self._check_header(findings)
        head = self.sheet.rows[self.header_row]
        for number, row in below.items():
            cells = {header: _cell(row, places) for header, places in self.places.items()}
            filled = [text for text in map(tidy, row) if text]
            if not any(map(tidy, cells.values())) or self._repeats_header(row):
                continue
            if len(filled) == 1 and self._is_heading(filled[0], cells):
                findings.notes.append(f'Row {number} holds only "{excerpt(filled[0])}", so it is taken as a heading.')
            elif len(filled) == 1:
                findings.problems.append(
                    f'row {number}: it holds only "{excerpt(filled[0])}". Give each {self.kind.__name__.lower()} one '
                    "row, with the same columns and separator as the header."
                )
            elif not self.sheet.name and any(map(tidy, row[len(head) :])):
                findings.problems.append(
                    f'row {number}: it has more cells than the header. Put a list in quotes: "Sword, Axe".'
                )
            else:
                yield f"row {number}", cells

    def _repeats_header(self, row: list[Any]) -> bool:
        head = self.sheet.rows[self.header_row]
        return all(_header(_cell(row, at[:1])) == _header(head[at[0]]) for at in self.places.values())

    def _is_heading(self, text: str, cells: dict[str, Any]) -> bool:
        """A lone cell is a heading or a footnote, unless it is a whole row unsplit, or a list that runs on."""
        unsplit = max(map(text.count, SEPARATORS)) >= len(self.places) - 1
        stats = [header for header, at in self.places.items() if at[0] and header not in ("name", "role")]
        return not unsplit and not any(tidy(cells[header]) for header in stats)

    def _check_header(self, findings: Findings) -> None:
        used = {place for places in self.places.values() for place in places}
        head = enumerate(self.sheet.rows[self.header_row])
        spare = [excerpt(cell) for place, cell in head if place not in used and _header(cell) not in ("", "source")]
        where = f"row {self.header_row}"
        for header, each in columns(self.kind).items():
            if len(self.places.get(header, ())) > 1 and not isinstance(each.cell, Names | Carried):
                findings.problems.append(f'{where}: two columns are called "{header}". Rename or delete one.')
            elif header not in self.places and not isinstance(each.cell, IfKnown):
                close = nearest(header, spare, cutoff=0.75)
                suspects = close or ([] if each.required or header == "role" else spare[:10])
                rename = f' If {either(suspects)} is that column, rename it to "{header}".' if suspects else ""
                if each.required:
                    add = f"Add it, and type {each.cell.hint}.{rename}"
                    findings.problems.append(f'{where}: there is no column "{header}". {add}')
                elif suspects:
                    findings.notes.append(f'There is no column "{header}", so it is taken as empty.{rename}')


def _cell(row: list[Any], places: list[int]) -> Any:
    """One column's cell, or the cells of several as one list."""
    cells = [row[place] for place in places if place < len(row) and tidy(row[place])]
    return ", ".join(map(str, cells)) if len(cells) > 1 else cells[0] if cells else None


def find_table(sheets: Iterable[Sheet], kind: type[Profile]) -> Table | None:
    """The row that names the most columns is the header. A title or empty rows may stand above it."""
    candidates = (
        Table(sheet, kind, number, _places([_header(cell) for cell in row], kind))
        for sheet in sheets
        for number, row in islice(sheet.rows.items(), ABOVE_HEADER)
    )
    return max((each for each in candidates if len(each.places) > 1), key=lambda each: len(each.places), default=None)
