"""What changed from one version of a rule to the next."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from melee import plots, report
from melee.ask import fights, solve
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.odds import for_how_long
from melee.design.guidelines import GUIDELINES, MEASURES, Thresholds, read_thresholds, verdicts
from melee.design.measures import NOTHING, Scorer, is_domino
from melee.design.scorecard import caveat
from melee.engine import Exchanges
from melee.engine.errors import TooBig
from melee.loop.explained import Explained, as_text, headed, two_rules
from melee.loop.why import WHOSE, why
from melee.model import registry
from melee.model.ruleset import Ruleset
from melee.present import score_words, words
from melee.present.blocks import Block
from melee.present.figures import Chart
from melee.present.solved import Solved
from melee.present.style import styled

_SHOWN = 6
"""How many of the pairings and traits that moved most are shown."""


@dataclass(repr=False)
class Diff:
    """It draws itself in Jupyter, and `print` gives it as text. Each table has the columns `before` and `after`."""

    before: Ruleset
    after: Ruleset
    titles: tuple[str, str]
    exchanges: Exchanges
    thresholds: Thresholds
    measures: pd.DataFrame
    """A row a `measure`, with its `guideline`, and its verdicts `passes_before` and `passes_after`."""
    guidelines: pd.DataFrame
    """A row a `guideline`, and whether it is met."""
    pairings: pd.DataFrame
    """The edge of each `attacker` against each `defender`, and its `change`, the biggest first."""
    traits: pd.DataFrame
    """Each trait and skill whose worth changed, the most first, and whether that makes it a `domino`."""
    why: pd.DataFrame
    """`melee.why` for the pairing that moved most. It is empty if none moved, or that fight is too big."""

    @cached_property
    def headline(self) -> str:
        flipped = self.guidelines.dropna().query("before != after")
        said = [
            f"guideline {row.guideline} ({row.name}) is {'now' if row.after else 'no longer'} met"
            for row in flipped.itertuples()
        ]
        opening = (
            f"From {self.titles[0]} to {self.titles[1]}, {words.listing(said or ['no guideline changes its verdict'])}."
        )
        among = f"Over the roster's {len(self.pairings):,} pairings, {for_how_long(self.exchanges)},"
        top = self.pairings.iloc[0]
        if abs(top["change"]) < NOTHING:
            return f"{opening} {among} the charger's edge never moves."
        return (
            f"{opening} {among} the charger's edge moves by {words.points(self.pairings['change'].abs().mean())} on "
            f"average, and most when {_pairing(top)}: from {words.edge(top['before'])} to {words.edge(top['after'])}."
        )

    def chart(self) -> Chart:
        """The pairings that moved most. `.save("x.png")` writes it."""
        top = self.pairings.head(_SHOWN)
        bars = top.assign(pairing=top.apply(_pairing, axis=1)).melt("pairing", ["before", "after"], "rule", "edge")
        bars["rule"] = bars["rule"].map({"before": f"Before: {self.titles[0]}", "after": f"After: {self.titles[1]}"})
        colours = dict(zip(bars["rule"].unique(), (plots.GREY, plots.ATTACKER_RED), strict=True))
        with styled():
            ax = plots.bars(bars, "edge", "pairing", "rule", plots.axes(0.8 * len(top)), words.edge, colours)
            ax.set_yticklabels([plots.wrap(label, 20, 5) for label in bars["pairing"].unique()])
        usual, most = map(words.points, self.pairings["change"].abs().agg(["mean", "max"]))
        versions = f"From {self.titles[0]} to {self.titles[1]}"
        title = f"{versions}, the charger's edge moves by {usual} on average, and {most} at most"
        shows = (
            f"The {len(top)} of {len(self.pairings):,} pairings that moved most, {for_how_long(self.exchanges)}. "
            "The edge is the charger's chance to win, less its chance to lose."
        )
        return report.figure(ax, title, shows, data=self.pairings)

    def _tables(self) -> dict[str, pd.DataFrame]:
        """What moved, in a player's words, by heading."""
        moved = self.measures[(self.measures["after"] - self.measures["before"]).abs() > NOTHING]
        mark = {True: " ✓", False: " ✗"}

        def shown(row: Any, when: str) -> str:
            figure = score_words.judged(row["measure"], row[when], self.thresholds)
            return figure + mark.get(row[f"passes_{when}"], "")

        def needs(name: str) -> str:
            return score_words.needs(name, self.thresholds[name]) if name in self.thresholds else ""

        measures = [
            (score_words.label(row["measure"]), shown(row, "before"), shown(row, "after"), needs(row["measure"]))
            for row in moved.to_dict("records")
        ]
        traits = [
            (row.name, words.edge(row.before), words.edge(row.after))
            for row in self.traits.dropna().head(_SHOWN).itertuples()
        ]
        worth = "Traits and skills whose worth moved most: the edge that each adds to a plain fighter, to the finish"
        found = {
            "Measures that moved, most of them for one exchange": pd.DataFrame(
                measures, columns=["measure", "before", "after", "needs"]
            ),
            worth: pd.DataFrame(traits, columns=["name", "before", "after"]),
            f"Why: what to expect in one fight when {_pairing(self.pairings.iloc[0])}": self.why,
        }
        return {title: table for title, table in found.items() if len(table)}

    def __repr__(self) -> str:
        tables = {"Pairings that moved most": self.pairings.head(_SHOWN)} | self._tables()
        parts = [self.headline, *(as_text(table, title) for title, table in tables.items())]
        return "\n\n".join(filter(None, [*parts, WHOSE if len(self.why) else "", Solved(self.pairings).cautions()]))

    def details(self) -> Block:
        """All that it shows under its headline."""
        tables = [report.table(table, title, formats=Explained.figure) for title, table in self._tables().items()]
        return report.stack(self.chart(), *tables, report.note(WHOSE if len(self.why) else ""))

    def _repr_html_(self) -> str:
        return report.stack(headed(self.headline), self.details())._repr_html_()


def _pairing(row: Any) -> str:
    return f"{row['attacker']} charges {'its twin' if row['attacker'] == row['defender'] else row['defender']}"


@registry.one_question()
def diff(
    before: Rules,
    after: Rules,
    roster: Any = None,
    exchanges: Exchanges = "finish",
    thresholds: Any = None,
    baseline: Rules | None = None,
) -> Diff:
    """What changes from the rule `before` to the rule `after`, which may be two settings of one.

    The pairings are every fighter of the `roster`, by default the game's, charging every other and its twin, for so
    many `exchanges`. `thresholds` and `baseline` are as in `scorecard`.
    """
    versions, titles = two_rules(before, after)
    passing, length = read_thresholds(thresholds), fights.length(exchanges)
    scorer = Scorer(fights.roster_of(roster, versions[0].game.name), baseline)
    pairings = _pairings(scorer, versions, length)
    figures = [{name: scorer[rules][name] for name in MEASURES} for rules in versions]
    pairings.attrs["caveats"] += [*(caveat(scorer[rules]) for rules in versions), *scorer.left_out]

    measures = _side_by_side("measure", figures)
    measures["guideline"] = [MEASURES[name].guideline for name in MEASURES]
    for when, row in zip(("before", "after"), figures, strict=True):
        passes = {name: needs.met(row[name]) for name, needs in passing.items() if pd.notna(row[name])}
        measures[f"passes_{when}"] = measures["measure"].map(passes).astype("boolean")
    guidelines = _side_by_side("guideline", [verdicts(row, passing) for row in figures])
    guidelines = guidelines.astype({"before": "boolean", "after": "boolean"}).assign(name=list(GUIDELINES.values()))

    traits = _biggest_first(_side_by_side("name", [scorer[rules].worths for rules in versions]))
    traits = traits[(traits["change"].abs() > NOTHING) | (traits["before"].isna() != traits["after"].isna())]
    traits = traits.assign(domino=list(map(is_domino, traits["before"], traits["after"]))).reset_index(drop=True)

    top = pairings.iloc[0]
    pair = scorer.roster[top["attacker"]], scorer.roster[top["defender"]]
    try:
        rolls = [why(*pair, rules, length) for rules in versions if abs(top["change"]) >= NOTHING]
    except TooBig:
        rolls = []
    return Diff(*versions, titles, length, passing, measures, guidelines, pairings, traits, _why_side_by_side(rolls))


def _side_by_side(key: str, versions: Iterable[dict[Any, Any]]) -> pd.DataFrame:
    before, after = versions
    return pd.DataFrame({key: list(before), "before": list(before.values()), "after": [after[name] for name in before]})


def _biggest_first(table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(change=(table["after"] - table["before"]).astype(float))
    return table.sort_values("change", key=lambda change: -change.abs().round(12), kind="stable", ignore_index=True)


def _pairings(scorer: Scorer, versions: tuple[Ruleset, Ruleset], exchanges: Exchanges) -> pd.DataFrame:
    pairs = scorer.pairings()
    odds = solve.table((Duel(*pair, rules, exchanges) for rules in versions for pair in pairs), columns=["edge"])
    (before, after), exact = odds["edge"].to_numpy().reshape(2, -1), odds["exact"].to_numpy().reshape(2, -1)
    names = pd.DataFrame([(a.name, b.name) for a, b in pairs], columns=["attacker", "defender"])
    table = _biggest_first(names.assign(before=before, after=after, exact=exact.all(axis=0)))
    table = table[["attacker", "defender", "before", "after", "change", "exact"]]
    table.attrs = odds.attrs | {"percentages": ["before", "after", "change"]}
    return table


def _by_kind(rolls: pd.DataFrame) -> pd.Series:
    """With "To hit (3+)" and "To hit (4+)" as one, since a change of rule often changes the number needed."""
    kinds = rolls["label"].replace({r" \(\d+\+\)$": ""}, regex=True).replace({" die$": " dice"}, regex=True)
    return rolls.groupby(["side", kinds, "outcome"], sort=False)["expected"].sum()


def _why_side_by_side(rolls: list[Explained]) -> pd.DataFrame:
    if not rolls:
        return pd.DataFrame(columns=["side", "label", "outcome", "before", "after"])
    table = (
        pd.concat({"before": _by_kind(rolls[0]), "after": _by_kind(rolls[1])}, axis=1, sort=False)
        .fillna(0.0)
        .reset_index()
    )
    roll = table.groupby(["side", "label"], sort=False).ngroup()
    return table.assign(roll=roll).sort_values(["side", "roll"], kind="stable", ignore_index=True).drop(columns="roll")
