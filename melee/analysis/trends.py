"""How the scorecard's measures move with attacks, WS and the charge bonus."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.analysis.measures import AVERAGES, Pair, Scorer, dominoes
from melee.analysis.progress import progress
from melee.analysis.sweep import sweep
from melee.engine import Exchanges, MeleeError
from melee.engine.errors import unknown
from melee.games import registry
from melee.games.ruleset import Ruleset

SWEPT = ("odds_shift", "dominoes", *AVERAGES)
"""The measures that can be swept."""


def trends(
    measures: str | Iterable[str],
    vary: Mapping[str, Sequence[Any]],
    game: str = "necromunda",
    roster: Any = None,
    rulesets: Rules | Iterable[Rules] | None = None,
) -> pd.DataFrame:
    """Some measures of the scorecard, each a mean over the same pairings as there, as one thing at a time changes.

    `vary` is like `{"A": [1, 2, 3], "charge_bonus": [0, 1]}`. A stat changes for the specialist, or for both fighters
    where both are of one role. A row has the `ruleset`, the `measure`, what was `varied`, its `value` and the `figure`.
    A measure that does not apply has no rows.
    """
    name = registry.game(game).name
    chosen, scorer = fights.listed(rulesets, name), Scorer(fights.roster_of(roster, name))
    wanted = [measures] if isinstance(measures, str) else list(measures)
    for measure in wanted:
        if measure not in SWEPT:
            raise MeleeError(unknown("measure to sweep", measure, SWEPT))
    if not (isinstance(vary, Mapping) and all(isinstance(each, list | tuple | range) for each in vary.values())):
        raise MeleeError('vary: give each stat or option a list of values, like {"A": [1, 2, 3]}.')
    jobs = [(measure, varied) for measure in wanted for varied, values in vary.items() if values]
    rows = []
    for measure, varied in progress(jobs, len(jobs), "Trends"):
        axis = _Axis(chosen, varied, vary[varied])
        figures = _figures(scorer, measure, axis)
        if figures is not None:
            for label, by_value, exact in zip(fights.row_names(chosen), figures, axis.exact, strict=True):
                rows += [(label, measure, varied, *point, exact) for point in zip(axis.values, by_value, strict=True)]
    return pd.DataFrame(rows, columns=["ruleset", "measure", "varied", "value", "figure", "exact"])


class _Axis:
    """One thing to vary under some rulesets, and whether each has been exact so far."""

    def __init__(self, rulesets: list[Ruleset], varied: str, values: Sequence[Any]) -> None:
        self.rulesets, self.varied, self.values = rulesets, varied, list(values)
        self.is_option = any(rules.has(varied) for rules in rulesets)
        self.exact = np.ones(len(rulesets), dtype=bool)

    def solve(self, pair: Pair, side: str, exchanges: Exchanges, read: Any, baseline: Ruleset | None = None) -> Any:
        """By ruleset and value. A fighter that lacks the stat stays as it is, and the baseline keeps its options."""
        if self.is_option:
            vary = {} if baseline else {self.varied: self.values}
        else:
            pair[0].locate(self.varied)
            having = [name for name, each in zip(("attacker", "defender"), pair, strict=True) if each.has(self.varied)]
            changing = having if side == "both" else [side] if side in having else []
            vary = {f"{side if len(changing) == 2 else changing[0]}.{self.varied}": self.values} if changing else {}
        rulesets = [baseline] if baseline else self.rulesets
        table = sweep(*pair, rulesets, exchanges, vary)
        if "exact" in table:
            self.exact &= table["exact"].to_numpy().reshape(len(rulesets), -1).all(axis=1)
        return np.broadcast_to(read(table).to_numpy().reshape(len(rulesets), -1), (len(rulesets), len(self.values)))


def _figures(scorer: Scorer, measure: str, axis: _Axis) -> Any:
    """By ruleset and value, or None if the measure does not apply."""
    if measure in AVERAGES:
        attacker, defender, exchanges, read = AVERAGES[measure]
        side = "both" if defender == "itself" else "attacker" if attacker == "specialist" else "defender"
        solved = [axis.solve(pair, side, exchanges, read) for pair in scorer.pairings(attacker, defender)]
        return np.mean(solved, axis=0) if solved else None
    if not scorer.game.baseline or (measure == "dominoes" and not scorer.trials):
        return None
    baseline = registry.ruleset(scorer.game.baseline)

    def edges(pair: Pair, exchanges: Exchanges, rules: Ruleset | None = None) -> Any:
        return axis.solve(pair, "both", exchanges, lambda table: table["edge"], rules)

    if measure == "odds_shift":
        return np.mean([abs(edges(pair, 1) - edges(pair, 1, baseline)) for pair in scorer.pairings()], axis=0)

    def worths(rules: Ruleset | None = None) -> dict[str, Any]:
        return {
            name: (edges((having, plain), "finish", rules) - edges((plain, having), "finish", rules)) / 2
            for name, having, plain in scorer.trials
        }

    before, after = worths(baseline), worths()
    counts = np.zeros((len(axis.rulesets), len(axis.values)))
    for row, column in np.ndindex(counts.shape):
        known = [name for name in before if name not in scorer[axis.rulesets[row]].left_out]
        was, now = ({name: each[name][at, column] for name in known} for each, at in ((before, 0), (after, row)))
        counts[row, column] = len(dominoes(was, now))
    return counts
