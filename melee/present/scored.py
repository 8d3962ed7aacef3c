"""What the studies that judge rulesets on a roster have in common."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from melee.analysis.guidelines import MEASURES, read_thresholds
from melee.analysis.measures import Scorer
from melee.analysis.scorecard import score
from melee.games.ruleset import Ruleset
from melee.present import parameters, study, words
from melee.present.blocks import Block

CLOSE = (
    "A small change of threshold is a tenth of it, or 1 in a count, or 0.02 in the pecking order. The article gives "
    "no figures: the measures are ours, and the thresholds are those of whoever made this page."
)


class Scored:
    def __init__(self, *, game: str = "necromunda", roster: Any = "", rulesets: Any = (), thresholds: Any = "") -> None:
        self._game = parameters.game(game)
        self._roster = parameters.roster(roster, self._game)
        self._rulesets = parameters.rulesets(rulesets, self._game)
        self._thresholds = read_thresholds(thresholds)
        self._scorer = Scorer(self._roster)
        self._cautions = study.cautions(self._rulesets, self._roster.values())

    def _score(self, rulesets: Sequence[Ruleset]) -> pd.DataFrame:
        return score(self._scorer, rulesets, self._thresholds)

    def _small_print(self, rulesets: Sequence[Ruleset], measures: Sequence[str] = tuple(MEASURES), **own: str) -> Block:
        terms = words.terms(
            "Exchange", "To the finish", "Down", "Hurt", "Edge", "Points", "Mirror match", "Role", **own
        )
        if self._scorer.game.baseline:
            terms["Baseline"] = (
                f"The rule that the others are compared with: {self._scorer[self._scorer.game.baseline].rules.title}."
            )
        terms |= {MEASURES[name].label: MEASURES[name].meaning for name in measures}
        terms |= {"Threshold": f"What a measure needs to pass. {CLOSE}"} if len(measures) > 1 else {}
        return study.small_print(terms, rulesets, self._roster.values(), self._roster.notes)
