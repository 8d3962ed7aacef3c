"""Making the pages that are out of date side by side, and putting them in place only when all are written."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from melee.engine import MeleeError
from melee.model.output import MADE_FROM, check_replaceable, check_writable, write_all
from melee.publish import freshness, front, links, pages
from melee.publish.command import Command, Request
from melee.publish.kernels import Kernels, most_at_once
from melee.publish.links import CALCULATOR, OLD_CALCULATOR, Card, card_of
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
    command: Command
    recipe: str


def build(
    runs: Sequence[Run],
    request: Request,
    at_once: int | None = None,
    force: bool = False,
    calculator: pages.Page | None = None,
) -> Outcome:
    """Write each run's page, unless it would come out as it is, any `calculator` that is given, and the index."""
    pages_asked = [f"{run.name}.html" for run in runs] + [_CALCULATOR_FILE] * bool(calculator)
    for name in (*pages_asked, "index.html", links.STYLE_FILE):
        check_replaceable(request.out / name)
    check_writable(request.out)
    record, earlier, outcome = freshness.Record(request.out), _pages_in(request.out), Outcome()
    jobs = []
    for run in runs:
        command, file = request.command(run), f"{run.name}.html"
        recipe = record.recipe(run, command)
        if not force and record.is_fresh(file, earlier.get(file, ""), recipe):
            outcome.kept.append(run.name)
            outcome.warnings += record.warnings(file)
        else:
            jobs.append(_Job(run, command, recipe))
    results, new = _render(jobs, at_once or min(os.cpu_count() or 1, 8)), {}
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
        new[_CALCULATOR_FILE] = calculator.html
        record.note(_CALCULATOR_FILE, calculator, record.code)
        outcome.made.append("calculator")
    outcome.warnings = list(dict.fromkeys(outcome.warnings))
    if outcome.made or outcome.kept:
        up_to_date = bool(calculator) or record.is_fresh(
            _CALCULATOR_FILE, earlier.get(_CALCULATOR_FILE, ""), record.code
        )
        files = _changed_files(request.out, new, request.planned, CALCULATOR if up_to_date else OLD_CALCULATOR)
        write_all(request.out, {**files, links.STYLE_FILE: links.STYLE, MADE_FROM: record.as_bytes()})
    return outcome


def _render(jobs: Sequence[_Job], at_once: int) -> dict[str, pages.Page | str]:
    """Each page, or why it failed. The work is in the kernels, which are processes. A thread waits on each."""
    kernels = Kernels()

    def render(job: _Job) -> pages.Page | str:
        try:
            return pages.page(job.run, kernels.run(job.run), job.command)
        except MeleeError as error:
            return str(error)
        except Exception as error:  # whatever one notebook does, the others still get their pages
            return f"{type(error).__name__}: {error}"

    with ThreadPoolExecutor(most_at_once(at_once)) as pool:
        try:
            names = {pool.submit(render, job): job.run.name for job in sorted(jobs, key=lambda job: not job.run.slow)}
            done = tqdm(as_completed(names), "Reports", len(jobs), unit="page", leave=False, disable=None)
            return {names[future]: future.result() for future in done}
        finally:
            kernels.stop()


def _pages_in(out: Path) -> dict[str, str]:
    paths = (path for path in sorted(out.glob("[!.]*.html")) if path.is_file())
    return {path.name: path.read_bytes().decode(errors="surrogateescape") for path in paths}


def _changed_files(out: Path, new: Mapping[str, str], order: Sequence[str], calculator: Card) -> dict[str, bytes]:
    """The new pages, earlier ones whose links change, and an index that lists those named in `order` first."""
    earlier = _pages_in(out)
    # Where letter case doesn't tell files apart, a new page replaces its namesake.
    replaced = {name.casefold() for name in new if name not in earlier and (out / name).exists()}
    texts = {name: html for name, html in earlier.items() if name.casefold() not in replaced} | dict(new)
    in_order = dict.fromkeys([*(f"{name}.html" for name in order), *sorted(texts)])
    cards = {name: card for name in in_order if (card := card_of(texts.get(name, "")))}
    listed = {_CALCULATOR_FILE: calculator} | cards if _CALCULATOR_FILE in texts else cards
    texts |= {name: links.joined(texts[name], card, listed) for name, card in cards.items()}
    texts["index.html"] = front.index(listed, texts)
    return {name: html.encode(errors="surrogateescape") for name, html in texts.items() if html != earlier.get(name)}
