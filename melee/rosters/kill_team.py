"""How Kill Team reads an operative from a BattleScribe or New Recruit roster."""

import re
from functools import cached_property
from typing import Any

from melee.engine.errors import MeleeError
from melee.model.cells import Names, excerpt, key, split, tidy
from melee.model.profiles import columns
from melee.rosters.best_weapons import Chooser
from melee.rosters.fighter_cards import Card
from melee.rosters.reading import Cells, Kit, Reading
from melee.rosters.roster import Rank, quoted

_MELEE, _RANGED = "⚔", "⌖"
_FOR_SHOOTING = re.compile(r"\b(range|rng) ?[0-9]")
_MOSTLY_GUNS = re.compile(r"\b(blast|heavy|hot|limited|piercing|saturate|seek|silent|torrent)\b")
_A_GUN = re.compile(
    r"gun|pistol|rifle|carbine|cannon|bolter|blaster|launcher|flamer|melta|grenade|revolver|stubber|bow\b|blunderbuss"
)
_OF_A_FIGHT = re.compile(
    r"fight|fought|retaliat|melee|strike|block|damage|dmg|wound|incapacitat|injur|attack dic|weapon|control range|"
    r"hit stat|atk|re-?roll|success",
    re.IGNORECASE,
)
_OF_OTHER_THINGS = re.compile(r"shoot|mov|dash|reposition|marker|mission|objective|apl|order|ploy|cover|climb", re.I)
"""A rule can't change a fight if its text has one of these words, and none of those."""
_MOST_NAMED = 8
_SAVE_A_ROSTER = "For Kill Team, save a BattleScribe or New Recruit roster as .rosz, or use a CSV file."


class RosterReading(Reading):
    @cached_property
    def plain(self) -> Any:
        """The specialist against which an operative's weapons are tried."""
        fighter: Any = self.game.fighter
        blade = fighter.weapon_type(name="Blade", A=5, WS=3, normal=4, critical=5)
        return fighter(name="Plain specialist", W=12, weapons=(blade,))

    @cached_property
    def chooser(self) -> Chooser:
        return Chooser(self.plain)

    def cards_in_json(self, export: object) -> list[Card]:
        raise MeleeError(f'It is JSON, but has no "roster" as New Recruit\'s has. {_SAVE_A_ROSTER}')

    def cards_on_page(self, page: str) -> list[Card]:
        raise MeleeError(f"It is a web page. {_SAVE_A_ROSTER}")

    def check_cards(self, cards: list[Card]) -> None:
        profiles = [profile for card in cards for weapon in card.weapons for profile in weapon.profiles]
        if any("wil" in card.stats for card in cards):
            raise MeleeError('It is a Necromunda gang. Give the game "necromunda".')
        if profiles and not any("atk" in each and "dmg" in each for each in profiles):
            named = f'It is a roster of "{excerpt(cards[0].system)}". ' if cards[0].system else ""
            raise MeleeError(f"{named}Its weapons have no ATK and DMG, so it is not of Kill Team's 2024 edition.")

    def card_rows(self, cards: list[Card]) -> list[tuple[str, Cells]]:
        if rules := cards[0].team_rules:
            more = f" and {len(rules) - _MOST_NAMED} more" if len(rules) > _MOST_NAMED else ""
            named = quoted(map(excerpt, rules[:_MOST_NAMED]))
            advice = "If one changes a weapon, type that operative in a CSV file."
            self.findings.note(
                f"The team's rules and equipment are not applied: {named}{more}. {advice}", Rank.LEFT_OUT
            )
        return super().card_rows(cards)

    def cannot_fight(self, card: Card) -> str:
        return "" if _melee_rows(card) else "has no melee weapon"

    def card_row(self, card: Card, where: str) -> Cells | None:
        made = [
            self.card_weapon(card.name, _weapon_cells(row, self.game.fighter.weapon_type)) for row in _melee_rows(card)
        ]
        weapons = [weapon for weapon in dict.fromkeys(made) if weapon]
        if not weapons:
            self.findings.note(f"{card.name} has no weapon that we can read, and is left out.", Rank.LOST_WEAPON)
            return None
        cells = {"name": card.name, "W": card.stats.get("wounds", card.stats.get("w"))}
        if move := re.match(r"[0-9]{1,2}(?![0-9])", key(card.stats.get("move", card.stats.get("m")))):
            cells["M"] = move[0]  # only a charge needs it, so a Move that is no number is passed over
        try:
            best = self.chooser.single(self.plain.replace(**cells), weapons)
        except MeleeError:  # the check of its cells reports this
            best = weapons[0]
        if spare := [each.name for each in weapons if each != best]:
            self.note_choice(card.name, [best], spare, self.chooser.spent)
        carried = [*card.skills, *(name for name, _ in card.gear)]
        abilities = [name for name in carried if _may_change_a_fight(name, card.abilities.get(name, ""))]
        if idle := [name for name in carried if name not in abilities]:
            self.findings.note(f"{card.name}: nothing in a fight comes of {quoted(idle)}.", Rank.ASIDE, card.name)
        self.findings.explained.update((card.name, name) for name in abilities)  # every result lists them
        return cells | self.kit_cells(card.name, Kit([best], abilities))


def _may_change_a_fight(name: str, text: str) -> bool:
    """An action can't, as the fighters only fight. A rule whose text leaves any doubt may."""
    if re.search(r"\b[0-9] ?AP\b", name) or re.match(r" ?(unique )?action", text):
        return False
    return bool(_OF_A_FIGHT.search(text)) or not _OF_OTHER_THINGS.search(text)


def _melee_rows(card: Card) -> list[dict[str, str]]:
    rows = [row | {"name": row["name"] or weapon.name} for weapon in card.weapons for row in weapon.profiles]
    return [row for row in rows if _is_melee(row)]


def _is_melee(row: dict[str, str]) -> bool:
    """Catalogues leave some weapons unmarked, and mark a few wrongly. A weapon's rules tell more than its mark."""
    name, rules = key(row["name"]), key(row.get("wr"))
    if _FOR_SHOOTING.search(rules) or "(ranged)" in name:
        return False
    if name.startswith(_MELEE) or "(melee)" in name or "melee" in row["kind"]:
        return True
    return not (
        name.startswith(_RANGED) or "ranged" in row["kind"] or _A_GUN.search(name) or _MOSTLY_GUNS.search(rules)
    )


def _weapon_cells(row: dict[str, str], kind: type) -> dict[str, Any]:
    normal, _, critical = row.get("dmg", "").partition("/")
    traits = [trait for typed in split(row.get("wr")) for trait in _apart(typed.strip("* "), kind)]
    name = tidy(row["name"].lstrip(_MELEE + _RANGED + "\ufe0e\ufe0f")).replace(",", "")
    figures = {"A": row.get("atk"), "WS": row.get("hit"), "normal": normal, "critical": critical}
    return {"name": name, **figures, "traits": traits}


def _apart(typed: str, kind: type) -> list[str]:
    """Rules whose comma was left out, as in "Brutal Severe"."""
    parts = re.split(r" (?=[A-Za-z])", typed)
    known = columns(kind)["traits"].cell
    return parts if isinstance(known, Names) and all(map(known.knows_spelling, parts)) else [typed]
