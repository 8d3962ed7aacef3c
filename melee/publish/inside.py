"""What runs inside a page's kernel, before the notebook's first cell and after its last."""

import gc
import os
import site
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import JSON

import melee
from melee.analysis import batch

_INSTALLED = tuple(
    f"{folder}{os.sep}"
    for folder in (
        *map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        Path(melee.__file__).parent,
    )
    if folder != sys.prefix
)
_SYSTEM = ("/dev/", "/proc/", "/sys/")
_OUT_OF_SIGHT = {"subprocess.Popen", "os.system", "os.forkpty", "socket.getaddrinfo", "sqlite3.connect"}
"""Python's audit events for reading what we can't follow: another program's output, the network or a database."""


class Watch:
    """Notes the files that the notebook reads, and each new value that one of its parameters takes."""

    def __init__(self, parameters: Sequence[str], imports_from: Sequence[str]) -> None:
        self.shell: Any = get_ipython()
        self.values: dict[str, list[tuple[int, Any]]] = {name: [] for name in parameters}
        self.read: set[str] = set()
        self.saw_everything = True
        sys.path += imports_from
        gc.set_threshold(50_000)  # at Python's own 700, a twelfth of a scorecard's time goes on looking for garbage
        self.shell.events.register("post_run_cell", self._after_a_cell)
        for module in ("pandas", "pandas.core.frame"):  # by name, so that a notebook without tables needs no pandas
            self.shell.display_formatter.formatters["text/html"].for_type_by_name(module, "DataFrame", _readable)
        sys.addaudithook(self._on_event)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _OUT_OF_SIGHT:
            if arguments[:1] != (os.environ.get(batch.FILE_VARIABLE, ""),):
                self.saw_everything = False
        elif event in ("open", "os.listdir", "os.scandir") and not isinstance(arguments[0], int):
            only_writes = event == "open" and arguments[2] & os.O_WRONLY
            by_an_import = sys._getframe(1).f_code.co_filename.startswith(("<frozen importlib", "<frozen zipimport"))
            if not (only_writes or by_an_import):
                self.read.add(os.path.abspath(os.fsdecode(arguments[0] or ".")))  # noqa: PTH100

    def _after_a_cell(self, result: Any) -> None:
        for name, history in self.values.items():
            try:
                value = _plain(self.shell.user_ns[name])
            except (KeyError, TypeError, RecursionError):
                continue
            if not history or history[-1][1] != value:
                history.append((result.execution_count, value))

    def findings(self) -> JSON:
        modules = (vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__"))
        paths = {*self.read, *(path for path in modules if isinstance(path, str))}
        read = sorted(path for path in paths if not f"{path}{os.sep}".startswith(_INSTALLED + _SYSTEM))
        return JSON({"values": self.values, "read": read if self.saw_everything else None})


def _plain(value: Any) -> Any:
    """A value as JSON holds it, with a fighter or a ruleset by its name. Anything else is a TypeError."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return value if abs(value) < float("inf") else str(value)
    if isinstance(value, list | tuple | range) and len(value) <= 1000:
        return [_plain(each) for each in value]
    if type(value) is dict:
        return {str(name): _plain(each) for name, each in value.items()}
    if hasattr(value, "game") and isinstance(getattr(value, "name", None), str):
        return f"{value.name} ({value.settings})" if getattr(value, "settings", "") else value.name
    raise TypeError


def _readable(data: Any) -> Any:
    from melee import report

    return (report.table(data) if data.columns.is_unique else data)._repr_html_()
