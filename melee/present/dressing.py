"""Putting a chart into a player's words and the rulesets' colours. What the designer chose is left as it is."""

import colorsys
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import to_hex, to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator, FuncFormatter, MaxNLocator, ScalarFormatter

from melee.present import words
from melee.present.solved import Solved
from melee.present.style import SMALLEST_TEXT, wrap

_BEST_PLACE = 0
"""Matplotlib's code for a legend that nobody has placed."""


def dress(figure: Any, solved: Solved, data: Any) -> list[tuple[Any, str]]:
    """Gives the entries of the legends, which go above the chart unless the designer has placed them."""
    entries: dict[str, Any] = {}
    colours: dict[str, str] = {}
    legends = [*figure.legends, *filter(None, (ax.get_legend() for ax in figure.axes))]
    for legend in legends:
        heading, found = legend.get_title().get_text(), {}
        for mark, text in zip(legend.legend_handles, legend.get_texts(), strict=True):
            name = text.get_text()
            if name in solved.by_name and _is_a_default(_colour(mark)):
                colours[_colour(mark)] = solved.by_name[name].colour
            text.set_text(solved.title(name))
            is_number = name.lstrip("-−").replace(".", "", 1).isdigit()
            found[f"{words.label(heading)} {name}".strip() if is_number else text.get_text()] = mark
        if legend in figure.legends or legend._loc == _BEST_PLACE:
            legend.set_visible(False)
            entries |= found

    for ax in figure.axes:
        if colours:
            _recolour([*ax.lines, *ax.patches, *ax.collections], colours)
        for place in ("left", "center"):  # seaborn heads a panel with "ruleset = batches"
            if (name := ax.get_title(place).removeprefix("ruleset = ")) in solved.by_name:
                ax.set_title(wrap(solved.title(name), 24), loc=place)
        _show_hidden_lines(ax)
        across, up = _plotted(ax)
        _dress_axis(ax.xaxis, across, solved, data)
        _dress_axis(ax.yaxis, up, solved, data)
    _recolour([mark for legend in legends for mark in legend.legend_handles], colours)
    for text in figure.findobj(Text):
        if text.get_fontsize() < SMALLEST_TEXT:
            text.set_fontsize(SMALLEST_TEXT)
    return [(mark, label) for label, mark in entries.items()]


def _plotted(ax: Any) -> tuple[Any, Any]:
    """The values along each axis."""
    points = [line.get_xydata() for line in ax.lines if line.get_transform() == ax.transData]
    points += [each.get_offsets() for each in ax.collections if isinstance(each, PathCollection)]
    across, up = np.concatenate([np.empty((0, 2)), *points]).T
    lengths = {
        way: [length for bars in ax.containers if getattr(bars, "orientation", "") == way for length in bars.datavalues]
        for way in ("horizontal", "vertical")
    }
    return np.array(lengths["horizontal"] or across), np.array(lengths["vertical"] or up)


def _show_hidden_lines(ax: Any) -> None:
    """A line that runs under others is made broader than they are."""
    lines = [line for line in ax.lines if line.get_transform() == ax.transData and len(line.get_xydata()) > 1]
    usual, near = mpl.rcParams["lines.linewidth"], 0.012 * np.ptp(ax.get_ylim())
    for at, line in reversed(list(enumerate(lines))):
        over = [other for other in lines[at + 1 :] if _coincide(line.get_xydata(), other.get_xydata(), near)]
        if over and line.get_linewidth() == usual:
            line.set_linewidth(min(max(other.get_linewidth() for other in over) + 2, 8))
            line.set_markersize(min(max(other.get_markersize() for other in over) + 3, 14))


def _coincide(one: Any, other: Any, near: float) -> bool:
    """Whether two lines run together for half their way or more."""
    if one.shape != other.shape or (one[:, 0] != other[:, 0]).any():
        return False
    close = np.abs(one[:, 1] - other[:, 1]) <= near
    return bool((close[1:] & close[:-1]).mean() >= 0.5)


def percent(axis: Any) -> None:
    """Number an axis, such as `ax.yaxis`, in percentages."""
    if type(axis.get_major_locator()) is AutoLocator:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: words.as_percent(value)))


def _dress_axis(axis: Any, plotted: Any, solved: Solved, data: Any) -> None:
    """Seaborn labels an axis with its column's name, which says what it holds."""
    column = axis.get_label_text()
    if type(axis.get_major_formatter()) is ScalarFormatter:
        whole = not np.mod(plotted, 1).any()
        chances = [*words.CHANCES, *solved.shares()]
        if column in chances or (not whole and _are_chances(plotted, column, data, chances)):
            percent(axis)
        elif whole and len(plotted) and type(axis.get_major_locator()) is AutoLocator:
            axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
            axis.set_major_formatter(FuncFormatter(lambda at, _: solved.value(column, round(at)).replace("-", "−")))
    elif solved.by_name:
        places = axis.get_majorticklocs()
        names = axis.get_major_formatter().format_ticks(places)
        if any(name in solved.by_name for name in names):
            axis.set_ticks(places, [wrap(solved.title(name), 18) for name in names])
    if column:
        axis.label.set_text("" if column == "ruleset" else solved.label(column))


def _are_chances(plotted: Any, label: str, data: Any, chances: list[str]) -> bool:
    """For an axis whose label has been changed: whether it has the figures of a column of chances, or their means."""
    if data is None or label in data or np.nanmax(np.abs(plotted)) > 1:
        return False
    shown = plotted[~np.isnan(plotted)].round(9)
    figures = _with_means(data, [name for name in dict.fromkeys(chances) if name in data])
    return any(np.isin(shown, table[name].round(9)).all() for table in figures for name in table)


def _with_means(data: Any, columns: list[str]) -> Iterator[Any]:
    """Some columns, and then each way in which a chart with an x and a hue could average them."""
    yield data[columns]
    labels = [name for name in data if data[name].dtype.kind != "f"][:8] if columns else []
    for by in (*combinations(labels, 1), *combinations(labels, 2)):
        yield data[columns].groupby([data[name].astype(str) for name in by]).mean()


def _colour(artist: Any) -> str:
    if isinstance(artist, Line2D):
        return to_hex(artist.get_color())
    return to_hex(artist.get_facecolor()) if isinstance(artist, Patch) else ""


def _is_a_default(colour: str) -> bool:
    """Whether it is one of matplotlib's cycle, as it stands or as seaborn dulls it for a bar."""
    for each in mpl.rcParams["axes.prop_cycle"].by_key()["color"]:
        hue, lightness, saturation = colorsys.rgb_to_hls(*to_rgb(each))
        if colour in (to_hex(each), to_hex(colorsys.hls_to_rgb(hue, lightness, 0.75 * saturation))):
            return True
    return False


def _recolour(artists: list[Any], colours: dict[str, str]) -> None:
    for artist in artists:
        if isinstance(artist, Collection):
            faces: Any = artist.get_facecolor()
            if any(to_hex(face) in colours for face in faces):
                artist.set_facecolor([(colours.get(to_hex(face), to_hex(face)), face[3]) for face in faces])
        elif new := colours.get(_colour(artist)):
            if isinstance(artist, Line2D):
                if artist.get_markerfacecolor() != "none":
                    artist.set_markerfacecolor(new)
                artist.set_color(new)
            else:
                artist.set_facecolor(new)
