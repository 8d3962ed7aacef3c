"""`melee duel`, `melee sweep` and `melee list`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import melee
from melee.commands.arguments import PATH, chosen_fight, fight_options
from melee.engine.errors import MeleeError
from melee.games import registry
from melee.present import parameters, terminal
from melee.publish.output import write_all


@click.command()
@fight_options
@click.option("--json", "as_json", is_flag=True, help="Print a list with one object a ruleset.")
def duel(exchanges: Any, as_json: bool, **fight: Any) -> None:
    """The exact odds when ATTACKER charges DEFENDER."""
    attacker, defender, chosen = chosen_fight(**fight)
    results = [melee.duel(attacker, defender, rules, exchanges) for rules in chosen]
    click.echo(json.dumps([odds.to_dict() for odds in results], indent=2) if as_json else terminal.duels(results))


@click.command()
@fight_options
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
    table = melee.sweep(*chosen_fight(**fight), exchanges, axes)
    if out:
        write_all(out.parent, {out.name: as_csv(table)})
    click.echo(f"Wrote {len(table):,} rows to {out}" if out else terminal.sweep(table))
    for note in terminal.notes(table.attrs["not_modelled"], table.attrs["caveats"]):
        click.echo(note, err=True)


@click.command("list")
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
