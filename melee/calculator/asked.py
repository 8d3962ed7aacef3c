"""Reading a link. It holds names and stats, and nothing in it is ever run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from melee.ask import fights
from melee.calculator import fields
from melee.calculator.fields import Link, read_fighter
from melee.model import registry
from melee.model.ruleset import Game, Ruleset

_LONGEST_NOTE = 1_000


@dataclass(frozen=True)
class Asked:
    link: Link
    game: Game
    attacker: Any
    """A fighter of that game, as is the defender."""
    defender: Any
    chosen: Ruleset
    """The rule that is told, and explained."""
    rulesets: list[Ruleset]
    """Those that are compared, with the chosen one among them."""
    seed: int
    """Of the told fight."""


def about_the_fighters(asked: Asked, mob: Mapping[str, Any] | None = None) -> list[str]:
    """What the figures don't show, such as a gang file's notes. `mob` has any further fighters, by their keys."""
    found = []
    for prefix, fighter in {"a": asked.attacker, "d": asked.defender, **(mob or {})}.items():
        if notes := asked.link.get(f"{prefix}.notes"):
            found.append(f"From a gang file: {notes[:_LONGEST_NOTE]}")
        if unused := [weapon.name for weapon in fighter.weapons if weapon not in fighter.in_play]:
            found.append(f"{fighter.name} does not fight with: {', '.join(unused)}.")
        if fighter.starts_with:
            counts = (f"{name.replace('_', ' ')} {value}" for name, value in fighter.starts_with)
            found.append(f"{fighter.name} starts with {' and '.join(counts)}.")
    return list(dict.fromkeys(found))


def read(link: Link) -> Asked:
    game = registry.game(link.get("game", ""))
    attacker = read_fighter(game, fields.within(link, "a"), "Attacker")
    defender = read_fighter(game, fields.within(link, "d"), "Defender")
    every = {rules.name: _with_options(rules, link) for rules in registry.rulesets_of(game.name)}
    chosen = every[fights.listed(link.get("rules") or next(iter(every)), game.name)[0].name]
    rulesets = [rules for rules in every.values() if rules.compared or rules is chosen]
    return Asked(link, game, attacker, defender, chosen, rulesets, fights.whole("seed", link.get("seed", 1)))


def _with_options(rules: Ruleset, link: Link) -> Ruleset:
    typed = fields.within(link, f"set({rules.name})")
    return rules.replace(**{rules.option(name).name: value for name, value in typed.items() if value})


def option_fields(rules: Ruleset) -> list[fields.Field]:
    found = []
    for option in rules.declared:
        usual = "" if rules.options[option.name] is None else option.cell.show(rules.options[option.name])
        field = fields.for_cell(f"set({rules.name}).{option.name}", option.name.replace("_", " "), option.cell, usual)
        field["hint"] = option.meaning.replace("`", "")
        found.append(field)
    return found


def title_of(rules: Ruleset) -> str:
    return f"{rules.title} ({rules.settings})" if rules.changed else rules.title
