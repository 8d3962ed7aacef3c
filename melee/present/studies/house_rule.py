"""How does a house rule stand beside the published ones?"""

from typing import Any

import pandas as pd

from melee.analysis import fights
from melee.analysis.play import narrate
from melee.games.ruleset import Ruleset
from melee.present import blocks, parameters, score_charts, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart, looks
from melee.present.paired import Paired
from melee.present.score_charts import misses, out_of, tally
from melee.present.scored import Scored


class HouseRule(Scored):
    """Each method takes the rule, so that running a cell again shows the rule as it now is."""

    def __init__(
        self,
        *,
        attacker: Any = "",
        defender: Any = "",
        roster: Any = "",
        rulesets: Any = (),
        thresholds: Any = "",
        seed: int = 1,
    ) -> None:
        super().__init__(roster=roster, rulesets=rulesets, thresholds=thresholds)
        self._pair = [
            parameters.fighter(*given, self._roster, self._game)
            for given in (("attacker", attacker), ("defender", defender))
        ]
        self._seed = fights.whole("seed", seed)

    def _with(self, rule: Any) -> list[Ruleset]:
        (mine,) = fights.listed(rule, self._game)
        return [mine, *(each for each in self._rulesets if each.name != mine.name)]

    def _judged(self, rule: Any) -> tuple[pd.DataFrame, str]:
        """Measured afresh, since the rule, a trait or a value that they use may have been edited."""
        self._scorer.forget_house_rules()
        card = self._score(self._with(rule))
        return card, f"{self._with(rule)[0].title} meets {out_of(*tally(card.iloc[0], self._thresholds))}"

    def answer(self, rule: Any) -> Block:
        (card, finding), rulesets = self._judged(rule), self._with(rule)
        missed = misses(card.iloc[0], self._thresholds)
        others = [
            f"{each.title} meets {tally(row, self._thresholds)[0]}"
            for each, row in zip(rulesets, card.to_dict("records"), strict=True)
        ]
        return blocks.answer(
            f"{finding}.",
            f"The rule, by {rulesets[0].author}: {rulesets[0].summary}",
            f"Missed: {'; '.join(missed)}." if missed else "",
            f"Beside it, {words.listing(others[1:])}." if others[1:] else "",
            blocks.note(study.cautions(rulesets, self._roster.values())),
        )

    def scorecard_chart(self, rule: Any) -> Chart:
        (card, finding), rulesets = self._judged(rule), self._with(rule)
        cautions = study.cautions(rulesets, self._roster.values())
        return score_charts.scorecard_chart(card, list(looks(rulesets).values()), self._thresholds, finding, cautions)

    def outcomes_chart(self, rule: Any) -> Chart:
        return Paired(
            self._pair[0], self._pair[1], self._roster, self._game, self._with(rule), 1, self._seed
        ).outcomes_chart()

    def story(self, rule: Any) -> Block:
        return blocks.stack(narrate(self._pair[0], self._pair[1], self._with(rule)[0], seed=self._seed))

    def small_print(self, rule: Any) -> Block:
        return self._small_print(self._with(rule))
