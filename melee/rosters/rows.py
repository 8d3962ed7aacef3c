"""From a table's rows to the cells of a game's own columns."""

from collections.abc import Iterator
from typing import Any

from melee.engine.errors import MeleeError
from melee.games.cells import Whole, excerpt, key, split, tidy
from melee.games.notes import Findings, Rank
from melee.games.profiles import Profile, columns
from melee.games.reading import GEAR, Cells, Reading
from melee.rosters.checking import Checker
from melee.rosters.tables import Row, Table

UNNAMED = "Weapon"


def weapon_rows(table: Table, reading: Reading) -> list[tuple[str, Cells]]:
    rows = []
    for row in table.rows(reading.findings):
        try:
            rows.append((row.where, _unjoined(row.cells, table.kind)))
        except MeleeError as error:
            reading.findings.problems.append(f"{_label(row)}, {error}")
    try:
        _check_signs(rows, table.kind)
    except MeleeError as error:
        reading.findings.problems.append(str(error))
    return reading.weapon_rows(rows)


def _check_signs(rows: list[tuple[str, Cells]], kind: type[Profile]) -> None:
    """Other games write AP 2 for what is -2 here. A table with no minus at all may mean either."""
    cell = getattr(columns(kind).get("AP"), "cell", None)
    if not (isinstance(cell, Whole) and cell.signed):
        return
    typed = [(where, tidy(cells.get("AP")), cell.or_none(cells.get("AP")) or 0) for where, cells in rows]
    if not any(number < 0 for _, _, number in typed):
        for where, text, number in typed:
            if number >= 2 and "+" not in text:
                raise MeleeError(
                    f'{where}, AP: "{text}" has no sign, and no AP here has a minus, so it could mean either. Type '
                    f"-{number} if it makes the save worse, or '+{number} if it makes it better."
                )


def fighter_rows(table: Table, reading: Reading) -> Iterator[tuple[str, Cells]]:
    def is_hired(cells: Cells) -> bool:
        typed = cells.get("type") or cells.get(GEAR) or (cells.get("name") if table.fit < 0.5 else None)
        return reading.row_of_list(split(typed)[:1]) is not None

    rows = list(table.rows(reading.findings, reading.worked_out(table.held), is_hired))
    try:
        reading.check_rows([row.cells for row in rows])
        _check_signs(
            [(_label(row), stats) for row in rows for _, stats in row.weapons], reading.game.fighter.weapon_type
        )
    except MeleeError as error:
        reading.findings.problems.append(str(error))
        return
    for row in rows:
        cells = dict(row.cells)
        try:
            if reading.carried:
                owner = tidy(cells.get("name"))
                listed = [each for cell, stats in row.weapons for each in _weapons(owner, cell, stats, reading)]
                cells[reading.carried.header] = listed
            yield row.where, reading.row(cells)
        except MeleeError as error:
            reading.findings.problems.append(f"{_label(row)}: {error}")


def _label(row: Row) -> str:
    name = excerpt(row.cells.get("name"))
    return f"{row.where} ({name})" if name else row.where


def _unjoined(cells: Cells, kind: type[Profile]) -> Cells:
    """With a cell such as a damage of 4/5 as its two columns."""
    cells = dict(cells)
    for header, (first, second) in kind.joined_columns.items():
        if header in cells:
            value = cells.pop(header)
            parts = tidy(value).split("/") if tidy(value) else ["", ""]
            if len(parts) != 2:
                raise MeleeError(
                    f'{header}: "{excerpt(value)}" is not allowed. Type {first} and {second} like 4/5. If a '
                    "spreadsheet turns that into a date, type '4/5 with the apostrophe."
                )
            cells[first], cells[second] = parts
    return cells


def _weapons(owner: str, cell: Any, stats: Cells, reading: Reading) -> list[Any]:
    """The names in one cell of weapons. Any stats that follow it on the row are those of the first."""
    names: list[Any] = [tidy(cell)] if cell in reading.armoury and tidy(cell) else split(cell)
    if not any(key(value) not in ("", "-") for value in stats.values()):
        return names
    blades = [place for place, name in enumerate(names) if not reading.is_gun(name)]
    if names and not blades:
        return names
    place = blades[0] if blades else 0
    name = names[place] if names else UNNAMED
    usual = reading.weapon_named(name) if names else None
    try:
        names[place : place + 1] = [_weapon(name, stats, usual, reading)]
    except MeleeError as error:
        if names and usual is None:
            raise
        text = f"{owner}: the weapon's stats on its row are not used. See {error}"
        reading.findings.note(text, Rank.LOST_WEAPON, owner)
        return names
    kind = reading.game.fighter.weapon_type
    if blades[1:] or (names[place] != usual and not _is_whole(_unjoined(stats, kind), kind)):
        text = f"{owner}: the {', '.join(stats)} on its row is taken as that of its {name}."
        reading.findings.note(text, Rank.ASSUMED, owner)
    return names


def _is_whole(stats: Cells, kind: type[Profile]) -> bool:
    return all(header in stats for header, each in columns(kind).items() if each.required and header != "name")


def _weapon(name: str, stats: Cells, usual: Any, reading: Reading) -> Any:
    """A whole profile is read as typed. Part of one changes the usual weapon of that name."""
    kind = reading.game.fighter.weapon_type
    ((_, typed),) = reading.weapon_rows([("", _unjoined(stats, kind))])
    if not _is_whole(typed, kind):
        typed = {header: value for header, value in typed.items() if split(value) or key(value) == "-"}
    needed = dict.fromkeys(header for header, each in columns(kind).items() if each.required)
    cells = (usual.as_row() if usual else {}) | typed | {"name": usual.name if usual else name}
    findings = Findings()
    made = Checker(kind, reading.armoury, findings).profiles([("its weapon", needed | cells)])
    if findings.problems:
        raise MeleeError(" ".join(findings.problems))
    reading.findings.notes += findings.notes
    return made[0]
