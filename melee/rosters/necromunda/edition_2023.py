"""How Necromunda 2023 reads a table's row and a gang tool's card."""

import dataclasses
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import Any, ClassVar

from melee.engine.errors import MeleeError, either, unknown
from melee.games.necromunda import kit, names
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.trials import PLAIN
from melee.model.cells import Target, Whole, excerpt, key, split, tidy
from melee.model.profiles import columns
from melee.rosters.best_weapons import Chooser
from melee.rosters.fighter_cards import Card, CardWeapon
from melee.rosters.necromunda import datasheets, tools
from melee.rosters.necromunda import items as fighter_types
from melee.rosters.necromunda.items import INJURIES, Catalogue, Sorter, kind_of
from melee.rosters.reading import GEAR, Cells, Kit, Reading
from melee.rosters.roster import Findings, Rank, quoted

# How Necromunda reads a table's row, which may give only a type and its kit.


_SAVE = Target(optional=True)


class RowReading(Reading):
    keeps_guns = True
    types: ClassVar = {name: row["house"] for name, row in fighter_types.TYPES.items()}

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.armoury)

    @cached_property
    def _hired(self) -> Counter[str]:
        """How many of each type have had no name of their own."""
        return Counter()

    def worked_out(self, headers: Collection[str]) -> Collection[str]:
        if "type" in headers or (GEAR in headers and not set(datasheets.STATS) & set(headers)):
            return columns(Fighter)
        return ["weapons", "save"] if GEAR in headers else []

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

    def weapon_named(self, name: str) -> Weapon | None:
        return self.armoury.get(self.catalogue.named(name) or "")

    def row_of_list(self, items: list[str]) -> Cells | None:
        """The type is first, or follows the fighter's name."""
        for place in (1, 0):
            if items[place:] and fighter_types.matching(items[place]):
                return {"name": items[0] if place else None, "type": items[place], GEAR: items[place + 1 :]}
        return None

    def row(self, cells: Cells) -> Cells:
        cells = dict(cells)
        gear, typed = split(cells.pop(GEAR, None)), ", ".join(split(cells.pop("type", None)))
        blank = [stat for stat in datasheets.STATS if not tidy(cells.get(stat))]
        if not typed and len(blank) == len(datasheets.STATS):
            if gear and fighter_types.matching(gear[0]):
                typed = gear.pop(0)
            elif fighter_types.matching(next(iter(split(cells.get("name"))), "")):
                typed = tidy(cells.pop("name"))
        hired = self._hire(cells, typed, gear) if typed and blank else None

        name = tidy(cells.get("name"))
        sorter = self._sort(name, cells.get("weapons", []), gear, split(cells.get("skills")), hired)
        carried = sorter.kit
        self._put_save(cells, name, carried.skills)
        if hired and not tidy(cells.get("cost")):
            cells["cost"] = self._cost(name, int(hired["cost"]), sorter)
        if sorter.injuries:
            sorter.note(f"its stats are taken as typed, with {quoted(sorter.injuries)} in them.")
        carried.skills = names.in_effect(carried.skills)
        return dict.fromkeys(("name", *datasheets.STATS)) | cells | self.kit_cells(name, carried)

    def _hire(self, cells: Cells, typed: str, gear: list[str]) -> dict[str, str]:
        """Fill a row's empty stats from its type. Any kit that follows the type joins the gear."""
        typed, *more = split(typed) or [typed]
        gear[:0] = more
        found = fighter_types.matching(typed)
        if not found:
            raise MeleeError(f"{unknown('fighter type', excerpt(typed), fighter_types.TYPES)} Or type all its stats.")
        if found[1:]:
            raise MeleeError(f'"{typed}" may be {either(found)}. Type one of these.')
        hired = fighter_types.TYPES[found[0]]
        cells |= {stat: hired[stat] for stat in fighter_types.STATS if stat != "cost" and not tidy(cells.get(stat))}
        if not tidy(cells.get("name")):
            self._hired[found[0]] += 1
            cells["name"] = found[0] if self._hired[found[0]] == 1 else f"{found[0]} ({self._hired[found[0]]})"
        return hired

    def _sort(self, owner: str, listed: list[Any], gear: list[str], skills: list[str], hired: Any) -> Sorter:
        sorter = Sorter(self.catalogue, self.findings, owner, [hired["type"], hired["house"]] if hired else [])
        for each in listed:
            if isinstance(each, str) and all(self._is_sure(item) for item in self.catalogue.identify(each)):
                sorter.kit.weapons += sorter.weapons_in(each)
            else:
                sorter.kit.weapons.append(each)
        more = [weapon for name in gear for weapon in sorter.weapons_in(name)]
        for name in skills:
            if self.is_house_skill(name) or self.skills.knows(name):
                sorter.kit.skills.append(name)
            elif name in self.armoury:
                more.append(self.armoury[name])
            else:
                sorter.add_skill(name, exactly=True)
        self.add_weapons(owner, sorter.kit, more)
        return self.finished(sorter)

    @staticmethod
    def _is_sure(item: Any) -> bool:
        """A table's weapon is never guessed at, as its owner can put the name right."""
        return bool(item.known and not item.assumed)

    def finished(self, sorter: Sorter, as_shown: bool = False) -> Sorter:
        sorter.finish(as_shown)
        typed, sorter.kit.unknown = sorter.kit.unknown, []
        for name in typed:
            self.add_gear(sorter.kit, name)
        return sorter

    def _put_save(self, cells: Cells, name: str, items: list[str]) -> None:
        """An empty save is that of the armour. A typed one stands."""
        worn = names.save_of(items)
        if not tidy(cells.get("save")):
            cells["save"] = worn
        elif (typed := _SAVE.or_none(cells["save"])) and worn < typed:
            text = f"{name}'s save is {_SAVE.show(typed)} as typed, though its armour gives {_SAVE.show(worn)}."
            self.findings.note(f"{text} Leave the save empty to have it worked out.", Rank.LEFT_OUT, name)

    def _cost(self, name: str, base: int, sorter: Sorter) -> int | None:
        items = [*sorter.kit.weapons, *sorter.kit.skills, *sorter.passed_over]
        unknown_gear = [each for each in sorter.kit.unknown if not self.is_house_skill(each)]
        unpriced = [getattr(each, "name", each) for each in items if each in unknown_gear or kit.price([each]) is None]
        unpriced += [each for each in sorter.passed_over if kit.price([each]) == 0 and kind_of(each) != "rule"]
        if unpriced:
            text = f"{name} has no cost, as we have no price for {quoted(unpriced)}. Type it in a column called cost."
            self.findings.note(text, Rank.ASIDE, name)
            return None
        return base + (kit.price(items) or 0)

    def note_kit(self, fighter: Any, chosen: bool) -> None:
        super().note_kit(fighter, chosen)
        for gun in (each for each in fighter.weapons if each.shoots_only and not Fighter.is_gun(each.name)):
            text = f'"{gun.name}" is passed over as a gun. If it serves in close combat, give it Melee or Sidearm.'
            self.findings.note(text, Rank.ASSUMED, gun.name)


# How Necromunda reads a gang tool's card.


_QUANTITY = Whole(0, 99, none=1)
_ACTING = (*names.SKILLS, *names.RARE_SKILLS)
_ONLY_A_SAVE = set(names.ARMOUR) - {"Armourweave", "Reflec shroud"}
_RANGES = {"WS": (2, 6), "I": (2, 6), "S": (1, 99), "T": (1, 99), "M": (0, 99), "Wil": (2, 12)}


class GangReading(RowReading):
    @cached_property
    def chooser(self) -> Chooser:
        return Chooser(PLAIN, also_modelled=names.RARE_SKILLS)

    def cards_in_json(self, export: object) -> list[Card]:
        return tools.read_export(export)

    def cards_on_page(self, page: str) -> list[Card]:
        return tools.read_page(page)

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
        save = min([names.save_of(carried.skills), *filter(None, shown)])
        cells = {"name": card.name, "save": save, **self._profile(card, stats, sorter)}
        cells["cost"] = columns(Fighter)["cost"].cell.or_none(card.stats.get("cost"))

        carried.skills = [name for name in names.in_effect(carried.skills) if name not in _ONLY_A_SAVE]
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
