"""Strike or block: how much does the choice matter?"""

from functools import cached_property
from statistics import fmean
from typing import Any

import pandas as pd

from melee.analysis import choices, fights, rules_of_thumb
from melee.analysis.duel import duel
from melee.analysis.results import OUTCOMES
from melee.analysis.rules_of_thumb import ALWAYS_STRIKE, given_up
from melee.engine import MeleeError
from melee.engine.errors import about
from melee.games.necromunda.analysis import variants
from melee.games.options import plays
from melee.games.profiles import ROLES, Fighter
from melee.games.ruleset import Ruleset
from melee.present import blocks, charts, crib, parameters, study, words
from melee.present.blocks import Block
from melee.present.canvas import GREY, Chart, Look, looks
from melee.present.grouped_bars import grouped_bars
from melee.present.words import chance, edge, points

_MOST_FIGHTERS = 40
_THIS_FIGHT = "This fight"
_BOTH_STRIKE = "Both always strike"
_WAYS: dict[str, dict[str, str]] = {
    "Best play": {},
    "Charger always strikes": {"attacker_play": "strike"},
    "Defender always strikes": {"defender_play": "strike"},
    _BOTH_STRIKE: {"play": "strike"},
}


def _in_points(gap: float) -> str:
    return "0" if abs(gap) < 1e-9 else "<0.1" if abs(gap) < 0.0005 else f"{100 * abs(gap):.1f}"


class StrikeOrBlock:
    """What the choice is worth in one fight and over a roster, with simple ways to make it and the rule's variants."""

    def __init__(
        self,
        *,
        attacker: Any = "",
        defender: Any = "",
        roster: Any = "",
        game: str = "necromunda",
        rulesets: Any = (),
        exchanges: Any = 1,
        yardstick: Any = "",
    ) -> None:
        game = parameters.game(game)
        self._roster = parameters.roster(roster, game)
        self._fighters = list(self._roster.values())[:_MOST_FIGHTERS]
        self._pair = (
            parameters.fighter("attacker", attacker, self._roster, game),
            parameters.fighter("defender", defender, self._roster, game),
        )
        usual = (self._roster.with_role("regular") or self._fighters)[0]
        self._yardstick = parameters.fighter("yardstick", yardstick or usual, self._roster, game)
        self._exchanges = fights.length(exchanges)

        chosen = parameters.rulesets(rulesets, game)
        if not rulesets:
            chosen = [rules for rules in chosen if choices.offers(rules)] or chosen
        with about("rulesets" if rulesets else "game"):
            for rules in chosen:
                choices.check(rules)
                if plays(rules.options) != ("best", "best"):
                    raise MeleeError(f"{rules.label} sets how to play, which this page varies. Leave that option out.")
        self._looks = {look.label: look for look in looks(chosen).values()}
        self._rulesets = dict(zip(self._looks, chosen, strict=True))
        self._lead = next(iter(self._rulesets))
        self._length = words.for_how_long(self._exchanges)
        self._fight = f"{self._pair[0].name} charges {self._pair[1].name}, {self._length}"
        self._cautions = study.cautions(chosen, self._pair)
        self._everyone = [*self._pair, *self._fighters, self._yardstick]

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"ruleset": title, "play": way, **{field: getattr(odds, field) for field in (*OUTCOMES, "edge")}}
            for title, rules in self._rulesets.items()
            for way, changed in _WAYS.items()
            for odds in [duel(*self._pair, rules.replace(**changed), self._exchanges)]
        )

    @cached_property
    def by_role(self) -> pd.DataFrame:
        """Averages over this fight alone, and over each role's mirror matches."""
        groups = {_THIS_FIGHT: [self._pair]}
        for role in ROLES:
            groups[f"{role.capitalize()}s"] = [(each, each) for each in self._fighters if each.role == role]
        return pd.DataFrame(
            {"ruleset": title, "fights": group, **pd.DataFrame(self._measures(rules, *pair) for pair in pairs).mean()}
            for title, rules in self._rulesets.items()
            for group, pairs in groups.items()
            if pairs
        )

    def _measures(self, rules: Ruleset, a: Fighter, b: Fighter) -> dict[str, float]:
        return {
            "striking_gives_up": fmean(given_up(a, b, rules, self._exchanges, "strike")),
            "both_down": duel(a, b, rules, self._exchanges).both_down,
            "both_down_striking": duel(a, b, rules.replace(play="strike"), self._exchanges).both_down,
        }

    @cached_property
    def rules_of_thumb(self) -> pd.DataFrame:
        """The edge that each gives up against best play."""
        return pd.DataFrame(
            {"ruleset": title, "rule": rule, "as_charger": lost[0], "as_defender": lost[1], "average": fmean(lost)}
            for title, rules in self._rulesets.items()
            for rule, play in rules_of_thumb.RULES.items()
            for lost in [given_up(*self._pair, rules, self._exchanges, play)]
        )

    @cached_property
    def variants(self) -> pd.DataFrame:
        return variants.effects(self._rulesets[self._lead], self._fighters, self._yardstick, self._exchanges)

    def _thumbs(self, title: str) -> pd.DataFrame:
        return self.rules_of_thumb[self.rules_of_thumb["ruleset"] == title].set_index("rule")

    def _nearest(self, title: str, column: str = "average") -> tuple[str, float]:
        """The rule of thumb that gives up least: of equals, the first and so the simplest."""
        losses = self._thumbs(title)[column].round(9)
        return str(losses.idxmin()), losses.min()

    def _striking(self, title: str) -> str:
        lost = self._thumbs(title).loc[ALWAYS_STRIKE]
        return (
            f"Under {title}, always striking costs the charger {points(lost['as_charger'])} of edge and the defender "
            f"{points(lost['as_defender'])}"
        )

    def _in_this_fight(self, title: str) -> str:
        odds = self.outcomes[self.outcomes["ruleset"] == title].set_index("play")["both_down"]
        both = (
            f"Both go down in {chance(odds.iloc[0])} of fights with best play, and in {chance(odds[_BOTH_STRIKE])} if "
            "nobody blocks."
        )
        rule, lost = self._nearest(title)
        near = f"comes within {points(lost)} of best play on average" if lost else "is as good as best play"
        tried = f"Of {len(rules_of_thumb.RULES)} one-line rules of thumb, the best for both sides together"
        return f'{both if odds.any() else "They never both go down."} {tried} is "{rule}", which {near}.'

    def answer(self) -> Block:
        lost = self._thumbs(self._lead).loc[ALWAYS_STRIKE, ["as_charger", "as_defender"]].max()
        verdict = "a lot" if lost >= 0.1 else "something" if lost >= 0.02 else "little" if lost > 1e-9 else "nothing"
        return blocks.answer(
            f"Here, knowing when to block is worth {verdict}. {self._striking(self._lead)} ({self._fight}).",
            self._in_this_fight(self._lead),
            *(f"{self._striking(title)}. {self._in_this_fight(title)}" for title in list(self._rulesets)[1:]),
            "Edge is your chance to win, less your chance to lose. Each cost is against an enemy that plays its best.",
            blocks.note(self._cautions),
            study.profiles(*self._pair),
        )

    def outcomes_charts(self) -> Block:
        parts, shows = charts.outcome_looks("Charger"), f"{self._fight}. Whoever is not named plays its best."
        return blocks.stack(
            *(
                charts.stacked(rows, list(_WAYS), parts, self._striking(str(title)), shows, self._cautions)
                for title, rows in self.outcomes.groupby("ruleset", sort=False)
            )
        )

    def _bars(self, table: pd.DataFrame, rows: str, value: str, title: str, shows: str, small_print: str) -> Chart:
        """A bar for each ruleset, in points."""
        wide = table.pivot(index=rows, columns="ruleset", values=value)
        wide = wide.loc[table[rows].unique(), list(self._rulesets)].reset_index()
        return grouped_bars(wide, self._looks, title, shows, _in_points, small_print)

    def worth_chart(self) -> Chart:
        mirrors = self.by_role[(self.by_role["ruleset"] == self._lead) & (self.by_role["fights"] != _THIS_FIGHT)]
        lost = dict(zip(mirrors["fights"].str.lower(), mirrors["striking_gives_up"], strict=True))
        (most, high), (least, low) = words.extremes(lost), words.extremes(lost, highest=False)
        title = f"Under {self._lead}, always striking costs {most} {points(high)}"
        title += f", and {least} {points(low)}" * (most != least)
        shows = (
            "Points of edge given up against best play, as the average of the two sides. Each role is the average of "
            f"its mirror matches, {self._length}."
        )
        cautions = study.cautions(list(self._rulesets.values()), self._everyone)
        return self._bars(self.by_role, "fights", "striking_gives_up", title, shows, cautions)

    def both_down_charts(self) -> Block:
        shows = f"This fight: {self._fight}. Each role is the average of its mirror matches."
        parts: list[Any] = []
        for title, rows in self.by_role.groupby("ruleset", sort=False):
            rules = self._rulesets[str(title)]
            ways = {"both_down": Look("Best play", rules.colour), "both_down_striking": Look(_BOTH_STRIKE, GREY)}
            best, striking = rows[list(ways)].iloc[0]
            if not rows[list(ways)].to_numpy().any():
                parts.append(f"Under {title}, it never happens in any of these fights.")
                continue
            finding = (
                f"Under {title}, this fight ends with both down {chance(best)} of the time with best play, and "
                f"{chance(striking)} if nobody blocks"
            )
            cautions = study.cautions([rules], self._everyone)
            parts.append(grouped_bars(rows[["fights", *ways]], ways, finding, shows, chance, cautions))
        return blocks.stack(*parts)

    def rules_of_thumb_chart(self) -> Chart:
        rule, lost = self._nearest(self._lead)
        title = f'Under {self._lead}, "{rule}" comes nearest to best play, and gives up {points(lost)}'
        shows = f"Points of edge given up, as the average of the two sides. Shorter is better. {self._fight}."
        return self._bars(self.rules_of_thumb, "rule", "average", title, shows, self._cautions)

    def rules_of_thumb_table(self) -> Block:
        rows = [
            (title, side, *self._nearest(title, f"as_{side.lower()}"))
            for title in self._rulesets
            for side in ("Charger", "Defender")
        ]
        shown = pd.DataFrame(rows, columns=["Rule", "Side", "Best rule of thumb", "Points given up"])
        caption = f"Each side's own best rule of thumb. {self._fight}"
        return blocks.table(shown, caption, {"Points given up": _in_points}, exact=self.rules_of_thumb)

    def crib_tables(self) -> Block:
        cards = [
            crib.cards(self._pair, rules, self._exchanges, name, self._fight) for name, rules in self._rulesets.items()
        ]
        two_weapons = any(len(each.weapons) > 1 for each in self._pair)
        mixed = "Where hits may come from different weapons, the move shown is the best on average. " * two_weapons
        return blocks.stack(blocks.definitions(crib.KEY), *cards, blocks.note(mixed + self._cautions))

    def _variant_shifts(self) -> pd.DataFrame:
        """For each variant, the fight whose edge it moves most, and how many it changes."""
        table = self.variants.assign(shift=lambda rows: (rows["edge_after"] - rows["edge_before"]).abs().round(9))
        groups = table.groupby("variant", sort=False)
        moved = (table["shift"] > 0).groupby(table["variant"], sort=False)
        largest = table.loc[groups["shift"].idxmax()].set_index("variant")
        return largest.assign(changed=moved.sum(), fights=moved.size(), average=groups["shift"].mean()).reset_index()

    def variants_chart(self) -> Block:
        if self.variants.empty:
            return blocks.stack(f"{self._lead} has no variants.")
        table = self._variant_shifts()
        most, high = words.extremes(dict(zip('"' + table["variant"] + '"', table["average"], strict=True)))
        title = f"Of {self._lead}'s variants, {most} moves the charger's edge most on average: {points(high)}"
        if not high:
            title = f"No variant of {self._lead} changes the charger's edge in these fights"
        shows = (
            f"Points by which the edge moves, up or down, when each of {words.counted(len(self._fighters), 'fighter')} "
            f"charges {self._yardstick.name} and is charged by it, {self._length}."
        )
        rules = self._rulesets[self._lead]
        given = [each.given for _, _, each in variants.of(rules) if each.given]
        lent = f"The fighters are given {words.listing(given, 'or')} for the variant that needs it. " * bool(given)
        ways = {"average": Look("On average", rules.colour), "shift": Look("In the fight that moves most", GREY)}
        return grouped_bars(table, ways, title, shows, _in_points, lent + study.cautions([rules], self._everyone))

    def variants_table(self) -> Block:
        if self.variants.empty:
            return blocks.stack()
        known = {each.label: each for _, _, each in variants.of(self._rulesets[self._lead])}
        rows = []
        for row in self._variant_shifts().itertuples():
            variant = known[row.variant]
            largest = (
                f"{row.attacker} charges {row.defender}. Edge "
                f"{edge(row.edge_before)} to {edge(row.edge_after)}, both down {chance(row.both_down_before)} to "
                f"{chance(row.both_down_after)}."
            )
            name = row.variant + f" ({variant.by})" * bool(variant.by)
            name += f". {self._yardstick.name}'s enemies are given {variant.given}" * bool(variant.given)
            rows.append((name, f"{row.changed} of {row.fights}", largest if row.changed else "None."))
        shown = pd.DataFrame(rows, columns=["Variant", "Fights changed", "Largest change"])
        return blocks.table(shown, f"Each variant of {self._lead}, {self._length}", exact=self.variants)

    def small_print(self) -> Block:
        terms = words.terms(
            *("Exchange", "Down", "Wins", "Edge", "Points", "Best play", "Mirror match", "Role"),
            Strike="Spend a hit to hurt the enemy.",
            Block="Spend a hit to cancel an enemy hit. A critical blocks either kind, a normal hit only a normal one.",
            Critical="A hit on a natural 6, or on a lower roll where a weapon's trait says so.",
        )
        cut = [f"Only the roster's first {_MOST_FIGHTERS} fighters are used."] * (len(self._roster) > _MOST_FIGHTERS)
        return study.small_print(terms, list(self._rulesets.values()), self._everyone, [*cut, *self._roster.notes])
