"""A Yaktribe gang export as rows of a roster."""

import html
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.games.cells import Whole, excerpt, key, tidy
from melee.games.necromunda import names
from melee.games.profiles import Armoury

_STATS = ("WS", "S", "T", "W", "I", "A")
_NUMBER, _QUANTITY = Whole(0, 99, unit="+"), Whole(0, 99, none=1)
_INJURIES = {"hand injury": ("WS", 1), "spinal injury": ("S", -1), "enfeebled": ("T", -1)}
_OTHER_NAMES = {"club": "Maul", "carapacelight": "Light carapace", "carapaceheavy": "Heavy carapace"}
_ARMOUR = (*names.SUITS, *names.UNDERSUITS)
_KNOWN = (*names.SKILLS, *_ARMOUR, *names.IDLE_SKILLS, *names.REPORTED)
_ITEMS = 100


def _text(value: object) -> str:
    return tidy(html.unescape(tidy(value)))


def _loose(name: str) -> str:
    """An item's name without the word "armour", spaces or punctuation."""
    return "".join(word for word in re.split(r"\W+", key(name)) if word != "armour")


_TRAITS = {_loose(trait) for trait in (*names.TRAITS, *names.REPORTED)}


def _lowered(record: object, what: str) -> dict[str, Any]:
    if not isinstance(record, Mapping):
        raise MeleeError(f"{what} is not as Yaktribe writes it. Save the gang's JSON page again, unchanged.")
    return {key(name): value for name, value in record.items()}


def _listed(record: Mapping[str, Any], name: str) -> list[Any]:
    value = record.get(name) or []
    return value if isinstance(value, list) else [value]


def _items(ganger: Mapping[str, Any], *lists: str) -> list[tuple[str, object]]:
    """The name and the quantity of each entry of some lists."""
    entries = [entry for name in lists for entry in _listed(ganger, name)]
    limits.check(len(entries), _ITEMS, f"entries in a fighter's {' and '.join(lists)}", "Remove some.")
    items = [_lowered(entry if isinstance(entry, Mapping) else {"name": entry}, "An item") for entry in entries]
    return [(name, item.get("qty")) for item in items if (name := _text(item.get("name")))]


def read_gang(export: object, armoury: Armoury) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """Gives each fighter that can fight, under its place in the file, and notes on what was left out or changed."""
    top = _lowered(export, "The file")
    if "gang" not in top:
        said = f' Yaktribe\'s message is "{excerpt(_text(top["message"]))}".' if "message" in top else ""
        raise MeleeError(f'It has no "gang".{said} Open the gang on Yaktribe, and save its JSON page again.')
    gangers = _listed(_lowered(top["gang"], '"gang"'), "gangers")
    limits.check(len(gangers), limits.ROWS, "fighters", "Split the gang.")
    gang = _Gang(armoury)
    for place, entry in enumerate(gangers, 1):
        gang.add(place, _lowered(entry, f"Fighter {place}"))
    if gang.problems:
        raise MeleeError("\n  ".join(gang.problems))
    return gang.rows, gang.notes + _number_repeats(list(gang.rows.values()))


class _Gang:
    """The rows so far, with the notes and the problems."""

    def __init__(self, armoury: Armoury) -> None:
        self.armoury = armoury
        self.known = _OTHER_NAMES | {_loose(each): each for each in (*_KNOWN, *armoury) if _loose(each)}
        self.rows: dict[str, dict[str, Any]] = {}
        self.notes: list[str] = []
        self.problems: list[str] = []

    def add(self, place: int, ganger: Mapping[str, Any]) -> None:
        name = _text(ganger.get("name")) or _text(ganger.get("type")) or f"Fighter {place}"
        if _loose(_text(ganger.get("status"))) == "dead":
            self.notes.append(f"{name} is dead, and is left out.")
            return
        problems = []

        def number(cell: Whole, value: object, what: str) -> int:
            try:
                return cell.read(value)
            except MeleeError as error:
                problems.append(f"fighter {place} ({excerpt(name)}), {what}: {error}")
                return 1

        stats = {stat: number(_NUMBER, ganger.get(stat.lower()), stat.lower()) for stat in _STATS}
        if none := [stat for stat in ("WS", "T", "W", "A") if stats[stat] == 0]:
            self.notes.append(f"{name} has no {' or '.join(none)}, and is left out.")
            return
        weapons, skills = [], []
        for typed, quantity in _items(ganger, "equipment", "skills"):
            for found in self._identify(name, typed):
                if found in self.armoury:
                    weapons += [self.armoury[found]] * min(number(_QUANTITY, quantity, f"qty of {found}"), 2)
                else:
                    skills.append(found)
        self.problems += problems
        self.rows[f"fighter {place}"] = {
            "name": name,
            **self._profile(name, stats, [injury for injury, _ in _items(ganger, "injuries")], skills),
            "save": _save(skills),
            "weapons": self._in_hand(name, weapons),
            "skills": [skill for skill in skills if skill not in _ARMOUR],
        }

    def _identify(self, owner: str, typed: str) -> list[str]:
        """Our name for an item. What we don't know keeps its own, so that results report it."""
        if typed in self.armoury or _loose(typed) in self.known:
            return [typed if typed in self.armoury else self.known[_loose(typed)]]
        item, _, bracket = typed.rpartition("(")
        if _loose(item) not in self.known:
            return [typed]
        found = self.known[_loose(item)]
        self.notes.append(f'{owner}: "{typed}" is read as a plain "{found}".')
        return [found, typed] if _loose(bracket) in _TRAITS else [found]

    def _profile(self, name: str, exported: dict[str, int], injuries: list[str], skills: list[str]) -> dict[str, int]:
        """The export's numbers hold advancements, but not injuries or wargear."""
        stats = exported | {"I": (exported["I"] or 6) + ("Heavy carapace" in skills)}
        for injury in injuries:
            if key(injury) in _INJURIES:
                stat, change = _INJURIES[key(injury)]
                stats[stat] += change
            else:
                self.notes.append(f'{name}: the injury "{injury}" is not applied.')
        stats |= {stat: min(max(stats[stat], 2), 6) for stat in ("WS", "I")}
        stats |= {stat: max(stats[stat], 1) for stat in ("S", "T")}
        if changed := [f"{stat} {exported[stat]} to {stats[stat]}" for stat in _STATS if stats[stat] != exported[stat]]:
            self.notes.append(f"{name}: injuries, armour or a stat's range change {' and '.join(changed)}.")
        return stats

    def _in_hand(self, name: str, weapons: list[Any]) -> list[Any]:
        weapons = sorted(weapons, key=lambda weapon: weapon.sidearm)
        if weapons[2:]:
            spare = ", ".join(weapon.name for weapon in weapons[2:])
            self.notes.append(f"{name} has more than two weapons, and does not use: {spare}.")
        return weapons[:2]


def _save(skills: list[str]) -> int:
    """The best suit, and one better with an undersuit."""
    suit = min([7, *(5 if skill == "Armourweave" else names.SUITS.get(skill, 7) for skill in skills)])
    return suit - any(skill in names.UNDERSUITS for skill in skills)


def _number_repeats(rows: list[dict[str, Any]]) -> list[str]:
    """Rename each fighter that has an earlier one's name, and say so."""
    taken = {key(row["name"]) for row in rows}
    numbers: Counter[str] = Counter()
    notes = []
    for row in rows:
        name = row["name"]
        numbers[key(name)] += 1
        if numbers[key(name)] > 1:
            while key(f"{name} {numbers[key(name)]}") in taken:
                numbers[key(name)] += 1
            row["name"] = f"{name} {numbers[key(name)]}"
            taken.add(key(row["name"]))
            notes.append(f'Another fighter is called "{name}", so this one is "{row["name"]}".')
    return notes
