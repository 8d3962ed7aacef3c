"""The fighters of a Yaktribe gang export."""

import html
from collections.abc import Mapping
from typing import Any

from melee.engine.errors import MeleeError
from melee.games.cells import excerpt, key, tidy
from melee.games.fighter_cards import Card

_STATS = ("ws", "s", "t", "w", "i", "a", "m", "wil", "cost")


def read_export(export: object) -> list[Card]:
    top = _lowered(export, "The file")
    if "gang" not in top and "gangers" not in top:
        said = f' Yaktribe\'s message is "{excerpt(_text(top["message"]))}".' if "message" in top else ""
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
    return [_card(_lowered(entry, f"Fighter {place}"), _text(gang.get("gang_type"))) for place, entry in gangers]


def _card(ganger: Mapping[str, Any], gang_type: str) -> Card:
    return Card(
        _text(ganger.get("name")),
        {stat: ganger.get(stat) for stat in _STATS},
        _text(ganger.get("type")),
        gang_type,
        gear=_items(ganger, "equipment"),
        skills=[name for name, _ in _items(ganger, "skills")],
        injuries=[name for name, _ in _items(ganger, "injuries")],
        dead=key(_text(ganger.get("status"))) == "dead",
        bare_stats=True,
    )


def _text(value: object) -> str:
    return tidy(html.unescape(tidy(value)))


def _lowered(record: object, what: str) -> dict[str, Any]:
    if not isinstance(record, Mapping):
        raise MeleeError(f"{what} is not as Yaktribe writes it. Save the gang's JSON page again, unchanged.")
    return {key(name): value for name, value in record.items()}


def _listed(record: Mapping[str, Any], name: str) -> list[Any]:
    value = record.get(name) or []
    return value if isinstance(value, list) else [value]


def _items(ganger: Mapping[str, Any], name: str) -> list[tuple[str, object]]:
    """The name and the quantity of each entry of a list."""
    items = [
        _lowered(each if isinstance(each, Mapping) else {"name": each}, "An item") for each in _listed(ganger, name)
    ]
    return [(text, item.get("qty")) for item in items if (text := _text(item.get("name")))]
