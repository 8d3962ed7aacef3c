"""Checking what a fight is asked with, and solving it."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import FrozenInstanceError
from functools import cache
from typing import Any

from melee.engine import Exchanges, Fight, MeleeError, lanes, limits
from melee.engine.errors import PastLimit, TooBig, about, cause_of, unknown
from melee.engine.exact.solver import Solution, Solver, bounded
from melee.engine.language.slips import can_change, checking, watched
from melee.engine.memo import Memo
from melee.model import house_files, registry, setting_up
from melee.model.cells import OneOf, Whole, YesNo, key
from melee.model.profiles import Fighter
from melee.model.ruleset import Game, Ruleset, left_out
from melee.model.setting_up import set_up as set_up
from melee.model.setting_up import written_by_user as written_by_user
from melee.model.sources import INSTALLED
from melee.rosters.fighter_cards import numbered
from melee.rosters.load import load_fighters
from melee.rosters.roster import Roster

Rules = str | Ruleset


def whole(name: str, given: object, low: int = 0, high: int = 2**32) -> int:
    with about(name):
        return Whole(low, high).read(given)


def length(given: object, name: str = "exchanges") -> Exchanges:
    """A number of exchanges or rounds, or "finish"."""
    if type(given) is int and 1 <= given <= limits.EXCHANGES:
        return given
    if key(given) == "finish":
        return "finish"
    try:
        return whole(name, given, 1, limits.EXCHANGES)
    except MeleeError as error:
        raise MeleeError(f'{str(error).removesuffix(".")}, or "finish".') from None


def one_of(name: str, given: object, allowed: Iterable[str]) -> str:
    with about(name):
        return OneOf(tuple(allowed)).read(given)


def yes_no(name: str, given: object) -> bool:
    with about(name):
        return YesNo().read(given)


def rules_for(fighters: Sequence[Fighter], rules: Rules | None) -> Ruleset:
    """The ruleset, if it is of the fighters' game. None is the game's first."""
    for fighter in fighters:
        if not isinstance(fighter, Fighter):
            example = f"melee.load_fighters(game)[{fighter if isinstance(fighter, str) else 'name'!r}]"
            raise MeleeError(f"{fighter!r} is not a fighter. Take one from a roster: {example}.")
    registry.refresh()
    found = registry.rulesets_of(fighters[0].game)[0] if rules is None else registry.ruleset(rules)
    for fighter in fighters:
        if fighter.game != found.game.name:
            own = ", ".join(each.name for each in registry.rulesets_of(fighter.game))
            raise MeleeError(
                f"{fighter.name} is a {fighter.game} fighter, but {found.name} is a ruleset of {found.game.name}. "
                f"Use two fighters of one game, and one of its rulesets ({own})."
            )
    return found


def listed_for(fighters: Sequence[Fighter], rulesets: Rules | Iterable[Rules] | None) -> list[Ruleset]:
    """`listed`, for the game of some fighters."""
    return listed(rulesets, rules_for(fighters, None).game.name)


def lacking(game: Game, what: str, line: str) -> MeleeError:
    """For a question that needs more than its game has declared."""
    return MeleeError(f"The game {game.name} has no {what}. To give it that, add {line} to its @steps.game(...).")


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
        rules_for([fighter], rules)
    if not fighters:
        raise MeleeError("The roster has no fighters. Give it at least one.")
    return given if isinstance(given, Roster) else Roster(fighters)


def everyone(given: Any, game: str) -> list[Fighter]:
    """`roster_of` as a list, in which a fighter that is given again is there again, with a number after its name."""
    if isinstance(given, Fighter):
        given = [given]
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        fighters = list(given)
        rules_for(fighters, registry.rulesets_of(game)[0])
        names = numbered([each.name for each in fighters])
        given = [dataclasses.replace(each, name=name) for each, name in zip(fighters, names, strict=True)]
    return list(roster_of(given, game).values())


def row_names(rulesets: Sequence[Ruleset]) -> list[str]:
    """A ruleset's name or, where two share one, its name with its options, and failing that a number."""
    names = [rules.name for rules in rulesets]
    return numbered([rules.label if names.count(rules.name) > 1 else rules.name for rules in rulesets])


def by_row_name(rulesets: Sequence[Ruleset]) -> dict[str, Ruleset]:
    return dict(zip(row_names(rulesets), rulesets, strict=True))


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
        with running(rules, *pair):
            return ends_of(*run_solver(rules, set_up(rules, pair[0].without(name), pair[1].without(name)), length))

    def matters(name: str, rules: Ruleset, length: Exchanges) -> bool:
        having, lacking = ends(rules, length, ""), ends(rules, length, name)
        return any(abs(having.get(end, 0) - lacking.get(end, 0)) > 1e-12 for end in having | lacking)

    found = []
    listed_anyway = (name for each in pair for name in setting_up.not_modelled(rules, each))
    decided = {*rules.now(rules.models), *rules.settled, *listed_anyway}
    for name in left_out([*dict.fromkeys(attacker.names + defender.names)], decided):
        if _ACTING.get((rule, name)) or name in dict(rules.traits + rules.skills) or name in rules.game.idle:
            continue
        with suppress(TooBig, PastLimit):
            if matters(name, rules, 1):
                _ACTING.put((rule, name), True, 0)
            elif matters(name, usual, 1 if exchanges == 1 else 3) and not matters(name, rules, exchanges):
                found.append(name)
    return found


@contextmanager
def running(
    rules: Ruleset, *fighters: Fighter, estimated_by: str = "melee.simulate or melee.compare"
) -> Iterator[None]:
    """Report a slip in a user's own rule with the line that it is on."""
    by_user = written_by_user(rules, *fighters)
    try:
        with bounded(), ExitStack() as watches:
            if by_user:
                watches.enter_context(house_files.in_use())
                watches.enter_context(checking(replays=not lanes.in_use()))
            yield
    except Exception as error:
        if getattr(error, "explained", False) or not (by_user or isinstance(error, TooBig)):
            raise
        cause = cause_of(error)
        if isinstance(error, FrozenInstanceError) or (
            isinstance(error, AttributeError) and isinstance(error.obj, Fighter)
        ):
            cause = (
                f"{cause}. bout[side] has only the roster's stats. For what changes, use steps.look and steps.become."
            )
        explained = (PastLimit if isinstance(error, PastLimit) else MeleeError)(f"{rules.name}: {_where(error)}{cause}")
        if isinstance(error, TooBig):
            explained = TooBig(
                f"{' against '.join(each.name for each in fighters)} is too big to solve exactly under {rules.label}. "
                f"{error} For an estimate, use {estimated_by}. For exact odds, lower the attacks or ask for one "
                "exchange."
            )
        explained.explained = True
        raise explained from error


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


def run_solver(rules: Ruleset, fight: Fight, exchanges: Exchanges, effort: bool = False) -> tuple[Solver, Solution]:
    """The engine's own answer, for those who need more than `solve` keeps. Call it while `running`."""
    solver = Solver(fight, exchanges, effort)
    solution = solver.solve()
    if rules.house and solver.attacker_hurt_at_once and not solver.fight.tracker.marked:
        raise MeleeError(
            "The attacker can be hurt in the first exchange, yet the rule never says that the defender takes a turn, "
            "so no_reply would be wrong. Put steps.acts(side) where a fighter's turn begins, or roll for both with "
            "steps.opposed(...)."
        )
    return solver, solution


def ends_of(solver: Solver, solution: Solution) -> dict[Any, float]:
    chances, states = solution.ends[0], solver.space.states
    return {states[index]: float(chances[index]) for index in (chances > 0).nonzero()[0].tolist()}
