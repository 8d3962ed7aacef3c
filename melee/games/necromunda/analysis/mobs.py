"""A measure to show beside guideline 3: is a specialist still to be feared when it is outnumbered?"""

from collections.abc import Iterable
from itertools import product
from typing import Any

import pandas as pd

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.analysis.measures import Scorer
from melee.games import registry
from melee.games.necromunda.analysis import brawls

_COLUMNS = ["ruleset", "regular", "mob", "specialist_wins", "regulars_lost", "exact"]


def mobs(
    game: str = "necromunda",
    roster: Any = None,
    rulesets: Rules | Iterable[Rules] | None = None,
    sizes: Iterable[int] = (1, 2),
) -> pd.DataFrame:
    """A row for each ruleset and size of `mob`: means over the specialists, each charged by that mob, to the finish.

    The mob is copies of one `regular`: the middle one in today's pecking order. There are no rows for a roster that
    lacks either role, or for a game with no rule for several fighters.
    """
    name = registry.game(game).name
    chosen, fighters = fights.listed(rulesets, name), fights.roster_of(roster, name)
    regulars: list[Any] = fighters.with_role("regular")
    specialists: list[Any] = fighters.with_role("specialist")
    if name != "necromunda" or not (regulars and specialists):
        return pd.DataFrame(columns=_COLUMNS)
    strengths = Scorer(fighters)["necromunda-2023"].strengths
    regular = sorted(regulars, key=lambda each: strengths[each.name])[len(regulars) // 2]
    vary = {"attackers": list(sizes)}
    tables = [brawls.sweep(regular, each, chosen, "finish", vary=vary) for each in specialists]
    solved, rows = pd.concat(tables), []
    for label, size in product(fights.row_names(chosen), dict.fromkeys(solved["attackers"])):
        own = solved[(solved["ruleset"] == label) & (solved["attackers"] == size)]
        means = own["defender_wins"].mean(), own["attackers_lost"].mean()
        rows.append((label, regular.name, size, *means, own["exact"].all()))
    found = pd.DataFrame(rows, columns=_COLUMNS)
    found.attrs["not_modelled"] = sorted({each for table in tables for each in table.attrs["not_modelled"]})
    return found
