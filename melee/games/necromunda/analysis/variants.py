"""What each variant of a strike-or-block rule changes, over a roster."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from melee.analysis.duel import duel
from melee.engine import Exchanges
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset


def _gaining(skill: str) -> Callable[[Any], Fighter]:
    return lambda fighter: fighter.replace(skills=[*fighter.skills, skill])


class Variant(NamedTuple):
    label: str
    by: str = ""
    given: str = ""
    """What the roster's fighters are given, with and without the variant, where few would otherwise feel it."""
    give: Callable[[Any], Fighter] = lambda fighter: fighter


_KNOWN = {
    ("blocks", "unspent"): Variant("Only unspent hits can be blocked", "our other reading"),
    ("critical", "two-wound-rolls"): Variant("A critical is two wound rolls", "the earlier version"),
    ("unarmed", "strength"): Variant("Unarmed is −1 Strength", "Willem"),
    ("bionic_arm", True): Variant("Bionic Arm lifts unarmed's −1", "Willem", "a Bionic Arm", _gaining("Bionic Arm")),
    ("empty_hands", True): Variant("+1 die for empty hands", "Willem"),
    ("pistol_accuracy", True): Variant("Pistols get their accuracy", "Willem"),
    ("bulging_biceps", True): Variant(
        "Bulging Biceps lifts Unwieldy's −1", "Willem", "Bulging Biceps", _gaining("Bulging Biceps")
    ),
    ("improbable", True): Variant("Improbable hits at 7+", "Willem", "WS 6+", lambda fighter: fighter.replace(WS=6)),
    ("versatile", "halts"): Variant("Versatile halts the charge", "the reading that Willem feared"),
    ("versatile", "off"): Variant("No Versatile rule", "for comparison"),
    ("versatile_pistols", True): Variant("Pistols count as Versatile", "Willem"),
    ("marksman", True): Variant("Marksman widens a pistol's criticals", "Willem", "Marksman", _gaining("Marksman")),
}


def of(rules: Ruleset) -> Iterator[tuple[str, Any, Variant]]:
    """Each other value of each option that is a rule, but for the charge bonus."""
    for option in rules.declared:
        if option.name != "charge_bonus" and option.search != ():
            for value in option.searched:
                if value != rules.options[option.name]:
                    plain = Variant(f"{option.name} = {option.cell.show(value)}")
                    yield option.name, value, _KNOWN.get((option.name, value), plain)


def effects(rules: Ruleset, fighters: Sequence[Fighter], yardstick: Fighter, exchanges: Exchanges) -> pd.DataFrame:
    """A row for each variant and fight, where each fighter charges the `yardstick` and is charged by it."""
    rows = []
    for option, value, variant in of(rules):
        varied = rules.replace(**{option: value})
        pairs = (pair for each in map(variant.give, fighters) for pair in ((each, yardstick), (yardstick, each)))
        for a, b in dict.fromkeys(pairs):
            before, after = duel(a, b, rules, exchanges), duel(a, b, varied, exchanges)
            rows.append(
                {
                    "variant": variant.label,
                    "setting": f"{option}={value}",
                    "attacker": a.name,
                    "defender": b.name,
                    "edge_before": before.edge,
                    "edge_after": after.edge,
                    "both_down_before": before.both_down,
                    "both_down_after": after.both_down,
                }
            )
    return pd.DataFrame(rows)
