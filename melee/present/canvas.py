"""What every chart shares: its size and style, a title that answers a question, and files to download."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine
from PIL import Image

from melee.analysis.fights import row_names
from melee.games.ruleset import Ruleset
from melee.present.blocks import Block, csv_link, data_uri, download, slug, tag

WIDTH = 5.6
"""Inches. Narrow, so that the text can still be read on a phone."""
INK, GREY, PALE, MET = "#222222", "#595959", "#E3E3E3", "#E2F0DC"
ATTACKER_RED, DEFENDER_BLUE = "#A9373B", "#2369BD"
STYLE: Any = {
    **sns.axes_style("whitegrid", {"grid.color": PALE, "axes.edgecolor": "#BBBBBB", "text.color": INK}),
    "font.family": ["sans-serif"],
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 10.5,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "melee",
}
STYLE.pop("image.cmap")


class Look(NamedTuple):
    """How one series is drawn."""

    label: str
    colour: str
    marker: str = "o"
    dashes: str = "-"


def looks(rulesets: Sequence[Ruleset]) -> dict[str, Look]:
    """By the name that `compare` and `sweep` give each ruleset. Variants of one ruleset differ in their dashes."""
    found = {}
    for place, (name, rules) in enumerate(zip(row_names(rulesets), rulesets, strict=True)):
        twins = sum(earlier.colour == rules.colour for earlier in rulesets[:place])
        shared = any(other.title == rules.title and other.name != rules.name for other in rulesets)
        details = ", ".join(filter(None, [rules.name * shared, rules.settings]))
        label = f"{rules.title} ({details})" if details else rules.title
        found[name] = Look(
            label, rules.colour, "os^DvPX*"[(rules.order + twins) % 8], ("-", "--", ":", "-.")[twins % 4]
        )
    return found


@dataclass(repr=False, eq=False)
class Chart(Block):
    title: str
    data: pd.DataFrame
    figure: Figure


@contextmanager
def styled() -> Iterator[None]:
    """Decorate any function that draws with `@styled()`."""
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def wrap(text: object, width: int, lines: int = 3) -> str:
    return textwrap.fill(str(text), width, max_lines=lines, placeholder="…", break_on_hyphens=False)


def canvas(height: float, panels: int = 1, columns: int = 1, **shared: Any) -> list[Axes]:
    """Panels on a new figure. `height` is in inches for a row of them, with its labels."""
    columns = min(columns, panels)
    rows = -(-panels // columns)
    figure = Figure((WIDTH, height * rows), dpi=180)
    FigureCanvasAgg(figure)
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for place in range(panels, len(axes)):
        axes[place].remove()
        axes[place - columns].tick_params(labelbottom=True)
    return axes[:panels]


def finish(
    axes: Sequence[Axes],
    title: str,
    shows: str,
    data: pd.DataFrame,
    legend: Sequence[tuple[Artist, str]] = (),
    small_print: str = "",
) -> Chart:
    """Add the words, and make the files. `title` is the computed finding, and `shows` says what is plotted.

    Both are drawn inside the picture, with the `small_print`, so that it can be posted alone.
    """
    figure: Any = axes[0].figure
    head, sub = wrap(title, 52, 6), wrap(shows, 74, 12)
    foot = wrap(f"{small_print} Made with melee-notebooks.".strip(), 92, 6)
    labels = [wrap(label, 62) for _, label in legend]
    longest = max((len(label) for label in labels), default=0)
    in_one_row = sum(len(label) + 6 for label in labels) <= 70
    columns = len(labels) if in_one_row else 3 if longest <= 17 and len(labels) > 4 else 2 if longest <= 29 else 1
    legend_rows = -(-sum(label.count("\n") + 1 for label in labels) // max(columns, 1))

    sub_at = 0.14 + 0.205 * (head.count("\n") + 1)
    legend_at = sub_at + 0.04 + 0.165 * (sub.count("\n") + 1)
    top, bottom = legend_at + 0.215 * legend_rows + 0.04 * bool(legend), 0.08 + 0.14 * (foot.count("\n") + 1)
    height = figure.get_figheight() + top + bottom
    figure.set_figheight(height)
    TightLayoutEngine(pad=0.6, rect=(0, bottom / height, 1, 1 - top / height)).execute(figure)

    left = 0.08 / WIDTH
    figure.text(left, 1 - 0.08 / height, head, va="top", size=12, weight="bold", linespacing=1.25)
    figure.text(left, 1 - sub_at / height, sub, va="top", size=9.5, color=GREY, linespacing=1.25)
    figure.text(left, 0.05 / height, foot, va="bottom", size=7.5, color=GREY, linespacing=1.25)
    if legend:
        spacing = {"borderpad": 0, "borderaxespad": 0, "columnspacing": 1.1, "handlelength": 1.7, "handletextpad": 0.5}
        place = {"loc": "upper left", "bbox_to_anchor": (left, 1 - (legend_at + 0.02) / height), "frameon": False}
        figure.legend([mark for mark, _ in legend], labels, ncols=columns, fontsize=9.5, **place, **spacing)

    svg, name = data_uri("image/svg+xml", _svg(figure)), slug(title)
    png = download("PNG", f"{name}.png", data_uri("image/png", _png(figure)))
    block = tag(
        '<figure class="chart"><img src="{}" alt="{}" width="{}" height="{}" style="max-width:100%;height:auto">'
        '<figcaption class="downloads">Save as {} {} {}</figcaption></figure>',
        *(svg, f"{title.rstrip('.')}. {shows}", 640, round(640 * height / WIDTH)),
        *(png, download("SVG", f"{name}.svg", svg), csv_link(data, title)),
    )
    return Chart(block.html, title, data, figure)


def _svg(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return b" ".join(file.getvalue().split())


def _png(figure: Any) -> bytes:
    """With a palette, at a third of the size."""
    figure.canvas.draw()
    picture = Image.frombuffer("RGBA", figure.canvas.get_width_height(), figure.canvas.buffer_rgba()).convert("RGB")
    file = io.BytesIO()
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(file, "png")
    return file.getvalue()
