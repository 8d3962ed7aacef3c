"""Sliders for two fighters and the rulesets' options, with odds that follow them. For JupyterLab."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

import ipywidgets as widgets
import pandas as pd

from melee.ask import fights
from melee.ask.duel import compare
from melee.engine import Exchanges, MeleeError
from melee.engine.errors import cause_of
from melee.model import registry
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present import blocks, controls, parameters, words
from melee.present.blocks import Block
from melee.present.colours import OUTCOMES
from melee.present.controls import WRAPPING, FighterPanel, RulesetPanel
from melee.present.solved import Solved
from melee.rosters.roster import Roster

__all__ = ["View", "Workbench"]


class View(NamedTuple):
    """The fight that the controls are set to."""

    attacker: Fighter
    defender: Fighter
    rulesets: list[Ruleset]
    exchanges: Exchanges
    who: str
    """Who charges whom, with all that has been changed on them."""

    @property
    def usual_axis(self) -> tuple[str, list[int]]:
        """A key of `vary` with its values: the charger's attacks, or else its skill, or else the charge bonus."""
        return parameters.usual_axis(self.attacker)


class Workbench:
    """Show it as the last line of a cell. `chart` is called with the `View` after each move, and gives a figure."""

    def __init__(
        self,
        attacker: Any = "",
        defender: Any = "",
        *,
        roster: Any = "",
        game: str = registry.DEFAULT_GAME,
        rulesets: Any = (),
        exchanges: Any = 1,
        chart: Callable[[View], Any] | None = None,
    ) -> None:
        self._draw, self._first_game = chart, parameters.game(game)
        self._given, self._own = roster, parameters.roster(roster, self._first_game)
        self._path = os.fspath(roster) if isinstance(roster, str | os.PathLike) else None
        self._panels = {self._first_game: self._panels_for(self._first_game, self._own, attacker, defender, rulesets)}

        self.game = widgets.Dropdown(options=list(registry.games()), value=self._first_game, description="Game")
        self.game.observe(self._redraw, "value")
        lengths = dict.fromkeys([1, 2, 3, 4, fights.length(exchanges), "finish"])
        self.length = widgets.Dropdown(options=list(lengths), value=fights.length(exchanges), description="Exchanges")
        self.length.observe(self._redraw, "value")
        self._button = widgets.ToggleButton(description="Show the Python", icon="code", layout={"width": "auto"})
        self._button.observe(self._show_code, "value")
        self._odds, self._chart, self._code = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._fighters_box, self._rules_box = widgets.Box(layout=WRAPPING), widgets.VBox()
        middle = [widgets.Box([self.length, self._button], layout=WRAPPING), self._code, self._odds]
        self.box = widgets.VBox([self.game, self._fighters_box, *middle, self._rules_box, self._chart])

    def _panels_for(self, game: str, roster: Roster, attacker: Any, defender: Any, rulesets: Any) -> "_Panels":
        everyone = [*parameters.own_roster(game).values(), *roster.values()]
        sides = [
            FighterPanel(title, everyone, parameters.fighter(name, given, roster, game), self._redraw)
            for title, name, given in (("Charger", "attacker", attacker), ("Defender", "defender", defender))
        ]
        rules = [RulesetPanel(each, self._redraw) for each in parameters.rulesets(rulesets, game)]
        return _Panels(sides, rules, widgets.Tab([each.box for each in rules], titles=[r.rules.title for r in rules]))

    @property
    def panels(self) -> "_Panels":
        """The controls of the game that is picked. Those of another game keep their places meanwhile."""
        game = self.game.value
        if game not in self._panels:
            self._panels[game] = self._panels_for(game, parameters.roster("", game), "", "", ())
        return self._panels[game]

    def show(self) -> None:
        from IPython.display import display

        display(self.box)
        self._redraw()

    def _ipython_display_(self) -> None:
        self.show()

    @property
    def view(self) -> View:
        attacker, defender = self.panels.sides
        self._take_in_edits()
        rulesets = fights.listed([each.chosen for each in self.panels.rules if each.shown.value], self.game.value)
        who = f"{attacker.in_words()} charges {defender.in_words()}"
        return View(attacker.chosen, defender.chosen, rulesets, self.length.value, who)

    def _take_in_edits(self) -> None:
        """The roster's files may have been saved since the last move."""
        game, own = self.game.value, []
        if game == self._first_game:
            self._own = parameters.roster(self._given, game)
            own = list(self._own.values())
        for side in self.panels.sides:
            side.offer([*parameters.own_roster(game).values(), *own])

    def table(self) -> pd.DataFrame:
        """`melee.compare` for the current view."""
        view = self.view
        return compare(view.attacker, view.defender, view.rulesets, view.exchanges)

    def odds(self) -> Block:
        """The bars and figures of the current view."""
        view, odds = self.view, self.table()
        solved = Solved(view.rulesets, odds)
        misspelt = dict.fromkeys(text for side in self.panels.sides for text in side.misspelt(view.rulesets))
        return blocks.stack(
            _odds_table(odds, f"{view.who}, {words.for_how_long(view.exchanges)}", solved),
            *(blocks.tag("<p><strong>{}</strong></p>", text) for text in misspelt),
            *map(blocks.note, [solved.cautions(), *solved.estimates()]),
        )

    def _redraw(self, *_: object) -> None:
        """What is out of date says so at once. The odds go out first, since the picture takes longer."""
        for place in (self._odds, self._chart):
            place.value = _out_of_date(place.value)
        self._fighters_box.children, self._rules_box.children = self._controls()
        solved = _fill(self._odds, self.odds)
        self._show_code()
        _fill(self._chart, lambda: self._draw(self.view) if solved and self._draw else None)

    def _controls(self) -> tuple[list[Any], list[Any]]:
        try:
            return [side.box for side in self.panels.sides], [self.panels.tabs]
        except MeleeError:  # such as a game with no fighters yet, which is said in the place of the odds
            return [], []

    def python(self) -> str:
        """Code that gives the current view."""
        game, view = self.game.value, self.view
        rosters = {"shipped": parameters.own_roster(game)}
        sources = {"shipped": f"melee.load_fighters({game!r})"}
        if game == self._first_game and self._path != "":
            given = "...  # the roster that you gave the workbench"
            sources["mine"] = given if self._path is None else f"melee.load_fighters({game!r}, {self._path!r})"
            rosters["mine"] = self._own
        lines = ["import melee", "", *(f"{name} = {sources[name]}" for name in rosters if rosters[name])]
        for variable, side in zip(("attacker", "defender"), self.panels.sides, strict=True):
            holders = [name for name, roster in rosters.items() if roster.get(side.base.name) == side.base]
            if not holders:
                lines.append(f"given = ...  # the {variable} that you gave the workbench")
            lines += side.python(variable, f"{holders[-1]}[{side.base.name!r}]" if holders else "given")
        named = (
            f"melee.ruleset({each.name!r}, {controls.arguments(dict(each.changed))})"
            if each.changed
            else repr(each.name)
            for each in view.rulesets
        )
        lines += ["rulesets = [", *(f"    {each}," for each in named), "]"]
        return "\n".join([*lines, f"melee.compare(attacker, defender, rulesets, exchanges={view.exchanges!r})"])

    def _show_code(self, *_: object) -> None:
        shown = self._button.value
        _fill(self._code, lambda: blocks.tag('<pre style="line-height:1.4">{}</pre>', self.python()) if shown else None)


class _Panels(NamedTuple):
    sides: list[FighterPanel]
    rules: list[RulesetPanel]
    tabs: Any


_WORKING = '<div style="position:absolute;right:1em" role="status"><strong>Working…</strong></div>'


def _out_of_date(html: str) -> str:
    return html if html.startswith(_WORKING) else f'{_WORKING}<div style="opacity:.25">{html}</div>'


def _fill(place: Any, make: Callable[[], Any]) -> bool:
    """Show what `make` gives, or else why it fails, since an error in a widget's callback is never seen."""
    try:
        place.value = blocks.stack(make())._repr_html_()
    except (Exception, KeyboardInterrupt) as error:
        place.value = blocks.stack(cause_of(error))._repr_html_()
        return False
    return True


def _odds_table(odds: pd.DataFrame, caption: str, solved: Solved) -> Block:
    headings = {**OUTCOMES, "edge": ("Edge", "transparent"), "no_reply": ("No reply", "transparent")}
    head = '<th style="padding:0 .5em;border-bottom:4px solid {}">{}</th>'
    heads = [blocks.tag(head, colour, label) for label, colour in headings.values()]
    rows = []
    for row in odds.to_dict("records"):
        part = '<span style="width:{}%;background:{}"></span>'
        bar = [blocks.tag(part, round(100 * row[name], 2), colour) for name, (_, colour) in OUTCOMES.items()]
        figures = [
            blocks.tag("<td>{}{}</td>", "" if row["exact"] else "≈", words.tenths(row[name])) for name in headings
        ]
        shape = '<tr><th>{}&nbsp;</th><td><div style="display:flex;width:11em;height:1em">{}</div></td>{}</tr>'
        rows.append(blocks.tag(shape, solved.title(row["ruleset"]), blocks.stack(*bar), blocks.stack(*figures)))
    return blocks.tag(
        '<table class="odds" style="text-align:right;line-height:1.7"><caption style="text-align:left">{}</caption>'
        "<tr><td></td><td></td>{}</tr>{}</table>",
        *(caption, blocks.stack(*heads), blocks.stack(*rows)),
    )
