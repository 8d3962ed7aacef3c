"""A page's controls for looking up fights that were solved when it was made."""

import json
from collections.abc import Iterable, Mapping, Sequence, Sized
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup

from melee.ask import fights
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.gangs import by_name
from melee.ask.odds import for_how_long, percent
from melee.ask.solve import solve
from melee.engine import MeleeError, limits
from melee.engine.errors import TooBig, about
from melee.engine.exact.state_spaces import FIELDS
from melee.model.cells import Cell, Target, Whole
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present import words
from melee.present.blocks import Block
from melee.present.colours import OUTCOMES
from melee.present.link import cells_of, rule_cells
from melee.present.solved import Solved, titles

# Which stats and options the explorer's sliders cover, and how far.


_SIDES = {"attacker": "Charger", "defender": "Defender"}


def sliders(attacker: Fighter, defender: Fighter, rulesets: Iterable[Rules], **values: Sequence[Any]) -> dict[str, Any]:
    """A `vary` for `melee.sweep`, from the values of some options and of some stats of both sides, as in `A=[1, 2, 3]`.

    Each fighter's and ruleset's own value is added, so that the sliders can open on the fight as it is.
    """
    chosen = fights.listed(rulesets, attacker.game)
    vary = {}
    for name in filter(values.get, values):
        is_option = any(rules.has(name) for rules in chosen)
        for key in [name] if is_option else [f"{side}.{name}" for side in _SIDES]:
            with about(key):
                _, cell, own = slider(key, (attacker, defender), chosen)
                vary[key] = sorted({*map(cell.read, values[name]), *own}, reverse=isinstance(cell, Target))
    return vary


def check_size(fighters: Sized, rulesets: Sized, lengths: Sized, vary: Mapping[str, Sized]) -> None:
    """Refuse pickers and sliders that cover more fights than a page can hold."""
    count = len(rulesets) * (len(fighters) ** 2 * len(lengths) + prod(map(len, vary.values())))
    advice = "Give it fewer fighters, lengths, rulesets or values."
    limits.check(count, limits.EXPLORED_FIGHTS, "fights for one page", advice)


def solvable(
    attacker: Fighter, defender: Fighter, rulesets: Iterable[Rules], vary: Mapping[str, Sequence[Any]]
) -> dict[str, list[Any]]:
    """Sliders cut short until the fight at their far ends can be solved exactly. None, if even the pair's own can't.

    To play each of their fights with dice would take hours.
    """
    pair, chosen = (attacker, defender), fights.listed(rulesets, attacker.game)
    left = {key: list(values) for key, values in vary.items()}
    while not _can_solve(pair, chosen, {key: values[-1] for key, values in left.items()}):
        too_long = []
        for key, values in left.items():
            _, cell, own = slider(key, pair, chosen)
            if isinstance(cell, Whole) and values[-1] not in own:
                too_long.append(values)
        if not too_long:
            return {}
        for values in too_long:
            values.pop()
    return left


def _can_solve(pair: tuple[Fighter, Fighter], rulesets: list[Ruleset], values: Mapping[str, Any]) -> bool:
    attacker, defender = (
        fighter.replace(**{key.partition(".")[2]: value for key, value in values.items() if key.startswith(f"{side}.")})
        for side, fighter in zip(_SIDES, pair, strict=True)
    )
    try:
        for rules in rulesets:
            options = {key: value for key, value in values.items() if rules.has(key)}
            solve(Duel(attacker, defender, rules.replace(**options)), detail=False, estimate=False)
    except TooBig:
        return False
    return True


def slider(key: str, pair: tuple[Fighter, Fighter], rulesets: list[Ruleset]) -> tuple[str, Cell, list[Any]]:
    """For a key of `vary`: its label, its kind of value, and the value that it has under each ruleset."""
    side, _, name = key.rpartition(".")
    if not side:
        first = next(rules for rules in rulesets if rules.has(name))
        option = first.option(name)
        own = [(rules if rules.has(name) else first).options[option.name] for rules in rulesets]
        return option.name.replace("_", " ").capitalize(), option.cell, own
    if side not in _SIDES:
        raise MeleeError(f"{key}: a slider moves one fighter's stat. Vary attacker.{name} and defender.{name}.")
    fighter = pair[list(_SIDES).index(side)]
    label = f"{_SIDES[side]}'s {words.stat_name(fighter, name)}"
    return label, fighter.locate(name)[1].cell, [fighter.stat(name)] * len(rulesets)


# The explorer's pickers and sliders as HTML, with the figures that they look up.


_SHOWN = [*OUTCOMES, "edge", "no_reply"]


def controls(
    odds: pd.DataFrame,
    slides: pd.DataFrame,
    attacker: Fighter,
    defender: Fighter,
    fighters: Iterable[Fighter],
    rulesets: Iterable[Rules],
) -> Block:
    """Pickers for the `odds` of some `fighters` under some `rulesets`, as `pairings` gives them, and then sliders.

    The pickers open on the `attacker` and the `defender`. `slides` is a one-exchange sweep of those two, and has a
    section of its own, with a slider for each axis. The page's address holds the fight that was last changed.
    """
    named, chosen = by_name(fighters), fights.listed(rulesets, attacker.game)
    if attacker not in named.values() or defender not in named.values() or 1 not in set(odds["exchanges"]):
        raise MeleeError("The pairings must include the attacker and the defender, and fights of one exchange.")
    rules, lengths = fights.row_names(chosen), list(dict.fromkeys(odds["exchanges"]))
    axes = {key: list(dict.fromkeys(slides[key])) for key in slides.columns[1 : list(slides).index(FIELDS[0])]}
    by_pairing = {"ruleset": rules, "attacker": list(named), "defender": list(named), "exchanges": lengths}
    texts: dict[str, int] = {}
    data = {
        "rules": list(titles(chosen).values()),
        "outcomes": [{"label": label, "colour": colour} for label, colour in OUTCOMES.values()],
        "others": ["Edge", "No reply"],
        "fighters": [
            {
                "name": name,
                "profile": words.stat_line(each),
                "missing": list(Solved(chosen, each).left_out()),
                "link": cells_of(each),
            }
            for name, each in named.items()
        ],
        "pair": [list(named.values()).index(each) for each in (attacker, defender)],
        "link": _rules_link(chosen),
        "lengths": [{"value": str(each), "label": for_how_long(each)} for each in lengths],
        "sliders": [_slider_data(key, values, (attacker, defender), chosen) for key, values in axes.items()],
        "byPairing": _packed(odds, by_pairing, texts),
        "byStats": _packed(slides, {"ruleset": rules, **axes}, texts),
        "texts": list(texts),
    }
    page = jinja2.Template((Path(__file__).parent / "explorer.html").read_text(encoding="utf-8"), autoescape=True)
    packed = Markup(json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"))
    return Block(Markup(page.render(data=packed, sliding=words.fight(attacker, defender) if axes else "")))


def _rules_link(rulesets: Sequence[Ruleset]) -> dict[str, str]:
    """A link to the calculator picks the first of the rulesets, and keeps the options of each."""
    return {name: text for rules in reversed(rulesets) for name, text in rule_cells(rules).items()}


def _slider_link(key: str, value: Any, pair: tuple[Fighter, Fighter], rulesets: list[Ruleset]) -> dict[str, str]:
    """What one place of a slider changes in a link to the calculator."""
    side, _, name = key.rpartition(".")
    if not side:
        return {f"set({each.name}).{name}": each.option(name).cell.show(value) for each in rulesets if each.has(name)}
    fighter = pair[list(_SIDES).index(side)]
    before, after = cells_of(fighter), cells_of(fighter.replace(**{name: value}))
    return {f"{side[0]}.{cell}": after.get(cell, "") for cell in before | after if before.get(cell) != after.get(cell)}


def _slider_data(key: str, values: list[Any], pair: tuple[Fighter, Fighter], rulesets: list[Ruleset]) -> dict[str, Any]:
    label, cell, own = slider(key, pair, rulesets)
    shown = [cell.show(cell.read(each)) for each in values]
    for each in own:
        if cell.show(each) not in shown:
            raise MeleeError(f"{key} is {cell.show(each)} in this fight, and the sweep lacks that value. Add it.")
    links = [_slider_link(key, cell.read(each), pair, rulesets) for each in values]
    places = [shown.index(cell.show(each)) for each in own]
    return {"name": key, "label": label, "values": shown, "own": places, "links": links}


def _packed(table: pd.DataFrame, axes: dict[str, list[Any]], texts: dict[str, int]) -> list[int]:
    """Every combination of the axes, the last changing fastest: its figures, and what is said of an estimate.

    Each is the number of its text in `texts`, so that the page does no rounding of its own.
    """
    figures = table[_SHOWN].map(percent).assign(estimate=table.get("estimate", ""))
    rows = dict(zip(table[list(axes)].itertuples(index=False, name=None), figures.to_numpy().tolist(), strict=True))
    try:
        return [texts.setdefault(text, len(texts)) for cell in product(*axes.values()) for text in rows[cell]]
    except KeyError as lacking:
        raise MeleeError(f"The table has no row for {lacking}. Give the controls the whole table.") from None
