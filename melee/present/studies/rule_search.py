"""What is the smallest change to today's rule that meets all four guidelines?"""

from functools import cached_property
from typing import Any

import pandas as pd

from melee.analysis import search
from melee.analysis.guidelines import GUIDELINES, Threshold
from melee.engine.errors import about
from melee.games.cells import YesNo
from melee.games.ruleset import Ruleset
from melee.present import blocks, charts, score_charts, words
from melee.present.blocks import Block
from melee.present.canvas import Chart, looks
from melee.present.score_charts import misses, out_of, tally
from melee.present.scored import Scored

_MOST_SHOWN = 6


def _in_words(rules: Ruleset) -> str:
    changes = (f"{name.replace('_', ' ')} {rules.option(name).cell.show(value)}" for name, value in rules.changed)
    return f"{rules.title} with {words.listing(changes)}" if rules.changed else f"{rules.title} as written"


class RuleSearch(Scored):
    """The Pareto front of the rulesets' options over the guidelines."""

    def __init__(
        self,
        *,
        game: str = "necromunda",
        roster: Any = "",
        rulesets: Any = (),
        thresholds: Any = "",
        thorough: bool = False,
    ) -> None:
        super().__init__(game=game, roster=roster, rulesets=rulesets, thresholds=thresholds)
        with about("thorough"):
            self._thorough = YesNo().read(thorough)

    @cached_property
    def _candidates(self) -> tuple[list[Ruleset], dict[str, float]]:
        """Those to measure, and for each ruleset that is taken only as written, the least that its variants miss by."""
        steps = self._thresholds.get("new_steps", Threshold()) if self._scorer.game.baseline else Threshold()
        chosen, hopeless = [], {}
        for rules in self._rulesets:
            variants = search.variants([rules])
            least = min(steps.shortfall("new_steps", len(each.new_steps)) for each in variants)
            if least and not self._thorough:
                hopeless[rules.title], variants = least, [rules]
            chosen += variants
        return list(dict.fromkeys(chosen)), hopeless

    @cached_property
    def _front(self) -> list[search.Candidate]:
        return search.pareto_front(self._scorer, self._candidates[0], self._thresholds)

    @cached_property
    def front(self) -> pd.DataFrame:
        return search.as_table(self._scorer, self._front, len(self._candidates[0]))

    @cached_property
    def _shown(self) -> list[search.Candidate]:
        """Of rules that miss by the same amounts, only the smallest change."""
        distinct: dict[tuple[float, ...], search.Candidate] = {}
        for each in self._front:
            distinct.setdefault(tuple(round(value, 9) for value in each.shortfalls.values()), each)
        return (list(distinct.values()) if self._front[0].total else self._front)[:_MOST_SHOWN]

    @cached_property
    def _finding(self) -> str:
        best = self._front[0]
        met, applying = tally(best.figures, self._thresholds)
        if not best.total:
            return f"The smallest change that meets {out_of(met, applying)} is {_in_words(best.rules)}"
        return f"No rule here meets every guideline. The nearest is {_in_words(best.rules)}"

    def answer(self) -> Block:
        best, (candidates, hopeless) = self._front[0], self._candidates
        missed = f"It meets {out_of(*tally(best.figures, self._thresholds))}. "
        missed += f"Missed: {'; '.join(misses(best.figures, self._thresholds))}."
        looser = {name: threshold.moved(name, 1) for name, threshold in self._thresholds.items()}
        missed += "" if misses(best.figures, looser) else " A small change of threshold would let it pass."
        steps = f"Steps to learn here: {'; '.join(best.rules.new_steps) or 'none'}."
        options = {
            name.replace("_", " ").capitalize(): best.rules.option(name).meaning for name, _ in best.rules.changed
        }
        searched = f"The search covered {words.counted(len(candidates), 'combination')} of a rule and its options."
        if hopeless:
            nearer = "One of their variants might come nearer: set thorough to find out."
            searched += (
                f" Taken only as written, since every variant has too many steps to learn: {words.listing(hopeless)}. "
                + (nearer if min(hopeless.values()) < best.total else "None of their variants could come nearer.")
            )
        return blocks.answer(
            f"{self._finding}.",
            missed if best.total else "",
            f"As written: {best.rules.summary}" if options else best.rules.summary,
            steps,
            blocks.folded("What its options mean", blocks.definitions(options)) if options else None,
            searched,
            blocks.note(self._cautions),
        )

    def shortfalls_chart(self) -> Chart:
        rows = self.front.iloc[[self._front.index(each) for each in self._shown]].drop(columns="rule")
        labels = [f"{letter}: {each.rules.title}" for letter, each in zip("ABCDEF", self._shown, strict=False)]
        panels = {f"shortfall_{number}": f"{number}. {name}" for number, name in GUIDELINES.items()}
        colours = [each.rules.colour for each in self._shown]
        key = " ".join(
            f"{label[0]} is {_in_words(each.rules)}." for label, each in zip(labels, self._shown, strict=True)
        )
        shows = f"How far each rule on the front falls short. {key}"

        def wording(value: float) -> str:
            return words.chance(value) if value else "met"

        return charts.bars(
            rows, labels, panels, colours, self._finding, shows, wording, small_print=self._cautions, top=1
        )

    def scorecard_chart(self) -> Chart:
        shown = [each.rules for each in self._shown]
        card = pd.DataFrame([{"ruleset": each.rules.label} | each.figures for each in self._shown])
        series = [
            look._replace(label=f"{letter}: {rules.title}")
            for letter, rules, look in zip("ABCDEF", shown, looks(shown).values(), strict=False)
        ]
        title = f"A, {_in_words(shown[0])}, meets {out_of(*tally(self._shown[0].figures, self._thresholds))}"
        return score_charts.scorecard_chart(card, series, self._thresholds, title, self._cautions)

    def front_table(self) -> Block:
        rows = [
            (
                _in_words(each.rules),
                tally(each.figures, self._thresholds)[0],
                "; ".join(misses(each.figures, self._thresholds)) or "nothing",
            )
            for each in self._front[:40]
        ]
        caption = (
            "The front, of the rules searched"
            if len(rows) == len(self._front)
            else f"The first 40 of {len(self._front)}"
        )
        return blocks.table(
            pd.DataFrame(rows, columns=["Rule", "Met", "Missed"]), caption, exact=self.front.drop(columns="rule")
        )

    def small_print(self) -> Block:
        return self._small_print(
            self._rulesets,
            list(self._thresholds),
            Shortfall="How far a guideline's worst measure misses, as a share of the larger of threshold and figure.",
            Nearest="With the smallest sum of shortfalls.",
            Smallest_change="With the fewest steps to learn, and then the fewest options changed.",
            The_front="The rules that no other beats on one guideline without doing worse on another.",
        )
