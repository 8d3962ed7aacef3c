"""Checking every cell of some rows, and making fighters or weapons of them."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from melee.engine.errors import MeleeError
from melee.games import house_traits, registry
from melee.games.cells import Cell, IfKnown, Name, Names, Strength, excerpt, key, tidy
from melee.games.notes import MOST_OFFERS, Findings, Rank
from melee.games.profiles import Armoury, Carried, Column, Fighter, Profile, Weapon, columns, read_cell
from melee.rosters.sheets import Formula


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

    def __init__(self, kind: type[Profile], armoury: Armoury, findings: Findings) -> None:
        self.kind, self.armoury, self.findings = kind, armoury, findings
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

        lacking = any(each.required and each.header not in cells for each in columns(self.kind).values())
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
        games = registry.shipped_games() | registry.house_games
        ours = (game.name for game in games.values() if self.kind in (game.fighter, game.fighter.weapon_type))
        return any((game, key(name)) in table for game in ours)
