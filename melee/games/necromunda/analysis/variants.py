"""The variants of a strike-or-block rule, in a player's words."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from melee.games.options import Option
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
            now = rules.options[option.name]
            for value in option.searched:
                if value != now:
                    yield option.name, value, _variant(option, now, value)


def _variant(option: Option, now: Any, value: Any) -> Variant:
    if (option.name, value) in _KNOWN:
        return _KNOWN[option.name, value]
    if undone := _KNOWN.get((option.name, now)):
        return undone._replace(label=f"Undo “{undone.label}”")
    return Variant(f"{option.meaning[0].upper()}{option.meaning[1:]}: {option.cell.show(value)}")
