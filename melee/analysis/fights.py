"""Checking what a fight is asked with, and solving it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import FrozenInstanceError
from functools import cache
from typing import Any

from melee.analysis.progress import counting
from melee.engine import Exchanges, MeleeError, lanes, limits
from melee.engine.errors import TooBig, about, unknown
from melee.engine.exact.solver import Solution, Solver, bounded
from melee.engine.language.slips import can_change, checking, watched
from melee.engine.memo import Memo
from melee.games import house_traits, registry, setting_up
from melee.games.cells import Whole, key
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset, left_out
from melee.games.setting_up import set_up as set_up
from melee.rosters import house_files
from melee.rosters.load import load_fighters
from melee.rosters.roster import Roster
from melee.rosters.sources import INSTALLED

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


def not_modelled(rules: Ruleset, *fighters: Fighter, exchanges: Exchanges = 2) -> tuple[str, ...]:
    """What could change a duel of two fighters, or any fight of some others, and does not act."""
    found = {name for fighter in fighters for name in setting_up.not_modelled(rules, fighter)}
    pairs = [fighters] if len(fighters) == 2 else [(each, each) for each in fighters]
    return tuple(sorted(found.union(*(unapplied(rules, *pair, exchanges) for pair in pairs))))


_ACTING = Memo(megabytes=1)


def unapplied(rules: Ruleset, attacker: Fighter, defender: Fighter, exchanges: Exchanges) -> list[str]:
    """The traits and skills that make no difference under a user's rule, and do under its game's first."""
    usual = next(
        each for each in (registry.shipped() | registry.house_rulesets).values() if each.game.name == attacker.game
    )
    if not can_change(rules.exchange) or rules.exchange is usual.exchange:
        return []
    usual = usual.replace(
        **{name: value for name, value in rules.changed if name in rules.game.options.keys() - {"charge_bonus"}}
    )
    pair, rule = (attacker.without(""), defender.without("")), watched(rules.exchange)

    @cache
    def ends(rules: Ruleset, length: Exchanges, name: str) -> dict[Any, float]:
        solver, solution = solve(rules, pair[0].without(name), pair[1].without(name), length)
        return {solver.space.states[at]: solution.ends[0][at] for at in solution.ends[0].nonzero()[0]}

    def matters(name: str, rules: Ruleset, length: Exchanges) -> bool:
        having, lacking = ends(rules, length, ""), ends(rules, length, name)
        return any(abs(having.get(end, 0) - lacking.get(end, 0)) > 1e-12 for end in having | lacking)

    found = []
    for name in left_out([*dict.fromkeys(attacker.names + defender.names)], {*rules.now(rules.models), *rules.settled}):
        if _ACTING.get((rule, name)) or name in dict(rules.traits + rules.skills) or name in rules.game.idle:
            continue
        with suppress(TooBig):
            if matters(name, rules, 1):
                _ACTING.put((rule, name), True, 0)
            elif matters(name, usual, 1 if exchanges == 1 else 3) and not matters(name, rules, exchanges):
                found.append(name)
    return found


def written_by_user(rules: Ruleset, *fighters: Fighter) -> bool:
    """Whether a user's own code takes part. It may have been edited since the last fight, so nothing of it is kept."""
    return rules.house or any(callable(value) for _, value in rules.changed) or any(map(house_traits.any_on, fighters))


@contextmanager
def running(rules: Ruleset, *fighters: Fighter) -> Iterator[None]:
    """Report a slip in a user's own rule with the line that it is on."""
    by_user = written_by_user(rules, *fighters)
    try:
        with bounded(), ExitStack() as watches:
            if by_user:
                watches.enter_context(house_files.in_use())
                watches.enter_context(checking(replays=not lanes.in_use()))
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
        code = place.tb_frame.f_code
        users = not code.co_filename.startswith((*INSTALLED, "<frozen"))
        if users and code.co_name not in ("__setattr__", "__init__", "__eq__"):  # which a dataclass writes for itself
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
