"""Reading a playtest log, as people keep one in a spreadsheet."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from melee.ask import fights
from melee.engine import Exchanges, MeleeError
from melee.engine.errors import about
from melee.model import files, folders, registry
from melee.model.cells import excerpt, key, tidy
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.rosters.reader import UNREAD, WORKBOOKS
from melee.rosters.roster import Roster
from melee.rosters.sheets import ABOVE_HEADER, Sheet, collect, split_text
from melee.rosters.workbooks import read_workbook

OUTCOMES = ("attacker_wins", "defender_wins", "both_down", "both_standing")
WINNERS = ("attacker", "defender", "both down", "neither")
"""How a log names each of the outcomes."""
_ALSO_WINNERS = {"charger": 0, "a": 0, "d": 1, "both out": 2, "nobody": 3, "no one": 3, "none": 3, "both standing": 3}
_HEADERS = {
    "attacker": ("attacker", "charger"),
    "defender": ("defender", "target"),
    "winner": ("winner", "who won", "result"),
    "exchanges": ("exchanges",),
    "rule": ("rule", "rules", "ruleset"),
}
_NEEDED = ("attacker", "defender", "winner")
_MOST_PROBLEMS = 20


class Entry(NamedTuple):
    """One fight that was played."""

    row: str
    attacker: Fighter
    defender: Fighter
    exchanges: Exchanges
    outcome: int
    """Its place in `OUTCOMES`."""
    rule: Ruleset | None


def read_log(
    log: str | os.PathLike[str] | pd.DataFrame, roster: Roster, rules: Mapping[str, Ruleset]
) -> tuple[list[Entry], int]:
    """The fights of a CSV file, of each sheet of a workbook that has a log's columns, or of a DataFrame.

    `rules` are those asked about, by each name that the log may give them. The number is of the rows at the end that
    have no winner yet, as in a blank log that is partly played.
    """
    if isinstance(log, pd.DataFrame):
        rows = [list(log.columns), *log.astype(object).where(log.notna(), "").to_numpy().tolist()]
        source, sheets = "the log", [collect("", enumerate(rows, 1))]
    elif isinstance(log, str | os.PathLike):
        source, sheets = str(log), _sheets(folders.locate(log))
    else:
        raise MeleeError('Give the log as the path of a spreadsheet, like "log.csv", or as a DataFrame.')
    found, problems, unplayed = [], [], 0
    try:
        tables = [list(_rows(sheet)) for sheet in sheets if _header(sheet)]
    except MeleeError as error:
        raise files.cannot_read(source, str(error)) from None
    if not tables:
        raise files.cannot_read(source, _no_header(sheets))
    for table in tables:
        while table and not table[-1][1]["winner"]:
            unplayed += bool(table.pop()[1]["defender"])
        for place, cells in table:
            if cells["defender"] or cells["winner"] or cells["attacker"] in roster:  # or else it is a heading
                try:
                    with about(place):
                        found.append(_entry(place, cells, roster, rules))
                except MeleeError as error:
                    problems.append(str(error))
            if len(problems) == _MOST_PROBLEMS:
                raise files.cannot_read(source, *problems, "Later rows were not checked.")
    if problems or not found:
        raise files.cannot_read(source, *problems or ["No fight has a winner yet. Fill in that column as you play."])
    return found, unplayed


def _sheets(path: Path) -> list[Sheet]:
    if (suffix := path.suffix.casefold()) in UNREAD:
        raise files.cannot_read(path, f"We don't read {suffix} files. Save the log as .xlsx or .csv.")
    if suffix in WORKBOOKS:
        return read_workbook(path)
    sheets = split_text(files.read_text(path))
    return [sheet for sheet in sheets if _header(sheet)][:1] or sheets


def _no_header(sheets: list[Sheet]) -> str:
    for sheet in sheets:
        for number, row in islice(sheet.rows.items(), ABOVE_HEADER):
            if len(lacking := [name for name in _NEEDED if not _columns(row)[name]]) == 1:
                return f'row {number} has no column "{lacking[0]}". Give one that heading.'
    return f"No row names the columns. Put this row above the fights: {', '.join(_NEEDED)}."


def _columns(row: list[object]) -> dict[str, list[int]]:
    typed = [key(cell).strip(" ?:") for cell in row]
    return {name: [at for at, text in enumerate(typed) if text in names] for name, names in _HEADERS.items()}


def _is_header(row: list[object]) -> bool:
    return all(map(_columns(row).get, _NEEDED))


def _header(sheet: Sheet) -> int | None:
    return next((number for number, row in islice(sheet.rows.items(), ABOVE_HEADER) if _is_header(row)), None)


def _rows(sheet: Sheet) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row under a header, by its place. The header may come again, as where two logs are pasted together."""
    if sheet.fault:
        raise MeleeError(sheet.fault)
    columns: dict[str, list[int]] = {}
    for number, row in sheet.rows.items():
        place = f'sheet "{sheet.name}", row {number}' if sheet.name else f"row {number}"
        if _is_header(row):
            columns = _columns(row)
            for name, places in columns.items():
                if len(places) > 1:
                    both = " and ".join(f'"{tidy(row[at])}"' for at in places)
                    raise MeleeError(f"{place}: the columns {both} both give the {name}. Rename or delete one.")
        elif columns and key(next(filter(None, row), "")).rstrip("s:") != "total":
            yield place, {name: tidy(row[at[0]]) if at and at[0] < len(row) else "" for name, at in columns.items()}


def _entry(place: str, cells: dict[str, str], roster: Roster, rules: Mapping[str, Ruleset]) -> Entry:
    pair = []
    for side in ("attacker", "defender"):
        with about(side):
            pair.append(_fighter(cells[side], roster))
    with about("winner"):
        outcome = _outcome(cells["winner"], pair[0], pair[1], roster)
    exchanges = fights.length(key(cells["exchanges"]).removeprefix("to the ") or "finish")
    with about("rule"):
        typed = cells["rule"]
        played = (rules.get(key(typed)) or registry.ruleset(typed)) if typed else None
    return Entry(place, pair[0], pair[1], exchanges, outcome, played)


def _fighter(typed: str, roster: Roster) -> Fighter:
    """Some words of a name will do, if just one fighter has them."""
    if not typed:
        raise MeleeError("it is empty. Type the fighter's name in every row.")
    name = typed if typed in roster else typed.removeprefix("'")
    having = [each for each in roster if f" {key(name)} " in f" {key(each)} "]
    return roster[having[0] if len(having) == 1 else name]


def _outcome(typed: str, attacker: Fighter, defender: Fighter, roster: Roster) -> int:
    """A part of a name will do, if it fits just one of the two and is nobody else's whole name."""
    names = [key(attacker.name), key(defender.name)]
    text = key(typed) if key(typed) in names else re.sub(r"^'| w[io]ns?$", "", key(typed))
    meant = {place for place, name in [*enumerate(names), *enumerate(WINNERS)] if name == text}
    if not meant and (word := text.replace("_", " ").replace("-", " ")) in (*WINNERS, *_ALSO_WINNERS):
        meant = {WINNERS.index(word) if word in WINNERS else _ALSO_WINNERS[word]}
    if not meant and text and text not in roster:
        meant = {place for place, name in enumerate(names) if f" {text} " in f" {name} "}
    if len(meant) == 1:
        return meant.pop()
    problem = f'"{excerpt(typed)}" could be either fighter' if meant else f'"{excerpt(typed)}" is not clear'
    raise MeleeError(f'{problem if typed else "it is empty"}. Type "attacker", "defender", "both down" or "neither".')
