"""The explorer's pickers and sliders as HTML, with the figures that they look up."""

import json
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.analysis.pairings import by_name
from melee.analysis.shown import for_how_long, percent
from melee.engine import MeleeError
from melee.engine.exact.fields import FIELDS
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.present import words
from melee.present.blocks import Block
from melee.present.colours import OUTCOMES
from melee.present.sliders import slider
from melee.present.solved import Solved, titles

_SHOWN = [*OUTCOMES, "edge", "no_reply"]


def controls(
    odds: pd.DataFrame,
    slides: pd.DataFrame,
    attacker: Fighter,
    defender: Fighter,
    fighters: Iterable[Fighter],
    rulesets: Iterable[Rules],
) -> Block:
    """Pickers for the `pairings` of these fighters, and a slider for each axis of a one-exchange sweep of one pair.

    The page opens on that pair. Its address holds the fight that is shown, and it works nothing out itself.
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
            {"name": name, "profile": words.stat_line(each), "missing": list(Solved(chosen, each).left_out())}
            for name, each in named.items()
        ],
        "pair": [list(named.values()).index(each) for each in (attacker, defender)],
        "lengths": [{"value": str(each), "label": for_how_long(each)} for each in lengths],
        "sliders": [_slider_data(key, values, (attacker, defender), chosen) for key, values in axes.items()],
        "byPairing": _packed(odds, by_pairing, texts),
        "byStats": _packed(slides, {"ruleset": rules, **axes}, texts),
        "texts": list(texts),
    }
    page = (Path(__file__).parent / "explorer.html").read_text(encoding="utf-8")
    return Block(Markup(page.replace("__DATA__", json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"))))


def _slider_data(key: str, values: list[Any], pair: tuple[Fighter, Fighter], rulesets: list[Ruleset]) -> dict[str, Any]:
    label, cell, own = slider(key, pair, rulesets)
    shown = [cell.show(cell.read(each)) for each in values]
    for each in own:
        if cell.show(each) not in shown:
            raise MeleeError(f"{key} is {cell.show(each)} in this fight, and the sweep lacks that value. Add it.")
    return {"name": key, "label": label, "values": shown, "own": [shown.index(cell.show(each)) for each in own]}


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
