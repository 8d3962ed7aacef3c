"""Many fighters against many: two gangs, or a whole roster."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations_with_replacement, product
from typing import TYPE_CHECKING, Any

import numpy as np

from melee.ask import fights, solve
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.engine import Exchanges, MeleeError, limits
from melee.model import registry
from melee.model.profiles import Fighter

if TYPE_CHECKING:
    import pandas as pd


# One gang against another: every charge that either can make.


@registry.one_question()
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
    ours, others = (fights.everyone(gang, game) for gang in gangs)
    shape = (len(chosen), 2, len(ours), len(others))
    limits.check(int(np.prod(shape)), limits.SWEEP_CELLS, "fights in the matrix", "Take fewer fighters or rulesets.")
    duels, labels = [], []
    for rules, charger, our, other in product(chosen, ("mine", "theirs"), ours, others):
        a, b = (our, other) if charger == "mine" else (other, our)
        duels.append(Duel(a, b, rules, exchanges))
        labels.append(
            {"mine": our.name, "theirs": other.name, "charger": charger, "attacker": a.name, "defender": b.name}
        )
    table = solve.table(duels, labels)
    edges = table["edge"].to_numpy().reshape(shape)
    added = {
        "my_edge": edges * np.array([1, -1])[:, None, None],
        "charge_worth": np.broadcast_to(edges.sum(axis=1, keepdims=True), shape),
        "in_plan": np.array([[_best_plan(side) for side in both] for both in edges]),
    }
    table.attrs["percentages"] = ["my_edge", "charge_worth"]
    for name, values in added.items():
        table.insert(table.columns.get_loc("not_modelled"), name, values.ravel())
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
            return fights.rules_for([fighter], None).game.name
    if not rulesets:
        return registry.DEFAULT_GAME
    return registry.ruleset(rulesets[0] if isinstance(rulesets, list) else rulesets).game.name


def _best_plan(edges: np.ndarray) -> np.ndarray:
    from scipy.optimize import linear_sum_assignment

    chosen = np.zeros(edges.shape, dtype=bool)
    chosen[linear_sum_assignment(np.nan_to_num(edges, nan=-2), maximize=True)] = True
    return chosen


# Every fighter of a roster against every other.


@registry.one_question()
def pairings(
    fighters: Iterable[Fighter], rulesets: Rules | Iterable[Rules] | None = None, lengths: Iterable[Exchanges] = (1,)
) -> "pd.DataFrame":
    """Every fighter charging every fighter: a row for each `ruleset`, `attacker`, `defender` and number of `exchanges`.

    A fight that is too big to solve is played with dice: `exact` is false, and `estimate` says how good it is.
    """
    named = by_name(fighters)
    chosen = fights.listed_for(list(named.values()), rulesets)
    lengths = list(dict.fromkeys(map(fights.length, lengths)))
    cells = list(product(chosen, _both_ways(named), lengths))
    table = solve.table(
        (Duel(named[a], named[b], rules, length) for rules, (a, b), length in cells),
        ({"attacker": a, "defender": b, "exchanges": length} for _, (a, b), length in cells),
    )
    row_of = {(rules, *pair, length): row for row, (rules, pair, length) in enumerate(cells)}
    return table.iloc[[row_of[cell] for cell in product(chosen, named, named, lengths)]].reset_index(drop=True)


def by_name(fighters: Iterable[Fighter]) -> dict[str, Fighter]:
    """Different fighters of one name are numbered, so that neither is shown with the other's odds."""
    named, seen = {}, Counter[str]()
    for each in dict.fromkeys(fighters.values() if isinstance(fighters, Mapping) else fighters):
        fights.rules_for([each], None)
        name = each.name
        while name in named:
            seen[each.name] += 1
            name = f"{each.name} ({seen[each.name] + 1})"
        named[name] = each
    if not named:
        raise MeleeError("No fighter is given. Give at least one.")
    return named


def _both_ways(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """A pairing and its reverse come together, while the engine remembers what they share."""
    for a, b in combinations_with_replacement(names, 2):
        yield from dict.fromkeys([(a, b), (b, a)])
