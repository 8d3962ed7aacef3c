"""A table that says what it means."""

from collections.abc import Iterable
from typing import Any, Self

import pandas as pd

from melee import report
from melee.ask import fights
from melee.ask.fights import Rules
from melee.model import registry
from melee.model.ruleset import Ruleset
from melee.present import terminal
from melee.present.blocks import Block
from melee.present.solved import Solved


class Explained(pd.DataFrame):
    """A DataFrame that is shown under its `headline`, and over its `notes`. What is made from it is a plain one."""

    _metadata = ["headline", "notes"]  # noqa: RUF012 (pandas asks for a list)
    headline: str
    notes: list[str]

    @classmethod
    def of(cls, table: pd.DataFrame, headline: str, notes: Iterable[str] = ()) -> Self:
        made = cls(table)
        made.attrs, made.headline, made.notes = table.attrs, headline, list(filter(None, notes))
        return made

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.headline, as_text(self), *self.notes, Solved(self).cautions()]))

    def _repr_html_(self) -> str:
        return report.stack(headed(self.headline), *self.notes, self.details())._repr_html_()

    def details(self) -> Block:
        """What it shows under its headline and its notes."""
        return report.table(self.copy(), formats=self.figure)

    @staticmethod
    def figure(value: float) -> str:
        return f"{value:.3f}".replace("-", "−")


def headed(headline: str) -> Block:
    return report.html("<p><strong>{}</strong></p>", headline)


def as_text(table: pd.DataFrame, title: str = "") -> str:
    """For a terminal."""
    rows: Any = table.to_dict("records")
    columns = [name for name in table if name not in terminal.SAID_BELOW]
    return terminal.table(title, rows, columns, table.attrs.get("percentages", ()), digits=3) if rows else ""


def two_rules(first: Rules, second: Rules) -> tuple[tuple[Ruleset, Ruleset], tuple[str, str]]:
    """Two rules of one game, with titles that tell them apart."""
    rules = registry.ruleset(first), registry.ruleset(second)
    fights.listed(rules, rules[0].game.name)
    one, other = report.titles(rules).values()
    return rules, (one, other) if one != other else (f"{one} (first)", f"{other} (second)")
