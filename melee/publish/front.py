"""The index as a front page. It works nothing out: all its findings and pictures are taken from the pages."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

from bs4 import BeautifulSoup
from markupsafe import Markup

from melee.design.guidelines import GUIDELINES
from melee.publish.links import AUDIENCES, CALCULATOR, Card
from melee.publish.pages import SITE, TEMPLATES

_SEVERAL = "Several games"
_FIRST_SENTENCE = re.compile(r"^[^<]*?\.(?= )")
_ASKS = {
    1: "Easy to learn, and traits and skills keep their worth.",
    2: "A novice has a real chance to hurt a specialist.",
    3: "Attacking a specialist is a serious risk.",
    4: "Both players take part, and neither is helpless.",
}


class Excerpt(NamedTuple):
    """What the index may repeat of a page."""

    headline: Markup
    details: Markup
    """The rest of its answer."""
    picture: Markup
    """That of the cell tagged `picture`, or else its first."""
    featured: Markup
    """What the cells tagged `index` show."""


def excerpt(file: str, html: str) -> Excerpt:
    """From the `html` of the page in this `file`. Links within the page lead to it."""
    soup = BeautifulSoup(html.partition("<main>")[2].partition("</main>")[0], "html.parser")
    for link in soup.select('a[href^="#"]'):
        link["href"] = quote(file) + str(link["href"])
    for each in soup.select("[id]"):
        del each["id"]
    for each in soup.select(".downloads"):
        each.extract()
    headline = soup.select_one("p.headline")
    pictures = [*soup.select(".picture figure"), *soup.select("figure:has(> img)"), *soup.select("figure.grid")]
    return Excerpt(
        _html(*(headline.strong or headline).contents) if headline else Markup(),
        _html(*headline.find_next_siblings()) if headline and headline.find_parent(class_="answer") else Markup(),
        _html(*pictures[:1]),
        _html(*soup.select("div.index")),
    )


def _html(*parts: Any) -> Markup:
    return Markup("").join(part if isinstance(part, str) else Markup(part.decode()) for part in parts)


def _family(title: str) -> str:
    """A game's title without its edition."""
    return title.partition(" (")[0]


def _shelf(card: Card) -> str:
    """The game that the index lists a page under."""
    families = set(map(_family, card.games))
    return _SEVERAL if len(families) > 1 else "".join(families)


def index(cards: Mapping[str, Card], texts: Mapping[str, str]) -> str:
    """From each page's card and its HTML, by file name. The first in the plan's order leads, if it has an answer."""
    pages = {file: card for file, card in cards.items() if card.question != CALCULATOR.question}
    lead = next((file for file in list(pages)[:1] if pages[file].description), None)
    games = list(dict.fromkeys(_family(title) for card in pages.values() for title in card.games))
    groups: dict[str, dict[str, list[str]]] = {audience: {} for audience in [*AUDIENCES, ""]}
    for game in [*games, _SEVERAL, ""]:
        for file, card in pages.items():
            if file != lead and _shelf(card) == game:
                groups.get(card.audience, groups[""]).setdefault(game, []).append(file)
    listed = [file for by_game in groups.values() for files in by_game.values() for file in files]
    ways_in = {}
    for game in games:
        about = [file for file in [*listed, *pages] if game in map(_family, pages[file].games)]
        ways_in[game] = min(about, key=lambda file: _shelf(pages[file]) == _SEVERAL)
    excerpts = {file: excerpt(file, texts[file]) for file in pages}
    first_runs = {card.notebook: file for file, card in reversed(pages.items())}
    judges = any(card.notebook in ("guidelines", "rule-search", "house-rule") for card in pages.values())
    return TEMPLATES.get_template("index.html.j2").render(
        title=SITE,
        cards=cards,
        excerpts=excerpts,
        lead=lead,
        story=Markup(_FIRST_SENTENCE.sub(r"<strong>\g<0></strong>", str(excerpts[lead].headline))) if lead else "",
        featured=[file for file in pages if file in first_runs.values() and excerpts[file].featured],
        calculator=next((file for file in cards if file not in pages), None),
        games=games,
        ways_in=ways_in,
        guidelines={GUIDELINES[number]: asks for number, asks in _ASKS.items()} if judges else {},
        audiences=AUDIENCES,
        groups={audience: by_game for audience, by_game in groups.items() if by_game},
    )
