"""What goes with `melee.scorecard`: the figures behind it as tables, and its verdicts in a player's words."""

from melee.design.details import beside_the_baseline, mobs, places, worst_pairings, worths
from melee.design.groups import best_fit, read_groups
from melee.design.guidelines import GUIDELINES, MEASURES, read_thresholds
from melee.design.trends import SWEPT, trends
from melee.present.score_words import (
    KEY,
    MARKS,
    advice,
    figure,
    label,
    laid_out,
    meets,
    misses,
    needs,
    sentence,
    terms,
    trades,
    variant,
)

__all__ = [
    "GUIDELINES",
    "KEY",
    "MARKS",
    "MEASURES",
    "SWEPT",
    "advice",
    "beside_the_baseline",
    "best_fit",
    "figure",
    "label",
    "laid_out",
    "meets",
    "misses",
    "mobs",
    "needs",
    "places",
    "read_groups",
    "read_thresholds",
    "sentence",
    "terms",
    "trades",
    "trends",
    "variant",
    "worst_pairings",
    "worths",
]
