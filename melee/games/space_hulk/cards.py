"""The words of Space Hulk's rule cards."""

from melee.model.ruleset import Ruleset
from melee.model.wording import sentences, signed

_START = "Start with the model's own dice and a bonus of −2. Add its rank: 1 for a sergeant, 2 for a character."
_WEAPONS = "Add the dice and the bonus of each of its weapons, as this edition lists them."
_ROLL = "Both roll their dice. A model's score is its highest die plus its bonus. That is written like 2d6+1."
_PARRY = (
    "After both have rolled, it may have the enemy roll its highest die again. The attacker chooses first. The odds "
    "assume that it does so whenever that helps."
)


def the_kill(rules: Ruleset) -> list[str]:
    """What all rulesets share."""
    bonus = rules.options.charge_bonus
    found = [
        sentences(
            f"The attacker adds {signed(bonus)} to its first score." if bonus else "",
            "The higher score kills. In a tie nobody dies, and the attacker assaults again.",
        )
    ]
    if rules.options.facing == "side":
        found.append(
            "A defender attacked from the side or rear can't kill in the first assault, and its Parry, Block and "
            "Mighty Blow do nothing. With a Front weapon it has only its own dice, and its rank as the bonus. Then it "
            "turns."
        )
    return found


def edition_1(rules: Ruleset) -> list[str]:
    return [_START, _WEAPONS, _ROLL]


def edition_1_traits(rules: Ruleset) -> dict[str, str]:
    if rules.options.parries:
        return {"Parry, Block": _PARRY, "Mighty Blow, psi": "No effect."}
    return {"Parry, Block, Mighty Blow, psi": "No effect."}


def edition_3(rules: Ruleset) -> list[str]:
    found = [_START, _WEAPONS, f"{_ROLL} Block comes before the roll, and Parry after it."]
    if rules.options.guard:
        again = "its lowest die" if rules.options.guard_dice == "one" else "all its dice"
        found.append(f"The defender is on Guard: after any parries, it may roll {again} again.")
    return found


EDITION_3_TRAITS = {
    "Block": "The enemy rolls one die fewer, but at least one.",
    "Parry": _PARRY,
    "Mighty Blow": "With two dice or more, add the lowest die to the score as well.",
    "psi": "Each point left adds 1 to the score. A killer spends only the points that it needed. In a tie, spend all.",
}


def xt(rules: Ruleset) -> list[str]:
    price = dict(rules.parts)["ladder_price"]
    ladder = [
        f"A model with two weapons (a shield is not one) trades {price} of its bonus for one more die. A ferocious "
        "model trades as often as it can pay. A trained one does too, but keeps at least +1, and makes one trade fewer "
        "than it has weapons at most."
    ]
    return [_START, "Add the XT bonus of each of its weapons.", *(ladder if rules.options.ladder else []), _ROLL]


XT_TRAITS = {"Parry, Block, Mighty Blow, psi": "No effect."}
