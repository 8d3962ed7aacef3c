"""The words of the rule card for 2026."""

from melee.games.necromunda_2026.strikes import PARTS
from melee.model.ruleset import Ruleset
from melee.model.wording import sentences

EACH_HIT = (
    "Take each die to its end before the next. It hits if it reaches WS. Then roll to wound: Strength twice the "
    "Toughness or more needs 2+, higher 3+, equal 4+, lower 5+, and half or less 6+.",
    "The target saves if a die reaches its save, made worse by the AP. A save never needs less than 3+.",
    "A wound that is not saved takes a Wound. If that leaves none, roll as many Injury dice as the weapon's Lethality "
    "and keep the worst: 1–2 Injured, 3–5 Serious Injury, 6 Out of Action.",
    "An Injured fighter fights on without its skills. One that is Seriously Injured or Out of Action is down. If both "
    "are standing, the other fighter is active in the next exchange, and nobody charges.",
)
TRAITS = {
    "Heavy, Paired x": "No Secondary weapon. Paired gives x more dice.",
    "Light": "Never more than one die.",
    "Unwieldy": "Its fighter's Initiative is 1, before any charge.",
    "Additional Attacks x, Headbutt": "When active, x more dice for a weapon that is not in hand, or 1 at +1 Strength.",
    "Single Shot": "One die in the whole fight.",
    "Template": "It hits with no roll.",
    "Unstable": "A natural 1 to hit, or on an extra die with Template, hits the wielder.",
    "Parry, Mesh armour": "Each gives +1 to the save. Carapace gives +1 or +2, and takes as much from Initiative.",
    "Refractor field": "A 5+ save that nothing changes. After it rolls a 1 it is gone.",
    "Shock x+": "A hit on x or more wounds as if with a 6.",
    "Toxin x+": "It wounds on x or more, whatever the Toughness. With Poison Blood a 1 is rolled again.",
    "Rending x+, Breaching x+, Shred x+": "A wound roll of x or more gives −1 AP, no save, or +1 Lethality.",
    "Blaze x+": "A wound roll of x or more adds one more hit.",
    "Concussive x+": "A wound on x or more takes 1 Initiative until the target's next activation ends.",
    "Backstab": "+1 Strength against an enemy that is engaged with several.",
    "Damage x": "Each wound takes x Wounds.",
    "Berserker, Two-weapon Fighter": "1 more die when active: for the Primary weapon, or for the Secondary.",
    "Furious Charge, Bull Charge, Lance": "Each gives +1 Strength on a charge. A Lance must be Mounted.",
    "Bulging Biceps, Heavy Blows": "A Heavy weapon allows a Secondary, or has +1 Strength.",
    "Counter-attack": "When not active, 1 more die, at the enemy's Initiative.",
    "Rain of Blows": "When active, a second exchange.",
    "Fearsome, Terrifying": "The enemy checks Wil on 2D6, or has WS 6+. The Fearsome fear only the Terrifying.",
    "Unstoppable": "On activating, a check of Wil on 2D6 gives back a Wound.",
    "Iron Jaw": "+2 Toughness against weapons with no AP.",
    "Dodge": "Before the save, a 6 cancels the wound.",
    "Combat Chems": "When active, roll for Attacks: 1 only one, 2 one more, 3–4 two more, 5–6 three more.",
}


def edition_2026(rules: Ruleset) -> list[str]:
    """A part that has been replaced is told by its function's docstring, which `{its_name}` stands for."""
    usual = {**PARTS, **rules.game.parts}
    own = {name: f"{{{name}}}" for name, part in rules.parts if part is not usual.get(name)}
    bonus, faster = rules.options.charge_bonus, rules.options.charge_initiative
    charging = f", and {bonus} more for charging" if bonus else ""
    return [
        sentences(
            f"The active fighter takes a die for each Attack{charging}, for its Primary weapon (the first), and 1 die "
            "for any Secondary.",
            own.get("cap", ""),
        ),
        sentences("The other fighter uses only its Primary.", own.get("reply_dice", "It takes 1 die.")),
        sentences(
            "The higher Initiative goes first.",
            own.get("initiative", f"A charger adds {faster}." if faster else ""),
        ),
        sentences(
            "That fighter rolls its dice, Primary first. Then the other does, if it is still standing.",
            own.get("opening", ""),
            own.get("to_hit", ""),
        ),
        "With equal Initiative both roll all their dice, even if down.",
    ]
