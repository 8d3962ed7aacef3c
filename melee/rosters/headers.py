"""What each column of a table holds, from the headers that people give them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from melee.model.cells import IfKnown, Names
from melee.model.profiles import Carried, Column, Fighter, Profile, columns, weapons_header
from melee.rosters.fighter_cards import heading
from melee.rosters.reading import GEAR

Places = dict[str, list[int]]

_USUAL = {
    "WS": ("weapon skill", "hit"),
    "S": ("strength", "str"),
    "T": ("toughness",),
    "W": ("wounds",),
    "I": ("initiative", "init"),
    "A": ("attacks", "atk"),
    "D": ("damage", "dmg", "dam"),
    "AP": ("armour piercing", "armour penetration"),
    "save": ("sv", "armour save", "sav"),
    "weapons": ("weapon",),
    "weapon": ("weapons",),
    "skills": ("skill",),
    "traits": ("trait", "weapon traits", "weapon rules", "special rules", "special", "rules", "keywords"),
}
"""Other headers for the columns that many games have. A game adds to them in `also_headed`."""
_GEAR_WORDS = re.compile(
    r"\b(war ?gear|gear|equip(ment|ped)?|eqp?t?|kit|loadout|items?|armour|shields?|fields?|accessor(y|ies)|upgrades?|"
    r"skills|abilit(y|ies)|talents?|special|rules|traits|powers|mutations?|bionics|guns?|grenades?|ranged)\b"
)
_WEAPON_WORDS = re.compile(r"\b(weapons?|wpns?|melee|close combat|ccw?|pistols?|sidearms?|(main|off) ?hand)\b")
_NOT_KIT_WORDS = re.compile(r"\b(costs?|price|value|credits|pts|points|notes?|slots?|sets?|access|save|skill)\b")


def _is_list(column: Column) -> bool:
    return isinstance(column.cell, Names | Carried)


def places(headers: Sequence[str], kind: type[Profile]) -> Places:
    """Where each known column stands. A list may be spread over several, such as `Weapon 1` and `Weapon 2`.

    Another header for a column counts only where its own is missing.
    """
    noun = "fighter" if issubclass(kind, Fighter) else "weapon"
    others = _USUAL | {"name": (f"{noun} name", noun)}
    unnumbered = [text.rstrip("0123456789 ") for text in headers]
    own, found = {heading(header): each for header, each in columns(kind).items()}, {}
    for header in dict.fromkeys([*columns(kind), *kind.also_headed]):
        more = (*others.get(header, ()), *kind.also_headed.get(header, ()))
        spellings = (heading(header), *(other for other in more if other not in own))
        if header in columns(kind) and _is_list(columns(kind)[header]):
            found[header] = [index for index, text in enumerate(unnumbered) if text in spellings]
        elif first := next((spelling for spelling in spellings if spelling in headers), None):
            found[header] = [index for index, text in enumerate(headers) if text == first]
    for both, parts in kind.joined_columns.items():
        if found.get(both) and any(found.get(part) for part in parts):
            del found[both]
    return {header: at for header, at in found.items() if at}


@dataclass
class Layout:
    """All the columns of one table."""

    places: Places
    """The table's own, and those of `GEAR`."""
    weapon_stats: dict[int | None, Places] = field(default_factory=dict)
    """On a fighter's row, the stats that follow each column of weapons. The key is None if there is no such column."""

    @property
    def used(self) -> set[int]:
        groups = (self.places, *self.weapon_stats.values())
        return {index for group in groups for at in group.values() for index in at}


def looks_like_kit(header: str) -> bool:
    return bool(_GEAR_WORDS.search(header) or _WEAPON_WORDS.search(header)) and not _NOT_KIT_WORDS.search(header)


def lay_out(headers: Sequence[str], kind: type[Profile], worded: set[int], prose: set[int]) -> Layout:
    """`worded` are the columns that hold any letter, and `prose` those with text too long for a name."""
    layout = Layout(places(headers, kind))
    for header, each in columns(kind).items():
        if isinstance(each.cell, IfKnown) and header in layout.places:
            del layout.places[header][1:]
    if not issubclass(kind, Fighter):
        traits = layout.places.pop("traits", [])
        if traits := [index for index in traits if index not in prose or headers[index].startswith("trait")]:
            layout.places["traits"] = traits
        return layout

    def spare() -> list[int]:
        used = layout.used
        return [index for index, text in enumerate(headers) if text and index not in used]

    saves = [index for index in spare() if headers[index] == "armour" and index not in worded]
    if saves and "save" in columns(kind):
        layout.places.setdefault("save", saves[:1])
    if carried := weapons_header(kind):
        if carried not in layout.places:
            named = [index for index in spare() if index in worded and looks_like_kit(headers[index])]
            named = [index for index in named if not _weapon_stat(headers[index], kind)]
            if found := [index for index in named if _WEAPON_WORDS.search(headers[index])]:
                layout.places[carried] = found
        _find_weapon_stats(layout, headers, kind, spare(), layout.places.get(carried, []))
    if found := [index for index in spare() if looks_like_kit(headers[index]) and index in worded]:
        layout.places[GEAR] = found
    return layout


def _weapon_stat(header: str, kind: type[Fighter]) -> str | None:
    """The column of a weapon that a header such as "Weapon 2 AP" means."""
    bare = " ".join(re.sub(r"[0-9]", "", header).split())
    for text in (bare, re.sub(r"^(melee )?(weapon|wpn|melee) ", "", bare)):
        for found in places([text], kind.weapon_type):
            if found != "name":
                return found
    return None


def _find_weapon_stats(
    layout: Layout, headers: Sequence[str], kind: type[Fighter], spare: list[int], anchors: list[int]
) -> None:
    """Each belongs to the nearest column of weapons on its left. A second "S" is the weapon's, beside others."""
    stats = {index: found for index in spare if (found := _weapon_stat(headers[index], kind))}
    first = anchors[0] if anchors else -1

    def is_named_so(index: int) -> bool:
        return bool(re.match("wr$|weapon|wpn", headers[index]))

    figures = [index for index, found in stats.items() if found not in ("traits", "cost")]
    if len(figures) == 1 and figures[0] < first:  # a "Weight" before the weapon may as well be the fighter's
        figures = []
    traits = [index for index, found in stats.items() if found == "traits" and figures]
    plain_traits = [index for index in traits if "trait" in headers[index] or is_named_so(index)]
    kept = {*figures, *(plain_traits or [index for index in traits if index > first]), *filter(is_named_so, stats)}
    stats = {index: stats[index] for index in kept}
    for header, at in layout.places.items():
        if figures and header in columns(kind.weapon_type) and header != "name" and at[1:] and at[1] > first >= 0:
            stats |= dict.fromkeys(at[1:], header)
            del at[1:]
    for index, found in sorted(stats.items()):
        anchor = max((each for each in anchors if each < index), default=anchors[0] if anchors else None)
        group = layout.weapon_stats.setdefault(anchor, {})
        if found == "traits" or found not in group:
            group.setdefault(found, []).append(index)
