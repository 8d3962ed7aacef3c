"""Pieces of a page, which draw themselves in Jupyter. Any plain string that goes into one stays text."""

import base64
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from markupsafe import Markup, escape

from melee.ask.odds import AS_TYPED

# Tables as CSV that a spreadsheet opens without running anything.


def _as_text(value: Any) -> Any:
    risky = isinstance(value, str) and (value.lstrip().startswith(tuple("=+-@")) or value.startswith(("\t", "\r")))
    return f"'{value}" if risky else value


def as_csv(data: pd.DataFrame, digits: int | None = None) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that could be taken for a formula gets an apostrophe before it."""
    safe = data.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(_as_text))
    if digits is not None:
        safe = safe.round(digits).apply(lambda column: column + 0.0 if column.dtype == float else column)  # no -0.0
    return safe.rename(columns=_as_text).to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


# Pieces of a page, which draw themselves in Jupyter. Any plain string that goes into one stays text.


@dataclass(repr=False)
class Block:
    html: Markup

    def __html__(self) -> str:
        return self.html

    def _repr_html_(self) -> str:
        return str(Markup('<div class="{}">{}</div>').format(AS_TYPED, self.html))

    def __repr__(self) -> str:
        return Markup(re.sub(r"</(p|li|tr|h\d|dt|dd|summary)>", " ", self.html)).striptags()


def tag(template: str, *parts: Any) -> Block:
    """Our own HTML, with `{}` for each part. A part is text, a block, or a result such as a story."""
    return Block(Markup(template).format(*map(_as_html, parts)))


def _as_html(part: Any) -> Markup:
    drawn = hasattr(part, "_repr_html_") and not isinstance(part, Block)
    return Markup(part._repr_html_()) if drawn else escape(part)


def stack(*parts: Any) -> Block:
    """Parts one under another. A string is a paragraph, and an empty one or None is left out."""
    shown = [tag("<p>{}</p>", part) if isinstance(part, str) and part else part for part in parts]
    return Block(Markup("\n").join(filter(None, (_as_html(part) for part in shown if part is not None))))


def answer(headline: str, *parts: Any) -> Block:
    """The computed answer that opens a page. The index repeats its headline."""
    box = '<div class="answer" style="border-left:.3rem solid #332288;padding-left:1rem">{}{}</div>'
    return tag(box, tag('<p class="headline"><strong>{}</strong></p>', headline), stack(*parts))


def heading(text: str, level: int = 3) -> Block:
    return tag(f"<h{level}>{{}}</h{level}>", text)


def note(text: str) -> Block:
    """A caution, or nothing if there is no text."""
    return tag('<p class="note"><small>{}</small></p>', text) if text else stack()


def bullets(items: Iterable[Any]) -> Block:
    return tag("<ul>{}</ul>", stack(*(tag("<li>{}</li>", item) for item in items)))


def definitions(meanings: Mapping[str, Any]) -> Block:
    # JupyterLab floats both, so that without `clear` a term of two lines parts all later ones from their meanings.
    entry = '<dt style="clear:both">{}</dt><dd>{}</dd>'
    return tag("<dl>{}</dl>", stack(*(tag(entry, *pair) for pair in meanings.items())))


def folded(summary: str, *parts: Any) -> Block:
    """Parts that a reader opens with a click."""
    return tag("<details><summary>{}</summary>{}</details>", summary, stack(*parts))


def slug(text: str) -> str:
    """Text as a file name that is safe anywhere."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain.lower())[:60].strip("-") or "x"


def data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def download(label: str, name: str, uri: str) -> Block:
    return tag('<a download="{}" href="{}">{}</a>', name, uri, label)


def csv_link(data: pd.DataFrame, name: str) -> Block:
    return download("CSV", f"{slug(name)}.csv", data_uri("text/csv", as_csv(data, digits=9)))
