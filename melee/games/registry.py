"""Finding games and rulesets. A folder here is a game, and each of its files with a `RULESET` is a ruleset."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any

import melee.games
from melee.engine.errors import MeleeError, unknown
from melee.games.cells import key
from melee.games.ruleset import Game, Ruleset

house_rulesets: dict[str, Ruleset] = {}
loaders: list[Callable[[], None]] = []
"""Called before house rules are looked up, to bring those that are kept in files up to date."""
_written: list[tuple[dict[str, Any], str, str]] = []


def add_house_rule(table: dict[str, Any], name: str, rule: object, module: str) -> None:
    """Put a user's ruleset, trait or skill in its table, in the place of any earlier one of its name."""
    refresh()
    _written[:] = [each for each in _written if not (each[0] is table and each[1] == name)]
    _written.append((table, name, module))
    table[name] = rule


def forget_house_rules(package: str = "") -> None:
    """Forget those that were written in the modules of a package, or all."""
    for table, name, module in _written:
        if module.startswith(package):
            del table[name]
    _written[:] = [each for each in _written if not each[2].startswith(package)]


def refresh() -> None:
    for load in loaders:
        load()


@cache
def shipped() -> dict[str, Ruleset]:
    found = []
    for folder in pkgutil.iter_modules(melee.games.__path__, "melee.games."):
        if folder.ispkg:
            package = importlib.import_module(folder.name)
            for file in pkgutil.iter_modules(package.__path__, f"{folder.name}."):
                found.append(getattr(importlib.import_module(file.name), "RULESET", None))
    return {rules.name: rules for rules in sorted(filter(None, found), key=lambda r: (r.game.order, r.order))}


def games() -> dict[str, Game]:
    return {rules.game.name: rules.game for rules in shipped().values()}


def game(name: str) -> Game:
    known = games()
    if key(name) not in known:
        raise MeleeError(unknown("game", name, known))
    return known[key(name)]


def rulesets_of(game_name: str | None = None) -> list[Ruleset]:
    """The shipped rulesets and then the user's, of one game or of all."""
    refresh()
    wanted = None if game_name is None else game(game_name)
    return [rules for rules in (shipped() | house_rulesets).values() if wanted in (None, rules.game)]


def ruleset(name: str | Ruleset, /, **options: object) -> Ruleset:
    """A ruleset with some of its options changed, such as `ruleset("batches", first_batch="plain")`."""
    rules = name if isinstance(name, Ruleset) else shipped().get(key(name))
    if rules is None:
        refresh()
        rules = house_rulesets.get(key(name))
    if rules is None:
        raise MeleeError(unknown("ruleset", name, (each.name for each in rulesets_of())))
    return rules.replace(**options) if options else rules
