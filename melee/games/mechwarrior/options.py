"""The options that both rulesets accept."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from melee.games.mechwarrior.manoeuvres import TACTICS, Tactic
from melee.games.options import Option, as_options, charge_bonus, option

CHARGE = charge_bonus(0, "added to the attacker's attack roll in the first round", adds_dice=False)

# These are our guesses at the printed game. A search for a better house rule has no business changing them.
ASSUMED = as_options(
    {
        "target_number": option(range(2, 31), "the target number of an attack", default=12, search=()),
        "test_number": option(
            range(2, 31), "the target number of a Knockout, Knockdown or RFL test", default=12, search=()
        ),
        "wound_step": option(range(1, 21), "the damage for each level of wound", default=5, search=()),
        "armour_step": option(range(0, 21), "the damage stopped by each point of AV above AP", default=3, search=()),
        "prone_bonus": option(
            range(0, 11), "taken off the target number against a prone fighter", default=2, search=()
        ),
        "critical_on": option(range(1, 21), "the highest location roll that is a critical hit", default=2, search=()),
    }
)

SECTIONS = as_options(
    {
        "manoeuvres": option([True, False], "the nine manoeuvres"),
        "fumbles": option([True, False], "the fumble tables"),
        "criticals": option([True, False], "a critical hit on no armour causes a Knockdown test"),
        "initiative": option([True, False], "close combat skill and reach decide the initiative"),
        "armoured_melee": option([True, False], "striking heavy armour with bare hands hurts"),
    }
)

DETAILS = as_options(
    {
        "skill_initiative": option([True, False], "with `initiative`, add close combat skill in place of Tactics"),
        "space": option(("open", "confined"), "with `initiative`, where the fight is", search=()),
        "attacker_tactic": option(tuple(TACTICS), "how the attacker picks its manoeuvres", search=()),
        "defender_tactic": option(tuple(TACTICS), "how the defender picks its manoeuvres", search=()),
    }
)


def with_tactics(tactics: Mapping[str, Tactic]) -> dict[str, Any]:
    """The arguments of `steps.derive` that add these tactics, or put them in the place of those of their names."""
    every = {**TACTICS, **tactics}
    choices = {
        name: option(list(every), DETAILS[name].meaning, search=()) for name in ("attacker_tactic", "defender_tactic")
    }
    return {"tactics": tuple(every.items()), "options": choices}


def idle(options: dict[str, Option]) -> dict[str, Option]:
    """Options of the article, as the base rules accept them."""
    meaning = "no effect without the optional rules"
    return {
        name: replace(each, default=False if name in SECTIONS else each.default, meaning=meaning, search=())
        for name, each in options.items()
    }
