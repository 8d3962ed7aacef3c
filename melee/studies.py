"""What copies of the first notebooks call, such as `studies.Charge(...)`. A new notebook uses `melee.report`.

A study holds no page of its own. It runs the shipped notebook of its name, as far as a cell with one of these tags:

    study:edge_chart        `study.edge_chart()` gives what the cell shows; several cells may share a tag
    study:section(1)        the same, for `study.section(1)`
    study:outcomes=odds     `study.outcomes` is the value of `odds` after the cell
    study-argument:rule     the cell defines `rule`, and is skipped when a method is given one
"""

import copy
import inspect
import json
import re
from functools import cache
from typing import Any, ClassVar

from melee.engine.errors import MeleeError, unknown
from melee.present import blocks, cells
from melee.rosters import folders

_ANY_PAIR = {"attacker": "", "defender": ""}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "Charge": _ANY_PAIR | {"attack_counts": (), "ws_values": ()},
    "Claims": {},
    "Dominoes": {},
    "Editions": {},
    "Explorer": _ANY_PAIR | {"attack_counts": ()},
    "Guidelines": {"attack_counts": ()},
    "HouseRule": _ANY_PAIR,
    "Matchup": _ANY_PAIR,
    "Mechwarrior": {},
    "RuleSearch": {},
    "SpaceHulk": {},
    "StrikeOrBlock": _ANY_PAIR,
    "Workbench": _ANY_PAIR,
}
"""Each study, with those of its defaults that are not its notebook's."""
__all__ = sorted(_DEFAULTS)


class _Run:
    """A notebook that has been run up to some cell."""

    def __init__(self, code: list[Any], names: dict[str, Any]) -> None:
        self.code, self.names = code, names
        self.shown: list[list[Any]] = []
        self.values: dict[str, Any] = {}

    def through(self, tag: str) -> list[Any]:
        """Run on to the last cell with a tag, and give what each such cell showed."""
        import matplotlib as mpl

        from melee.present.style import styled

        places = [place for place, cell in enumerate(self.code) if tag in cells.tags(cell)]
        with styled(), mpl.rc_context({"interactive": False}):
            for cell in self.code[len(self.shown) : max(places, default=-1) + 1]:
                self.shown.append(cells.run(cell, self.names))
                for each in cells.tags(cell):
                    if each.startswith("study:") and "=" in each:
                        self.values[each] = eval(each.partition("=")[2], self.names)
        return [output for place in places for output in self.shown[place]]


class _Study:
    _code: ClassVar[list[Any]]
    _defaults: ClassVar[dict[str, Any]]

    def __init__(self, **parameters: Any) -> None:
        inspect.signature(type(self)).bind(**parameters)
        given = {name: value for name, value in parameters.items() if value is not None}
        names = {"__name__": "__main__", **copy.deepcopy(self._defaults), **given}
        for cell in self._code:
            if "checks" in cells.tags(cell):
                cells.run(cell, names)
        self._checked = names
        self._rest = [cell for cell in self._code if not {"parameters", "checks"} & set(cells.tags(cell))]
        self._run = _Run(self._rest, dict(names))

    def _show(self, name: str, *arguments: Any) -> Any:
        run, tag = self._run, f"study:{name}"
        takes = [each for cell in self._rest for each in cells.tags(cell) if each.startswith("study-argument:")]
        if arguments and takes:  # run afresh, since the rule may have been edited
            code = [cell for cell in self._rest if takes[0] not in cells.tags(cell)]
            run = _Run(code, self._checked | {takes[0].partition(":")[2]: arguments[0]})
        elif arguments:
            tag += f"({arguments[0]})"
        if not any(tag in cells.tags(cell) for cell in run.code):
            raise MeleeError(f"This study has no {tag.removeprefix('study:')}.")
        shown = run.through(tag)
        return shown[0] if len(shown) == 1 and isinstance(shown[0], blocks.Block) else blocks.stack(*shown)

    def _value(self, tag: str) -> Any:
        self._run.through(tag)
        return self._run.values[tag]


def _member(name: str, tag: str) -> Any:
    if "=" in tag:
        return property(lambda study: study._value(tag))
    return lambda study, *arguments, **named: study._show(name, *arguments, *named.values())


@cache
def _study(name: str) -> type:
    words = re.findall("[A-Z][a-z]+", name)
    path = folders.SHIPPED / "notebooks" / f"{'-'.join(words).lower()}.ipynb"
    document = json.loads(path.read_text(encoding="utf-8"))
    code = cells.code_cells(document)
    defaults = {key: value for key, value in cells.defaults(document).items() if key[0] != "_"} | _DEFAULTS[name]
    parameters = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=each) for key, each in defaults.items()
    ]
    tagged = (re.match(r"study:(\w+).*", tag) for cell in code for tag in cells.tags(cell))
    members = {found[1]: _member(found[1], found[0]) for found in tagged if found}
    if "show" in members:  # widgets, which Jupyter shows by calling this
        members["_ipython_display_"] = members["show"]
    own = {"_code": code, "_defaults": defaults, "__signature__": inspect.Signature(parameters)}
    return type(name, (_Study,), own | members)


def __getattr__(name: str) -> Any:
    if name not in _DEFAULTS:
        raise AttributeError(unknown("study", name, _DEFAULTS))
    return _study(name)


def __dir__() -> list[str]:
    return __all__
