"""What the studies of one pair of fighters under several rulesets have in common."""

from functools import cached_property
from typing import Any

import pandas as pd

from melee.analysis import fights
from melee.analysis.duel import compare
from melee.present import blocks, charts, parameters, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart, looks
from melee.present.words import chance


class Paired:
    def __init__(
        self, attacker: Any, defender: Any, roster: Any, game: str, rulesets: Any, exchanges: Any, seed: int
    ) -> None:
        game = parameters.game(game)
        self._roster = parameters.roster(roster, game)
        self._attacker = parameters.fighter("attacker", attacker, self._roster, game)
        self._defender = parameters.fighter("defender", defender, self._roster, game)
        self._rulesets = parameters.rulesets(rulesets, game)
        self._exchanges = fights.length(exchanges)
        self._seed = fights.whole("seed", seed)

        self._pair = (self._attacker, self._defender)
        self._looks = looks(self._rulesets)
        self._lead = next(iter(self._looks))
        self._cautions = study.cautions(self._rulesets, self._pair)
        self._fight = f"{self._attacker.name} charges {self._defender.name}, {words.for_how_long(self._exchanges)}"

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        return compare(*self._pair, self._rulesets, self._exchanges)

    def _titled(self, values: pd.Series) -> dict[str, float]:
        return {self._looks[str(name)].label: value for name, value in values.items()}

    def outcomes_chart(self) -> Chart:
        wins = self._titled(self.outcomes.set_index("ruleset")["attacker_wins"])
        (most, high), (least, low) = words.extremes(wins), words.extremes(wins, highest=False)
        title = f"The charger wins most under {most} ({chance(high)}), and least under {least} ({chance(low)})"
        if high - low < 1e-9:
            title = f"The charger wins {chance(high)} of the time"
        parts = charts.outcome_looks("Charger")
        return charts.stacked(self.outcomes, list(wins), parts, title, f"{self._fight}.", self._cautions)

    def outcomes_table(self) -> Block:
        headings = {"attacker_wins": "Charger wins", "defender_wins": "Defender wins", "edge": "Edge"}
        headings |= {"no_reply": "No reply"}
        shown = self.outcomes[list(headings)].rename(columns=headings)
        formats = dict.fromkeys(shown, words.tenths)
        shown.insert(0, "Rule", [look.label for look in self._looks.values()])
        return blocks.table(shown, self._fight, formats, exact=self.outcomes)

    def _trend(self, table: pd.DataFrame, field: str, subject: str, at: Any, wording: Any) -> str:
        """How the first ruleset's figure differs between the two ends of a sweep."""
        rows = table[table["ruleset"] == self._lead]
        (start, end), (first, last) = rows.iloc[[0, -1], 1], rows[field].iloc[[0, -1]]
        under = f"Under {self._looks[self._lead].label}, {subject}"
        if len(rows) == 1:
            return f"{under} is {wording(first)} {at(start)}"
        if wording(first) == wording(last):
            return f"{under} is {wording(first)} both {at(start)} and {at(end)}"
        way = "rises" if last > first else "falls"
        return f"{under} {way} from {wording(first)} {at(start)} to {wording(last)} {at(end)}"
