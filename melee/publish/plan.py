"""Which pages to make: a plan file, narrowed by names and overridden by parameters."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from melee.engine import limits
from melee.engine.errors import MeleeError, about, unknown
from melee.model import files, folders
from melee.model.cells import YesNo, key
from melee.present.blocks import slug
from melee.publish import notebooks
from melee.publish.notebooks import Notebook

FORMAT = 1
CALCULATOR = "calculator"
_OF_ONE_GAME: dict[str, Any] = {
    **dict.fromkeys(["attacker", "defender", "champion", "fighter"], ""),
    "mobs": [],
    "enemies": [],
    "rulesets": [],
    "vary": {},
}
"""Parameters whose defaults name one game's fighters, rules or stats, and what they are for another game."""
_TAKEN_BY_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


@dataclass(frozen=True)
class Run:
    """One page to make."""

    name: str
    """Its file's name, without `.html`."""
    notebook: Notebook
    parameters: Mapping[str, Any] = field(default_factory=dict)
    group: str = ""
    """The name that the pages of one grid share."""
    slow: bool = False
    """It is begun first, so that the batch doesn't end with one core at work and the rest waiting."""

    @property
    def given(self) -> dict[str, Any]:
        """The parameters as its notebook gets them."""
        return _with_whole_paths(self.parameters)


def _with_whole_paths(value: Any) -> Any:
    """A path starts from where the command is typed, and the notebook runs elsewhere."""
    if isinstance(value, Mapping):
        return {name: _with_whole_paths(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_with_whole_paths(each) for each in value]
    if isinstance(value, str) and value and os.path.exists(value):  # noqa: PTH110
        path = Path(value)
        if path.is_file() or "/" in value or any(path.glob("fighters.*")):  # a bare word may name a folder by chance
            return str(path.absolute())
    return value


def read_plan(path: Path) -> list[Run]:
    """Every run of a plan. All its mistakes are reported at once."""
    problems: list[str] = []
    runs: list[Run] = []
    try:
        top = files.keyed(files.read_toml(path), ("format", "house_rules", "run"), "setting")
        files.check_format(top, FORMAT)
        entries = top.get("run", [])
        entries = [entries] if isinstance(entries, dict) else entries
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            raise MeleeError('Begin each run with a line [[run]], and under it write notebook = "charge".')
        limits.check(len(entries), limits.RUNS, "runs", "Split the plan.")
    except MeleeError as error:
        raise error if str(error).startswith("Cannot read") else files.cannot_read(path, str(error)) from None
    for number, entry in enumerate(entries, 1):
        try:
            with about(f"run {number}"):
                runs += _runs(entry, len(runs))
        except MeleeError as error:
            problems.append(str(error))
    if problems:
        raise files.cannot_read(path, *problems)
    return _named_apart(runs)


def _runs(entry: Mapping[str, Any], so_far: int) -> Iterator[Run]:
    entry = files.keyed(entry, ("notebook", "name", "parameters", "grid", "slow"), "setting of a run")
    if not isinstance(entry.get("notebook"), str):
        raise MeleeError('it names no notebook. Add a line such as notebook = "charge".')
    notebook = notebooks.find(entry["notebook"])
    fixed, grid = entry.get("parameters", {}), entry.get("grid", {})
    if not isinstance(fixed, dict):
        raise MeleeError('write its parameters like parameters = { exchanges = "finish" }.')
    if not (isinstance(grid, dict) and all(isinstance(values, list) and values for values in grid.values())):
        raise MeleeError("give each name in its grid a list, like grid = { exchanges = [1, 2] }.")
    if twice := {notebook.parameter(name) or name for name in grid} & set(notebook.read(fixed)):
        raise MeleeError(f"{min(twice)} is in both its parameters and its grid. Keep one of them.")
    limits.check(so_far + prod(map(len, grid.values())), limits.RUNS, "pages", "Use a smaller grid.")
    name = slug(str(entry["name"])) if "name" in entry else notebook.name
    with about("slow"):
        slow = YesNo().read(entry.get("slow", False))
    for values in product(*grid.values()):
        own = "-".join([name, *(slug(str(value)) for value in values)])[:120]
        yield Run(own, notebook, notebook.read({**fixed, **dict(zip(grid, values, strict=True))}), name, slow)


def _named_apart(runs: Sequence[Run]) -> list[Run]:
    """Number the pages whose names would clash, on any file system."""
    taken, found = {"index"}, []
    for run in runs:
        name, number = run.name, 1
        while name.casefold() in taken or _TAKEN_BY_WINDOWS.fullmatch(name.casefold()):
            number += 1
            name = f"{run.name}-{number}"
        taken.add(name.casefold())
        found.append(replace(run, name=name))
    return found


def _names(planned: Sequence[Run]) -> list[str]:
    return list(dict.fromkeys([*(name for run in planned for name in (run.name, run.group)), *notebooks.available()]))


def is_calculator(name: str, planned: Sequence[Run]) -> bool:
    """A designer's own page or notebook of that name comes first."""
    return key(name) == CALCULATOR and CALCULATOR not in map(key, _names(planned))


def _called(name: str, planned: Sequence[Run]) -> list[Run]:
    """The page of this name, else the pages of this grid, else this notebook's pages, else the notebook as it is."""
    # Two notebooks may differ only in letter case, and then a name must match exactly.
    spelling = str if name in notebooks.available() and name != key(name) else key
    for field_of in (lambda run: run.name, lambda run: run.group, lambda run: run.notebook.name):
        if found := [run for run in planned if spelling(field_of(run)) == spelling(name)]:
            return found
    try:
        notebook = notebooks.find(name)
    except MeleeError:
        raise MeleeError(unknown("report", name, [*_names(planned), CALCULATOR])) from None
    return [Run(notebook.name, notebook)]


def choose(planned: Sequence[Run], names: Sequence[str], overrides: Mapping[str, str]) -> list[Run]:
    """The runs asked for, checked. An override goes to each of their notebooks that has the parameter."""
    named = {(run.name, run.notebook): run for name in names for run in _called(name, planned)}
    runs = _named_apart(list(named.values())) if names else list(planned)
    if not runs:
        raise MeleeError(f'The plan has no runs. Add one, such as [[run]] and notebook = "charge", to {folders.PLAN}.')
    for typed in overrides:
        if not any(run.notebook.parameter(typed) for run in runs):
            known = dict.fromkeys(name for run in runs for name in run.notebook.defaults)
            raise MeleeError(
                unknown(f"parameter of {runs[0].name if len(runs) == 1 else 'these reports'}", typed, known)
            )
    checked, problems = [], []
    for run in runs:
        try:
            with about(run.name):
                own = {typed: value for typed, value in overrides.items() if run.notebook.parameter(typed)}
                given = {**run.parameters, **run.notebook.read(own)}
                if key(given.get("game", usual := run.notebook.defaults.get("game"))) != key(usual):
                    given = {
                        name: blank for name, blank in _OF_ONE_GAME.items() if name in run.notebook.defaults
                    } | given
                checked.append(replace(run, parameters=given))
                run.notebook.check(checked[-1].given)
        except MeleeError as error:
            problems.append(str(error))
    if problems:
        raise MeleeError("\n".join(problems[:20]))
    return checked
