"""Bars in groups, on one scale."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from melee.present.canvas import GREY, Chart, Look, canvas, finish, styled, wrap
from melee.present.charts import Wording


@styled()
def grouped_bars(
    data: pd.DataFrame, series: Mapping[str, Look], title: str, shows: str, wording: Wording, small_print: str = ""
) -> Chart:
    """A group for each row, named by the first column, with a bar for each column in `series`. None is below 0."""
    axes = (ax,) = canvas(0.15 + len(data) * (0.12 + 0.19 * max(len(series), 1.5)))
    thickness, legend = 0.76 / len(series), []
    for place, (name, look) in enumerate(series.items()):
        style: Any = {"fc": look.colour, "ec": "white", "hatch": "" if look.dashes == "-" else "////", "lw": 0}
        at = np.arange(len(data)) + (place - (len(series) - 1) / 2) * thickness
        bars = ax.barh(at, data[name], 0.94 * thickness, **style)
        ax.bar_label(bars, list(map(wording, data[name])), padding=3, size=9.5)
        legend.append((Patch(**style), look.label))
    ax.set_yticks(range(len(data)), [wrap(label, 22, 2) for label in data.iloc[:, 0]])
    longest = data[list(series)].to_numpy().max() or 1
    ax.set(xlim=(0, 1.15 * longest), ylim=(len(data) - 0.5, -0.5), xticks=[], frame_on=False)
    ax.axvline(0, color=GREY, lw=1.6)
    ax.grid(False)
    return finish(axes, title, shows, data, legend, small_print)
