"""A fighter as a gang tool gives it, before a game has read it."""

import re
from collections import Counter
from dataclasses import dataclass, field

from melee.engine import limits
from melee.model.cells import key, tidy

MOST_ITEMS = 100
"""On one fighter."""


def heading(text: object) -> str:
    """A column's header in lower case, without its punctuation or a unit in brackets."""
    return re.sub(r"[\s_\-]+", " ", key(tidy(text)[:80]).partition("(")[0]).strip(" :.%#")


@dataclass
class CardWeapon:
    name: str
    profiles: list[dict[str, str]] = field(default_factory=list)
    """Each has its cells by `heading`, and may have a "name"."""
    count: int = 1
    cost: str = ""
    fitted: list[str] = field(default_factory=list)
    """Accessories and upgrades."""


@dataclass
class Card:
    name: str
    stats: dict[str, object]
    """By `heading`."""
    type: str = ""
    gang_type: str = ""
    weapons: list[CardWeapon] = field(default_factory=list)
    """Those that come with a profile."""
    gear: list[tuple[str, object]] = field(default_factory=list)
    """Each item's name, and how many there are."""
    skills: list[str] = field(default_factory=list)
    injuries: list[str] = field(default_factory=list)
    team_rules: tuple[str, ...] = ()
    """The rules and equipment of its whole team."""
    abilities: dict[str, str] = field(default_factory=dict)
    """The kind and the text of each skill or item that comes with one."""
    system: str = ""
    """The game that its file says it is of, if it says."""
    dead: bool = False
    bare_stats: bool = False
    """Whether injuries and armour have yet to be applied to its stats."""

    def check_size(self) -> None:
        on_weapons = sum(1 + len(weapon.profiles) + len(weapon.fitted) for weapon in self.weapons)
        for size in (on_weapons, len(self.gear) + len(self.skills), len(self.injuries)):
            limits.check(size, MOST_ITEMS, "entries in a fighter's lists", "Remove some.")


def numbered(names: list[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    taken = set(map(key, names))
    numbers: Counter[str] = Counter()
    found = []
    for name in names:
        numbers[key(name)] += 1
        if numbers[key(name)] > 1:
            while key(f"{name} {numbers[key(name)]}") in taken:
                numbers[key(name)] += 1
            name = f"{name} {numbers[key(name)]}"
            taken.add(key(name))
        found.append(name)
    return found
