"""A drawn chart as a piece of a page: with a title that answers a question, small print, and files to download."""

import io
import os
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.layout_engine import TightLayoutEngine
from PIL import Image, PngImagePlugin

from melee.engine import MeleeError
from melee.model import output
from melee.present import dressing
from melee.present.blocks import Block, csv_link, data_uri, download, slug, tag
from melee.present.colours import GREY
from melee.present.solved import Solved
from melee.present.style import SMALLEST_TEXT, WIDTH, styled, wrap

_DPI, _PIXELS_AN_INCH = 180, 118
"""Of the PNG, and of the chart on a wide page."""
_LETTERS_AN_INCH, _LINE = 12.9, 0.175
"""Of small text. A line's height is in inches."""
_MARGIN = 0.06


def figure_of(drawn: Any) -> Any:
    """The Figure of an Axes, of several, or of a seaborn grid."""
    first = np.ravel(drawn)[0] if isinstance(drawn, list | tuple | np.ndarray) and len(drawn) else drawn
    if not hasattr(first, "figure"):
        raise MeleeError("report.figure needs a chart first, as in: report.figure(sns.lineplot(...), title=...).")
    return first.figure


class Chart(Block):
    """All its words are inside the picture, so that it can be posted alone."""

    def __init__(self, drawn: Any, title: str, shows: str, data: Any, solved: Solved, note: str, legend: Any) -> None:
        self.title = title
        self.data: pd.DataFrame = data
        self.figure, self._shows = figure_of(drawn), shows
        """The matplotlib Figure, with its words."""
        self._foot = " ".join(filter(None, [note, solved.cautions(), "Made with melee-notebooks."]))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(self.figure)  # or Jupyter would draw it a second time
        self._dress(solved, legend)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as a PNG, as it is on the page. It replaces no file but a chart that was saved in this way."""
        if Path(path).suffix.casefold() != ".png":
            raise MeleeError(f'A chart is saved as a PNG. Type a name such as "{Path(path).stem or "chart"}.png".')
        with styled():
            output.write(path, _png(self.figure))

    def __repr__(self) -> str:
        return self._alt()

    def _alt(self) -> str:
        return f"{self.title.rstrip('.')}. {self._shows}".strip()

    def _dress(self, solved: Solved, legend: Any) -> None:
        figure = self.figure
        if np.allclose(figure.get_size_inches(), mpl.rcParams["figure.figsize"]):
            figure.set_size_inches(WIDTH, 2.7)
        with styled():
            FigureCanvasAgg(figure)
            figure.set(dpi=_DPI, layout_engine="none")
            figure._original_dpi = _DPI  # which is what `savefig` goes by
            _take_off_words(figure)
            entries = dressing.dress(figure, solved, self.data)
            self._add_words(figure, entries if legend is None else legend)

    def _add_words(self, figure: Any, legend: Sequence[tuple[Any, str]]) -> None:
        width, bare_height = figure.get_size_inches()
        letters = int(width * _LETTERS_AN_INCH)
        head, sub = wrap(self.title, int(0.74 * letters), 8), wrap(self._shows, letters, 14)
        foot = wrap(self._foot, letters, 14)
        labels = [wrap(label, letters - 7) for _, label in legend]
        columns = _legend_columns(labels, letters)
        legend_lines = max(sum(map(_lines, column)) for column in np.array_split(labels, columns))

        sub_at = _MARGIN + 0.04 + 0.205 * _lines(head)
        legend_at = sub_at + 0.06 + _LINE * _lines(sub)
        top, bottom = legend_at + 0.2 * legend_lines, 0.08 + _LINE * _lines(foot)
        height = bare_height + top + bottom
        figure.set_figheight(height)
        TightLayoutEngine(pad=0.5, rect=(0, bottom / height, 1, 1 - top / height)).execute(figure)

        left = _MARGIN / width
        small = {"size": SMALLEST_TEXT, "color": GREY, "linespacing": 1.25}
        added = [
            figure.text(left, 1 - _MARGIN / height, head, va="top", size=12, weight="bold", linespacing=1.22),
            figure.text(left, 1 - sub_at / height, sub, va="top", **small),
            figure.text(left, 0.05 / height, foot, va="bottom", **small),
        ]
        if legend:
            spacing = {"borderpad": 0, "borderaxespad": 0, "columnspacing": 1, "handletextpad": 0.5}
            place = {"loc": "upper left", "bbox_to_anchor": (left, 1 - legend_at / height), "frameon": False}
            marks = [mark for mark, _ in legend]
            added.append(figure.legend(marks, labels, ncols=columns, labelspacing=0.4, **place, **spacing))
        figure.melee_words = (added, bare_height)

    @cached_property
    def html(self) -> Markup:  # type: ignore[override]
        figure, name = self.figure, slug(self.title)
        with styled():
            svg, png = data_uri("image/svg+xml", _svg(figure)), data_uri("image/png", _png(figure))
        links = [download("PNG", f"{name}.png", png), download("SVG", f"{name}.svg", svg)]
        return tag(
            '<figure class="chart"><img src="{}" alt="{}" width="{}" height="{}" style="max-width:100%;height:auto">'
            '<figcaption class="downloads">Save as {} {} {}</figcaption></figure>',
            *(svg, self._alt(), *(round(inches * _PIXELS_AN_INCH) for inches in figure.get_size_inches())),
            *(*links, "" if self.data is None else csv_link(self.data, self.title)),
        ).html


def _take_off_words(figure: Any) -> None:
    """Those of an earlier `report.figure`, so that a chart can be edited and shown again."""
    added, bare_height = getattr(figure, "melee_words", ([], figure.get_figheight()))
    for artist in added:
        artist.remove()
    figure.set_figheight(bare_height)


def _lines(text: str) -> int:
    return len(text.splitlines())


def _legend_columns(labels: Sequence[str], letters: int) -> int:
    """As many as fit, and no more than are needed for that number of rows."""
    for rows in range(1, len(labels)):
        columns = -(-len(labels) // rows)
        if sum(max(map(len, column)) + 6 for column in np.array_split(labels, columns)) <= letters:
            return columns
    return 1


def _svg(figure: Any) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return b" ".join(file.getvalue().split())


def _png(figure: Any) -> bytes:
    """With a palette, at a third of the size."""
    figure.canvas.draw()
    picture = Image.frombuffer("RGBA", figure.canvas.get_width_height(), figure.canvas.buffer_rgba()).convert("RGB")
    file, maker = io.BytesIO(), PngImagePlugin.PngInfo()
    maker.add_text("Software", "melee-notebooks")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(file, "png", pnginfo=maker)
    return file.getvalue()
