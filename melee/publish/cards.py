"""What the index shows of a page. The page's head holds it, so that earlier pages stay in the index."""

import json
import re
from html import unescape
from typing import NamedTuple

AUDIENCES = {
    "player": "You have a fighter, and want to know your odds.",
    "arbitrator": "You run a campaign, and choose the rule that the group plays.",
    "designer": "You write rules, and want to test one.",
}


class Card(NamedTuple):
    question: str
    description: str = ""
    settings: str = ""
    notebook: str = ""
    audience: str = ""
    games: tuple[str, ...] = ()
    """Their titles."""
    onward: tuple[str, ...] = ()
    """The notebooks to read next."""
    terms: tuple[str, ...] = ()
    """Those of the description, each as `words: meaning`."""

    def as_text(self) -> dict[str, str]:
        """For the page's head."""
        fields = self._asdict().items()
        return {name: json.dumps(each, ensure_ascii=False) if name in _LISTS else each for name, each in fields}


CALCULATOR = Card(
    "Close combat calculator",
    "Exact odds for your own fighters under every rule: a duel, a charge from a distance, a mob, or strike or block.",
)
OLD_CALCULATOR = CALCULATOR._replace(
    description="This is out of date: the rules or the fighters have changed since it was made, so its odds may differ "
    'from the other pages\'. To make it again, run "melee report calculator".'
)
_LISTS = ("games", "onward", "terms")


def card_of(html: str) -> Card | None:
    """None for a file that is not one of our pages."""
    tags = re.findall(r'<meta name="melee-(\w+)" content="([^"]*)">', html.partition("</head>")[0])
    found = {name: unescape(text) for name, text in tags if name in Card._fields}
    try:
        lists = {name: tuple(map(str, json.loads(found.pop(name, "[]")))) for name in _LISTS}
        return Card(**found, **lists)  # type: ignore[arg-type]
    except (ValueError, TypeError):
        return None
