"""Searching a space of mechanics for the simplest rules that meet the guidelines."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from melee.analysis import fights, search
from melee.analysis.guidelines import MEASURES, Thresholds, read_thresholds
from melee.analysis.invention import other_rosters
from melee.analysis.invention.space import Recipe, recipes
from melee.analysis.measures import Scorer
from melee.analysis.progress import progress
from melee.analysis.search import Candidate
from melee.games import registry

if TYPE_CHECKING:
    import pandas as pd

CAUTION = (
    "The thresholds are ours unless you gave your own: the article has no figures. Nobody has playtested these rules."
)


def invent(
    game: str = "necromunda",
    roster: Any = None,
    thresholds: Any = None,
    *,
    ingredients: Any = None,
    add: Any = (),
    pin: Any = (),
    finalists: int = 4,
) -> "pd.DataFrame":
    """The best rules that can be made of some ingredients, a row each. `rule` is the ruleset itself.

    The nearest to the guidelines comes first, then the one with the fewest steps to learn, then the widest `margin`.
    A rule is left out if it only adds to a better one, or changes its numbers. `melee.inventing` lists the
    ingredients, makes your own, and saves a rule as a file.

    `ingredients` names those to try, by default all, and `add` gives more. `pin` lists those that every rule must
    have, or is like `{"last blow": True, "cap": False, "last_dice": 1, "charge_bonus": 1}`.
    """
    name = registry.game(game).name
    space, wanted = recipes(name, ingredients, add, pin), fights.whole("finalists", finalists, 1, 50)
    scorer, passing = Scorer(fights.roster_of(roster, name)), read_thresholds(thresholds)
    race = Race(scorer, space, passing, wanted)
    race.run()
    table = search.as_table(scorer, race.finalists, len(space)).drop(columns="options")
    table.insert(1, "summary", [each.rules.summary for each in race.finalists])
    table.insert(3, "margin", [narrowest(each.figures, passing) for each in race.finalists])
    for measure, threshold in passing.items():
        table[f"margin_{measure}"] = [threshold.margin(measure, each.figures[measure]) for each in race.finalists]
    table = table.join(other_rosters.in_brief(scorer, [each.rules for each in race.finalists], passing))
    table["caveat"] = CAUTION
    table.attrs = {"searched": len(space), "measured": race.measured}
    return table


def narrowest(figures: dict[str, float], thresholds: Thresholds) -> float:
    """A rule's margin. The steps to learn are left out, since they are ranked before it."""
    margins = [thresholds[name].margin(name, value) for name, value in figures.items() if name != "new_steps"]
    return min((each for each in margins if not math.isnan(each)), default=math.inf)


class Race:
    """Measures the rule that could still be the best a little further, again and again.

    A further measure can only raise a rule's shortfall and narrow its margin. So a rule that is measured in full and
    still leads is the best of all that are left, however little the others have been measured.
    """

    def __init__(self, scorer: Scorer, space: Sequence[Recipe], thresholds: Thresholds, wanted: int) -> None:
        self.scorer, self.space, self.thresholds, self.wanted = scorer, space, thresholds, wanted
        self.finalists: list[Candidate] = []
        self.measured = 0
        """How many rules have had any fight solved."""
        self._ideas: list[frozenset[Any]] = []
        # No count is below 0, which bounds every margin before anything is measured.
        counts = [name for name in thresholds if MEASURES[name].kind == "count" and thresholds[name].min is None]
        self._widest = narrowest(dict.fromkeys(counts, 0.0), thresholds) if scorer.trials else math.inf

    def run(self) -> None:
        sizes = Counter(len(recipe.learn) for recipe in self.space)
        for steps, events in groupby(self._measuring(), key=lambda event: event[0]):
            what = f"Rules with {steps} step{'' if steps == 1 else 's'} to learn"
            for _ in progress(events, sizes[steps] + self.wanted, what, weight=lambda event: event[1]):
                pass

    def _measuring(self) -> Iterator[tuple[int, int]]:
        """Gives the most steps reached so far, and 1 whenever a rule is first measured or becomes a finalist."""
        order, most_steps = search.cheapest_first(self.thresholds), 0
        started: dict[int, Candidate] = {}
        waiting = [self._rank(place, None) for place in range(len(self.space))]
        heapq.heapify(waiting)
        while waiting and len(self.finalists) < self.wanted:
            place = heapq.heappop(waiting)[-1]
            recipe = self.space[place]
            if any(idea == recipe.idea or (idea and idea < recipe.idea) for idea in self._ideas):
                continue
            most_steps, is_new = max(most_steps, len(recipe.learn)), place not in started
            if is_new:
                started[place] = Candidate(recipe.rules)
                self.measured += 1
            candidate = started[place]
            left = [name for name in order if name not in candidate.figures]
            if left:
                for name in left[:2] if left[0] == "new_steps" else left[:1]:
                    candidate.measure(self.scorer, name, self.thresholds)
                heapq.heappush(waiting, self._rank(place, candidate))
            else:
                self.finalists.append(candidate)
                self._ideas.append(recipe.idea)
            yield most_steps, int(is_new or not left)

    def _rank(self, place: int, candidate: Candidate | None) -> tuple[float, int, bool, float, int, int]:
        """The best that a rule can still come to. The lowest leads, and no change at all is the smallest change."""
        recipe = self.space[place]
        steps = len(recipe.learn)
        if candidate:
            shortfall, margin = candidate.total, min(narrowest(candidate.figures, self.thresholds), self._widest)
        elif "new_steps" in self.thresholds:
            shortfall, margin = self.thresholds["new_steps"].shortfall("new_steps", steps), self._widest
        else:
            shortfall, margin = 0.0, self._widest
        return round(shortfall, 9), steps, bool(recipe.used), -margin, len(recipe.used), place
