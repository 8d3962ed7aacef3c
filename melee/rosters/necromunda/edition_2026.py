"""How the 2026 edition reads a table's row and a gang tool's card."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar

from melee.engine.errors import MeleeError
from melee.games.necromunda import names as older
from melee.games.necromunda_2026 import kit, names
from melee.games.necromunda_2026.fighter import PLAIN, Fighter
from melee.model.cells import key, number_of, split, tidy
from melee.model.profiles import Armoury, columns
from melee.rosters.best_weapons import Chooser
from melee.rosters.fighter_cards import Card, CardWeapon
from melee.rosters.necromunda import datasheets, items
from melee.rosters.necromunda.both_editions import EitherEdition, Hired
from melee.rosters.necromunda.items import INJURIES, Sorter, by_spelling, spellings
from melee.rosters.reading import Cells
from melee.rosters.roster import Rank, quoted

_KINDS = {
    items.SOME_GUN: "gun",
    **{name: "gun" for name in older.GUNS if Fighter.is_gun(name)},
    **{name: kind for name, kind in older.NO_EFFECT.items() if kind == "rule"},
    **{row["type"]: "beast" for row in names.TYPES.values() if row["category"] == "Pet"},
    **{name: kind for name, kind in names.NO_EFFECT.items() if kind != "trait"},
}
"""What does nothing in close combat. The guns of 2023 count, and its rules for the gang list."""
_IN_THE_FIGURES = {
    *(name for name, item in names.GEAR.items() if item.adds and item.kind != "mount"),
    *names.gear("accessory"),
}
"""The gear whose whole effect a card may show already."""


class Catalogue(items.Catalogue):
    """The names of 2026, with the other ways to write them that 2023 knows."""

    types = names.TYPES
    pistol = "Light"
    upgrades = ()

    @staticmethod
    def kind_of(name: str) -> str:
        return _KINDS.get(name, "")

    @cached_property
    def usual_names(self) -> Mapping[str, str]:
        injuries = (name for name, row in INJURIES.items() if not row["gives"])
        known = (*injuries, *_KINDS, *names.IDLE_SKILLS, *names.SKILLS_LEFT_OUT, *names.MODELLED, *self.armoury)
        own = by_spelling((name, name) for name in known)
        aliases = ((spelling, own.get(spellings(means)[0])) for spelling, means in super().usual_names.items())
        return {spelling: name for spelling, name in aliases if name} | own


class CardReading(EitherEdition):
    catalogue_type = Catalogue
    types: ClassVar = {name: row["house"] for name, row in names.TYPES.items()}
    profile = (*datasheets.STATS, "save")
    price = staticmethod(kit.price)

    def check_rows(self, rows: list[Cells]) -> None:
        if any("+" in tidy(row.get("I")) for row in rows):
            raise MeleeError('I has a plus, as in the 2017 to 2023 edition. Give the game "necromunda".')

    def complete(self, cells: Cells, sorter: Sorter, hired: Hired) -> None:
        """A type brings its own rules and gear, and a Brute or Pet its own weapon unless it has bought another."""
        if not hired:
            return
        carried, own = sorter.kit, split(hired["skills"])
        weapon = self.armoury.get(hired["weapon"])
        carried.skills = [name for name in carried.skills if name not in own]
        bought = [each for each in carried.weapons if each != weapon]
        listed, carried.weapons = carried.weapons, bought
        self._put_cost(cells, sorter, hired)
        carried.skills[:0], carried.weapons = own, listed or ([weapon] if weapon else [])

    def finished(self, sorter: Sorter, as_shown: bool = False) -> Sorter:
        """A Headbutt is a skill, though it has a weapon's profile."""
        carried = sorter.kit
        if butts := [each for each in carried.weapons if key(getattr(each, "name", each)) == "headbutt"]:
            carried.weapons = [each for each in carried.weapons if each not in butts]
            carried.skills.append("Headbutt")
        return super().finished(sorter, as_shown)

    def row(self, cells: Cells) -> Cells:
        row = super().row(cells)
        self._note_type(tidy(row["name"]), tidy(cells.get("type")), row["skills"])
        return row

    def _note_type(self, owner: str, typed: str, skills: list[str]) -> None:
        """A fighter with all its stats is taken as written, though its type may have more."""
        found = self.matching(typed)
        own = split(names.TYPES[found[0]]["skills"]) if len(found) == 1 else []
        if lacking := [name for name in own if name in names.MODELLED and name not in skills]:
            text = f"{owner} fights without {quoted(lacking)}, which every {found[0]} has but this one does not list."
            self.findings.note(text, Rank.LEFT_OUT, owner)

    # Gang tools' files

    @cached_property
    def chooser(self) -> Chooser:
        return Chooser(PLAIN)

    def card_row(self, card: Card, where: str) -> Cells | None:
        stats = datasheets.stats(card, where, self.findings)
        if stats is None:
            return None
        cells = {"name": card.name, **stats, "save": card.stats.get("sv")}
        cells |= {
            stat: columns(Fighter)[stat].cell.or_none(card.stats.get(stat.lower())) for stat in ("M", "Wil", "cost")
        }
        carried, of_2023 = self._sort_card(card, where).kit, items.Catalogue(Armoury())
        shown = [name for name in carried.skills if name in _IN_THE_FIGURES]
        shown += [name for name in carried.unknown if of_2023.named(name) in older.ARMOUR]
        if shown:
            text = f"{card.name}: its Sv and other figures are taken as shown, with {quoted(shown)} in them."
            self.findings.note(f"{text} If they are not, edit them.", Rank.ASSUMED, card.name)
        carried.skills, carried.unknown = (
            [n for n in each if n not in shown] for each in (carried.skills, carried.unknown)
        )
        self._note_type(card.name, card.type, carried.skills)
        carried.weapons = self._best(cells, carried.skills, carried.weapons)
        return cells | self.kit_cells(card.name, carried)

    def _shown(self, weapon: CardWeapon, sorter: Sorter) -> list[Any]:
        row = datasheets.melee_row(weapon, "Light")
        if row is None:
            return [] if weapon.profiles else sorter.weapons_in(weapon.name, weapon.count)
        cells = {"name": row["name"], "S": row.get("str"), "AP": row.get("ap"), "L": row.get("l")}
        cost = weapon.cost or getattr(self.weapon_named(row["name"]), "cost", None)
        for fitted in weapon.fitted:
            sorter.add_skill(fitted)
        made = self.card_weapon(sorter.owner, cells | {"traits": split(row.get("traits")), "cost": cost})
        return [made] * min(weapon.count, 2) if made else []

    def _best(self, cells: Cells, skills: list[str], weapons: list[Any]) -> list[Any]:
        """A gang file's order means nothing. One more weapon may follow the best, for its Additional Attacks."""
        stats = {stat: cells[stat] for stat in self.profile}
        try:
            fighter = PLAIN.replace(**stats, skills=[name for name in names.MODELLED if name in skills])
        except MeleeError:  # the check of its cells reports this
            return []
        weapons = sorted(weapons, key=lambda each: "Light" in each.traits)
        hand = self.chooser.pair(fighter, weapons, lambda trying: len(trying.in_hand) == 2)
        spare = Counter(weapons) - Counter(hand)
        hand += tuple(each for each in spare if number_of(each.traits, "Additional Attacks"))[:1]
        if unused := [each.name for each in (Counter(weapons) - Counter(hand)).elements()]:
            self.note_choice(cells["name"], hand, unused, self.chooser.spent)
        return list(hand)
