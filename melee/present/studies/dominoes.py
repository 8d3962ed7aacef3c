"""Which traits, skills and fighters does a new rule knock over?"""

from functools import cached_property
from typing import Any

import pandas as pd

from melee.analysis.measures import NOTHING, ranks
from melee.engine import MeleeError
from melee.games import registry
from melee.present import blocks, charts, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart, looks
from melee.present.scored import Scored


def _tenths(value: float) -> str:
    return "·" if abs(value) < NOTHING else f"{round(100 * value, 1) + 0.0:.1f}".replace("-", "−")


def _places(value: float) -> str:
    return f"{value:+g}".replace("-", "−") if value else "·"


def _fate(before: float, after: float) -> str:
    if abs(after) < NOTHING:
        return "Does nothing any more"
    if before * after < 0 and abs(before) > NOTHING:
        return "Works the other way"
    return "Matters much more" if abs(after) > abs(before) else "Matters much less"


class Dominoes(Scored):
    """What each trait and skill is worth under each ruleset, and which fighters rise or fall."""

    def __init__(self, *, game: str = "necromunda", roster: Any = "", rulesets: Any = ()) -> None:
        super().__init__(game=game, roster=roster, rulesets=rulesets)
        baseline = self._scorer.game.baseline
        if not (baseline and self._scorer.trials):
            able = (name for name, each in registry.games().items() if each.baseline and each.trials)
            raise MeleeError(
                f"game: {self._game} has no baseline or no traits to try. Type {words.listing(able, 'or')}."
            )
        self._rulesets = list(dict.fromkeys([registry.ruleset(baseline), *self._rulesets]))
        if len(self._rulesets) < 2:
            raise MeleeError(f"rulesets: name at least one to compare with {baseline}.")
        self._looks = looks(self._rulesets)
        self._measures = {
            look.label: self._scorer[rules] for look, rules in zip(self._looks.values(), self._rulesets, strict=True)
        }
        self._baseline, *self._proposals = self._measures

    @cached_property
    def worths(self) -> pd.DataFrame:
        """A row a trait or skill, and a column a ruleset."""
        table = pd.DataFrame({title: each.worths for title, each in self._measures.items()}).rename_axis("name")
        return table.loc[table[self._baseline].round(9).sort_values(ascending=False, kind="stable").index]

    @cached_property
    def places(self) -> pd.DataFrame:
        """Each fighter's place in the pecking order, 1 being the strongest."""
        found = {title: ranks(each.strengths.values()) for title, each in self._measures.items()}
        return pd.DataFrame(found, pd.Index(self._roster, name="fighter")).sort_values(self._baseline, kind="stable")

    @cached_property
    def _finding(self) -> str:
        counts = {title: len(self._measures[title].dominoes) for title in self._proposals}
        (most, high), (least, low) = words.extremes(counts), words.extremes(counts, highest=False)
        if high == low:
            return f"Under {most}, {high} of {len(self.worths)} traits and skills change greatly in worth"
        many = f"{high} change greatly in worth under {most}"
        return f"Of {len(self.worths)} traits and skills, {many}, and {low or 'none'} under {least}"

    def answer(self) -> Block:
        method = (
            f"Each is tried on a plain specialist and compared with {self._baseline}. A domino is one whose worth "
            "vanishes, or moves by more than half and by over 2 points."
        )
        plain = study.profiles(self._scorer.trials[0][2])
        return blocks.answer(f"{self._finding}.", method, blocks.note(self._cautions), plain)

    def counts_chart(self) -> Chart:
        names, series = zip(*list(self._looks.items())[1:], strict=True)
        data = pd.DataFrame(
            {"ruleset": names, "dominoes": [len(self._measures[each].dominoes) for each in self._proposals]}
        )
        shows, colours = f"Dominoes, against {self._baseline}.", [look.colour for look in series]
        return charts.bars(
            data,
            self._proposals,
            {"dominoes": ""},
            colours,
            self._finding,
            shows,
            charts.as_number,
            small_print=self._cautions,
        )

    def worths_chart(self) -> Block:
        matters = (self.worths.abs() >= NOTHING).any(axis=1)
        leading = next((title for title in self.worths if self.worths[title].max() >= NOTHING), None)
        chart = None
        if leading:
            best, value = words.extremes(self.worths[leading].to_dict())
            title = f"Worth most under {leading}: {best}, at {words.points(value)} of edge"
            shows = "Points of edge that each adds to a plain specialist in one exchange. A dot is none at all."
            grid, data = {"": self.worths[matters]}, self.worths.reset_index()
            chart = charts.heatmaps(
                grid, data, title, shows, wording=_tenths, labels_above=True, small_print=self._cautions
            )
        idle = (
            f"Worth nothing in this trial under any of these rules: {words.listing(self.worths.index[~matters])}. "
            "Each has no effect in these rules as we model them, or needs an enemy, a weapon, an option or a later "
            "exchange that the trial doesn't have."
        )
        return blocks.stack(chart, "" if matters.all() else idle)

    def by_rule(self) -> Block:
        """What each proposal kills or inflates."""
        parts: list[Any] = []
        for title in self._proposals:
            fates: dict[str, list[str]] = {}
            for name in self._measures[title].dominoes:
                before, after = self.worths.loc[name, [self._baseline, title]]
                change = " to ".join(_tenths(each).replace("·", "0") for each in (before, after))
                fates.setdefault(_fate(before, after), []).append(f"{name} ({change})")
            told = blocks.definitions({fate: ", ".join(names) for fate, names in sorted(fates.items())})
            parts += [blocks.heading(title), told if fates else "No dominoes."]
        return blocks.stack(*parts)

    def fighters_chart(self) -> Chart:
        gains = self.places[self._proposals].rsub(self.places[self._baseline], axis=0)
        moves = {f"{fighter} under {rule}": value for (fighter, rule), value in gains.stack().items()}
        (risers, rise), (fallers, fall) = words.extremes(moves, most=2), words.extremes(moves, highest=False, most=2)
        title = f"Biggest rise: {risers} ({_places(rise)}). Biggest fall: {fallers} ({_places(fall)})"
        shows = f"Places gained in the pecking order. The fighters are listed strongest first under {self._baseline}."
        return charts.heatmaps(
            {"": gains},
            self.places.reset_index(),
            title if rise else "No fighter changes its place",
            shows,
            wording=_places,
            limit=2 * (max(rise, -fall) // 2 + 1),
            labels_above=True,
            small_print=self._cautions,
        )

    def small_print(self) -> Block:
        return self._small_print(
            self._rulesets,
            ["dominoes"],
            Worth="The edge that a trait or skill adds in one exchange: the mean of charging and of being charged.",
            Pecking_order="The fighters in order of their mean edge against the whole roster, attacking and defending.",
        )
