"""How the 2026 edition reads a gang tool's card. Its tools are those of 2023, and so are the names of idle gear."""

from collections import Counter
from functools import cached_property
from typing import Any

from melee.engine.errors import MeleeError
from melee.games.necromunda.names import ARMOUR
from melee.games.necromunda_2026.fighter import Fighter, Weapon
from melee.model.cells import Strength, split, tidy
from melee.model.profiles import Armoury
from melee.rosters.best_weapons import Chooser
from melee.rosters.fighter_cards import Card
from melee.rosters.necromunda import datasheets, tools
from melee.rosters.necromunda.items import INJURIES, Catalogue, kind_of
from melee.rosters.reading import Cells, Kit, Reading
from melee.rosters.roster import Rank

_BLADE = Weapon(name="Blade", S=Strength(0, True), AP=-1, L=1)
_PLAIN = Fighter(name="Plain specialist", WS=3, S=3, T=3, W=2, I=3, A=2, save=5, weapons=(_BLADE,) * 2)


class CardReading(Reading):
    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(Armoury())

    @cached_property
    def chooser(self) -> Chooser:
        return Chooser(_PLAIN)

    def row(self, cells: Cells) -> Cells:
        row = super().row(cells)
        chems = [name for name in row["skills"] if self.catalogue.named(name) == "Combat Chems"]
        return row | {"skills": ["Combat Chems" if name in chems else name for name in row["skills"]]}

    def add_gear(self, kit: Kit, name: str) -> None:
        super().add_gear(kit, "Combat Chems" if self.catalogue.named(name) == "Combat Chems" else name)

    def check_rows(self, rows: list[Cells]) -> None:
        if any("+" in tidy(row.get("I")) for row in rows):
            raise MeleeError('I has a plus, as in the 2017 to 2023 edition. Give the game "necromunda".')

    def cards_in_json(self, export: object) -> list[Card]:
        return tools.read_export(export)

    def cards_on_page(self, page: str) -> list[Card]:
        return tools.read_page(page)

    def check_cards(self, cards: list[Card]) -> None:
        datasheets.check_edition(cards, self.game.name)

    def cannot_fight(self, card: Card) -> str:
        return super().cannot_fight(card) or datasheets.missing_stats(card)

    def card_row(self, card: Card, where: str) -> Cells | None:
        stats = datasheets.stats(card, where, self.findings)
        if stats is None:
            return None
        cells = {"name": card.name, **stats, "save": card.stats.get("sv")}
        kit = Kit()
        for typed in (*card.skills, *(name for name, _ in card.gear), *card.injuries):
            name = self.catalogue.identify(typed)[0].name
            if name in ARMOUR:
                text = f"{card.name}: its Sv is taken as shown, with the {name} in it. If it is not, edit its save."
                self.findings.note(text, Rank.ASSUMED, card.name)
            if name in ("Reflec shroud", "Combat Chems"):
                kit.skills.append(name)
            elif name not in ARMOUR and name not in INJURIES and kind_of(name) in ("", "skill"):
                kit.skills.append(typed)
        kit.weapons = self._best(cells, kit.skills, self._shown(card))
        return cells | self.kit_cells(card.name, kit)

    def _shown(self, card: Card) -> list[Any]:
        weapons = []
        for weapon in card.weapons:
            if row := datasheets.melee_row(weapon, "Light"):
                cells = {"name": row["name"], "S": row.get("str"), "AP": row.get("ap"), "L": row.get("l")}
                if made := self.card_weapon(card.name, cells | {"traits": split(row.get("traits"))}):
                    weapons += [made] * min(weapon.count, 2)
        return sorted(datasheets.named_apart(weapons), key=lambda each: "Light" in each.traits)

    def _best(self, cells: Cells, skills: list[str], weapons: list[Any]) -> list[Any]:
        try:
            fighter = _PLAIN.replace(**cells, skills={name for name in skills if self.skills.knows_spelling(name)})
        except MeleeError:  # the check of its cells reports this
            return []
        hand = self.chooser.pair(fighter, weapons, lambda trying: len(trying.in_use(active=True)) == 2)
        if spare := [each.name for each in (Counter(weapons) - Counter(hand)).elements()]:
            self.note_choice(fighter.name, hand, spare, self.chooser.spent)
        return list(hand)
