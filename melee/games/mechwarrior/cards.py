"""The words of MechWarrior's rule cards."""

from melee.model.ruleset import Ruleset
from melee.model.wording import sentences, signed

_BY_TACTICS = "Both roll 2d10 + Tactics for initiative, again in a tie."
_TURNS = (
    "The winner takes its turn, and then the other. A prone fighter spends its turn standing up; any other attacks."
)
_MANOEUVRES = {
    "Block": "No attack. The enemy's damage, after armour, is a quarter, rounded down.",
    "Dodge": "No attack. The enemy's target number is +1.",
    "Wild Swing": "Pay 1 Fatigue for 1 more damage die.",
    "All-out Attack": "2 more damage dice, but the enemy's target number is −4.",
    "Tackle": "Pay 2 Fatigue. A hit also causes a Knockdown test.",
    "Disarm": "Target number +6, or +9 if unarmed. A hit does no damage: the enemy passes an RFL test or loses its "
    "weapon for good.",
    "Grapple": "A hit does no damage: the enemy is held, and takes a Knockdown test. After each round that it began "
    "held, it breaks free if its 2d10 + STR beats the holder's.",
    "Choke": "Only on a held enemy. Any wound causes a Knockout test, 1 harder for each Choke in a row.",
    "Eye Gouge": "Only on a held enemy without goggles, at target number +5. A wound blinds it for D6 turns: +5 to its "
    "target number.",
}


def each_attack(rules: Ruleset) -> list[str]:
    """What both rulesets share."""
    options = rules.options
    return [
        sentences(
            f"An attack hits if 2d10 + skill reaches the target number: {options.target_number}, +1 for each Fatigue "
            f"above WIL, and −{options.prone_bonus} against a prone enemy. With no weapon, add the unarmed modifier to "
            "the roll. A natural 2 misses and a natural 20 hits.",
            f"The attacker's first roll is at {signed(options.charge_bonus)}." if options.charge_bonus else "",
        ),
        "A hit strikes the armour as often as it covers the body, and otherwise AV 0. Roll 2d10 for location: "
        f"{options.critical_on} or less is a critical hit, against 1 AV less.",
        f"Damage is the weapon's D6s (one if unarmed) plus STR (not for a shot), less {options.armour_step} for each "
        "point of AV above the AP.",
        f"Each {options.wound_step} damage, or part of that, is a level of wound. Levels 1 to 5 give 1, 2, 4, 8 and 16 "
        "Fatigue. From level 3 the target takes a Knockout test (WIL) and a Knockdown test (RFL), each passed if "
        f"2d10 + the attribute reaches {options.test_number}.",
        "A failed Knockdown test makes a fighter prone. A failed Knockout test, or Fatigue above twice its WIL, puts "
        "it down and ends the fight.",
    ]


def base(rules: Ruleset) -> list[str]:
    return [_BY_TACTICS, _TURNS]


def optional(rules: Ruleset) -> list[str]:
    options = rules.options
    found = ["Each fighter picks a plain attack or a manoeuvre, and pays its cost."] if options.manoeuvres else []
    return [*found, _initiative(rules) if options.initiative else _BY_TACTICS, _TURNS]


def _initiative(rules: Ruleset) -> str:
    confined = "shorter gun, shorter weapon, other gun, other weapon, unarmed"
    ranking = f"gun, longer weapon, other weapon, unarmed (in a hold: {confined})"
    return (
        f"Both roll 2d10 + {'close combat skill' if rules.options.skill_initiative else 'Tactics'} for initiative, "
        "again in a tie. The fighter that is earlier in this list adds 2: "
        f"{confined if rules.options.space == 'confined' else ranking}."
    )


def optional_traits(rules: Ruleset) -> dict[str, str]:
    options = rules.options
    found = dict(_MANOEUVRES) if options.manoeuvres else {}
    if options.fumbles:
        found["Fumble"] = (
            "On a natural 2, roll a D6; a fighter that blocks or dodges an attack rolls 2d10 just for this. Unarmed: "
            "1–3 take 1 Fatigue, 4–6 fall if the enemy defends. Armed: 1–2 drop it; 3–4 hit yourself or, if defending, "
            "it breaks on a heavier or Vibro weapon; 5–6 fall if the enemy defends. A shot only misfires."
        )
    if options.criticals:
        found["Critical hit"] = "On AV 0 it also causes a Knockdown test."
    if options.armoured_melee:
        found["Bare hands"] = "Striking an AV 4 or more above your own costs you 1 Fatigue."
    return found
