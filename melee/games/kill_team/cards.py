"""The words of Kill Team's rule card."""

from melee.model.ruleset import Ruleset
from melee.model.wording import dice, sentences

TRAITS = {
    "Accurate x": "Keep x dice unrolled, as normal successes.",
    "Lethal x+": "A success on x or more is a critical.",
    "Balanced, Ceaseless, Relentless": "Roll again one fail, all fails that show one number, or all fails.",
    "Rending": "If you rolled a critical, one normal success that you rolled becomes a critical.",
    "Punishing": "If you rolled a critical, one fail becomes a normal success.",
    "Severe": "If you rolled no critical, one normal success becomes a critical.",
    "Brutal": "The enemy can block only with criticals.",
    "Shock": "Your first critical strike also discards an unspent enemy success, a normal one if it has any.",
}


def wounds(rules: Ruleset) -> list[str]:
    who = "the attacker goes first again" if rules.options.attacker_again else "the other fighter goes first"
    return [
        "Damage comes off Wounds. A fighter with none left is incapacitated. One that starts an exchange with fewer "
        "than half is injured: its Hit stat is 1 worse, and 6+ at worst.",
        f"If both are standing, roll again for the next exchange, in which {who}.",
    ]


def fight_action(rules: Ruleset) -> list[str]:
    bonus = rules.options.charge_bonus
    return [
        sentences(
            "Both roll as many dice as their weapon has Attacks.",
            f"In the first exchange the attacker rolls {dice(bonus)} more." if bonus else "",
        ),
        "A die that reaches the weapon's Hit stat (WS) is a success, and a 6 is a critical.",
        "Take turns to spend one success, as a strike or as a block. In the first exchange the attacker goes first. "
        "When one fighter has none left, the other spends the rest. The odds assume the best choices.",
        "A block cancels one unspent enemy success. Only a critical can block a critical.",
        "A strike deals the weapon's normal or critical damage at once. Stop as soon as a fighter is incapacitated.",
    ]
