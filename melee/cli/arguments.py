"""What several commands take."""

from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import click

import melee
from melee.ask import fights
from melee.engine.errors import MeleeError, about, unknown
from melee.model import registry
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present import parameters
from melee.rosters.roster import Roster

PATH = click.Path(path_type=Path)
data_option = click.option(
    "--data", type=PATH, multiple=True, help="Your own fighters: a file or a folder. May be repeated."
)
set_option = click.option(
    "--set", "changes", multiple=True, metavar="OPTION=VALUE", help="For each ruleset that has it."
)
game_option = click.option("--game", help=f"The game, if --rules doesn't say.  [default: {registry.DEFAULT_GAME}]")
Command = Callable[..., Any]


def with_options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several of click's decorators as one."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def exchanges_option(default: str) -> Callable[[Command], Command]:
    return click.option("--exchanges", default=default, metavar="N|finish", show_default=True)


rules_options = with_options(
    click.option("--rules", multiple=True, metavar="RULESET", help="May be repeated.  [default: all of the game's]"),
    set_option,
    data_option,
    game_option,
)
fight_options = with_options(click.argument("attacker"), click.argument("defender"), rules_options)


def chosen_rulesets(rules: Sequence[str], changes: Sequence[str], game: str | None) -> list[Ruleset]:
    named = [parameters.ruleset(name) for typed in rules for name in parameters.split_values(typed)]
    game = named[0].game.name if named else registry.game(game or registry.DEFAULT_GAME).name
    chosen = fights.listed(named or None, game)
    for name, value in parameters.settings(changes, "--set charge_bonus=2").items():
        if not any(each.has(name) for each in chosen):
            known = dict.fromkeys(option.name for each in chosen for option in each.declared)
            raise MeleeError(
                unknown(f"option of {chosen[0].name if len(chosen) == 1 else 'these rulesets'}", name, known)
            )
        chosen = [each.replace(**{name: value}) if each.has(name) else each for each in chosen]
    return chosen


def chosen_roster(game: str, data: Sequence[Path] | Path | None) -> Roster:
    """For a command that uses every fighter. It prints all the notes."""
    roster = melee.load_fighters(game, data or None)
    _print(roster.notes)
    return roster


def chosen_fighters(game: str, data: Sequence[Path], *typed: tuple[str, str]) -> list[Fighter]:
    """Some fighters, each given as the argument's name and what was typed. It prints only their own notes."""
    roster = melee.load_fighters(game, data or None)
    fighters = [_fighter(argument, text, roster, game) for argument, text in typed]
    _print(roster.notes_on(*fighters))
    return fighters


def chosen_fight(
    attacker: str, defender: str, rules: Sequence[str], changes: Sequence[str], data: Sequence[Path], game: str | None
) -> tuple[Fighter, Fighter, list[Ruleset]]:
    chosen = chosen_rulesets(rules, changes, game)
    try:
        first, second = chosen_fighters(chosen[0].game.name, data, ("attacker", attacker), ("defender", defender))
    except MeleeError as error:
        if game or rules or data or "," in attacker + defender:
            raise
        raise MeleeError(f"{error} For another game's fighters, add --game NAME.") from None
    return first, second, chosen


def _fighter(argument: str, typed: str, roster: Roster, game: str) -> Fighter:
    """A fighter's name or, with commas, a type and its kit."""
    if "," in typed and typed not in roster and "type" in registry.game(game).fighter.also_headed:
        with about(argument):
            return melee.build_fighter(typed, game=game)
    return parameters.fighter(argument, typed, roster, game)


def _print(notes: Sequence[str]) -> None:
    for note in notes:
        click.echo(note, err=True)
