"""Finding a table of fighters or weapons among a sheet's rows."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import Any, NamedTuple

from melee.engine import limits
from melee.engine.errors import either, nearest
from melee.model.cells import IfKnown, Names, excerpt, split, tidy
from melee.model.profiles import Carried, Fighter, Profile, columns, required, weapons_header
from melee.rosters import headers
from melee.rosters.fighter_cards import heading
from melee.rosters.reading import GEAR, Cells
from melee.rosters.roster import Findings, Rank, quoted
from melee.rosters.sheets import ABOVE_HEADER, SEPARATORS, TOO_LONG, Sheet

_HARMLESS = ("id", "no", "xp", "kills", "status", "gang", "house", "faction", "team", "player")
"""Spare columns that can't change a fight. A game adds to them in `idle_headers`."""


class Row(NamedTuple):
    where: str
    cells: Cells
    """By header."""
    weapons: list[tuple[Any, Cells]]
    """On a fighter's row, the cell of each column of weapons, with any stats that follow it."""


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    kind: type[Profile]
    header_row: int
    named: Collection[str]
    """The columns that its header names."""

    @property
    def fit(self) -> float:
        """The share that it has of the columns that it must have."""
        return fmean(header in _apart(self.named, self.kind) for header in required(self.kind))

    @property
    def _head(self) -> list[Any]:
        return self.sheet.rows[self.header_row]

    @cached_property
    def _below(self) -> dict[int, list[Any]]:
        return {number: row for number, row in self.sheet.rows.items() if number > self.header_row}

    @cached_property
    def layout(self) -> headers.Layout:
        head = [heading(cell) for cell in self._head]
        texts = {
            index: {item for row in self._below.values() if index < len(row) for item in split(row[index])}
            for index, header in enumerate(head)
            if headers.looks_like_kit(header) or header == "keywords"
        }
        worded = {index for index, items in texts.items() if any(_is_worded(item, head[index]) for item in items)}
        prose = {index for index, items in texts.items() if any(len(item) > 120 for item in items)}
        return headers.lay_out(head, self.kind, worded, prose)

    @property
    def held(self) -> set[str]:
        """The columns that it has. Stats on a fighter's row stand for a column of weapons."""
        found = _apart(self.layout.places, self.kind)
        return found | {weapons_header(self.kind)} if self.layout.weapon_stats else found

    def rows(
        self, findings: Findings, worked_out: Collection[str] = (), is_hired: Callable[[Cells], bool] = lambda _: False
    ) -> Iterator[Row]:
        """`worked_out` are the required columns that it may lack. `is_hired` knows a row that is a type and kit."""
        if self.sheet.fault or len(self._below) > limits.ROWS:
            findings.problems.append(self.sheet.fault or TOO_LONG)
            return
        self._check_header(findings, worked_out)
        by_type = self.fit < 0.5 and bool(worked_out)
        ends_in_kit = by_type and len(self._head) - 1 in self.layout.places.get(GEAR, ())
        for number, row in self._below.items():
            cells = _cells(row, self.layout.places)
            filled = [text for text in map(tidy, row) if text]
            beyond = [] if self.sheet.name else split(row[len(self._head) :])
            hired = is_hired(cells) or (by_type and bool(tidy(cells.get("type"))))
            if self._repeats_header(row):
                continue
            if not hired and not any(tidy(cells[header]) for header in self._telling):
                if items := split(cells.get(GEAR)):
                    text = f"Row {number} names no fighter, so {quoted(map(excerpt, items[:5]))} is not read."
                    findings.note(text, Rank.LEFT_OUT)
            elif len(filled) == 1 and not hired:
                self._lone_cell(number, filled[0], cells, findings)
            elif beyond and ends_in_kit:
                yield Row(f"row {number}", cells | {GEAR: [*split(cells[GEAR]), *beyond]}, self._arms(row))
            elif beyond:
                findings.problems.append(
                    f'row {number}: it has more cells than the header. Put a list in quotes: "Sword, Axe".'
                )
            else:
                yield Row(f"row {number}", cells | self._run_on(row, cells, findings), self._arms(row))

    @cached_property
    def _telling(self) -> list[str]:
        """The columns that make a row a fighter or a weapon. A cost alone is a total, and a type alone a heading."""
        own = columns(self.kind)
        return [header for header in self.layout.places if header in own and not isinstance(own[header].cell, IfKnown)]

    def _lone_cell(self, number: int, text: str, cells: Cells, findings: Findings) -> None:
        """It is a heading or a footnote, unless it is a whole row unsplit, or a list that runs on."""
        unsplit = max(map(text.count, SEPARATORS)) >= max(len(self._telling) - 1, 1)
        stats = [header for header in self._telling if self.layout.places[header][0] and header not in ("name", "role")]
        if unsplit or any(tidy(cells[header]) for header in stats):
            findings.problems.append(
                f'row {number}: it holds only "{excerpt(text)}". Give each {self.kind.__name__.lower()} one '
                "row, with the same columns and separator as the header."
            )
        else:
            findings.note(f'Row {number} holds only "{excerpt(text)}", so it is taken as a heading.', Rank.ASIDE)

    def _arms(self, row: list[Any]) -> list[tuple[Any, Cells]]:
        stats = self.layout.weapon_stats
        found = [
            (_cell(row, [at]), _cells(row, stats.get(at, {})))
            for at in self.layout.places.get(weapons_header(self.kind), ())
        ]
        return [*found, (None, _cells(row, stats[None]))] if None in stats else found

    def _run_on(self, row: list[Any], cells: Cells, findings: Findings) -> Cells:
        """A list that was typed without quotes runs on into the spare columns after it."""
        found = {}
        for header, each in columns(self.kind).items():
            if isinstance(each.cell, Names) and tidy(cells.get(header)):
                more = []
                for index in range(self.layout.places[header][-1] + 1, len(row)):
                    if index in self._used or not each.cell.knows_spelling(row[index]):
                        break
                    more.append(tidy(row[index]))
                if more:
                    found[header], name = [*split(cells[header]), *more], tidy(cells.get("name"))
                    text = (
                        f"{name}: {quoted(more)} is read among its {header}. Put a list in quotes to be sure of that."
                    )
                    findings.note(text, Rank.ASSUMED, name)
        return found

    @cached_property
    def _used(self) -> set[int]:
        return self.layout.used

    def _repeats_header(self, row: list[Any]) -> bool:
        return all(heading(_cell(row, at[:1])) == heading(self._head[at[0]]) for at in self.layout.places.values())

    def _check_header(self, findings: Findings, worked_out: Collection[str]) -> None:
        spare = [cell for index, cell in enumerate(self._head) if index not in self._used and self._is_lost(index)]
        names = [excerpt(cell) for cell in spare if heading(cell)]
        where, renames = f"row {self.header_row}", []
        for header, each in columns(self.kind).items():
            if len(self.layout.places.get(header, ())) > 1 and not isinstance(each.cell, Names | Carried):
                findings.problems.append(f'{where}: two columns are called "{header}". Rename or delete one.')
            elif header not in self.held:
                close = nearest(header, names, cutoff=0.75)
                rename = f' If {either(close)} is that column, rename it to "{header}".' if close else ""
                if each.required and header not in worked_out:
                    findings.problems.append(
                        f'{where}: there is no column "{header}". Add it, and type {each.cell.hint}.{rename}'
                    )
                elif close and not isinstance(each.cell, IfKnown):
                    renames.append(rename.replace("that column", f"the {header}"))
                elif header == "traits" and names and self._needs_traits():
                    findings.problems.append(
                        f'{where}: there is no column "traits", and {quoted(names)} is not read. If that holds the '
                        'traits, rename it to "traits".'
                    )
        if spare:
            idle = all(heading(cell) in (*_HARMLESS, *self.kind.idle_headers) for cell in spare)
            listed = quoted(dict.fromkeys(names)) if names else ""
            if len(names) < len(spare):
                listed = f"{listed} and any with no header" if names else "any with no header"
            text = f"These columns of {self.kind.__name__.lower()}s are not read: {listed}.{''.join(renames)}"
            findings.note(text, Rank.ASIDE if idle else Rank.LEFT_OUT)

    def _needs_traits(self) -> bool:
        """Whether a column that is not read holds the names of traits."""
        cell = columns(self.kind)["traits"].cell
        spare = (each for row in self._below.values() for at, each in enumerate(row) if at not in self._used)
        return isinstance(cell, Names) and any(cell.knows_spelling(name) for each in spare for name in split(each))

    def _is_lost(self, index: int) -> bool:
        """Whether a spare column is worth naming. An empty one for gear has lost nothing."""
        header = heading(self._head[index])
        if header and not headers.looks_like_kit(header):
            return header != "source"
        return any(split(row[index]) for row in self._below.values() if index < len(row))


def _is_worded(item: str, header: str) -> bool:
    return any(map(str.isalpha, item)) and heading(item) != header


def _apart(named: Iterable[str], kind: type[Profile]) -> set[str]:
    """With a joined column as the two that it holds."""
    return {part for header in named for part in kind.joined_columns.get(header, (header,))}


def _cell(row: list[Any], places: list[int]) -> Any:
    """One column's cell, or the cells of several as one list."""
    cells = [row[index] for index in places if index < len(row) and tidy(row[index])]
    return ", ".join(map(str, cells)) if len(cells) > 1 else cells[0] if cells else None


def _cells(row: list[Any], places: headers.Places) -> Cells:
    return {header: _cell(row, at) for header, at in places.items()}


def find_table(sheets: Iterable[Sheet], kind: type[Profile]) -> Table | None:
    """The row that names the most columns is the header. A title or empty rows may stand above it."""
    candidates = (
        Table(sheet, kind, number, _named([heading(cell) for cell in row], kind))
        for sheet in sheets
        for number, row in islice(sheet.rows.items(), ABOVE_HEADER)
    )
    return max((each for each in candidates if len(each.named) > 1), key=lambda each: len(each.named), default=None)


def _named(head: list[str], kind: type[Profile]) -> list[str]:
    found = list(headers.places(head, kind))
    if issubclass(kind, Fighter) and found and {"kit", "gear", "wargear", "equipment", "loadout"} & set(head):
        found.append(GEAR)
    return found
