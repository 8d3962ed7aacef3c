"""The house style of charts."""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager

from melee.present.colours import INK, PALE

WIDTH, SMALLEST_TEXT = 4.6, 10
"""In inches and points. On a phone, where a chart is 366 pixels wide, such text is 11 pixels high."""
_WIDE_FONTS = ("Noto Sans CJK", "Source Han Sans", "Microsoft YaHei", "Malgun Gothic", "PingFang", "Arial Unicode")
_NOT_STYLE = ("backend", "interactive", "timezone", "date.epoch", "figure.hooks", "savefig.directory")
_STYLE = {
    "figure.figsize": (WIDTH, 2.7),
    "axes.axisbelow": True,
    "axes.edgecolor": "#BBBBBB",
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": SMALLEST_TEXT,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "font.size": SMALLEST_TEXT,
    "grid.color": PALE,
    "lines.linewidth": 1.7,
    "text.color": INK,
    "text.hinting": "no_hinting",
    "text.parse_math": False,
    "xtick.bottom": False,
    "xtick.color": INK,
    "xtick.major.size": 0,
    "ytick.left": False,
    "ytick.color": INK,
    "ytick.major.size": 0,
    "svg.fonttype": "none",
    "svg.hashsalt": "melee",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
}


@cache
def settings() -> Any:
    """All of matplotlib's settings, so that nothing depends on a user's matplotlibrc."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    chinese = [name for start in _WIDE_FONTS for name in sorted(installed) if name.startswith(start)][:1]
    usual = {name: value for name, value in dict.items(mpl.rcParamsDefault) if not name.startswith(_NOT_STYLE)}
    return usual | _STYLE | {"font.family": ["sans-serif", *chinese]}


@contextmanager
def styled() -> Iterator[None]:
    """Draw in the house style for a while."""
    with mpl.rc_context(settings()), quiet_about_glyphs():
        yield


@contextmanager
def quiet_about_glyphs() -> Iterator[None]:
    """A letter that no font here has is a box in the PNG. The reader's browser draws it on the page."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def wrap(text: object, width: int, lines: int = 3) -> str:
    """Text in at most so many lines of so many letters."""
    return textwrap.fill(str(text), width, max_lines=lines, placeholder="…", break_on_hyphens=False)
