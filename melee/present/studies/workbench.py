"""Sliders for two fighters and the rulesets' options, with odds that follow them."""

import os
from typing import Any

import ipywidgets as widgets
import pandas as pd

from melee.analysis import fights
from melee.analysis.duel import duel
from melee.analysis.results import Odds, percent
from melee.engine import MeleeError
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.present import blocks, charts, parameters, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart, looks
from melee.present.controls import FighterPanel, RulesetPanel
from melee.rosters.load import load_fighters

_OUTCOMES = charts.outcome_looks("Charger")


class Workbench:
    """Show it as the last line of a cell."""

    def __init__(
        self,
        *,
        attacker: Any = "",
        defender: Any = "",
        roster: Any = "",
        game: str = "necromunda",
        rulesets: Any = (),
        exchanges: Any = 1,
    ) -> None:
        self._game = parameters.game(game)
        self._roster = parameters.roster(roster, self._game)
        self._path = os.fspath(roster) if isinstance(roster, str | os.PathLike) else None
        self._shipped = load_fighters(self._game)
        everyone = [*self._shipped.values(), *self._roster.values()]
        self._sides = [
            FighterPanel(title, everyone, parameters.fighter(name, given, self._roster, self._game), self._redraw)
            for title, name, given in (("Charger", "attacker", attacker), ("Defender", "defender", defender))
        ]
        self._rules = [RulesetPanel(rules, self._redraw) for rules in parameters.rulesets(rulesets, self._game)]
        lengths = dict.fromkeys([1, 2, 3, 4, fights.length(exchanges), "finish"])
        self._length = widgets.Dropdown(options=list(lengths), value=fights.length(exchanges), description="Exchanges")
        self._length.observe(self._redraw, "value")
        self._button = widgets.ToggleButton(description="Show the Python", icon="code", layout={"width": "auto"})
        self._button.observe(self._show_code, "value")
        self._odds, self._chart, self._code = widgets.HTML(), widgets.HTML(), widgets.HTML()

    def _ipython_display_(self) -> None:
        from IPython.display import display

        wrapping = {"flex_flow": "row wrap"}
        tabs = widgets.Tab([each.box for each in self._rules], titles=[each.rules.title for each in self._rules])
        sides = widgets.Box([side.box for side in self._sides], layout=wrapping)
        top = widgets.Box([self._length, self._button], layout=wrapping)
        display(widgets.VBox([sides, top, self._code, self._odds, tabs, self._chart]))
        self._redraw()

    def _view(self) -> tuple[Fighter, Fighter, list[Ruleset]]:
        attacker, defender = (side.base.replace(**side.changes) for side in self._sides)
        return attacker, defender, fights.listed([each.chosen for each in self._rules if each.shown.value], self._game)

    def _redraw(self, *_: object) -> None:
        """The odds go out first, since the picture takes longer."""
        try:
            self._odds.value = self.odds()._repr_html_()
            self._chart.value = self._attacks_chart()._repr_html_() if self._view()[0].has("A") else ""
        except MeleeError as error:
            self._odds.value, self._chart.value = blocks.stack(str(error))._repr_html_(), ""
        self._show_code()

    def odds(self) -> Block:
        """The bars and figures of the current view."""
        attacker, defender, rulesets = self._view()
        rows = (
            _row(look.label, duel(attacker, defender, rules, self._length.value))
            for rules, look in zip(rulesets, looks(rulesets).values(), strict=True)
        )
        swatch = '<th style="padding:0 .5em;border-bottom:4px solid {}">{}</th>'
        heads = [*(blocks.tag(swatch, look.colour, look.label) for look in _OUTCOMES.values())]
        heads += [blocks.tag(swatch, "transparent", label) for label in ("Edge", "No reply")]
        table = '<table class="odds" style="text-align:right;line-height:1.7"><tr><th></th><th></th>{}</tr>{}</table>'
        notes = blocks.note(study.cautions(rulesets, (attacker, defender)))
        return blocks.stack(blocks.tag(table, blocks.stack(*heads), blocks.stack(*rows)), notes)

    def _attacks_chart(self) -> Chart:
        attacker, defender, rulesets = self._view()
        series, label = looks(rulesets), study.stat_name(attacker, "A")
        data = pd.DataFrame(
            {"ruleset": name, "attacker.A": number, "edge": duel(attacker.replace(A=number), defender, rules).edge}
            for name, rules in zip(series, rulesets, strict=True)
            for number in rulesets[0].game.attacks
        )
        title = (
            f"The edge in one exchange runs from {words.edge(data['edge'].min())} to {words.edge(data['edge'].max())}"
        )
        shows, cautions = f"{attacker.name} charges {defender.name}.", study.cautions(rulesets, (attacker, defender))
        return charts.lines(
            data, "attacker.A", "edge", series, title, shows, f"The charger's {label}", small_print=cautions
        )

    def python(self) -> str:
        """Code that gives the current view."""
        lines = ["import melee", "", f"shipped = melee.load_fighters({self._game!r})"]
        if self._path != "":
            own = (
                "...  # the roster that you gave the workbench"
                if self._path is None
                else f"melee.load_fighters({self._game!r}, {self._path!r})"
            )
            lines.append(f"mine = {own}")
        for variable, side in zip(("attacker", "defender"), self._sides, strict=True):
            roster = "mine" if self._path != "" and side.base.name in self._roster else "shipped"
            changes = f".replace({_arguments(side.changes)})" * bool(side.changes)
            if (self._roster if roster == "mine" else self._shipped).get(side.base.name) == side.base:
                lines.append(f"{variable} = {roster}[{side.base.name!r}]{changes}")
            else:
                lines += [f"given = ...  # the {variable} that you gave the workbench", f"{variable} = given{changes}"]
        chosen = (each.chosen for each in self._rules if each.shown.value)
        named = (
            f"melee.ruleset({each.name!r}, {_arguments(dict(each.changed))})" if each.changed else repr(each.name)
            for each in chosen
        )
        lines += ["rulesets = [", *(f"    {each}," for each in named), "]"]
        return "\n".join([*lines, f"melee.compare(attacker, defender, rulesets, exchanges={self._length.value!r})"])

    def _show_code(self, *_: object) -> None:
        code = blocks.tag('<pre style="line-height:1.4">{}</pre>', self.python())
        self._code.value = code._repr_html_() if self._button.value else ""


def _arguments(values: dict[str, Any]) -> str:
    return ", ".join(
        f"{name}={getattr(value, '__name__', None) or repr(value)}"
        if name.isidentifier()
        else f"**{{{name!r}: {value!r}}}"
        for name, value in values.items()
    )


def _row(title: str, odds: Odds) -> Block:
    part = '<span style="width:{}%;background:{}"></span>'
    bar = (blocks.tag(part, round(100 * getattr(odds, name), 2), look.colour) for name, look in _OUTCOMES.items())
    figures = (blocks.tag("<td>{}</td>", percent(getattr(odds, name))) for name in (*_OUTCOMES, "edge", "no_reply"))
    row = '<tr><th>{}&nbsp;</th><td><div style="display:flex;width:13em;height:1em">{}</div></td>{}</tr>'
    return blocks.tag(row, title, blocks.stack(*bar), blocks.stack(*figures))
