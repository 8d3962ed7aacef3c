"""Running notebooks through papermill, each in a kernel of its own."""

import copy
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from papermill.translators import PythonTranslator

from melee.ask.progress import QUIET_VARIABLE
from melee.engine import MeleeError, limits
from melee.model import folders
from melee.model.sources import Sources
from melee.publish.cells import tags
from melee.publish.notebooks import Notebook
from melee.publish.plan import Run

ATTEMPTS = 3
_ENVIRONMENT = {
    QUIET_VARIABLE: "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
_FILES_A_KERNEL, _SPARE_FILES = 32, 48
logging.getLogger("papermill").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Executed:
    cells: list[Any]
    """The notebook's own, with their outputs. `metadata.number` counts them as in the designer's file."""
    values: dict[str, list[tuple[Any, Any]]]
    """For each parameter, the cells that changed it, each with the value that it left."""
    sources: Sources


def place(cell: Any) -> str:
    """A cell by its number and its first line."""
    if "number" not in cell.metadata:
        return "its parameters"
    first_line = cell.source.strip().partition("\n")[0]
    return f"cell {cell.metadata.number} ({first_line[:60]})"


def most_at_once(wanted: int) -> int:
    """Each kernel keeps some files open in this process, and macOS allows a process only 256."""
    if sys.platform == "win32":
        return wanted
    import resource

    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if allowed == resource.RLIM_INFINITY:
        return wanted
    return max(1, min(wanted, (allowed - _SPARE_FILES) // _FILES_A_KERNEL))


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

    def _manager(self, folder: Path) -> type[AsyncKernelManager]:
        """papermill's own `cwd` would move the whole process, so the folder is given to the kernel."""
        batch, environment = self, {**os.environ, **_ENVIRONMENT}
        environment[folders.HOME_VARIABLE] = str((folders.home() or Path.cwd()).absolute())

        class Manager(AsyncKernelManager):
            def __init__(self, **settings: Any) -> None:
                # With no folders to search, a user's own "python3" kernel can't take the place of this Python.
                super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **settings)

            async def start_kernel(self, **settings: Any) -> None:  # type: ignore[override]
                settings |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": str(folder)}
                await super().start_kernel(**settings, env=environment)
                batch._processes.append(self.provisioner.process)  # type: ignore[union-attr]
                if batch._stopped.is_set():
                    batch.stop()

        return Manager

    def run(self, run: Run) -> Executed:
        """The notebook with its outputs. A kernel that never starts, as when its port is taken, is tried again."""
        notebook = run.notebook
        for _ in range(ATTEMPTS):
            if self._stopped.is_set():
                break
            begun: list[Any] = []
            try:
                return _findings(self._attempt(run, begun))
            except _CellFailed as error:
                cause = str(error)
            except CellTimeoutError:
                cause = (
                    f"it ran for over {limits.CELL_SECONDS // 60} minutes. Ask for less, or look for an endless loop."
                )
            except (DeadKernelError, RuntimeError):
                if not begun:
                    continue
                cause = "Python stopped, perhaps for lack of memory. Ask for less, or use --jobs 1."
            raise MeleeError(f"{notebook.path.name}, {place(begun[-1])}: {cause}")
        raise MeleeError(f"{notebook.path.name}: Python would not start for it. Install melee-notebooks again.")

    def _attempt(self, run: Run, begun: list[Any]) -> Any:
        return papermill.execute_notebook(
            _prepared(run.notebook, run.given),
            None,
            kernel_name="python3",
            language="python",
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=45,
            execution_timeout=limits.CELL_SECONDS,
            kernel_manager_class=self._manager(run.notebook.folder),
            shutdown_kernel="immediate",
            on_cell_start=lambda cell, cell_index: begun.append(cell),
            on_cell_executed=_look_for_errors,
        )


class _CellFailed(Exception):
    pass


def _look_for_errors(cell: Any, cell_index: int, execute_reply: Any) -> None:
    """Left to itself, papermill takes `sys.exit()` for success, and `raises-exception` for failure."""
    reply = execute_reply["content"]
    if reply["status"] == "error" and "raises-exception" not in tags(cell):
        if reply["ename"] == "SystemExit":
            said = f" ({reply['evalue']})" if reply["evalue"] else ""
            raise _CellFailed(f"it stops the notebook{said}, which would leave half a page. Take the exit out.")
        ours = reply["ename"] in _our_errors(MeleeError)
        raise _CellFailed(reply["evalue"] if ours else f"{reply['ename']}: {reply['evalue']}")
    for number, output in enumerate(cell.outputs):
        if output.output_type == "error":
            cell.outputs[number] = nbformat.v4.new_output("stream", text=f"{output.ename}: {output.evalue}\n")


def _our_errors(family: type) -> set[str]:
    return {family.__name__}.union(*map(_our_errors, family.__subclasses__()))


class _Literal(PythonTranslator):
    """papermill's own makes text of every key."""

    @classmethod
    def translate_dict(cls, table: dict[Any, Any]) -> str:
        return "{" + ", ".join(f"{cls.translate(name)}: {cls.translate(each)}" for name, each in table.items()) + "}"


def _prepared(notebook: Notebook, parameters: Mapping[str, Any]) -> Any:
    """A copy with the parameters put in as papermill puts them, between two cells that watch it."""
    cells = copy.deepcopy(notebook.document.cells)
    for number, cell in enumerate(cells, 1):
        cell.metadata.number = number
    if parameters:
        cells = [cell for cell in cells if "injected-parameters" not in tags(cell)]
        lines = (f"{name} = {_Literal.translate(value)}" for name, value in parameters.items())
        after = next(number for number, cell in enumerate(cells, 1) if "parameters" in tags(cell))
        cells.insert(after, nbformat.v4.new_code_cell("\n".join(lines)))
    inside = "__import__('importlib').import_module('melee.publish.inside')"
    watch = f"{inside}.watch = {inside}.Watch({list(notebook.defaults)!r})"
    first, last = nbformat.v4.new_code_cell(watch), nbformat.v4.new_code_cell(f"{inside}.watch.findings()")
    return nbformat.from_dict({**notebook.document, "cells": [first, *cells, last]})


def _findings(document: Any) -> Executed:
    found = next(each.data["application/json"] for each in document.cells[-1].outputs if "data" in each)
    by_count = {cell.get("execution_count"): cell for cell in document.cells}
    return Executed(
        [cell for cell in document.cells if "number" in cell.metadata],
        {name: [(by_count[count], value) for count, value in history] for name, history in found["values"].items()},
        Sources.from_json(found["sources"]),
    )
