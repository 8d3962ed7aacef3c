"""`melee card`."""

from collections.abc import Sequence
from pathlib import Path

import click

from melee.commands.arguments import PATH
from melee.engine.errors import MeleeError
from melee.present import parameters, rule_card
from melee.rosters import output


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
