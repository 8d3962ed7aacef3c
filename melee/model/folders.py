"""Where the notebooks, the data and the plan are: in the designer's own folder if they are in one, else as shipped."""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
SHIPPED = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent
"""A wheel holds these files inside the package, and a checkout beside it."""
PLAN = Path("reports", "plan.toml")
HOME_VARIABLE = "MELEE_FOLDER"
PLAN_VARIABLE = "MELEE_PLAN"


def home() -> Path | None:
    """The nearest folder, from here upward, that has a plan. Failing that, the one that started this kernel."""
    here, named = Path.cwd(), os.environ.get(HOME_VARIABLE)
    nearest = next((folder for folder in (here, *here.parents) if (folder / PLAN).is_file()), None)
    return nearest or (Path(named) if named else None)


def own_plan() -> Path | None:
    """The plan that a command was given, or else that of the designer's folder."""
    if named := os.environ.get(PLAN_VARIABLE):
        return Path(named)
    own = home()
    return own / PLAN if own and (own / PLAN).is_file() else None


def find(*parts: str | Path) -> Path:
    """The designer's copy of a shipped file, if they have one."""
    own = home()
    return own.joinpath(*parts) if own and own.joinpath(*parts).exists() else SHIPPED.joinpath(*parts)


def locate(path: str | os.PathLike[str]) -> Path:
    """A path that the user typed: from here or, failing that, from the top of their folder."""
    typed, own = Path(path).expanduser(), home()
    return own / typed if own and not typed.exists() and (own / typed).exists() else typed


def relative(path: Path, start: Path) -> Path:
    """The way to a path from a folder, or the whole path where there is none, as between two of Windows' drives."""
    try:
        return Path(os.path.relpath(path, start))
    except ValueError:
        return path.absolute()


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Work in another folder, with the same `home`."""
    own, before = home(), os.environ.get(HOME_VARIABLE)
    if own:
        os.environ[HOME_VARIABLE] = str(own.absolute())
    try:
        with chdir(folder):
            yield
    finally:
        if before is None:
            os.environ.pop(HOME_VARIABLE, None)
        else:
            os.environ[HOME_VARIABLE] = before
