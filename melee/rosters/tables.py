"""Finding a table of fighters or weapons among a file's rows, and checking every cell of it."""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from melee.engine import limits
from melee.engine.errors import MeleeError, either, nearest
from melee.games.cells import key, tidy
from melee.games.profiles import Armoury, Carried, Fighter, Profile, columns
from melee.rosters.files import Grid

_SPELT_OUT = {
    "WS": ("weapon skill",),
    "BS": ("ballistic skill",),
    "S": ("strength", "str"),
    "T": ("toughness",),
    "W": ("wounds",),
    "I": ("initiative",),
    "A": ("attacks",),
    "D": ("damage",),
    "save": ("sv",),
    "accuracy": ("acc",),
    "weapons": ("weapon",),
    "weapon": ("weapons",),
    "skills": ("skill",),
    "traits": ("trait",),
}


class Table(NamedTuple):
    grid: Grid
    header_row: int
    places: dict[str, list[int]]
    """Where each known column stands."""


def _header(cell: object) -> str:
    return re.sub(r"[\s_\-]+", " ", key(cell)).strip(" :\ufeff")


def find_table(grids: Iterable[Grid], kind: type[Profile]) -> Table | None:
    """The row that names the most columns is the header. A title or empty rows may stand above it."""
    names = {_header(other): header for header in columns(kind) for other in _SPELT_OUT.get(header, ())}
    names |= {_header(header): header for header in columns(kind)}
    best = None
    for grid in grids:
        filled = ((number, row) for number, row in enumerate(grid) if any(map(tidy, row)))
        for _, (number, row) in zip(range(50), filled, strict=False):
            places: dict[str, list[int]] = {}
            for place, cell in enumerate(row):
                if _header(cell) in names:
                    places.setdefault(names[_header(cell)], []).append(place)
            if len(places) > (len(best.places) if best else 1):
                best = Table(grid, number, places)
    return best


def is_whole(table: Table | None, kind: type[Profile]) -> bool:
    """Whether a table has every column that it must."""
    return table is not None and all(each.header in table.places for each in columns(kind).values() if each.required)


def rows_of(
    table: Table | None, kind: type[Profile], problems: list[str], notes: list[str]
) -> list[tuple[str, dict[str, Any]]]:
    """Where each row is, and its cells by header."""
    wanted = columns(kind)
    if table is None:
        problems.append(f"No row names the columns. Put this row above the data: {', '.join(wanted)}.")
        return []
    head = table.grid[table.header_row]
    used = {place for places in table.places.values() for place in places}
    spare = [tidy(cell) for place, cell in enumerate(head) if place not in used and tidy(cell)]
    before = len(problems)
    for header, each in wanted.items():
        where = f"row {table.header_row + 1}"
        if len(table.places.get(header, ())) > 1:
            problems.append(f'{where}: two columns are called "{header}". Rename or delete one.')
        elif header not in table.places:
            close = nearest(header, spare, cutoff=0.75)
            rename = f' If {either(close)} is that column, rename it to "{header}".' if close else ""
            if each.required:
                problems.append(f'{where}: there is no column "{header}". Add it, and type {each.cell.hint}.{rename}')
            elif close:
                notes.append(f'There is no column "{header}", so it is taken as empty.{rename}')
    if len(problems) > before:
        return []

    rows = []
    for number, row in enumerate(table.grid[table.header_row + 1 :], table.header_row + 2):
        cells = {header: row[at] if at < len(row) else None for header, (at,) in table.places.items()}
        filled = [text for text in map(tidy, row) if text]
        if not any(map(tidy, cells.values())) or [*map(_header, row)] == [*map(_header, head)]:
            continue
        if len(filled) == 1 and len(wanted) > 2:
            notes.append(f'Row {number} holds only "{filled[0][:60]}", so it is taken as a heading or a note.')
        elif any(map(tidy, row[len(head) :])):
            problems.append(f'row {number}: it has more cells than the header. Put a list in quotes: "Sword, Axe".')
        else:
            rows.append((f"row {number}", cells))
        if len(rows) > limits.ROWS:
            problems.append(f"It has more than {limits.ROWS:,} rows, which is the limit. Split it.")
            return []
    return rows


def build(
    rows: Iterable[tuple[str, Mapping[str, Any]]], kind: type[Profile], armoury: Armoury, problems: list[str]
) -> list[Any]:
    """The fighters or the weapons. Every bad cell adds to `problems`."""
    built: list[Any] = []
    seen: dict[str, str] = {}
    for where, cells in rows:
        if len(problems) > 200:
            break
        values: dict[str, Any] = {}
        name, before = tidy(cells.get("name")), len(problems)
        label = f"{where} ({name[:60]})" if name else where
        for header, value in cells.items():
            _, attribute, cell, _ = columns(kind)[header]
            try:
                values[attribute] = cell.among(value, armoury) if isinstance(cell, Carried) else cell.read(value)
            except MeleeError as error:
                problems.append(f"{label}, {header}: {error}")
        if name and seen.setdefault(key(name), where) != where:
            problems.append(f"{label}, name: {seen[key(name)]} has this name too. Give each its own.")
        if len(problems) > before:
            continue
        profile = kind(**values)
        try:
            profile.check()
        except MeleeError as error:
            problems.append(f"{label}: {error}")
        if isinstance(profile, Fighter):
            profile = dataclasses.replace(profile, armoury=armoury, role=profile.role or profile.inferred_role())
        built.append(profile)
    return built
