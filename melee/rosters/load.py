"""Loading a roster: shipped, or from a user's folder or file."""

import os
from pathlib import Path
from typing import Any

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.games import registry
from melee.games.profiles import Armoury, Profile
from melee.games.ruleset import Game
from melee.rosters import files, folders, tables
from melee.rosters.roster import Roster
from melee.rosters.tables import Table

_TEXT, _WORKBOOKS = (".csv", ".tsv", ".txt"), (".xlsx", ".xlsm")


def load_fighters(game: str = "necromunda", path: str | os.PathLike[str] | None = None) -> Roster:
    """A game's fighters by name: the shipped ones, or those at `path`.

    `path` is a CSV file, an Excel workbook, a Yaktribe gang export, or a folder with a `fighters` file in it. Weapons
    come from the shipped table. A `weapons` file beside the fighters, or a sheet of weapons, adds to it.
    """
    rules = registry.game(game)
    usual = folders.find("data", rules.name)
    if not isinstance(path, str | os.PathLike | None):
        raise MeleeError(f'{path!r} is not a path. Type it in quotes, such as "my-gang/fighters.csv".')
    given = usual if path is None else folders.locate(path)
    source = _named(given, "fighters", (".json",)) if given.is_dir() else given
    if source is None:
        raise files.cannot_read(given, "It has no fighters.csv or fighters.xlsx. Add one, or name the file itself.")

    reader = _Reader(rules)
    places = dict.fromkeys(folder.resolve() for folder in (folders.SHIPPED / "data" / rules.name, usual))
    for folder in [*(place for place in places if place != source.parent.resolve()), source.parent]:
        if weapons := _named(folder, "weapons"):
            reader.add_weapons(weapons)
    fighters = reader.fighters(source)
    if reader.errors:
        raise MeleeError("\n".join(reader.errors))
    if not fighters:
        raise files.cannot_read(source, "It has no fighters that can fight. Add a row for each.", *reader.notes)
    return Roster(fighters, reader.notes)


def _named(folder: Path, stem: str, also: tuple[str, ...] = ()) -> Path | None:
    """The file of this name, in any letter case and any format that we read."""
    suffixes = (*_TEXT, *_WORKBOOKS, *also)
    try:
        found = sorted(
            each for each in folder.iterdir() if each.stem.casefold() == stem and each.suffix.casefold() in suffixes
        )
    except OSError:
        return None
    if len(found) > 1:
        raise files.cannot_read(folder, f"It has both {found[0].name} and {found[1].name}. Rename or move one.")
    return found[0] if found else None


class _Reader:
    """Reads files in turn, and keeps every error so that all are reported at once."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.armoury = Armoury()
        self.errors: list[str] = []
        self.notes: list[str] = []

    def add_weapons(self, path: Path) -> None:
        self._add_weapons(*self._table(path, self._sheets(path), self.game.fighter.weapon_type))

    def _add_weapons(self, label: str, table: Table | None) -> None:
        self.armoury = Armoury(*self.armoury.values(), *self._build(label, table, self.game.fighter.weapon_type))

    def fighters(self, path: Path) -> list[Any]:
        if path.suffix.casefold() == ".json":
            return self._gang(path)
        kind, weapon = self.game.fighter, self.game.fighter.weapon_type
        sheets = self._sheets(path)
        weapons = self._table(path, sheets, weapon)
        if (
            tables.is_whole(weapons[1], weapon)
            and len(sheets) > 1
            and not tables.is_whole(weapons[1] and tables.find_table([weapons[1].grid], kind), kind)
        ):
            self._add_weapons(*weapons)
        return self._build(*self._table(path, sheets, kind), kind)

    def _sheets(self, path: Path) -> dict[str, list[files.Grid]]:
        suffix = path.suffix.casefold()
        if suffix in _WORKBOOKS:
            return {name: [grid] for name, grid in files.read_xlsx(path).items()}
        if suffix in (".xls", ".ods", ".numbers", ".pdf", ".docx"):
            raise files.cannot_read(path, f"We don't read {suffix} files. Save it as .xlsx or .csv.")
        return {"": files.read_csv(path)}

    def _table(self, path: Path, sheets: dict[str, list[files.Grid]], kind: type[Profile]) -> tuple[str, Table | None]:
        """The one sheet that holds this kind of table, or failing that the nearest."""
        found = {name: table for name, grids in sheets.items() if (table := tables.find_table(grids, kind))}
        whole = [name for name, table in found.items() if tables.is_whole(table, kind)]
        what = "fighters" if kind is self.game.fighter else "weapons"
        whole = [name for name in whole if name.strip().casefold() == what] or whole
        if len(whole) > 1:
            both = f'The sheets "{whole[0]}" and "{whole[1]}" both hold {what}.'
            raise files.cannot_read(path, f'{both} Name the one to read "{what}".')
        name = whole[0] if whole else max(found, key=lambda each: len(found[each].places), default="")
        return f'{path}, sheet "{name}"' if name else str(path), found.get(name)

    def _build(self, label: str, table: Table | None, kind: type[Profile]) -> list[Any]:
        problems: list[str] = []
        built = tables.build(tables.rows_of(table, kind, problems, self.notes), kind, self.armoury, problems)
        if problems:
            self.errors.append(str(files.cannot_read(label, *problems)))
        return built

    def _gang(self, path: Path) -> list[Any]:
        if self.game.read_gang is None:
            raise files.cannot_read(path, f"{self.game.name} has no gang export. Use a CSV file or a workbook.")
        export = files.read_json(path)
        try:
            rows, notes = self.game.read_gang(export, self.armoury)
            limits.check(len(rows), limits.ROWS, "fighters", "Split the gang.")
        except MeleeError as error:
            raise files.cannot_read(path, str(error)) from None
        self.notes += notes
        problems: list[str] = []
        built = tables.build(
            (("fighter " + str(n), row) for n, row in enumerate(rows, 1)), self.game.fighter, self.armoury, problems
        )
        if problems:
            raise files.cannot_read(path, *problems)
        return built
