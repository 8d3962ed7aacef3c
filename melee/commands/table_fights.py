"""`melee charge`, `melee brawl`, `melee matrix` and `melee loadouts`."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import click

import melee
from melee import brawls, charges
from melee.analysis.cell_by_cell import as_table
from melee.analysis.shown import percent
from melee.commands.arguments import PATH, chosen_fighters, chosen_roster, chosen_rulesets, rules_options
from melee.engine import limits
from melee.engine.errors import MeleeError, TooBig
from melee.games.necromunda.analysis import brawl_results, charge_results
from melee.games.ruleset import Ruleset
from melee.present import parameters, terminal
from melee.rosters import output

if TYPE_CHECKING:
    import pandas as pd

_COUNTS = ("attackers_lost", "defenders_lost", "expected_rounds")
_to_a_file = click.option("--out", type=PATH, metavar="FILE.csv", help="Write the table here, and don't print it.")


def _ways_to_answer(example: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    options = (
        click.option("--vary", multiple=True, metavar="KEY=VALUES", help=f"Sweep, such as {example}."),
        click.option("--trials", metavar="N", help="Simulate so many fights."),
        click.option("--tell", is_flag=True, help="Tell one fight, blow by blow."),
        click.option("--seed", default="1", metavar="N", help="For --trials and --tell."),
        click.option("--json", "as_json", is_flag=True, help="Print a list with one object a ruleset."),
        _to_a_file,
    )

    def add(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add


@click.command()
@click.argument("attacker")
@click.argument("defender")
@click.option("--distance", metavar="INCHES", help="The gap between the bases.")
@click.option("--charge-range", default="plus-d3", metavar="|".join(charges.RANGES), show_default=True)
@click.option("--at-reach", is_flag=True, help="The longer Versatile weapon strikes from its reach.")
@rules_options
@_ways_to_answer("distance=4..12")
def charge(
    attacker: str, defender: str, rules: Sequence[str], changes: Sequence[str], data: Any, game: str | None, **more: Any
) -> None:
    """The odds, to the finish, when ATTACKER declares a charge at DEFENDER from a distance."""
    chosen = chosen_rulesets(rules, changes, game)
    pair = chosen_fighters(chosen[0].game.name, data, ("attacker", attacker), ("defender", defender))
    _answer(charges, charges.charge, charge_results.FIELDS, pair, chosen, **more)


@click.command()
@click.argument("attackers")
@click.argument("defenders")
@click.option("--rounds", default="1", metavar="N|finish", show_default=True)
@click.option("--split", default="even", metavar="even|focus", help="How the lone fighter deals out its dice.")
@click.option("--sweeping", is_flag=True, help="An Unwieldy weapon has its whole pool against each enemy.")
@rules_options
@_ways_to_answer("attackers=1..4")
def brawl(
    attackers: str, defenders: str, rules: Sequence[str], changes: Sequence[str], data: Any, game: Any, **more: Any
) -> None:
    """The odds of several against one. Put commas between the names of a mob, such as "Juve, Juve"."""
    chosen = chosen_rulesets(rules, changes, game)
    sides = [_listed(chosen[0].game.name, data, *each) for each in (("attackers", attackers), ("defenders", defenders))]
    _answer(brawls, brawls.brawl, brawl_results.FIELDS, sides, chosen, **more)


@click.command()
@click.argument("mine", type=PATH)
@click.argument("theirs", type=PATH)
@click.option("--rules", multiple=True, metavar="RULESET", help="May be repeated.  [default: the game's first]")
@click.option("--set", "changes", multiple=True, metavar="OPTION=VALUE", help="For each ruleset that has it.")
@click.option("--exchanges", default="1", metavar="N|finish", show_default=True)
@click.option("--game", help="The game, if --rules doesn't say.  [default: necromunda]")
@_to_a_file
def matrix(
    mine: Path, theirs: Path, rules: Sequence[str], changes: Sequence[str], exchanges: Any, game: Any, out: Path | None
) -> None:
    """Every charge between two gangs, each a file or a folder, and who should charge whom."""
    _check_name(out)
    chosen = chosen_rulesets(rules, changes, game)
    my_gang, their_gang = (chosen_roster(chosen[0].game.name, path) for path in (mine, theirs))
    table = melee.matrix(my_gang, their_gang, chosen if rules else chosen[0], exchanges)
    _show(table, out, ["ruleset", "attacker", "defender", "charger", "edge", "charge_worth", "in_plan"])


@click.command()
@click.argument("fighter")
@click.option("--budget", required=True, metavar="CREDITS", help="For weapons and armour.")
@click.option("--against", metavar="NAMES", help="The enemies, with commas between them.")
@click.option("--gang", type=PATH, help="A file or a folder of enemies, in place of --against.")
@click.option("--allow", metavar="ITEMS", help="With commas between them.  [default: common weapons and armour]")
@click.option("--exchanges", default="finish", metavar="N|finish", show_default=True)
@rules_options
@_to_a_file
def loadouts(
    fighter: str, budget: Any, against: str, gang: Path, allow: str, exchanges: Any, out: Path | None, **given: Any
) -> None:
    """The best weapons and armour for FIGHTER in close combat, at each cost up to a budget, under one ruleset."""
    _check_name(out)
    chosen = chosen_rulesets(given["rules"], given["changes"], given["game"])
    if given["rules"] and len(chosen) > 1:
        raise MeleeError("Loadouts are found under one ruleset at a time. Give --rules once.")
    if bool(against) == bool(gang):
        raise MeleeError("Say who the enemies are, with either --against NAMES or --gang FILE.")
    game = chosen[0].game.name
    enemies = _listed(game, given["data"], "against", against) if against else chosen_roster(game, gang)
    buyer: Any = chosen_fighters(game, given["data"], ("fighter", fighter))[0]
    table = melee.loadouts(buyer, budget, enemies, chosen[0], allow, exchanges)
    _show(table.drop(columns="fighter"), out, ["ruleset", "cost", "weapons", "armour", "edge"])
    click.echo("Only close combat is priced in.", err=True)


def _listed(game: str, data: Sequence[Path], argument: str, typed: str) -> list[Any]:
    """The fighters of some names. One whose own name has a comma may be typed alone."""
    names = [typed] if typed in melee.load_fighters(game, data or None) else parameters.split_values(typed)
    return chosen_fighters(game, data, *((argument, name) for name in names))


def _answer(
    module: ModuleType,
    exactly: Callable[..., Any],
    fields: Sequence[str],
    sides: list[Any],
    chosen: list[Ruleset],
    *,
    vary: Sequence[str],
    trials: str | None,
    tell: bool,
    seed: str,
    as_json: bool,
    out: Path | None,
    **arguments: Any,
) -> None:
    """Solve, sweep, simulate or tell, with the functions of `melee.charges` or `melee.brawls`."""
    given = {"--vary": vary, "--trials": trials, "--tell": tell, "--json": as_json, "--out": out}
    for clashing in (("--vary", "--trials", "--tell"), ("--vary", "--json"), ("--tell", "--json", "--out")):
        if len(both := [flag for flag in clashing if given[flag]]) > 1:
            raise MeleeError(f"{both[0]} and {both[1]} don't go together. Keep one of them.")
    _check_name(out)

    def solve(rules: Ruleset) -> Any:
        if not trials:
            with suppress(TooBig):  # then its row is an estimate
                return exactly(*sides, rules, **arguments)
        return module.simulate(*sides, rules, **arguments, trials=trials or limits.ESTIMATE_TRIALS, seed=seed)

    if tell:
        click.echo(repr(module.narrate(*sides, chosen[0], **arguments, seed=seed)))
    elif vary:
        typed = parameters.settings(vary, "--vary attacker.A=1..4")
        axes = {name: parameters.split_values(text) for name, text in typed.items()}
        _show(module.sweep(*sides, chosen, **arguments, vary=axes), out)
    else:
        results = [solve(rules) for rules in chosen]
        if as_json:
            click.echo(json.dumps([odds.to_dict() for odds in results], indent=2))
        else:
            click.echo(f"{results[0].title}, {results[0].terms}")
            _show(as_table([({"ruleset": odds.ruleset.label}, odds) for odds in results], fields), out)
            for odds in results:
                if not odds.exact:
                    click.echo(f"~ {odds.ruleset.label}: {odds.estimate}")


def _check_name(out: Path | None) -> None:
    if out and out.suffix.casefold() != ".csv":
        raise MeleeError(f"A table is written as CSV. Type --out {out.stem or 'table'}.csv.")
    if out:
        output.check_replaceable(out)


def _show(table: "pd.DataFrame", out: Path | None, columns: Sequence[str] | None = None) -> None:
    from melee.present.csv_export import as_csv

    if out:
        output.write(out, as_csv(table))
        click.echo(f"Wrote {len(table):,} rows to {out}")
    else:
        shown = table.drop(columns="not_modelled") if columns is None else table[[*columns, "exact"]].copy()
        for name in shown.columns.intersection(_COUNTS):
            shown[name] = shown[name].map("{:.2f}".format)
        for name in shown.columns.intersection(["attacker_charges", "charge_worth"]):
            shown[name] = [percent(chance).replace("−", "-") for chance in shown[name]]
        click.echo(terminal.sweep(shown))
    for note in terminal.notes(table.attrs["not_modelled"], table.attrs["caveats"]):
        click.echo(note, err=True)
