"""The commands that ask about fights: `duel`, `sweep`, `charge`, `brawl`, `matrix` and `loadouts`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import melee
from melee.ask import fights
from melee.ask.odds import for_how_long
from melee.cli.answers import Output, answers_a_question, shows_a_table
from melee.cli.arguments import (
    PATH,
    chosen_fight,
    chosen_fighters,
    chosen_roster,
    chosen_rulesets,
    exchanges_option,
    fight_options,
    game_option,
    rules_options,
    set_option,
)
from melee.engine.errors import MeleeError
from melee.present import parameters
from melee.questions import Brawl, Charge, Duel, Question


@click.command()
@fight_options
@exchanges_option("1")
@answers_a_question("attacker.A=1..8")
def duel(exchanges: Any, **fight: Any) -> list[Question]:
    """The exact odds when ATTACKER charges DEFENDER."""
    attacker, defender, chosen = chosen_fight(**fight)
    return [Duel(attacker, defender, rules, exchanges) for rules in chosen]


@click.command(params=list(duel.params))
@click.pass_context
def sweep(context: click.Context, /, **given: Any) -> None:
    """The exact odds over a grid of stats and options. It is `duel` with --vary."""
    if not given["vary"]:
        raise MeleeError("Say what to vary, such as --vary attacker.A=1..8.")
    context.forward(duel)


@click.command()
@fight_options
@click.option("--distance", metavar="INCHES", help="The gap between the bases.")
@click.option("--charge-range", metavar="NAME", help="If the game has several, such as double.")
@click.option("--at-reach", is_flag=True, help="The longer Versatile weapon strikes from its reach.")
@answers_a_question("distance=4..12")
def charge(distance: str | None, charge_range: str | None, at_reach: bool, **fight: Any) -> list[Question]:
    """The odds, to the finish, when ATTACKER declares a charge at DEFENDER from a distance."""
    attacker, defender, chosen = chosen_fight(**fight)
    return [Charge(attacker, defender, rules, distance, charge_range, at_reach) for rules in chosen]


@click.command()
@click.argument("attackers")
@click.argument("defenders")
@click.option("--rounds", metavar="N|finish", help="[default: 1]")
@click.option("--split", default="even", metavar="even|focus", help="How the lone fighter deals out its dice.")
@click.option("--sweeping", is_flag=True, help="An Unwieldy weapon has its whole pool against each enemy.")
@click.option("--queue", is_flag=True, help="The mob comes one at a time, and each fights to the finish.")
@rules_options
@answers_a_question("attackers=1..4")
def brawl(
    attackers: str, defenders: str, rules: Sequence[str], changes: Sequence[str], data: Any, game: Any, **how: Any
) -> list[Question]:
    """The odds of several against one. Put commas between the names of a mob, such as "Juve, Juve"."""
    chosen = chosen_rulesets(rules, changes, game)
    game = chosen[0].game.name
    sides = _listed(game, data, "attackers", attackers), _listed(game, data, "defenders", defenders)
    return [Brawl(*sides, each, **how) for each in chosen]


@click.command()
@click.argument("mine", type=PATH)
@click.argument("theirs", type=PATH)
@click.option("--rules", multiple=True, metavar="RULESET", help="May be repeated.  [default: the game's first]")
@set_option
@exchanges_option("1")
@game_option
@shows_a_table
def matrix(
    mine: Path, theirs: Path, rules: Sequence[str], changes: Sequence[str], exchanges: Any, game: Any, to: Output
) -> None:
    """Every charge between two gangs, each a file or a folder, and who should charge whom."""
    chosen = chosen_rulesets(rules, changes, game)
    my_gang, their_gang = (chosen_roster(chosen[0].game.name, path) for path in (mine, theirs))
    table = melee.matrix(my_gang, their_gang, chosen if rules else chosen[0], exchanges)
    title = f"{mine.stem} against {theirs.stem}, {for_how_long(fights.length(exchanges))}"
    to.show(table, title, ["ruleset", "attacker", "defender", "charger", "edge", "charge_worth", "in_plan"])


@click.command()
@click.argument("fighter")
@click.option("--budget", required=True, metavar="CREDITS", help="For weapons and armour.")
@click.option("--against", metavar="NAMES", help="The enemies, with commas between them.")
@click.option("--gang", type=PATH, help="A file or a folder of enemies, in place of --against.")
@click.option("--allow", metavar="ITEMS", help="With commas between them.  [default: common weapons and armour]")
@exchanges_option("finish")
@rules_options
@shows_a_table
def loadouts(fighter: str, budget: Any, against: str, gang: Path, allow: str, to: Output, **given: Any) -> None:
    """The best weapons and armour for FIGHTER in close combat, at each cost up to a budget, under one ruleset."""
    chosen = chosen_rulesets(given["rules"], given["changes"], given["game"])
    if given["rules"] and len(chosen) > 1:
        raise MeleeError("Loadouts are found under one ruleset at a time. Give --rules once.")
    if bool(against) == bool(gang):
        raise MeleeError("Say who the enemies are, with either --against NAMES or --gang FILE.")
    game = chosen[0].game.name
    enemies = _listed(game, given["data"], "against", against) if against else chosen_roster(game, gang)
    (buyer,) = chosen_fighters(game, given["data"], ("fighter", fighter))
    table = melee.loadouts(buyer, budget, enemies, chosen[0], allow, given["exchanges"])
    columns = ["ruleset", "cost", "weapons", *(["armour"] if table["armour"].any() else []), "edge"]
    to.show(table.drop(columns="fighter"), f"The best kit for {buyer.name}", columns)
    click.echo("Only close combat is priced in.", err=True)


def _listed(game: str, data: Sequence[Path], argument: str, typed: str) -> list[Any]:
    """The fighters of some names. One whose own name has a comma may be typed alone."""
    names = [typed] if typed in melee.load_fighters(game, data or None) else parameters.split_values(typed)
    return chosen_fighters(game, data, *((argument, name) for name in names))
