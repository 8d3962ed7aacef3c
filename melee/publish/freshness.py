"""Whether a page would come out as it is. When in doubt, it would not."""

import hashlib
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import melee
from melee.publish import links
from melee.publish.pages import Page
from melee.publish.plan import Run
from melee.publish.workplace import Workplace
from melee.rosters import folders, house_files

FILE = ".made-from.json"
"""Beside the pages. For each, digests of the page, of its recipe and of each file that it read."""
FORMAT = 1
_SHOWN_METADATA = ("tags", "alt", "raw_mimetype", "format")


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _below(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("[!.]*") if path.is_file() and "__pycache__" not in path.parts)


class Record:
    """What the pages in a folder were made from."""

    def __init__(self, out: Path) -> None:
        self._out, self._began = out.absolute(), time.time()
        self._top = (folders.home() or Path.cwd()).absolute()
        self._plan = folders.own_plan()
        libraries = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
        package = list(map(self._state, _below(Path(melee.__file__).parent)))
        self._installation = _digest(sys.version, libraries, package)
        try:
            stored = json.loads((out / FILE).read_bytes())
            self._pages = dict(stored["pages"]) if stored["format"] == FORMAT else {}
        except (OSError, ValueError, LookupError, TypeError):
            self._pages = {}

    def recipe(self, run: Run, where: Workplace, command: object) -> str:
        """A digest of all that is known to go into a page before its notebook runs."""
        cells = [
            (cell.cell_type, cell.source, cell.get("attachments"), *map(cell.metadata.get, _SHOWN_METADATA))
            for cell in run.notebook.document.cells
        ]
        with where.entered():
            plan = folders.own_plan()
            rules = [(path.name, self._state(path)) for path in (house_files.named_by(plan) if plan else [])]
            data = folders.find("data")
            data_names = [path.relative_to(data).as_posix() for path in _below(data)]
        named = [(self._name(path), path.is_file() and self._state(path)) for path in where.named]
        styles = [self._state(folder / "matplotlibrc") for folder in (where.folder, *_style_folders())]
        return _digest(self._installation, cells, run.parameters, command, rules, data_names, named, styles)

    def is_fresh(self, file: str, html: str, recipe: str) -> bool:
        match self._pages.get(file):
            case {"page": page, "recipe": made_from, "read": dict(read), "warnings": list()}:
                same_files = (self._state(self._path(name)) == was for name, was in read.items())
                return made_from == recipe and page == _digest(links.unjoined(html)) and all(same_files)
        return False

    def warnings(self, file: str) -> list[str]:
        """What was said when a fresh page was made, which still holds."""
        return self._pages[file]["warnings"]

    def note(self, file: str, page: Page, recipe: str) -> None:
        """Remember a page that has just been made. One whose files changed meanwhile is forgotten."""
        self._pages.pop(file, None)
        if page.read is None:
            return
        # A change to the plan matters only through the parameters and the house rules, which are in the recipe.
        paths = {path for path in page.read if not (self._plan and path.resolve() == self._plan.resolve())}
        if any(path.is_file() and self._began < path.stat().st_mtime <= time.time() for path in paths):
            return
        self._pages[file] = {
            "page": _digest(links.unjoined(page.html)),
            "recipe": recipe,
            "read": {self._name(path): self._state(path) for path in paths},
            "warnings": page.warnings,
        }

    def as_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT, "pages": self._pages}, indent=1, sort_keys=True).encode()

    def _name(self, path: Path) -> str:
        """Without the user's name, since this file may be uploaded with the pages."""
        path = Path(os.path.normpath(path))
        if path.is_relative_to(self._top):
            return f"./{path.relative_to(self._top).as_posix()}"
        return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)

    def _path(self, name: str) -> Path:
        return Path.home() / name[2:] if name.startswith("~/") else self._top / name

    def _state(self, path: Path) -> str:
        """A digest of a file's content, or of the names in a folder."""
        try:
            if path.is_dir():
                entries = (each for each in path.absolute().iterdir() if each != self._out)
                return _digest(sorted(each.name for each in entries if not each.name.startswith((".", "__"))))
            if not path.is_file():
                return "absent"
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
        except OSError:
            return "unreadable"


def _style_folders() -> list[Path]:
    """Where matplotlib looks for a user's own settings."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    named = [Path(os.environ[name]) for name in ("MPLCONFIGDIR", "MATPLOTLIBRC") if name in os.environ]
    return [config / "matplotlib", Path.home() / ".matplotlib", *named]
