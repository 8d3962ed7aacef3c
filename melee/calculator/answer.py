"""What the calculator has found so far, as HTML for the page and as text for a forum."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

from melee.ask import writer
from melee.ask.odds import LABELS, OUTCOMES, percent
from melee.calculator.fields import Field
from melee.engine import MeleeError

FIGURES = (*OUTCOMES, "edge")
_HEADINGS = [*(LABELS[name] for name in OUTCOMES), "Edge"]


@dataclass
class Row:
    """A ruleset, or a move."""

    name: str
    label: str
    marked: bool = False
    figures: Mapping[str, float] = field(default_factory=dict)
    problem: str = ""
    """Why it has no figures. With neither, it is still to be worked out."""

    def shown(self) -> list[str]:
        return [percent(self.figures[name]) for name in FIGURES]


@dataclass
class Answer:
    title: str = ""
    headline: str = ""
    each_row: str = "Rule"
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    folded: dict[str, str] = field(default_factory=dict)
    """HTML that opens under each of these headings."""
    fields: list[Field] = field(default_factory=list)
    """Those of the form that only the engine can list."""

    def for_the_page(self) -> dict[str, Any]:
        solved = [row for row in self.rows if row.figures]
        left_out = [f"{row.label} is left out." for row in self.rows if not row.figures]
        post = writer.Post(
            self.title,
            [self.each_row, *_HEADINGS],
            [[row.label, *row.shown()] for row in solved],
            [False, *(True for _ in FIGURES)],
            [*self.notes, *left_out],
        )
        return {
            "html": self._html(),
            "summary": self.problem or self.headline,
            "posts": {style: post.text(style) for style in writer.STYLES} if solved else {},
            "fields": self.fields,
        }

    def _html(self) -> str:
        parts = [f'<p class="problem">{escape(self.problem)}</p>'] if self.problem else []
        if self.headline:
            parts.append(f'<p class="headline">{escape(self.headline)}</p>')
        if self.rows:
            headings = "".join(
                f'<th scope="col" class="{name}">{heading}</th>'
                for name, heading in zip(FIGURES, _HEADINGS, strict=True)
            )
            parts.append(
                f'<table><caption>{escape(self.title)}</caption><thead><tr><th scope="col">{self.each_row}</th>'
                f"{headings}</tr></thead><tbody>{''.join(map(_row, self.rows))}</tbody></table>"
            )
        parts += [f'<p class="note">{escape(note)}</p>' for note in self.notes]
        parts += [f"<details><summary>{escape(name)}</summary>{body}</details>" for name, body in self.folded.items()]
        return "".join(parts)


def _row(row: Row) -> str:
    if row.figures:
        exact = (repr(float(row.figures[name])) for name in FIGURES)
        cells = "".join(
            f'<td data-chance="{value}">{escape(text)}</td>' for value, text in zip(exact, row.shown(), strict=True)
        )
        shares = (f'<span class="{name}" style="width:{row.figures[name]:.2%}"></span>' for name in OUTCOMES)
        bar = f'<span class="bar">{"".join(shares)}</span>'
    else:
        kind = "problem" if row.problem else "waiting"
        cells, bar = f'<td colspan="{len(FIGURES)}" class="{kind}">{escape(row.problem or "not yet known")}</td>', ""
    marked = ' class="marked"' if row.marked else ""
    return f'<tr data-name="{escape(row.name)}"{marked}><th scope="row">{escape(row.label)}{bar}</th>{cells}</tr>'


def bullets(texts: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>"


# What the page says when a question can't be answered.


_LIBRARIES = {"scipy": "SciPy", "python_calamine": "python-calamine"}


def explain(error: Exception) -> str:
    """Our usual message or, for what only a browser lacks, its name."""
    cause = error.__cause__ or error
    if isinstance(cause, ModuleNotFoundError):
        library = (cause.name or "").partition(".")[0]
        return (
            f"This is left out: it needs {_LIBRARIES.get(library, library)}, which this page can't run. The Python "
            "package melee-notebooks can answer it."
        )
    if isinstance(cause, MemoryError):
        return "This is too big for a browser's memory. Lower the attacks, or ask for one exchange."
    return str(error) if isinstance(error, MeleeError) else f"Something went wrong: {type(error).__name__}: {error}"
