"""The options that both rulesets accept."""

from dataclasses import replace

from melee.games.cells import OneOf, Whole, YesNo
from melee.games.mechwarrior.manoeuvres import TACTICS
from melee.games.options import Option, charge_bonus

CHARGE = charge_bonus(0, "added to the attacker's attack roll in the first round", adds_dice=False)

# These are our guesses at the printed game. A search for a better house rule has no business changing them.
ASSUMED = (
    Option("target_number", 12, Whole(2, 30), "the target number of an attack", search=()),
    Option("test_number", 12, Whole(2, 30), "the target number of a Knockout, Knockdown or RFL test", search=()),
    Option("wound_step", 5, Whole(1, 20), "the damage for each level of wound", search=()),
    Option("armour_step", 3, Whole(0, 20), "the damage stopped by each point of AV above AP", search=()),
    Option("prone_bonus", 2, Whole(0, 10), "taken off the target number against a prone fighter", search=()),
    Option("critical_on", 2, Whole(1, 20), "the highest location roll that is a critical hit", search=()),
)

SECTIONS = (
    Option("manoeuvres", True, YesNo(), "the nine manoeuvres"),
    Option("fumbles", True, YesNo(), "the fumble tables"),
    Option("criticals", True, YesNo(), "a critical hit on no armour causes a Knockdown test"),
    Option("initiative", True, YesNo(), "close combat skill and reach decide the initiative"),
    Option("armoured_melee", True, YesNo(), "striking heavy armour with bare hands hurts"),
)

DETAILS = (
    Option("skill_initiative", True, YesNo(), "with `initiative`, add close combat skill in place of Tactics"),
    Option("space", "open", OneOf(("open", "confined")), "with `initiative`, where the fight is", search=()),
    Option("attacker_tactic", "plain", OneOf(tuple(TACTICS)), "how the attacker picks its manoeuvres", search=()),
    Option("defender_tactic", "plain", OneOf(tuple(TACTICS)), "how the defender picks its manoeuvres", search=()),
)


def idle(option: Option) -> Option:
    """An option of the article, as the base rules accept it."""
    default = False if option in SECTIONS else option.default
    return replace(option, default=default, meaning="no effect without the optional rules", search=())
