"""Finding notebooks, and checking parameters against them before any kernel starts."""

import ast
import contextlib
import inspect
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from melee.engine.errors import MeleeError, about, unknown
from melee.games.cells import Whole, YesNo, key
from melee.present import cells, parameters
from melee.rosters import files, folders


def available() -> dict[str, Path]:
    """The shipped notebooks by name, with the designer's own in their place and beside them."""
    places = (folders.SHIPPED / "notebooks", folders.find("notebooks"))
    return {path.stem: path for place in places for path in sorted(place.glob("*.ipynb"))}


def find(name: str) -> "Notebook":
    """By its name, or by the path of its file."""
    if name.casefold().endswith(".ipynb") and folders.locate(name).is_file():
        return Notebook(folders.locate(name))
    known = available()
    for stem, path in known.items():
        if key(stem) == key(name).removesuffix(".ipynb"):
            return Notebook(path)
    raise MeleeError(unknown("notebook", name, known))


def _statements(cell: Any) -> list[ast.stmt]:
    code = "\n".join(line for line in cell.source.splitlines() if not line.startswith(("%", "!")))
    try:
        return ast.parse(code).body if cell.cell_type == "code" else []
    except SyntaxError:  # the kernel will say where
        return []


@dataclass(frozen=True)
class Notebook:
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def document(self) -> Any:
        try:
            return nbformat.reads(self.path.read_text(encoding="utf-8-sig"), as_version=4)
        except Exception:  # nbformat has no one error for a damaged file
            raise files.cannot_read(self.path, "It is not a notebook. Save it again from JupyterLab.") from None

    @cached_property
    def question(self) -> str:
        """Its first heading."""
        texts = (cell.source for cell in self.document.cells if cell.cell_type == "markdown")
        return next((line[2:].strip() for text in texts for line in text.splitlines() if line[:2] == "# "), self.name)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """What the cell tagged `parameters` sets. A value that is worked out, not typed, is `...`."""
        found = {}
        for cell in [cell for cell in self.document.cells if "parameters" in cell.metadata.get("tags", ())][:1]:
            for line in _statements(cell):
                if isinstance(line, ast.Assign | ast.AnnAssign) and line.value:
                    for target in line.targets if isinstance(line, ast.Assign) else [line.target]:
                        if isinstance(target, ast.Name):
                            found[target.id] = ...
                            with contextlib.suppress(ValueError):
                                found[target.id] = ast.literal_eval(line.value)
        return found

    def parameter(self, typed: str) -> str | None:
        """The name of one of its parameters, however that is typed."""
        loose = (name for name in self.defaults if key(name) == key(typed).replace("-", "_"))
        return typed if typed in self.defaults else next(loose, None)

    def read(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Parameters by their right names, each of the type of its default."""
        found = {}
        for typed, value in given.items():
            name = self.parameter(typed)
            if name is None:
                raise MeleeError(unknown("parameter", typed, self.defaults))
            with about(name):
                found[name] = (
                    value if name == "exchanges" and key(value) == "finish" else _like(self.defaults[name], value)
                )
        return found

    def check(self, given: Mapping[str, Any]) -> None:
        """Run its cells tagged `checks`, and set up the studies that it calls. They refuse a bad value."""
        from melee import studies

        cells.check(self.document, given)
        values = {name: value for name, value in {**self.defaults, **given}.items() if value is not ...}
        for name, keywords in self._studies():
            if name in studies.__all__ and set(keywords.values()) <= set(values):
                study, arguments = getattr(studies, name), {word: values[each] for word, each in keywords.items()}
                if set(arguments) <= set(inspect.signature(study).parameters):
                    study(**arguments)

    def _studies(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each `x = studies.Name(a=a, ...)` before any other code, which might define a rule or change a value."""
        for cell in self.document.cells:
            for line in [] if "parameters" in cell.metadata.get("tags", ()) else _statements(cell):
                match line:
                    case ast.Import() | ast.ImportFrom():
                        pass
                    case ast.Assign(value=ast.Call(ast.Attribute(ast.Name("studies"), name), [], keywords)):
                        yield name, {each.arg or "**": getattr(each.value, "id", "") for each in keywords}
                    case _:
                        return


def _guess(value: Any) -> Any:
    """Text as the number, truth value, list or table that it spells, if it spells one."""
    try:
        found = tomllib.loads(f"x = {value}")["x"] if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value
    return found if isinstance(found, int | float | str | list | dict) else value


def _like(default: Any, value: Any) -> Any:
    if isinstance(default, bool):
        return YesNo().read(value)
    if isinstance(default, int):
        return Whole(-(2**32), 2**32).read(value)
    if isinstance(default, str):
        if isinstance(value, list | dict):
            raise MeleeError(f"it takes one value, not {len(value)}. To make a page for each, use a grid in the plan.")
        return str(value)
    found = _guess(value)
    if isinstance(default, list | tuple):
        if isinstance(found, list | dict) or not isinstance(value, str):
            return found if isinstance(found, list) else [found]
        return [_guess(item) for item in parameters.split_values(value.removeprefix("[").removesuffix("]"))]
    if isinstance(default, dict) and isinstance(found, str) and found.casefold().endswith(".toml"):
        return found
    if isinstance(default, dict) and isinstance(found, str):
        pairs = parameters.settings(parameters.split_values(found), "a=1,b=2")
        return {name: _guess(each) for name, each in pairs.items()}
    if isinstance(default, dict) and not isinstance(found, dict):
        raise MeleeError(f'"{value}" is not allowed. Type names and values, like a=1,b=2.')
    if isinstance(default, float) and (isinstance(found, bool) or not isinstance(found, int | float)):
        raise MeleeError(f'"{value}" is not allowed. Type a number, such as {default}.')
    return found
