"""One gang against another: every charge that either can make."""

import os
from collections.abc import Iterable, Mapping
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from melee.analysis import fights
from melee.analysis.cell_by_cell import as_table
from melee.analysis.duel import exact_or_estimated
from melee.analysis.fights import Rules
from melee.analysis.progress import progress
from melee.engine import Exchanges, limits
from melee.engine.exact.fields import FIELDS
from melee.games import registry
from melee.games.profiles import Fighter

if TYPE_CHECKING:
    import pandas as pd


def matrix(
    mine: Any, theirs: Any, ruleset: Rules | Iterable[Rules] | None = None, exchanges: Exchanges = 1
) -> "pd.DataFrame":
    """A row for each pairing of two gangs and each direction of the charge, under one ruleset or several.

    A gang is a roster, some fighters or a path. `charger` is "mine" or "theirs", and the fields of a duel are that
    fighter's. `my_edge` is always from my side, and `charge_worth` is how much more of it I have for charging first.
    `in_plan` marks who should charge whom: the charges, one to a fighter on each side, with the highest total edge.
    """
    gangs = [_in_a_list(gang) for gang in (mine, theirs)]
    rulesets = _in_a_list(ruleset)
    game = _game(gangs, rulesets)
    chosen = fights.listed(rulesets or registry.rulesets_of(game)[0], game)
    ours, others = (list(fights.roster_of(gang, game).values()) for gang in gangs)
    exchanges, shape = fights.length(exchanges), (len(chosen), 2, len(ours), len(others))
    limits.check(int(np.prod(shape)), limits.SWEEP_CELLS, "fights in the matrix", "Take fewer fighters or rulesets.")

    rows = []
    every = product(zip(fights.row_names(chosen), chosen, strict=True), ("mine", "theirs"), ours, others)
    for (name, rules), charger, our, other in progress(every, int(np.prod(shape)), "Matrix"):
        a, b = (our, other) if charger == "mine" else (other, our)
        labels = {"ruleset": name, "mine": our.name, "theirs": other.name, "charger": charger}
        rows.append((labels | {"attacker": a.name, "defender": b.name}, exact_or_estimated(a, b, rules, exchanges)))
    table = as_table(rows, FIELDS)

    edges = table["edge"].to_numpy().reshape(shape)
    added = {
        "my_edge": edges * np.array([1, -1])[:, None, None],
        "charge_worth": np.broadcast_to(edges.sum(axis=1, keepdims=True), shape),
        "in_plan": np.array([[_best_plan(side) for side in both] for both in edges]),
    }
    for name, values in added.items():
        table.insert(table.columns.get_loc("not_modelled"), name, values.ravel())
    table.attrs["rulesets"] = fights.labels(chosen)
    return table


def _in_a_list(given: Any) -> Any:
    """Several things in a list that can be read twice. A path, a name or a roster stays as it is."""
    if isinstance(given, Fighter):
        return [given]
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | os.PathLike | Mapping) else given


def _game(gangs: list[Any], rulesets: Any) -> str:
    """That of the first fighter or, if the gangs are still in files, of the first ruleset."""
    for gang in gangs:
        for fighter in gang.values() if isinstance(gang, Mapping) else gang if isinstance(gang, list) else ():
            return fights.rules_for(fighter, fighter, None).game.name
    if not rulesets:
        return "necromunda"
    return registry.ruleset(rulesets[0] if isinstance(rulesets, list) else rulesets).game.name


def _best_plan(edges: np.ndarray) -> np.ndarray:
    from scipy.optimize import linear_sum_assignment

    chosen = np.zeros(edges.shape, dtype=bool)
    chosen[linear_sum_assignment(edges, maximize=True)] = True
    return chosen
