"""The fighters of a BattleScribe or New Recruit roster. Its XML and its JSON hold the same tree."""

import copy
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.model.cells import key, tidy
from melee.rosters.fighter_cards import Card, CardWeapon, heading

UNPACKED_BYTES = 2 * limits.FILE_BYTES
DEEPEST = 40
MOST_TAGS = 150_000
MOST_ITEMS = 20_000
"""On all fighters together, as one entry may stand for many fighters."""
Node = Mapping[str, Any]
_SAVE_AGAIN = "Save the roster again from BattleScribe or New Recruit, as .rosz."


def unzipped(data: bytes) -> bytes:
    """The roster inside a .rosz."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = [part for part in archive.infolist() if not part.is_dir() and "__MACOSX" not in part.filename]
        rosters = [part for part in parts if part.filename.casefold().endswith(".ros")] or parts
        if len(rosters) != 1:
            raise MeleeError(f"It is a zip file that does not hold one roster. {_SAVE_AGAIN}")
        if rosters[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError  # other methods unpack without a bound
        with archive.open(rosters[0]) as file:
            found = file.read(UNPACKED_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError, OSError, ValueError):
        raise MeleeError(f"It is a zip file that is damaged or has a password. {_SAVE_AGAIN}") from None
    if len(found) > UNPACKED_BYTES:
        raise MeleeError(f"It unpacks to more than the limit of {UNPACKED_BYTES // 10**6} MB. Split the roster.")
    return found


def from_xml(text: str) -> Node:
    """The roster as New Recruit's JSON has it."""
    from defusedxml import DefusedXmlException, ElementTree

    limits.check(text.count("<"), MOST_TAGS, "tags", "Split the roster.")
    try:
        root = ElementTree.fromstring(text.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise MeleeError(f"It declares a DOCTYPE or XML entities, which no roster does. {_SAVE_AGAIN}") from None
    except (ElementTree.ParseError, ValueError) as error:
        raise MeleeError(f"It is damaged XML ({error}). {_SAVE_AGAIN}") from None
    if _tag(root) in ("catalogue", "gameSystem"):
        raise MeleeError("It is a BattleScribe catalogue, which lists what may be bought. Save a roster, as .rosz.")
    if _tag(root) != "roster":
        raise MeleeError("It is XML, but no BattleScribe roster. Save a roster as .rosz, or a table as .csv or .xlsx.")
    return _node(root, 0)


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _node(element: Any, depth: int) -> Node:
    _check_depth(depth)
    lists = {_tag(group): [_node(each, depth + 1) for each in group] for group in element}
    texts = {_tag(each): each.text for each in element if _tag(each) == "description"}
    return {"$text": element.text, **element.attrib, **lists, **texts}


def _check_depth(depth: int) -> None:
    limits.check(depth, DEEPEST, "selections inside one another", _SAVE_AGAIN)


def cards(roster: object) -> list[Card]:
    found: list[Card] = []
    roster = roster if isinstance(roster, Mapping) else {}
    team_rules = tuple(dict.fromkeys(filter(None, _team_rules(roster, 0))))
    for card, number in _fighters(roster, None, 0):
        card.team_rules, card.system = team_rules, tidy(roster.get("gameSystemName"))
        limits.check(len(found) + number, limits.ROWS, "fighters", "Split the roster.")
        card.check_size()
        found += [copy.copy(card) for _ in range(number)]
    items = sum(len(card.weapons) + len(card.gear) + len(card.skills) for card in found)
    limits.check(items, MOST_ITEMS, "items and skills", "Split the roster.")
    if not found:
        raise MeleeError(
            "It is a BattleScribe or New Recruit roster with no fighter's profile in it. Add the fighters there, and "
            "save it again as .rosz, .ros or .json."
        )
    return found


def _each(node: Node, *lists: str) -> list[Node]:
    entries = [entry for name in lists if isinstance(node.get(name), list) for entry in node[name]]
    return [entry for entry in entries if isinstance(entry, Mapping)]


def _number(node: Node) -> int:
    text = tidy(node.get("number"))
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else 1


def _cells(profile: Node) -> dict[str, str]:
    """Older files keep a value in an attribute."""
    values = _each(profile, "characteristics")
    return {heading(each.get("name")): tidy(each.get("value", each.get("$text"))) for each in values}


def _kind(profile: Node) -> str:
    return key(profile.get("typeName", profile.get("profileTypeName")))


def _stat_line(node: Node) -> dict[str, str] | None:
    return next((cells for cells in map(_cells, _each(node, "profiles")) if {"w", "wounds"} & set(cells)), None)


def _fighters(node: Node, above: dict[str, str] | None, depth: int) -> Iterator[tuple[Card, int]]:
    """Each fighter, and how many there are of it. A model with no stats of its own has those of its unit."""
    _check_depth(depth)
    inside, own = _each(node, "forces", "selections"), _stat_line(node)
    if node.get("type") == "model":
        stats = own or next(filter(None, map(_stat_line, inside)), above)
    else:
        stats = None if any(each.get("type") == "model" for each in inside) else own
    if stats:
        name, fighter_type = tidy(node.get("customName")), tidy(node.get("name"))
        card, models = Card(name, dict(stats), fighter_type), max(_number(node), 1)
        if credits := _fill(card, node, models, depth, top=True):
            card.stats["cost"] = credits / models
        yield card, _number(node)
    for each in inside:
        if not stats or _is_a_fighter(each):  # a pet is bought inside its owner
            yield from _fighters(each, own or above, depth + 1)


def _team_rules(node: Node, depth: int) -> Iterator[str]:
    """The names of the rules and profiles that belong to no fighter."""
    _check_depth(depth)
    if node.get("type") != "model" and not _stat_line(node):
        yield from (tidy(each.get("name")) for each in _each(node, "rules", "profiles"))
        for each in _each(node, "forces", "selections"):
            yield from _team_rules(each, depth + 1)


def _is_a_fighter(node: Node) -> bool:
    return node.get("type") == "model" and _stat_line(node) is not None


def _fill(card: Card, node: Node, models: int, depth: int, top: bool = False, on: CardWeapon | None = None) -> float:
    """Put what a selection holds on the card, and give its credits. `on` is the weapon that it is bought for."""
    _check_depth(depth)
    name, inside = tidy(node.get("name")), [each for each in _each(node, "selections") if not _is_a_fighter(each)]
    count, profiles = max(_number(node) // models, 1), _each(node, "profiles")
    rows = [
        _cells(each) | {"name": tidy(each.get("name")), "kind": _kind(each)}
        for each in profiles
        if "weapon" in _kind(each)
    ]
    others = [each for each in profiles if "weapon" not in _kind(each) and not {"w", "wounds"} & set(_cells(each))]
    for each in (*others, *_each(node, "rules")):
        text = " ".join([_kind(each), *_cells(each).values(), _description(each)])
        owner = tidy(each.get("name")) if top else name
        if text.strip() != _kind(each):
            card.abilities[owner] = f"{card.abilities.get(owner, '')} {text}"
    if rows and top:
        card.weapons += [CardWeapon(row["name"], [row]) for row in rows]
    elif rows and on:
        on.profiles += rows
    elif rows:
        on = CardWeapon(name, rows, count)
        card.weapons.append(on)
    elif on:
        on.fitted.append(name)
    elif not top and not _stat_line(node) and (others or not inside):
        if any(word in _kind(each) for each in others for word in ("skill", "abilit", "power")):
            card.skills.append(name)
        else:
            card.gear.append((name, count))
    if top:
        card.skills += [tidy(each.get("name")) for each in (*others, *_each(node, "rules"))]
    return _credits(node) + sum(_fill(card, each, models, depth + 1, on=on) for each in inside)


def _description(rule: Node) -> str:
    return tidy(rule.get("description") or "")


def _credits(node: Node) -> float:
    values = [tidy(each.get("value")) for each in _each(node, "costs") if "credit" in key(each.get("name"))]
    return sum(float(value) for value in values if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,9})?", value))
