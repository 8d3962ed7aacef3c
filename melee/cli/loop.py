"""The commands of the design loop: `diff`, `why`, `break-even`, `playtest` and `plan-playtest`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

import melee
from melee.cli.answers import Output, shows_a_table
from melee.cli.arguments import (
    PATH,
    chosen_fight,
    chosen_roster,
    chosen_rulesets,
    data_option,
    exchanges_option,
    fight_options,
    rules_options,
    with_options,
)
from melee.engine.errors import MeleeError
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present import parameters


def _show(result: Any, table: Any, to: Output) -> None:
    """A result words itself for the terminal. A file or a forum gets its table."""
    if to.style or to.as_json or to.out:
        to.show(table, result.headline)
    else:
        click.echo(repr(result))


def _one_fight(given: dict[str, Any]) -> tuple[Fighter, Fighter, Ruleset]:
    attacker, defender, chosen = chosen_fight(**given)
    if given["rules"] and len(chosen) > 1:
        raise MeleeError("This is asked of one ruleset at a time. Give --rules once.")
    return attacker, defender, chosen[0]


@click.command()
@with_options(click.argument("before"), click.argument("after"), data_option, exchanges_option("finish"))
@click.option("--thresholds", type=PATH, metavar="FILE.toml", help="Changes to data/guidelines.toml.")
@click.option("--baseline", metavar="RULESET", help="What guideline 1 compares with.  [default: the game's]")
@partial(shows_a_table, draws=True)
def diff(before: str, after: str, data: Sequence[Path], baseline: str | None, to: Output, **how: Any) -> None:
    """What changes from the rule BEFORE to the rule AFTER. Type a setting as "batches (first_batch=plain)"."""
    roster = chosen_roster(parameters.ruleset(before).game.name, data)
    change = melee.diff(before, after, roster, baseline=parameters.ruleset(baseline) if baseline else None, **how)
    if to.out and to.as_chart:
        change.chart().save(to.out)
        click.echo(f"Wrote {to.out}")
    else:
        _show(change, change.pairings, to)


@click.command()
@fight_options
@exchanges_option("1")
@shows_a_table
def why(exchanges: Any, to: Output, **fight: Any) -> None:
    """The dice, hits, wounds and choices to expect when ATTACKER charges DEFENDER, under one ruleset."""
    found = melee.why(*_one_fight(fight), exchanges)
    _show(found, found, to)


@click.command()
@fight_options
@click.option("--give", multiple=True, required=True, metavar="KEY=VALUE", help="A change, such as attacker.WS=4+.")
@click.option("--solve", default="attacker.A", show_default=True, metavar="KEY", help="What is to make up for it.")
@exchanges_option("finish")
def break_even(give: Sequence[str], solve: str, exchanges: Any, **fight: Any) -> None:
    """How much of one stat or option makes up for a change in another, when ATTACKER charges DEFENDER."""
    changes = parameters.settings(give, "--give attacker.WS=4+")
    click.echo(melee.break_even(*_one_fight(fight), changes, solve, exchanges).sentence)


@click.command()
@click.argument("log", type=PATH)
@rules_options
@shows_a_table
def playtest(log: Path, data: Sequence[Path], to: Output, **rules: Any) -> None:
    """Which rule fits the fights in LOG, a spreadsheet with the columns attacker, defender and winner."""
    chosen = chosen_rulesets(**rules)
    found = melee.playtest(log, chosen, chosen_roster(chosen[0].game.name, data))
    _show(found, found, to)


@click.command()
@with_options(click.argument("first"), click.argument("second"), data_option, exchanges_option("1,finish"))
@click.option("--save", type=PATH, metavar="FOLDER", help="Write a blank log and a sheet to print here.")
@shows_a_table
def plan_playtest(first: str, second: str, data: Sequence[Path], exchanges: Any, save: Path | None, to: Output) -> None:
    """Which fights tell the rules FIRST and SECOND apart soonest, and how many it takes."""
    plan = melee.plan_playtest(first, second, chosen_roster(parameters.ruleset(first).game.name, data), exchanges)
    written = plan.save(save) if save else []
    _show(plan, plan, to)
    for path in written:
        click.echo(f"Wrote {path}", err=True)
