"""Kernels that start at once, as copies of one process that has imported pandas, seaborn and the rest.

Only on Linux: Windows can't copy a process, and on macOS a copy can't safely use the system's libraries.
"""

import contextlib
import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from melee.analysis.progress import QUIET_VARIABLE
from melee.games import registry

AVAILABLE = sys.platform == "linux"
ENVIRONMENT = {
    QUIET_VARIABLE: "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
"""What every kernel starts with, whether it is a copy or not."""
_SLOW_TO_IMPORT = {
    "pandas": ["pandas"],
    "matplotlib": ["matplotlib.pyplot", "matplotlib.backends.backend_svg", "matplotlib_inline.backend_inline"],
    "seaborn": ["seaborn"],
    "melee": ["bs4", "melee.report", "melee.check", "melee.plots", "melee.present.figures"],
}
"""For each library that a notebook may import, what its kernels can share."""


@contextlib.contextmanager
def original_for(notebooks: Sequence[Any]) -> Iterator["Original | None"]:
    """A process that has imported what these documents are likely to, or None if that can't save any time."""
    if not AVAILABLE or len(notebooks) < 3:
        yield None
        return
    code = "\n".join(cell.source for notebook in notebooks for cell in notebook.cells)
    modules = [module for library, own in _SLOW_TO_IMPORT.items() if library in code for module in own]
    if "melee" in code:
        modules += [rules.exchange.__module__ for rules in registry.shipped().values()]
    inline = os.environ.get("MPLBACKEND") or "module://matplotlib_inline.backend_inline"
    with contextlib.closing(Original(modules, {**os.environ, **ENVIRONMENT, "MPLBACKEND": inline})) as original:
        yield original


class Original:
    """The process that is copied. It ends when the process that started it does, and its copies end with it."""

    def __init__(self, modules: Iterable[str], environment: Mapping[str, str]) -> None:
        self._asking = threading.Lock()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=environment,
            start_new_session=True,
        )

    def copy(self, arguments: Sequence[str], folder: str, environment: Mapping[str, str]) -> "Copy | None":
        """A kernel with these arguments, or None if the original has died."""
        assert self._process.stdin and self._process.stdout
        with self._asking:
            try:
                print(json.dumps([arguments, folder, environment]), file=self._process.stdin, flush=True)
                return Copy(int(self._process.stdout.readline()))
            except (OSError, ValueError):
                return None

    def close(self) -> None:
        self._process.kill()
        with self._asking, contextlib.suppress(OSError):
            self._process.__exit__(None, None, None)


class Copy:
    """As much of `subprocess.Popen` as Jupyter asks of a kernel's process."""

    stdin = stdout = stderr = None

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._ended = False

    def send_signal(self, number: int) -> None:
        try:
            if not self._ended:
                os.kill(self.pid, number)
        except ProcessLookupError:
            self._ended = True

    def poll(self) -> int | None:
        self.send_signal(0)
        return 0 if self._ended else None

    def wait(self) -> int:
        while self.poll() is None:
            time.sleep(0.01)
        return 0

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)


def _serve(modules: Sequence[str]) -> None:
    """Answer each line of standard input with the process id of a new kernel."""
    gc.disable()
    with contextlib.redirect_stdout(sys.stderr):
        for name in ("ipykernel.kernelapp", "ipykernel.debugger", "melee.publish.inside", *modules):
            with contextlib.suppress(Exception):  # the notebook's own import will say what is wrong
                importlib.import_module(name)
    gc.freeze()  # or each copy would walk all that was imported, and so copy its memory
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the system then clears away each copy that ends
    for request in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
        else:
            try:
                _become_a_kernel(*json.loads(request))
            finally:
                os._exit(0)


def _become_a_kernel(arguments: list[str], folder: str, environment: dict[str, str]) -> None:
    from ipykernel.kernelapp import IPKernelApp

    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):
        os.dup2(nowhere, stream)
    os.chdir(folder)
    os.environ.update(environment)
    if "matplotlib" in sys.modules:  # a matplotlibrc in this folder counts, as in a new process
        matplotlib = sys.modules["matplotlib"]
        matplotlib.rc_file(matplotlib.matplotlib_fname())
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    IPKernelApp.launch_instance(arguments, parent_handle=os.getppid())


if __name__ == "__main__":
    _serve(sys.argv[1:])
