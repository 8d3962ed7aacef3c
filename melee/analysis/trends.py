"""How a measure of the scorecard moves with attacks, WS and the charge bonus."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from melee.analysis.fights import row_names
from melee.analysis.measures import AVERAGES, Pair, Scorer, is_domino, mean
from melee.analysis.sweep import sweep
from melee.games.ruleset import Ruleset

Axes = Mapping[str, Sequence[Any]]
"""The values of `A`, `WS` and `charge_bonus`."""


def typical_pairing(scorer: Scorer, rulesets: Sequence[Ruleset], measures: Sequence[str]) -> Pair | None:
    """The pairing whose figures are nearest to the roster's averages. The measures must be over the same pairings."""
    figures = [scorer[rules].by_pairing(measure) for rules in rulesets for measure in measures]
    pairs = [pair for pair in figures[0] if all(fighter.has("A") for fighter in pair)]
    if not pairs:
        return None
    gaps = np.array([[each[pair] for pair in pairs] for each in figures]).T - [mean(each.values()) for each in figures]
    return pairs[int((gaps**2).sum(axis=1).round(12).argmin())]


def _key(axis: str, side: str) -> str:
    return axis if axis == "charge_bonus" else f"{side}.{axis}"


def _tidy(measure: str, axis: str, table: pd.DataFrame, figures: Any) -> pd.DataFrame:
    columns = {"ruleset": table["ruleset"], "measure": measure, "varied": axis, "value": table.iloc[:, 1]}
    return pd.DataFrame(columns | {"figure": figures})


def of_pairing(measure: str, pair: Pair, rulesets: Sequence[Ruleset], axes: Axes) -> pd.DataFrame:
    """One of `AVERAGES` for one pairing, as the specialist's stats change."""
    attacker, defender, exchanges, read = AVERAGES[measure]
    side = "both" if defender == "itself" else "attacker" if attacker == "specialist" else "defender"
    tables = {axis: sweep(*pair, rulesets, exchanges, {_key(axis, side): values}) for axis, values in axes.items()}
    return pd.concat([_tidy(measure, axis, table, read(table)) for axis, table in tables.items()], ignore_index=True)


def _beside_baseline(scorer: Scorer, pair: Pair, rulesets: Sequence[Ruleset], axis: str, values: Sequence[Any]) -> Any:
    """The edge by ruleset and value. The last row is the baseline's, which keeps its own charge bonus."""
    assert scorer.game.baseline
    baseline, vary = scorer[scorer.game.baseline].rules, {_key(axis, "both"): values}
    edges = sweep(*pair, rulesets, 1, vary)["edge"].to_numpy().reshape(len(rulesets), -1)
    before = sweep(*pair, baseline, 1, {} if axis == "charge_bonus" else vary)["edge"].to_numpy()
    return np.vstack([edges, np.broadcast_to(before, len(values))])


def _from_grid(measure: str, axis: str, rulesets: Sequence[Ruleset], values: Sequence[Any], grid: Any) -> pd.DataFrame:
    cells = pd.MultiIndex.from_product([row_names(rulesets), values], names=["ruleset", "value"]).to_frame(index=False)
    return _tidy(measure, axis, cells, np.ravel(grid))


def of_odds_shift(scorer: Scorer, pair: Pair, rulesets: Sequence[Ruleset], axes: Axes) -> pd.DataFrame:
    """For one pairing, as both fighters' stats change."""
    edges = {axis: _beside_baseline(scorer, pair, rulesets, axis, values) for axis, values in axes.items()}
    parts = [
        _from_grid("odds_shift", axis, rulesets, axes[axis], abs(grid[:-1] - grid[-1])) for axis, grid in edges.items()
    ]
    return pd.concat(parts, ignore_index=True)


def of_dominoes(scorer: Scorer, rulesets: Sequence[Ruleset], axes: Axes) -> pd.DataFrame:
    """As the plain specialist's stats change."""
    parts = []
    for axis, values in axes.items():
        counts = np.zeros((len(rulesets), len(values)))
        for _, having, plain in scorer.trials:
            charging, charged = (
                _beside_baseline(scorer, pair, rulesets, axis, values) for pair in ((having, plain), (plain, having))
            )
            worths = (charging - charged) / 2
            counts += np.vectorize(is_domino)(worths[-1], worths[:-1])
        parts.append(_from_grid("dominoes", axis, rulesets, values, counts))
    return pd.concat(parts, ignore_index=True)
