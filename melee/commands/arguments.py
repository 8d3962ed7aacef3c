"""What several commands take."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

import melee
from melee.analysis import fights
from melee.engine.errors import MeleeError, about, unknown
from melee.games import registry
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.present import parameters
from melee.rosters.roster import Roster

PATH = click.Path(path_type=Path)
data_option = click.option(
    "--data", type=PATH, multiple=True, help="Your own fighters: a file or a folder. May be repeated."
)


def fight_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.argument("attacker"),
        click.argument("defender"),
        click.option(
            "--rules", multiple=True, metavar="RULESET", help="May be repeated.  [default: all of the game's]"
        ),
        click.option("--set", "changes", multiple=True, metavar="OPTION=VALUE", help="For each ruleset that has it."),
        click.option("--exchanges", default="1", metavar="N|finish", show_default=True),
        data_option,
        click.option("--game", help="The game, if --rules doesn't say.  [default: necromunda]"),
    )
    for option in reversed(options):
        command = option(command)
    return command


def chosen_fight(
    attacker: str, defender: str, rules: Sequence[str], changes: Sequence[str], data: Sequence[Path], game: str | None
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
    roster = melee.load_fighters(game, data or None)
    pair = _fighter("attacker", attacker, roster, game), _fighter("defender", defender, roster, game)
    for note in roster.notes_on(*pair):
        click.echo(note, err=True)
    return *pair, chosen


def _fighter(side: str, typed: str, roster: Roster, game: str) -> Fighter:
    """A fighter's name or, with commas, a type and its kit."""
    if "," in typed and typed not in roster and "type" in registry.game(game).fighter.also_headed:
        with about(side):
            return melee.build_fighter(typed, game=game)
    return parameters.fighter(side, typed, roster, game)
