"""What both editions share in reading a table's row, which may give only a type and its kit, and a gang tool's card."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar

from melee.engine.errors import MeleeError, either, unknown
from melee.model.cells import Whole, excerpt, split, tidy
from melee.model.profiles import Weapon, columns
from melee.rosters.fighter_cards import Card, CardWeapon
from melee.rosters.necromunda import datasheets, tools
from melee.rosters.necromunda.items import INJURIES, Catalogue, Sorter, matching
from melee.rosters.reading import GEAR, Cells, Reading
from melee.rosters.roster import Rank, quoted

Hired = Mapping[str, str] | None
"""The row of a fighter's type, if its stats are taken from that."""
_QUANTITY = Whole(0, 99, none=1)


class EitherEdition(Reading):
    """An edition gives its catalogue, and the first three methods."""

    catalogue_type: ClassVar[type[Catalogue]]
    profile: ClassVar[tuple[str, ...]]
    """The stats that a fighter must have, typed or from its type."""

    def price(self, items: Iterable[Any]) -> int | None:
        """Of some weapons, and gear by name. None if we lack any of the prices."""
        raise NotImplementedError

    def complete(self, cells: Cells, sorter: Sorter, hired: Hired) -> None:
        """Put in a row's cells and kit what follows from the rest, such as its cost."""
        raise NotImplementedError

    def _shown(self, weapon: CardWeapon, sorter: Sorter) -> list[Any]:
        """A card's weapon by its own figures, as often as it is carried. A gun is passed over."""
        raise NotImplementedError

    @cached_property
    def catalogue(self) -> Catalogue:
        return self.catalogue_type(self.armoury)

    def matching(self, typed: str) -> list[str]:
        return matching(typed, self.catalogue.types)

    # Tables

    @cached_property
    def _hired(self) -> Counter[str]:
        """How many of each type have had no name of their own."""
        return Counter()

    def worked_out(self, headers: Collection[str]) -> Collection[str]:
        if "type" in headers or (GEAR in headers and not set(datasheets.STATS) & set(headers)):
            return columns(self.game.fighter)
        return ["weapons", "save"] if GEAR in headers else []

    def weapon_named(self, name: str) -> Weapon | None:
        return self.armoury.get(self.catalogue.named(name) or "")

    def row_of_list(self, items: list[str]) -> Cells | None:
        """The type is first, or follows the fighter's name."""
        for place in (1, 0):
            if items[place:] and self.matching(items[place]):
                return {"name": items[0] if place else None, "type": items[place], GEAR: items[place + 1 :]}
        return None

    def row(self, cells: Cells) -> Cells:
        cells = dict(cells)
        gear, typed = split(cells.pop(GEAR, None)), ", ".join(split(cells.pop("type", None)))
        blank = [stat for stat in self.profile if not tidy(cells.get(stat))]
        if not typed and len(blank) == len(self.profile):
            if gear and self.matching(gear[0]):
                typed = gear.pop(0)
            elif self.matching(next(iter(split(cells.get("name"))), "")):
                typed = tidy(cells.pop("name"))
        hired = self._hire(cells, typed, gear) if typed and blank else None

        name = tidy(cells.get("name"))
        sorter = self._sort(name, cells.get("weapons", []), gear, split(cells.get("skills")), hired)
        self.complete(cells, sorter, hired)
        if sorter.injuries:
            sorter.note(f"its stats are taken as typed, with {quoted(sorter.injuries)} in them.")
        return dict.fromkeys(("name", *self.profile)) | cells | self.kit_cells(name, sorter.kit)

    def _hire(self, cells: Cells, typed: str, gear: list[str]) -> Hired:
        """Fill a row's empty stats from its type. Any kit that follows the type joins the gear."""
        typed, *more = split(typed) or [typed]
        gear[:0] = more
        found = self.matching(typed)
        if not found:
            raise MeleeError(f"{unknown('fighter type', excerpt(typed), self.catalogue.types)} Or type all its stats.")
        if found[1:]:
            raise MeleeError(f'"{typed}" may be {either(found)}. Type one of these.')
        hired = self.catalogue.types[found[0]]
        cells |= {stat: hired[stat] for stat in (*self.profile, "M", "Wil") if not tidy(cells.get(stat))}
        if not tidy(cells.get("name")):
            self._hired[found[0]] += 1
            cells["name"] = found[0] if self._hired[found[0]] == 1 else f"{found[0]} ({self._hired[found[0]]})"
        return hired

    def _sort(self, owner: str, listed: list[Any], gear: list[str], skills: list[str], hired: Hired) -> Sorter:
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

    def _put_cost(self, cells: Cells, sorter: Sorter, hired: Hired) -> None:
        """An empty cost is that of the type and the kit."""
        if not hired or tidy(cells.get("cost")):
            return
        name = sorter.owner
        items = [*sorter.kit.weapons, *sorter.kit.skills, *sorter.passed_over]
        unknown_gear = [each for each in sorter.kit.unknown if not self.is_house_skill(each)]
        unpriced = [getattr(each, "name", each) for each in items if each in unknown_gear or self.price([each]) is None]
        unpriced += [
            each for each in sorter.passed_over if self.price([each]) == 0 and self.catalogue.kind_of(each) != "rule"
        ]
        if unpriced:
            text = f"{name} has no cost, as we have no price for {quoted(unpriced)}. Type it in a column called cost."
            self.findings.note(text, Rank.ASIDE, name)
        else:
            cells["cost"] = int(hired["cost"]) + (self.price(items) or 0)

    # Gang tools' files

    def cards_in_json(self, export: object) -> list[Card]:
        return tools.read_export(export)

    def cards_on_page(self, page: str) -> list[Card]:
        return tools.read_page(page)

    def check_cards(self, cards: list[Card]) -> None:
        datasheets.check_edition(cards, self.game.name)

    def cannot_fight(self, card: Card) -> str:
        return super().cannot_fight(card) or datasheets.missing_stats(card)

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
