"""A chart of how a figure spreads over the pairings of a roster: a dot for each, and a bar at their average."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from melee.present.canvas import GREY, INK, Chart, Look, canvas, finish, styled, wrap
from melee.present.charts import MEETS, Band, Wording, as_percent, scale, shade

_DOT: Any = {"marker": "o", "ls": "", "ms": 5.5, "mew": 0, "alpha": 0.65}
_AVERAGE: Any = {"marker": "|", "ls": "", "ms": 19, "mew": 2.2, "color": INK}
_LANES = (0, -0.18, 0.18, -0.09, 0.09)
"""Neighbouring dots take these in turn, so that they don't hide each other."""


@styled()
def spreads(
    data: pd.DataFrame,
    panels: Mapping[str, str],
    series: Mapping[str, Look],
    title: str,
    shows: str,
    wording: Wording,
    bands: Mapping[str, Band],
    small_print: str = "",
) -> Chart:
    """A panel for each `measure` of `data`, under its heading and on one scale, with a row for each `ruleset`."""
    axes = canvas(0.65 + 0.4 * len(series), len(panels))
    values = data["value"].to_numpy(float)
    bounds = [bound for band in bands.values() for bound in band if bound is not None]
    low, high = min([0, *values, *bounds]), max([0.05, *values, *bounds])
    for ax, (measure, heading) in zip(axes, panels.items(), strict=True):
        _draw(ax, data[data["measure"] == measure], series, wording)
        ax.set(title=wrap(heading, 40), xlim=(low - 0.04 * (high - low), high + 0.04 * (high - low)))
        limits = ax.get_xlim()
        if measure in bands:
            shade(ax, bands[measure], upright=False)
        ax.set_xlim(limits)
        scale(ax.xaxis, as_percent)
    legend = [(Line2D([], [], color=GREY, **_DOT), "One pairing"), (Line2D([], [], **_AVERAGE | {"ms": 11}), "Average")]
    return finish(axes, title, shows, data, [*legend, *[MEETS] * bool(bands)], small_print)


def _draw(ax: Axes, data: pd.DataFrame, series: Mapping[str, Look], wording: Wording) -> None:
    for row, (name, look) in enumerate(series.items()):
        values = np.sort(data.loc[data["ruleset"] == name, "value"].to_numpy(float))
        if len(values):
            ax.plot(values, row + np.resize(_LANES, len(values)), color=look.colour, **_DOT)
            ax.plot(values.mean(), row, **_AVERAGE)
        text = wording(values.mean()) if len(values) else "n/a"
        ax.annotate(text, (1, row), (4, 0), ax.get_yaxis_transform(), "offset points", va="center", weight="bold")
    ax.set_yticks(range(len(series)), [wrap(look.label, 22, 2) for look in series.values()])
    ax.set_ylim(len(series) - 0.5, -0.5)
    ax.grid(False, axis="y")
    ax.axvline(0, color=GREY, lw=0.8)
