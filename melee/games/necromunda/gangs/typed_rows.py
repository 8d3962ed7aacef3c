"""How Necromunda reads a table's row, which may give only a type and its kit."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import Any

from melee.engine.errors import MeleeError, either, unknown
from melee.games.cells import Target, excerpt, split, tidy
from melee.games.necromunda import armour, fighter_types, kit
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.gangs import datasheets
from melee.games.necromunda.gangs.items import Catalogue, kind_of
from melee.games.necromunda.gangs.sorting import Sorter
from melee.games.notes import Rank, quoted
from melee.games.profiles import columns
from melee.games.reading import GEAR, Cells, Reading

_SAVE = Target(optional=True)


class RowReading(Reading):
    keeps_guns = True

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
        carried.skills = armour.in_effect(carried.skills)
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
        worn = armour.save_of(items)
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
