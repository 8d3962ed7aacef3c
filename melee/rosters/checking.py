"""Checking every cell of some rows, and making fighters or weapons of them."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from melee.engine.errors import MeleeError, either, nearest
from melee.games.cells import Name, Names, Strength, excerpt, key, tidy
from melee.games.profiles import Armoury, Carried, Column, Fighter, Profile, Weapon, columns, read_cell
from melee.rosters.sheets import Formula


@dataclass
class Findings:
    """What there is to say about one table. A problem stops it from loading, and a note does not."""

    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Unread(Weapon):
    """A weapon with a bad cell. It keeps its place, so that those who carry it are not blamed as well."""


class Checker:
    """Makes one table's profiles."""

    def __init__(self, kind: type[Profile], armoury: Armoury, findings: Findings) -> None:
        self.kind, self.armoury, self.findings = kind, armoury, findings
        self._named_at: dict[str, str] = {}
        self._unknown: dict[tuple[str, Names], list[str]] = {}

    def profiles(self, rows: Iterable[tuple[str, Mapping[str, Any]]]) -> list[Any]:
        made = [profile for where, cells in rows if (profile := self._profile(where, cells))]
        for count, ((name, cell), owners) in enumerate(self._unknown.items()):
            known = (*cell.known, *self.armoury) if issubclass(self.kind, Fighter) else cell.known
            close = (nearest(name, known) or nearest(name, known, cutoff=0)) if count < 100 else []
            offer = f" Nearest: {either(close)}." if close else ""
            self.findings.notes.append(
                f'{", ".join(owners)}: "{name}" is unknown, so only a house rule can give it an effect.{offer}'
            )
        return made

    def _profile(self, where: str, cells: Mapping[str, Any]) -> Profile | None:
        name, problems, values = tidy(cells.get("name")), [], {}
        label = f"{where} ({excerpt(name)})" if name else where
        for header, value in cells.items():
            column = columns(self.kind)[header]
            try:
                values[column.attribute] = self._read(column, value, name)
            except MeleeError as error:
                problems.append(f"{label}, {header}: {error}")
        if problems and key(name).rstrip(":") in ("total", "totals"):
            self.findings.notes.append(f"{where.capitalize()} is taken as a row of totals.")
            return None
        if name and self._named_at.setdefault(key(name), where) != where:
            problems.append(f"{label}, name: {self._named_at[key(name)]} has this name too. Give each its own.")
        self.findings.problems += problems

        lacking = any(each.required and each.header not in cells for each in columns(self.kind).values())
        if problems or lacking or any(isinstance(weapon, Unread) for weapon in values.get("weapons", ())):
            return Unread(name=name) if name and issubclass(self.kind, Weapon) else None
        profile = self.kind(**values)
        try:
            profile.check()
        except MeleeError as error:
            self.findings.problems.append(f"{label}: {error}")
        if isinstance(profile, Fighter):
            return dataclasses.replace(profile, armoury=self.armoury, role=profile.role or profile.inferred_role())
        return profile

    def _read(self, column: Column, value: object, owner: str) -> Any:
        cell = column.cell
        if isinstance(value, Formula) and not isinstance(cell, Name | Carried):
            if value.result is None:
                advice = f"Save the file from a spreadsheet, or type {cell.hint}."
                raise MeleeError(f'the formula "{excerpt(value)}" has no saved result. {advice}')
            value = value.result
        read = read_cell(cell, value, self.armoury)
        if isinstance(cell, Names):
            for name in (name for name in read if not cell.knows(name)):
                if issubclass(self.kind, Fighter) and name in self.armoury:
                    raise MeleeError(f'"{name}" is a weapon. List it with the weapons, in quotes: "Sword, Axe".')
                self._unknown.setdefault((name, cell), []).append(owner)
        elif isinstance(read, Strength) and not read.added and read.amount in (1, 2):
            doubt = f"{owner} has a fixed Strength of {read}. If a spreadsheet dropped a plus, type S+{read}."
            self.findings.notes.append(doubt)
        return read
