"""Every measure of the four guidelines, for every ruleset."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.analysis.guidelines import GUIDELINES, MEASURES, Thresholds, read_thresholds, verdicts
from melee.analysis.measures import Scorer
from melee.analysis.progress import progress
from melee.games import registry
from melee.games.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd


def scorecard(
    game: str = "necromunda",
    roster: Any = None,
    rulesets: Rules | Iterable[Rules] | None = None,
    thresholds: str | os.PathLike[str] | Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """A row a ruleset: each measure (NaN where it doesn't apply), and whether each guideline is met.

    `roster` is your own fighters, or their path. `thresholds` is a file like `data/guidelines.toml`, or changes to
    it such as `{"fear": 0.4, "charge_edge": [0, 0.6]}`.
    """
    name = registry.game(game).name
    chosen, limits = fights.listed(rulesets, name), read_thresholds(thresholds)
    return score(Scorer(fights.roster_of(roster, name)), chosen, limits)


def score(scorer: Scorer, rulesets: Sequence[Ruleset], thresholds: Thresholds) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for name, rules in progress(zip(fights.row_names(rulesets), rulesets, strict=True), len(rulesets), "Scorecard"):
        figures = {measure: scorer[rules][measure] for measure in MEASURES}
        met = {f"guideline_{number}": verdict for number, verdict in verdicts(figures, thresholds).items()}
        left_out = ", ".join(fights.not_modelled(rules, *scorer.fighters))
        rows.append({"ruleset": name, **figures, **met, "not_modelled": left_out, "caveat": rules.caveat})
    table = pd.DataFrame(rows).astype({f"guideline_{number}": "boolean" for number in GUIDELINES})
    return table if table["caveat"].any() else table.drop(columns="caveat")
