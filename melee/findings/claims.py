"""A claim with its computed verdict, and the means to judge one."""

import importlib
import importlib.util
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from melee.ask.odds import percent
from melee.design.guidelines import GUIDELINES, MEASURES, Threshold, Thresholds
from melee.design.measures import Figures, Pair, Scorer, mean
from melee.engine import Exchanges
from melee.model import registry
from melee.model.ruleset import Ruleset

# A claim with its computed verdict, and where each game keeps its claims.


class Verdict(StrEnum):
    HOLDS = "holds"
    IN_PART = "holds in part"
    FAILS = "fails"
    UNMEASURED = "can't be measured"


def verdict(*parts: bool) -> Verdict:
    """A claim holds if all its parts do, and in part if some do."""
    return Verdict.HOLDS if all(parts) else Verdict.IN_PART if any(parts) else Verdict.FAILS


@dataclass(frozen=True)
class Claim:
    by: str
    says: str
    """The claim, in our words."""
    test: str
    """What we take it to mean in numbers, for a player."""
    figures: tuple[str, ...]
    """Computed sentences. The verdict follows each of them that the test speaks of."""
    verdict: Verdict
    rests_on: str = ""
    """A rule, or a part of one, that we reconstructed or assumed, and that the verdict depends on."""
    given: str = ""
    """Whatever else it depends on, such as the roster, our thresholds, a source or how we read the claim."""
    readings: tuple[tuple[str, Verdict], ...] = ()
    """Other fair readings of the rule or the claim, each with its own verdict, and with any figure of its own."""

    @property
    def flips(self) -> bool:
        return any(other != self.verdict for _, other in self.readings)


def _module(game: str) -> str:
    return f"melee.findings.{game.replace('-', '_')}_claims"


def games_with_claims() -> list[str]:
    return [name for name in registry.shipped_games() if importlib.util.find_spec(_module(name))]


def claims_of(game: str) -> list[Claim]:
    return importlib.import_module(_module(game)).claims()


# The scorecard's measures and thresholds, put into the sentences of a claim.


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
