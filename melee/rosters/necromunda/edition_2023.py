"""How Necromunda 2023 reads a table's row and a gang tool's card."""

import dataclasses
from collections import Counter
from functools import cached_property
from typing import Any, ClassVar

from melee.engine.errors import MeleeError
from melee.games.necromunda import kit, names
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.trials import PLAIN
from melee.model.cells import Target, excerpt, key, tidy
from melee.model.profiles import columns
from melee.rosters.best_weapons import Chooser
from melee.rosters.fighter_cards import Card, CardWeapon
from melee.rosters.necromunda import datasheets
from melee.rosters.necromunda.both_editions import EitherEdition, Hired
from melee.rosters.necromunda.items import INJURIES, TYPES, Catalogue, Sorter
from melee.rosters.reading import Cells, Kit
from melee.rosters.roster import Findings, Rank

# How Necromunda reads a table's row, which may give only a type and its kit.


_SAVE = Target(optional=True)


class RowReading(EitherEdition):
    keeps_guns = True
    catalogue_type = Catalogue
    types: ClassVar = {name: row["house"] for name, row in TYPES.items()}
    profile = datasheets.STATS
    price = staticmethod(kit.price)

    def complete(self, cells: Cells, sorter: Sorter, hired: Hired) -> None:
        self._put_save(cells, sorter.owner, sorter.kit.skills)
        self._put_cost(cells, sorter, hired)
        sorter.kit.skills = names.in_effect(sorter.kit.skills)

    def check_rows(self, rows: list[Cells]) -> None:
        """A spreadsheet may drop every plus, but not those of one column alone."""
        ws, initiative = ([text for row in rows if (text := tidy(row.get(stat)))] for stat in ("WS", "I"))
        if initiative and ws and all("+" in text for text in ws) and not any("+" in text for text in initiative):
            raise MeleeError(
                'WS has a plus and I has none, as in the 2026 edition. Give the game "necromunda-2026", as in --game '
                "necromunda-2026. If it is a gang of 2017 to 2023, type I with its plus, such as 4+."
            )

    def weapon_rows(self, rows: list[tuple[str, Cells]]) -> list[tuple[str, Cells]]:
        """A row may give ranges, as the book does. Each gun is marked Ranged."""
        read = []
        for where, row in rows:
            typed = {header: row[header] for header in row if header in columns(Weapon) and header != "traits"}
            cells = datasheets.in_base_contact(row) | typed
            if "traits" not in row and not cells["traits"]:
                del cells["traits"]
            read.append((where, cells))
        for place in datasheets.guns([row for _, row in rows]):
            read[place][1].setdefault("traits", []).append("Ranged")
        return read

    def _put_save(self, cells: Cells, name: str, items: list[str]) -> None:
        """An empty save is that of the armour. A typed one stands."""
        worn = names.save_of(items)
        if not tidy(cells.get("save")):
            cells["save"] = worn
        elif (typed := _SAVE.or_none(cells["save"])) and worn < typed:
            text = f"{name}'s save is {_SAVE.show(typed)} as typed, though its armour gives {_SAVE.show(worn)}."
            self.findings.note(f"{text} Leave the save empty to have it worked out.", Rank.LEFT_OUT, name)

    def note_kit(self, fighter: Any, chosen: bool) -> None:
        super().note_kit(fighter, chosen)
        for gun in (each for each in fighter.weapons if each.shoots_only and not Fighter.is_gun(each.name)):
            text = f'"{gun.name}" is passed over as a gun. If it serves in close combat, give it Melee or Sidearm.'
            self.findings.note(text, Rank.ASSUMED, gun.name)


# How Necromunda reads a gang tool's card.


_ACTING = (*names.SKILLS, *names.RARE_SKILLS)
_ONLY_A_SAVE = set(names.ARMOUR) - {"Armourweave", "Reflec shroud"}
_RANGES = {"WS": (2, 6), "I": (2, 6), "S": (1, 99), "T": (1, 99), "M": (0, 99), "Wil": (2, 12)}


class GangReading(RowReading):
    @cached_property
    def chooser(self) -> Chooser:
        return Chooser(PLAIN, also_modelled=names.RARE_SKILLS)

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
        save = min([names.save_of(carried.skills), *filter(None, shown)])
        cells = {"name": card.name, "save": save, **self._profile(card, stats, sorter)}
        cells["cost"] = columns(Fighter)["cost"].cell.or_none(card.stats.get("cost"))

        carried.skills = [name for name in names.in_effect(carried.skills) if name not in _ONLY_A_SAVE]
        carried.weapons = self._best_first(cells, carried)
        return cells | self.kit_cells(card.name, carried)

    def _shown(self, weapon: CardWeapon, sorter: Sorter) -> list[Any]:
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
