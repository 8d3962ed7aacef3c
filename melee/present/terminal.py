"""Results as plain text."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from melee.ask import writer
from melee.ask.odds import LABELS, percent
from melee.model.ruleset import Game, Ruleset
from melee.rosters.roster import Roster

LISTS = ("games", "rulesets", "fighters", "reports")
SAID_BELOW = ("not_modelled", "caveat", "exact", "estimate")
"""The columns that become notes under a table."""


def _indented(rows: Sequence[Sequence[str]]) -> str:
    blank = [""] * len(rows[0])
    return textwrap.indent(writer.Post("", blank, rows, [False] * len(blank), []).plain(), "  ")


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 110, initial_indent=" " * 6, subsequent_indent=" " * 6, break_on_hyphens=False)


def notes(not_modelled: Iterable[str], caveats: Iterable[str]) -> list[str]:
    names = sorted(set(not_modelled))
    left_out = [f"Not modelled: {', '.join(names)}."] if names else []
    return [*left_out, *filter(None, dict.fromkeys(caveats))]


def table(
    title: str, rows: Sequence[Mapping[str, Any]], columns: Sequence[str], shares: Iterable[str] = (), digits: int = 2
) -> str:
    """Chances and `shares` are percentages, and an estimate is marked with ~."""
    percentages = {*LABELS, *shares}

    def cell(row: Mapping[str, Any], name: str) -> str:
        if not isinstance(value := row[name], float):
            return str(value)
        figure = percent(value).replace("−", "-") if name in percentages else f"{value:.{digits}f}"
        return "n/a" if math.isnan(value) else ("" if row.get("exact", True) else "~") + figure

    cells = [[cell(row, name) for name in columns] for row in rows]
    figures = [bool(rows) and not isinstance(rows[0][name], str) for name in columns]
    estimates = [f"~ Row {place}: {row['estimate']}" for place, row in enumerate(rows, 1) if row.get("estimate")]
    headings = [name.removesuffix("_taken").replace("_", " ") for name in columns]
    return writer.Post(title, headings, cells, figures, estimates).plain()


def games(chosen: Sequence[Game]) -> str:
    return _indented([(game.name, game.title) for game in chosen])


def rulesets(chosen: Sequence[Ruleset]) -> str:
    def options(rules: Ruleset) -> str:
        return ", ".join(
            f"{each.name}={each.cell.show(each.default)}" for each in rules.declared if each.default is not None
        )

    return "\n".join(
        f"  {rules.name} ({rules.game.name}; by {rules.author})\n{_wrapped(rules.summary)}\n{_wrapped(options(rules))}"
        for rules in chosen
    )


def fighters(rosters: Mapping[str, Roster]) -> str:
    rows = [(game, each.role, each.name) for game, roster in rosters.items() for each in roster.values()]
    return "\n".join([_indented(rows) if rows else "", *(note for roster in rosters.values() for note in roster.notes)])


def reports(notebooks: Iterable[Any]) -> str:
    return "\n".join(
        f"  {each.name}: {each.question}\n{_wrapped(', '.join(each.defaults))}".rstrip() for each in notebooks
    )
