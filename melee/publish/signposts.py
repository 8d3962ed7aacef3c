"""What helps a reader through one page: its contents, and each term explained where it first appears."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from bs4 import BeautifulSoup, NavigableString

from melee.present.blocks import slug

_SMALL_PRINT = ("Terms", "Rules and rulings")
_NOT_PROSE = {"h1", "h2", "h3", "h4", "a", "summary", "details", "button", "label", "select", "legend", "noscript"}
_NOT_PROSE |= {"pre", "code", "kbd", "math", "svg", "td", "textarea", "template"}


def add_to(soup: Any) -> None:
    _name_headings(soup)
    _explain_terms(soup)
    _list_contents(soup)
    for sheet in soup.select(".sheet"):
        button = _tag("button", "Print this alone", type="button")
        button["class"] = "print"
        sheet.insert_before(button)
    for table in soup.select("table"):
        if not table.find_parent(class_="scroll") and not table.find_parent(class_="sheet"):
            table.wrap(_tag("div", tabindex="0"))["class"] = "scroll"


def _tag(name: str, text: str = "", **attributes: str) -> Any:
    tag = BeautifulSoup("", "html.parser").new_tag(name, attrs=attributes)
    tag.append(text)
    return tag


def _name_headings(soup: Any) -> None:
    """As Jupyter names them, so that a link to a heading works in both."""
    taken = {each["id"] for each in soup.select("[id]")}
    for heading in soup.select("h2:not([id]), h3:not([id])"):
        name = "-".join(heading.text.split())
        while name in taken:
            name += "-"
        taken.add(name)
        heading["id"] = name


def _list_contents(soup: Any) -> None:
    """Before the first section."""
    headings = [each for each in soup.select("h2") if not each.find_parent(["details", "section"])]
    if sum(each.text not in _SMALL_PRINT for each in headings) < 2:
        return
    contents, items = _tag("nav", **{"class": "contents", "aria-label": "Contents"}), _tag("ul")
    contents.extend([_tag("strong", "On this page"), items])
    for heading in headings:
        item = _tag("li")
        item.append(_tag("a", heading.text, href=f"#{heading['id']}"))
        items.append(item)
    outermost = next(each for each in (headings[0], *headings[0].parents) if each.parent is soup)
    outermost.insert_before(contents)


def _explain_terms(soup: Any) -> None:
    """Link the first use of each term to its entry under "Terms". The page's script shows that entry in place."""
    heading = next((each for each in soup.select("h2") if each.text == "Terms"), None)
    glossary = heading and heading.find_next("dl")
    if not glossary:
        return
    for term in sorted(glossary.select("dt"), key=lambda term: -len(term.text)):  # "Charge bonus" before "Charge"
        meaning = term.find_next_sibling("dd")
        if not (meaning and term.text.strip()):
            continue
        term["id"] = f"term-{slug(term.text)}"
        _link_first(_prose(soup, heading), term.text.strip(), meaning.text, f"#{term['id']}")


def _link_first(texts: Iterable[Any], term: str, meaning: str, address: str) -> None:
    spellings = "|".join(map(re.escape, [term] if term.isupper() else [term, term[:1].lower() + term[1:]]))
    pattern = re.compile(rf"(?<![\w'’-])(?:{spellings})s?(?![\w-])")
    for text in texts:
        if found := pattern.search(text):
            link = _tag("a", found[0], href=address, title=meaning, **{"class": "term"})
            text.replace_with(text[: found.start()], link, text[found.end() :])
            return


def _prose(soup: Any, end: Any) -> Iterator[Any]:
    """The page's pieces of running text, up to a heading."""
    for each in soup.descendants:
        if each is end:
            return
        if type(each) is NavigableString and each.strip() and not any(map(_is_not_prose, each.parents)):
            yield each


def _is_not_prose(tag: Any) -> bool:
    return tag.name in _NOT_PROSE or "sheet" in tag.get("class", ()) or tag.has_attr("hidden")
