"""`melee invent`."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

import click

import melee
from melee.commands.arguments import PATH, chosen_roster, data_option


@click.command()
@data_option
@click.option("--thresholds", type=PATH, metavar="FILE.toml", help="Changes to data/guidelines.toml.")
@click.option("--pin", multiple=True, metavar="INGREDIENT", help='One that every rule must have, such as "last blow".')
@click.option("--finalists", default=4, show_default=True, help="How many rules to list.")
@click.option("--save", type=PATH, metavar="FILE.py", help="Write the best rule here, to keep and edit.")
def invent(
    data: Sequence[Path], thresholds: Path | None, pin: Sequence[str], finalists: int, save: Path | None
) -> None:
    """Search for the simplest new Necromunda rules that meet the four guidelines."""
    import pandas as pd

    from melee import guidelines, inventing, words
    from melee.analysis.invention.saving import checked_path

    if save:
        checked_path(save)
    found = melee.invent("necromunda", chosen_roster("necromunda", data), thresholds, pin=pin, finalists=finalists)
    for place, row in enumerate(found.to_dict("records"), 1):
        others = {"of the houses alone": row["passes_houses"], "of the resampled rosters": row["passes_resampled"]}
        shares = [f"{words.chance(share)} {where}" for where, share in others.items() if pd.notna(share)]
        steps = words.counted(len(row["rule"].new_steps), "step")
        reference = "Passes" if row["passes_reference"] else "Fails"
        lines = [
            row["summary"],
            f"Meets {guidelines.meets(row, thresholds)}, with {steps} to learn.",
            *(f"Missed: {clause}." for clause in guidelines.misses(row, thresholds)),
            f"Passes in {words.listing(shares)}. {reference} on the reference roster.",
        ]
        click.echo(f"{place}. {row['rule'].title}")
        click.echo("\n".join(fill(line, 100, initial_indent="   ", subsequent_indent="   ") for line in lines) + "\n")
    click.echo(f"The best of {found.attrs['searched']:,} rules. {found['caveat'][0]}")
    if not found["exact"].all():
        click.echo("Some figures are estimates, as those fights are too big to solve exactly.")
    if found["not_modelled"][0]:
        click.echo(f"Not modelled: {found['not_modelled'][0]}.")
    if save:
        click.echo(f"Wrote {inventing.save(found['rule'][0], save)}. Name it under house_rules in reports/plan.toml.")
