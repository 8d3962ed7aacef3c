"""How the scorecard's measures move with attacks, WS and the charge bonus."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from melee.ask import fights
from melee.ask.fights import Rules
from melee.ask.grid import Axis, Grid
from melee.ask.progress import progress
from melee.ask.sweep import checked_axes
from melee.design.measures import AVERAGES, Pair, Scorer, dominoes
from melee.engine import Exchanges, MeleeError
from melee.engine.errors import unknown
from melee.engine.exact.state_spaces import FIGURES
from melee.model import registry
from melee.model.ruleset import Ruleset

SWEPT = ("odds_shift", "dominoes", *AVERAGES)
"""The measures that can be swept."""


@registry.one_question()
def trends(
    measures: str | Iterable[str],
    vary: Mapping[str, Sequence[Any]],
    game: str = registry.DEFAULT_GAME,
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
    vary = {varied: values for varied, values in vary.items() if values}
    points, rows = [(varied, value) for varied, values in vary.items() for value in values], []
    for measure in wanted:
        changes = _Changes(chosen, vary)
        if not vary or (figures := _figures(scorer, measure, changes)) is None:
            continue
        for varied in vary:
            for label, by_point, exact in zip(fights.row_names(chosen), figures, changes.exact[varied], strict=True):
                found = zip(points, by_point, strict=True)
                rows += [(label, measure, *point, figure, exact) for point, figure in found if point[0] == varied]
    table = pd.DataFrame(rows, columns=["ruleset", "measure", "varied", "value", "figure", "exact"])
    table.attrs = scorer.about(chosen)
    return table


class _Changes:
    """Some things to vary, one at a time, under some rulesets. A *point* is one value of one of them."""

    def __init__(self, rulesets: list[Ruleset], vary: Mapping[str, Sequence[Any]]) -> None:
        self.rulesets, self.vary = rulesets, vary
        self.exact = {varied: np.ones(len(rulesets), dtype=bool) for varied in vary}
        """By ruleset, whether all has been exact so far."""

    def solve(self, pair: Pair, side: str, exchanges: Exchanges, baseline: Ruleset | None = None) -> dict[str, Any]:
        """Each of `FIGURES`, by ruleset and point."""
        axes = [self._axis(pair, side, varied, bool(baseline)) for varied in self.vary]
        rulesets = [baseline] if baseline else self.rulesets
        grids = [[Grid(pair, rules, [axis], exchanges) for axis in axes] for rules in rulesets]
        for grid in chain(*grids):
            sum(grid.solve())
        for varied, by_ruleset in zip(self.vary, zip(*grids, strict=True), strict=True):
            self.exact[varied] &= [not grid.estimates.any() for grid in by_ruleset]
        figures = np.array([np.concatenate([grid.figures for grid in row]) for row in grids])
        return dict(zip(FIGURES, np.moveaxis(figures, -1, 0), strict=True))

    def _axis(self, pair: Pair, side: str, varied: str, for_baseline: bool) -> Axis:
        """A fighter that lacks the stat stays as it is, and the baseline keeps its options."""
        if any(rules.has(varied) for rules in self.rulesets):
            key = "" if for_baseline else varied
        else:
            pair[0].locate(varied)
            having = [name for name, each in zip(("attacker", "defender"), pair, strict=True) if each.has(varied)]
            changing = having if side == "both" else [side] if side in having else []
            key = f"{side if len(changing) == 2 else changing[0]}.{varied}" if changing else ""
        if not key:
            return Axis(varied, (), "", list(self.vary[varied]))  # an option that no ruleset has
        return checked_axes(pair, self.rulesets, {key: self.vary[varied]})[0]


def _figures(scorer: Scorer, measure: str, changes: _Changes) -> Any:
    """By ruleset and point, or None if the measure does not apply."""
    if measure in AVERAGES:
        attacker, defender, exchanges, read = AVERAGES[measure]
        side = "both" if defender == "itself" else "attacker" if attacker == "specialist" else "defender"
        pairs = scorer.pairings(attacker, defender)
        solved = [read(changes.solve(pair, side, exchanges)) for pair in progress(pairs, len(pairs), measure)]
        return np.mean(solved, axis=0) if solved else None
    if not scorer.game.baseline or (measure == "dominoes" and not scorer.trials):
        return None
    baseline = registry.ruleset(scorer.game.baseline)

    def edges(pair: Pair, exchanges: Exchanges, rules: Ruleset | None = None) -> Any:
        return changes.solve(pair, "both", exchanges, rules)["edge"]

    if measure == "odds_shift":
        pairs = scorer.pairings()
        shifts = [abs(edges(pair, 1) - edges(pair, 1, baseline)) for pair in progress(pairs, len(pairs), measure)]
        return np.mean(shifts, axis=0)

    def worths(rules: Ruleset | None = None) -> dict[str, Any]:
        return {
            name: (edges((having, plain), "finish", rules) - edges((plain, having), "finish", rules)) / 2
            for name, having, plain in progress(scorer.trials, len(scorer.trials), measure)
        }

    before, after = worths(baseline), worths()
    counts = np.zeros(next(iter(after.values())).shape)
    for row, column in np.ndindex(counts.shape):
        known = [name for name in before if name not in scorer[changes.rulesets[row]].left_out]
        was, now = ({name: each[name][at, column] for name in known} for each, at in ((before, 0), (after, row)))
        counts[row, column] = len(dominoes(was, now))
    return counts
