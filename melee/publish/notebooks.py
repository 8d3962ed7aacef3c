"""Finding notebooks, and checking parameters against them before any kernel starts."""

import ast
import contextlib
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from melee.engine.errors import MeleeError, about, unknown
from melee.games.cells import key
from melee.present import cells
from melee.publish import values
from melee.rosters import files, folders

SHIPPED = folders.SHIPPED / "notebooks"


def in_folder(folder: Path) -> list[Path]:
    """Without hidden files, such as the `._charge.ipynb` that macOS leaves on a memory stick."""
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.casefold() == ".ipynb")


def available() -> dict[str, Path]:
    """The shipped notebooks by name, with the designer's own in their place and beside them."""
    found = {path.stem: path for path in in_folder(SHIPPED)}
    shipped = {key(name): name for name in found}
    own = {path.stem: path for path in in_folder(folders.find("notebooks"))}
    for stem, path in own.items():
        name = shipped.get(key(stem), stem)  # Claims.ipynb takes the place of claims.ipynb, unless both are there
        found[stem if name in own else name] = path
    return found


def find(name: str) -> "Notebook":
    """By its name, or by the path of its file."""
    if name.casefold().endswith(".ipynb") and folders.locate(name).is_file():
        return Notebook(folders.locate(name).absolute())
    known = available()
    for stem in sorted(known, key=lambda stem: stem != name):
        if key(stem) == key(name).removesuffix(".ipynb"):
            return Notebook(known[stem], stem)
    raise MeleeError(unknown("notebook", name, known))


def statements(cell: Any) -> list[ast.stmt]:
    try:
        return ast.parse(cells.source(cell)).body if cell.cell_type == "code" else []
    except SyntaxError:  # the kernel will say where
        return []


@dataclass(frozen=True)
class Notebook:
    path: Path
    listed_as: str = ""

    @property
    def name(self) -> str:
        return self.listed_as or self.path.stem

    @property
    def folder(self) -> Path:
        """Where it runs: beside its file, as in JupyterLab. A shipped one runs as if it were here."""
        beside = self.path.parent.resolve()
        return Path.cwd() if beside == SHIPPED else beside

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
        for cell in [cell for cell in self.document.cells if "parameters" in cells.tags(cell)][:1]:
            for line in statements(cell):
                if isinstance(line, ast.Assign | ast.AnnAssign) and line.value:
                    for target in line.targets if isinstance(line, ast.Assign) else [line.target]:
                        if isinstance(target, ast.Name):
                            found[target.id] = ...
                            with contextlib.suppress(ValueError):
                                found[target.id] = ast.literal_eval(line.value)
        return found

    def tagged(self, kind: str) -> list[str]:
        """What follows the colon in its cells' tags, such as `for:player`, `game:space-hulk` and `next:charge`.

        A notebook with none of a kind has those of the shipped one that it replaces.
        """
        parts = (tag.partition(":") for cell in self.document.cells for tag in cells.tags(cell))
        found = [value.strip() for name, _, value in parts if key(name) == kind and value.strip()]
        shipped = SHIPPED / f"{self.name}.ipynb"
        if not found and shipped != self.path and shipped.is_file():
            return Notebook(shipped).tagged(kind)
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
                to_the_finish = name in ("exchanges", "rounds") and key(value) == "finish"
                found[name] = value if to_the_finish else values.like(self.defaults[name], value)
        return found

    def check(self, given: Mapping[str, Any]) -> None:
        """Run its cells tagged `checks`, and set up any study that it calls. These refuse a bad value."""
        from melee import studies

        with folders.working_in(self.folder):
            cells.check(self.document, given)
        known = {name: value for name, value in {**self.defaults, **given}.items() if value is not ...}
        for name, keywords in self._studies():
            if name in studies.__all__ and set(keywords.values()) <= set(known):
                study, arguments = getattr(studies, name), {word: known[each] for word, each in keywords.items()}
                if set(arguments) <= set(inspect.signature(study).parameters):
                    study(**arguments)

    def _studies(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each `x = studies.Name(a=a, ...)` before any other code, which might define a rule or change a value."""
        for cell in self.document.cells:
            for line in [] if "parameters" in cells.tags(cell) else statements(cell):
                match line:
                    case ast.Import() | ast.ImportFrom():
                        pass
                    case ast.Assign(value=ast.Call(ast.Attribute(ast.Name("studies"), name), [], keywords)):
                        yield name, {each.arg or "**": getattr(each.value, "id", "") for each in keywords}
                    case _:
                        return
