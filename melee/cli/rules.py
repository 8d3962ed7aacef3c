"""The commands about rules: `card`, `copy`, `invent` and `list`."""

import inspect
import re
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from textwrap import fill
from typing import Any

import click

import melee
from melee.cli.arguments import PATH, chosen_roster, data_option
from melee.engine.errors import MeleeError
from melee.model import folders, house_files, output, registry
from melee.model.cells import key
from melee.model.declare import checked_name
from melee.model.output import write_all
from melee.model.ruleset import Game
from melee.present import parameters, rule_card, terminal


@click.command()
@click.argument("ruleset")
@click.option("--set", "changes", multiple=True, metavar="OPTION=VALUE", help="May be repeated.")
@click.option("--seed", type=int, help="Other dice for the example.")
@click.option("--out", type=PATH, metavar="FILE.html", help="Write a page that prints on one sheet.")
def card(ruleset: str, changes: Sequence[str], seed: int | None, out: Path | None) -> None:
    """How to play RULESET: its steps, its traits and a worked example."""
    if out and out.suffix.casefold() != ".html":
        raise MeleeError(f"A card is written as HTML. Type --out {out.stem or 'card'}.html.")
    rules = parameters.ruleset(ruleset).replace(**parameters.settings(changes, "--set charge_bonus=2"))
    made = rule_card.card(rules, seed=seed)
    if out:
        output.write(out, made.page().encode())
    click.echo(f"Wrote {out}" if out else str(made))


@click.command()
@click.argument("ruleset")
@click.argument("name")
def copy(ruleset: str, name: str) -> None:
    """Copy a shipped RULESET's file into your folder, as a house rule called NAME."""
    rules, name = registry.ruleset(ruleset), checked_name(name, "ruleset")
    if rules.house:
        raise MeleeError(f"{rules.name} is your own. Copy its file, and change the name in it.")
    if not re.fullmatch(r"\w[\w -]*", name):
        raise MeleeError(f'"{name}" can\'t name a file. Use letters, digits and hyphens, such as my-{rules.name}.')
    if key(name) in (key(each.name) for each in registry.rulesets_of()):
        raise MeleeError(f'There is a ruleset called "{name}" already. Choose another name.')
    home = folders.home()
    path = (home / "games" if home else Path()) / f"{re.sub(r'[ -]', '_', name)}.py"
    if path.exists():
        raise MeleeError(f"{path} is there already, and is kept. Choose another name.")
    source = Path(inspect.getfile(rules.exchange)).read_text(encoding="utf-8")
    write_all(path.parent, {path.name: source.replace(f'"{rules.name}",', f'"{name}",', 1).encode()})
    click.echo(f"Wrote {path}")
    plan = folders.own_plan()
    if not (plan and path.resolve() in map(Path.resolve, house_files.named_by(plan))):
        click.echo("To switch it on, add that file to house_rules in your folder's reports/plan.toml.")


@click.command()
@click.option("--game", default=registry.DEFAULT_GAME, show_default=True, help="Any that has ingredients.")
@data_option
@click.option("--thresholds", type=PATH, metavar="FILE.toml", help="Changes to data/guidelines.toml.")
@click.option("--pin", multiple=True, metavar="INGREDIENT", help='One that every rule must have, such as "last blow".')
@click.option("--finalists", default=4, show_default=True, help="How many rules to list.")
@click.option("--save", type=PATH, metavar="FILE.py", help="Write the best rule here, to keep and edit.")
def invent(
    game: str, data: Sequence[Path], thresholds: Path | None, pin: Sequence[str], finalists: int, save: Path | None
) -> None:
    """Search for the simplest new rules that meet the guidelines."""
    import pandas as pd

    from melee import guidelines, inventing, words
    from melee.design.saving import checked_path

    if save:
        checked_path(save)
    found = melee.invent(game, chosen_roster(game, data), thresholds, pin=pin, finalists=finalists)
    for place, row in enumerate(found.to_dict("records"), 1):
        others = {"of the houses alone": row["passes_houses"], "of the resampled rosters": row["passes_resampled"]}
        shares = [f"{words.chance(share)} {where}" for where, share in others.items() if pd.notna(share)]
        steps = words.counted(len(row["rule"].new_steps), "step")
        lines = [
            row["summary"],
            f"Meets {guidelines.meets(row, thresholds)}, with {steps} to learn.",
            *(f"Missed: {clause}." for clause in guidelines.misses(row, thresholds)),
            f"Passes in {words.listing(shares)}.",
        ]
        if pd.notna(row["passes_reference"]):
            lines[-1] += f" {'Passes' if row['passes_reference'] else 'Fails'} on the reference roster."
        if row["same_as"]:
            lines.append(f"On this roster it gives the same odds as the ruleset {row['same_as']}.")
        click.echo(f"{place}. {row['rule'].title}")
        click.echo("\n".join(fill(line, 100, initial_indent="   ", subsequent_indent="   ") for line in lines) + "\n")
    click.echo(f"The best of {found.attrs['searched']:,} rules. {found['caveat'][0]}")
    if not found["exact"].all():
        click.echo("Some figures are estimates, as those fights are too big to solve exactly.")
    if found["not_modelled"][0]:
        click.echo(f"Not modelled: {found['not_modelled'][0]}.")
    if save:
        click.echo(f"Wrote {inventing.save(found['rule'][0], save)}. Name it under house_rules in reports/plan.toml.")


@click.command("list")
@click.argument("what", required=False, type=click.Choice(terminal.LISTS, case_sensitive=False))
@click.option("--game", help="Only this game.")
@data_option
def list_(what: str | None, game: str | None, data: tuple[Path, ...]) -> None:
    """Games, rulesets, fighters and reports."""
    from melee.publish import notebooks

    games = [registry.game(game or registry.DEFAULT_GAME)] if game or data else list(registry.games().values())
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
