"""A chart of who beats whom, with room for whole names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.patches import Patch, Rectangle

from melee.present.canvas import INK, Chart, canvas, finish, styled, wrap
from melee.present.charts import in_a_cell, ink_on


@styled()
def win_grid(
    wins: pd.DataFrame,
    data: pd.DataFrame,
    title: str,
    shows: str,
    x_label: str,
    groups: Sequence[int] = (),
    group_label: str = "",
    small_print: str = "",
) -> Chart:
    """Each row's chance to beat each column. `groups` are the sizes of squares to outline along the diagonal."""
    down, across = [wrap(label, 30, 2) for label in wins.index], [wrap(label, 24, 1) for label in wins.columns]
    widest, longest = max(len(line) for label in down for line in label.splitlines()), max(map(len, across))
    row = 0.33 if any("\n" in label for label in down) or len(down) < 14 else 0.2
    cell = (5.3 - 0.068 * widest) / len(across)
    upright = 0.095 * longest > cell
    axes = (ax,) = canvas(row * len(down) + 0.45 + (0.08 * longest if upright else 0.15))

    values, colours = wins.to_numpy(float), sns.color_palette("vlag", as_cmap=True)
    edges = (np.arange(len(labels) + 1) - 0.5 for labels in (across, down))
    ax.pcolormesh(*edges, values, cmap=colours, vmin=0, vmax=1, edgecolors="white", lw=0.5)
    for (y, x), value in np.ndenumerate(values) if cell > 0.2 else ():
        ink: dict[str, Any] = {"size": min(9.5, 32 * cell), "color": ink_on(colours(value)), "in_layout": False}
        ax.text(x, y, in_a_cell(value), ha="center", va="center", **ink)
    for start, size in zip(np.cumsum([0, *groups]) - 0.5, groups, strict=False):
        if size > 1:
            ax.add_patch(Rectangle((start, start), size, size, fill=False, edgecolor=INK, lw=1.6, clip_on=False))
    ax.set_xticks(range(len(across)), across, rotation=90 * upright, size=9)
    ax.set_yticks(range(len(down)), down, size=8.5 if widest > 10 else 9, linespacing=1.05)
    ax.set(xlabel=x_label, ylim=(len(down) - 0.5, -0.5), frame_on=False)
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.tick_params(length=0)
    ax.grid(False)

    shades = {"Row loses": 0.05, "Even": 0.5, "Row wins": 0.95}
    legend = [(Patch(facecolor=colours(value), edgecolor="#BBBBBB"), label) for label, value in shades.items()]
    legend += [(Patch(fill=False, edgecolor=INK, lw=1.6), group_label)] * bool(group_label)
    return finish(axes, title, shows, data, legend, small_print)
