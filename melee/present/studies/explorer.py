"""Pick two fighters, or slide their stats, and see every rule's odds. The page only looks up what is solved here."""

import json
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from melee.analysis import fights
from melee.analysis.progress import progress
from melee.analysis.results import percent
from melee.analysis.sweep import sweep
from melee.engine import limits
from melee.engine.exact.solver import FIELDS
from melee.present import blocks, charts, parameters, study, words
from melee.present.blocks import Block
from melee.present.paired import Paired

_OUTCOMES = charts.outcome_looks("Charger")
_SHOWN = [*_OUTCOMES, "edge", "no_reply"]


class Explorer(Paired):
    """`attacker` and `defender` are the first pair shown, and the pair whose stats the sliders change."""

    def __init__(
        self,
        *,
        attacker: Any = "",
        defender: Any = "",
        roster: Any = "",
        game: str = "necromunda",
        fighters: Any = (),
        rulesets: Any = (),
        lengths: Any = (1, "finish"),
        attack_counts: Any = (),
        ws_values: Any = (),
        charge_bonuses: Any = (0, 1, 2, 3),
    ) -> None:
        super().__init__(attacker, defender, roster, game, rulesets, 1, 1)
        listed = parameters.several(
            "fighters",
            fighters or list(self._roster.values()),
            lambda each: parameters.fighter("fighter", each, self._roster, self._attacker.game),
            limits.SCORED_FIGHTERS,
        )
        self._fighters = list(dict.fromkeys([*listed, *self._pair]))
        self._lengths = parameters.several("lengths", lengths, fights.length)
        axes = parameters.axes(attack_counts, ws_values, charge_bonuses, self._pair, self._rulesets)
        self._vary = {f"{side}.{stat}": axes[stat] for side in ("attacker", "defender") for stat in ("A", "WS")}
        self._vary["charge_bonus"] = axes["charge_bonus"]
        self._pairings = len(self._fighters) ** 2 * len(self._lengths) * len(self._rulesets)
        self._slides = (len(axes["A"]) * len(axes["WS"])) ** 2 * len(axes["charge_bonus"]) * len(self._rulesets)
        advice = "Give it fewer fighters, lengths, rulesets or values."
        limits.check(self._pairings + self._slides, limits.EXPLORED_FIGHTS, "fights for one page", advice)

    @cached_property
    def _by_pairing(self) -> list[list[float]]:
        cells = product(self._rulesets, self._fighters, self._fighters, self._lengths)
        places = [FIELDS.index(name) for name in _SHOWN]
        return [fights.solve(*cell)[1].fields[0, places].tolist() for cell in progress(cells, self._pairings, "Fights")]

    @cached_property
    def _by_stats(self) -> pd.DataFrame:
        return sweep(*self._pair, self._rulesets, 1, self._vary)

    def answer(self) -> Block:
        headline = (
            f"Look up any of {self._pairings + self._slides:,} fights: {words.counted(len(self._fighters), 'fighter')} "
            f"under {words.counted(len(self._rulesets), 'rule')}, or one pair with other attacks, skill and bonus."
        )
        return blocks.answer(headline, "Every figure is exact, and was worked out when this page was made.")

    def _sliders(self) -> list[dict[str, Any]]:
        found = []
        for name, values in self._vary.items():
            side, _, stat = name.rpartition(".")
            fighter = self._pair[side == "defender"]
            if side:
                label = f"{'Charger' if side == 'attacker' else 'Defender'}'s {study.stat_name(fighter, stat)}"
                show, now = fighter.locate(stat)[1].cell.show, fighter.stat(stat)
            else:
                label, show, now = "Charge bonus", "{}".format, self._rulesets[0].options.charge_bonus
            gaps = [abs(value - now) for value in values]
            found.append({"label": label, "values": [show(each) for each in values], "start": gaps.index(min(gaps))})
        return found

    def _data(self) -> dict[str, Any]:
        """Each figure is the number of its text in `texts`, so that the page does no rounding of its own."""
        texts: dict[str, int] = {}

        def packed(rows: list[list[float]]) -> list[int]:
            return [texts.setdefault(percent(value), len(texts)) for row in rows for value in row]

        return {
            "rules": [look.label for look in self._looks.values()],
            "outcomes": [{"label": look.label, "colour": look.colour} for look in _OUTCOMES.values()],
            "others": ["Edge", "No reply"],
            "fighters": [
                {
                    "name": each.name,
                    "profile": study.stat_line(each),
                    "missing": list(study.left_out(self._rulesets, [each])),
                }
                for each in self._fighters
            ],
            "pair": [self._fighters.index(each) for each in self._pair],
            "lengths": [words.for_how_long(each) for each in self._lengths],
            "sliders": self._sliders(),
            "byPairing": packed(self._by_pairing),
            "byStats": packed(self._by_stats[_SHOWN].to_numpy().tolist()),
            "texts": list(texts),
        }

    def controls(self) -> Block:
        data = json.dumps(self._data(), separators=(",", ":")).replace("<", "\\u003c")
        page = (Path(__file__).parent.parent / "explorer.html").read_text(encoding="utf-8")
        return blocks.stack(Block(Markup(page.replace("__DATA__", data))), blocks.note(study.cautions(self._rulesets)))

    def small_print(self) -> Block:
        terms = words.terms(
            "Exchange", "To the finish", "Down", "Wins", "Edge", "No reply", "WS", "Charge bonus", "Best play"
        )
        return study.small_print(terms, self._rulesets, self._fighters, self._roster.notes)
