"""What the calculator has found so far, as HTML for the page and as text for a forum."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from melee.ask.odds import LABELS, OUTCOMES, percent
from melee.ask.writer import STYLES, Post
from melee.calculator.fields import Field

FIGURES = {**{name: LABELS[name] for name in OUTCOMES}, "edge": "Edge"}
_PERCENTAGES = {*LABELS, "gain", "edge_charging", "edge_charged"}


class Row(NamedTuple):
    """A ruleset, a move or some kit. With no figures, it is still to be worked out."""

    name: str
    label: str
    figures: Mapping[str, float]
    marked: bool = False
    exact: bool = True

    def cell(self, name: str) -> str:
        if not self.figures:
            return "…"
        shown = percent(self.figures[name]) if name in _PERCENTAGES else str(round(self.figures[name]))
        return shown if self.exact or name == "cost" else f"≈{shown}"


@dataclass
class Answer:
    title: str = ""
    headline: str = ""
    each_row: str = "Rule"
    columns: Mapping[str, str] = field(default_factory=FIGURES.copy)
    """The heading of each figure."""
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    folded: dict[str, str] = field(default_factory=dict)
    """HTML that opens under each of these headings."""
    fields: list[Field] = field(default_factory=list)
    """Those of the form that only the engine can list."""

    def for_the_page(self) -> dict[str, object]:
        cells = [[row.label, *map(row.cell, self.columns)] for row in self.rows]
        post = table([self.each_row, *self.columns.values()], cells)._replace(title=self.title, notes=self.notes)
        parts = [
            paragraph(self.problem, "problem"),
            paragraph(self.headline, "headline"),
            f'{paragraph(self.title, "caption")}<div id="figures">{post.html()}</div>' if self.rows else "",
            *(paragraph(note, "note") for note in self.notes),
            *(f"<details><summary>{escape(name)}</summary>{body}</details>" for name, body in self.folded.items()),
        ]
        whole = self.rows and all(row.figures for row in self.rows)
        return {
            "html": "".join(parts),
            "rows": [row._asdict() for row in self.rows],
            "summary": self.problem or self.headline,
            "posts": {style: post.text(style) for style in STYLES} if whole else {},
            "fields": self.fields,
        }


def table(headings: list[str], cells: list[list[str]]) -> Post:
    """Each row is a label and its figures."""
    return Post("", headings, cells, [column > 0 for column in range(len(headings))], [])


def paragraph(text: str, look: str) -> str:
    return f'<p class="{look}">{escape(text)}</p>' if text else ""


def bullets(texts: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>".replace("`", "")
