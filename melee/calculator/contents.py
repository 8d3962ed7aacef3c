"""The files that the page carries for its Python: libraries, this package, and the designer's rules."""

import ast
import io
import sys
import zipfile
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from melee.engine import MeleeError
from melee.model import files, folders, house_files, registry
from melee.model.sources import Sources, content
from melee.rosters.load import load_fighters

Files = dict[str, bytes]
_PACKAGE = Path(__file__).parent.parent
_NEVER_RUN = {"tests", "f2py", "testing", "_pyinstaller", "include", "_examples"}


def libraries(wheels: Iterable[bytes]) -> Files:
    """What runs, and the licences."""
    found = {}
    for wheel in wheels:
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            for name in archive.namelist():
                runs = name.endswith((".py", ".so")) and not _NEVER_RUN.intersection(name.split("/"))
                if runs or (".dist-info/" in name and "licen" in name.casefold() and not name.endswith("/")):
                    found[name] = archive.read(name)
    return found


class Folder(NamedTuple):
    """What the page carries of the designer's folder and of the shipped data."""

    files: dict[str, Path]
    """By their places in the page."""
    rules: list[str]
    """The rule files among them, as the page's plan names them."""
    left_out: list[str]
    """A sentence on each rule file that can't run there."""
    sources: Sources


def package() -> Files:
    own = {path.relative_to(_PACKAGE): path for path in (*_PACKAGE.rglob("*.py"), *_PACKAGE.rglob("*.csv"))}
    return {f"melee/{name.as_posix()}": own[name].read_bytes() for name in sorted(own) if "_shipped" not in name.parts}


def folder(importable: Collection[str]) -> Folder:
    """The plan's rule files, the helpers that they import, and the files that each game's roster is read from."""
    plan, found = folders.own_plan(), Folder({}, [], [], Sources())
    rules = [path.resolve() for path in house_files.named_by(plan)] if plan else []
    places = {beside: f"folder/rules/{number}" for number, beside in enumerate({path.parent: 0 for path in rules})}
    for path in rules:
        helpers, libraries = _needs(path, list(places))
        if lacking := sorted(libraries - {*importable, *sys.stdlib_module_names}):
            found.left_out.append(
                f"{path.name} is left out: it needs {' and '.join(lacking)}, which this page can't run."
            )
        else:
            found.files.update({f"{places[each.parent]}/{each.name}": each for each in (path, *helpers)})
            found.rules.append(f"{places[path.parent]}/{path.name}".removeprefix("folder/"))
    for game in registry.games():
        places[folders.find("data", game).resolve()] = f"folder/data/{game}"
        places[(folders.SHIPPED / "data" / game).resolve()] = f"site/melee/_shipped/data/{game}"
        with suppress(MeleeError):  # the page says that this game is left out
            for path in map(Path.resolve, load_fighters(game).files):
                if path.parent in places:
                    found.files[f"{places[path.parent]}/{path.name}"] = path
    found.sources.read.update({path: content(path) for path in found.files.values()})
    return found


def _needs(path: Path, beside: list[Path]) -> tuple[list[Path], set[str]]:
    """The helpers that a file imports, itself or through them, and the libraries that they all load."""
    waiting, libraries = [path], set()
    for file in waiting:
        tree = ast.parse(files.read_text(file))
        for statement in ast.walk(tree):
            for name in _imported(statement):
                helper = next((each / f"{name}.py" for each in beside if (each / f"{name}.py").is_file()), None)
                if helper and helper not in waiting:
                    waiting.append(helper)
                elif not helper and statement in tree.body:  # what a function imports fails only its own fights
                    libraries.add(name)
    return waiting[1:], libraries


def _imported(statement: ast.AST) -> list[str]:
    if isinstance(statement, ast.Import):
        return [each.name.partition(".")[0] for each in statement.names]
    return [(statement.module or "").partition(".")[0]] if isinstance(statement, ast.ImportFrom) else []
