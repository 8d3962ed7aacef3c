"""The scorecard in words and pictures."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.patches import Patch, Rectangle

from melee.analysis.guidelines import GUIDELINES, MEASURES, Threshold, Thresholds, verdicts
from melee.analysis.results import percent
from melee.present import charts, words
from melee.present.canvas import GREY, MET, Chart, Look, canvas, finish, styled, wrap

MISSED, UNJUDGED = "#F8D7C0", "#F1F1F1"


def figure(measure: str, value: float, finer: int = 0) -> str:
    kind = MEASURES[measure].kind
    if math.isnan(value):
        return "n/a"
    if kind in ("chance", "edge"):
        return percent(value, finer) if finer else words.chance(value)
    digits = {"count": 0, "average": 1 + finer, "correlation": 2 + finer}[kind]
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def judged(measure: str, value: float, thresholds: Thresholds) -> str:
    """A figure, with more digits where rounding would make it look like a threshold that it misses."""
    threshold = thresholds.get(measure, Threshold())
    bounds = [] if math.isnan(value) or threshold.met(value) else [each for each in threshold if each is not None]
    texts = ((figure(measure, value, finer), [figure(measure, each, finer) for each in bounds]) for finer in range(4))
    return next((text for text, alike in texts if text not in alike), figure(measure, value, 4))


def needs(measure: str, threshold: Threshold) -> str:
    show = charts.as_percent if MEASURES[measure].kind in ("chance", "edge") else "{:g}".format
    low, high = (None if bound is None else show(bound) for bound in threshold)
    return f"{low} to {high}" if low and high else f"≥\N{NO-BREAK SPACE}{low}" if low else f"≤\N{NO-BREAK SPACE}{high}"


def misses(row: Mapping[str, Any], thresholds: Thresholds, guideline: int | None = None) -> list[str]:
    """Each measure that a ruleset fails, with its figure and what it needs."""
    return [
        f"{MEASURES[name].label.lower()} {judged(name, row[name], thresholds)}, needs {needs(name, threshold)}"
        for name, threshold in thresholds.items()
        if guideline in (None, MEASURES[name].guideline) and not math.isnan(row[name]) and not threshold.met(row[name])
    ]


def tally(row: Mapping[str, Any], thresholds: Thresholds) -> tuple[int, int]:
    """How many guidelines a ruleset meets, and how many apply."""
    found = [each for each in verdicts(row, thresholds).values() if each is not None]
    return sum(found), len(found)


def out_of(met: int, applying: int) -> str:
    return "all four guidelines" if met == 4 else f"{met} of the {applying} guidelines" + " that apply" * (applying < 4)


@styled()
def scorecard_chart(
    card: pd.DataFrame, series: Sequence[Look], thresholds: Thresholds, title: str, small_print: str
) -> Chart:
    """A column a ruleset, and a row for each guideline and each of its measures that `card` has."""
    rows = card.to_dict("records")
    lines: list[Any] = [
        line
        for number in GUIDELINES
        for line in (
            number,
            *(name for name, each in MEASURES.items() if name in card and each.guideline == number),
        )
    ]
    heads = [wrap(look.label, 24, 3) for look in series]
    axes = (ax,) = canvas(0.3 * len(lines) + 0.3 + 0.07 * max(len(part) for head in heads for part in head.split("\n")))
    size, margin = min(9.5, 62 / len(rows)), len(rows) * (0.5 if len(rows) > 3 else 0.7)
    for place, line in enumerate(lines):
        if isinstance(line, int):
            ax.text(
                -margin,
                place,
                wrap(f"{line}. {GUIDELINES[line]}", 21),
                size=8.5,
                weight="bold",
                va="center",
                linespacing=1,
            )
        else:
            need = f"\n{needs(line, thresholds[line])}" if line in thresholds else ""
            ax.text(-0.06, place, MEASURES[line].label + need, size=8.5, ha="right", va="center", linespacing=1)
        for column, row in enumerate(rows):
            text, met = _cell(row, line, thresholds)
            colour = {True: MET, False: MISSED, None: UNJUDGED}[met]
            ax.add_artist(Rectangle((column, place - 0.5), 1, 1, facecolor=colour, edgecolor="white", lw=1.2))
            weight = "bold" if isinstance(line, int) else "normal"
            ax.text(column + 0.5, place, text, ha="center", va="center", size=size, weight=weight, in_layout=False)
        if isinstance(line, int):
            ax.axhline(place - 0.5, color=GREY, lw=0.9, clip_on=False)
    ax.set(xlim=(-margin, len(rows)), ylim=(len(lines) - 0.5, -0.5), yticks=[], frame_on=False)
    ax.xaxis.tick_top()
    ax.set_xticks([column + 0.5 for column in range(len(rows))], heads, rotation=90, size=9.5, linespacing=1)
    ax.tick_params(length=0)
    ax.grid(False)
    legend = [(Patch(color=MET), "✓ met"), (Patch(color=MISSED), "✗ missed"), (Patch(color=UNJUDGED), "shown only")]
    shows = "Averages over the roster. A * marks a verdict that a small change of threshold would flip."
    return finish(axes, title, shows, card, legend, f"The measures and thresholds are not the article's. {small_print}")


def _cell(row: Mapping[str, Any], line: Any, thresholds: Thresholds) -> tuple[str, bool | None]:
    if isinstance(line, int):
        met = verdicts(row, thresholds)[line]
        loose, tight = ({name: each.moved(name, way) for name, each in thresholds.items()} for way in (1, -1))
        close = verdicts(row, loose)[line] != verdicts(row, tight)[line]
        return {True: "✓", False: "✗", None: "n/a"}[met] + "*" * close, met
    text = judged(line, row[line], thresholds)
    if line not in thresholds or math.isnan(row[line]):
        return text, None
    met = thresholds[line].met(row[line])
    return "✗" * (not met) + text + "*" * thresholds[line].close(line, row[line]), met


@styled()
def trend_chart(
    data: pd.DataFrame,
    axes_labels: Mapping[str, tuple[str, Callable[[Any], str]]],
    series: Mapping[str, Look],
    thresholds: Thresholds,
    title: str,
    shows: str,
    small_print: str,
) -> Chart:
    """From `analysis.trends`: a row of panels a measure, and a column for each thing that is varied."""
    measures = list(dict.fromkeys(data["measure"]))
    axes = canvas(2.15, len(measures) * len(axes_labels), len(axes_labels), sharey="row")
    for row, measure in enumerate(measures):
        own = data[data["measure"] == measure]
        panels = axes[row * len(axes_labels) : (row + 1) * len(axes_labels)]
        for ax, (varied, (label, show)) in zip(panels, axes_labels.items(), strict=True):
            charts.draw_lines(ax, own[own["varied"] == varied], "value", "figure", "ruleset", series, show)
            ax.set_xlabel(label, size=9.5)
            ax.tick_params(labelsize=9)
            for line in ax.lines:
                line.set(markersize=4.5, linewidth=min(line.get_linewidth(), 1.4), markeredgewidth=1.1)
        charts.from_zero(panels[0], own["figure"])
        for ax in panels if measure in thresholds else ():
            charts.shade(ax, thresholds[measure])
        need = f" (needs {needs(measure, thresholds[measure])})" if measure in thresholds else " (shown only)"
        panels[0].annotate(
            MEASURES[measure].label + need, (0, 1.05), xycoords="axes fraction", weight="bold", in_layout=False
        )
        panels[0].set_title(" ")
        charts.scale(panels[0].yaxis, charts.as_number if MEASURES[measure].kind == "count" else charts.as_percent, 4)
    shaded = any(measure in thresholds for measure in measures)
    return finish(axes, title, shows, data, charts.key(series) + [charts.MEETS] * shaded, small_print)
