"""The `melee` command."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

import melee
from melee.analysis import fights
from melee.engine.errors import MeleeError, unknown
from melee.games import registry
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.present import parameters, terminal
from melee.publish.output import write_all
from melee.rosters import folders

PATH = click.Path(path_type=Path)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):  # a name that the terminal can't show must not stop the command
                stream.reconfigure(errors="replace")
        try:
            return super().invoke(context)
        except MeleeError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(melee.__version__, prog_name="melee-notebooks")
def main() -> None:
    """Exact odds for tabletop close combat rules."""


@main.command()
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


def _fight_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.argument("attacker"),
        click.argument("defender"),
        click.option(
            "--rules", multiple=True, metavar="RULESET", help="May be repeated.  [default: all of the game's]"
        ),
        click.option("--set", "changes", multiple=True, metavar="OPTION=VALUE", help="For each ruleset that has it."),
        click.option("--exchanges", default="1", metavar="N|finish", show_default=True),
        click.option("--data", type=PATH, help="Your own fighters: a file or a folder."),
        click.option("--game", help="The game, if --rules doesn't say.  [default: necromunda]"),
    )
    for option in reversed(options):
        command = option(command)
    return command


def _fight(
    attacker: str, defender: str, rules: Sequence[str], changes: Sequence[str], data: Path | None, game: str | None
) -> tuple[Fighter, Fighter, list[Ruleset]]:
    named = [parameters.ruleset(name) for typed in rules for name in parameters.split_values(typed)]
    game = named[0].game.name if named else registry.game(game or "necromunda").name
    chosen = fights.listed(named or None, game)
    for name, value in parameters.settings(changes, "--set charge_bonus=2").items():
        if not any(each.has(name) for each in chosen):
            known = dict.fromkeys(option.name for each in chosen for option in each.declared)
            raise MeleeError(
                unknown(f"option of {chosen[0].name if len(chosen) == 1 else 'these rulesets'}", name, known)
            )
        chosen = [each.replace(**{name: value}) if each.has(name) else each for each in chosen]
    roster = melee.load_fighters(game, data)
    for note in roster.notes:
        click.echo(note, err=True)
    first = parameters.fighter("attacker", attacker, roster, game)
    return first, parameters.fighter("defender", defender, roster, game), chosen


@main.command()
@_fight_options
@click.option("--json", "as_json", is_flag=True, help="Print a list with one object a ruleset.")
def duel(exchanges: Any, as_json: bool, **fight: Any) -> None:
    """The exact odds when ATTACKER charges DEFENDER."""
    attacker, defender, chosen = _fight(**fight)
    results = [melee.duel(attacker, defender, rules, exchanges) for rules in chosen]
    click.echo(json.dumps([odds.to_dict() for odds in results], indent=2) if as_json else terminal.duels(results))


@main.command()
@_fight_options
@click.option("--vary", multiple=True, required=True, metavar="KEY=VALUES", help="Such as attacker.A=1..8.")
@click.option("--out", type=PATH, metavar="FILE.csv", help="Write the table here, and don't print it.")
def sweep(exchanges: Any, vary: Sequence[str], out: Path | None, **fight: Any) -> None:
    """The exact odds over a grid of stats and options."""
    from melee.present.csv_export import as_csv

    if out and out.suffix.casefold() != ".csv":
        raise MeleeError(f"A sweep is written as CSV. Type --out {out.stem or 'sweep'}.csv.")
    axes = {
        name: parameters.split_values(text)
        for name, text in parameters.settings(vary, "--vary attacker.A=1..8").items()
    }
    table = melee.sweep(*_fight(**fight), exchanges, axes)
    if out:
        write_all(out.parent, {out.name: as_csv(table)})
    click.echo(f"Wrote {len(table):,} rows to {out}" if out else terminal.sweep(table))
    for note in terminal.notes(table.attrs["not_modelled"], table.attrs["caveats"]):
        click.echo(note, err=True)


@main.command("list")
@click.argument("what", required=False, type=click.Choice(terminal.LISTS, case_sensitive=False))
@click.option("--game", help="Only this game.")
@click.option("--data", type=PATH, help="Your own fighters: a file or a folder.")
def list_(what: str | None, game: str | None, data: Path | None) -> None:
    """Games, rulesets, fighters and reports."""
    from melee.publish import notebooks

    games = [registry.game(game or "necromunda")] if game or data else list(registry.games().values())
    sections = {
        "games": lambda: terminal.games(games),
        "rulesets": lambda: terminal.rulesets([rules for each in games for rules in registry.rulesets_of(each.name)]),
        "fighters": lambda: terminal.fighters({each.name: melee.load_fighters(each.name, data) for each in games}),
        "reports": lambda: terminal.reports(map(notebooks.Notebook, notebooks.available().values())),
    }
    click.echo("\n\n".join(f"{name.title()}\n{sections[name]()}" for name in ([what] if what else terminal.LISTS)))


@main.command()
@click.argument("folder", metavar="DIR", type=PATH)
def init(folder: Path) -> None:
    """Make your own folder of notebooks, data, a plan and an example house rule. Nothing is overwritten."""
    from melee.publish import workspace

    added, kept = workspace.init(folder)
    click.echo(
        f"Added {len(added)} files to {folder}" + f", and kept the {len(kept)} that were there" * bool(kept) + "."
    )
    click.echo('Go into that folder, then run "melee lab" or "melee report".')


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTERLAB OPTION]...")
def lab(arguments: Sequence[str]) -> None:
    """Open JupyterLab in your folder, on the start-here notebook."""
    from melee.publish import workspace

    named = bool(arguments) and not arguments[0].startswith("-")
    sys.exit(workspace.lab(Path(arguments[0]) if named else None, arguments[named:]))
