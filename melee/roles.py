"""Rules of different games side by side. Their fighters can't meet, so each game's roster stands in by role."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import pandas as pd

from melee.ask import fights
from melee.ask.about import About
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.solve import solve
from melee.design.guidelines import GUIDELINES, MEASURES, Threshold, Thresholds
from melee.design.guidelines import read_thresholds as thresholds
from melee.engine import Exchanges, MeleeError, limits
from melee.engine.errors import about
from melee.engine.exact.state_spaces import FIELDS
from melee.model import registry
from melee.model.profiles import ROLES, Fighter
from melee.present import parameters, words
from melee.present.trend_words import course, overlaps, place
from melee.rosters.roster import Roster

__all__ = ["course", "fighters", "measure", "overlaps", "place", "rosters", "summary", "thresholds"]

Question = tuple[str, str, Exchanges, str]
"""The charger's role; the defender's, or "itself"; the exchanges; and a field of `melee.duel`."""
_SUMMARY = [
    *("ruleset", "measure", "average", "pairings", "lowest", "lowest_in", "highest", "highest_in"),
    *("guideline", "met", "narrowly", "pairings_met", "exact"),
]


def rosters(rulesets: Iterable[Rules], own: Mapping[str, Any] | None = None) -> dict[str, Roster]:
    """A roster for each game of these rulesets: the game's own, unless `own` has its fighters or their path."""
    games = list(dict.fromkeys(parameters.ruleset(rules).game.name for rules in rulesets))
    with about("rosters"):
        if not isinstance(own, Mapping | None):
            raise MeleeError('it takes games with paths. Type it like {"necromunda": "my-gang/fighters.csv"}.')
        given = {parameters.game(game): roster for game, roster in (own or {}).items()}
        if unused := [game for game in given if game not in games]:
            raise MeleeError(f"no ruleset on this page is of {unused[0]}. Use {words.listing(games, 'or')}.")
    found = {game: parameters.roster(given.get(game), game) for game in games}
    for roster in found.values():
        limits.check(len(roster), limits.SCORED_FIGHTERS, "fighters to score", "Leave out those that are alike.")
    return found


def fighters(by_game: Mapping[str, Roster]) -> pd.DataFrame:
    """A row for each game and role, with how many fighters stand for it, and their names."""
    rows = []
    for (game, roster), role in product(by_game.items(), ROLES):
        names = [each.name for each in roster.with_role(role)]
        rows.append((registry.game(game).title, role, len(names), words.listing(names)))
    return pd.DataFrame(rows, columns=["game", "role", "fighters", "names"])


def measure(
    questions: Mapping[str, Question], rulesets: Iterable[Rules], by_game: Mapping[str, Roster] | None = None
) -> pd.DataFrame:
    """A row for each question, ruleset and pairing. A roster that lacks a role has no rows for it."""
    chosen = list(dict.fromkeys(map(parameters.ruleset, rulesets)))
    by_game = by_game or rosters(chosen)
    rows = []
    for (name, question), rules in product(questions.items(), chosen):
        with about(name):
            attacker, defender, exchanges, field = _read(question)
        for a, b in _pairings(by_game[rules.game.name], attacker, defender):
            odds = solve(Duel(a, b, rules, exchanges))
            estimate = getattr(odds, "estimate", None)
            rows.append((rules.label, name, a.name, b.name, getattr(odds, field), odds.exact, estimate))
    table = pd.DataFrame(rows, columns=["ruleset", "measure", "attacker", "defender", "value", "exact", "estimate"])
    named = {rules.label: rules for rules in chosen}
    left_out = {label: fights.not_modelled(rules, *by_game[rules.game.name].values()) for label, rules in named.items()}
    table.attrs = About(named, (each for roster in by_game.values() for each in roster.values()), left_out).attrs()
    return table.drop(columns="estimate") if table["exact"].all() else table


def _read(question: object) -> Question:
    if not (isinstance(question, tuple | list) and len(question) == 4):
        raise MeleeError('type a question like ("novice", "specialist", "finish", "attacker_wins").')
    attacker, defender, exchanges, field = question
    return (
        fights.one_of("the charger", attacker, ROLES),
        fights.one_of("the defender", defender, [*ROLES, "itself"]),
        fights.length(exchanges),
        fights.one_of("the field", field, FIELDS),
    )


def _pairings(roster: Roster, attacker: str, defender: str) -> Sequence[tuple[Fighter, Fighter]]:
    if defender == "itself":
        return [(each, each) for each in roster.with_role(attacker)]
    return list(product(roster.with_role(attacker), roster.with_role(defender)))


def summary(odds: pd.DataFrame, limits: Thresholds | None = None) -> pd.DataFrame:
    """For each measure and ruleset of a table from `measure`: the average, and the lowest and highest pairings.

    Where `limits`, from `thresholds`, has one for the measure: whether the average meets it, and how many pairings do.
    """
    rows = []
    for (name, ruleset), group in odds.groupby(["measure", "ruleset"], sort=False):
        values = group["value"]
        low, high = (group.iloc[at] for at in (values.argmin(), values.argmax()))
        ends = (low["value"], _who(low), high["value"], _who(high))
        judged = _judged(str(name), values, (limits or {}).get(str(name)))
        rows.append((ruleset, name, values.mean(), len(group), *ends, *judged, group["exact"].all()))
    return pd.DataFrame(rows, columns=_SUMMARY).astype(
        {"met": "boolean", "narrowly": "boolean", "pairings_met": "Int64"}
    )


def _who(row: pd.Series) -> str:
    return row["attacker"] if row["attacker"] == row["defender"] else f"{row['attacker']} charging {row['defender']}"


def _judged(name: str, values: pd.Series, threshold: Threshold | None) -> tuple[object, ...]:
    if threshold is None:
        return None, None, None, None
    guideline, average = GUIDELINES[MEASURES[name].guideline], values.mean()
    return guideline, threshold.met(average), threshold.close(name, average), sum(map(threshold.met, values))
