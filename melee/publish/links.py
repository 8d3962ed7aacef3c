"""What the index shows of each page, and links between pages, of which none is ever dead."""

import json
import re
from collections.abc import Mapping
from html import escape, unescape
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup

from melee.model.cells import key

# What the index shows of a page. The page's head holds it, so that earlier pages stay in the index.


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

    def as_text(self) -> dict[str, str]:
        """For the page's head."""
        fields = self._asdict().items()
        return {name: json.dumps(each, ensure_ascii=False) if name in _LISTS else each for name, each in fields}


CALCULATOR = Card(
    "Close combat calculator",
    "Exact odds for your own fighters, in any of the games: a duel, a charge, a mob, the best kit, or strike or block.",
)
OLD_CALCULATOR = CALCULATOR._replace(
    description="This is out of date: the rules or the fighters have changed since it was made, so its odds may differ "
    'from the other pages\'. To make it again, run "melee report calculator".'
)
_LISTS = ("games", "onward")


def card_of(html: str) -> Card | None:
    """None for a file that is not one of our pages."""
    tags = re.findall(r'<meta name="melee-(\w+)" content="([^"]*)">', html.partition("</head>")[0])
    found = {name: unescape(text) for name, text in tags if name in Card._fields}
    try:
        lists = {name: tuple(map(str, json.loads(found.pop(name, "[]")))) for name in _LISTS}
        return Card(**found, **lists)  # type: ignore[arg-type]
    except (ValueError, TypeError):
        return None


# Links between pages, of which none is ever dead.
#
# A page is made with links that lead nowhere. Whenever the site is written, each is joined to its page, if that is
# there. And a link shows as one only through a small style sheet beside the pages, which a page that is sent alone has
# not got.


STYLE_FILE = "melee-site.css"
STYLE = b"""/* Shows the links between the pages. Keep it beside them. */
body .in-site { display: block; }
body .when-alone { display: none; }
body a[data-page][href] { visibility: inherit; }
body a[data-page][href] > span { color: inherit; pointer-events: auto; text-decoration: inherit; }
"""
_LINK = re.compile(r'<a data-page="([^"#]*)(#[^"]*)?"(?: href="[^"]*")?>')
_ONWARD = re.compile(r'(?<=<ul class="onward">).*?(?=</ul>)', re.DOTALL)


def point(link: Any, notebook: str, heading: str = "") -> None:
    """Turn a link in a page's soup into one to the page of a notebook."""
    link.attrs = {"data-page": quote(notebook) + (f"#{quote(heading, safe='%')}" if heading else "")}
    words = BeautifulSoup("", "html.parser").new_tag("span")
    words.extend(list(link.contents))
    link.append(words)


def joined(html: str, card: Card, site: Mapping[str, Card]) -> str:
    """The page, with its links leading to the files of a `site`."""
    files = {key(each.notebook): file for file, each in reversed(list(site.items()))}
    files |= {key(file.removesuffix(".html")): file for file in [*site, "index.html"]}

    def with_address(link: re.Match[str]) -> str:
        file, heading = files.get(key(unquote(link[1]))), link[2] or ""
        address = f' href="{quote(file)}{heading}"' if file else ""
        return f'<a data-page="{link[1]}{heading}"{address}>'

    onward = dict.fromkeys(files[key(name)] for name in card.onward if files.get(key(name)) in site)
    items = "".join(f'<li><a href="{quote(file)}">{escape(site[file].question)}</a></li>' for file in onward)
    return _ONWARD.sub(lambda _: items, _LINK.sub(with_address, html))


def unjoined(html: str) -> str:
    """The page as it is whatever else the site holds."""
    return joined(html, Card(""), {})
