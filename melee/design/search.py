"""Searching the rulesets' options for the rules that best meet the guidelines."""

import heapq
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from melee.ask import fights
from melee.ask.fights import Rules
from melee.ask.progress import progress
from melee.design.guidelines import GUIDELINES, MEASURES, Thresholds, read_thresholds
from melee.design.measures import NOTHING, Scorer
from melee.design.scorecard import caveat
from melee.engine import limits
from melee.model import registry
from melee.model.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd

_CHEAPEST_FIRST = (
    *("new_steps", "no_reply", "charge_edge", "mutual", "chance_charged", "chance_charging", "dominoes"),
    *("fear", "specialist_wins", "rank_agreement"),
)


@registry.one_question()
def search(
    game: str = registry.DEFAULT_GAME,
    roster: Any = None,
    rulesets: Rules | Iterable[Rules] | None = None,
    thresholds: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    thorough: bool = True,
) -> "pd.DataFrame":
    """The Pareto front over the guidelines, among all combinations of the rulesets' options.

    A row is a rule that no other beats on one guideline without doing worse on another. `shortfall_1` and the rest are
    0 where a guideline is met. The nearest comes first, and of equals the smallest change. `rule` is the ruleset
    itself. An option that you have set on a ruleset stays as it is. `game`, `roster`, `rulesets` and `thresholds` are
    as for `scorecard`.

    Without `thorough`, a ruleset is taken only as written if all its variants have too many steps to learn.
    `attrs["as_written"]` then has its title, with the least shortfall that any of them could have.
    """
    name = registry.game(game).name
    chosen, passing = fights.listed(rulesets, name), read_thresholds(thresholds)
    as_written = {} if thorough else _too_many_steps(chosen, passing)
    candidates = variants([rules for rules in chosen if rules not in as_written]) + list(as_written)
    scorer = Scorer(fights.roster_of(roster, name))
    table = as_table(scorer, pareto_front(scorer, candidates, passing), len(candidates))
    table.attrs["as_written"] = {rules.title: least for rules, least in as_written.items()}
    return table


def _too_many_steps(rulesets: Sequence[Ruleset], thresholds: Thresholds) -> dict[Ruleset, float]:
    found = {}
    for rules in rulesets:
        if rules.game.baseline and "new_steps" in thresholds:
            counts = {len(each.new_steps) for each in variants([rules])}
            if least := min(thresholds["new_steps"].shortfall("new_steps", count) for count in counts):
                found[rules] = least
    return found


def variants(rulesets: Sequence[Ruleset]) -> list[Ruleset]:
    """Every combination of each ruleset's options, but for those that are set already."""
    grids = [
        (rules, {each.name: each.searched for each in rules.declared if each.name not in rules.pinned})
        for rules in rulesets
    ]
    count = sum(math.prod(map(len, grid.values())) for _, grid in grids)
    limits.check(count, limits.SEARCHED_RULES, "combinations of options", "Search fewer rulesets, or fewer values.")
    found = []
    for rules, grid in grids:
        made = [rules]
        for name, values in grid.items():
            if len(values) > 1:
                made = [each.replace(**{name: value}) for each in made for value in values]
        found += made
    return list(dict.fromkeys(found))


@dataclass
class Candidate:
    """A rule, measured as far as the search has needed. Each further measure can only raise its shortfalls."""

    rules: Ruleset
    figures: dict[str, float] = field(default_factory=dict)
    shortfalls: dict[int, float] = field(default_factory=lambda: dict.fromkeys(GUIDELINES, 0.0))

    @property
    def total(self) -> float:
        return sum(self.shortfalls.values())

    def measure(self, scorer: Scorer, name: str, thresholds: Thresholds) -> None:
        value = self.figures[name] = scorer[self.rules][name]
        if not math.isnan(value):
            number = MEASURES[name].guideline
            self.shortfalls[number] = max(self.shortfalls[number], thresholds[name].shortfall(name, value))

    def beats(self, other: "Candidate") -> bool:
        gaps = [other.shortfalls[number] - own for number, own in self.shortfalls.items()]
        return min(gaps) > -NOTHING and max(gaps) > NOTHING


def cheapest_first(thresholds: Thresholds) -> list[str]:
    """The measures that have a threshold."""
    return [name for name in dict.fromkeys([*_CHEAPEST_FIRST, *MEASURES]) if name in thresholds]


def pareto_front(scorer: Scorer, rulesets: Sequence[Ruleset], thresholds: Thresholds) -> list[Candidate]:
    """Measure the most promising rule a little further, again and again. One that is already beaten needs no more."""
    order = cheapest_first(thresholds)
    front: list[Candidate] = []

    def settle() -> Iterator[Candidate]:
        waiting = [(0.0, place, Candidate(rules)) for place, rules in enumerate(rulesets)]
        while waiting:
            _, place, candidate = heapq.heappop(waiting)
            if any(each.beats(candidate) for each in front):
                yield candidate
            elif len(candidate.figures) == len(order):
                front.append(candidate)
                yield candidate
            else:
                candidate.measure(scorer, order[len(candidate.figures)], thresholds)
                heapq.heappush(waiting, (candidate.total, place, candidate))

    for settled in progress(settle(), len(rulesets), "Search"):
        if not front or settled is not front[-1]:
            scorer.forget(settled.rules)
    return sorted(front, key=lambda each: (round(each.total, 9), len(each.rules.new_steps), len(each.rules.changed)))


def as_table(scorer: Scorer, front: Sequence[Candidate], searched: int) -> "pd.DataFrame":
    import pandas as pd

    def row(each: Candidate) -> dict[str, Any]:
        applies = {MEASURES[name].guideline for name, value in each.figures.items() if not math.isnan(value)}
        shortfalls = {number: value if number in applies else math.nan for number, value in each.shortfalls.items()}
        return {
            "ruleset": each.rules.name,
            "options": each.rules.settings,
            "guidelines_met": sum(value == 0 for value in shortfalls.values()),
            **{f"shortfall_{number}": value for number, value in shortfalls.items()},
            **{name: each.figures[name] for name in MEASURES if name in each.figures},
            "not_modelled": ", ".join(fights.not_modelled(each.rules, *scorer.fighters)),
            **({"caveat": said} if (said := caveat(scorer[each.rules])) else {}),
            "exact": scorer[each.rules].exact,
            "rule": each.rules,
        }

    table = pd.DataFrame(map(row, front))
    table.attrs = scorer.about(each.rules for each in front) | {"searched": searched}
    return table
