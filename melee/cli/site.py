"""`melee report`, `melee init` and `melee lab`."""

import contextlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from melee.cli.arguments import PATH
from melee.engine.errors import MeleeError
from melee.model import folders, registry
from melee.present import parameters


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("-p", "--parameter", "given", multiple=True, metavar="KEY=VALUE", help="Such as attack_counts=1..4.")
@click.option("--plan", type=PATH, help="The runs to make.  [default: reports/plan.toml]")
@click.option("--out", type=PATH, help="The folder for the pages.  [default: reports]")
@click.option("--jobs", type=click.IntRange(1, 64), help="Notebooks to run at once.  [default: one a core]")
@click.option("--force", is_flag=True, help="Remake pages even if nothing that goes into them has changed.")
def report(
    names: Sequence[str], given: Sequence[str], plan: Path | None, out: Path | None, jobs: int | None, force: bool
) -> None:
    """Run notebooks, and write a page for each and an index. With no NAME, run the whole plan.

    The NAME "calculator" makes one page in which a player can enter any fight. Making it needs npm.
    """
    from melee.publish.plan import choose, is_calculator, read_plan

    overrides = parameters.settings(given, "-p exchanges=finish")
    planned = read_plan(plan or folders.find(folders.PLAN))
    if plan:
        os.environ[folders.PLAN_VARIABLE] = str(plan.resolve())
    registry.refresh()
    of_notebooks = [name for name in names if not is_calculator(name, planned)]
    only_calculator = bool(names) and not of_notebooks
    if only_calculator and overrides:
        raise MeleeError("The calculator takes no parameters: a player sets the fight in the page. Leave out -p.")
    runs = [] if only_calculator else choose(planned, of_notebooks, overrides)
    calculator = _calculator() if len(of_notebooks) < len(names) else None

    from melee.publish import site
    from melee.publish.command import Request

    out = out or folders.relative((folders.home() or Path.cwd()) / folders.PLAN.parent, Path.cwd())
    request = Request([run.name for run in planned], plan, out, overrides)
    done = site.build(runs, request, jobs, force, calculator)
    for warning in done.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if done.kept:
        click.echo(f"Kept {_pages(done.kept)}, as nothing that goes in has changed. To remake all, add --force.")
    if done.made:
        click.echo(f"Wrote {_pages(done.made) if done.kept else _counted(done.made)}. Open {out / 'index.html'}")
    elif done.kept:
        click.echo(f"Open {out / 'index.html'}")
    if done.failed:
        causes = (f"  {name}: {cause}" for name, cause in done.failed.items())
        raise MeleeError(
            "\n".join([f"{len(done.failed)} of {len(runs)} failed, and their earlier pages are kept.", *causes])
        )


def _calculator() -> Any:
    from melee.calculator import page
    from melee.publish.pages import Page

    made = page.build()
    for sentence in made.left_out:
        click.echo(sentence, err=True)
    click.echo(f"Anyone who has the calculator can read these files in it: {', '.join(made.holds)}.")
    return Page(made.html, [], made.sources)


def _counted(pages: Sequence[str]) -> str:
    return "1 page" if len(pages) == 1 else f"{len(pages)} pages"


def _pages(pages: Sequence[str]) -> str:
    return f"{_counted(pages)} ({', '.join(pages)})" if len(pages) <= 6 else _counted(pages)


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def init(folder: Path) -> None:
    """Make your own folder of notebooks, data, a plan, and example rules and games. Nothing is overwritten."""
    from melee.publish import workspace

    added, kept = workspace.init(folder)
    also = f", and kept the {len(kept)} that were there" if kept else ""
    click.echo(f"Added {len(added)} files to {folder}{also}.")
    with contextlib.suppress(MeleeError):  # a plan that can't be read is for "melee report" to explain
        if not workspace.plays_own_games(folder):
            click.echo(
                f'Your plan doesn\'t name the games in {folder / "games"}. To switch them on, add "games" '
                f'to house_rules in {folder / folders.PLAN}, as in house_rules = ["house_rules.py", "games"].'
            )
    click.echo('Go into that folder, then run "melee lab" or "melee report".')


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTERLAB OPTION]...")
def lab(arguments: Sequence[str]) -> None:
    """Open JupyterLab in your folder, on the start-here notebook."""
    from melee.publish import workspace

    named = bool(arguments) and not arguments[0].startswith("-")
    sys.exit(workspace.lab(Path(arguments[0]) if named else None, arguments[named:]))
