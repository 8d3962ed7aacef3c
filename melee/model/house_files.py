"""The `.py` files of house rules that a plan names. They are run again whenever a file that they use has changed."""

import importlib
import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

from melee.engine.errors import cause_of
from melee.model import files, folders, registry
from melee.model.sources import Sources


class _Loaded:
    """The files that have been run, with all that they have used."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths, self.sources, self.ready = paths, Sources(), False
        self.folders = list(dict.fromkeys(str(path.parent) for path in paths if str(path.parent) not in sys.path))
        """Added to Python's path, so that a file can import the helpers beside it."""
        self.imported = set(sys.modules)
        """The modules that were there before."""


_loaded = _Loaded([])


@lru_cache(maxsize=8)
def _names(plan: Path, content: bytes) -> list[str]:
    """`content` is there so that an edited plan is read again."""
    named = (value for name, value in files.read_toml(plan).items() if files.spelt(name) == "house_rules")
    names: Any = next(named, [])
    names = [names] if isinstance(names, str) else names
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise files.cannot_read(plan, 'Write the house rules like house_rules = ["house_rules.py"].')
    return names


def named_by(plan: Path) -> list[Path]:
    """A path is from the plan's folder, the folder above it, or here. A folder stands for the Python files in it."""
    names, places = _names(plan, files.read_bytes(plan)), (plan.parent, plan.parent.parent, Path())
    found = []
    for name in names:
        path = next((place / name for place in places if (place / name).exists()), Path(name))
        found += sorted(path.glob("[!._]*.py")) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def refresh() -> None:
    """Bring the rules from files up to date. Those written in a notebook's cells stay."""
    global _loaded
    plan = folders.own_plan()
    paths = [path.resolve() for path in named_by(plan)] if plan else []
    if paths == _loaded.paths and not (_loaded.ready and _loaded.sources.changed):
        return
    forget()
    _loaded = _Loaded(paths)  # first, because a file may itself look a ruleset up
    sys.path += _loaded.folders
    registry.files_in_use = set(map(str, paths))
    importlib.invalidate_caches()
    try:
        with in_use():
            for number, path in enumerate(sorted(named_by(plan) if plan else [], key=_games_first)):
                _run(path, f"house_files_{number}")
    except BaseException:
        forget()
        raise
    _loaded.ready = True


def _games_first(path: Path) -> bool:
    """A game must be declared before its rulesets, whatever their files are called."""
    return "@steps.game(" not in files.read_text(path)


@contextmanager
def in_use() -> Iterator[None]:
    """Note what the files' code reads and imports, as it is loaded or as it fights."""
    if not _loaded.paths:
        yield
        return
    # Python's cache of a helper goes by the second in which it was saved, and could hide an edit.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with _loaded.sources.watching():
            yield
    finally:
        sys.dont_write_bytecode = before


def forget() -> None:
    global _loaded
    registry.forget_house_rules(only_from_files=True)
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and Path(file) in _loaded.sources.read and name != "__main__":
            del sys.modules[name]
    sys.path[:] = [folder for folder in sys.path if folder not in _loaded.folders]
    _loaded = _Loaded([])


def _run(path: Path, spare_name: str) -> None:
    """It runs under its own name where that is free, so that another file can import it and not run it again."""
    text, whole = files.read_text(path), str(path.resolve())
    if getattr(sys.modules.get(path.stem), "__file__", None) == whole and path.stem not in _loaded.imported:
        return
    is_free = (
        path.stem.isidentifier()
        and path.stem not in sys.modules
        and getattr(find_spec(path.stem), "origin", None) == whole
    )
    name = path.stem if is_free else spare_name
    spec = ModuleSpec(name, SourceFileLoader(name, str(path)), origin=str(path.resolve()))
    module = sys.modules[name] = module_from_spec(spec)
    module.__file__ = spec.origin
    linecache.checkcache(str(path))
    try:
        exec(compile(text, str(path), "exec"), module.__dict__)
    except SyntaxError as error:
        raise files.cannot_read(path, f"line {error.lineno}: {error.msg}. Mend the Python there.") from None
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        raise files.cannot_read(path, f"line {lines[-1] if lines else 1}: {cause_of(error)}") from None
