"""The files that something was made from, to tell later whether it is out of date."""

import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from pathlib import Path
from typing import Any

from melee.model import folders

_FOLDERS = (*map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")), *site.getsitepackages())
INSTALLED = (
    *(f"{folder}{os.sep}" for folder in (*_FOLDERS, Path(__file__).parent.parent) if folder != sys.prefix),
    *("/dev/", "/proc/", "/sys/"),
)
_OUT_OF_SIGHT = {"subprocess.Popen", "os.system", "os.forkpty", "socket.getaddrinfo", "sqlite3.connect"}
"""Python's audit events for reading what we can't follow: another program's output, the network or a database."""
_PROBES = ((os, "stat"), (os.path, "exists"), (os.path, "isfile"), (os.path, "isdir"))
"""The ways to ask whether a file is there. They have no audit event, so they are wrapped while anything watches."""
_watching: list["Sources"] = []


def content(path: Path) -> str:
    """A digest of a file's content, or of the names in a folder."""
    try:
        if path.is_dir():
            names = sorted(each.name for each in path.iterdir() if not each.name.startswith((".", "__")))
            return hashlib.sha256(repr(names).encode()).hexdigest()[:32]
        if not path.is_file():
            return "absent"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except (OSError, ValueError):
        return "unreadable"


class Sources:
    """A user's files, as they were when they were first used."""

    def __init__(self) -> None:
        self.read: dict[Path, str] = {}
        """The `content` of each file or folder that was read."""
        self.looked_for: dict[Path, bool] = {}
        """Whether each path that was only asked after was there."""
        self.complete = True
        """False if something was read that is no file."""

    @property
    def changed(self) -> bool:
        edited = (content(path) != was for path, was in self.read.items())
        return any(edited) or any(os.path.exists(path) != was for path, was in self.looked_for.items())  # noqa: PTH110

    def as_json(self) -> dict[str, Any]:
        return {"read": _by_name(self.read), "looked_for": _by_name(self.looked_for), "complete": self.complete}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Sources":
        found, top = cls(), _top()
        found.read = {top / Path(name).expanduser(): was for name, was in stored["read"].items()}
        found.looked_for = {top / Path(name).expanduser(): was for name, was in stored["looked_for"].items()}
        found.complete = stored.get("complete", False)
        return found

    def start(self) -> None:
        """From now on, note each file that is opened, imported or looked for."""
        _listen()
        if not _watching:
            for module, name in _PROBES:
                setattr(module, name, _noting(getattr(module, name)))
        _watching.append(self)

    def stop(self) -> None:
        _watching.remove(self)
        if not _watching:
            for module, name in _PROBES:
                setattr(module, name, getattr(module, name).__wrapped__)

    @contextmanager
    def watching(self) -> Iterator["Sources"]:
        self.start()
        try:
            yield self
        finally:
            self.stop()


def _top() -> Path:
    return (folders.home() or Path.cwd()).absolute()


def _by_name(states: dict[Path, Any]) -> dict[str, Any]:
    """Without the user's name, since a site's record may be uploaded with its pages."""
    top = _top()

    def name(path: Path) -> str:
        if path.is_relative_to(top):
            return f"./{path.relative_to(top).as_posix()}"
        return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)

    return {name(path): state for path, state in states.items()}


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watching:
        return
    if event in _OUT_OF_SIGHT:
        for sources in _watching:
            sources.complete = False
    elif event == "exec" and sys._getframe(1).f_code.co_filename.startswith("<frozen importlib"):
        _note(getattr(arguments[0], "co_filename", None), read=True)  # Python may have read the module from its cache
    elif event in ("open", "os.listdir", "os.scandir"):
        only_writes = event == "open" and arguments[2] & os.O_WRONLY
        by_an_import = sys._getframe(1).f_code.co_filename.startswith(("<frozen importlib", "<frozen zipimport"))
        if not (only_writes or by_an_import):
            _note(arguments[0] or ".", read=True)


def _noting(probe: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(probe)
    def noted(path: Any, **settings: Any) -> Any:
        _note(path, read=False)
        return probe(path, **settings)

    return noted


def _note(name: object, read: bool) -> None:
    if not (_watching and isinstance(name, str | bytes | os.PathLike)):
        return
    whole = os.path.abspath(os.fsdecode(name))  # noqa: PTH100
    if f"{whole}{os.sep}".startswith(INSTALLED):
        return
    path, watchers = Path(whole), _watching[:]
    _watching.clear()  # our own look at the file is no use of it
    try:
        for sources in watchers:
            if read and path not in sources.read:
                sources.read[path] = content(path)
            elif not read and path not in sources.looked_for:
                sources.looked_for[path] = os.path.exists(path)  # noqa: PTH110
    finally:
        _watching.extend(watchers)
