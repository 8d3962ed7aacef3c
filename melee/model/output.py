"""Writing files: only over our own, and so that a crash, a full disk or a file held open leaves the earlier whole."""

import contextlib
import errno
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from melee.engine import MeleeError

MADE_FROM = ".made-from.json"
"""Beside a site's pages. For each, digests of the page, of its recipe and of each file that it read."""
_OURS = {
    ".html": rb'<p>Made with melee-notebooks [0-9].*unofficial fan tool|<body><main><section class="sheet rule-card ',
    ".csv": rb"\A\xef\xbb\xbf(ruleset,(.*,)?edge,(.*,)?(no_reply|estimate)|.*,exact|side,label,outcome,expected)\n",
    ".png": rb"(?s)\A\x89PNG.{33}tEXtSoftware\0melee-notebooks.{8}PLTE",
    ".css": rb"\A/\* Shows the links between the pages\.",
}
"""How each kind of file that we can make again is known, in every release. A spreadsheet that saves one of our tables
changes its line ends, and an editor a picture's header, and it is then the user's.
So is any rule or log, which is there to be edited."""


def check_replaceable(path: Path, content: bytes | None = None) -> None:
    """Refuse a path that holds a file of the user's, unless that has this very content."""
    try:
        if not path.is_file() or path.name == MADE_FROM:
            return
        held, mark = path.read_bytes(), _OURS.get(path.suffix.casefold())
    except OSError as error:
        raise _cannot_write(path, error) from None
    if held != content and not (mark and re.search(mark, held)):
        raise MeleeError(
            f"{path} is there already, and may hold your own work, so nothing was written. Choose another name or "
            "folder, or move that file."
        )


def _cannot_write(path: Path, error: OSError) -> MeleeError:
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    advice = "Free some space" if full else "Close any program that has it open, or choose another place"
    return MeleeError(f"Cannot write {path}: {error.strerror}. {advice}.")


@contextlib.contextmanager
def _aside(folder: Path) -> Iterator[Path]:
    """A folder to work in. On Windows, `tempfile` would try name after name for ever in a folder that is locked."""
    aside = folder / f".writing-{secrets.token_hex(8)}"
    aside.mkdir(parents=True)
    try:
        yield aside
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def check_writable(folder: Path) -> None:
    write_all(folder, {})


def write(path: str | os.PathLike[str], content: bytes) -> None:
    file = Path(path).expanduser()
    write_all(file.parent, {file.name: content})


def write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write every file aside first, and only then move each into place. If one won't go, the others come back."""
    for name, content in files.items():
        check_replaceable(folder / name, content)
    target = folder
    try:
        with _aside(folder) as aside, contextlib.ExitStack() as undo:
            for number, (name, content) in enumerate(files.items()):
                target = folder / name
                if target.is_dir():
                    raise IsADirectoryError(errno.EISDIR, "It is a folder")
                if target.exists():
                    shutil.copy2(target, aside / f"old-{number}")
                with (aside / f"new-{number}").open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            for number, name in enumerate(files):
                target = folder / name
                (aside / f"new-{number}").replace(target)
                undo.callback(_put_back, aside / f"old-{number}", target)
            undo.pop_all()
    except OSError as error:
        raise _cannot_write(target, error) from None


def _put_back(old: Path, target: Path) -> None:
    if old.exists():
        old.replace(target)
    else:
        target.unlink()
