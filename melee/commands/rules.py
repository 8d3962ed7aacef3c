"""`melee copy`."""

import inspect
import re
from pathlib import Path

import click

from melee.engine.errors import MeleeError
from melee.games import registry
from melee.games.cells import key
from melee.games.declare import checked_name
from melee.rosters import folders, house_files
from melee.rosters.output import write_all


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
