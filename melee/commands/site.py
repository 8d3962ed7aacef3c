"""`melee report`, `melee init` and `melee lab`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from melee.commands.arguments import PATH
from melee.engine.errors import MeleeError
from melee.games import registry
from melee.present import parameters
from melee.rosters import folders


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("-p", "--parameter", "given", multiple=True, metavar="KEY=VALUE", help="Such as attack_counts=1..4.")
@click.option("--plan", type=PATH, help="The runs to make.  [default: reports/plan.toml]")
@click.option("--out", type=PATH, help="The folder for the pages.  [default: reports]")
@click.option("--jobs", type=click.IntRange(1, 64), help="Notebooks to run at once.  [default: one a core]")
def report(names: Sequence[str], given: Sequence[str], plan: Path | None, out: Path | None, jobs: int | None) -> None:
    """Run notebooks, and write a page for each and an index. With no NAME, run the whole plan."""
    from melee.publish.plan import choose, read_plan

    overrides = parameters.settings(given, "-p exchanges=finish")
    planned = read_plan(plan or folders.find(folders.PLAN))
    if plan:
        os.environ[folders.PLAN_VARIABLE] = str(plan.resolve())
    registry.refresh()
    runs = choose(planned, names, overrides)

    from melee.publish import pages, site

    out = out or Path(os.path.relpath((folders.home() or Path.cwd()) / folders.PLAN.parent))
    order = [run.name for run in planned]
    failed = site.build(runs, out, lambda run: pages.command(run, run.name in order, plan, overrides), order, jobs)
    if made := len(runs) - len(failed):
        click.echo(f"Wrote {made} page{'s' * (made > 1)}. Open {out / 'index.html'}")
    if failed:
        causes = (f"  {name}: {cause}" for name, cause in failed.items())
        raise MeleeError(
            "\n".join([f"{len(failed)} of {len(runs)} failed, and their earlier pages are kept.", *causes])
        )


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def init(folder: Path) -> None:
    """Make your own folder of notebooks, data, a plan, and example rules and games. Nothing is overwritten."""
    from melee.publish import workspace

    added, kept = workspace.init(folder)
    click.echo(
        f"Added {len(added)} files to {folder}" + f", and kept the {len(kept)} that were there" * bool(kept) + "."
    )
    click.echo('Go into that folder, then run "melee lab" or "melee report".')


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTERLAB OPTION]...")
def lab(arguments: Sequence[str]) -> None:
    """Open JupyterLab in your folder, on the start-here notebook."""
    from melee.publish import workspace

    named = bool(arguments) and not arguments[0].startswith("-")
    sys.exit(workspace.lab(Path(arguments[0]) if named else None, arguments[named:]))
