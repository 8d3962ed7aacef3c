"""Finding notebooks, and checking parameters against them before any kernel starts."""

import ast
import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from melee.engine.errors import MeleeError, about, unknown
from melee.model import files, folders
from melee.model.cells import key
from melee.publish import cells, values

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
        """What follows the colon in its cells' tags, such as `for:player`, `game:space-hulk` and `next:charge`."""
        parts = (tag.partition(":") for cell in self.document.cells for tag in cells.tags(cell))
        return [value.strip() for name, _, value in parts if key(name) == kind and value.strip()]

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
        """Run its cells tagged `checks`, which refuse a bad value."""
        with folders.working_in(self.folder):
            cells.check(self.document, given)
