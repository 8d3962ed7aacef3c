"""What lies behind the scorecard's figures: each trait's worth, each fighter's place, and the worst pairings."""

import math
from collections.abc import Iterable
from itertools import product
from typing import Any

import pandas as pd

from melee.ask import brawl, fights
from melee.ask.about import About
from melee.ask.fights import Rules
from melee.design.guidelines import MEASURES, Threshold, read_thresholds
from melee.design.measures import AVERAGES, NOTHING, Measures, Pair, Scorer, is_domino, ranks, trials
from melee.model import registry
from melee.model.ruleset import Ruleset

Several = Rules | Iterable[Rules] | None


def beside_the_baseline(game: str = registry.DEFAULT_GAME, rulesets: Several = None) -> list[Ruleset]:
    """The `game`'s baseline, or else its first ruleset, and then the `rulesets` to compare with it trait by trait."""
    baseline = registry.ruleset(registry.game(game).baseline or registry.rulesets_of(game)[0])
    return list(dict.fromkeys([baseline, *fights.listed(rulesets, baseline.game.name)]))


def _measured(game: str, roster: Any, chosen: list[Ruleset], baseline: Ruleset | None = None) -> dict[str, Measures]:
    scorer = Scorer(fights.roster_of(roster, registry.game(game).name), baseline)
    return {name: scorer[rules] for name, rules in zip(fights.row_names(chosen), chosen, strict=True)}


def _about(table: pd.DataFrame, measured: dict[str, Measures]) -> pd.DataFrame:
    table.attrs = next(iter(measured.values())).scorer.about(each.rules for each in measured.values())
    return table


@registry.one_question()
def worths(game: str = registry.DEFAULT_GAME, rulesets: Several = None) -> pd.DataFrame:
    """A row for each ruleset, the baseline first, and each trait or skill, the most valuable first.

    `worth` is the edge that it adds to a plain specialist, to the finish, and NaN if the ruleset leaves it out.
    `change` is from the baseline. A `domino` has a `fate`; `counted` is false for a skill that goes with its trait.
    """
    found = registry.game(game)
    if not (found.plain or found.trials):
        raise fights.lacking(found, "fighter to try its traits on", 'plain="a name from its roster"')
    if not trials(found):
        raise fights.lacking(found, "traits or skills to fall as dominoes", 'skills=["those that its rule looks for"]')
    rows, chosen = [], beside_the_baseline(game, rulesets)
    for label, measures in _measured(game, None, chosen, chosen[0]).items():
        assert measures.baseline
        before = measures.baseline.worths
        for name in sorted(before, key=lambda name: (math.isnan(before[name]), -round(before[name], 9))):
            worth = measures.worths[name]
            domino = is_domino(before[name], worth)
            row = {"ruleset": label, "name": name, "baseline": before[name], "worth": worth}
            row |= {"change": worth - before[name], "domino": domino, "counted": name in measures.dominoes}
            rows.append(row | {"fate": _fate(before[name], worth) if domino else "", "exact": measures.exact})
    table = pd.DataFrame(rows)
    table.attrs = About(fights.by_row_name(chosen), (), {}).attrs()
    return table


def _fate(before: float, after: float) -> str:
    if abs(after) < NOTHING:
        return "Does nothing any more"
    if after < 0 and before > -NOTHING:
        return "Becomes a drawback"
    if before < -NOTHING < after:
        return "Becomes a help"
    return "Matters much more" if abs(after) > abs(before) else "Matters much less"


@registry.one_question()
def places(game: str = registry.DEFAULT_GAME, roster: Any = None, rulesets: Several = None) -> pd.DataFrame:
    """Each fighter's `place` in the pecking order, 1 being the strongest, and the places `gained` on the baseline."""
    tables, chosen = [], beside_the_baseline(game, rulesets)
    measured = _measured(game, roster, chosen, chosen[0])
    for label, measures in measured.items():
        assert measures.baseline
        now, before = (ranks(each.strengths.values()) for each in (measures, measures.baseline))
        columns = {"fighter": list(measures.strengths), "place": now, "gained": before - now, "exact": measures.exact}
        tables.append(pd.DataFrame({"ruleset": label} | columns).iloc[before.argsort(kind="stable")])
    return _about(pd.concat(tables, ignore_index=True), measured)


@registry.one_question()
def worst_pairings(
    game: str = registry.DEFAULT_GAME, roster: Any = None, rulesets: Several = None, thresholds: Any = None
) -> pd.DataFrame:
    """For each ruleset and each measure that is an average: its worst pairing, and how many of the pairings pass."""
    passing, rows = read_thresholds(thresholds), []
    measured = _measured(game, roster, fights.listed(rulesets, registry.game(game).name))
    for name in ["odds_shift", *(name for name in AVERAGES if name in passing)]:
        threshold = passing.get(name, Threshold(max=0))
        for label, measures in measured.items():
            if figures := measures.by_pairing(name):
                worst = max(figures, key=lambda pair: round(_badness(threshold, figures[pair]), 9))
                alike = len(figures) > 1 and max(figures.values()) - min(figures.values()) < NOTHING
                row = {"ruleset": label, "guideline": MEASURES[name].guideline, "measure": name}
                row |= {"pairing": "all alike" if alike else _named(worst), "figure": figures[worst]}
                passes = sum(map(threshold.met, figures.values())) if name in passing else math.nan
                rows.append(row | {"passing": passes, "pairings": len(figures), "exact": measures.exact})
    columns = ["ruleset", "guideline", "measure", "pairing", "figure", "passing", "pairings", "exact"]
    return _about(pd.DataFrame(rows, columns=columns), measured)


def _badness(threshold: Threshold, figure: float) -> float:
    """How far a figure is outside its nearer bound. It is negative inside."""
    low, high = threshold
    return max(-math.inf if low is None else low - figure, -math.inf if high is None else figure - high)


def _named(pair: Pair) -> str:
    return f"{pair[0].name} mirror match" if pair[0] == pair[1] else f"{pair[0].name} charges {pair[1].name}"


# A measure to show beside guideline 3: is a specialist still to be feared when it is outnumbered?


_COLUMNS = ["ruleset", "regular", "mob", "specialist_wins", "regulars_lost", "exact"]


@registry.one_question()
def mobs(
    game: str = registry.DEFAULT_GAME,
    roster: Any = None,
    rulesets: Rules | Iterable[Rules] | None = None,
    sizes: Iterable[int] = (1, 2),
) -> pd.DataFrame:
    """A row for each ruleset and size of `mob`: means over the specialists, each charged by that mob, to the finish.

    The mob is copies of one `regular`: the middle one in the first ruleset's pecking order. There are no rows for a
    roster that lacks either role.
    """
    name = registry.game(game).name
    chosen, fighters = fights.listed(rulesets, name), fights.roster_of(roster, name)
    regulars: list[Any] = fighters.with_role("regular")
    specialists: list[Any] = fighters.with_role("specialist")
    if not (regulars and specialists):
        return pd.DataFrame(columns=_COLUMNS)
    strengths = Scorer(fighters)[registry.rulesets_of(name)[0]].strengths
    regular = sorted(regulars, key=lambda each: strengths[each.name])[len(regulars) // 2]
    vary = {"attackers": list(sizes)}
    tables = [brawl.sweep(regular, each, chosen, "finish", vary=vary) for each in specialists]
    solved, rows = pd.concat(tables), []
    for label, size in product(fights.row_names(chosen), dict.fromkeys(solved["attackers"])):
        own = solved[(solved["ruleset"] == label) & (solved["attackers"] == size)]
        means = own["defender_wins"].mean(), own["attackers_lost"].mean()
        rows.append((label, regular.name, size, *means, own["exact"].all()))
    found = pd.DataFrame(rows, columns=_COLUMNS)
    named = fights.by_row_name(chosen)
    left_out = {row: [each for table in tables for each in table.attrs["rulesets"].left_out[row]] for row in named}
    found.attrs = About(named, [regular, *specialists], left_out).attrs()
    return found
