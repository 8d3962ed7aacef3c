"""Finding the traits and skills that a user's rule can't be applying, as it never names a word that applies them."""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from melee.engine.language.slips import all_named_by, is_ours
from melee.engine.memo import never_stale
from melee.games.cells import pattern
from melee.games.ruleset import Game, Ruleset


def unapplied(rules: Ruleset, names: Collection[str]) -> list[str]:
    """Those of a fighter's names that are built into the game, and that this rule neither applies nor mentions."""
    if is_ours(rules.exchange.__module__):
        return []
    idle = _idle(rules.game, rules.exchange, never_stale(rules.exchange)) - set(rules.now(rules.models))
    return [name for name in names if (name in idle or pattern(name) in idle) and name not in rules.now(rules.models)]


@lru_cache(maxsize=64)
def _idle(game: Game, rule: Callable[..., Any], _as_now: object) -> set[str]:
    if not is_ours(game.fighter.__module__):  # a designer's own game has no words, only its rule
        return set()
    named = [each for _, _, each in all_named_by(rule)]
    package = game.fighter.__module__.rpartition(".")[0]
    words = {
        each.__name__
        for each in named
        if callable(each) and f"{getattr(each, '__module__', '')}.".startswith(f"{package}.")
    }
    if not words:
        idle = set(game.built_in)
    else:
        idle = {name for name, applied_by in game.applied_by.items() if words.isdisjoint(applied_by)}
    return idle - {each for each in named if isinstance(each, str)}
