"""Making the pages side by side, and putting them in place only when all are written."""

import os
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from melee.engine import MeleeError
from melee.publish import pages
from melee.publish.kernels import Kernels
from melee.publish.output import cannot_write, write_all
from melee.publish.plan import Run


def build(
    runs: Sequence[Run], out: Path, again: Callable[[Run], str], order: Sequence[str] = (), jobs: int | None = None
) -> dict[str, str]:
    """Write each run's page and the index, which lists the pages named in `order` first. Gives each failure's cause."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise cannot_write(out, error) from None
    made, failed = _render(runs, again, jobs or min(os.cpu_count() or 1, 8))
    if made:
        files = {f"{name}.html": html for name, html in made.items()}
        files["index.html"] = _index(out, files, order)
        write_all(out, {name: html.encode() for name, html in files.items()})
    return {run.name: failed[run.name] for run in runs if run.name in failed}


def _render(runs: Sequence[Run], again: Callable[[Run], str], jobs: int) -> tuple[dict[str, str], dict[str, str]]:
    """The work is in the kernels, which are processes. A thread waits on each."""
    kernels, made, failed = Kernels(), {}, {}

    def render(run: Run) -> str:
        return pages.page(run, kernels.run(run.notebook, run.parameters), again(run))

    with ThreadPoolExecutor(jobs) as pool:
        try:
            names = {pool.submit(render, run): run.name for run in runs}
            for future in tqdm(as_completed(names), "Reports", len(runs), unit="page", file=sys.stderr, leave=False):
                try:
                    made[names[future]] = future.result()
                except MeleeError as error:
                    failed[names[future]] = str(error)
                except Exception as error:  # whatever one notebook does, the others still get their pages
                    failed[names[future]] = f"{type(error).__name__}: {error}"
        finally:
            kernels.stop()
    return made, failed


def _index(out: Path, new: Mapping[str, str], order: Sequence[str]) -> str:
    earlier = (path for path in out.glob("*.html") if path.name not in new and path.is_file())
    cards = {path.name: pages.card_of(path.read_text(encoding="utf-8", errors="replace")) for path in earlier}
    cards |= {name: pages.card_of(html) for name, html in new.items()}
    names = dict.fromkeys([*(f"{name}.html" for name in order), *sorted(cards)])
    return pages.index((name, card) for name in names if (card := cards.get(name)))
