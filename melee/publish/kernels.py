"""Running notebooks through papermill, each in a kernel of its own."""

import logging
import os
import subprocess
import threading
from collections.abc import Mapping
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from melee.analysis.progress import QUIET_VARIABLE
from melee.engine import MeleeError, limits
from melee.publish.notebooks import Notebook

ATTEMPTS = 3
_ENVIRONMENT = {
    QUIET_VARIABLE: "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
logging.getLogger("papermill").addHandler(logging.NullHandler())


class Kernels:
    """The kernels of one batch. One process starts them all, so that it never hands two of them the same port."""

    def __init__(self) -> None:
        self._processes: list[Any] = []
        self._stopped = threading.Event()

    def stop(self) -> None:
        """Kill every kernel, and start no more."""
        self._stopped.set()
        for process in self._processes:
            process.kill()

    def _manager(self) -> type[AsyncKernelManager]:
        batch = self

        class Manager(AsyncKernelManager):
            def __init__(self, **settings: Any) -> None:
                # With no folders to search, a user's own "python3" kernel can't take the place of this Python.
                super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **settings)

            async def start_kernel(self, **settings: Any) -> None:  # type: ignore[override]
                quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                await super().start_kernel(**settings, **quiet, env={**os.environ, **_ENVIRONMENT})
                batch._processes.append(self.provisioner.process)  # type: ignore[union-attr]
                if batch._stopped.is_set():
                    batch.stop()

        return Manager

    def run(self, notebook: Notebook, parameters: Mapping[str, Any]) -> Any:
        """The notebook with its outputs. A kernel that never starts, as when its port is taken, is tried again."""
        for _ in range(ATTEMPTS):
            if self._stopped.is_set():
                break
            begun: list[Any] = []
            try:
                return self._attempt(notebook, parameters, begun)
            except papermill.PapermillExecutionError as error:
                cause = (
                    error.evalue
                    if error.ename in ("MeleeError", "UnknownFighter")
                    else f"{error.ename}: {error.evalue}"
                )
            except CellTimeoutError:
                cause = (
                    f"it ran for over {limits.CELL_SECONDS // 60} minutes. Ask for less, or look for an endless loop."
                )
            except (DeadKernelError, RuntimeError):
                if not begun:
                    continue
                cause = "Python stopped, perhaps for lack of memory. Ask for less, or use --jobs 1."
            raise MeleeError(f"{notebook.path.name}, {_place(begun)}: {cause}")
        raise MeleeError(f"{notebook.path.name}: Python would not start for it. Install melee-notebooks again.")

    def _attempt(self, notebook: Notebook, parameters: Mapping[str, Any], begun: list[Any]) -> Any:
        return papermill.execute_notebook(
            notebook.document,
            None,
            dict(parameters),
            kernel_name="python3",
            language="python",
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=45,
            execution_timeout=limits.CELL_SECONDS,
            kernel_manager_class=self._manager(),
            shutdown_kernel="immediate",
            on_cell_start=lambda cell, cell_index: begun.append(cell),
        )


def _place(begun: list[Any]) -> str:
    """The last cell begun, counted as in the designer's own file, with its first line."""
    number = sum("injected-parameters" not in cell.metadata.get("tags", ()) for cell in begun)
    return f"cell {number} ({begun[-1].source.strip().splitlines()[0][:60]})"
