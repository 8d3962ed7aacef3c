"""Finding games and rulesets. A folder here is a game, and each of its files with a `RULESET` is a ruleset."""

import importlib
import pkgutil
from functools import cache

import melee.games
from melee.engine.errors import MeleeError, unknown
from melee.games.cells import key
from melee.games.ruleset import Game, Ruleset

house_rulesets: dict[str, Ruleset] = {}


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
    wanted = None if game_name is None else game(game_name)
    return [rules for rules in (shipped() | house_rulesets).values() if wanted in (None, rules.game)]


def ruleset(name: str | Ruleset, /, **options: object) -> Ruleset:
    """A ruleset with some of its options changed, such as `ruleset("batches", first_batch="plain")`."""
    if isinstance(name, Ruleset):
        rules = name
    elif (found := shipped().get(key(name)) or house_rulesets.get(key(name))) is not None:
        rules = found
    else:
        raise MeleeError(unknown("ruleset", name, (each.name for each in rulesets_of())))
    return rules.replace(**options) if options else rules
