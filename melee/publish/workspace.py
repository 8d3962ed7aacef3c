"""A designer's own folder, and JupyterLab on it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from melee.engine import MeleeError
from melee.publish.output import write_all
from melee.rosters import folders

START = Path("notebooks", "start-here.ipynb")
_EXAMPLES = folders.SHIPPED / "examples"


def _starter_files() -> dict[Path, bytes]:
    """The plan comes last, because it is what makes a folder the designer's."""
    shipped = [*folders.SHIPPED.glob("notebooks/*.ipynb"), *folders.SHIPPED.glob("data/**/*.*")]
    found = {path.relative_to(folders.SHIPPED): path.read_bytes() for path in sorted(shipped)}
    plan = (folders.SHIPPED / folders.PLAN).read_bytes()
    examples = [_EXAMPLES / "house_rules.py", *sorted(_EXAMPLES.glob("games/*.*"))]
    found |= {path.relative_to(_EXAMPLES): path.read_bytes() for path in examples}
    return found | {folders.PLAN: plan.replace(b"house_rules = []", b'house_rules = ["house_rules.py", "games"]')}


def init(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy in the files that the folder lacks. Gives those that were added, and those that were kept."""
    added, kept = [], []
    for path, content in _starter_files().items():
        if os.path.lexists(folder / path):
            kept.append(path)
        else:
            write_all(folder / path.parent, {path.name: content})
            added.append(path)
    return added, kept


def lab(folder: Path | None, arguments: Sequence[str]) -> int:
    """Run JupyterLab until it is closed, and give its exit status."""
    from ipykernel.kernelspec import write_kernel_spec

    home = folder or folders.home()
    if home is None or not (home / folders.PLAN).is_file():
        raise MeleeError(
            f'{home or "This"} is not a melee folder. Make one with "melee init my-folder", and go into it.'
        )
    opening = [f"--LabApp.default_url=/lab/tree/{START.as_posix()}"] if (home / START).is_file() else []
    with tempfile.TemporaryDirectory() as first:
        # Found before a user's own "python3" kernel, which may be a Python without this package.
        write_kernel_spec(Path(first, "kernels", "python3"))
        places = os.pathsep.join(filter(None, [first, os.environ.get("JUPYTER_PATH")]))
        environment = {**os.environ, "JUPYTER_PATH": places, folders.HOME_VARIABLE: str(home.resolve())}
        with subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *opening, *arguments], cwd=home, env=environment
        ) as server:
            while True:
                try:
                    return server.wait()
                except KeyboardInterrupt:  # JupyterLab gets it too, and asks whether to stop
                    continue
