"""The charts that seaborn lacks. Each takes a DataFrame and an optional `ax`, and returns the Axes.

Hand the Axes to `melee.report.figure`, which adds the title, the rulesets' titles and the downloads.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from melee.present import words
from melee.present.colours import ATTACKER_RED, DEFENDER_BLUE, GREY, INK, MET, MISSED, OUTCOMES, PALE, UNJUDGED, ink_on
from melee.present.dressing import percent
from melee.present.solved import Solved
from melee.present.style import WIDTH, styled, wrap

__all__ = [
    "ATTACKER_RED",
    "DEFENDER_BLUE",
    "GREY",
    "INK",
    "MET",
    "MISSED",
    "PALE",
    "UNJUDGED",
    "axes",
    "bars",
    "from_zero",
    "histogram",
    "outcomes",
    "palette",
    "panels",
    "percent",
    "shade",
    "stacked",
    "wrap",
]

_LABEL_LETTERS = 19


def axes(height: float = 2.7) -> Axes:
    """An empty chart in the house style. `height` is in inches, without the title and the legend."""
    return panels(1, height=height)[0]


@styled()
def panels(count: int, columns: int = 1, height: float = 2.2, **shared: Any) -> list[Axes]:
    """Several charts in one figure. `height` is that of a row, and `shared` may be `sharex` or `sharey`."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((WIDTH, height * rows))
    FigureCanvasAgg(figure)
    made = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for place in range(count, len(made)):
        made[place].remove()
        made[place - columns].tick_params(labelbottom=True)
    return made[:count]


def palette(*about: Any) -> dict[str, str]:
    """The colour of each ruleset in a table or a list, by its name, as seaborn's `palette` takes them."""
    return {name: rules.colour for name, rules in Solved(*about).by_name.items()}


def _rows(ax: Axes | None, labels: Sequence[str], least: float) -> Axes:
    """A chart with a row for each label, from the top. A row is at least so many inches high."""
    wrapped = [wrap(label, _LABEL_LETTERS) for label in labels]
    row = max(least, 0.05 + 0.16 * max((len(label.splitlines()) for label in wrapped), default=1))
    ax = ax or axes(0.4 + row * len(labels))
    ax.set_yticks(range(len(labels)), wrapped)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.grid(False, axis="y")
    return ax


@styled()
def stacked(
    data: pd.DataFrame,
    parts: Mapping[str, tuple[str, str]],
    y: str = "ruleset",
    ax: Axes | None = None,
    about: Any = None,
) -> Axes:
    """A bar for each row, named by the column `y`. `parts` has a label and a colour for columns that add up to 1."""
    ax = _rows(ax, list(map(Solved(about, data).title, data[y])), 0.34)
    start = np.zeros(len(data))
    for name, (label, colour) in parts.items():
        sizes = data[name].to_numpy(float)
        ax.barh(range(len(data)), sizes, 0.74, start, color=colour, ec="white", lw=0.5, label=label)
        for row in np.flatnonzero(sizes >= 0.125):
            place = (start[row] + sizes[row] / 2, float(row))
            style: Any = {"ha": "center", "va": "center", "color": ink_on(to_hex(colour)), "in_layout": False}
            ax.text(*place, words.chance(sizes[row]), **style)
        start = start + sizes
    ax.set(xlim=(0, 1), xticks=[0, 0.5, 1])
    percent(ax.xaxis)
    ax.legend()
    return ax


def outcomes(
    data: pd.DataFrame,
    y: str = "ruleset",
    ax: Axes | None = None,
    names: tuple[str, str] = ("Charger", "Defender"),
    about: Any = None,
) -> Axes:
    """How each fight in a table from `melee.compare` ends."""
    parts = OUTCOMES | {
        "attacker_wins": (f"{names[0]} wins", ATTACKER_RED),
        "defender_wins": (f"{names[1]} wins", DEFENDER_BLUE),
    }
    return stacked(data, parts, y, ax, about)


@styled()
def bars(
    data: pd.DataFrame,
    x: str,
    y: str = "ruleset",
    hue: str | None = None,
    ax: Axes | None = None,
    wording: Callable[[float], str] = words.chance,
    colours: Mapping[Any, str] | str | None = None,
    about: Any = None,
) -> Axes:
    """A bar of length `x` for each row, with its figure at the tip. With `hue`, the bars of one `y` form a group.

    `colours` is one colour, or one for each value of `hue`, or else of `y`. A ruleset has its own.
    """
    solved = Solved(about, data)
    groups = {name: place for place, name in enumerate(dict.fromkeys(data[y]))}
    series = list(dict.fromkeys(data[hue])) if hue else [None]
    ax = _rows(ax, [solved.value(y, name) for name in groups], 0.1 + 0.18 * len(series))

    def colour(name: Any, otherwise: str) -> str:
        if isinstance(colours, str):
            return colours
        return (colours or {}).get(name) or (solved.by_name[name].colour if name in solved.by_name else otherwise)

    thickness, used = 0.78 / len(series), []
    for place, name in enumerate(series):
        rows = data[data[hue] == name] if hue else data
        values = rows[x].to_numpy(float)
        at = np.array([groups[each] for each in rows[y]]) + (place - (len(series) - 1) / 2) * thickness
        fills = [colour(name, f"C{place}")] if hue else [colour(each, GREY) for each in rows[y]]
        style: Any = {"color": fills, "ec": "white", "lw": 0, "hatch": "////" if fills in used else None}
        ax.barh(at, np.nan_to_num(values), 0.92 * thickness, label=solved.title(name) if hue else None, **style)
        used.append(fills)
        for row, value in zip(at, values, strict=True):
            text, tip = ("n/a", 0) if np.isnan(value) else (wording(value), max(value, 0))
            ax.annotate(text, (tip, row), (3, 0), textcoords="offset points", va="center")
    low, high = np.nanmin([*data[x], 0]), np.nanmax([*data[x], 0])
    ax.set(xlim=(low, high + 0.2 * (high - low or 1)), xticks=[], frame_on=False)
    ax.axvline(0, color=GREY, lw=0.8, clip_on=False)
    if hue:
        ax.legend()
    return ax


@styled()
def histogram(chances: pd.Series | Mapping[str, pd.Series], ax: Axes | None = None) -> Any:
    """The chance of each amount, as `odds.damage_taken("defender")` gives it, with a line at the mean.

    Several, by their headings, get a panel each on one scale, and the result is a list of Axes.
    """
    if isinstance(chances, Mapping):
        made = panels(len(chances), 2, 1.45 if len(chances) > 1 else 2.7, sharex=True, sharey=True)
        for (heading, each), panel in zip(chances.items(), made, strict=True):
            histogram(each, panel).set(xlabel="", ylabel="", title=wrap(Solved(each).title(heading), 24))
        return made
    ax, rulesets = ax or axes(), Solved(chances.iloc[:0]).rulesets
    drawn = ax.bar(chances.index, chances, 0.86, color=rulesets[0].colour if rulesets else GREY)
    if len(chances) <= (9 if len(ax.figure.axes) == 1 else 4):
        ax.bar_label(drawn, [words.chance(each) for each in chances], padding=1)
    ax.axvline(np.dot(chances.index, chances), color=INK, lw=1, ls=":", label="Average", zorder=0.9)
    ax.set(xlabel=words.label(chances.index.name or ""), ylabel="Chance", ymargin=0.2)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    ax.grid(False, axis="x")
    percent(ax.yaxis)
    ax.legend()
    return ax


def from_zero(ax: Axes) -> Axes:
    """Stretch the y axis to 0, and draw a line there. Call it after plotting."""
    low, high = min(ax.dataLim.ymin, 0), max(ax.dataLim.ymax, 0)
    margin = 0.05 * (high - low) + 0.002
    ax.axhline(0, color=GREY, lw=0.8, zorder=1)
    ax.set_ylim(low - margin, high + margin)
    return ax


def shade(
    ax: Axes, y: Sequence[float | None] | None = None, x: Sequence[float | None] | None = None, label: str = ""
) -> Axes:
    """Tint a band of `y`, of `x` or of both, each from and to, where None is no bound. Call it after plotting."""
    spans = []
    for band, get, set_ in ((x, ax.get_xlim, ax.set_xlim), (y, ax.get_ylim, ax.set_ylim)):
        low, high = get()
        start, end = band or (None, None)
        near = [bound + way * 0.06 * (high - low) for bound in (start, end) if bound is not None for way in (-1, 1)]
        if near:
            low, high = set_(min(low, *near), max(high, *near))
        else:
            set_(low, high)
        spans.append([low if start is None else start, high if end is None else end])
    ax.fill_between(spans[0], spans[1][0], spans[1][1], color=MET, zorder=0, lw=0)
    if label:
        legend = ax.get_legend()
        marks: list[Any] = list(legend.legend_handles) if legend else []
        labels = [text.get_text() for text in legend.get_texts()] if legend else []
        ax.legend([*marks, Patch(facecolor=MET, edgecolor="#9CC48F")], [*labels, label])
    return ax
