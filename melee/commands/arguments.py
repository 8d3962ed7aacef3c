"""What several commands take."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

import melee
from melee.analysis import fights
from melee.engine.errors import MeleeError, unknown
from melee.games import registry
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.present import parameters

PATH = click.Path(path_type=Path)


def fight_options(command: Callable[..., None]) -> Callable[..., None]:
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


def chosen_fight(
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
