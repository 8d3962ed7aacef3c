"""Every measure of the four guidelines for every ruleset."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from melee.ask import fights
from melee.ask.fights import Rules
from melee.ask.progress import progress
from melee.design.guidelines import GUIDELINES, MEASURES, Thresholds, read_thresholds, verdicts
from melee.design.measures import AS_A_SKILL, AVERAGES, Measures, Scorer
from melee.engine import limits
from melee.model import registry
from melee.model.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd


@registry.one_question()
def scorecard(
    game: str = registry.DEFAULT_GAME,
    roster: Any = None,
    rulesets: Rules | Iterable[Rules] | None = None,
    thresholds: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    baseline: Rules | None = None,
) -> "pd.DataFrame":
    """A row a ruleset: each measure (NaN where it doesn't apply), and whether each guideline is met.

    `roster` is your own fighters, or their path. `thresholds` is a file like `data/guidelines.toml`, or changes to
    it such as `{"fear": 0.4, "charge_edge": [0, 0.6]}`. `only_on_average` names each measure whose average passes
    while most of its pairings fail. `exact` is false on a row that rests on an estimate. `baseline` is the rule
    that guideline 1 compares with, by default the game's.
    """
    name = registry.game(game).name
    chosen, limits = fights.listed(rulesets, name), read_thresholds(thresholds)
    return score(Scorer(fights.roster_of(roster, name), baseline), chosen, limits)


def score(scorer: Scorer, rulesets: Sequence[Ruleset], thresholds: Thresholds) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for name, rules in progress(zip(fights.row_names(rulesets), rulesets, strict=True), len(rulesets), "Scorecard"):
        measures = scorer[rules]
        figures = {measure: measures[measure] for measure in MEASURES}
        met = {f"guideline_{number}": verdict for number, verdict in verdicts(figures, thresholds).items()}
        notes = {
            "not_modelled": ", ".join(fights.not_modelled(rules, *scorer.fighters)),
            "caveat": " ".join(filter(None, [caveat(measures), *scorer.left_out])),
            "only_on_average": ", ".join(only_on_average(measures, thresholds)),
            "exact": measures.exact,
            "estimate": estimate(measures),
        }
        rows.append({"ruleset": name, **figures, **met, **notes})
    table = pd.DataFrame(rows).astype({f"guideline_{number}": "boolean" for number in GUIDELINES})
    table.attrs = scorer.about(rulesets)
    table.attrs["percentages"] = [name for name, each in MEASURES.items() if each.kind in ("chance", "edge", "gap")]
    return table.drop(columns=[column for column in ("caveat", "estimate") if not table[column].any()])


def only_on_average(measures: Measures, thresholds: Thresholds) -> list[str]:
    """The measures whose average passes while most of their pairings fail."""
    found = []
    for name in AVERAGES:
        if name in thresholds and thresholds[name].met(measures[name]):
            passes = [thresholds[name].met(figure) for figure in measures.by_pairing(name).values()]
            if 2 * sum(passes) < len(passes):
                found.append(name)
    return found


def caveat(measures: Measures) -> str:
    """The ruleset's own, and what its count of dominoes leaves out."""
    uncounted = [name for name in measures.left_out if not name.endswith(AS_A_SKILL)] if measures.baseline else []
    if not uncounted:
        return measures.rules.caveat
    names = ", ".join(uncounted)
    said = f"{measures.rules.title} may have {len(uncounted)} more dominoes than are counted, as it leaves out {names}."
    return f"{measures.rules.caveat} {said}".strip()


def estimate(measures: Measures) -> str:
    """What must be said beside a row that is not exact."""
    if measures.exact:
        return ""
    pairs = measures.estimated | (measures.baseline.estimated if measures.baseline else set())
    return (
        f"Pairings too big to solve exactly: {len(pairs)}. Each is estimated from {limits.ESTIMATE_TRIALS:,} seeded "
        f"fights, so that a chance is within {98 / limits.ESTIMATE_TRIALS**0.5:.1f} points (95% interval). "
        "melee.compare gives its own interval, and says how choices were made."
    )
