"""Our names for fighter types and items, and one fighter's items sorted into weapons and the rest."""

import dataclasses
import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from melee.games.necromunda import names
from melee.games.necromunda.names import ARMOUR
from melee.model.cells import excerpt, key, tidy
from melee.model.profiles import Armoury
from melee.rosters.reading import Kit
from melee.rosters.roster import Findings, Rank
from melee.rosters.rows import Unread

# The types that a gang can hire, each with its bare profile and cost.


Types = Mapping[str, Mapping[str, str]]
TYPES = {f"{row['house']} {row['type']}".removeprefix("Any "): row for row in names.table("types")}
"""The rows of `data/types.csv`, by names such as "Orlock Road Sergeant"."""


@lru_cache(maxsize=1024)
def _type_words(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in re.findall(r"\w+", key(text).replace("'", "")))


def matching(typed: str, types: Types = TYPES) -> list[str]:
    """The types that a name may mean. It needs the whole type, and may have any part of the house."""
    words = _type_words(typed)
    found = [
        name
        for name, row in types.items()
        if _type_words(row["type"]) <= words <= _type_words(f"{name} {row['house']} house specialist")
    ]
    return [name for name in found if _type_words(name) == words] or found


# Our name for an item, from the many ways in which players and their tools write it.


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


def spellings(name: str) -> tuple[str, str]:
    """A name without its spaces and plurals, and with its words in any order."""
    return "".join(_words(name)), " ".join(sorted(_words(name)))


def by_spelling(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Of two names that are spelt alike, the later is kept."""
    return {spelling: means for typed, means in pairs for spelling in spellings(typed) if spelling}


@cache
def _beasts() -> tuple[str, ...]:
    """A pet is among its owner's equipment, and is a fighter of its own too."""
    return tuple(row["type"] for row in TYPES.values() if row["category"] == "Exotic Beast")


@cache
def _usual_names() -> dict[str, str]:
    ours = (*_beasts(), *INJURIES, *names.IDLE_SKILLS, *names.NOT_MODELLED, *UPGRADES, *ARMOUR)
    aliases = [(row["typed"], row["means"]) for row in names.table("aliases")]
    return by_spelling([*aliases, *((name, name) for name in (*ours, *names.RARE_SKILLS, *names.SKILLS))])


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
    """Every name that we know, with the weapons of one roster. These are 2023's, and 2026 has its own kind."""

    types: Types = TYPES
    pistol = "Sidearm"
    """The trait of one."""
    upgrades: Collection[str] = UPGRADES
    """The items that change a weapon into another, or give one."""
    kind_of = staticmethod(kind_of)

    def __init__(self, armoury: Armoury) -> None:
        self.armoury = armoury
        self._weapons = by_spelling((name, name) for name in armoury)
        self._traits = by_spelling((name, name) for name in (*names.TRAITS, *names.NOT_MODELLED))
        self._respelt = 0
        self._found: dict[tuple[str, ...], list[Item]] = {}

    @cached_property
    def usual_names(self) -> Mapping[str, str]:
        """Our name for each spelling, besides the weapons' own."""
        return _usual_names()

    def named(self, typed: str) -> str | None:
        """Our name for the very same thing."""
        if typed in self.armoury:
            return str(self.armoury[typed].name)
        tables = (self._weapons, self.usual_names)
        return next((table[each] for table in tables for each in spellings(typed) if each in table), None)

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
            spelling = spellings(f"{typed} {owner}")[0]
            if found := self._weapons.get(spelling) or self.usual_names.get(spelling):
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
        guns = [Item(SOME_GUN) for item in others if self.kind_of(item.name) == "gun"]
        is_ammo = any((word,) in _marks("ammo") for word in _words(text))

        if head and head.name in self.armoury:
            return self._with_fittings(head, parts[1:], once=is_ammo and not _WITH.search(text))
        if head and head.name in UPGRADES:
            fits = all(item.name == UPGRADES[head.name]["on"] for item in weapons)
            return guns[:1] or ([head] if fits else [])
        if head and self.kind_of(head.name) == "gun":  # half of a combi-weapon may serve in melee
            return [weapons[0]._replace(assumed=True)] if weapons else [Item(SOME_GUN)]
        if head and head.name in names.NOT_MODELLED and (guns or weapons):  # ammunition, and what fires it
            return guns[:1] or ([head] if self._is_pistol(weapons[0].name) else [])
        if head:
            return [head._replace(assumed=not self.kind_of(head.name))]
        if _WITH.search(text) or "pistol" in parts[0]:
            return []  # a weapon that we don't know, whatever is fitted to it
        if weapons and self._is_pistol(weapons[0].name) and (is_ammo or "(" not in text):
            return []  # ammunition that we don't know, and no second pistol
        return guns[:1] or [item._replace(assumed=True) for item in (weapons or others)[:1]]

    def _is_firearm(self, text: str) -> bool:
        name = self.named(text) or ""
        return self.kind_of(name) == "gun" or self._is_pistol(name)

    def _is_pistol(self, name: str) -> bool:
        return name in self.armoury and self.pistol in self.armoury[name].traits

    def _with_fittings(self, weapon: Item, parts: list[str], once: bool) -> list[Item]:
        """A weapon with the traits and accessories that follow its name. Anything else there is passed over."""
        fittings = []
        for part in parts:
            name = self.named(part)
            if trait := self._traits.get(spellings(part)[0]):
                weapon = weapon._replace(traits=(*weapon.traits, trait))
            elif name and name not in self.armoury:
                fittings.append(Item(name))
            elif _words(part) and name != weapon.name:
                weapon = weapon._replace(assumed=True)
        return [weapon._replace(once=once), *fittings]

    def _by_a_word(self, text: str) -> list[Item]:
        """A misspelt weapon or suit of armour, or a gun that we know only as some kind of rifle or grenade."""
        self._respelt += 1
        spelling = spellings(text)[0]
        if self._respelt <= MOST_RESPELT and len(spelling) >= 8:
            known = by_spelling((name, ours) for name in ARMOUR if (ours := self.named(name))) | self._weapons
            alike = [each for each in known if abs(len(each) - len(spelling)) <= 1]
            if len(close := get_close_matches(spelling, alike, cutoff=0.88)) == 1:
                return [Item(known[close[0]], assumed=True)]
        return [Item(SOME_GUN)] if _is_some_gun(text) else []


# Sorting one fighter's items into weapons and the rest, with what each grants or changes.


_NOT_KEPT = ("gun", "ammo", "rule", "beast")


class Sorter:
    def __init__(self, catalogue: Catalogue, findings: Findings, owner: str, owners: Iterable[str] = ()) -> None:
        self.catalogue, self.armoury, self.findings = catalogue, catalogue.armoury, findings
        self.owner, self.owners = owner, tuple(owners)
        self.kit = Kit()
        self.passed_over: list[str] = []
        """Guns and the like, which count only towards its cost."""
        self.injuries: list[str] = []
        """Those that change a stat."""
        self._once: list[Any] = []
        self._upgrades: list[str] = []

    def weapons_in(self, typed: str, count: int = 1) -> list[Any]:
        """The weapons that a piece of gear stands for. Whatever else it stands for goes into the kit."""
        weapons = []
        for item in self.catalogue.identify(typed, self.owners):
            self._note_reading(typed, item)
            if not item.known:
                self.kit.unknown.append(typed)
            elif item.name not in self.armoury:
                self._keep(item.name, count * item.quantity)
            elif item.once:
                self._once.append(self._weapon(item))
            else:
                weapons += [self._weapon(item)] * min(count * item.quantity, 2)
        return weapons

    def add_skill(self, typed: str, exactly: bool = False) -> None:
        """A skill or a power is never a weapon, whatever its name. `exactly` passes over no part of the name."""
        item = self.catalogue.identify(typed)[0]
        if item.known and item.name not in self.armoury and not (exactly and item.assumed):
            self._note_reading(typed, item)
            self._keep(item.name, 1)
        else:
            self.kit.skills.append(typed)

    def _note_reading(self, typed: str, item: Item) -> None:
        if item.assumed and not self.catalogue.kind_of(item.name):
            self.note(f'"{excerpt(typed)}" is read as a plain "{item.name}".')

    def _keep(self, name: str, count: int) -> None:
        if name in self.catalogue.upgrades:
            self._upgrades += [name] * min(count, 2)
        elif name in INJURIES:
            if INJURIES[name]["gives"]:
                self.kit.skills.append(INJURIES[name]["gives"])
            if INJURIES[name]["stat"]:
                self.injuries.append(name)
        elif self.catalogue.kind_of(name) in _NOT_KEPT:
            self.passed_over += [name] * count
        elif count:
            self.kit.skills.append(name)

    def _weapon(self, item: Item) -> Any:
        weapon = self.armoury[item.name]
        added = [trait for trait in dict.fromkeys(item.traits) if trait not in weapon.traits]
        if not added or isinstance(weapon, Unread):
            return weapon
        name = f"{weapon.name} ({'/'.join(added)})"
        return dataclasses.replace(weapon, name=name, traits=(*weapon.traits, *added), cost=None)

    def finish(self, as_shown: bool = False) -> None:
        """Apply what waited for the whole list. Weapons that are `as_shown` on a card hold their upgrades already."""
        weapons = self.kit.weapons
        for weapon in self._once:
            if self.catalogue.named(weapon.name) not in self._carried():
                weapons.append(weapon)
        for name in self._upgrades:
            on, gives = UPGRADES[name]["on"], self.armoury[UPGRADES[name]["gives"]]
            carried = self._carried()
            if not on and gives.name not in carried:
                weapons.append(gives)
            elif on in carried and not as_shown:
                self.note(f"{name} is taken to be in its {on}.")
                weapons[carried.index(on)] = gives
            elif on:
                self.passed_over.append(name)
        if any("Unwieldy" in getattr(each, "traits", ()) for each in weapons) and "Suspensor" in self.kit.skills:
            self.note("its Suspensor is taken to make its Unwieldy weapon one-handed.")

    def _carried(self) -> list[str | None]:
        return [self.catalogue.named(getattr(each, "name", each)) for each in self.kit.weapons]

    def note(self, text: str) -> None:
        self.findings.note(f"{self.owner}: {text}", Rank.ASSUMED, self.owner)
