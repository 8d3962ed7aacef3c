"""`melee duel`, `melee sweep` and `melee list`."""

import json
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import click

import melee
from melee.analysis import fights
from melee.analysis.duel import exact_or_estimated
from melee.commands.arguments import PATH, chosen_fight, data_option, fight_options
from melee.engine.errors import MeleeError
from melee.games import registry
from melee.games.ruleset import Game
from melee.present import forum, parameters, terminal, words
from melee.rosters import output

for_posting = click.option(
    "--format", "style", type=click.Choice(list(forum.STYLES), case_sensitive=False), help="Print a table to post."
)


def _to_post(table: Any, title: str, style: str, labels: Sequence[str] = ()) -> str:
    from melee import report

    columns = ["ruleset", *labels, "attacker_wins", "defender_wins", "edge", "no_reply"]
    return report.table(table, title, columns).text(style)


@click.command()
@fight_options
@for_posting
@click.option("--json", "as_json", is_flag=True, help="Print a list with one object a ruleset.")
def duel(exchanges: Any, as_json: bool, style: str | None, **fight: Any) -> None:
    """The exact odds when ATTACKER charges DEFENDER."""
    attacker, defender, chosen = chosen_fight(**fight)
    if style and as_json:
        raise MeleeError("--format and --json don't go together. Keep one of them.")
    if style:
        table = melee.compare(attacker, defender, chosen, exchanges)
        click.echo(_to_post(table, words.fight(attacker, defender, fights.length(exchanges)), style))
        return
    results = [exact_or_estimated(attacker, defender, rules, exchanges) for rules in chosen]
    click.echo(json.dumps([odds.to_dict() for odds in results], indent=2) if as_json else terminal.duels(results))


@click.command()
@fight_options
@for_posting
@click.option("--vary", multiple=True, required=True, metavar="KEY=VALUES", help="Such as attacker.A=1..8.")
@click.option("--out", type=PATH, metavar="FILE.csv", help="Write the table here, and don't print it.")
def sweep(exchanges: Any, vary: Sequence[str], out: Path | None, style: str | None, **fight: Any) -> None:
    """The exact odds over a grid of stats and options."""
    from melee.present.csv_export import as_csv

    if out and out.suffix.casefold() != ".csv":
        raise MeleeError(f"A sweep is written as CSV. Type --out {out.stem or 'sweep'}.csv.")
    axes = {
        name: parameters.split_values(text)
        for name, text in parameters.settings(vary, "--vary attacker.A=1..8").items()
    }
    if out and style:
        raise MeleeError("--format prints the table, and --out writes it as CSV. Keep one of them.")
    attacker, defender, chosen = chosen_fight(**fight)
    table = melee.sweep(attacker, defender, chosen, exchanges, axes)
    if style:
        click.echo(_to_post(table, words.fight(attacker, defender, fights.length(exchanges)), style, list(axes)))
        return
    if out:
        output.write(out, as_csv(table))
    click.echo(f"Wrote {len(table):,} rows to {out}" if out else terminal.sweep(table))
    for note in terminal.notes(table.attrs["not_modelled"], table.attrs["caveats"]):
        click.echo(note, err=True)


@click.command("list")
@click.argument("what", required=False, type=click.Choice(terminal.LISTS, case_sensitive=False))
@click.option("--game", help="Only this game.")
@data_option
def list_(what: str | None, game: str | None, data: tuple[Path, ...]) -> None:
    """Games, rulesets, fighters and reports."""
    from melee.publish import notebooks

    games = [registry.game(game or "necromunda")] if game or data else list(registry.games().values())
    sections = {
        "games": lambda: terminal.games(games),
        "rulesets": lambda: terminal.rulesets([*chain(*_of_each(games, registry.rulesets_of).values())]),
        "fighters": lambda: terminal.fighters(_of_each(games, lambda game: melee.load_fighters(game, data or None))),
        "reports": lambda: terminal.reports(map(notebooks.Notebook, notebooks.available().values())),
    }
    click.echo("\n\n".join(f"{name.title()}\n{sections[name]()}" for name in ([what] if what else terminal.LISTS)))


def _of_each(games: Sequence[Game], find: Callable[[str], Any]) -> dict[str, Any]:
    """By the game's name. One that is not ready yet does not hide the others."""
    found = {}
    for game in games:
        try:
            found[game.name] = find(game.name)
        except MeleeError as error:
            if len(games) == 1:
                raise
            click.echo(str(error), err=True)
    return found
