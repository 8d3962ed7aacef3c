"""Sorting one fighter's items into weapons and the rest, with what each grants or changes."""

import dataclasses
from collections.abc import Iterable
from typing import Any

from melee.games.cells import excerpt
from melee.games.necromunda.fighter import Weapon
from melee.games.necromunda.gangs.items import INJURIES, UPGRADES, Catalogue, Item, kind_of
from melee.games.notes import Findings, Rank
from melee.games.reading import Kit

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
        if item.assumed and not kind_of(item.name):
            self.note(f'"{excerpt(typed)}" is read as a plain "{item.name}".')

    def _keep(self, name: str, count: int) -> None:
        if name in UPGRADES:
            self._upgrades += [name] * min(count, 2)
        elif name in INJURIES:
            if INJURIES[name]["gives"]:
                self.kit.skills.append(INJURIES[name]["gives"])
            if INJURIES[name]["stat"]:
                self.injuries.append(name)
        elif kind_of(name) in _NOT_KEPT:
            self.passed_over += [name] * count
        elif count:
            self.kit.skills.append(name)

    def _weapon(self, item: Item) -> Any:
        weapon = self.armoury[item.name]
        added = [trait for trait in dict.fromkeys(item.traits) if trait not in weapon.traits]
        if not added or not isinstance(weapon, Weapon):  # or its own row has a bad cell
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
