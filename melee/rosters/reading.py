"""How a game turns what people bring, a table's row or a gang tool's card, into the cells of its own columns."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.model import house_traits
from melee.model.cells import MOST_NAMES, Name, Names, excerpt, key, split, tidy
from melee.model.profiles import Armoury, Carried, Weapon, columns
from melee.rosters.fighter_cards import Card, numbered
from melee.rosters.roster import Findings, Rank, quoted

if TYPE_CHECKING:
    from melee.model.ruleset import Game

GEAR = "gear"
"""In a row's cells, the items from any column of wargear, armour or other weapons."""
Cells = dict[str, Any]
_LONG_FILE = 100


@dataclass
class Kit:
    """What a fighter carries, sorted."""

    weapons: list[Any] = field(default_factory=list)
    skills: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """Gear that we don't know. It may be a weapon."""


class Reading:
    """This reads the tables of any game. A game adds its own names, and the gang tools' files that it can use."""

    keeps_guns = False
    """Whether a fighter may list a gun, since its `in_hand` passes over it."""
    types: ClassVar[Mapping[str, str]] = {}
    """The house of each type that `build_fighter` takes, by the type's name."""

    def __init__(self, game: "Game", armoury: Armoury, findings: Findings) -> None:
        self.game, self.armoury, self.findings = game, armoury, findings
        own = columns(game.fighter)
        self.carried = next((each for each in own.values() if isinstance(each.cell, Carried)), None)
        self.slots = game.fighter.carried()
        self.skills: Names = own["skills"].cell  # type: ignore[assignment]
        self._unknown_gear: dict[str, list[str]] = {}

    # Tables

    def worked_out(self, headers: Collection[str]) -> Collection[str]:
        """The required columns that a table of fighters may lack, when it has these."""
        return [self.carried.header] if self.carried and GEAR in headers else []

    def check_rows(self, rows: list[Cells]) -> None:
        """Raise a `MeleeError` if a table of fighters is of another game."""

    def weapon_rows(self, rows: list[tuple[str, Cells]]) -> list[tuple[str, Cells]]:
        """A table of weapons, with only the game's own columns."""
        return rows

    def weapon_named(self, name: str) -> Weapon | None:
        return self.armoury.get(name)

    def is_gun(self, name: str) -> bool:
        weapon = self.weapon_named(name)
        return weapon.shoots_only if weapon else self.game.fighter.is_gun(name)

    def row_of_list(self, items: list[str]) -> Cells | None:
        """The row for a line that is only a fighter's type and kit, if it is one."""
        return None

    def row(self, cells: Cells) -> Cells:
        """A row of fighters with each item in its right column. The weapons are a list of names or of weapons."""
        cells, name = dict(cells), tidy(cells.get("name"))
        listed = cells.get(self.carried.header, []) if self.carried else []
        kit = self.kit(name, listed, split(cells.pop(GEAR, None)), split(cells.get("skills")))
        return cells | self.kit_cells(name, kit)

    def kit(self, owner: str, listed: list[Any], gear: list[str], skills: list[str]) -> Kit:
        """`listed` is what stands in the column of weapons. A name there that we don't know is left for the check."""
        weapons = [self.armoury.get(each, each) if isinstance(each, str) else each for each in listed]
        kit = Kit([each for each in weapons if not (isinstance(each, str) and self.game.fighter.is_gun(each))])
        kit.skills = [name for name in skills if name not in self.armoury]
        for name in gear:
            if name not in self.armoury and not self.game.fighter.is_gun(name):
                self.add_gear(kit, name)
        self.add_weapons(owner, kit, [self.armoury[name] for name in (*gear, *skills) if name in self.armoury])
        return kit

    def add_gear(self, kit: Kit, name: str) -> None:
        """Anything but a weapon."""
        kit.skills.append(_as_name(name))
        if not self.skills.knows_spelling(name):
            kit.unknown.append(_as_name(name))

    def add_weapons(self, owner: str, kit: Kit, more: Iterable[Any]) -> None:
        """Weapons from another column. One that is listed in both columns is carried once."""
        listed = Counter(key(getattr(each, "name", each)) for each in kit.weapons)
        spare = []
        for weapon in more:
            if listed[key(weapon.name)]:
                listed[key(weapon.name)] -= 1
            elif len(kit.weapons) < self.slots.most:
                kit.weapons.append(weapon)
            elif not weapon.shoots_only:
                spare.append(weapon.name)
        if spare:
            self.note_unused(owner, spare)

    def kit_cells(self, owner: str, kit: Kit) -> Cells:
        skills = list(dict.fromkeys(map(_as_name, kit.skills)))
        if len(skills) > MOST_NAMES:
            skills.sort(key=lambda name: name not in self.game.built_in)
            left = quoted(map(excerpt, skills[MOST_NAMES : MOST_NAMES + 10]))
            text = f"{owner} has more than {MOST_NAMES} skills and items. Those past that are left out, such as {left}."
            self.findings.note(text, Rank.LEFT_OUT, owner)
        cells: Cells = {"skills": skills[:MOST_NAMES]}
        if self.carried:
            blades = [each for each in kit.weapons if isinstance(each, str) or not each.shoots_only]
            has_room = self.keeps_guns and len(kit.weapons) <= self.slots.most
            needs_one = not blades and self.slots.least
            cells[self.carried.header] = kit.weapons if has_room or needs_one else blades
            self._unknown_gear[key(owner)] = [name for name in kit.unknown if not self.is_house_skill(name)]
            self.findings.explained.update((owner, name) for name in kit.unknown)
        return cells

    def is_house_skill(self, name: str) -> bool:
        return (self.game.name, key(name)) in house_traits.skills

    # Gang tools' files

    def cards_in_json(self, export: object) -> list[Card]:
        raise MeleeError(f"{self.game.name} has no gang export of this kind. Use a CSV file or a workbook.")

    def cards_on_page(self, page: str) -> list[Card]:
        raise MeleeError(f"It is a web page, and we read none for {self.game.name}. Use a CSV file or a workbook.")

    def check_cards(self, cards: list[Card]) -> None:
        """Raise a `MeleeError` if they are of another game."""
        raise MeleeError(f"We read no roster of this kind for {self.game.name}. Use a CSV file or a workbook.")

    def cannot_fight(self, card: Card) -> str:
        """Why a fighter is left out, if it is."""
        return "is dead" if card.dead else ""

    def has_bad_stats(self, card: Card) -> bool:
        """Whether it will be refused whatever its kit."""
        return False

    def card_row(self, card: Card, where: str) -> Cells | None:
        """None if it has a problem, which is then among the findings."""
        raise NotImplementedError

    def card_rows(self, cards: list[Card]) -> list[tuple[str, Cells]]:
        """Each fighter that can fight, with its place in the file."""
        limits.check(len(cards), limits.ROWS, "fighters", "Split the gang.")
        self.check_cards(cards)
        fit = {}
        for place, card in enumerate(cards, 1):
            card.check_size()
            if reason := self.cannot_fight(card):
                self.findings.note(f"{excerpt(_name(card, place))} {reason}, and is left out.", Rank.ASIDE)
            else:
                fit[place] = card
        if len(fit) > _LONG_FILE:  # sorting kit is slow, and would be in vain
            fit = {place: card for place, card in fit.items() if self.has_bad_stats(card)} or fit
        rows = []
        names = numbered([_name(card, place) for place, card in fit.items()])
        for (place, card), name in zip(fit.items(), names, strict=True):
            if card.name and name != card.name:
                text = f'Another fighter is called "{card.name}", so this one is "{name}".'
                self.findings.note(text, Rank.ASIDE, name)
            card.name = name
            if cells := self.card_row(card, f"fighter {place} ({excerpt(name)})"):
                rows.append((f"fighter {place}", cells))
        return rows

    def card_weapon(self, owner: str, cells: Mapping[str, object]) -> Weapon | None:
        """A weapon from its card's figures. If they can't be read it is ours of that name, if we have one."""
        try:
            return self.game.fighter.weapon_type.typed(cells)
        except MeleeError as error:
            name = excerpt(cells["name"])
            instead = "uses our profile" if name in self.armoury else "fights without it"
            text = f"{owner}'s \"{name}\" can't be read, so {owner} {instead}. {error}"
            self.findings.note(text, Rank.LOST_WEAPON, owner)
            return self.armoury.get(name)

    # Once a fighter is made

    def note_kit(self, fighter: Any, chosen: bool) -> None:
        """Say what it carries and does not use. Its weapons were `chosen` by us, or else listed by the user."""
        name = fighter.name
        if unknown := self._unknown_gear.get(key(name)):
            armed = any(not weapon.shoots_only for weapon in fighter.weapons)
            start = f"{name} fights without {quoted(unknown)}, which we don't know."
            if not armed:
                start = f"{name} fights unarmed, as we don't know {quoted(unknown)}."
            headers = ", ".join(columns(fighter.weapon_type))
            advice = f"If that is a weapon, add it to a weapons.csv beside this file, under: {headers}."
            offer = self.findings.offer(unknown[0], (*self.armoury, *self.skills.known))
            self.findings.note(f"{start} {advice}{offer}", Rank.LEFT_OUT if armed else Rank.LOST_WEAPON, name)
        spare = Counter(each.name for each in fighter.weapons if not each.shoots_only)
        spare -= Counter(each.name for each in fighter.in_play)
        if spare and not chosen:
            self.note_unused(name, spare.elements())

    def note_choice(self, owner: str, held: Iterable[Weapon], spare: Iterable[str], untried: bool) -> None:
        why = "as the file has too many fighters to try" if untried else "as best against a plain specialist"
        used = " and ".join(each.name for each in held)
        self.findings.note(
            f"{owner} fights with {used}, {why}, and does not use: {', '.join(spare)}.", Rank.ASSUMED, owner
        )

    def note_unused(self, owner: str, spare: Iterable[str]) -> None:
        text = f"{owner} has no hand for, and does not use: {', '.join(spare)}. List first the weapons to fight with."
        self.findings.note(text, Rank.LEFT_OUT, owner)


def _as_name(text: str) -> str:
    """Text that can't be a name, such as a long remark, is cut short."""
    return Name().or_none(text) or excerpt(text)


def _name(card: Card, place: int) -> str:
    return card.name or card.type or f"Fighter {place}"
