"""What both editions share in reading a fighter's card: its edition, its stats, and a weapon's rows."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from melee.engine.errors import MeleeError
from melee.model.cells import Whole, excerpt, key, split, tidy
from melee.rosters.fighter_cards import Card, CardWeapon, numbered
from melee.rosters.reading import Cells
from melee.rosters.roster import Findings

NUMBER = Whole(0, 99, unit="+")
STATS = ("WS", "S", "T", "W", "I", "A")
_NOTHING = ("", "-", "*")
_RISKY = ("Unstable", "Lance-bomb")


def check_edition(cards: list[Card], wanted: str) -> None:
    """In 2026 a weapon has Lethality in place of Damage, and Initiative is no roll."""
    profiles = [profile for card in cards for weapon in card.weapons for profile in weapon.profiles]
    if cards and cards[0].system and not re.search("necromunda|gang war|n17|n18|n23|n26", key(cards[0].system)):
        other = ' For Kill Team 2024, give the game "kill-team".' if "kill team" in key(cards[0].system) else ""
        raise MeleeError(f'It is a roster of "{excerpt(cards[0].system)}", and no Necromunda gang.{other}')
    if cards and not any("ws" in card.stats for card in cards):
        other = ' If it is a Kill Team roster, give the game "kill-team".'
        raise MeleeError(f"Its fighters have no WS, so they are not Necromunda's.{other}")
    shown = [card.stats for card in cards if "ws" in card.stats and not card.bare_stats]
    if any("ld" in each for each in shown) and not any("+" in tidy(each["ws"]) or "wil" in each for each in shown):
        raise MeleeError('It is of the 1995 edition or another game. For "necromunda-1995", use a CSV file.')
    rolls = any("+" in tidy(each.get("i")) for each in shown)
    is_2026 = any("l" in each for each in profiles) or (
        not profiles and not rolls and any("sv" in each for each in shown)
    )
    found, year = ("necromunda-2026", "2026") if is_2026 else ("necromunda", "2017 to 2023")
    if cards and found != wanted:
        raise MeleeError(f'It is a gang of the {year} edition. Give the game "{found}", as in --game {found}.')


def missing_stats(card: Card) -> str:
    """Why it can't fight. A crew or a vehicle has a 0 or a dash for some stat."""
    none = [stat for stat in ("WS", "T", "W", "A") if key(card.stats.get(stat.lower(), "-")) in ("-", "0", "0+", "0.0")]
    return f"has no {' or '.join(none)}" if none else ""


def stats(card: Card, where: str, findings: Findings) -> dict[str, int] | None:
    found = {}
    for stat in STATS:
        value = card.stats.get(stat.lower())
        try:
            found[stat] = 0 if key(value) == "-" else NUMBER.read(value)
        except MeleeError as error:
            findings.problems.append(f"{where}, {stat.lower()}: {error}")
    return found if len(found) == len(STATS) else None


def _is_engaged(cell: object) -> bool:
    return key(cell) in ("e", "melee", "engaged")


def traits_of(row: Mapping[str, Any]) -> list[str]:
    """A range of E implies Melee. Sidearm was called Pistol at first."""
    traits = ["Sidearm" if key(trait) == "pistol" else trait for trait in split(row.get("traits"))]
    if _is_engaged(row.get("rng s")) or _is_engaged(row.get("rng l")):
        traits.append("Melee")
    return traits


def has(traits: Iterable[str], *wanted: str) -> bool:
    return bool(set(map(key, traits)) & set(map(key, wanted)))


def in_base_contact(row: Mapping[str, Any]) -> Cells:
    """The traits, accuracy and reach of a weapon whose row has a short and a long range."""
    traits, short, long = traits_of(row), row.get("acc s"), row.get("acc l")
    reach = re.fullmatch(r'([0-9]{1,2}) ?"?', key(row.get("rng l"))) if has(traits, "Melee") else None
    if reach and _is_engaged(row.get("rng s")):
        traits.append("Versatile")
    cells: Cells = {"traits": traits}
    if "acc s" in row or "acc l" in row:
        one_range = has(traits, "Melee") and not has(traits, "Versatile")
        cells["accuracy"] = long if one_range and key(long) not in _NOTHING else short
    if reach and has(traits, "Versatile"):
        cells["reach"] = reach[1]
    return cells


def guns(rows: list[Cells]) -> list[int]:
    """Which rows of a table of weapons are guns: those with a Strength of their own and neither Melee nor Sidearm.

    That tells only if the row has a gun's range, or the table marks the weapons that do serve in close combat.
    """
    marked = [has(traits_of(row), "Melee", "Sidearm") for row in rows]
    strengths = {place: key(row.get("S")) for place, row in enumerate(rows) if not marked[place]}
    own = [place for place, text in strengths.items() if re.fullmatch(r"([3-9]|[12][0-9])(\.0)?", text)]
    if any(has(traits_of(row), "Melee") for row in rows):
        return [place for place, text in strengths.items() if place in own or text in _NOTHING]
    if any(marked) and len(own) == len(strengths):
        return own
    return [place for place in own if re.fullmatch(r'([6-9]|[1-9][0-9]) ?"?|t', key(rows[place].get("rng l")))]


def melee_row(weapon: CardWeapon, pistol: str) -> dict[str, str] | None:
    """The profile that it fights with, under the name that it then has. `pistol` is the edition's trait for one.

    Melee goes before a pistol's, a safe setting before a risky one, and then the strongest.
    """
    usable = [row for row in weapon.profiles if has(traits_of(row), "Melee", pistol)]
    if not usable:
        return None

    def worth(row: dict[str, str]) -> tuple[Any, ...]:
        figures = [int("0" + "".join(re.findall("[0-9]", row.get(stat, ""))[:2])) for stat in ("str", "ap")]
        return has(traits_of(row), "Melee"), not has(traits_of(row), *_RISKY), figures

    best = max(usable, key=worth)
    name = weapon.name if best is usable[0] or not best.get("name") else f"{weapon.name} ({best['name']})"
    row = best | {"name": re.sub("[,;] ?", "/", name)}
    if has(traits_of(row), "Phase") or any(key(trait).startswith(("toxin", "web")) for trait in traits_of(row)):
        row = {header: "-" if text == "*" else text for header, text in row.items()}  # the trait says what happens
    return row


def named_apart(weapons: list[Any]) -> list[Any]:
    """With a number after the name of any weapon that has another's name and other figures."""
    kinds = list(dict.fromkeys(weapons))
    names = dict(zip(kinds, numbered([each.name for each in kinds]), strict=True))
    return [each if names[each] == each.name else each.replace(name=names[each]) for each in weapons]
