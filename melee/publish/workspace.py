"""A designer's own folder, and JupyterLab on it."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from melee.engine import MeleeError
from melee.model import folders, house_files
from melee.model.output import write_all

START = Path("notebooks", "start-here.ipynb")
_EXAMPLES = folders.SHIPPED / "examples"


def _starter_files() -> dict[Path, bytes]:
    """The plan comes last, because it is what makes a folder the designer's."""
    shipped = [*folders.SHIPPED.glob("notebooks/[!.]*.ipynb"), *folders.SHIPPED.glob("data/**/[!.]*.*")]
    found = {path.relative_to(folders.SHIPPED): path.read_bytes() for path in sorted(shipped)}
    plan = (folders.SHIPPED / folders.PLAN).read_bytes()
    examples = [_EXAMPLES / "house_rules.py", *sorted(_EXAMPLES.glob("games/[!.]*.*"))]
    found |= {path.relative_to(_EXAMPLES): path.read_bytes() for path in examples}
    return found | {folders.PLAN: plan.replace(b"house_rules = []", b'house_rules = ["house_rules.py", "games"]')}


def init(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy in the files that the folder lacks. Gives those that were added, and those that were kept."""
    added, kept = [], []
    for path, content in _starter_files().items():
        # Whatever the letter case, since Windows and macOS would take Claims.ipynb and claims.ipynb for one file.
        if path.name.casefold() in {each.name.casefold() for each in (folder / path.parent).glob("*")}:
            kept.append(path)
        else:
            write_all(folder / path.parent, {path.name: content})
            added.append(path)
    return added, kept


def plays_own_games(folder: Path) -> bool:
    """Whether the folder's plan names any file of its `games` folder. One from an older release does not."""
    named = {path.resolve() for path in house_files.named_by(folder / folders.PLAN)}
    return any(path.resolve() in named for path in folder.glob("games/*.py"))


def lab(folder: Path | None, arguments: Sequence[str]) -> int:
    """Run JupyterLab until it is closed, and give its exit status."""
    from ipykernel.kernelspec import write_kernel_spec

    home = folder or folders.home()
    if home is None or not (home / folders.PLAN).is_file():
        raise MeleeError(
            f'{home or "This"} is not a melee folder. Make one with "melee init my-folder", and go into it.'
        )
    # These win over the user's Jupyter settings, which may name another folder. What is typed wins over them.
    ours: dict[str, object] = {"ServerApp.root_dir": home.resolve(), "FileContentsManager.preferred_dir": ""}
    if (home / START).is_file():
        ours["LabApp.default_url"] = f"/lab/tree/{START.as_posix()}"
    typed = " ".join(arguments).replace("--notebook-dir", "--ServerApp.root_dir")
    options = [f"--{name}={value}" for name, value in ours.items() if f"--{name}" not in typed]
    with tempfile.TemporaryDirectory() as first:
        # Found before a user's own "python3" kernel, which may be a Python without this package.
        write_kernel_spec(Path(first, "kernels", "python3"), {"env": {folders.HOME_VARIABLE: str(home.resolve())}})
        places = os.pathsep.join(filter(None, [first, os.environ.get("JUPYTER_PATH")]))
        environment = {**os.environ, "JUPYTER_PATH": places}
        with subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options, *arguments], cwd=home, env=environment
        ) as server:
            signal.signal(signal.SIGTERM, lambda *_: server.terminate())
            while True:
                try:
                    return server.wait()
                except KeyboardInterrupt:  # JupyterLab gets it too, and asks whether to stop
                    continue
