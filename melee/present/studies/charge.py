"""Is it true that if you charge, you win?"""

from functools import cached_property
from statistics import fmean
from typing import Any

import pandas as pd

from melee.analysis.duel import duel
from melee.analysis.play import narrate
from melee.analysis.sweep import sweep
from melee.games.profiles import ROLES
from melee.present import blocks, charts, parameters, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart
from melee.present.paired import Paired
from melee.present.words import chance, edge


class Charge(Paired):
    """One charge under several rulesets, and how it changes with attacks, WS and the charge bonus."""

    def __init__(
        self,
        *,
        attacker: Any = "",
        defender: Any = "",
        roster: Any = "",
        game: str = "necromunda",
        rulesets: Any = (),
        attack_counts: Any = (),
        ws_values: Any = (),
        charge_bonuses: Any = (0, 1, 2, 3),
        exchanges: Any = 1,
        seed: int = 1,
    ) -> None:
        super().__init__(attacker, defender, roster, game, rulesets, exchanges, seed)
        axes = parameters.axes(attack_counts, ws_values, charge_bonuses, self._pair, self._rulesets)
        self._attacks, self._skills, self._bonuses = axes.values()

    @cached_property
    def by_attacks(self) -> pd.DataFrame:
        return self._sweep({"both.A": self._attacks})

    @cached_property
    def by_attacks_and_ws(self) -> pd.DataFrame:
        return self._sweep({"both.A": self._attacks, "both.WS": self._skills})

    @cached_property
    def by_charge_bonus(self) -> pd.DataFrame:
        return self._sweep({"charge_bonus": self._bonuses})

    def _sweep(self, vary: dict[str, Any]) -> pd.DataFrame:
        return sweep(*self._pair, self._rulesets, self._exchanges, vary)

    def answer(self) -> Block:
        odds = duel(*self._pair, self._rulesets[0], self._exchanges)
        if odds.attacker_wins >= 0.75:
            verdict = "In this fight, mostly yes"
        elif odds.attacker_wins > 0.5:
            verdict = "In this fight, more often than not"
        else:
            verdict = "Not in this fight"
        headline = (
            f"{verdict}. Under {self._looks[self._lead].label}, the charger wins {chance(odds.attacker_wins)} of the "
            f"time and loses {chance(odds.defender_wins)} ({self._fight})."
        )
        swapped = duel(self._defender, self._attacker, self._rulesets[0], self._exchanges)
        charged = (
            f"If {self._attacker.name} is the one who is charged, it wins {chance(swapped.defender_wins)} of the time. "
            f"When it charges, the defender goes down with no reply in {chance(odds.no_reply)} of fights."
        )
        return blocks.answer(
            headline, charged, self._by_role(), blocks.note(self._cautions), study.profiles(*self._pair)
        )

    def _by_role(self) -> str:
        wins = [
            f"{chance(fmean(duel(each, each, self._rulesets[0], self._exchanges).attacker_wins for each in group))} "
            f"among {role}s"
            for role in ROLES
            if (group := self._roster.with_role(role))
        ]
        return f"Over the roster's mirror matches, the charger's average chance to win is {words.listing(wins)}."

    def story(self) -> Block:
        return blocks.stack(narrate(*self._pair, self._rulesets[0], seed=self._seed, exchanges=self._exchanges))

    def _against_attacks(self, field: str, subject: str, wording: Any) -> Chart:
        label = study.stat_name(self._attacker, "A")
        title = self._trend(self.by_attacks, field, subject, lambda number: f"at {label} {number}", wording)
        shows = f"{subject.capitalize()} as both fighters' {label} changes. {self._fight}."
        x_label = f"{label} of both fighters"
        return charts.lines(
            self.by_attacks, "both.A", field, self._looks, title, shows, x_label, small_print=self._cautions
        )

    def edge_chart(self) -> Chart:
        return self._against_attacks("edge", "the charger's edge", edge)

    def no_reply_chart(self) -> Chart:
        return self._against_attacks("no_reply", "the chance of no reply", chance)

    def heatmaps(self) -> Chart:
        table, show = self.by_attacks_and_ws, self._attacker.locate("WS")[1].cell.show
        attacks, skill = (study.stat_name(self._attacker, stat) for stat in ("A", "WS"))
        grids = {
            look.label: table[table["ruleset"] == name]
            .pivot(index="both.WS", columns="both.A", values="edge")
            .loc[self._skills[::-1]]
            .rename(index=show)
            for name, look in self._looks.items()
        }
        peak = table.loc[table["edge"].round(9).idxmax()]
        here = table[(table["both.A"] == peak["both.A"]) & (table["both.WS"] == peak["both.WS"])]
        under, _ = words.extremes(self._titled(here.set_index("ruleset")["edge"]))
        title = (
            f"The charger's edge peaks at {edge(peak['edge'])}, under {under} with "
            f"{attacks} {peak['both.A']} and {skill} {show(peak['both.WS'])}"
        )
        if table["edge"].max() - table["edge"].min() < 1e-9:
            title = f"The charger's edge is {edge(peak['edge'])} at all of these stats"
        shows = f"The charger's edge in %, when both fighters have these stats. {self._fight}."
        return charts.heatmaps(grids, table, title, shows, attacks, skill, limit=1, small_print=self._cautions)

    def charge_bonus_chart(self) -> Chart:
        table = self.by_charge_bonus
        title = self._trend(table, "edge", "the charger's edge", lambda bonus: f"with a bonus of {bonus}", edge)
        shows = f"The charger's edge as the charge bonus changes. {self._fight}."
        return charts.lines(
            table, "charge_bonus", "edge", self._looks, title, shows, "Charge bonus", small_print=self._cautions
        )

    def small_print(self) -> Block:
        terms = words.terms(
            "Exchange", "Down", "Wins", "Edge", "No reply", "Mirror match", "Role", "WS", "Charge bonus"
        )
        return study.small_print(terms, self._rulesets, [*self._pair, *self._roster.values()], self._roster.notes)
