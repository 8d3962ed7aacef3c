"""Checking what a fight is asked with, and solving it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import FrozenInstanceError
from typing import Any

from melee.analysis.progress import counting
from melee.engine import Exchanges, MeleeError, limits
from melee.engine.errors import TooBig, about, unknown
from melee.engine.exact.solver import Solution, Solver, bounded
from melee.engine.language.slips import LIBRARIES, checking_steps, is_ours
from melee.games import house_traits, registry, setting_up
from melee.games.cells import Whole, key
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.games.setting_up import set_up as set_up
from melee.rosters import house_files
from melee.rosters.load import load_fighters
from melee.rosters.roster import Roster

Rules = str | Ruleset


def whole(name: str, given: object, low: int = 0, high: int = 2**32) -> int:
    with about(name):
        return Whole(low, high).read(given)


def length(exchanges: object) -> Exchanges:
    """A number of exchanges, or "finish"."""
    if key(exchanges) == "finish":
        return "finish"
    try:
        return Whole(1, limits.EXCHANGES).read(exchanges)
    except MeleeError as error:
        raise MeleeError(f'exchanges: {str(error).removesuffix(".")}, or "finish".') from None


def rules_for(attacker: Fighter, defender: Fighter, rules: Rules | None) -> Ruleset:
    """The ruleset, if it is of the fighters' game. None is the game's first."""
    for fighter in (attacker, defender):
        if not isinstance(fighter, Fighter):
            example = f'melee.load_fighters("necromunda")[{fighter if isinstance(fighter, str) else "name"!r}]'
            raise MeleeError(f"{fighter!r} is not a fighter. Take one from a roster: {example}.")
    registry.refresh()
    found = registry.rulesets_of(attacker.game)[0] if rules is None else registry.ruleset(rules)
    for fighter in (attacker, defender):
        if fighter.game != found.game.name:
            own = ", ".join(each.name for each in registry.rulesets_of(fighter.game))
            raise MeleeError(
                f"{fighter.name} is a {fighter.game} fighter, but {found.name} is a ruleset of {found.game.name}. "
                f"Use two fighters of one game, and one of its rulesets ({own})."
            )
    return found


def listed(rulesets: Rules | Iterable[Rules] | None, game: str) -> list[Ruleset]:
    """One ruleset, several, or with None those of the game that are compared by default."""
    if rulesets is None:
        return registry.compared(game)
    several = rulesets if isinstance(rulesets, Iterable) and not isinstance(rulesets, str) else [rulesets]
    found = list(dict.fromkeys(map(registry.ruleset, several)))
    if not found:
        raise MeleeError(f"No ruleset is given. Name at least one, such as {registry.rulesets_of(game)[0].name}.")
    for rules in found:
        if rules.game.name != game:
            others = (each.name for each in registry.rulesets_of(game))
            raise MeleeError(
                f"{rules.name} is a ruleset of {rules.game.name}: {unknown(f'{game} ruleset', rules.name, others)}"
            )
    return found


def roster_of(given: Any, game: str) -> Roster:
    """A roster, some fighters, or the path of a roster. With None or an empty path, the game's own."""
    if isinstance(given, str | os.PathLike | None) or not isinstance(given, Iterable):
        return load_fighters(game, None if isinstance(given, str) and not given else given)
    fighters, rules = list(given.values() if isinstance(given, Mapping) else given), registry.rulesets_of(game)[0]
    for fighter in fighters:
        rules_for(fighter, fighter, rules)
    if not fighters:
        raise MeleeError("The roster has no fighters. Give it at least one.")
    return given if isinstance(given, Roster) else Roster(fighters)


def row_names(rulesets: Sequence[Ruleset]) -> list[str]:
    """A ruleset's name or, where two share one, its name with its options."""
    names = [rules.name for rules in rulesets]
    return [rules.label if names.count(rules.name) > 1 else rules.name for rules in rulesets]


def labels(rulesets: Sequence[Ruleset]) -> dict[str, str]:
    """For the name of each row, the ruleset with its options."""
    return {name: rules.label for name, rules in zip(row_names(rulesets), rulesets, strict=True)}


def not_modelled(rules: Ruleset, *fighters: Fighter) -> tuple[str, ...]:
    return tuple(sorted({name for fighter in fighters for name in setting_up.not_modelled(rules, fighter)}))


def written_by_user(rules: Ruleset, *fighters: Fighter) -> bool:
    """Whether a user's own code takes part. It may have been edited since the last fight, so nothing of it is kept."""
    return rules.house or any(callable(value) for _, value in rules.changed) or any(map(house_traits.any_on, fighters))


@contextmanager
def running(rules: Ruleset, *fighters: Fighter) -> Iterator[None]:
    """Report a slip in a user's own rule with the line that it is on."""
    by_user = written_by_user(rules, *fighters)
    try:
        with bounded(), checking_steps(by_user), house_files.in_use() if by_user else nullcontext():
            yield
    except TooBig as error:
        raise TooBig(
            f"{' against '.join(each.name for each in fighters)} is too big to solve exactly under {rules.label}. "
            f"{error} For an estimate, use melee.simulate or melee.compare. For exact odds, lower the attacks or "
            "ask for one exchange."
        ) from None
    except Exception as error:
        if not by_user:
            raise
        cause = error if isinstance(error, MeleeError) else f"{type(error).__name__}: {error}"
        if isinstance(error, FrozenInstanceError) or (
            isinstance(error, AttributeError) and isinstance(error.obj, Fighter)
        ):
            cause = (
                f"{cause}. bout[side] has only the roster's stats. For what changes, use steps.look and steps.become."
            )
        raise MeleeError(f"{rules.name}: {_where(error)}{cause}") from error


def _where(error: Exception) -> str:
    """The last line of a user's code that an error passed through."""
    import linecache

    found, place = "", error.__traceback__
    while place:
        frame, code = place.tb_frame, place.tb_frame.f_code
        users = not is_ours(frame.f_globals.get("__name__")) and not code.co_filename.startswith(LIBRARIES)
        if users and code.co_name != "__setattr__":  # which a dataclass writes for itself
            text = linecache.getline(code.co_filename, place.tb_lineno).strip()
            found = f"line {place.tb_lineno} of {code.co_name}{f' ({text})' if text else ''}: "
        place = place.tb_next
    return found


def solve(
    rules: Ruleset, attacker: Fighter, defender: Fighter, exchanges: Exchanges, effort: bool = False
) -> tuple[Solver, Solution]:
    with running(rules, attacker, defender), counting(lambda: f"{attacker.name} against {defender.name}") as one_more:
        solver = Solver(set_up(rules, attacker, defender), exchanges, effort)
        solver.after_each_exchange = one_more
        solution = solver.solve()
        if rules.house and solver.attacker_hurt_at_once and not solver.fight.tracker.marked:
            raise MeleeError(
                "The attacker can be hurt in the first exchange, yet the rule never says that the defender takes a "
                "turn, so no_reply would be wrong. Put steps.acts(side) where a fighter's turn begins, or roll for "
                "both with steps.opposed(...)."
            )
        return solver, solution
