"""Making the pages that are out of date side by side, and putting them in place only when all are written."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from melee.engine import MeleeError
from melee.publish import forks, freshness, links, pages, workplace
from melee.publish.cards import CALCULATOR, card_of
from melee.publish.command import Command, Request
from melee.publish.kernels import Kernels, most_at_once
from melee.publish.output import check_writable, write_all
from melee.publish.plan import Run

_CALCULATOR_FILE = "calculator.html"


@dataclass
class Outcome:
    """Pages by name."""

    made: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    """Each with its cause."""
    warnings: list[str] = field(default_factory=list)


class _Job(NamedTuple):
    run: Run
    where: workplace.Workplace
    command: Command
    recipe: str


def build(
    runs: Sequence[Run],
    request: Request,
    at_once: int | None = None,
    force: bool = False,
    calculator: str = "",
    original: forks.Original | None = None,
) -> Outcome:
    """Write each run's page, unless it would come out as it is, any `calculator` that is given, and the index."""
    check_writable(request.out)
    record, earlier, outcome = freshness.Record(request.out), _pages_in(request.out), Outcome()
    jobs = []
    for run in runs:
        where, command, file = workplace.of(run.notebook, run.parameters), request.command(run), f"{run.name}.html"
        recipe = record.recipe(run, where, command)
        if not force and record.is_fresh(file, earlier.get(file, ""), recipe):
            outcome.kept.append(run.name)
            outcome.warnings += record.warnings(file)
        else:
            jobs.append(_Job(run, where, command, recipe))
    results, new = _render(jobs, at_once or min(os.cpu_count() or 1, 8), original), {}
    for job in jobs:
        name, result = job.run.name, results[job.run.name]
        if isinstance(result, pages.Page):
            new[f"{name}.html"] = result.html
            record.note(f"{name}.html", result, job.recipe)
            outcome.made.append(name)
            outcome.warnings += result.warnings
        else:
            outcome.failed[name] = result
    if calculator:
        new[_CALCULATOR_FILE] = calculator
        outcome.made.append("calculator")
    outcome.warnings = list(dict.fromkeys(outcome.warnings))
    if outcome.made or outcome.kept:
        files = _changed_files(request.out, new, request.planned)
        write_all(request.out, {**files, links.STYLE_FILE: links.STYLE, freshness.FILE: record.as_bytes()})
    return outcome


def _render(jobs: Sequence[_Job], at_once: int, original: forks.Original | None) -> dict[str, pages.Page | str]:
    """Each page, or why it failed. The work is in the kernels, which are processes. A thread waits on each."""
    if not jobs:
        return {}
    kernels = Kernels(original)
    line = _Line(at_once)

    def render(place: int, job: _Job) -> pages.Page | str:
        try:
            with line.standing_at(place) as wait:
                executed = kernels.run(job.run.notebook, job.where, wait)
            return pages.page(job.run, job.where, executed, job.command)
        except MeleeError as error:
            return str(error)
        except Exception as error:  # whatever one notebook does, the others still get their pages
            return f"{type(error).__name__}: {error}"

    with ThreadPoolExecutor(most_at_once(at_once + 1)) as pool:
        try:
            slow_first = sorted(jobs, key=lambda job: not job.run.slow)
            names = {pool.submit(render, place, job): job.run.name for place, job in enumerate(slow_first)}
            done = tqdm(as_completed(names), "Reports", len(jobs), unit="page", file=sys.stderr, leave=False)
            return {names[future]: future.result() for future in done}
        finally:
            kernels.stop()


class _Line:
    """So many notebooks run at once, in their order. Meanwhile the next starts its kernel, so that no core waits."""

    def __init__(self, at_once: int) -> None:
        self._let_in, self._changed = at_once, threading.Condition()

    @contextmanager
    def standing_at(self, place: int) -> Iterator[Callable[[], object]]:
        """Gives a function that waits for this place's turn."""

        def wait() -> None:
            with self._changed:
                self._changed.wait_for(lambda: place < self._let_in)

        try:
            yield wait
        finally:
            wait()  # one that failed to start must not let another in early
            with self._changed:
                self._let_in += 1
                self._changed.notify_all()


def _pages_in(out: Path) -> dict[str, str]:
    paths = (path for path in sorted(out.glob("[!.]*.html")) if path.is_file())
    return {path.name: path.read_bytes().decode(errors="surrogateescape") for path in paths}


def _changed_files(out: Path, new: Mapping[str, str], order: Sequence[str]) -> dict[str, bytes]:
    """The new pages, earlier ones whose links change, and an index that lists those named in `order` first."""
    earlier = _pages_in(out)
    # Where letter case doesn't tell files apart, a new page replaces its namesake.
    replaced = {name.casefold() for name in new if name not in earlier and (out / name).exists()}
    texts = {name: html for name, html in earlier.items() if name.casefold() not in replaced} | dict(new)
    in_order = dict.fromkeys([*(f"{name}.html" for name in order), *sorted(texts)])
    cards = {name: card for name in in_order if (card := card_of(texts.get(name, "")))}
    listed = {_CALCULATOR_FILE: CALCULATOR} | cards if _CALCULATOR_FILE in texts else cards
    texts |= {name: links.joined(texts[name], card, listed) for name, card in cards.items()}
    texts["index.html"] = pages.index(listed)
    return {name: html.encode(errors="surrogateescape") for name, html in texts.items() if html != earlier.get(name)}
