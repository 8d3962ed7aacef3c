"""Whether a page would come out as it is. When in doubt, it would not."""

import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any

import melee
from melee.model import folders, house_files
from melee.model.output import MADE_FROM
from melee.model.sources import Sources, content
from melee.publish import links
from melee.publish.pages import Page
from melee.publish.plan import Run

FORMAT = 2
_SHOWN_METADATA = ("tags", "alt", "raw_mimetype", "format")


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


class Record:
    """What the pages in a folder were made from."""

    def __init__(self, out: Path) -> None:
        self._plan = plan = folders.own_plan()
        libraries = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
        package = sorted(path for path in Path(melee.__file__).parent.rglob("[!.]*.*") if path.suffix != ".pyc")
        rules = [(path.name, content(path)) for path in (house_files.named_by(plan) if plan else [])]
        self.code = _digest(sys.version, libraries, list(map(content, package)), rules)
        """A digest of the installation and the house rules, which go into every page."""
        try:
            stored = json.loads((out / MADE_FROM).read_bytes())
            self._pages = dict(stored["pages"]) if stored["format"] == FORMAT else {}
        except (OSError, ValueError, LookupError, TypeError):
            self._pages = {}

    def recipe(self, run: Run, command: object) -> str:
        """A digest of all that is known to go into a page before its notebook runs."""
        cells = [
            (cell.cell_type, cell.source, cell.get("attachments"), *map(cell.metadata.get, _SHOWN_METADATA))
            for cell in run.notebook.document.cells
        ]
        styles = [content(folder / "matplotlibrc") for folder in (run.notebook.folder, *_style_folders())]
        return _digest(self.code, cells, run.parameters, command, styles)

    def is_fresh(self, file: str, html: str, recipe: str) -> bool:
        match self._pages.get(file):
            case {"page": page, "recipe": made_from, "sources": {"read": dict(), "looked_for": dict()} as stored}:
                same_page = made_from == recipe and page == _digest(links.unjoined(html))
                return same_page and not Sources.from_json(stored).changed
        return False

    def warnings(self, file: str) -> list[str]:
        """What was said when a fresh page was made, which still holds."""
        return self._pages[file].get("warnings", [])

    def note(self, file: str, page: Page, recipe: str) -> None:
        """Remember a page that has just been made."""
        self._pages.pop(file, None)
        used, top = page.sources, (folders.home() or Path.cwd()).absolute()
        # A change to the plan matters only through the parameters and the house rules, which are in the recipe.
        used.read = {path: was for path, was in used.read.items() if path != (self._plan and self._plan.absolute())}
        # Libraries look for their settings all over the computer.
        used.looked_for = {path: was for path, was in used.looked_for.items() if path.is_relative_to(top)}
        if used.complete:
            self._pages[file] = {
                "page": _digest(links.unjoined(page.html)),
                "recipe": recipe,
                "sources": used.as_json(),
                "warnings": page.warnings,
            }

    def as_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT, "pages": self._pages}, indent=1, sort_keys=True).encode()


def _style_folders() -> list[Path]:
    """Where matplotlib looks for a user's own settings."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    named = [Path(os.environ[name]) for name in ("MPLCONFIGDIR", "MATPLOTLIBRC") if name in os.environ]
    return [config / "matplotlib", Path.home() / ".matplotlib", *named]
