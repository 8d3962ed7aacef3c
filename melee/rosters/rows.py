"""From a table's rows to fighters and weapons, with every cell checked."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from melee.engine.errors import MeleeError
from melee.model import house_traits
from melee.model.cells import Cell, IfKnown, Name, Names, Strength, Whole, excerpt, key, split, tidy
from melee.model.profiles import Carried, Column, Fighter, Profile, Weapon, columns, read_cell, required
from melee.rosters.reading import GEAR, Cells, Reading
from melee.rosters.roster import MOST_OFFERS, Findings, Rank
from melee.rosters.sheets import Formula
from melee.rosters.tables import Row, Table

# Checking every cell of some rows, and making fighters or weapons of them.


def _saved_result(value: object, cell: Cell) -> object:
    """What a spreadsheet shows for a formula. A name that starts with `=` stays as typed."""
    if not isinstance(value, Formula) or isinstance(cell, Name | Carried):
        return value
    if value.result is None:
        advice = f"Save the file from a spreadsheet, or type {cell.hint}."
        raise MeleeError(f'the formula "{excerpt(value)}" has no saved result. {advice}')
    return value.result


class Unread(Weapon):
    """A weapon with a bad cell. It keeps its place, so that those who carry it are not blamed as well."""


class Checker:
    """Makes one table's profiles."""

    def __init__(self, kind: type[Profile], reading: Reading, findings: Findings | None = None) -> None:
        self.kind, self.game, self.armoury = kind, reading.game, reading.armoury
        self.findings = findings or reading.findings
        self._named_at: dict[str, str] = {}
        self._unknown: dict[tuple[str, str], list[str]] = {}
        self._unread: dict[str, list[str]] = {}

    def profiles(self, rows: Iterable[tuple[str, Mapping[str, Any]]]) -> list[Any]:
        made = [profile for where, cells in rows if (profile := self._profile(where, cells))]
        for (name, header), owners in self._unknown.items():
            known = getattr(columns(self.kind)[header].cell, "known", ())
            offer = self.findings.offer(name, (*known, *self.armoury) if issubclass(self.kind, Fighter) else known)
            text = f'{", ".join(owners)}: "{name}" is unknown, so only a house rule can give it an effect.{offer}'
            self.findings.note(text, Rank.LEFT_OUT, *owners)
        for header, owners in self._unread.items():
            hint = columns(self.kind)[header].cell.hint
            text = f"The {header} of {', '.join(owners)} can't be read, so it is taken as empty. Type {hint}."
            self.findings.note(text, Rank.ASIDE, *owners)
        return made

    def _profile(self, where: str, cells: Mapping[str, Any]) -> Profile | None:
        name, problems, values = tidy(cells.get("name")), [], {}
        label = f"{where} ({excerpt(name)})" if name else where
        for header, value in cells.items():
            column = columns(self.kind)[header]
            try:
                values[column.attribute] = self._read(column, value, name)
            except MeleeError as error:
                if isinstance(column.cell, IfKnown):  # no duel needs it
                    self._unread.setdefault(header, []).append(name)
                else:
                    problems.append(f"{label}, {header}: {error}")
        if problems and key(name).rstrip(":") in ("total", "totals"):
            self.findings.note(f"{where.capitalize()} is taken as a row of totals.", Rank.ASIDE)
            return None
        if name and self._named_at.setdefault(key(name), where) != where:
            problems.append(f"{label}, name: {self._named_at[key(name)]} has this name too. Give each its own.")
        self.findings.problems += problems

        lacking = any(header not in cells for header in required(self.kind))
        if problems or lacking or any(isinstance(weapon, Unread) for weapon in values.get("weapons", ())):
            return Unread(name=name) if name and issubclass(self.kind, Weapon) else None
        profile = self.kind(**values)
        try:
            profile.check()
        except MeleeError as error:
            self.findings.problems.append(f"{label}: {error}")
        if isinstance(profile, Fighter):
            armoury = self.armoury.plus(*profile.weapons)
            return dataclasses.replace(profile, armoury=armoury, role=profile.role or profile.inferred_role())
        return profile

    def _read(self, column: Column, value: object, owner: str) -> Any:
        cell = column.cell
        read = read_cell(cell, _saved_result(value, cell), self.armoury, len(self.findings.problems) < MOST_OFFERS)
        if isinstance(cell, Names):
            for name in read:
                if not cell.knows(name) and (owner, name) not in self.findings.explained and not self._is_own(name):
                    self._unknown.setdefault((name, column.header), []).append(owner)
        elif isinstance(read, Strength) and not read.added and read.amount in (1, 2):
            doubt = f"{owner} has a fixed Strength of {read}. If a spreadsheet dropped a plus, type S+{read}."
            self.findings.note(doubt, Rank.LEFT_OUT, owner)
        return read

    def _is_own(self, name: str) -> bool:
        """Whether it is one of the designer's house skills or traits."""
        table = house_traits.skills if issubclass(self.kind, Fighter) else house_traits.traits
        return (self.game.name, key(name)) in table


# From a table's rows to the cells of a game's own columns.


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
    blades = [index for index, name in enumerate(names) if not reading.is_gun(name)]
    if names and not blades:
        return names
    index = blades[0] if blades else 0
    name = names[index] if names else UNNAMED
    usual = reading.weapon_named(name) if names else None
    try:
        names[index : index + 1] = [_weapon(name, stats, usual, reading)]
    except MeleeError as error:
        if names and usual is None:
            raise
        text = f"{owner}: the weapon's stats on its row are not used. See {error}"
        reading.findings.note(text, Rank.LOST_WEAPON, owner)
        return names
    kind = reading.game.fighter.weapon_type
    if blades[1:] or (names[index] != usual and not _is_whole(_unjoined(stats, kind), kind)):
        text = f"{owner}: the {', '.join(stats)} on its row is taken as that of its {name}."
        reading.findings.note(text, Rank.ASSUMED, owner)
    return names


def _is_whole(stats: Cells, kind: type[Profile]) -> bool:
    return all(header in stats for header in required(kind) if header != "name")


def _weapon(name: str, stats: Cells, usual: Any, reading: Reading) -> Any:
    """A whole profile is read as typed. Part of one changes the usual weapon of that name."""
    kind = reading.game.fighter.weapon_type
    ((_, typed),) = reading.weapon_rows([("", _unjoined(stats, kind))])
    if not _is_whole(typed, kind):
        typed = {header: value for header, value in typed.items() if split(value) or key(value) == "-"}
    needed = dict.fromkeys(required(kind))
    cells = (usual.as_row() if usual else {}) | typed | {"name": usual.name if usual else name}
    findings = Findings()
    made = Checker(kind, reading, findings).profiles([("its weapon", needed | cells)])
    if findings.problems:
        raise MeleeError(" ".join(findings.problems))
    reading.findings.notes += findings.notes
    return made[0]
