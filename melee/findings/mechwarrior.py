"""MechWarrior's tactics against each other, as tables. An edge is always the attacker's."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from melee.ask.about import carrying
from melee.ask.odds import percent
from melee.engine import Exchanges, MeleeError
from melee.engine.errors import unknown
from melee.engine.exact.matrices import Array
from melee.findings.secret_tactics import PLAIN, TIE, Match, alike, dominated, tactics_of
from melee.games.mechwarrior.options import ASSUMED, SECTIONS
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset

__all__ = [
    "Match",
    "assumed",
    "best_play",
    "conclusions",
    "gains",
    "in_words",
    "other_numbers",
    "other_sections",
    "payoffs",
    "plans",
    "section_shifts",
    "what_if",
    "with_manoeuvres",
]

Changes = Mapping[str, Mapping[str, Any]]
"""Options to try, by a label: `{"Attacks need 14": {"target_number": 14}}`."""

_NUMBERS = {
    "target_number": ("Attacks need {}", 2),
    "test_number": ("Tests need {}", 2),
    "wound_step": ("{} damage a wound level", 1),
    "armour_step": ("Armour stops {} a point", 1),
    "prone_bonus": ("A bonus of {} to hit the prone", 2),
    "critical_on": ("Criticals on {} or less", 4),
}
"""For each number that we assume: how to say it, and a step by which it might well be wrong."""


def with_manoeuvres(rules: Ruleset) -> Ruleset:
    """The ruleset, if it leaves both fighters free to pick a tactic."""
    if rules.game.name != "mechwarrior" or not tactics_of(rules) or not rules.options.manoeuvres:
        raise MeleeError('this page needs the manoeuvres. Type it like "mechwarrior-optional (space=confined)".')
    if {"attacker_tactic", "defender_tactic"} & dict(rules.changed).keys():
        raise MeleeError("this page tries every tactic. Leave out attacker_tactic and defender_tactic.")
    return rules


def plans(rules: Ruleset) -> pd.DataFrame:
    """Each `tactic` with its `plan`, and the `name` that the option `attacker_tactic` takes."""
    rows = [(tactic.title, name, tactic.plan) for name, tactic in tactics_of(rules).items()]
    return pd.DataFrame(rows, columns=["tactic", "name", "plan"])


def payoffs(match: Match) -> pd.DataFrame:
    """The edge, with a row for each of the attacker's tactics and a column for each of the defender's."""
    table = pd.DataFrame(match.payoffs, _titles(match), _titles(match))
    return _of(match, table.rename_axis(index="attacker_tactic", columns="defender_tactic"))


def _of(match: Match, table: pd.DataFrame) -> pd.DataFrame:
    return carrying(table, [match.rules], [match.attacker, match.defender])


def best_play(match: Match) -> pd.DataFrame:
    """An equilibrium, with a row for each tactic.

    `attacker_share` and `defender_share` say how often to pick it. `edge` is what it gets against the defender's best
    play, and `edge_given_up` how far that is behind. `gain` is what it gains over Plain against plain attacks.
    `for_attacker` and `for_defender` say what becomes of it, and `dominated` is for the attacker.
    """
    best, titles, beaten = match.best, _titles(match), dominated(match.payoffs)
    edges = match.payoffs @ best.columns
    columns = {
        "name": list(match.titles),
        "attacker_share": best.rows,
        "defender_share": best.columns,
        "edge": edges,
        "edge_given_up": _tidy(best.value - edges),
        "gain": _tidy([match.gain(name) for name in match.titles]),
        "dominated": [row in beaten for row in range(len(titles))],
        "for_attacker": _verdicts(match.payoffs, best.rows, titles),
        "for_defender": _verdicts(-match.payoffs.T, best.columns, titles),
    }
    return _of(match, pd.DataFrame(columns, pd.Index(titles, name="tactic")))


def _titles(match: Match) -> list[str]:
    return list(match.titles.values())


def _tidy(gaps: Any) -> Array:
    """A gap that is only rounding is 0."""
    return np.where(np.abs(gaps) > TIE, gaps, 0.0)


def in_words(shares: pd.Series) -> str:
    """Such as "Tackle", or "a mix of Tackle (60%) and Plain (40%)", for a column of shares by tactic."""
    used = shares[shares > 0].sort_values(ascending=False, kind="stable")
    if len(used) == 1:
        return str(used.index[0])
    return "a mix of " + _listing(f"{title} ({percent(share, 0)})" for title, share in used.items())


def _listing(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def _verdicts(table: Array, shares: Array, titles: Sequence[str]) -> list[str]:
    """What becomes of each row."""
    twins, beaten = alike(table), dominated(table)

    def verdict(row: int) -> str:
        if shares[row]:
            return "Best play" if shares[row] == 1 else f"Part of best play ({percent(shares[row], 0)})"
        if row in beaten:
            return f"Dominated by {in_words(pd.Series(beaten[row], titles))}"
        if twins[row] != row:
            return f"The same as {titles[twins[row]]}"
        answers = [title for title, best in zip(titles, table[row] >= table.max(axis=0) - TIE, strict=True) if best]
        return f"Not dominated: a best reply to {_listing(answers)}" if answers else "Not dominated"

    return [verdict(row) for row in range(len(titles))]


def gains(fighters: Iterable[Fighter], rules: Ruleset, exchanges: Exchanges = "finish") -> pd.DataFrame:
    """For each fighter and tactic: the edge gained over Plain, against a twin that only makes plain attacks."""
    mirrors = [Match(each, each, rules, exchanges) for each in fighters]
    rows = [{title: match.gain(name) for name, title in match.titles.items()} for match in mirrors]
    table = pd.DataFrame(rows, pd.Index([match.attacker.name for match in mirrors], name="fighter"))
    return carrying(table, [rules], (match.attacker for match in mirrors))


def section_shifts(fighters: Sequence[Fighter], rules: Ruleset, exchanges: Exchanges, tactic: str) -> pd.DataFrame:
    """The edge with no section of the house rules, and with each one alone, for each pairing of different fighters.

    The manoeuvres change nothing unless they are used, so with them the attacker uses the tactic of this name.
    """
    bare = rules.replace(**dict.fromkeys(SECTIONS, False))
    matches = [Match(a, b, bare, exchanges) for a, b in permutations(fighters, 2)]
    rows = []
    for section in SECTIONS:
        for match in matches:
            before = match.edge()
            after = match.under(**{section: True}).edge(tactic if section == "manoeuvres" else PLAIN)
            rows.append((section, match.attacker.name, match.defender.name, before, after, after - before))
    table = pd.DataFrame(rows, columns=["section", "attacker", "defender", "edge_without", "edge_with", "shift"])
    return carrying(table, [rules], fighters)


def assumed(rules: Ruleset) -> list[str]:
    """The numbers that we assume for the base rules, in words."""
    return [words.format(rules.options[name]) for name, (words, _) in _NUMBERS.items()]


def other_numbers(rules: Ruleset, typed: Iterable[str] = ()) -> Changes:
    """Changes to the numbers that we assume, typed like `["target_number=10"]`. With none, a step each way in each."""
    found = [_number(each, rules) for each in typed]
    if not found:
        steps = [(name, rules.options[name] + way * step) for name, (_, step) in _NUMBERS.items() for way in (-1, 1)]
        found = [(name, value) for name, value in steps if value in ASSUMED[name].cell.choices]
    return {_NUMBERS[name][0].format(value): {name: value} for name, value in found}


def _number(typed: str, rules: Ruleset) -> tuple[str, int]:
    name, equals, value = (part.strip() for part in typed.partition("="))
    if not equals:
        raise MeleeError(f'"{typed}" needs a name, an equals sign and a value. Type it like target_number=10.')
    if name not in _NUMBERS:
        raise MeleeError(unknown("assumed constant", name, _NUMBERS))
    return name, rules.replace(**{name: value}).options[name]


def other_sections(rules: Ruleset) -> Changes:
    """Changes that each switch one section of the house rules, other than the manoeuvres."""
    found = {}
    for name, section in SECTIONS.items():
        if name != "manoeuvres":
            on = rules.options[name]
            found[f"{'Without' if on else 'With'} {name.replace('_', ' ')} ({section.meaning})"] = {name: not on}
    return found


def what_if(match: Match, changes: Changes) -> pd.DataFrame:
    """A row for each change: the attacker's `best_play`, and whether that uses the `same_tactics` as without it.

    A column for each tactic has the edge that it then gives up, against the defender's best play.
    """
    rows = []
    for options in changes.values():
        changed = match.under(**options)
        best = changed.best_from(match.best)
        given_up = dict(zip(_titles(match), _tidy(best.value - changed.against(best.columns)), strict=True))
        same = np.array_equal(best.rows > 0, match.best.rows > 0)
        rows.append({"best_play": in_words(pd.Series(best.rows, _titles(match))), "same_tactics": same, **given_up})
    return _of(match, pd.DataFrame(rows, pd.Index(changes, name="change")))


def conclusions(match: Match, changes: Changes, most: int = 3) -> pd.DataFrame:
    """Which changes overturn the attacker's best play, and the `most` tactics that do best against plain attacks."""

    def compared(gain: float) -> str:
        return "better than" if gain > TIE else "worse than" if gain < -TIE else "the same as"

    tried = what_if(match, changes)
    used = _listing(title for title, share in zip(_titles(match), match.best.rows, strict=True) if share)
    others = tried["best_play"][~tried["same_tactics"]]
    overturned = {
        f"The attacker's best play uses just {used}": [f"{by} (it becomes {to})" for by, to in others.items()]
    }
    ranked = sorted((name for name in match.titles if name != PLAIN), key=lambda name: -round(match.gain(name), 9))
    for name in ranked[:most]:
        usual = compared(match.gain(name))
        overturned[f"Against plain attacks, {match.titles[name]} is {usual} Plain"] = [
            label for label, options in changes.items() if compared(match.under(**options).gain(name)) != usual
        ]
    rows = [
        (text, f"{len(changes) - len(by)} of {len(changes)}", "; ".join(by) or "nothing")
        for text, by in overturned.items()
    ]
    return _of(match, pd.DataFrame(rows, columns=["conclusion", "survives", "overturned_by"]))
