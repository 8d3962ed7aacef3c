"""Results as plain text."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from melee.analysis.results import Odds, Simulation
from melee.analysis.shown import for_how_long, percent
from melee.engine.exact.fields import FIELDS
from melee.games.ruleset import Game, Ruleset
from melee.rosters.roster import Roster

if TYPE_CHECKING:
    import pandas as pd

LISTS = ("games", "rulesets", "fighters", "reports")


def _columns(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ways = [str.ljust if place < left else str.rjust for place in range(len(widths))]
    padded = ((way(cell, width) for way, cell, width in zip(ways, row, widths, strict=True)) for row in rows)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _figure(chance: float, exact: bool) -> str:
    return ("" if exact else "~") + percent(chance).replace("−", "-")


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 110, initial_indent=" " * 6, subsequent_indent=" " * 6, break_on_hyphens=False)


def notes(not_modelled: Iterable[str], caveats: Iterable[str]) -> list[str]:
    names = sorted(set(not_modelled))
    left_out = [f"Not modelled: {', '.join(names)}."] if names else []
    return [*left_out, *filter(None, dict.fromkeys(caveats))]


def duels(results: Sequence[Odds]) -> str:
    first, rules = results[0], [odds.ruleset for odds in results]
    header = zip(("", "ruleset"), *(name.rpartition("_")[::2] for name in FIELDS), strict=True)
    rows = [[odds.ruleset.label, *(_figure(getattr(odds, name), odds.exact) for name in FIELDS)] for odds in results]
    heading = f"{first.attacker.name} attacks {first.defender.name}, {for_how_long(first.exchanges)}"
    below = notes((name for odds in results for name in odds.not_modelled), (each.caveat for each in rules))
    estimates = [f"~ {odds.ruleset.label}: {odds.estimate}" for odds in results if isinstance(odds, Simulation)]
    return "\n".join([heading, _columns([*header, *rows]), *estimates, *below])


def sweep(table: "pd.DataFrame") -> str:
    exact = table["exact"].tolist()
    columns = [
        [name, *(map(_figure, table[name].tolist(), exact) if name in FIELDS else map(str, table[name].tolist()))]
        for name in table.columns.drop(["exact", "estimate"], errors="ignore")
    ]
    text = _columns(list(zip(*columns, strict=True)))
    estimates = [f"~ Row {row + 1}: {table['estimate'][row]}" for row, sure in enumerate(exact) if not sure]
    return "\n".join([text, *estimates])


def games(chosen: Sequence[Game]) -> str:
    return _columns([("", game.name, game.title) for game in chosen], left=3)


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
    rows = [("", game, each.role, each.name) for game, roster in rosters.items() for each in roster.values()]
    return "\n".join([_columns(rows, left=4), *(note for roster in rosters.values() for note in roster.notes)])


def reports(notebooks: Iterable[Any]) -> str:
    return "\n".join(
        f"  {each.name}: {each.question}\n{_wrapped(', '.join(each.defaults))}".rstrip() for each in notebooks
    )
