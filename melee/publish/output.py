"""Writing files so that a crash or a full disk leaves the earlier ones whole."""

import errno
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from melee.engine import MeleeError


def cannot_write(path: Path, error: OSError) -> MeleeError:
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    advice = "Free some space" if full else "Close any program that has it open, or choose another place"
    return MeleeError(f"Cannot write {path}: {error.strerror}. {advice}.")


def write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write every file aside first, and only then move each into place."""
    target = folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as aside:
            for name, content in files.items():
                target = folder / name
                if target.is_dir():
                    raise IsADirectoryError(errno.EISDIR, "It is a folder")
                with Path(aside, name).open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            for name in files:
                target = folder / name
                Path(aside, name).replace(target)
    except OSError as error:
        raise cannot_write(target, error) from None
