"""The folder that a notebook runs in.

JupyterLab runs it beside its file, and a path in a command starts from where the command is typed. Both must work, so
a notebook runs beside its file when it uses something there, and otherwise stays where the command is.
"""

import ast
import contextlib
import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from melee.publish import notebooks
from melee.publish.notebooks import Notebook
from melee.rosters import folders


@dataclass(frozen=True)
class Workplace:
    folder: Path
    parameters: Mapping[str, Any]
    """As given, with each path leading from `folder`."""
    imports_from: tuple[Path, ...]
    named: tuple[Path, ...]
    """Whatever the notebook's code and parameters seem to name, and is there."""
    environment: Mapping[str, str]

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Let this process see the files that the notebook's kernel will."""
        path, added = (
            list(sys.path),
            {name: value for name, value in self.environment.items() if name not in os.environ},
        )
        sys.path[:0] = map(str, self.imports_from)
        os.environ.update(added)
        try:
            with contextlib.chdir(self.folder):
                yield
        finally:
            sys.path[:] = path
            for name in added:
                del os.environ[name]


def of(notebook: Notebook, parameters: Mapping[str, Any]) -> Workplace:
    here, beside = Path.cwd(), notebook.path.parent.resolve()
    if beside == notebooks.SHIPPED:
        beside = here
    nodes = [node for cell in notebook.document.cells for line in notebooks.statements(cell) for node in ast.walk(line)]
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    names = {text for text in [*texts, *_texts(parameters)] if re.search(r"\w", text) and "\n" not in text}
    # Weaker signs: the end of a name that is put together, as in f"{gang}.csv", and a module that is imported.
    hints = {f"*{text}" for text in texts if re.fullmatch(r"\.[A-Za-z]\w*", text)}
    hints |= {pattern for node in nodes for name in _imported(node) for pattern in (f"{name}.py", f"{name}/*.py")}

    found = [(folder, _matches(folder, signs)) for signs in (names, hints) for folder in (beside, here)]
    folder = next((folder for folder, paths in found if paths), here)
    home = folders.home()
    return Workplace(
        folder,
        parameters if folder == here else _leading_from(folder, parameters),
        tuple(dict.fromkeys([beside, here])),
        tuple(sorted({path for _, paths in found for path in paths})),
        {folders.HOME_VARIABLE: str(home.absolute())} if home else {},
    )


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [each.name.partition(".")[0] for each in node.names]
    return [node.module.partition(".")[0]] if isinstance(node, ast.ImportFrom) and node.module else []


def _texts(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return _texts(list(value.values()))
    if isinstance(value, list):
        return [text for each in value for text in _texts(each)]
    return [value] if isinstance(value, str) else []


def _matches(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """A path from the top of the disk leads to the same place from anywhere, and so tells us nothing."""
    found = []
    for pattern in patterns:
        if pattern.isprintable() and not Path(pattern).anchor:
            wild = "*" in pattern and "." in pattern
            found += [folder / name for name in glob.glob(pattern if wild else glob.escape(pattern), root_dir=folder)]  # noqa: PTH207
    return found


def _leading_from(folder: Path, value: Any) -> Any:
    """The value, where each path that was typed in this process's folder now leads there from another."""
    if isinstance(value, Mapping):
        return {name: _leading_from(folder, each) for name, each in value.items()}
    if isinstance(value, list):
        return [_leading_from(folder, each) for each in value]
    if isinstance(value, str) and (os.path.isfile(value) or ("/" in value and os.path.isdir(value))):  # noqa: PTH112, PTH113
        return value if Path(value).is_absolute() else folders.relative(Path(value), folder).as_posix()
    return value
