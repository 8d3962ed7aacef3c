"""The steps on the card of an invented rule. A replaced part is told by its function's docstring."""

from collections.abc import Mapping
from typing import Any

from melee.games.ingredient import sentence
from melee.games.necromunda import cards
from melee.games.ruleset import Ruleset


def card(rules: Ruleset, usual: Mapping[str, Any]) -> list[str]:
    parts = dict(rules.parts)
    own = {
        name: sentence(parts[name], rules.options) or f"The part {name} is changed: see the rule's file."
        for name in usual
        if parts[name] is not usual[name]
    }
    found = [cards.count_dice(rules), own.get("cap"), own.get("order", "The active fighter goes first.")]
    if "turn" in own:
        found.append(f"{own['turn']} Each rolls in the order of its weapons, and lands the hits before the next turn.")
        found.append(own.get("opening"))
        found.append("When one fighter has no dice left, the other goes on, turn by turn.")
    elif "opening" in own:
        found.append(f"{own['opening']} It rolls them in the order of its weapons, and lands the hits.")
        found.append("The other fighter replies with all its dice, and lands its hits.")
        found.append("The fighter that went first rolls the rest of its dice, and lands the hits.")
    else:
        found.append("That fighter rolls all its dice and lands its hits.")
        found.append("The other fighter replies with all its dice, and lands its hits.")
    found += [cards.TO_HIT, own.get("charge"), own.get("charged"), own.get("dice")]
    if "last_blow" in own:
        found.append(f"{own['last_blow']} After that, with a fighter down, no more dice are rolled.")
    else:
        found.append("Once a turn's hits have left a fighter down, no more dice are rolled.")
    return [step for step in found if step]
