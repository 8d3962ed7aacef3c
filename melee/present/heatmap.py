"""A grid of coloured figures, drawn as a picture."""

from collections.abc import Sequence
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from melee.ask.writer import Post
from melee.engine import MeleeError
from melee.present.colours import INK, PALE, ink_on
from melee.present.style import WIDTH, styled, wrap

_LETTER, _LINE = 0.088, 0.17
"""In inches."""
_LABEL_LETTERS, _MOST_CELLS = 20, 3_000


@styled()
def draw(panels: Sequence[tuple[Post, Any]]) -> Figure:
    """Each panel is a table of text, whose first column labels its rows, with a colour for each other cell."""
    if sum(len(post.rows) * len(post.headings) for post, _ in panels) > _MOST_CELLS:
        raise MeleeError(f"A heatmap of over {_MOST_CELLS:,} cells can't be read as a picture. Show fewer values.")
    rows = [row for post, _ in panels for row in (post.headings, *post.rows)]
    label_letters = min(max(len(row[0]) for row in rows), _LABEL_LETTERS)
    words = [word for row in rows for text in row[1:] for word in text.split()]
    across = max(1, *(len(row) - 1 for row in rows))
    left = _LETTER * (label_letters + 1)
    cell = max(_LETTER * (max(map(len, words), default=0) + 1), (WIDTH - 0.15 - left) / across)

    figure = Figure()
    FigureCanvasAgg(figure)
    ax = figure.add_subplot()
    top = 0.0
    for post, fills in panels:
        if post.title:
            heading = wrap(post.title, 46)
            top += _height([heading])
            ax.text(0, top, heading, weight="bold", va="bottom", in_layout=False)
        for row, paints in zip((post.headings, *post.rows), ([""] * across, *fills), strict=True):
            texts = [wrap(row[0], max(label_letters, 1), 4), *(wrap(text, int(cell / _LETTER), 6) for text in row[1:])]
            top += _draw_row(ax, texts, paints, top, left, cell)
        top += _LINE / 2
    ax.set(xlim=(0, left + cell * across), ylim=(top, 0))
    ax.set_axis_off()
    figure.set_size_inches(left + cell * across + 0.15, top + 0.15)
    return figure


def _height(texts: Sequence[str]) -> float:
    return 0.1 + _LINE * max(1, *(len(text.splitlines()) for text in texts))


def _draw_row(ax: Any, texts: Sequence[str], fills: Sequence[Any], top: float, left: float, cell: float) -> float:
    """Gives its height. All lengths are in inches."""
    height = _height(texts)
    middle = top + height / 2
    ax.text(0, middle, texts[0], va="center", in_layout=False)
    ax.axhline(top + height, color=PALE, lw=0.6)
    for place, (text, fill) in enumerate(zip(texts[1:], fills, strict=False)):
        start, painted = left + place * cell, isinstance(fill, str) and fill
        if painted:
            ax.add_artist(Rectangle((start, top), cell, height, fc=fill, ec="white", lw=0.5, in_layout=False))
        ink = ink_on(fill) if painted else INK
        ax.text(start + cell / 2, middle, text, ha="center", va="center", color=ink, in_layout=False)
    return height
