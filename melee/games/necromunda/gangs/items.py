"""Our name for an item, from the many ways in which players and their tools write it."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from melee.games.cells import key, tidy
from melee.games.necromunda import names
from melee.games.necromunda.armour import ARMOUR
from melee.games.necromunda.fighter_types import TYPES
from melee.games.profiles import Armoury

UPGRADES = {row["name"]: row for row in names.table("upgrades")}
_UPGRADED = {row["gives"]: row for row in UPGRADES.values() if row["on"]}
INJURIES = {row["name"]: row for row in names.table("injuries")}
SOME_GUN = "a gun"
MOST_RESPELT = 100
"""For one file, as the search for a near spelling is slow."""
MOST_UNKNOWN = 2_000
"""Past so many unknown names in one file, a name is no longer taken apart."""

_PRICE = re.compile(r"[(\[] ?[+-]?[0-9]+ ?(?:¢|c|cr|creds|credits|pts)[)\]]", re.IGNORECASE)
_COUNT = re.compile(r"^([0-9]{1,2}) ?[x×]? |[ (][x×] ?([0-9]{1,2})\)?$| \(([0-9]{1,2})[x×]\)$", re.IGNORECASE)
_CRAFTED = re.compile(r"\bmaster[ -]?crafted\b|\bMC\b", re.IGNORECASE)
_NICKNAME = re.compile(r"""(?:^| )(?:"[^"]*"|'[^']*')(?: |$)""")
_WITH = re.compile(r"\bwith\b|\bw/")
_FILLERS = frozenset(("and", "armour", "of", "pattern", "the", "w", "with"))
_JOINS = re.compile(rf"[()\[\],:+/&]| -|- |{_WITH.pattern}")


class Item(NamedTuple):
    name: str
    """Ours or, if it is not `known`, as it was typed."""
    known: bool = True
    quantity: int = 1
    traits: tuple[str, ...] = ()
    """What the name adds to a weapon, such as Master-crafted."""
    assumed: bool = False
    """Whether some of the name had to be passed over."""
    once: bool = False
    """Whether the name may be only ammunition for this weapon, and so is no second one."""


def plain_name(typed: str) -> tuple[str, int]:
    """A name without its price or its quantity, and that quantity."""
    text = tidy(_PRICE.sub("", typed))
    count = _COUNT.search(text)
    return (tidy(_COUNT.sub("", text)), int(max(count.groups("")))) if count else (text, 1)


def price_in(typed: str) -> str:
    found = _PRICE.search(typed)
    return re.sub(r"[^0-9]", "", found[0]) if found else ""


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    text = key(name).replace("'", "").replace("iz", "is").replace("knives", "knife")
    text = re.sub(r"\b(?:2|double)[ -]?h(?:anded)?\b", "two handed", text)
    text = re.sub(r"\bpair\b", "paired", text)
    return tuple(word.removesuffix("s") for word in re.findall(r"\w+", text) if word not in _FILLERS)


def _spellings(name: str) -> tuple[str, str]:
    """A name without its spaces and plurals, and with its words in any order."""
    return "".join(_words(name)), " ".join(sorted(_words(name)))


def _index(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Of two names that are spelt alike, the later is kept."""
    return {spelling: means for typed, means in pairs for spelling in _spellings(typed) if spelling}


@cache
def _beasts() -> tuple[str, ...]:
    """A pet is among its owner's equipment, and is a fighter of its own too."""
    return tuple(row["type"] for row in TYPES.values() if row["category"] == "Exotic Beast")


@cache
def _usual_names() -> dict[str, str]:
    ours = (*_beasts(), *INJURIES, *names.IDLE_SKILLS, *names.NOT_MODELLED, *UPGRADES, *ARMOUR)
    aliases = [(row["typed"], row["means"]) for row in names.table("aliases")]
    return _index([*aliases, *((name, name) for name in (*ours, *names.RARE_SKILLS, *names.SKILLS))])


@cache
def _marks(kind: str) -> frozenset[tuple[str, ...]]:
    """The words that mark an "owner", a "gun" or "ammo"."""
    found = [row["word"] for row in names.table("words") if row["kind"] == kind]
    if kind == "owner":
        found += [row[part] for row in TYPES.values() for part in ("house", "type")]
    return frozenset(map(_words, found))


def _is_some_gun(text: str) -> bool:
    """By the last word of the name itself, without what is in brackets or fitted to it."""
    name = _JOINS.split(text)[0]
    return "pistol" not in name and _words(name)[-1:] in _marks("gun")


def kind_of(name: str) -> str:
    """What sort of thing one of our names is, if it does nothing in a duel."""
    if name == SOME_GUN:
        return "gun"
    return names.NO_EFFECT.get(name) or ("beast" if name in _beasts() else "")


class Catalogue:
    """Every name that we know, with the weapons of one roster."""

    def __init__(self, armoury: Armoury) -> None:
        self.armoury = armoury
        self._weapons = _index((name, name) for name in armoury)
        self._traits = _index((name, name) for name in (*names.TRAITS, *names.NOT_MODELLED))
        self._respelt = 0
        self._found: dict[tuple[str, ...], list[Item]] = {}

    def named(self, typed: str) -> str | None:
        """Our name for the very same thing."""
        if typed in self.armoury:
            return str(self.armoury[typed].name)
        tables = (self._weapons, _usual_names())
        return next((table[each] for table in tables for each in _spellings(typed) if each in table), None)

    def identify(self, typed: str, owners: Iterable[str] = ()) -> list[Item]:
        """All that a name stands for. `owners` are the fighter's type and gang, which tell whose "Talons" these are."""
        asked = (typed[:200], *owners)
        if asked not in self._found:
            self._found[asked] = self._identify(*asked)
        return self._found[asked]

    def _identify(self, typed: str, *owners: str) -> list[Item]:
        if self._respelt > MOST_UNKNOWN:
            found = self.named(typed)
            return [Item(found or typed, known=bool(found))]
        for owner in filter(None, owners):
            spelling = _spellings(f"{typed} {owner}")[0]
            if found := self._weapons.get(spelling) or _usual_names().get(spelling):
                return [Item(found)]
        if (found := self.named(typed)) and found not in _UPGRADED:
            return [Item(found)]
        text, count = plain_name(typed)
        text, crafted = _CRAFTED.subn("", key(text))
        items = self._whole(text) or self._in_parts(text) or self._by_a_word(text)
        first, *rest = items or [Item(typed, known=False)]
        traits = (*first.traits, "Master-crafted") if crafted else first.traits
        return [first._replace(quantity=count, traits=traits), *rest]

    def _whole(self, text: str) -> list[Item]:
        """The name itself, or what is left without a nickname or an owner in front."""
        found = self.named(text)
        is_ammo = "-" in text and "(" not in text and not _WITH.search(text)  # so a tool lists it, beside the pistol
        if found in _UPGRADED and is_ammo:
            return [Item(_UPGRADED[found]["on"], once=True), Item(_UPGRADED[found]["name"])]
        if found:
            return [Item(found)]
        words = _NICKNAME.sub(" ", text).split()
        for start in range(min(len(words), 5)):
            before = " ".join(words[:start])
            is_owner = not start or before.endswith("'s") or _words(before) in _marks("owner")
            if is_owner and (found := self.named(" ".join(words[start:]))):
                return [Item(found, assumed=True)]
        return []

    def _in_parts(self, text: str) -> list[Item]:
        """A name such as "Stub gun w/ dumdum", "Rad-Autogun", "Axe (rusty)" or "Old Faithful (chainsword)"."""
        parts = [part.strip() for part in _JOINS.split(text) if part.strip()][:8]
        if len(parts) == 1:
            cuts = [(text[: hyphen.start()], text[hyphen.end() :]) for hyphen in re.finditer("-", text)][:4]
            parts = next((list(cut) for cut in cuts if self._is_firearm(cut[0]) or self._is_firearm(cut[1])), [])
        if not parts:
            return []
        found = [next(iter(self._whole(part)), None) for part in parts]
        head, others = found[0], [item for item in found[1:] if item]
        weapons = [item for item in others if item.name in self.armoury]
        guns = [Item(SOME_GUN) for item in others if kind_of(item.name) == "gun"]
        is_ammo = any((word,) in _marks("ammo") for word in _words(text))

        if head and head.name in self.armoury:
            return self._with_fittings(head, parts[1:], once=is_ammo and not _WITH.search(text))
        if head and head.name in UPGRADES:
            fits = all(item.name == UPGRADES[head.name]["on"] for item in weapons)
            return guns[:1] or ([head] if fits else [])
        if head and kind_of(head.name) == "gun":  # half of a combi-weapon may serve in melee
            return [weapons[0]._replace(assumed=True)] if weapons else [Item(SOME_GUN)]
        if head and head.name in names.NOT_MODELLED and (guns or weapons):  # ammunition, and what fires it
            return guns[:1] or ([head] if self._is_pistol(weapons[0].name) else [])
        if head:
            return [head._replace(assumed=not kind_of(head.name))]
        if _WITH.search(text) or "pistol" in parts[0]:
            return []  # a weapon that we don't know, whatever is fitted to it
        if weapons and self._is_pistol(weapons[0].name) and (is_ammo or "(" not in text):
            return []  # ammunition that we don't know, and no second pistol
        return guns[:1] or [item._replace(assumed=True) for item in (weapons or others)[:1]]

    def _is_firearm(self, text: str) -> bool:
        name = self.named(text) or ""
        return kind_of(name) == "gun" or self._is_pistol(name)

    def _is_pistol(self, name: str) -> bool:
        return name in self.armoury and "Sidearm" in self.armoury[name].traits

    def _with_fittings(self, weapon: Item, parts: list[str], once: bool) -> list[Item]:
        """A weapon with the traits and accessories that follow its name. Anything else there is passed over."""
        fittings = []
        for part in parts:
            name = self.named(part)
            if trait := self._traits.get(_spellings(part)[0]):
                weapon = weapon._replace(traits=(*weapon.traits, trait))
            elif name and name not in self.armoury:
                fittings.append(Item(name))
            elif _words(part) and name != weapon.name:
                weapon = weapon._replace(assumed=True)
        return [weapon._replace(once=once), *fittings]

    def _by_a_word(self, text: str) -> list[Item]:
        """A misspelt weapon or suit of armour, or a gun that we know only as some kind of rifle or grenade."""
        self._respelt += 1
        spelling = _spellings(text)[0]
        if self._respelt <= MOST_RESPELT and len(spelling) >= 8:
            known = _index((name, name) for name in ARMOUR) | self._weapons
            alike = [each for each in known if abs(len(each) - len(spelling)) <= 1]
            if len(close := get_close_matches(spelling, alike, cutoff=0.88)) == 1:
                return [Item(known[close[0]], assumed=True)]
        return [Item(SOME_GUN)] if _is_some_gun(text) else []
