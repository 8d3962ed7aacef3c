"""The files that the page carries for its Python: libraries, this package, and the designer's rules."""

import ast
import io
import json
import sys
import zipfile
from collections.abc import Collection, Iterable
from pathlib import Path

from melee.games import registry
from melee.rosters import files, folders, house_files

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


def package() -> Files:
    own = {path.relative_to(_PACKAGE): path for path in (*_PACKAGE.rglob("*.py"), *_PACKAGE.rglob("*.csv"))}
    found = {f"melee/{name.as_posix()}": path for name, path in own.items() if "_shipped" not in name.parts}
    found |= {f"melee/_shipped/{path.relative_to(folders.SHIPPED).as_posix()}": path for path in _shipped_data()}
    return {name: path.read_bytes() for name, path in sorted(found.items())}


def _shipped_data() -> list[Path]:
    return list(folders.SHIPPED.glob("data/*/*.*"))


def folder(importable: Collection[str]) -> tuple[Files, list[str]]:
    """A folder with only the plan's rule files and each game's own roster, and a sentence on each file left out."""
    plan, found, left_out, kept = folders.own_plan(), {}, [], []
    for number, path in enumerate(house_files.named_by(plan) if plan else []):
        if lacking := sorted(_imports(path) - {*importable, *sys.stdlib_module_names}):
            left_out.append(f"{path.name} is left out: it needs {' and '.join(lacking)}, which this page can't run.")
            continue
        kept.append(f"rules/{number}/{path.name}")
        for each in (path, path.with_suffix(".csv")):
            if each.is_file():
                found[f"rules/{number}/{each.name}"] = each.read_bytes()
    tables = {"fighters", "weapons", *(path.stem for path in _shipped_data())}
    for game in registry.games():
        for path in sorted(folders.find("data", game).glob("*.*")):
            if path.name.casefold().partition(".")[0] in tables:
                found[f"data/{game}/{path.name}"] = path.read_bytes()
    found[folders.PLAN.as_posix()] = f"house_rules = {json.dumps(kept, ensure_ascii=False)}\n".encode()
    return found, left_out


def _imports(path: Path) -> set[str]:
    """The libraries that a file imports as it loads. What a function imports fails only that function's fights."""
    found = set()
    for statement in ast.parse(files.read_text(path)).body:
        if isinstance(statement, ast.Import):
            found |= {each.name for each in statement.names}
        elif isinstance(statement, ast.ImportFrom):
            found.add(statement.module or "")
    return {name.partition(".")[0] for name in found}
