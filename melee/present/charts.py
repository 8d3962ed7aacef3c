"""The usual kinds of chart. Each takes a tidy table, a computed `title`, and what it `shows`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator
from seaborn.utils import relative_luminance

from melee.present import words
from melee.present.canvas import ATTACKER_RED, DEFENDER_BLUE, GREY, INK, MET, Chart, Look, canvas, finish, styled, wrap

Band = tuple[float | None, float | None]
"""The values that meet a guideline, from and to. None is no bound."""
Wording = Callable[[float], str]
MEETS = (Patch(facecolor=MET, edgecolor="#9CC48F"), "Guideline met")


def outcome_looks(attacker: str = "Attacker", defender: str = "Defender") -> dict[str, Look]:
    return {
        "attacker_wins": Look(f"{attacker} wins", ATTACKER_RED),
        "both_down": Look("Both down", "#3B3B3B"),
        "both_standing": Look("Both standing", "#D5D5D5"),
        "defender_wins": Look(f"{defender} wins", DEFENDER_BLUE),
    }


def as_percent(value: float) -> str:
    """For an axis."""
    return f"{round(100 * value, 6) + 0.0:g}%".replace("-", "−")


def as_number(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}".replace("-", "−")


def in_a_cell(value: float) -> str:
    """A chance or an edge as a whole percentage without its % sign. Only a certainty is 100."""
    whole = round(100 * value)
    if abs(whole) == 100 and abs(value) < 1 - 1e-11:
        return ">99" if whole > 0 else "<−99"
    return str(whole).replace("-", "−")


def ink_on(colour: Any) -> str:
    return INK if relative_luminance(colour) > 0.3 else "white"


def scale(axis: Any, wording: Wording, ticks: int = 5) -> None:
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: wording(value)))


def shade(ax: Axes, band: Band, upright: bool = True) -> None:
    """Tint the values that meet a guideline, on the y axis or else on the x axis. Call it after plotting."""
    limits, span = (ax.set_ylim, ax.axhspan) if upright else (ax.set_xlim, ax.axvspan)
    low, high = ax.get_ylim() if upright else ax.get_xlim()
    near = [bound + way * 0.06 * (high - low) for bound in band if bound is not None for way in (-1, 1)]
    low, high = min(low, *(max(value, 0) if low == 0 else value for value in near)), max(high, *near)
    span(low if band[0] is None else band[0], high if band[1] is None else band[1], color=MET, zorder=0, lw=0)
    limits(low, high)


def _rows(ax: Axes, labels: Sequence[Any], width: int = 22) -> None:
    ax.set_yticks(range(len(labels)), [wrap(label, width, 2) for label in labels])
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.grid(False, axis="y")


def _short(label: object, width: int = 32) -> str:
    """Cut in the middle, since long names tend to differ at the end."""
    text = str(label)
    return text if len(text) <= width else f"{text[: width // 2 - 1]}…{text[-width // 2 :]}"


def _row_height(labels: Sequence[Any], width: int = 22) -> float:
    return 0.38 if any(len(str(label)) > width for label in labels) else 0.3 if len(labels) < 12 else 0.22


@styled()
def stacked(
    data: pd.DataFrame, labels: Sequence[str], parts: Mapping[str, Look], title: str, shows: str, small_print: str = ""
) -> Chart:
    """A bar for each row, cut into the columns `parts`, which add up to 1."""
    axes = (ax,) = canvas(0.45 + max(_row_height(labels), 0.34) * len(labels))
    start = np.zeros(len(data))
    for name, look in parts.items():
        sizes = data[name].to_numpy()
        ax.barh(range(len(data)), sizes, 0.74, start, color=look.colour, lw=0.5)
        for row in np.flatnonzero(sizes >= 0.095):
            middle, text = start[row] + sizes[row] / 2, words.chance(sizes[row])
            ax.text(middle, float(row), text, ha="center", va="center", size=9, color=ink_on(look.colour))
        start = start + sizes
    _rows(ax, labels)
    ax.set_xlim(0, 1)
    scale(ax.xaxis, as_percent, 4)
    legend = [(Patch(color=look.colour), look.label) for look in parts.values()]
    return finish(axes, title, shows, data, legend, small_print)


@styled()
def bars(
    data: pd.DataFrame,
    labels: Sequence[str],
    panels: Mapping[str, str],
    colours: Sequence[str] | str,
    title: str,
    shows: str,
    wording: Wording = words.chance,
    small_print: str = "",
    top: float = 0,
) -> Chart:
    """A bar for each row, with its figure. `panels` gives each column to plot its heading, which may be empty.

    The panels share one scale, which reaches at least to `top`.
    """
    columns = 2 if len(panels) in (2, 4) else 3
    headings = {name: wrap(text, 44 // min(columns, len(panels)) - 3) for name, text in panels.items()}
    extra = max(0.2 * len(text.splitlines()) for text in headings.values())
    axes = canvas(0.2 + extra + _row_height(labels) * len(labels), len(panels), columns, sharey=True)
    everything = data[list(panels)].to_numpy(float).ravel()
    low, high = np.nanmin([*everything, 0]), np.nanmax([*everything, top])
    for ax, name in zip(axes, panels, strict=True):
        values = data[name].to_numpy(float)
        ax.barh(range(len(data)), np.nan_to_num(values), 0.7, color=colours, lw=0)
        for row, value in enumerate(values):
            text, tip = ("n/a", 0) if np.isnan(value) else (wording(value), max(value, 0))
            ax.annotate(text, (tip, row), (3, 0), textcoords="offset points", va="center", size=9.5)
        ax.set_xlim(low, high + (high - low or 1) * (0.08 + 0.15 * min(columns, len(panels))))
        ax.axvline(0, color=GREY, lw=0.8)
        ax.set(xticks=[], title=headings[name], frame_on=False)
        _rows(ax, labels)
    return finish(axes, title, shows, data, small_print=small_print)


def mark(look: Look, line: bool = True) -> dict[str, Any]:
    """Hollow markers, so that series that coincide can both be seen."""
    style = {"color": look.colour, "marker": look.marker, "ls": look.dashes if line else ""}
    return style | {"lw": 1.7, "ms": 6.5 if line else 9, "mew": 1.4 if line else 2, "mfc": "none"}


def key(series: Mapping[Any, Look], line: bool = True) -> list[tuple[Any, str]]:
    return [(Line2D([], [], **mark(look, line)), look.label) for look in series.values()]


def draw_lines(
    ax: Axes, data: pd.DataFrame, x: str, y: str, by: str, series: Mapping[Any, Look], show_x: Callable[[Any], str]
) -> None:
    """The values of `x` are evenly spaced, in the order in which they first appear.

    A line that would hide an earlier one is broken, so that both show.
    """
    drawn: list[Any] = []
    places = {value: place for place, value in enumerate(dict.fromkeys(data[x]))}
    for name, look in series.items():
        rows = data[data[by] == name]
        values = rows[y].to_numpy()
        hidden = sum(len(each) == len(values) and np.allclose(each, values, atol=1e-3) for each in drawn)
        broken: dict[str, Any] = {"ls": (0, (3, 3 * hidden))} if hidden else {}
        ax.plot([places[value] for value in rows[x]], values, **(mark(look) | broken), clip_on=False)
        drawn.append(values)
    shown = list(places)[:: -(-len(places) // 10)]
    ax.set_xticks([places[value] for value in shown], [show_x(value) for value in shown])
    ax.grid(False, axis="x")
    ax.axhline(0, color=GREY, lw=0.8)
    from_zero(ax, data[y])


def from_zero(ax: Axes, values: pd.Series) -> None:
    """Fit the y axis to these values and 0."""
    low, high = min(values.min(), 0), max(values.max(), 0)
    margin = 0.05 * (high - low) + 0.002
    ax.set_ylim(low - margin if low < -1e-9 else 0, high + margin)


@styled()
def lines(
    data: pd.DataFrame,
    x: str,
    y: str,
    series: Mapping[Any, Look],
    title: str,
    shows: str,
    x_label: str,
    by: str = "ruleset",
    wording: Wording = as_percent,
    show_x: Callable[[Any], str] = str,
    small_print: str = "",
) -> Chart:
    """A line for each value of the column `by`."""
    axes = (ax,) = canvas(2.9)
    draw_lines(ax, data, x, y, by, series, show_x)
    ax.set_xlabel(x_label)
    scale(ax.yaxis, wording)
    return finish(axes, title, shows, data, key(series), small_print)


@styled()
def scatter(
    data: pd.DataFrame,
    x: tuple[str, str, Wording],
    y: tuple[str, str, Wording],
    series: Mapping[Any, Look],
    title: str,
    shows: str,
    by: str = "ruleset",
    box: tuple[Band, Band] | None = None,
    small_print: str = "",
) -> Chart:
    """Points for each value of the column `by`. `x` and `y` are each a column, its label and its wording."""
    axes = (ax,) = canvas(3.3)
    for name, look in series.items():
        rows = data[data[by] == name]
        ax.plot(rows[x[0]].to_numpy(), rows[y[0]].to_numpy(), **mark(look, line=False), clip_on=False)
    ax.update_datalim([(0, 0)])
    for across in box[0] if box else ():
        ax.update_datalim([(across or 0, up or 0) for up in (box[1] if box else ())])
    ax.margins(0.08)
    ax.autoscale_view()
    if box:
        (left, right), (low, high) = (
            [limit if bound is None else bound for bound, limit in zip(band, limits, strict=True)]
            for band, limits in zip(box, (ax.get_xlim(), ax.get_ylim()), strict=True)
        )
        ax.add_artist(Rectangle((left, low), right - left, high - low, color=MET, zorder=0, lw=0))
    ax.set(xlabel=wrap(x[1], 58), ylabel=wrap(y[1], 34))
    scale(ax.xaxis, x[2])
    scale(ax.yaxis, y[2])
    return finish(axes, title, shows, data, key(series, line=False) + [MEETS] * bool(box), small_print)


def draw_cells(ax: Axes, grid: pd.DataFrame, colours: Any, norm: Normalize, wording: Wording, inches: float) -> None:
    """Colour a grid whose cells are so many inches wide, and write in each its figure if there is room."""
    values = grid.to_numpy(float)
    edges = (np.arange(size + 1) - 0.5 for size in values.shape[::-1])
    ax.pcolormesh(*edges, np.ma.masked_invalid(values), cmap=colours, norm=norm, edgecolors="white", lw=0.5)
    inks = colours(norm(values))
    for row, column in np.argwhere(~np.isnan(values)) if inches > 0.2 else ():
        text: Any = {"size": min(9.5, 32 * inches), "color": ink_on(inks[row, column]), "in_layout": False}
        ax.text(column, row, wording(values[row, column]), ha="center", va="center", **text)


@styled()
def heatmaps(
    panels: Mapping[str, pd.DataFrame],
    data: pd.DataFrame,
    title: str,
    shows: str,
    x_label: str = "",
    y_label: str = "",
    signed: bool = True,
    wording: Wording = in_a_cell,
    limit: float | None = None,
    small_print: str = "",
    labels_above: bool = False,
) -> Chart:
    """Grids with the same rows and columns, on one colour scale, each under its heading. `data` is for the CSV.

    A `signed` scale runs from blue through white to red. `limit` is its end, by default the largest value.
    """
    first = next(iter(panels.values()))
    down, across = ([_short(label) for label in labels] for labels in (first.index, first.columns))
    columns = 2 if len(panels) > 1 and len(across) <= 8 and max(map(len, down)) <= 8 else 1
    cell = (5.2 - 0.085 * max(map(len, down)) - 0.3 * bool(y_label)) / columns / len(across)
    upright = 0.085 * max(map(len, across)) > cell
    labels_height = (0.08 * max(map(len, across)) if upright else 0.2) + 0.22 * bool(x_label)
    height = len(down) * (0.27 if len(down) < 14 else 0.2) + labels_height + 0.15 + 0.25 * any(panels)
    axes = canvas(height, len(panels), columns)

    limit = limit or max(float(np.nanmax(np.abs(grid.to_numpy(float)), initial=0.01)) for grid in panels.values())
    norm = Normalize(-limit * signed, limit)
    colours = sns.color_palette("vlag" if signed else "rocket_r", as_cmap=True)
    for place, (ax, (heading, grid)) in enumerate(zip(axes, panels.items(), strict=True)):
        draw_cells(ax, grid, colours, norm, wording, cell)
        size = 10 if max(len(down), len(across)) < 14 else 8.5
        ax.set_xticks(range(len(across)), across, rotation=90 * upright, size=size)
        ax.set_yticks(range(len(down)), down, size=size)
        ax.set(title=wrap(heading, 50 // columns, 2), xlabel=x_label, ylim=(len(down) - 0.5, -0.5), frame_on=False)
        ax.set_ylabel(y_label if place % columns == 0 else "")
        ax.tick_params(length=0, labeltop=labels_above, labelbottom=not labels_above)
        ax.grid(False)
    steps = np.linspace(-limit * signed, limit, 5)
    legend = [(Patch(facecolor=colours(norm(value)), edgecolor="#BBBBBB"), wording(value)) for value in steps]
    return finish(axes, title, shows, data, legend, small_print)
