"""Fights that the notebooks of one `melee report` solve once between them. Several score the same rules and roster."""

import contextlib
import dataclasses
import hashlib
import marshal
import os
from functools import cached_property, lru_cache
from time import monotonic
from typing import Any, NamedTuple

from melee.analysis import fights
from melee.engine import Exchanges
from melee.engine.exact.solver import Solution
from melee.games import registry
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

FILE_VARIABLE = "MELEE_BATCH"
"""Names a database that lasts as long as the batch. Without it, every fight is simply solved."""
_WRITE_EVERY = 0.1  # seconds


class Solved(NamedTuple):
    fields: list[float]
    """In the order of `FIELDS`."""
    effort: list[float]


def solve(rules: Ruleset, attacker: Fighter, defender: Fighter, exchanges: Exchanges, effort: bool = False) -> Solved:
    """A fight's exact figures. One in which a user's own code takes part is never shared."""
    path, parts = os.environ.get(FILE_VARIABLE), (rules, attacker, defender)
    if not path or fights.written_by_user(*parts) or not all(digests := list(map(_digest, parts))):
        return _figures(fights.solve(rules, attacker, defender, exchanges, effort)[1], effort)
    shelf, fight = _shelf(path, os.getpid()), " ".join(digests)
    read: dict[str, Any] = {} if rules.read is None else rules.read  # the options that the fight asks for
    if known := shelf.get(f"{fight} {exchanges} {effort}"):
        fields, counted, names = known
        options = rules.options
        read.update({name: options[name] for name in names})
        return Solved(fields, counted)
    _, solution = fights.solve(rules.noting(read), attacker, defender, exchanges, effort)
    found = _figures(solution, effort)
    shelf.put(f"{fight} {exchanges} {effort}", (*found, list(read)))
    if solution.after_one is not None:
        shelf.put(f"{fight} 1 False", (solution.after_one[0].tolist(), [], list(read)))
    return found


def _figures(solution: Solution, effort: bool) -> Solved:
    return Solved(solution.fields[0].tolist(), solution.effort[0].tolist() if effort else [])


@lru_cache(maxsize=1024)
def _digest(part: Ruleset | Fighter) -> str:
    """The same in any process for equal rulesets or fighters. Nothing, for a ruleset that has no name to go by."""
    if isinstance(part, Ruleset):
        shipped = registry.shipped().get(part.name)
        if shipped is None or dataclasses.replace(shipped, changed=part.changed) != part:
            return ""
    return hashlib.sha256(repr(part).encode(errors="surrogatepass")).hexdigest()[:24]


class _Shelf:
    """The batch's database. It is written to a few times a second, and what a notebook solves last may never be."""

    def __init__(self, path: str) -> None:
        import sqlite3

        self._path, self._written_at = path, monotonic()
        self._unwritten: dict[str, bytes] = {}
        self._quietly = contextlib.suppress(sqlite3.Error)  # a full disk only makes the batch slower

    @cached_property
    def _database(self) -> Any:
        import sqlite3

        database = sqlite3.connect(self._path)
        database.executescript(
            "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;"
            "CREATE TABLE IF NOT EXISTS fights (key TEXT PRIMARY KEY, figures BLOB) WITHOUT ROWID"
        )
        return database

    def get(self, key: str) -> Any:
        if key in self._unwritten:
            return marshal.loads(self._unwritten[key])
        with self._quietly:
            for (figures,) in self._database.execute("SELECT figures FROM fights WHERE key = ?", [key]).fetchall():
                return marshal.loads(figures)
        return None

    def put(self, key: str, figures: Any) -> None:
        self._unwritten[key] = marshal.dumps(figures)
        if monotonic() - self._written_at > _WRITE_EVERY:
            with self._quietly, self._database:
                self._database.executemany("INSERT OR IGNORE INTO fights VALUES (?, ?)", self._unwritten.items())
            self._unwritten, self._written_at = {}, monotonic()


@lru_cache(maxsize=1)
def _shelf(path: str, process: int) -> _Shelf:
    """A connection must not cross from one process to another."""
    return _Shelf(path)
