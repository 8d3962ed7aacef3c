"""Telling which tool a file is from, and getting its fighters' cards."""

import json
import re
from collections.abc import Mapping

from melee.engine.errors import MeleeError
from melee.games.fighter_cards import Card
from melee.games.reading import Reading
from melee.rosters import battlescribe, files

SUFFIXES = (".json", ".html", ".htm", ".ros", ".rosz")
_PAGE = re.compile(r"<(!doctype html|html|head|body|meta|main|div|table)[\s>]", re.IGNORECASE)
_XML = re.compile(r"<(\?xml|roster|catalogue|gameSystem)[\s>]")


def cards(data: bytes, suffix: str, reading: Reading) -> list[Card] | None:
    """None if it is no gang tool's file, and so may be a table."""
    if data.startswith(b"PK\x03\x04") and suffix not in files.TEXT:
        return battlescribe.cards(battlescribe.from_xml(files.decoded(battlescribe.unzipped(data))))
    text = files.decoded(data)
    start = text.lstrip()[:2000]
    if suffix == ".json" or re.match(r'\{\s*"', start):
        return _from_json(text, reading)
    if start.startswith("<") and (suffix not in files.TEXT or re.match(r"<(\?xml|!doctype|html|roster)", start, re.I)):
        is_page = _PAGE.search(start) and not re.search(r"<roster[\s>]", start)
        if is_page or (suffix in (".html", ".htm") and not _XML.match(start)):
            return reading.cards_on_page(text)
        return battlescribe.cards(battlescribe.from_xml(text))
    if suffix in (".html", ".htm") and (_PAGE.search(text) or not text.strip()):
        return reading.cards_on_page(text)
    if suffix in (".ros", ".rosz"):
        return battlescribe.cards(battlescribe.from_xml(text))
    return None


def _from_json(text: str, reading: Reading) -> list[Card]:
    try:
        export = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MeleeError(f"It is not JSON ({error}). Save the gang's JSON page again, unchanged.") from None
    if isinstance(export, Mapping) and ("roster" in export or "forces" in export):
        return battlescribe.cards(export.get("roster", export))
    return reading.cards_in_json(export)
