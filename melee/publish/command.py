"""The command at a page's foot, which makes that page again and names no folder of the maker's computer."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

from melee.model import folders
from melee.publish import notebooks, values
from melee.publish.plan import Run

_ELSEWHERE = "pages"
"""Stands for an `--out` that is outside the designer's folder."""


class Command(NamedTuple):
    line: str
    for_windows: str
    """The same for the Command Prompt, if that needs other quotes."""
    needs: list[str]
    """Files that were outside the designer's folder, and so are named without their place."""
    was_elsewhere: bool
    """Whether the page itself was written outside that folder."""


@dataclass(frozen=True)
class Request:
    """What `melee report` was asked for."""

    planned: Sequence[str]
    """The plan's pages, in its order."""
    plan: Path | None
    out: Path
    overrides: Mapping[str, str]

    def command(self, run: Run) -> Command:
        """To be typed at the top of the designer's folder."""
        needs: list[str] = []
        if run.name in self.planned:
            words = [run.name]
        elif run.notebook.path in notebooks.available().values():
            words = [run.notebook.name]
        else:
            words = [shareable(str(run.notebook.path), needs)]
        if self.plan:
            words += ["--plan", shareable(str(self.plan.absolute()), needs)]
        for name in filter(None, map(run.notebook.parameter, self.overrides)):
            words += ["-p", f"{name}={values.as_text(shareable(run.parameters[name], needs))}"]
        out = _from_the_top(self.out)
        if out != folders.PLAN.parent.as_posix():
            words += ["--out", out or _ELSEWHERE]
        line, for_windows = (
            " ".join(["melee", "report", *map(quoted, words)]) for quoted in (_for_any_shell, _for_cmd)
        )
        return Command(line, "" if for_windows == line else for_windows, needs, out is None)


def _from_the_top(path: Path) -> str | None:
    """None for a path outside the designer's folder."""
    top, whole = (folders.home() or Path.cwd()).absolute(), Path(os.path.normpath(path.expanduser().absolute()))
    if top == Path(top.anchor) or not whole.is_relative_to(top):
        return None
    return whole.relative_to(top).as_posix()


def shareable(value: Any, cut: list[str]) -> Any:
    """With each path starting at the top of the designer's folder. One outside is cut short, and added to `cut`."""
    if isinstance(value, dict):
        return {name: shareable(each, cut) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [shareable(each, cut) for each in value]
    if not isinstance(value, str):
        return value
    whole = PurePosixPath(value).is_absolute() or PureWindowsPath(value).is_absolute()
    if not (whole or (re.search(r"[./\\]", value) and os.path.exists(os.path.expanduser(value)))):  # noqa: PTH110, PTH111
        return value
    of_another_system = whole and not Path(value).is_absolute()
    within = None if of_another_system else _from_the_top(Path(value))
    if within is None:
        cut.append(PureWindowsPath(value).name)
    return within or cut[-1]


_BARE = re.compile(r"[\w=.+/-]+")


def _for_any_shell(word: str) -> str:
    """Double quotes work in every shell, where they are safe. Where they are not, this is for all but Windows'."""
    if _BARE.fullmatch(word):
        return word
    return shlex.quote(word) if set(word) & set('$"`\\!') else f'"{word}"'


def _for_cmd(word: str) -> str:
    if _BARE.fullmatch(word):
        return word
    doubled = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{doubled}"'
