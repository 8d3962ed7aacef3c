"""Writing files so that a crash, a full disk or a file held open leaves the earlier ones whole."""

import contextlib
import errno
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from melee.engine import MeleeError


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


def write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write every file aside first, and only then move each into place. If one won't go, the others come back."""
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
