"""The scorecard's measures and thresholds, put into the sentences of a claim."""

from collections.abc import Callable, Iterable
from typing import Any

from melee.analysis.guidelines import GUIDELINES, MEASURES, Threshold, Thresholds
from melee.analysis.measures import Figures, Pair, Scorer, mean
from melee.analysis.shown import percent
from melee.engine import Exchanges
from melee.games.ruleset import Ruleset

SCORECARD = "The scorecard's measures and thresholds, which are ours: the article gives no figures."


def points(change: float) -> str:
    """A difference between two chances."""
    return f"{percent(change).removesuffix('%')} points"


def shown(measure: str, value: float) -> str:
    formats = {"count": "g", "correlation": ".2f", "average": ".1f"}
    kind = MEASURES[measure].kind
    if kind == "gap":
        return points(value)
    return format(value, formats[kind]) if kind in formats else percent(value)


class Judge:
    """A roster, and the thresholds that it is held to."""

    def __init__(self, scorer: Scorer, thresholds: Thresholds) -> None:
        self.scorer, self.thresholds = scorer, thresholds

    def average(
        self, rules: Ruleset, pairs: Iterable[Pair], field: str | Callable[[Figures], Any], exchanges: Exchanges = 1
    ) -> float:
        """The mean over some pairings of a field of `duel`, or of a function of the fields."""
        fought = (self.scorer.fight(rules, pair, exchanges) for pair in pairs)
        return mean(field(each) if callable(field) else each[field] for each in fought)

    def passes(self, measure: str, value: float) -> bool:
        return self.thresholds.get(measure, Threshold()).met(value)

    def bounds(self, measure: str) -> str:
        """Such as "at least 10%"."""
        low, high = (
            None if bound is None else shown(measure, bound).replace(".0%", "%")
            for bound in self.thresholds.get(measure, Threshold())
        )
        if low and high:
            return f"{low} to {high}"
        return f"at least {low}" if low else f"at most {high}" if high else "anything"

    def measures_of(self, guideline: int) -> list[str]:
        return [measure for measure in self.thresholds if MEASURES[measure].guideline == guideline]

    def meets(self, rules: Ruleset, guideline: int) -> bool:
        return all(self.passes(measure, self.scorer[rules][measure]) for measure in self.measures_of(guideline))

    def report(self, rules: Ruleset, guideline: int) -> str:
        """Whether a guideline is met, with each measure and its threshold."""
        parts = []
        for measure in self.measures_of(guideline):
            value = self.scorer[rules][measure]
            close = ", a close call" if self.thresholds[measure].close(measure, value) else ""
            parts.append(f"{MEASURES[measure].label}: {shown(measure, value)} (needs {self.bounds(measure)}{close}).")
        met = "met" if self.meets(rules, guideline) else "not met"
        return " ".join([f"Guideline {guideline}, {GUIDELINES[guideline].lower()}, is {met}.", *parts])
