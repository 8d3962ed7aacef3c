"""Running notebooks through papermill, each in a kernel of its own."""

import copy
import logging
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from papermill.translators import PythonTranslator

from melee.analysis.batch import FILE_VARIABLE
from melee.engine import MeleeError, limits
from melee.present.cells import tags
from melee.publish import forks
from melee.publish.notebooks import Notebook
from melee.publish.workplace import Workplace

ATTEMPTS = 3
_FILES_A_KERNEL, _SPARE_FILES = 32, 48
logging.getLogger("papermill").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Executed:
    cells: list[Any]
    """The notebook's own, with their outputs. `metadata.number` counts them as in the designer's file."""
    values: dict[str, list[tuple[Any, Any]]]
    """For each parameter, the cells that changed it, each with the value that it left."""
    read: list[Path] | None
    """The files and folders that it read, or None if it may have read what we can't see."""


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

    def __init__(self, original: forks.Original | None) -> None:
        """With an `original`, they are copies of it."""
        self._original = original
        self._processes: list[Any] = []
        self._stopped = threading.Event()
        self._scratch = tempfile.TemporaryDirectory(prefix="melee-", ignore_cleanup_errors=True)
        self._environment = {**forks.ENVIRONMENT, FILE_VARIABLE: str(Path(self._scratch.name, "fights"))}

    def stop(self) -> None:
        """Kill every kernel, and start no more."""
        self._stopped.set()
        for process in self._processes:
            process.kill()
        if self._original:
            self._original.close()
        self._scratch.cleanup()

    def _manager(self, where: Workplace) -> type[AsyncKernelManager]:
        batch, environment = self, {**self._environment, **where.environment}

        class Provisioner(LocalProvisioner):
            async def launch_kernel(self, cmd: list[str], **settings: Any) -> Any:
                arguments, original = cmd[cmd.index("-f") :], batch._original
                process: Any = original and original.copy(arguments, settings["cwd"], environment)
                if not process:
                    return await super().launch_kernel(cmd, **settings)
                self.process = process
                self.pid = self.pgid = process.pid
                return self.connection_info

        class Manager(AsyncKernelManager):
            def __init__(self, **settings: Any) -> None:
                # With no folders to search, a user's own "python3" kernel can't take the place of this Python.
                super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **settings)
                self.provisioner = Provisioner(kernel_spec=self.kernel_spec, parent=self)

            async def start_kernel(self, **settings: Any) -> None:  # type: ignore[override]
                settings |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": str(where.folder)}
                await super().start_kernel(**settings, env={**os.environ, **environment})
                batch._processes.append(self.provisioner.process)  # type: ignore[union-attr]
                if batch._stopped.is_set():
                    batch.stop()

        return Manager

    def run(self, notebook: Notebook, where: Workplace, wait: Callable[[], object]) -> Executed:
        """The notebook with its outputs. `wait` is called when its kernel is ready, before the first cell.

        A kernel that never starts, as when its port is taken, is tried again.
        """
        for _ in range(ATTEMPTS):
            if self._stopped.is_set():
                break
            begun: list[Any] = []
            try:
                return _findings(self._attempt(notebook, where, wait, begun))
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

    def _attempt(self, notebook: Notebook, where: Workplace, wait: Callable[[], object], begun: list[Any]) -> Any:
        return papermill.execute_notebook(
            _prepared(notebook, where),
            None,
            kernel_name="python3",
            language="python",
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=45,
            execution_timeout=limits.CELL_SECONDS,
            kernel_manager_class=self._manager(where),
            shutdown_kernel="immediate",
            on_notebook_start=lambda notebook: wait(),
            on_cell_start=lambda cell, cell_index: begun.append(cell),
            on_cell_executed=_look_for_errors,
        )


class _CellFailed(Exception):
    pass


def _look_for_errors(cell: Any, cell_index: int, execute_reply: Any) -> None:
    """Left to itself, papermill takes `sys.exit()` for success, and `raises-exception` for failure."""
    reply = execute_reply["content"]
    if reply.get("payload") and any(each.get("source") == "ask_exit" for each in reply["payload"]):
        reply = {"status": "error", "ename": "SystemExit", "evalue": ""}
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


def _prepared(notebook: Notebook, where: Workplace) -> Any:
    """A copy with the parameters put in as papermill puts them, between two cells that watch it."""
    cells = copy.deepcopy(notebook.document.cells)
    for number, cell in enumerate(cells, 1):
        cell.metadata.number = number
    if where.parameters:
        cells = [cell for cell in cells if "injected-parameters" not in tags(cell)]
        lines = (f"{name} = {_Literal.translate(value)}" for name, value in where.parameters.items())
        after = next(number for number, cell in enumerate(cells, 1) if "parameters" in tags(cell))
        cells.insert(after, nbformat.v4.new_code_cell("\n".join(lines)))
    inside = "__import__('importlib').import_module('melee.publish.inside')"
    watch = f"{inside}.watch = {inside}.Watch({list(notebook.defaults)!r}, {list(map(str, where.imports_from))!r})"
    first, last = nbformat.v4.new_code_cell(watch), nbformat.v4.new_code_cell(f"{inside}.watch.findings()")
    return nbformat.from_dict({**notebook.document, "cells": [first, *cells, last]})


def _findings(document: Any) -> Executed:
    found = next(each.data["application/json"] for each in document.cells[-1].outputs if "data" in each)
    by_count = {cell.get("execution_count"): cell for cell in document.cells}
    return Executed(
        [cell for cell in document.cells if "number" in cell.metadata],
        {name: [(by_count[count], value) for count, value in history] for name, history in found["values"].items()},
        None if found["read"] is None else [Path(path) for path in found["read"]],
    )
