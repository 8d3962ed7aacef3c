"""Who wins this fight, under each rule?"""

from collections import Counter
from functools import cached_property
from typing import Any

import pandas as pd
import seaborn as sns

from melee.analysis import fights
from melee.analysis.duel import duel
from melee.analysis.play import narrate
from melee.engine import SIDES, Side
from melee.present import blocks, charts, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart, Look
from melee.present.paired import Paired
from melee.present.words import chance, edge

_EVEN = 0.05


class Matchup(Paired):
    """Two fighters of one game under each of its rulesets."""

    def __init__(
        self,
        *,
        attacker: Any = "",
        defender: Any = "",
        roster: Any = "",
        game: str = "necromunda",
        rulesets: Any = (),
        exchanges: Any = "finish",
        exchanges_shown: int = 4,
        seed: int = 1,
    ) -> None:
        super().__init__(attacker, defender, roster, game, rulesets, exchanges, seed)
        self._shown = fights.whole("exchanges_shown", exchanges_shown, 1, 12)
        twins = self._attacker.name == self._defender.name
        self._names = ("The attacker", "The defender") if twins else (self._attacker.name, self._defender.name)

    def answer(self) -> Block:
        edges = self._titled(self.outcomes.set_index("ruleset")["edge"])
        camps = {
            f"{self._names[0]} is the favourite": [title for title, value in edges.items() if value > _EVEN],
            f"{self._names[1]} is the favourite": [title for title, value in edges.items() if value < -_EVEN],
            "It is about even": [title for title, value in edges.items() if abs(value) <= _EVEN],
        }
        headline = " ".join(
            f"{verdict} under {'every rule' if len(titles) == len(edges) > 1 else words.listing(titles)}."
            for verdict, titles in camps.items()
            if titles
        )
        (most, high), (least, low) = words.extremes(edges), words.extremes(edges, highest=False)
        spread = (
            f"runs from {edge(low)} under {least} to {edge(high)} under {most}" if most != least else f"is {edge(high)}"
        )
        return blocks.answer(
            f"{self._fight}. {headline}",
            f"The charger's edge {spread}. Within {words.points(_EVEN)} of 0 counts as about even.",
            blocks.note(self._cautions),
            study.profiles(*self._pair),
        )

    def _injuries(self, side: Side) -> pd.DataFrame:
        """The chance of each kind of end for one fighter, by ruleset. The columns run from unhurt to worst."""
        rows, severity = [], {}
        for rules in self._rulesets:
            fight, spread = fights.set_up(rules, *self._pair), Counter[str]()
            for ends, p in duel(*self._pair, rules, self._exchanges).ends.items():
                now = ends[side]
                hurt = now.down or fight.hurt(now, fight.start[side])
                injury = getattr(now, "injury", "standing")
                name = "Unhurt" if not hurt else injury if injury != "standing" else "Down" if now.down else "Hurt"
                name = name[0].upper() + name[1:]
                severity[name] = (now.down, hurt, name != "Hurt", getattr(now, "status", 0), name)
                spread[name] += p  # type: ignore[assignment]
            rows.append(spread)
        table = pd.DataFrame(rows, pd.Index(self._looks, name="ruleset")).fillna(0.0)
        return table[sorted(severity, key=severity.__getitem__)]

    def injuries_charts(self) -> Block:
        tables, drawn = [self._injuries(side) for side in SIDES], []
        longest = max((list(table.columns) for table in tables), key=len)
        kinds = list(dict.fromkeys([*longest, *tables[0].columns, *tables[1].columns]))
        kinds = kinds if len(kinds) == len(longest) else []
        for name, table in zip(self._names, tables, strict=True):
            harms = [kind for kind in kinds or table.columns if kind != "Unhurt"]
            colours = {
                "Unhurt": "#D5D5D5",
                **dict(zip(harms, sns.color_palette("rocket_r", len(harms)).as_hex(), strict=True)),
            }
            unhurt = self._titled(table["Unhurt"] if "Unhurt" in table else pd.Series(0.0, table.index))
            safest, most = words.extremes(unhurt)
            title = f"{name} has its best chance to end unhurt under {safest} ({chance(most)})"
            if most - min(unhurt.values()) < 1e-9:
                title = f"{name} ends unhurt {chance(most)} of the time"
            parts = {kind: Look(kind, colours[kind]) for kind in table.columns}
            shows = f"How {name.replace('The ', 'the ', 1)} ends up. {self._fight}."
            drawn.append(charts.stacked(table.reset_index(), list(unhurt), parts, title, shows, self._cautions))
        return blocks.stack(*drawn)

    @cached_property
    def by_exchange(self) -> pd.DataFrame:
        """The odds of a fight that stops after each number of exchanges."""
        return pd.DataFrame(
            {"ruleset": name, "exchanges": number, "edge": odds.edge, "over": 1 - odds.both_standing}
            for name, rules in zip(self._looks, self._rulesets, strict=True)
            for number in range(1, self._shown + 1)
            for odds in [duel(*self._pair, rules, number)]
        )

    def _against_exchanges(self, field: str, subject: str, wording: Any) -> Chart:
        title = self._trend(
            self.by_exchange, field, subject, lambda n: f"after {words.counted(n, 'exchange')}", wording
        )
        shows = f"{subject.capitalize()}, if {self._attacker.name} charges {self._defender.name} and they stop there."
        return charts.lines(
            self.by_exchange, "exchanges", field, self._looks, title, shows, "Exchanges", small_print=self._cautions
        )

    def exchanges_charts(self) -> Block:
        over = self._against_exchanges("over", "the chance that someone is down", chance)
        return blocks.stack(over, self._against_exchanges("edge", "the charger's edge", edge))

    def stories(self) -> Block:
        told = (narrate(*self._pair, rules, self._exchanges, self._seed) for rules in self._rulesets)
        titles = (look.label for look in self._looks.values())
        return blocks.stack(
            *(
                blocks.folded(f"{title}: {story.ending.partition('. ')[0]}", story)
                for title, story in zip(titles, told, strict=True)
            )
        )

    def small_print(self) -> Block:
        terms = words.terms("Exchange", "To the finish", "Down", "Wins", "Hurt", "Edge", "No reply", "Best play")
        return study.small_print(terms, self._rulesets, self._pair, self._roster.notes)
