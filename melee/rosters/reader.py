"""Reading a roster's files in turn, whatever their format."""

import dataclasses
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from melee.engine import limits
from melee.engine.errors import MeleeError, unknown
from melee.model import files
from melee.model.cells import excerpt, key, split
from melee.model.profiles import Armoury, Profile, columns, required
from melee.model.ruleset import Game
from melee.rosters import battlescribe, rows
from melee.rosters.fighter_cards import Card
from melee.rosters.kill_team import RosterReading
from melee.rosters.necromunda.edition_2023 import GangReading
from melee.rosters.necromunda.edition_2026 import CardReading
from melee.rosters.reading import Cells, Reading
from melee.rosters.roster import Findings, Note, Rank
from melee.rosters.rows import Checker
from melee.rosters.sheets import TOO_LONG, Sheet, lines, split_text
from melee.rosters.tables import find_table

WORKBOOKS = (".xlsx", ".xlsm")
_AS_A_TABLE, _AS_A_PAGE = "Save it as .xlsx or .csv.", 'Save the gang\'s print page as "HTML only".'
UNREAD = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers", ".gsheet", ".docx"), _AS_A_TABLE),
    **dict.fromkeys((".mht", ".mhtml", ".webarchive"), _AS_A_PAGE),
    ".pdf": f"{_AS_A_PAGE} Or save a table as .xlsx or .csv.",
    ".catz": "It is a BattleScribe catalogue. Save a roster, as .rosz.",
    ".gstz": "It is a BattleScribe catalogue. Save a roster, as .rosz.",
}
"""What to do in place of each format that we don't read."""


_IMPORTERS = {"": Reading, "necromunda": GangReading, "necromunda-2026": CardReading, "datacards": RosterReading}


def reading_for(game: Game, armoury: Armoury, findings: Findings) -> Reading:
    if game.importer not in _IMPORTERS:
        raise MeleeError(f"{game.name}: {unknown('importer', game.importer, filter(None, _IMPORTERS))}")
    return _IMPORTERS[game.importer](game, armoury, findings)


class Reader:
    """It keeps every error, so that all are reported at once."""

    def __init__(self, game: Game, armoury: Armoury) -> None:
        self.game, self.armoury = game, armoury
        self.kinds: dict[str, type[Profile]] = {"weapons": game.fighter.weapon_type, "fighters": game.fighter}
        self.fighters: list[Any] = []
        self.files: list[Path] = []
        self.errors: list[str] = []
        self.notes: list[Note] = []

    def read(self, path: Path, what: str) -> None:
        """Add a file's "fighters" or its "weapons"."""
        suffix = path.suffix.casefold()
        self.files.append(path)
        try:
            if suffix in UNREAD:
                raise files.cannot_read(path, f"We don't read {suffix} files. {UNREAD[suffix]}")
            if suffix in WORKBOOKS:
                self._workbook(path, what)
                return
            data = files.read_bytes(path)
            if what == "fighters" and self._gang(path, data):
                return
            text = files.decoded(data)
            if text.count("\0") > len(text) / 100:
                raise files.cannot_read(path, 'It is not text that we can read. Save it as "CSV UTF-8" or as .xlsx.')
            if files.encoding_of(data) == files.NOT_UNICODE:
                shown = next(cell for cell in re.split(r'[,;\t|\n"]', text) if not cell.isascii())
                said = f'{path.name} is not Unicode, so it is read as Windows-1252, which gives "{excerpt(shown)}".'
                self.notes.append(Note(f'{said} If that is wrong, save it as "CSV UTF-8".'))
            self._table(path, split_text(text) or [lines(text)], what)
        except MeleeError as error:
            self.errors.append(str(error))

    def _reading(self) -> Reading:
        return reading_for(self.game, self.armoury, Findings())

    def _gang(self, path: Path, data: bytes) -> bool:
        """Whether it is a gang tool's file."""
        reading = self._reading()
        try:
            cards = _cards_in(data, path.suffix.casefold(), reading)
            if cards is None:
                return False
            if self.errors:  # weapons can't be chosen until their table is put right
                return True
            found = reading.card_rows(cards)
        except MeleeError as error:
            raise files.cannot_read(path, str(error)) from None
        self._add_fighters(str(path), found, reading, chosen=True)
        return True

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
            self.notes += [Note(f'The sheet "{one.name}" is not read.') for one in found if one not in chosen[each]]
        if what == "fighters" and chosen["weapons"] and len(sheets) > 1:
            self._table(path, chosen["weapons"], "weapons")
            sheets = [sheet for sheet in sheets if sheet not in chosen["weapons"]]
        self._table(path, chosen[what] or sheets, what)

    def _holds(self, sheet: Sheet) -> str | None:
        """Whether a sheet is one of "fighters" or "weapons": by its name, or else by most of their columns."""
        fits = {what: table.fit for what, kind in self.kinds.items() if (table := find_table([sheet], kind))}
        if key(sheet.name) in fits:
            return key(sheet.name)
        return max((what for what in reversed(fits) if fits[what] > 0.7), key=fits.__getitem__, default=None)

    def _table(self, path: Path, sheets: list[Sheet], what: str) -> None:
        table, reading = find_table(sheets, self.kinds[what]), self._reading()
        if table is None:
            if what == "fighters" and (found := _lists(sheets, reading)):
                self._add_fighters(str(path), found, reading, chosen=False)
                return
            needed = ", ".join(required(self.kinds[what]))
            header = f"No row names the columns. Put this row above the data: {needed}."
            raise files.cannot_read(path, header, *(sheet.fault for sheet in sheets[:1] if sheet.fault))
        label = f'{path}, sheet "{table.sheet.name}"' if table.sheet.name else str(path)
        if what == "fighters":
            self._add_fighters(label, rows.fighter_rows(table, reading), reading, chosen=False)
        else:
            self._add_weapons(label, rows.weapon_rows(table, reading), reading)

    def _add_fighters(self, label: str, found: Iterable[tuple[str, Cells]], reading: Reading, chosen: bool) -> None:
        made = Checker(self.game.fighter, reading).profiles(found)
        for fighter in made:
            reading.note_kit(fighter, chosen)
        self.fighters += made
        self._report(label, reading.findings)

    def _add_weapons(self, label: str, found: Iterable[tuple[str, Cells]], reading: Reading) -> None:
        made, findings = Checker(self.kinds["weapons"], reading).profiles(found), reading.findings
        copies = {each.name for each in made if _is_copy(each, self.armoury.get(each.name))}
        findings.notes = [note for note in findings.notes if not note.about or not copies.issuperset(note.about)]
        made = [each for each in made if each.name not in copies]
        if changed := [each.name for each in made if each.name in self.armoury]:
            text = f"Your own profile takes the place of the usual one for: {', '.join(changed)}."
            findings.note(text, Rank.ASSUMED, *changed)
        self.armoury = self.armoury.plus(*made)
        self._report(label, findings)

    def _report(self, label: str, findings: Findings) -> None:
        self.notes += findings.notes
        if findings.problems:
            self.errors.append(str(files.cannot_read(label, *findings.problems)))


def _is_copy(weapon: Any, usual: Any) -> bool:
    """Whether it is the usual weapon, perhaps without a cost or another figure that may be left out."""
    if type(weapon) is not type(usual):
        return False
    lacking = {
        each.attribute: None for each in columns(type(weapon)).values() if getattr(weapon, each.attribute) is None
    }
    return bool(dataclasses.replace(usual, **lacking) == weapon)


def _lists(sheets: list[Sheet], reading: Reading) -> list[tuple[str, Cells]]:
    """With no header, each line may be a fighter's type and kit. A title may stand above them."""
    findings = reading.findings
    for sheet in sheets:
        items = {number: [item for cell in row for item in split(cell)] for number, row in sheet.rows.items()}
        listed = {number: reading.row_of_list(each) for number, each in items.items() if each}
        first = next((number for number, cells in listed.items() if cells), None)
        if first is None:
            continue
        if sheet.fault or len(listed) > limits.ROWS:
            findings.problems.append(sheet.fault or TOO_LONG)
        found = []
        for number, cells in listed.items():
            try:
                if cells:
                    found.append((f"row {number}", reading.row(cells)))
                elif number > first or items[number][1:]:
                    found.append((f"row {number}", reading.row({"type": items[number]})))
                else:
                    findings.note(f'Row {number}, "{excerpt(items[number][0])}", is taken as a heading.', Rank.ASIDE)
            except MeleeError as error:
                findings.problems.append(f"row {number}: {error}")
        return found
    return []


# Telling which tool a file is from, and getting its fighters' cards.


SUFFIXES = (".json", ".html", ".htm", ".ros", ".rosz")
_PAGE = re.compile(r"<(!doctype html|html|head|body|meta|main|div|table)[\s>]", re.IGNORECASE)
_XML = re.compile(r"<(\?xml|roster|catalogue|gameSystem)[\s>]")


def _cards_in(data: bytes, suffix: str, reading: Reading) -> list[Card] | None:
    """None if it is no gang tool's file, and so may be a table."""
    if data.startswith(b"PK\x03\x04") and suffix not in files.TEXT:
        return battlescribe.cards(battlescribe.from_xml(files.decoded(battlescribe.unzipped(data))))
    text = files.decoded(data)
    start = text.lstrip()[:2000]
    if suffix == ".json" or re.match(r'\{\s*"', start):
        return _from_json(text, reading)
    if start.startswith("<") and (suffix not in files.TEXT or re.match(r"<(\?xml|!doctype|html|roster)", start, re.I)):
        is_page = _PAGE.search(start) and not re.search(r"<roster[\s>]", start)
        if is_page or (suffix in (".html", ".htm") and not _XML.match(start)):
            return reading.cards_on_page(text)
        return battlescribe.cards(battlescribe.from_xml(text))
    if suffix in (".html", ".htm") and (_PAGE.search(text) or not text.strip()):
        return reading.cards_on_page(text)
    if suffix in (".ros", ".rosz"):
        return battlescribe.cards(battlescribe.from_xml(text))
    return None


def _from_json(text: str, reading: Reading) -> list[Card]:
    try:
        export = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MeleeError(f"It is not JSON ({error}). Save the gang's JSON page again, unchanged.") from None
    if isinstance(export, Mapping) and ("roster" in export or "forces" in export):
        return battlescribe.cards(export.get("roster", export))
    return reading.cards_in_json(export)
