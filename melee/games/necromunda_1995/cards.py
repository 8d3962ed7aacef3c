"""The words of the rule card for 1995."""

from melee.model.ruleset import Ruleset
from melee.model.wording import opposed_roll, sentences, signed

EACH_HIT = (
    "For each hit, roll to wound: 4+ if Strength equals Toughness, 1 easier for each point higher (2+ at best), and 1 "
    "harder for each point lower (6+ at worst). Strength 4 or more below Toughness can't wound.",
    "The target saves if a die reaches its save, made worse by the weapon's AP. AP S is −1 for each point of "
    "Strength above 3, and −6 at most.",
    "Each wound that is not saved takes a Wound. For the last one, and any after it, roll a die: 1 is a Flesh Wound, "
    "and 2–6 puts the fighter down.",
    "Each Flesh Wound lowers WS and BS by 1. With both at 0 the fighter is down. If both are standing, fight again, "
    "and nobody charges.",
)


def edition_1995(rules: Ruleset) -> list[str]:
    bonus = rules.options.charge_bonus
    return [
        "Each fighter takes a die for each Attack, and 1 more for two weapons.",
        sentences("What you add is your WS.", f"A charger adds {signed(bonus)} to that." if bonus else ""),
        *opposed_roll(),
        "The higher score lands the difference as hits. With equal scores the higher Initiative lands one hit.",
        "The hits alternate between the winner's weapons, starting with the first. With no weapon, use a knife: "
        "your own Strength, and AP S.",
    ]


def edition_1995_traits(rules: Ruleset) -> dict[str, str]:
    when = "it would take a hit as the dice stand" if rules.options.parry == "losing" else "the die shows 4 or more"
    return {
        "Parry": f"One for each such weapon, and one for the skill. The odds assume its use whenever {when}.",
        "Flail": "The enemy has no parries, but each 1 that you roll costs you 2.",
        "Massive": "It loses on equal scores, unless both have one.",
        "Berserk Charge": "Twice the Attacks on a charge, and no parries.",
        "Body Slam": "+1 to the score on a charge.",
        "Encumbered": "−1 to the score.",
        "Carapace": "Half Initiative, rounded up.",
        "Step Aside": "Each hit is cancelled on a 4+.",
        "Iron Jaw": "Hits on it are at −1 Strength, down to 1.",
        "Dodge": "A wound that is not saved is dodged on a 6.",
        "True Grit": "A Flesh Wound on 1–2.",
    }
