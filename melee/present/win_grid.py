"""A chart of who beats whom, with room for whole names."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import Normalize
from matplotlib.patches import Patch, Rectangle

from melee.present.canvas import INK, Chart, canvas, finish, styled, wrap
from melee.present.charts import draw_cells, in_a_cell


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

    colours = sns.color_palette("vlag", as_cmap=True)
    draw_cells(ax, wins, colours, Normalize(0, 1), in_a_cell, cell)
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
