"""How Necromunda reads a gang tool's card."""

import dataclasses
from collections import Counter
from functools import cached_property
from typing import Any

from melee.engine.errors import MeleeError
from melee.games.best_weapons import Chooser
from melee.games.cells import Target, Whole, excerpt, key, tidy
from melee.games.fighter_cards import Card, CardWeapon
from melee.games.necromunda import armour, names
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.gangs import datasheets, pages, yaktribe
from melee.games.necromunda.gangs.items import INJURIES
from melee.games.necromunda.gangs.sorting import Sorter
from melee.games.necromunda.gangs.typed_rows import RowReading
from melee.games.necromunda.trials import PLAIN
from melee.games.notes import Findings, Rank
from melee.games.profiles import columns
from melee.games.reading import Cells, Kit

_QUANTITY, _SAVE = Whole(0, 99, none=1), Target(optional=True)
_ACTING = (*names.SKILLS, *names.RARE_SKILLS)
_ONLY_A_SAVE = set(armour.ARMOUR) - {"Armourweave", "Reflec shroud"}
_RANGES = {"WS": (2, 6), "I": (2, 6), "S": (1, 99), "T": (1, 99), "M": (0, 99), "Wil": (2, 12)}


class GangReading(RowReading):
    @cached_property
    def chooser(self) -> Chooser:
        return Chooser(PLAIN, also_modelled=names.RARE_SKILLS)

    def cards_in_json(self, export: object) -> list[Card]:
        return yaktribe.read_export(export)

    def cards_on_page(self, page: str) -> list[Card]:
        return pages.read_page(page)

    def check_cards(self, cards: list[Card]) -> None:
        datasheets.check_edition(cards, self.game.name)

    def cannot_fight(self, card: Card) -> str:
        return super().cannot_fight(card) or datasheets.missing_stats(card)

    def has_bad_stats(self, card: Card) -> bool:
        stats = datasheets.stats(card, card.name, Findings())
        return stats is None or any(columns(Fighter)[stat].cell.or_none(stats[stat]) is None for stat in ("W", "A"))

    def card_row(self, card: Card, where: str) -> Cells | None:
        stats, sorter = datasheets.stats(card, where, self.findings), self._sort_card(card, where)
        if stats is None:
            return None
        carried = sorter.kit
        for stat in ("M", "Wil"):
            if value := columns(Fighter)[stat].cell.or_none(card.stats.get(stat.lower())):
                stats[stat] = value
        shown = [_SAVE.or_none(each) for each in tidy(card.stats.get("sv")).split("/")]  # the better is the front's
        save = min([armour.save_of(carried.skills), *filter(None, shown)])
        cells = {"name": card.name, "save": save, **self._profile(card, stats, sorter)}
        cells["cost"] = columns(Fighter)["cost"].cell.or_none(card.stats.get("cost"))

        carried.skills = [name for name in armour.in_effect(carried.skills) if name not in _ONLY_A_SAVE]
        carried.weapons = self._best_first(cells, carried)
        return cells | self.kit_cells(card.name, carried)

    def _sort_card(self, card: Card, where: str) -> Sorter:
        sorter = Sorter(self.catalogue, self.findings, card.name, (card.type, card.gang_type))
        shown = [weapon for each in card.weapons for weapon in self._shown(each, sorter)]
        sorter.kit.weapons += datasheets.named_apart(shown)
        on_card = {self.catalogue.identify(each.name)[0].name for each in card.weapons}
        for typed, quantity in card.gear:
            count = _QUANTITY.or_none(quantity)
            weapons = sorter.weapons_in(typed, 1 if count is None else count)
            if weapons and count is None:
                self.findings.problems.append(f"{where}, qty of {weapons[0].name}: {_QUANTITY.refuse(quantity)}")
            sorter.kit.weapons += [weapon for weapon in weapons if weapon.name not in on_card]
        for typed in card.skills:
            sorter.add_skill(typed)
        for typed in card.injuries:
            if self.catalogue.identify(typed)[0].name in INJURIES:
                sorter.add_skill(typed)
            else:
                self.findings.note(
                    f'{card.name}: the injury "{excerpt(typed)}" is not applied.', Rank.LEFT_OUT, card.name
                )
        return self.finished(sorter, as_shown=bool(card.weapons))

    def _shown(self, weapon: CardWeapon, sorter: Sorter) -> list[Any]:
        """A card's weapon by its own figures, as often as it is carried. A gun is passed over."""
        row = datasheets.melee_row(weapon, "Sidearm")
        if row is None:
            if any(key(each.get("str")).startswith("s") and not each.get("rng l") for each in weapon.profiles):
                sorter.note(f'"{excerpt(weapon.name)}" has neither Melee nor Sidearm, so it is passed over as a gun.')
            return [] if weapon.profiles else sorter.weapons_in(weapon.name, weapon.count)
        cells: Cells = {"name": row["name"], "S": row.get("str"), "AP": row.get("ap"), "D": row.get("d")}
        cells |= datasheets.in_base_contact(row)
        ours = self.weapon_named(row["name"])
        cells["cost"] = columns(Weapon)["cost"].cell.or_none(weapon.cost or getattr(ours, "cost", None))
        for fitted in (*weapon.fitted, weapon.name):
            item, *fittings = self.catalogue.identify(fitted)
            cells["traits"] += item.traits
            if fitted != weapon.name and not item.traits:
                sorter.add_skill(fitted)
            sorter.kit.skills += [each.name for each in fittings if each.name == "Suspensor"]
        made = self.card_weapon(sorter.owner, cells)
        return [made] * min(weapon.count, 2) if made else []

    def _profile(self, card: Card, shown: dict[str, int], sorter: Sorter) -> dict[str, int]:
        stats = shown | {"I": shown["I"] or 6}
        if card.bare_stats:
            stats["I"] += "Heavy carapace" in sorter.kit.skills
            for injury in (INJURIES[name] for name in sorter.injuries):
                if injury["stat"] in stats:
                    stats[injury["stat"]] += int(injury["change"])
        elif "Heavy carapace" in sorter.kit.skills:
            sorter.note("its I is taken as shown, with the heavy carapace's penalty in it.")
        stats |= {stat: min(max(stats[stat], low), high) for stat, (low, high) in _RANGES.items() if stat in stats}
        if changed := [f"{stat} {shown[stat]} to {stats[stat]}" for stat in stats if stats[stat] != shown[stat]]:
            sorter.note(f"injuries, armour or a stat's range change {' and '.join(changed)}.")
        return stats

    def _best_first(self, cells: Cells, carried: Kit) -> list[Any]:
        """A gang file's order means nothing. The weapons not chosen follow, unless one would then be used."""
        weapons = sorted((each for each in carried.weapons if not each.shoots_only), key=lambda each: each.sidearm)
        packs = [each for each in weapons if "Power Pack" in each.traits][:2]
        weapons = [each for each in weapons if "Power Pack" not in each.traits]
        stats = {stat: cells[stat] for stat in (*datasheets.STATS, "save")}
        try:
            fighter = PLAIN.replace(**stats, skills=[name for name in _ACTING if name in carried.skills])
        except MeleeError:  # the check of its cells reports this
            return []
        hand = self.chooser.pair(fighter, weapons, _uses_both)
        blades = [each for each in weapons if not each.sidearm]
        pistol_put_away = len(hand) == 1 and hand[0].sidearm and bool(blades)  # a lone pistol is no pair
        if pistol_put_away:
            hand = self.chooser.pair(fighter, blades, _uses_both)
        spare = list((Counter(weapons) - Counter(hand)).elements())
        if pistol_put_away:
            unused = ", ".join(each.name for each in spare)
            text = f"{cells['name']} needs both hands for its {hand[0].name}, and does not use: {unused}."
            self.findings.note(text, Rank.ASSUMED, cells["name"])
        elif spare:
            self.note_choice(cells["name"], (*hand, *packs), [each.name for each in spare], self.chooser.spent)
        elif list(hand) != weapons:
            text = f"{cells['name']} leads with its {hand[0].name}, as best against a plain specialist."
            self.findings.note(text, Rank.ASSUMED, cells["name"])
        if dataclasses.replace(fighter, weapons=(*hand, *spare)).in_hand != hand:
            spare = []
        return [*hand, *packs, *spare][: self.slots.most]


def _uses_both(fighter: Fighter) -> bool:
    """Whether it has two weapons in hand, with any lone Sidearm second."""
    return len(fighter.in_hand) == 2 and fighter.in_hand[0].sidearm <= fighter.in_hand[1].sidearm
