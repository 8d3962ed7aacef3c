"""Every fighter of a roster against every other."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations_with_replacement, product
from typing import Any

import pandas as pd

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.analysis.play import simulate
from melee.analysis.progress import progress
from melee.engine import Exchanges, MeleeError, limits
from melee.engine.errors import TooBig
from melee.engine.exact.fields import FIELDS
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset


def pairings(
    fighters: Iterable[Fighter], rulesets: Rules | Iterable[Rules] | None = None, lengths: Iterable[Exchanges] = (1,)
) -> pd.DataFrame:
    """Every fighter charging every fighter: a row for each `ruleset`, `attacker`, `defender` and number of `exchanges`.

    A fight that is too big to solve is played with dice: `exact` is false, and `estimate` says how good it is.
    """
    named = by_name(fighters)
    first = next(iter(named.values()))
    chosen = fights.listed(rulesets, fights.rules_for(first, first, None).game.name)
    for each in named.values():
        fights.rules_for(each, each, chosen[0])
    lengths = list(dict.fromkeys(map(fights.length, lengths)))
    by_row_name = dict(zip(fights.row_names(chosen), chosen, strict=True))

    cells = list(product(by_row_name, _both_ways(named), lengths))
    solved = {
        (rule, a, b, length): _figures(by_row_name[rule], named[a], named[b], length)
        for rule, (a, b), length in progress(cells, len(cells), "Fights")
    }
    rows = [(*cell, *solved[cell]) for cell in product(by_row_name, named, named, lengths)]
    table = pd.DataFrame(rows, columns=["ruleset", "attacker", "defender", "exchanges", *FIELDS, "exact", "estimate"])
    return table.drop(columns="estimate") if table["exact"].all() else table


def by_name(fighters: Iterable[Fighter]) -> dict[str, Fighter]:
    """Different fighters of one name are numbered, so that neither is shown with the other's odds."""
    named, seen = {}, Counter[str]()
    for each in dict.fromkeys(fighters.values() if isinstance(fighters, Mapping) else fighters):
        fights.rules_for(each, each, None)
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


def _figures(rules: Ruleset, attacker: Fighter, defender: Fighter, exchanges: Exchanges) -> tuple[Any, ...]:
    """Quicker than `duel`, which also counts the dice and decisions."""
    try:
        return *fights.solve(rules, attacker, defender, exchanges)[1].fields[0].tolist(), True, ""
    except TooBig:
        played = simulate(attacker, defender, rules, exchanges, limits.ESTIMATE_TRIALS)
        return *(getattr(played, field) for field in FIELDS), False, played.estimate
