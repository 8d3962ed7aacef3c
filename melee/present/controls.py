"""Widgets for a fighter's stats and a ruleset's options, made from their columns."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets

from melee.games import registry
from melee.games.cells import Cell, Names, Target, Whole, YesNo
from melee.games.profiles import Carried, Fighter, columns
from melee.games.ruleset import Ruleset

_NONE = "(none)"


def _look() -> dict[str, Any]:
    return {"layout": widgets.Layout(width="21rem", max_width="95%"), "style": {"description_width": "8rem"}}


def control(name: str, cell: Cell, value: Any, tip: str = "") -> Any:
    """Its `value` is one that the cell reads."""
    shared = {"description": name, "tooltip": tip, **_look()}
    choices = [(cell.show(each), each) for each in dict.fromkeys([*cell.choices, value])]
    if isinstance(cell, YesNo):
        return widgets.Checkbox(value=value, **shared)
    if isinstance(cell, Whole | Target):
        return widgets.SelectionSlider(options=choices, value=value, **shared)
    if cell.choices:
        return widgets.Dropdown(options=choices, value=value, **shared)
    return widgets.Text(cell.show(value), continuous_update=False, **shared)


class FighterPanel:
    """A fighter from a roster, and what has been changed on it."""

    def __init__(self, title: str, fighters: Iterable[Fighter], first: Fighter, changed: Callable[..., None]) -> None:
        self._changed = changed
        self._fighters = {each.name: each for each in (*fighters, first)}
        self.picker = widgets.Dropdown(options=list(self._fighters), value=first.name, description=title, **_look())
        self.box = widgets.VBox()
        self.controls: dict[str, Any] = {}
        self._fill()
        self.picker.observe(self._fill, "value")
        self.picker.observe(changed, "value")

    @property
    def base(self) -> Fighter:
        return self._fighters[self.picker.value]

    def _fill(self, *_: object) -> None:
        for old in self.controls.values():
            old.close()
        fighter, self.controls = self.base, {}
        for header, column in columns(type(fighter)).items():
            value = getattr(fighter, column.attribute)
            if isinstance(column.cell, Carried):
                names = [weapon.name for weapon in value]
                options = list(dict.fromkeys([_NONE, *names, *sorted(fighter.armoury)]))
                for slot in range(max(min(column.cell.most, 2), len(names))):
                    chosen, label = [*names[slot:], _NONE][0], f"weapon {slot + 1}"
                    self.controls[label] = widgets.Dropdown(options=options, value=chosen, description=label, **_look())
            elif header not in ("name", "role"):
                tip = (
                    f"With commas between them: {', '.join(column.cell.known)}"
                    if isinstance(column.cell, Names)
                    else ""
                )
                self.controls[header] = control(header, column.cell, value, tip)
        self._usual = self._values()
        for each in self.controls.values():
            each.observe(self._changed, "value")
        self.box.children = [self.picker, *self.controls.values()]

    def _values(self) -> dict[str, Any]:
        values = {name: each.value for name, each in self.controls.items()}
        carried = [values.pop(name) for name in self.controls if name.startswith("weapon ")]
        return values | {"weapons": [name for name in carried if name != _NONE]}

    @property
    def changes(self) -> dict[str, Any]:
        return {name: value for name, value in self._values().items() if value != self._usual[name]}


class RulesetPanel:
    """Whether a ruleset is shown, and its options."""

    def __init__(self, rules: Ruleset, changed: Callable[..., None]) -> None:
        self.rules = rules
        self.shown = widgets.Checkbox(value=True, description="show this rule", **_look())
        self.controls = {
            each.name: control(each.name, each.cell, rules.options[each.name], each.meaning) for each in rules.declared
        }
        for each in (self.shown, *self.controls.values()):
            each.observe(changed, "value")
        self.box = widgets.Box([self.shown, *self.controls.values()], layout={"flex_flow": "row wrap"})

    @property
    def chosen(self) -> Ruleset:
        """Looked up afresh, since a house rule may have been edited."""
        return registry.ruleset(self.rules.name, **{name: each.value for name, each in self.controls.items()})
