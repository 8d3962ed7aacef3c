"""Rewrite docs/rulesets.md from the rulesets themselves: uv run python docs/rulesets.py"""

from collections.abc import Iterator
from pathlib import Path

from melee.model import registry
from melee.model.options import Option
from melee.model.ruleset import Ruleset

INTRODUCTION = """\
<!-- Made by docs/rulesets.py. Edit the rulesets, not this page. -->
# Rulesets

Each rule belongs to its author. *Evidence* is what we had to work from, and a *ruling* is our own reading where that is
silent or unclear. Set an option with `melee.ruleset(name, option=value)` or `--set option=value`. A trait or skill
that a ruleset leaves out is named in each result's `not_modelled`."""


def options(declared: list[Option]) -> Iterator[str]:
    if declared:
        rows = (f"| `{o.name}` | {o.cell.show(o.default)} | {o.cell.hint} | {o.meaning} |" for o in declared)
        yield "\n".join(["| Option | Default | Values | Meaning |", "|---|---|---|---|", *rows])


def rulings(texts: tuple[str, ...]) -> Iterator[str]:
    if texts:
        yield "Rulings:\n\n" + "\n".join(f"- {text}" for text in texts)


def ruleset(rules: Ruleset, shared: list[Option]) -> Iterator[str]:
    yield f"### `{rules.name}`: {rules.title}"
    yield f"{rules.summary} {rules.caveat}".strip()
    facts = {"Author": rules.author, "Source": rules.source, "Evidence": rules.evidence}
    facts["Steps to learn"] = "; ".join(rules.new_steps)
    yield "\n".join(f"- **{name}:** {text}" for name, text in facts.items() if text)
    yield from options([option for option in rules.declared if option not in shared])
    yield from rulings(rules.rulings)


def page() -> str:
    parts = [INTRODUCTION]
    for game in registry.games().values():
        own = [rules for rules in registry.shipped().values() if rules.game is game]
        shared = [option for option in own[0].declared if own[1:] and all(option in each.declared for each in own)]
        parts += [f"## `{game.name}`: {game.title}", *options(shared), *rulings(game.rulings)]
        parts += [part for rules in own for part in ruleset(rules, shared)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8", newline="\n")
