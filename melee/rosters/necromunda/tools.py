"""The fighters in the files of Gyrinx, Munda Manager and Yaktribe."""

import html
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.model.cells import excerpt, key, tidy
from melee.rosters.fighter_cards import Card, CardWeapon, heading
from melee.rosters.necromunda.items import plain_name, price_in

# The fighters' cards on a print page that was saved from Gyrinx or Munda Manager.


MOST_TAGS = 60_000
MOST_EMPTY_TAGS = 5_000
"""The parser looks through all of these at every closing tag."""
DEEPEST = 100


class Layout(NamedTuple):
    """The classes by which one tool marks a card, the fighter's name and its type."""

    card: str
    name: str
    type: str = ""


_LAYOUTS = (
    Layout("n26-print-card", "n26-print-card-title", "n26-print-card-sub"),
    Layout("fighter-card-bg", "fancy-print-keep-color-heading", "fancy-print-keep-color-subtitle"),
    Layout("card", "h5"),
)
_WEAPON_HEADERS = {"s": ["rng s", "acc s"], "l": ["rng l", "acc l"], "sr": ["rng s"], "lr": ["rng l"]}
_SKILLS = ("skills", "rules", "special rules", "powers", "psyker powers", "wyrd powers")
_NOT_KIT = ("xp", "notes", "lore", "advancements", "kills", "type", "loadout", "wounds", "flesh wounds")
_NO_CARDS = (
    "It is a web page with no fighter's card that we can read. From Gyrinx, save the gang's Print page, in the usual "
    "card style and not the classic one. "
    "From Munda Manager, save its print page in the Cards view. From Yaktribe, save the gang's JSON. From "
    "BattleScribe or New Recruit, save the roster as .rosz."
)


def read_page(text: str) -> list[Card]:
    page = _parsed(text)
    for layout in _LAYOUTS:
        boxes = [box for box in page.find_all(class_=layout.card) if not box.find(class_=layout.card)]
        if cards := [card for box in boxes if (card := _card(box, layout))]:
            return cards
    if page.find(class_=re.compile("classic")):
        raise MeleeError(
            "It has Gyrinx's classic cards, which we don't read. On its Print page, choose the usual card style, and "
            "save that."
        )
    raise MeleeError(_NO_CARDS)


def _parsed(text: str) -> Any:
    import warnings

    from bs4 import BeautifulSoup, ParserRejectedMarkup
    from bs4.builder import HTMLTreeBuilder

    advice = "Print fewer fighters at a time."
    limits.check(text.count("<"), MOST_TAGS, "tags on the page", advice)
    builder = HTMLTreeBuilder()
    empty = sum(builder.can_be_empty_element(name) for name in re.findall(r"<([a-z]+)\b", text.lower()))
    limits.check(empty, MOST_EMPTY_TAGS, "line breaks, pictures and fields on the page", advice)
    try:
        with warnings.catch_warnings(action="ignore"):
            page = BeautifulSoup(text, "html.parser")
    except (ParserRejectedMarkup, ValueError):
        raise MeleeError("It is a damaged web page. Save it again, unchanged.") from None
    depths = {id(page): 0}
    for tag in page.find_all(True):
        depths[id(tag)] = depths[id(tag.parent)] + 1
        limits.check(depths[id(tag)], DEEPEST, "tags inside one another", "Save the page again, unchanged.")
    return page


def _text(tag: Any) -> str:
    return tidy(tag.get_text()) if tag else ""


def _rows(table: Any) -> list[list[Any]]:
    return [cells for row in table.find_all("tr") if (cells := row.find_all(["th", "td"], recursive=False))]


def _headings(cells: list[Any]) -> list[str]:
    """Empty unless the row is all headers."""
    return [heading(_text(cell)) for cell in cells] if all(cell.name == "th" for cell in cells) else []


def _card(box: Any, layout: Layout) -> Card | None:
    tables = [_rows(table) for table in box.find_all("table") if not table.find("table")]
    stats: dict[str, object] = {}
    for rows in tables:
        for above, below in pairwise(rows):
            if {"ws", "wil", "hp"} & set(_headings(above)):
                stats = dict(zip(_headings(above), map(_text, below), strict=False)) | stats
    title = box.find(class_=layout.name) or box.find(re.compile("^h[1-6]$"))
    if not stats or not title:
        return None

    top = _above_the_stats(box, title)
    cost = re.search(r"\b([0-9]{1,5}) ?(?:¢|Credits)", " ".join(top))
    fighter_type = _text(box.find(class_=layout.type)) if layout.type else next((t for t in top if t[-1] == ")"), "")
    card = Card(_text(title), stats | {"cost": cost and cost[1]}, fighter_type.partition("(")[0].strip())
    card.dead = bool({"dead", "killed"} & set(map(key, top)))
    card.weapons = [weapon for rows in tables for weapon in _weapons(rows)]
    for label, value in _entries(box):
        if label in ("save", "sv"):
            card.stats.setdefault("sv", _text(value))
        elif "injur" in label:
            card.injuries += _items(value)
        elif label in _SKILLS:
            card.skills += _items(value)
        elif label not in _NOT_KIT:
            card.gear += map(plain_name, _items(value))
    return card


def _above_the_stats(box: Any, title: Any) -> list[str]:
    """The bits of text at the top of a card, besides the name: its type, its state and its cost."""
    found = []
    for part in box.descendants:
        if part.name == "table":
            break
        if part.name is None and tidy(part) and not any(parent is title for parent in part.parents):
            found.append(tidy(part))
    return found


def _entries(box: Any) -> Iterator[tuple[str, Any]]:
    """Each labelled list, such as Skills or Gear."""
    labels = [*box.find_all("th", scope="row"), *box.find_all(class_="n26-print-entry-label")]
    for grid in box.find_all(class_="grid"):
        parts = grid.find_all(True, recursive=False)
        if not grid.find("table") and not grid.find(class_="grid"):
            labels += parts[::2]
    for label in labels:
        if value := label.find_next_sibling():
            yield heading(_text(label)), value


def _items(tag: Any) -> list[str]:
    """Commas part the items, but not inside brackets. So do lines."""
    for line in tag.find_all(["div", "li", "p", "br"], limit=1000):
        line.append(",")
    items = re.findall(r"(?:\([^()]{0,200}\)|[^,])+", _text(tag))
    return [tidy(item) for item in items if key(item) not in ("", "-", "none")]


def _weapons(rows: list[list[Any]]) -> list[CardWeapon]:
    """A weapon has one row, or a title and a row for each profile. Traits and accessories may follow in rows."""
    start = next((place for place, row in enumerate(rows) if "str" in _headings(row)), None)
    if start is None:
        return []
    headers = _weapon_headers(_headings(rows[start]))
    weapons: list[CardWeapon] = []
    for row in rows[start + 1 :]:
        texts, line = [_text(cell) for cell in row], row[0].parent
        whole = len(row) >= len(headers)
        if not any(texts) or _headings(row):
            continue
        indented = bool(line.find(class_=["bi-dash", "n26-print-subname"])) or texts[0][:1] in ("", "-", "–")
        opens_a_group = line.parent.name == "tbody" and not line.find_previous_sibling("tr")
        if not weapons or (not indented and (whole or opens_a_group)):
            name, count = plain_name(texts[0])
            weapons.append(CardWeapon(name, count=count, cost=price_in(texts[0])))
        weapon = weapons[-1]
        if whole and any(texts[1:]):
            profile = plain_name(texts[0].lstrip("-– "))[0] if indented else ""
            weapon.profiles.append(dict(zip(headers, texts, strict=False)) | {"name": profile})
        elif whole or opens_a_group:
            continue
        elif weapon.profiles and "traits" not in weapon.profiles[-1] and not line.find("i"):
            weapon.profiles[-1]["traits"] = texts[-1]
        else:
            weapon.fitted.append(plain_name(texts[-1].lstrip("-– "))[0])
    return weapons


def _weapon_headers(shown: list[str]) -> list[str]:
    """Before Str, S and L are short and long, first for range and then for accuracy. After it, L is Lethality."""
    if "weapon" not in shown[0]:
        shown = ["weapon", *shown]  # that header stands in the row above
    meanings = {header: list(each) for header, each in _WEAPON_HEADERS.items()}
    before = [meanings[each].pop(0) if meanings.get(each) else each for each in shown[: shown.index("str")]]
    return before + shown[shown.index("str") :]


# The fighters of a Yaktribe gang export.


_STATS = ("ws", "s", "t", "w", "i", "a", "m", "wil", "cost")


def read_export(export: object) -> list[Card]:
    top = _lowered(export, "The file")
    if "gang" not in top and "gangers" not in top:
        said = f' Yaktribe\'s message is "{excerpt(_unescaped(top["message"]))}".' if "message" in top else ""
        raise MeleeError(
            f'It has no "gang".{said} Open the gang on Yaktribe, and save its JSON page again. '
            "From Gyrinx or Munda Manager, save the gang's print page."
        )
    gang = _lowered(top.get("gang", top), '"gang"')
    if "gangers" not in gang and {"gang_variants", "campaigns", "fighters"} & set(gang):
        raise MeleeError(
            "It is Munda Manager's JSON, which we don't read. Click the gang's printer icon, and save that page as "
            '"HTML only".'
        )
    gangers = enumerate(_listed(gang, "gangers"), 1)
    return [_ganger(_lowered(entry, f"Fighter {place}"), _unescaped(gang.get("gang_type"))) for place, entry in gangers]


def _ganger(ganger: Mapping[str, Any], gang_type: str) -> Card:
    return Card(
        _unescaped(ganger.get("name")),
        {stat: ganger.get(stat) for stat in _STATS},
        _unescaped(ganger.get("type")),
        gang_type,
        gear=_entries_of(ganger, "equipment"),
        skills=[name for name, _ in _entries_of(ganger, "skills")],
        injuries=[name for name, _ in _entries_of(ganger, "injuries")],
        dead=key(_unescaped(ganger.get("status"))) == "dead",
        bare_stats=True,
    )


def _unescaped(value: object) -> str:
    return tidy(html.unescape(tidy(value)))


def _lowered(record: object, what: str) -> dict[str, Any]:
    if not isinstance(record, Mapping):
        raise MeleeError(f"{what} is not as Yaktribe writes it. Save the gang's JSON page again, unchanged.")
    return {key(name): value for name, value in record.items()}


def _listed(record: Mapping[str, Any], name: str) -> list[Any]:
    value = record.get(name) or []
    return value if isinstance(value, list) else [value]


def _entries_of(ganger: Mapping[str, Any], name: str) -> list[tuple[str, object]]:
    """The name and the quantity of each entry of a list."""
    items = [
        _lowered(each if isinstance(each, Mapping) else {"name": each}, "An item") for each in _listed(ganger, name)
    ]
    return [(text, item.get("qty")) for item in items if (text := _unescaped(item.get("name")))]
