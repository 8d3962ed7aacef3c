"""The one table writer: plain text, HTML, and for posting Markdown, BBCode or a code block for Discord."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from melee.engine.errors import MeleeError, unknown
from melee.model.cells import key

STYLES = {"markdown": "Markdown", "bbcode": "BBCode", "discord": "Discord"}
_MOST_COLUMNS, _MOST_LETTERS, _LONGEST_LABEL = 7, 56, 24
"""Across one table, and across one code block. A wider table is posted as several, each with the rows' labels."""
_LONGEST_MESSAGE = 1900
"""Discord takes 2,000 letters. A longer table comes as several blocks."""
_BREAK = "\N{ZERO WIDTH SPACE}"


class Post(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[bool]
    """Whether each column holds numbers."""
    notes: Sequence[str]
    labels: int = 1
    """How many columns, from the left, say which row it is."""

    def text(self, style: str) -> str:
        if key(style) not in STYLES:
            raise MeleeError(unknown("style of table", style, STYLES))
        return {"markdown": _markdown, "bbcode": _bbcode, "discord": _discord}[key(style)](self)

    def plain(self) -> str:
        """For a terminal. A heading takes as many lines as it has words, if that saves room."""
        widths = _widths(self)
        body = _lined_up(self, widths, range(len(widths)))
        return "\n".join(filter(None, [self.title, body, *self.notes]))

    def html(self) -> str:
        """The table alone, without its title and notes."""
        text = ' style="text-align:left"'
        figure = ' class="figure" style="text-align:right"'
        looks = [figure if each else text for each in self.figures]

        def line(cells: Sequence[str], kind: str, scope: str = "") -> str:
            tagged = (f"<{kind}{scope}{look}>{escape(cell)}</{kind}>" for look, cell in zip(looks, cells, strict=True))
            return f"<tr>{''.join(tagged)}</tr>"

        head, body = line(self.headings, "th", ' scope="col"'), "".join(line(row, "td") for row in self.rows)
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"


def _parts(post: Post, widths: Sequence[int], most: int) -> list[list[int]]:
    """The columns of each table, so that their widths add up to no more than `most`."""
    labels = list(range(min(post.labels, len(widths))))
    parts = [list(labels)]
    for column in range(len(labels), len(widths)):
        if parts[-1] != labels and sum(widths[each] for each in (*parts[-1], column)) > most:
            parts.append(list(labels))
        parts[-1].append(column)
    return parts


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _markdown(post: Post) -> str:
    def plain(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|~&$#])", r"\\\1", _one_line(text))

    paragraphs = [f"**{plain(post.title)}**"] if post.title else []
    for part in _parts(post, [1] * len(post.headings), _MOST_COLUMNS):
        lines = [[plain(row[column]) for column in part] for row in (post.headings, *post.rows)]
        lines.insert(1, ["--:" if post.figures[column] else ":--" for column in part])
        paragraphs.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    return "\n\n".join([*paragraphs, *(plain(note) for note in post.notes if note)])


def _bbcode(post: Post) -> str:
    def plain(text: str) -> str:
        return _one_line(text).replace("[", f"[{_BREAK}")  # BBCode has no escape that every forum knows

    lines = [f"[b]{plain(post.title)}[/b]"] if post.title else []
    for part in _parts(post, [1] * len(post.headings), _MOST_COLUMNS):
        rows = ["".join(f"[td][b]{plain(post.headings[column])}[/b][/td]" for column in part)]
        rows += ["".join(f"[td]{plain(row[column])}[/td]" for column in part) for row in post.rows]
        lines += ["[table]", *(f"[tr]{row}[/tr]" for row in rows), "[/table]"]
    return "\n".join([*lines, *(plain(note) for note in post.notes if note)])


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _widths(post: Post) -> list[int]:
    columns = zip(post.headings, *post.rows, strict=True)
    return [max(1, *map(_width, ["", *heading.split(), *cells])) for heading, *cells in columns]


def _lined_up(post: Post, widths: Sequence[int], part: Sequence[int]) -> str:
    """Some columns, lined up with spaces. A cell that is wider than its column takes several lines."""

    def lines_of(row: Sequence[str], from_the_bottom: bool = False) -> list[str]:
        cells = [textwrap.wrap(_one_line(row[column]), widths[column]) for column in part]
        height = max(map(len, cells), default=0)
        padded = []
        for column, cell in zip(part, cells, strict=True):
            blank = [""] * (height - len(cell))
            lines = blank + cell if from_the_bottom else cell + blank
            gaps = [(text, " " * (widths[column] - _width(text))) for text in lines]
            padded.append([gap + text if post.figures[column] else text + gap for text, gap in gaps])
        return ["  ".join(line).rstrip() for line in zip(*padded, strict=True)]

    return "\n".join([*lines_of(post.headings, True), *(line for row in post.rows for line in lines_of(row))])


def _discord(post: Post) -> str:
    """Discord has no tables, so it gets code blocks."""
    widths = [min(width, _LONGEST_LABEL) for width in _widths(post)]
    parts = _parts(post, [width + 2 for width in widths], _MOST_LETTERS + 2)
    paragraphs = [textwrap.fill(post.title, _MOST_LETTERS), *(_lined_up(post, widths, part) for part in parts)]
    paragraphs += [textwrap.fill(note, _MOST_LETTERS) for note in post.notes]
    messages = [""]
    for line in "\n\n".join(filter(None, paragraphs)).replace("`", "'").splitlines():
        if len(messages[-1]) + len(line) > _LONGEST_MESSAGE:
            messages.append("")
        messages[-1] += f"{line}\n"
    return "\n\n".join(f"```\n{message}```" for message in messages)
