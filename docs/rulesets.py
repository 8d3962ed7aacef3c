"""Rewrite docs/rulesets.md from the games and rulesets themselves: uv run python docs/rulesets.py"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from melee.model import registry
from melee.model.cells import Cell
from melee.model.options import Option
from melee.model.profiles import Profile, columns
from melee.model.ruleset import Game, Ruleset

INTRODUCTION = """\
<!-- Made by docs/rulesets.py. Edit the rulesets, not this page. -->
# Games and rulesets

Each rule belongs to its author. *Evidence* is what we had to work from, and the bullets are our rulings. An optional
column is in brackets. An option's default comes before its other values: set it with
`melee.ruleset(name, option=value)` or `--set option=value`. A ruleset may ignore an option of another of its game."""
_SHORTER = {
    "a whole number from ": "",
    r",? with commas between them": "",
    r", or \"-\" for none": " or -",
    r", or leave it empty": "",
    r"up to 40 names": "names",
    '"': "",
}


def values(cell: Cell) -> str:
    text = cell.hint
    for long, short in _SHORTER.items():
        text = re.sub(long, short, text)
    return text


def column_list(file: str, kind: type[Profile]) -> str:
    alike = defaultdict(list)
    for header, each in columns(kind).items():
        if header not in ("name", "role"):
            alike[values(each.cell)].append(f"`{header}`" if each.required else f"[`{header}`]")
    return f"**{file}:** " + "; ".join(f"{', '.join(headers)} {typed}" for typed, headers in alike.items()) + "."


def options(declared: Iterable[Option], told: list[tuple[str, str]]) -> Iterator[str]:
    """Those that are not in `told` yet, which they join."""
    rows, again = [], []
    for each in declared:
        default = each.cell.show(each.default)
        typed = default if default in ("yes", "no") or each.default is None else f"{default}; {values(each.cell)}"
        if each.meaning.startswith(("ignored:", "no effect without")):
            continue
        if (each.name, row := f"`{each.name}` ({typed}): {each.meaning}") in told:
            again.append(f"`{each.name}`")
        else:
            told.append((each.name, row))
            rows.append(row)
    if rows := rows + ([f"{', '.join(again)}: as above"] if again else []):
        yield "Options:\\\n" + "\\\n".join(rows)


def rulings(texts: tuple[str, ...]) -> Iterator[str]:
    if texts:
        yield "\n".join(f"- {text}" for text in texts)


def ruleset(rules: Ruleset, shared: list[Option], told: list[tuple[str, str]]) -> Iterator[str]:
    yield f"### `{rules.name}`: {rules.title}"
    yield f"{rules.summary} {rules.caveat}".strip()
    facts = {"Author": rules.author, "Source": rules.source, "Evidence": rules.evidence}
    facts["To learn"] = "; ".join(rules.new_steps)
    yield " ".join(f"**{name}:** {text}." for name, text in facts.items() if text)
    yield from options((option for option in rules.declared if option not in shared), told)
    yield from rulings(rules.rulings)


def section(game: Game) -> Iterator[str]:
    own = [rules for rules in registry.shipped().values() if rules.game is game]
    shared = [option for option in own[0].declared if own[1:] and all(option in each.declared for each in own)]
    told: list[tuple[str, str]] = []
    yield f"## `{game.name}`: {game.title}"
    yield column_list("Fighters", game.fighter)
    yield column_list("Weapons", game.fighter.weapon_type)
    yield "**Roles:** " + " ".join((game.fighter.inferred_role.__doc__ or "").split())
    yield from options(shared, told)
    yield from rulings(game.rulings)
    for rules in own:
        yield from ruleset(rules, shared, told)


def page() -> str:
    return "\n\n".join([INTRODUCTION, *(part for game in registry.games().values() for part in section(game))]) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8", newline="\n")
