"""Which rule suits a gaming group, from the weights that it gives to the measures."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from melee.design.guidelines import GUIDELINES, MEASURES, Thresholds, read_thresholds, shortfalls
from melee.design.measures import NOTHING
from melee.engine import MeleeError, limits
from melee.model import files

_EXAMPLE = '{"quick games": {"throws": 3, "guideline_4": 1}}'


def criteria() -> dict[str, str]:
    """What a group may give a weight to, in a player's words."""
    ways = {name: "more" if each.more_is_better else "less" for name, each in MEASURES.items()}
    return {
        **{f"guideline_{number}": f"nearness to guideline {number}" for number in GUIDELINES},
        **{name: f"{each.label.lower()} ({ways[name]})" for name, each in MEASURES.items()},
    }


class Choice(NamedTuple):
    scores: pd.Series
    """From 0 to 1, by ruleset."""
    firmness: float
    """The share of weightings, with each weight halved, kept or doubled, in which the best rule stays the best."""


def read_groups(given: Any) -> dict[str, dict[str, float]]:
    if not (isinstance(given, Mapping) and given and all(isinstance(each, Mapping) for each in given.values())):
        raise MeleeError(f"give each group some weights, like {_EXAMPLE}.")
    limits.check(len(given), 6, "groups", "Give it fewer.")
    found = {str(name): files.keyed(weights, criteria(), "measure") for name, weights in given.items()}
    for name, weights in found.items():
        limits.check(len(weights), 10, f'weights for "{name}"', "Give it fewer.")
        if not (
            all(isinstance(each, int | float) and 0 <= each < math.inf for each in weights.values())
            and any(weights.values())
        ):
            raise MeleeError(f'the weights of "{name}" must be numbers, 0 or more and not all 0, like {_EXAMPLE}.')
    return found


def best_fit(card: pd.DataFrame, groups: Any, thresholds: Any = None) -> pd.DataFrame:
    """Each ruleset of a scorecard with its `score`, from 0 to 1, for each `group`, by the weights that it gives."""
    scaled = merits(card, read_thresholds(thresholds))
    scores = {name: choose(scaled, weights).scores for name, weights in read_groups(groups).items()}
    found = pd.concat(scores, names=["group", "ruleset"]).rename("score").reset_index()
    found["exact"] = bool(card.get("exact", pd.Series(True)).all())  # each score rests on every rule's figures
    found.attrs = card.attrs
    return found


def merits(card: pd.DataFrame, thresholds: Thresholds) -> pd.DataFrame:
    """Each criterion from 0 for the worst ruleset to 1 for the best. Where they don't differ, all get 1."""
    rows = card.set_index("ruleset")
    misses = pd.DataFrame([shortfalls(row, thresholds) for row in rows.to_dict("records")], index=rows.index)
    signs = {name: 1 if each.more_is_better else -1 for name, each in MEASURES.items()}
    good = pd.concat([-misses.add_prefix("guideline_"), rows[list(MEASURES)] * pd.Series(signs)], axis=1)
    good = good.loc[:, good.notna().all()].astype(float)
    spread = good.max() - good.min()
    return ((good - good.min()) / spread.where(spread > NOTHING)).fillna(1.0)


def choose(scaled: pd.DataFrame, weights: Mapping[str, float]) -> Choice:
    """A criterion that does not apply to every ruleset is left out."""
    names = [name for name, weight in weights.items() if weight and name in scaled]
    if not names:
        return Choice(pd.Series(1.0, scaled.index), 1.0)
    usual, table = np.array([weights[name] for name in names], dtype=float), scaled[names].to_numpy()
    scores = table @ usual / usual.sum()
    others = table @ (usual * np.array(list(product((0.5, 1, 2), repeat=len(names))))).T
    stays = others[scores > scores.max() - NOTHING].max(axis=0) > others.max(axis=0) - NOTHING
    return Choice(pd.Series(scores, scaled.index), float(stays.mean()))
