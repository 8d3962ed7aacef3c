"""Fights that the notebooks of one `melee report` solve once between them. Several score the same rules and roster."""

import contextlib
import dataclasses
import hashlib
import json
import os
from functools import lru_cache
from typing import Any, NamedTuple

from melee.analysis import fights
from melee.engine import Exchanges
from melee.games import registry
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

FILE_VARIABLE = "MELEE_BATCH"
"""Names a database that lasts as long as the batch. Without it, every fight is simply solved."""


class Solved(NamedTuple):
    fields: list[float]
    """In the order of `FIELDS`."""
    effort: list[float]


def solve(rules: Ruleset, attacker: Fighter, defender: Fighter, exchanges: Exchanges, effort: bool = False) -> Solved:
    """A fight's exact figures. One in which a user's own code takes part is never shared."""
    path, parts = os.environ.get(FILE_VARIABLE), (rules, attacker, defender)
    if not path or fights.written_by_user(*parts) or not all(digests := list(map(_digest, parts))):
        return _solve(rules, attacker, defender, exchanges, effort)
    import sqlite3

    key = f"{' '.join(digests)} {exchanges} {effort}"
    read: dict[str, Any] = {} if rules.read is None else rules.read  # the options that the fight asks for
    with contextlib.suppress(sqlite3.Error):  # a full disk only makes the batch slower
        if row := _database(path, os.getpid()).execute("SELECT figures FROM fights WHERE key = ?", [key]).fetchone():
            figures, names = json.loads(row[0])
            options = rules.options
            read.update({name: options[name] for name in names})
            return Solved(*figures)
    found = _solve(dataclasses.replace(rules, read=read), attacker, defender, exchanges, effort)
    with contextlib.suppress(sqlite3.Error):
        stored = json.dumps([found, list(read)])
        _database(path, os.getpid()).execute("INSERT OR IGNORE INTO fights VALUES (?, ?)", [key, stored])
    return found


def _solve(rules: Ruleset, attacker: Fighter, defender: Fighter, exchanges: Exchanges, effort: bool) -> Solved:
    _, solution = fights.solve(rules, attacker, defender, exchanges, effort)
    return Solved(solution.fields[0].tolist(), solution.effort[0].tolist() if effort else [])


@lru_cache(maxsize=1024)
def _digest(part: Ruleset | Fighter) -> str:
    """The same in any process for equal rulesets or fighters. Nothing, for a ruleset that has no name to go by."""
    if isinstance(part, Ruleset):
        shipped = registry.shipped().get(part.name)
        if shipped is None or dataclasses.replace(shipped, changed=part.changed) != part:
            return ""
    return hashlib.sha256(repr(part).encode(errors="surrogatepass")).hexdigest()[:24]


@lru_cache(maxsize=1)
def _database(path: str, process: int) -> Any:
    """A connection must not cross from one process to another."""
    import sqlite3

    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(
        "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;"
        "CREATE TABLE IF NOT EXISTS fights (key TEXT PRIMARY KEY, figures TEXT) WITHOUT ROWID"
    )
    return database
