"""A Yaktribe gang export as rows of a roster."""

import html
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from melee.engine.errors import MeleeError, either, nearest
from melee.games.cells import Whole, key, tidy
from melee.games.necromunda import names
from melee.games.profiles import Armoury

_STATS = ("WS", "S", "T", "W", "I", "A")
_NUMBER, _QUANTITY = Whole(0, 99, unit="+"), Whole(0, 99)
_INJURIES = {"hand injury": ("WS", 1), "spinal injury": ("S", -1), "enfeebled": ("T", -1)}
_OTHER_NAMES = {"club": "Maul", "carapace light": "Light carapace", "carapace heavy": "Heavy carapace"}
_KNOWN = (*names.SKILLS, *names.SUITS, *names.UNDERSUITS, *names.IDLE_SKILLS, *names.REPORTED)


def _text(value: object) -> str:
    return tidy(html.unescape(tidy(value)))


def _loose(name: str) -> str:
    """An item's name without the word "armour", punctuation or an owner in brackets."""
    return " ".join(word for word in re.split(r"[\s\-]+", key(re.sub(r"\([^()]*\)\W*$", "", name))) if word != "armour")


def _lowered(record: object, what: str) -> dict[str, Any]:
    if not isinstance(record, Mapping):
        raise MeleeError(f"{what} is not as Yaktribe writes it. Save the gang's JSON page again, unchanged.")
    return {key(name): value for name, value in record.items()}


def _listed(record: Mapping[str, Any], name: str) -> list[Any]:
    value = record.get(name) or []
    return value if isinstance(value, list) else [value]


def read_gang(export: object, armoury: Armoury) -> tuple[list[dict[str, Any]], list[str]]:
    """Gives a row for each fighter that can fight, and notes on all that was left out."""
    top = _lowered(export, "The file")
    if "gang" not in top:
        said = f' Yaktribe\'s message is "{_text(top["message"])}".' if "message" in top else ""
        raise MeleeError(f'It has no "gang".{said} Make the gang public on Yaktribe, and save its JSON page again.')
    rows, notes, problems = [], [], []
    for place, entry in enumerate(_listed(_lowered(top["gang"], '"gang"'), "gangers"), 1):
        ganger = _lowered(entry, f"Fighter {place}")
        name = _text(ganger.get("name")) or _text(ganger.get("type")) or f"Fighter {place}"
        if key(ganger.get("status")) == "dead":
            notes.append(f"{name} is dead, and is left out.")
            continue
        stats = {}
        for stat in _STATS:
            try:
                stats[stat] = _NUMBER.read(ganger.get(stat.lower()))
            except MeleeError as error:
                problems.append(f"fighter {place} ({name}), {stat.lower()}: {error}")
        if none := [stat for stat in ("WS", "T", "W") if stats.get(stat) == 0]:
            notes.append(f"{name} has no {' or '.join(none)}, and is left out.")
        elif len(stats) == len(_STATS):
            try:
                rows.append({"name": name, **_kitted_out(name, ganger, stats, armoury, notes)})
            except MeleeError as error:
                problems.append(f"fighter {place} ({name}), qty: {error}")
    if problems:
        raise MeleeError("\n  ".join(problems))
    _number_repeats(rows, notes)
    return rows, notes


def _kitted_out(
    name: str, ganger: Mapping[str, Any], stats: dict[str, int], armoury: Armoury, notes: list[str]
) -> dict[str, Any]:
    known = {_loose(each): each for each in (*_KNOWN, *armoury)}
    known |= {other: usual for other, usual in _OTHER_NAMES.items() if other not in known}
    weapons, skills = [], []
    for entry in _listed(ganger, "equipment") + _listed(ganger, "skills"):
        item = _lowered(entry, "An item") if isinstance(entry, Mapping) else {"name": entry}
        typed = _text(item.get("name"))
        found = typed if typed in armoury else known.get(_loose(typed))
        if found is None and typed:
            close = nearest(typed, known.values())
            notes.append(
                f'{name}: "{typed}" is unknown, and is left out.' + f" Nearest: {either(close or [''])}." * bool(close)
            )
            skills.append(typed)
        elif found and found in armoury:
            weapons += [armoury[found]] * min(_QUANTITY.read(item.get("qty", 1)), 2)
        elif found:
            skills.append(found)

    for injury in _listed(ganger, "injuries"):
        stat, change = _INJURIES.get(key(_text(injury)), ("S", 0))
        stats[stat] += change
    stats["I"] += "Heavy carapace" in skills
    stats |= {stat: min(max(stats[stat] or 6, 2), 6) for stat in ("WS", "I")}
    stats |= {stat: max(stats[stat], 1) for stat in ("S", "T")}
    suit = min([7, *(5 if skill == "Armourweave" else names.SUITS.get(skill, 7) for skill in skills)])
    save = suit - any(skill in names.UNDERSUITS for skill in skills)
    skills = [skill for skill in skills if skill not in (*names.SUITS, *names.UNDERSUITS)]
    weapons = sorted(weapons, key=lambda weapon: weapon.sidearm)[:2]
    return {**stats, "save": save, "weapons": weapons, "skills": skills}


def _number_repeats(rows: list[dict[str, Any]], notes: list[str]) -> None:
    times = Counter(key(row["name"]) for row in rows)
    taken = set(times)
    seen: set[str] = set()
    for row in rows:
        name, number = row["name"], 2
        if key(name) in seen:
            while key(f"{name} {number}") in taken:
                number += 1
            row["name"] = f"{name} {number}"
            taken.add(key(row["name"]))
            notes.append(f'Another fighter is called "{name}", so this one is "{row["name"]}".')
        seen.add(key(name))
