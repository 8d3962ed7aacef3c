"""Loading a roster: shipped, or from a user's folder or file."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from melee.engine.errors import MeleeError
from melee.games import registry
from melee.games.cells import key
from melee.games.profiles import Armoury, Carried, Profile, columns
from melee.games.ruleset import Game
from melee.rosters import files, folders
from melee.rosters.checking import Checker, Findings
from melee.rosters.roster import Roster
from melee.rosters.sheets import Sheet, split_text
from melee.rosters.tables import find_table

_TEXT, _WORKBOOKS = (".csv", ".tsv", ".txt"), (".xlsx", ".xlsm")
_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".gsheet", ".pdf", ".docx")


def load_fighters(game: str = "necromunda", path: str | os.PathLike[str] | None = None) -> Roster:
    """A game's fighters by name: the shipped ones, or those at `path`.

    `path` is a CSV file, an Excel workbook, a Yaktribe gang export, or a folder with a `fighters` file in it. Weapons
    come from the shipped table. A `weapons` file beside the fighters, or a sheet of weapons, adds to it.
    """
    rules = registry.game(game)
    registry.refresh()
    usual = folders.find("data", rules.name)
    source = _source(_own_roster(rules, usual) if path is None else path)
    reader = _Reader(rules)
    places = [folders.SHIPPED / "data" / rules.name, usual, source.parent]
    has_weapons = any(isinstance(each.cell, Carried) for each in columns(rules.fighter).values())
    for folder in {place.resolve(): place for place in places}.values():
        if has_weapons and (weapons := _named(folder, "weapons")) and weapons != source:
            reader.read(weapons, "weapons")
    reader.read(source, "fighters")
    if reader.errors:
        raise MeleeError("\n".join(reader.errors))
    if not reader.fighters:
        raise files.cannot_read(source, "It has no fighters that can fight. Add a row for each.", *reader.notes)
    return Roster(reader.fighters, dict.fromkeys(reader.notes))


def _own_roster(game: Game, folder: Path) -> Path:
    """Where a game's fighters are, when no path is given."""
    if game.roster and game.roster.is_file():
        return game.roster
    if not folder.exists():
        place = game.roster or Path("data", game.name, "fighters.csv")
        raise MeleeError(
            f"{game.name} has no fighters yet. List them in {place}, under: {', '.join(columns(game.fighter))}."
        )
    return folder


def _source(path: object) -> Path:
    """The file that holds the fighters."""
    if not isinstance(path, str | os.PathLike):
        raise MeleeError(f'{path!r} is not a path. Type it in quotes, such as "my-gang/fighters.csv".')
    try:
        given = folders.locate(path)
        source = _named(given, "fighters", ".json") if given.is_dir() else given
    except (OSError, RuntimeError) as error:
        raise files.cannot_read(str(path), f"{getattr(error, 'strerror', error)}. Check the file's name.") from None
    if source is None:
        raise files.cannot_read(given, "It has no fighters.csv or fighters.xlsx. Add one, or name the file itself.")
    return source


def _named(folder: Path, stem: str, *also: str) -> Path | None:
    """The file of this name, in any letter case and format. Windows hides the end of `weapons.csv.txt`."""
    try:
        named = sorted(each for each in folder.iterdir() if each.stem.casefold() in (stem, f"{stem}.csv"))
    except (OSError, ValueError):
        return None
    found = [each for each in named if each.suffix.casefold() in (*_TEXT, *_WORKBOOKS, *also)]
    if len(found) > 1:
        raise files.cannot_read(folder, f"It has both {found[0].name} and {found[1].name}. Rename or move one.")
    return next((each for each in named if each in found or (not found and each.suffix.casefold() in _UNREAD)), None)


class _Reader:
    """Reads files in turn, and keeps every error so that all are reported at once."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.kinds: dict[str, type[Profile]] = {"weapons": game.fighter.weapon_type, "fighters": game.fighter}
        self.armoury = Armoury()
        self.fighters: list[Any] = []
        self.errors: list[str] = []
        self.notes: list[str] = []

    def read(self, path: Path, what: str) -> None:
        """Add a file's "fighters" or its "weapons"."""
        suffix = path.suffix.casefold()
        try:
            if suffix in _UNREAD:
                raise files.cannot_read(path, f"We don't read {suffix} files. Save it as .xlsx or .csv.")
            if suffix in _WORKBOOKS:
                self._workbook(path, what)
                return
            text = files.read_text(path)
            if what == "fighters" and (suffix == ".json" or re.match(r'\s*\{\s*"', text)):
                self._gang(path)
            elif text.count("\0") > len(text) / 100:
                raise files.cannot_read(path, 'It is not text that we can read. Save it as "CSV UTF-8" or as .xlsx.')
            else:
                self._table(path, split_text(text), what)
        except MeleeError as error:
            self.errors.append(str(error))

    def _workbook(self, path: Path, what: str) -> None:
        from melee.rosters.workbooks import read_workbook  # openpyxl is slow to import

        sheets = read_workbook(path)
        holding = {sheet.name: self._holds(sheet) for sheet in sheets}
        chosen = {}
        for each in dict.fromkeys(("weapons", what)):
            found = [sheet for sheet in sheets if holding[sheet.name] == each]
            chosen[each] = [sheet for sheet in found if key(sheet.name) == each] or found
            if len(chosen[each]) > 1:
                both = f'The sheets "{found[0].name}" and "{found[1].name}" both hold {each}.'
                raise files.cannot_read(path, f'{both} Name the one to read "{each}".')
            self.notes += [f'The sheet "{sheet.name}" is not read.' for sheet in found if sheet not in chosen[each]]
        if what == "fighters" and chosen["weapons"] and len(sheets) > 1:
            self._table(path, chosen["weapons"], "weapons")
        self._table(path, chosen[what] or sheets, what)

    def _holds(self, sheet: Sheet) -> str | None:
        """Whether a sheet is one of "fighters" or "weapons": by its name, or else by most of their columns."""
        fits = {what: table.fit for what, kind in self.kinds.items() if (table := find_table([sheet], kind))}
        if key(sheet.name) in fits:
            return key(sheet.name)
        return max((what for what in reversed(fits) if fits[what] > 0.7), key=fits.__getitem__, default=None)

    def _table(self, path: Path, sheets: list[Sheet], what: str) -> None:
        table = find_table(sheets, self.kinds[what])
        if table is None:
            header = f"No row names the columns. Put this row above the data: {', '.join(columns(self.kinds[what]))}."
            raise files.cannot_read(path, header, *(sheet.fault for sheet in sheets[:1] if sheet.fault))
        findings = Findings()
        label = f'{path}, sheet "{table.sheet.name}"' if table.sheet.name else str(path)
        self._add(label, table.rows(findings), what, findings)

    def _gang(self, path: Path) -> None:
        if self.game.read_gang is None:
            raise files.cannot_read(path, f"{self.game.name} has no gang export. Use a CSV file or a workbook.")
        export = files.read_json(path)
        try:
            rows, notes = self.game.read_gang(export, self.armoury)
        except MeleeError as error:
            raise files.cannot_read(path, str(error)) from None
        self._add(str(path), rows.items(), "fighters", Findings(notes=notes))

    def _add(self, label: str, rows: Iterable[tuple[str, Mapping[str, Any]]], what: str, findings: Findings) -> None:
        made = Checker(self.kinds[what], self.armoury, findings).profiles(rows)
        self.notes += findings.notes
        if findings.problems:
            self.errors.append(str(files.cannot_read(label, *findings.problems)))
        if what == "fighters":
            self.fighters += made
            return
        if changed := [each.name for each in made if self.armoury.get(each.name, each) != each]:
            self.notes.append(f"Your own profile takes the place of the usual one for: {', '.join(changed)}.")
        self.armoury = Armoury(*self.armoury.values(), *made)
