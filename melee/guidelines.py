"""What goes with `melee.scorecard`: the figures behind it as tables, and its verdicts in a player's words."""

from melee.design.details import beside_the_baseline, mobs, places, worst_pairings, worths
from melee.design.groups import best_fit, read_groups
from melee.design.guidelines import GUIDELINES, MEASURES, read_thresholds
from melee.design.measures import trials
from melee.design.trends import SWEPT, trends
from melee.present.score_words import (
    KEY,
    MARKS,
    advice,
    at_a_glance,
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
from melee.present.verdict_words import (
    by_roster,
    cast,
    in_brief,
    movers,
    reservations,
    to_learn,
    where_it_fails,
    who_meets,
)

__all__ = [
    "GUIDELINES",
    "KEY",
    "MARKS",
    "MEASURES",
    "SWEPT",
    "advice",
    "at_a_glance",
    "beside_the_baseline",
    "best_fit",
    "by_roster",
    "cast",
    "figure",
    "in_brief",
    "label",
    "laid_out",
    "meets",
    "misses",
    "mobs",
    "movers",
    "needs",
    "places",
    "read_groups",
    "read_thresholds",
    "reservations",
    "sentence",
    "terms",
    "to_learn",
    "trades",
    "trends",
    "trials",
    "variant",
    "where_it_fails",
    "who_meets",
    "worst_pairings",
    "worths",
]
