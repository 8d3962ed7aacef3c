"""The one registry of games and rulesets, ours and the designer's."""

import copyreg
import dataclasses
import importlib
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple

from melee.engine.errors import MeleeError, about, unknown
from melee.engine.language import slips
from melee.model.cells import key
from melee.model.options import settings, split_values
from melee.model.ruleset import Game, Ruleset

files_in_use: set[str] = set()
"""The designer's files of rules, by their whole paths."""

DEFAULT_GAME = "necromunda"
"""The game that is meant where none is named."""
_ASKING = ContextVar("asking", default=False)
_shipped_games: dict[str, Game] = {}
house_games: dict[str, Game] = {}
house_rulesets: dict[str, Ruleset] = {}
loading = 0
"""How often the rules from files have been forgotten, to be loaded again."""
loaders: list[Callable[[], None]] = []
"""Called before house rules are looked up, to bring those that are kept in files up to date."""


class _Entry(NamedTuple):
    table: dict[Any, Any]
    name: Any
    file: str | None
    """The file that it was written in, or None for a notebook's cell or a script."""


_written: list[_Entry] = []


def add_house_rule(table: dict[Any, Any], name: Any, rule: Any) -> None:
    """Put a user's game, ruleset, trait or skill in its table, in the place of any earlier one of its name.

    One from a cell is not replaced by one from a file, which is run again whenever any file is saved.
    """
    refresh()
    file = file_being_run()
    for entry in [each for each in _written if each.table is table and each.name == name]:
        if file and not entry.file:
            warnings.warn(
                f'"{rule.name}" is written both here and in {file}. The one here stays until you restart the kernel.',
                stacklevel=3,
            )
            return
        if file and entry.file != file:
            raise MeleeError(f'"{rule.name}" is in {entry.file} too. Give one of them another name.')
    _written[:] = [each for each in _written if not (each.table is table and each.name == name)]
    _written.append(_Entry(table, name, file))
    table[name] = rule
    for each in _written if file else ():  # files' rules stay ahead, or saving one would change a game's first ruleset
        if each.table is table and not each.file:
            table[each.name] = table.pop(each.name)


def latest_ruleset() -> Ruleset:
    for entry in reversed(_written):
        if entry.table is house_rulesets and not entry.file:
            return ruleset(entry.name)
    raise MeleeError('No rule has been declared yet. Run the cell with @steps.house_rule("a name") in it.')


def file_being_run() -> str | None:
    frame: Any = sys._getframe()
    while frame:
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__file__") in files_in_use:
            return str(frame.f_globals["__file__"])
        frame = frame.f_back
    return None


def forget_house_rules(only_from_files: bool = False) -> None:
    global loading
    loading += 1
    for entry in _written:
        if entry.file or not only_from_files:
            del entry.table[entry.name]
    _written[:] = [each for each in _written if only_from_files and not each.file]


def refresh() -> None:
    """Take in whatever a user has edited since the last question."""
    if not _ASKING.get():
        slips.next_question()
        for load in loaders:
            load()


@contextmanager
def one_question() -> Iterator[None]:
    """Until this ends, the user's code is taken to stay as it is, so its fights can be shared. Also a decorator."""
    refresh()
    token = _ASKING.set(True)
    try:
        yield
    finally:
        _ASKING.reset(token)


def add_game(made: Game) -> None:
    if not slips.can_change(made.fighter):
        _shipped_games[made.name] = made
    elif made.name in shipped_games():
        raise MeleeError(f'"{made.name}" is built in. Give yours another name, such as "my-{made.name}".')
    else:
        add_house_rule(house_games, made.name, made)


def _package(game_name: str) -> Any:
    return importlib.import_module(f"melee.games.{game_name.replace('-', '_')}")


@cache
def shipped_games() -> dict[str, Game]:
    names = importlib.import_module("melee.games").NAMES
    for name in names:
        _package(name)
    return {name: _shipped_games[name] for name in names}


@cache
def shipped() -> dict[str, Ruleset]:
    found = {}
    for package in map(_package, shipped_games()):
        for order, file in enumerate(package.RULESETS):
            rules = importlib.import_module(f"{package.__name__}.{file}").exchange
            found[rules.name] = dataclasses.replace(rules, order=order)
    return found


def games() -> dict[str, Game]:
    """The shipped games and then the user's."""
    refresh()
    return shipped_games() | house_games


def game(name: str) -> Game:
    if key(name) in shipped_games():
        return shipped_games()[key(name)]
    known = games()
    if key(name) not in known:
        raise MeleeError(unknown("game", name, known))
    return known[key(name)]


def rulesets_of(game_name: str | None = None) -> list[Ruleset]:
    """The shipped rulesets and then the user's, of one game or of all."""
    wanted = None if game_name is None else game(game_name).name
    refresh()
    found = []
    for rules in (shipped() | house_rulesets).values():
        if wanted in (None, rules.game.name):
            with suppress(MeleeError):  # it was derived from a rule that is gone, which is said when it is named
                found.append(_current(rules))
    if not found:
        raise MeleeError(f'{wanted} has no ruleset yet. Write one with @steps.ruleset("{wanted}", game="{wanted}").')
    return found


def compared(game_name: str) -> list[Ruleset]:
    """Those of a game that are shown when none is named."""
    every = rulesets_of(game_name)
    return [rules for rules in every if rules.compared] or every


def ruleset(name: str | Ruleset, /, **options: object) -> Ruleset:
    """A ruleset with some of its options changed, such as `ruleset("batches", first_batch="plain")`.

    Wherever a ruleset is named, its options may follow the `name` in brackets: "batches (first_batch=plain)".
    """
    if callable(name):
        function = getattr(name, "__name__", "This")
        raise MeleeError(
            f'{function} is a plain function. Put @steps.house_rule("a name") on the line above its "def".'
        )
    if isinstance(name, list | tuple | set):
        raise MeleeError("Several rulesets are given where one is needed. For several, use melee.compare(a, b, [...]).")
    rules = name if isinstance(name, Ruleset) else shipped().get(key(name))
    if rules is None or rules.house:
        refresh()
        rules = rules or house_rulesets.get(key(name))
    if rules is None and (parts := re.fullmatch(r"([^()]*)\((.*)\)\s*", str(name), re.DOTALL)):
        named = ruleset(parts[1])
        return ruleset(named, **settings(split_values(parts[2]), "batches (first_batch=plain)") | options)
    if rules is None:
        raise MeleeError(unknown("ruleset", name, (each.name for each in (shipped() | house_rulesets).values())))
    return _current(rules).replace(**options) if options else _current(rules)


def _current(rules: Ruleset) -> Ruleset:
    """A ruleset that was made before a file was saved is made again, with the same options."""
    if rules.remake is None or rules.loading == loading:
        return rules
    with about(f"{rules.name} has changed since you took it, so run that line again"):
        now = rules.remake().replace(**{name: rules.options[name] for name in rules.pinned})
    if house_rulesets.get(key(rules.name)) is rules:
        house_rulesets[key(rules.name)] = now
    return now


def _by_name(rules: Ruleset) -> tuple[Any, ...]:
    """A ruleset is pickled as its name and options, since it holds functions. One with no name here can't be."""
    known = (shipped() | house_rulesets).get(key(rules.name))
    if known is None or (known.exchange, known.parts) != (rules.exchange, rules.parts):
        raise MeleeError(f"{rules.name} can't be pickled, as no ruleset of that name is this one. Save it as a file.")
    return _with_options, (rules.name, {name: rules.options[name] for name in rules.pinned})


def _with_options(name: str, options: dict[str, object]) -> Ruleset:
    return ruleset(name, **options)


copyreg.pickle(Ruleset, _by_name)
