"""Widgets for a fighter, its weapons and a ruleset's options, made from their columns."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import ipywidgets as widgets

from melee.engine.errors import about, either, nearest
from melee.model import house_traits, registry
from melee.model.cells import Cell, Names, Target, Whole, YesNo, key
from melee.model.options import Policy
from melee.model.profiles import Carried, Fighter, Profile, Weapon, columns
from melee.model.ruleset import Ruleset

Changed = Callable[..., None]
WRAPPING = {"flex_flow": "row wrap"}
_NONE = "(none)"


def look() -> dict[str, Any]:
    return {"layout": widgets.Layout(width="21rem", max_width="95%"), "style": {"description_width": "8rem"}}


class Control:
    """One stat or option."""

    def __init__(self, name: str, cell: Cell, usual: Any, changed: Changed, tip: str = "") -> None:
        self.name, self.cell, self.usual = name, cell, usual
        shared = {"description": name, "tooltip": tip, **look()}
        # A widget takes None to mean that nothing is picked, so it holds each value's text.
        values = [*cell.choices, usual] if cell.choices else []
        if isinstance(cell, Policy) and cell.optional:
            values.insert(0, None)
        self._choices = {cell.show(each): each for each in values}
        if isinstance(cell, YesNo):
            self.widget = widgets.Checkbox(value=usual, **shared)
        elif self._choices:
            kind = widgets.SelectionSlider if isinstance(cell, Whole | Target) else widgets.Dropdown
            self.widget = kind(options=list(self._choices), value=cell.show(usual), **shared)
        else:
            self.widget = widgets.Text(cell.show(usual), continuous_update=False, **shared)
        self.widget.observe(changed, "value")

    @property
    def value(self) -> Any:
        if self.widget.value in self._choices:
            return self._choices[self.widget.value]
        with about(self.name):
            return self.cell.read(self.widget.value)

    @property
    def typed(self) -> Any:
        """The value as it would be given to `replace`."""
        plain = isinstance(self.value, int | str) and not isinstance(self.cell, Target)
        return self.value if plain else self.cell.show(self.value)


def _stat_controls(profile: Profile, changed: Changed) -> dict[str, Control]:
    made = {}
    for header, column in columns(type(profile)).items():
        if header not in ("name", "role") and not isinstance(column.cell, Carried):
            tip = f"With commas between them: {', '.join(column.cell.known)}" if isinstance(column.cell, Names) else ""
            made[header] = Control(header, column.cell, getattr(profile, column.attribute), changed, tip)
    return made


def _changes(controls: Mapping[str, Control]) -> dict[str, Any]:
    return {name: each.typed for name, each in controls.items() if each.value != each.usual}


def _in_words(controls: Mapping[str, Control]) -> list[str]:
    return [f"{name} {controls[name].cell.show(controls[name].value) or 'none'}" for name in _changes(controls)]


def replacing(changes: Mapping[str, Any]) -> str:
    """The call of `replace` that makes some changes, if there are any."""
    return f".replace({arguments(changes)})" if changes else ""


def arguments(values: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name}={getattr(value, '__name__', None) or repr(value)}"
        if name.isidentifier()
        else f"**{{{name!r}: {value!r}}}"
        for name, value in values.items()
    )


def close(widget: Any) -> None:
    """Let go of a widget and all that is in it."""
    for child in getattr(widget, "children", ()):
        close(child)
    widget.close()


class WeaponPanel:
    """One of a fighter's hands: the weapon in it, and what has been changed on that."""

    def __init__(self, fighter: Fighter, place: int, changed: Changed) -> None:
        self.place, self._changed = place, changed
        self.usual = fighter.weapons[place] if place < len(fighter.weapons) else None
        self._weapons = {_NONE: None} | {name: fighter.armoury[name] for name in sorted(fighter.armoury)}
        if self.usual:
            self._weapons[self.usual.name] = self.usual
        first = self.usual.name if self.usual else _NONE
        self.picker = widgets.Dropdown(
            options=list(self._weapons), value=first, description=f"weapon {place + 1}", **look()
        )
        self._stats = widgets.VBox()
        self._fold = widgets.Accordion([self._stats])
        self.box = widgets.VBox([self.picker, self._fold])
        self._fill()
        self.picker.observe(self._fill, "value")
        self.picker.observe(changed, "value")

    @property
    def base(self) -> Weapon | None:
        return self._weapons[self.picker.value]

    def _fill(self, *_: object) -> None:
        for old in self._stats.children:
            close(old)
        self.controls = _stat_controls(self.base, self._changed) if self.base else {}
        self._stats.children = [each.widget for each in self.controls.values()]
        self._fold.titles = [f"Stats of weapon {self.place + 1}"]
        self._fold.layout.display = None if self.base else "none"

    @property
    def chosen(self) -> Weapon | None:
        return self.base and self.base.replace(**_changes(self.controls))

    def in_words(self) -> str:
        changes = _in_words(self.controls)
        return f"{self.picker.value} with {' and '.join(changes)}" if changes else str(self.picker.value)

    def python(self, fighter: str) -> str:
        source = f"weapons[{self.place}]" if self.base == self.usual else f"armoury[{self.picker.value!r}]"
        return f"{fighter}.{source}{replacing(_changes(self.controls))}"


def _whole(fighter: Fighter) -> tuple[object, ...]:
    """With the weapons that it could be given."""
    return fighter, *fighter.armoury.values()


class FighterPanel:
    """A fighter from a roster, and what has been changed on it."""

    def __init__(self, title: str, fighters: Iterable[Fighter], first: Fighter, changed: Changed) -> None:
        self._changed = changed
        self._listed = {each.name: each for each in fighters}
        self._fighters = self._listed | {first.name: first}
        self.picker = widgets.Dropdown(options=list(self._fighters), value=first.name, description=title, **look())
        self.box = widgets.VBox([self.picker])
        self._fill()
        self.picker.observe(self._fill, "value")
        self.picker.observe(changed, "value")

    @property
    def base(self) -> Fighter:
        return self._fighters[self.picker.value]

    def offer(self, fighters: Iterable[Fighter]) -> None:
        """Take in the roster as it is now. A fighter that has been edited starts afresh."""
        listed, before = {each.name: each for each in fighters}, self.base
        if [*map(_whole, listed.values())] == [*map(_whole, self._listed.values())]:
            return
        given = {name: each for name, each in self._fighters.items() if each != self._listed.get(name)}
        self._listed, self._fighters = listed, listed | given
        if list(self._fighters) != list(self.picker.options):
            self.picker.options = list(self._fighters)
            self.picker.value = before.name if before.name in self._fighters else next(iter(self._fighters))
        if _whole(self.base) != _whole(before):
            self._fill()

    def _fill(self, *_: object) -> None:
        for old in self.box.children[1:]:
            close(old)
        fighter = self.base
        carried = [each.cell.most for each in columns(type(fighter)).values() if isinstance(each.cell, Carried)]
        hands = max(min(sum(carried), 2), len(fighter.weapons))
        self.controls = _stat_controls(fighter, self._changed)
        self.hands = [WeaponPanel(fighter, place, self._changed) for place in range(hands)]
        stats = [each.widget for each in self.controls.values()]
        self.box.children = [self.picker, *stats, *(each.box for each in self.hands)]

    @property
    def _armed(self) -> list[WeaponPanel]:
        return [each for each in self.hands if each.base]

    @property
    def _rearmed(self) -> bool:
        return tuple(each.chosen for each in self._armed) != self.base.weapons

    @property
    def chosen(self) -> Fighter:
        weapons = {"weapons": [each.chosen for each in self._armed]} if self._rearmed else {}
        return self.base.replace(**_changes(self.controls), **weapons)

    def in_words(self) -> str:
        """Its name, with all that has been changed."""
        changes = _in_words(self.controls)
        if self._rearmed:
            changes += [each.in_words() for each in self._armed] or ["unarmed"]
        return f"{self.base.name} ({'; '.join(changes)})" if changes else self.base.name

    def python(self, variable: str, source: str) -> list[str]:
        """Lines that set a variable to the fighter as it is shown. `source` is code for the unchanged one."""
        lines = [f"{variable} = {source}{replacing(_changes(self.controls))}"]
        if self._rearmed:
            weapons = ", ".join(each.python(variable) for each in self._armed)
            lines.append(f"{variable} = {variable}.replace(weapons=[{weapons}])")
        return lines

    def misspelt(self, rulesets: Iterable[Ruleset]) -> list[str]:
        """A sentence for each skill or trait that has been typed in, and that nothing knows."""
        game = self.base.game
        house = [*house_traits.of_game(house_traits.skills, game), *house_traits.of_game(house_traits.traits, game)]
        house += [name for rules in rulesets for name in (*dict(rules.traits + rules.skills), *rules.now(rules.models))]
        said = []
        on_weapons = [each for hand in self.hands for each in hand.controls.values()]
        for control in [*self.controls.values(), *on_weapons]:
            if isinstance(control.cell, Names):
                for name in control.value:
                    if not (name in control.usual or control.cell.knows(name) or key(name) in map(key, house)):
                        near = nearest(name, [*control.cell.known, *house])[:1]
                        offer = f"Did you mean {either(near)}?" if near else "A house rule can give it an effect."
                        said.append(f'"{name}" is unknown, so it does nothing. {offer}')
        return said


class RulesetPanel:
    """Whether a ruleset is shown, and its options."""

    def __init__(self, rules: Ruleset, changed: Changed) -> None:
        self.rules = rules
        self.shown = widgets.Checkbox(value=True, description="show this rule", **look())
        self.shown.observe(changed, "value")
        self.controls = {
            each.name: Control(each.name, each.cell, rules.options[each.name], changed, each.meaning)
            for each in rules.declared
        }
        self.box = widgets.Box([self.shown, *(each.widget for each in self.controls.values())], layout=WRAPPING)

    @property
    def chosen(self) -> Ruleset:
        """Looked up afresh, since a house rule may have been edited."""
        return registry.ruleset(self.rules.name, **{name: each.value for name, each in self.controls.items()})
