"""Loading a roster: shipped, or from a user's folder or file."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from melee.engine.errors import MeleeError, unknown
from melee.model import files, folders, registry
from melee.model.cells import split
from melee.model.profiles import Armoury, Fighter, columns
from melee.model.ruleset import Game
from melee.rosters import reader as gang_files
from melee.rosters.reader import UNREAD, WORKBOOKS, Reader, reading_for
from melee.rosters.roster import Findings, Roster
from melee.rosters.rows import Checker

Place = str | os.PathLike[str]


def load_fighters(game: str = "necromunda", path: Place | Sequence[Place] | None = None) -> Roster:
    """A game's fighters by name: the shipped ones, or those at `path`, or at each of a list of paths.

    `path` is a CSV file, an Excel workbook, a gang tool's file, or a folder with a `fighters` file in it. Weapons
    come from the shipped table. A `weapons` file beside the fighters, or a sheet of weapons, adds to it.
    """
    if isinstance(path, list | tuple) and path:
        return Roster.joined(load_fighters(game, each) for each in dict.fromkeys(map(_source, path)))
    rules = registry.game(game)
    registry.refresh()
    source = _source(_own_roster(rules, folders.find("data", rules.name)) if path is None else path)
    reader = _with_weapons(rules, source)
    reader.read(source, "fighters")
    if reader.errors:
        raise MeleeError("\n".join(reader.errors))
    if not reader.fighters:
        said = [note.text for note in reader.notes]
        raise files.cannot_read(source, "It has no fighters that can fight. Add a row for each.", *said)
    return Roster(reader.fighters, reader.notes, reader.files)


def build_fighter(*type_and_kit: str, name: str | None = None, game: str = "necromunda") -> Fighter:
    """A fighter from its type and its kit, with its save and its cost worked out.

    For example `build_fighter("Orlock Road Sergeant, chainsword, stub gun, mesh armour")`.
    """
    rules = registry.game(game)
    registry.refresh()
    reader = _with_weapons(rules, None)
    if reader.errors:
        raise MeleeError("\n".join(reader.errors))
    if "type" not in rules.fighter.also_headed:
        raise MeleeError(f"{rules.name} has no fighter types. Take a fighter from its roster, and use .replace(...).")
    items = [item for given in type_and_kit for item in split(given)]
    if not items:
        raise MeleeError('Give a type and its kit, such as "Orlock Road Sergeant, chainsword, stub gun, mesh armour".')
    findings = Findings()
    reading = reading_for(rules, reader.armoury, findings)
    cells = reading.row({"name": name, "type": items[0], "gear": items[1:]})
    for skill in cells["skills"]:
        if not reading.skills.knows(skill) and not reading.is_house_skill(skill):
            raise MeleeError(unknown("weapon, armour or skill", skill, (*reader.armoury, *reading.skills.known)))
    made = Checker(rules.fighter, reading).profiles([("the fighter", cells)])
    if findings.problems:
        raise MeleeError("\n".join(findings.problems))
    return made[0]


def usual_weapons(game: str) -> Armoury:
    """A game's own table of weapons."""
    return _with_weapons(registry.game(game), None).armoury


@lru_cache(maxsize=16)
def _armoury(game: Game, table: Path, content: bytes) -> Armoury:
    """`content` is there so that an edited table is read again."""
    reader = Reader(game, Armoury())
    reader.read(table, "weapons")
    if reader.errors:
        raise MeleeError("\n".join(reader.errors))
    return reader.armoury


def _with_weapons(game: Game, source: Path | None) -> Reader:
    """A reader that has the shipped weapons, then the designer's own, and then those beside the fighters."""
    if not game.fighter.carried().most:
        return Reader(game, Armoury())
    table = _named(folders.SHIPPED / "data" / game.name, "weapons")
    reader = Reader(game, _armoury(game, table, files.read_bytes(table)) if table else Armoury())
    reader.files += [table] if table else []
    if game.file and (own := game.file.with_name(f"{game.file.stem}_weapons.csv")).is_file():
        reader.read(own, "weapons")
    places = [folders.find("data", game.name), *([source.parent] if source else [])]
    for real, folder in {place.resolve(): place for place in places}.items():
        is_shipped = real == folders.SHIPPED / "data" / game.name
        if not is_shipped and (weapons := _named(folder, "weapons")) and weapons != source:
            reader.read(weapons, "weapons")
    return reader


def _own_roster(game: Game, folder: Path) -> Path:
    """Where a game's fighters are, when no path is given."""
    beside = game.file and game.file.with_suffix(".csv")
    if beside and beside.is_file():
        return beside
    if not folder.exists():
        place = beside or Path("data", game.name, "fighters.csv")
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
        source = _named(given, "fighters", *gang_files.SUFFIXES) if given.is_dir() else given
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
    found = [each for each in named if each.suffix.casefold() in (*files.TEXT, *WORKBOOKS, *also)]
    if len(found) > 1:
        raise files.cannot_read(folder, f"It has both {found[0].name} and {found[1].name}. Rename or move one.")
    return next((each for each in named if each in found or (not found and each.suffix.casefold() in UNREAD)), None)
