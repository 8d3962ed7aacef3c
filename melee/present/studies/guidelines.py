"""Which close combat rule should your group play?"""

from functools import cached_property
from typing import Any

import pandas as pd

from melee.analysis import fights, trends
from melee.analysis import groups as weighing
from melee.analysis.guidelines import GUIDELINES, MEASURES, Threshold, verdicts
from melee.analysis.measures import AVERAGES, NOTHING, Pair
from melee.engine.errors import about
from melee.present import blocks, charts, parameters, score_charts, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart, looks
from melee.present.score_charts import misses, needs, out_of, tally
from melee.present.scored import Scored

_GROUPS = {"fairness": {"guideline_2": 1, "guideline_3": 1, "guideline_4": 1}}


class Guidelines(Scored):
    """The scorecard, a section for each guideline, the trade-offs, and which rule suits which group."""

    def __init__(
        self,
        *,
        game: str = "necromunda",
        roster: Any = "",
        rulesets: Any = (),
        thresholds: Any = "",
        attack_counts: Any = (),
        ws_values: Any = (),
        charge_bonuses: Any = (0, 1, 2, 3),
        groups: Any = None,
    ) -> None:
        super().__init__(game=game, roster=roster, rulesets=rulesets, thresholds=thresholds)
        anyone = self._scorer.fighters[0]
        self._axes = parameters.axes(attack_counts, ws_values, charge_bonuses, (), self._rulesets)
        self._labels: Any = {
            stat: (study.stat_name(anyone, stat), anyone.locate(stat)[1].cell.show) for stat in ("A", "WS")
        }
        self._labels["charge_bonus"] = ("Charge bonus", str)
        with about("groups"):
            self._groups = weighing.read_groups(groups or _GROUPS)
        self._looks = looks(self._rulesets)
        self._titles = [look.label for look in self._looks.values()]

    @cached_property
    def scorecard(self) -> pd.DataFrame:
        return self._score(self._rulesets)

    @cached_property
    def _rows(self) -> dict[str, Any]:
        return dict(zip(self._titles, self.scorecard.to_dict("records"), strict=True))

    @cached_property
    def _finding(self) -> str:
        counts = {title: tally(row, self._thresholds) for title, row in self._rows.items()}
        most, applying = max(counts.values())
        best = [title for title, count in counts.items() if count[0] == most]
        found = f"{words.listing(best)} {'meets' if len(best) == 1 else 'each meet'} {out_of(most, applying)}"
        return found if most == applying or len(counts) == 1 else f"No rule here meets every guideline. {found}"

    @cached_property
    def _choices(self) -> dict[str, weighing.Choice]:
        scaled = weighing.merits(self.scorecard, self._thresholds).set_axis(self._titles)
        return {name: weighing.choose(scaled, weights) for name, weights in self._groups.items()}

    def _picks(self) -> list[str]:
        return [f"{words.extremes(choice.scores.to_dict())[0]} for {name}" for name, choice in self._choices.items()]

    def answer(self) -> Block:
        picks = f"By the weights at the end of this page, the best fit is {'; '.join(self._picks())}."
        rules = {title: rules.summary for title, rules in zip(self._titles, self._rulesets, strict=True)}
        return blocks.answer(
            f"{self._finding}.",
            picks if len(self._rulesets) > 1 else "",
            f"The figures are exact, on a roster of {words.counted(len(self._roster), 'fighter')}.",
            blocks.note(self._cautions),
            blocks.folded("What each rule does", blocks.definitions(rules)),
        )

    def scorecard_chart(self) -> Chart:
        series = list(self._looks.values())
        return score_charts.scorecard_chart(self.scorecard, series, self._thresholds, self._finding, self._cautions)

    def section(self, guideline: int) -> Block:
        """Who meets one guideline and who misses it, its sweeps, and the worst pairings."""
        number = fights.whole("guideline", guideline, 1, len(GUIDELINES))
        met = {title: verdicts(row, self._thresholds)[number] for title, row in self._rows.items()}
        if all(each is None for each in met.values()):
            return blocks.stack("Not applicable: its measures need a baseline, roles or thresholds that are not here.")
        passing = words.listing(title for title, each in met.items() if each)
        failing = [
            f"{title} misses it: {'; '.join(misses(self._rows[title], self._thresholds, number))}."
            for title, each in met.items()
            if each is False
        ]
        return blocks.stack(
            blocks.tag("<p><strong>{}</strong></p>", f"Met by {passing}."),
            blocks.bullets([*failing, *self._only_on_average(number)]),
            self._sweeps(number),
            self._steps() if number == 1 else None,
            self._worst(number),
        )

    def _only_on_average(self, number: int) -> list[str]:
        """A warning wherever the average passes and most pairings don't."""
        found = []
        for name in (name for name in self._thresholds if name in AVERAGES and MEASURES[name].guideline == number):
            threshold, few = self._thresholds[name], []
            for (title, row), rules in zip(self._rows.items(), self._rulesets, strict=True):
                passes = list(map(threshold.met, self._scorer[rules].by_pairing(name).values()))
                if 2 * sum(passes) < len(passes) and threshold.met(row[name]):
                    few.append(f"{title} ({sum(passes)} of {len(passes)})")
            told = f"“{MEASURES[name].label}” passes on average, but in fewer than half of the pairings, under"
            found += [f"{told} {words.listing(few)}."] * bool(few)
        return found

    def _sweeps(self, number: int) -> Chart | None:
        scorer, rulesets, axes = self._scorer, self._rulesets, self._axes
        tables, about = [], []
        if number == 1 and scorer.game.baseline:
            if scorer.trials:
                tables.append(trends.of_dominoes(scorer, rulesets, axes))
                about.append("Dominoes: on the plain specialist.")
            if pair := trends.typical_pairing(scorer, rulesets, ["odds_shift"]):
                tables.append(trends.of_odds_shift(scorer, pair, rulesets, axes))
                about.append(f"Odds shift: {_named(pair)}.")
        sets = {2: [["chance_charging"], ["chance_charged"]], 3: [["fear", "specialist_wins"]]}
        for measures in (sets | {4: [["charge_edge", "no_reply"]]}).get(number, []):
            if pair := trends.typical_pairing(scorer, rulesets, measures):
                tables += [trends.of_pairing(measure, pair, rulesets, axes) for measure in measures]
                about.append(f"{_named(pair)}.")
        if not tables:
            return None
        data = pd.concat(tables, ignore_index=True)
        whose = "both fighters'" if number in (1, 4) else "the specialist's"
        shows = f"The pairing nearest to the roster's average, as {whose} stats or the bonus change. {' '.join(about)}"
        title = self._most_often(data)
        return score_charts.trend_chart(data, self._labels, self._looks, self._thresholds, title, shows, self._cautions)

    def _most_often(self, data: pd.DataFrame) -> str:
        judged = data[data["measure"].isin(list(self._thresholds))]
        if judged.empty:
            highest, _ = words.extremes(self._by_title(data.groupby("ruleset")["figure"].mean()))
            return f"{MEASURES[data['measure'][0]].label} is highest on average under {highest}"
        inside = [self._thresholds[row.measure].met(row.figure) for row in judged.itertuples()]
        counts = self._by_title(judged.assign(inside=inside).groupby("ruleset")["inside"].sum())
        (best, most), (worst, least) = words.extremes(counts), words.extremes(counts, highest=False)
        points = len(judged) // len(counts)
        if most == least:
            return f"{most} of {points} cases are in the green{' under every rule' * (len(counts) > 1)}"
        return f"Most often in the green: {best} ({most} of {points} cases). Least: {worst} ({least})"

    def _by_title(self, values: pd.Series) -> dict[str, Any]:
        return {look.label: values[name] for name, look in self._looks.items()}

    def _steps(self) -> Block:
        steps = {
            title: "; ".join(rules.new_steps) or "none"
            for title, rules in zip(self._titles, self._rulesets, strict=True)
        }
        return blocks.folded("The steps to learn, by our count", blocks.definitions(steps))

    def _worst(self, number: int) -> Block:
        parts: list[Any] = []
        for name, measure in MEASURES.items():
            if measure.guideline == number and (name in self._thresholds or name == "odds_shift"):
                worst = [self._worst_pairing(rules, name) for rules in self._rulesets]
                if all(worst):
                    rows = [(title, *found) for title, found in zip(self._titles, worst, strict=True) if found]
                    table = pd.DataFrame(rows, columns=["Rule", "Worst pairing", "Figure", "Pairings that pass"])
                    wording = {"Figure": lambda value, name=name: score_charts.figure(name, value)}
                    parts.append(blocks.table(table.dropna(axis=1), measure.label, wording))
        return blocks.folded("The worst pairing under each rule", *parts) if parts else blocks.stack()

    def _worst_pairing(self, rules: Any, name: str) -> tuple[str, float, str | None] | None:
        figures = {} if MEASURES[name].kind in ("count", "correlation") else self._scorer[rules].by_pairing(name)
        if not figures:
            return None
        low, high = self._thresholds.get(name, Threshold(max=0))
        badness = {
            pair: max(-1e9 if low is None else low - x, -1e9 if high is None else x - high)
            for pair, x in figures.items()
        }
        worst = max(badness, key=lambda pair: round(badness[pair], 9))
        alike = len(figures) > 1 and max(figures.values()) - min(figures.values()) < NOTHING
        passing = sum(map(Threshold(low, high).met, figures.values()))
        count = f"{passing} of {len(figures)}" if name in self._thresholds else None
        return "all alike" if alike else _named(worst), figures[worst], count

    def _trade_off(self, x: str, y: str, title: str, shows: str) -> Block:
        if not {x, y} & set(self._thresholds):
            title = f"{MEASURES[y].label} against {MEASURES[x].label.lower()}, with no threshold for either"
        if self.scorecard[[x, y]].isna().any(axis=None):
            return blocks.stack("Not applicable: the roster lacks one of the roles that this compares.")
        across, up = (
            (name, MEASURES[name].label, charts.as_number if MEASURES[name].kind == "average" else charts.as_percent)
            for name in (x, y)
        )
        box = (self._thresholds.get(x, Threshold()), self._thresholds.get(y, Threshold()))
        data = self.scorecard[["ruleset", x, y]]
        return charts.scatter(data, across, up, self._looks, title, shows, box=box, small_print=self._cautions)

    def _passing(self, *measures: str) -> dict[str, Any]:
        judged = [name for name in measures if name in self._thresholds]
        return {title: row for title, row in self._rows.items() if all(self._thresholds[n].met(row[n]) for n in judged)}

    def chance_against_fear(self) -> Block:
        both = self._passing("chance_charged", "fear")
        title = "No rule gives a charged novice its chance and keeps specialists frightening"
        if both:
            title = f"A charged novice has a chance, and specialists stay frightening, under {words.listing(both)}"
        shows = f"Across: {MEASURES['chance_charged'].meaning} Up: {MEASURES['fear'].meaning}"
        return self._trade_off("chance_charged", "fear", title, shows)

    def fairness_against_effort(self) -> Block:
        fair = {title: row["throws"] for title, row in self._passing("charge_edge").items()}
        bounds = self._thresholds.get("charge_edge")
        within = f" within {needs('charge_edge', bounds)}" if bounds else ""
        title = f"No rule keeps the charger's edge{within}"
        if fair and not self.scorecard["throws"].isna().any():
            quickest, throws = words.extremes(fair, highest=False)
            title = f"Fewest throws with the charger's edge{within}: {quickest} ({throws:.1f})"
        shows = f"Across: throws in a specialist mirror's first exchange. Up: {MEASURES['charge_edge'].meaning.lower()}"
        return self._trade_off("throws", "charge_edge", title, shows)

    def groups(self) -> Block:
        """Which rule suits which group, by what weights, and how firmly."""
        data = pd.DataFrame(
            {"ruleset": list(self._looks)}
            | {f"for {name}": each.scores.to_numpy() for name, each in self._choices.items()}
        )
        panels = {f"for {name}": name.capitalize() for name in self._choices}
        colours = [look.colour for look in self._looks.values()]
        title, shows = (
            f"The best fit: {'; '.join(self._picks())}",
            "Each rule's score out of 100, by each group's weights.",
        )
        chart = charts.bars(
            data, self._titles, panels, colours, title, shows, charts.in_a_cell, small_print=self._cautions
        )
        return blocks.stack(chart, blocks.definitions({name.capitalize(): self._advice(name) for name in self._groups}))

    def _advice(self, group: str) -> str:
        scores, firmness = self._choices[group]
        best, top = words.extremes(scores.to_dict())
        rest = scores[scores < top - NOTHING].to_dict()
        firm = "A firm choice" if firmness >= 0.9 else "A fairly firm choice" if firmness >= 2 / 3 else "A close call"
        weights = ", ".join(f"{weighing.CRITERIA[name]} ×{weight:g}" for name, weight in self._groups[group].items())
        if not rest:
            return f"Nothing here tells the rules apart. Weights: {weights}."
        return (
            f"{best}, ahead of {words.extremes(rest)[0]}. {firm}: it stays on top in {words.chance(firmness)} of the "
            f"ways to halve, keep or double each weight. Weights: {weights}."
        )

    def small_print(self) -> Block:
        return self._small_print(
            self._rulesets,
            Plain_specialist="The fighter on which each trait and skill is tried, against a copy without it.",
        )


def _named(pair: Pair) -> str:
    return f"{pair[0].name} mirror match" if pair[0] == pair[1] else f"{pair[0].name} charges {pair[1].name}"
