"""The words of Necromunda's rule cards. A function of a ruleset follows its options and its parts."""

from collections.abc import Callable

from melee.games.necromunda.damage import to_wound
from melee.games.necromunda.turn_taking import active_first, by_initiative
from melee.model.ruleset import Ruleset
from melee.model.wording import by_face, described, dice, opposed_roll, sentences, signed

TO_HIT = (
    "To hit, a die must reach WS, with its weapon's accuracy (none for a Sidearm). A natural 1 misses. Once an "
    "exchange, each of the target's parries has one hit rolled again: a 6 that does more than hit, or else the first "
    "weapon's."
)
ON_THE_REACTION = {
    "Counter-attack": "One more die in the reaction for each enemy die that did not hit.",
    "Disarm": "After a hit on a natural 6, the target reacts unarmed.",
    "Entangle": "It can't be parried. After a hit on a natural 6, the target reacts at −2 to hit.",
    "Scrap Shield": "+1 to the save against a reaction.",
}
ON_DICE_LEFT = {
    "Counter-attack": "The fighter that goes second gains a die for each enemy die that did not hit. These are "
    "rolled last, with its first weapon that is not a Sidearm.",
    "Disarm": "After a hit on a natural 6 by the fighter that goes first, the target's remaining dice are unarmed. It "
    "keeps its parries.",
    "Entangle": "It can't be parried. After a hit on a natural 6 by the fighter that goes first, the target's "
    "remaining dice are at −2 to hit.",
    "Scrap Shield": "No effect, as there is no reaction.",
}
NO_REACTION = {
    "Counter-attack, Disarm, Scrap Shield": "No effect, as there is no reaction.",
    "Entangle": "It can't be parried, and does nothing else.",
}
_INJURIES = {"flesh": "Flesh Wound", "serious": "Serious Injury", "out": "Out of Action", "none": "no injury"}
_REACTION = "The other fighter, if it is still standing, reacts: it rolls all its dice and lands its hits."
_FROM_BEHIND = "A charge from behind is fought by the 2023 rules in place of the steps below."


def count_dice(rules: Ruleset, charge_dice: int | None = None) -> str:
    """The step that works out a pool. A charge gives `charge_dice`, by default the ruleset's charge bonus."""
    bonus = rules.options.charge_bonus if charge_dice is None else charge_dice
    return sentences(
        _attack_dice(bonus),
        "A fighter with no weapon or a lone Sidearm takes 1 more." if rules.options.get("empty_hands") else "",
        "A Sidearm gets one die. Other weapons share the rest, the first taking any odd die; with none, the rest are "
        "unarmed (own Strength, Damage 1).",
    )


def _attack_dice(charge_dice: int) -> str:
    charging = f"A charger takes {charge_dice} more." if charge_dice else ""
    return sentences("Each fighter takes a die for each Attack, and 1 more for two weapons.", charging)


def _who_is_first(rules: Ruleset, tie: str = "In a tie, the active fighter does.") -> str:
    order = dict(rules.parts)["order"]
    if order is active_first:
        return "The active fighter goes first."
    if order is not by_initiative:
        return f"Settle who goes first. {described(order)} {tie}"
    better = rules.options.get("charge_initiative", 1)
    charging = f"A charger counts its Initiative as {better} better." if better else ""
    return sentences("The better Initiative (the lower number) goes first.", charging, tie)


def each_hit(rules: Ruleset) -> list[str]:
    """What all rulesets share."""
    parts, options = dict(rules.parts), rules.options
    found = [
        f"Land one hit at a time. First roll to wound. {_wound_table(parts['wound_table'])}",
        "The target saves the wound if a die reaches its save, made worse by the AP. A natural 1 fails.",
        "Each point of Damage takes a Wound. For the last Wound, and for each point after it, roll an Injury die"
        f"{_sides(parts['injury_dice'])}: {by_face(parts['injury_dice'], _INJURIES)}.",
        "Each Flesh Wound lowers Toughness by 1, and at 0 the fighter is Out of Action. A second Serious Injury counts "
        "as a Flesh Wound. A fighter that is Seriously Injured or Out of Action is down; any other fights on, even "
        "with no Wounds left.",
        "At the end, an active fighter that is standing takes a Seriously Injured enemy Out of Action. If both are "
        "standing, the other fighter is active in the next exchange, and nobody charges.",
    ]
    if options.from_behind:
        found.append("A fighter charged from behind is at −1 to hit in that exchange, and has no shield.")
    if options.combat_chems:
        found.append(
            "An active fighter with Combat Chems first rolls a die for this exchange's Attacks: 1 only one Attack, "
            "2 one more, 3–4 two more, 5–6 three more."
        )
    return found


def _sides(faces: tuple[str, ...]) -> str:
    return "" if len(faces) == 6 else f" (a D{len(faces)})"


def _wound_table(table: Callable[[int, int], int]) -> str:
    if table is not to_wound:
        return described(table)
    return "Strength twice the Toughness or more needs 2+, higher 3+, equal 4+, lower 5+, and half or less 6+."


def edition_2023(rules: Ruleset) -> list[str]:
    return _strike_and_react(rules, _who_is_first(rules))


def _strike_and_react(rules: Ruleset, order: str) -> list[str]:
    return [
        count_dice(rules),
        order,
        f"That fighter rolls all its dice, and lands its hits weapon by weapon. {TO_HIT}",
        _REACTION,
    ]


def initiative(rules: Ruleset) -> list[str]:
    if rules.options.ties == "active":
        return edition_2023(rules)
    tie = {
        "simultaneous": "In a tie nobody reacts: both roll all their dice, and both land their hits, even if down.",
        "dice": "In a tie nobody reacts: both roll all their dice, and add them up as first rolled. The higher total "
        "lands its hits first, and the other only if it is still standing. With equal totals both land, even if down.",
    }
    return [*_strike_and_react(rules, _who_is_first(rules, "For a tie, see step 5.")), tie[rules.options.ties]]


def initiative_traits(rules: Ruleset) -> dict[str, str]:
    in_a_tie = "" if rules.options.ties == "active" else "A tie has no reaction."
    return {name: sentences(text, in_a_tie) for name, text in ON_THE_REACTION.items()}


def batches(rules: Ruleset) -> list[str]:
    bonus = rules.options.charge_bonus
    first_batch = {
        "plus-charge": f"A charger's first batch is {dice(bonus)} bigger." if bonus else "",
        "at-least-two": "A charger's first batch is at least 2 dice.",
        "plain": "",
    }
    return [
        count_dice(rules),
        _who_is_first(rules),
        sentences(
            "Take turns to roll a batch: as many of your dice as you have Attacks, in the order of your weapons.",
            first_batch[rules.options.first_batch],
        ),
        f"Land each batch's hits, weapon by weapon, before the next batch is rolled. {TO_HIT}",
        "When one fighter has no dice left, the other goes on, batch by batch. Stop when all dice are rolled, or as "
        "soon as a batch leaves a fighter down.",
    ]


BATCHES_TRAITS = ON_DICE_LEFT | {
    "Paired": "It doubles the Attacks in a charger's pool, but not the size of a batch.",
    "Step Aside": "Once an exchange, not once a batch.",
}


def two_at_a_time(rules: Ruleset) -> list[str]:
    return [
        count_dice(rules),
        _who_is_first(rules),
        "Take turns to roll two of your dice, or your last one: all of your first weapon's, and then your second's.",
        f"Land each turn's hits, weapon by weapon, before the next turn is rolled. {TO_HIT}",
        "When one fighter has no dice left, the other goes on, two at a time. Stop when all dice are rolled, or as "
        "soon as a turn leaves a fighter down.",
    ]


TWO_AT_A_TIME_TRAITS = ON_DICE_LEFT | {
    "Counter-attack": "The fighter that goes second gains a die for each enemy die that did not hit. Those from the "
    "first turn are shared between its weapons with the rest. Later ones are rolled last, with its first weapon that "
    "is not a Sidearm.",
    "Disarm": f"{ON_DICE_LEFT['Disarm']} If it has yet to roll, it counts its dice afresh, with no weapons.",
    "Paired": "It doubles the Attacks in a charger's pool, but a turn is still two dice.",
    "Scrap Shield": "The fighter that goes first has +1 to the save against all of the other's dice.",
    "Step Aside": "Once an exchange, not once a turn.",
}


def opposed(rules: Ruleset) -> list[str]:
    bonus = rules.options.charge_bonus
    return [
        _attack_dice(0),
        sentences(
            "Work out what you add: 7 less your WS, so WS 4+ adds 3.",
            f"A charger adds {signed(bonus)} to that." if bonus else "",
        ),
        *opposed_roll(),
        "The higher score lands the difference as hits, with no roll to hit. With equal scores the better Initiative "
        "lands one hit, and with equal Initiative too nobody does.",
        "The hits alternate between the winner's weapons, Sidearms included, starting with the first.",
    ]


OPPOSED_TRAITS = {
    "Parry": "The odds assume that a fighter parries whenever it would take hits as the dice stand.",
    "Crushing Blow": "It goes on the first hit that is not a Sidearm's.",
    "Accuracy, Master-crafted, Power, Shock, Step Aside": "No effect, as there is no roll to hit.",
    "Counter-attack, Disarm, Entangle, Scrap Shield": "No effect, as there is no reaction.",
}


def _roll_together(rules: Ruleset) -> str:
    options = rules.options
    to_hit = TO_HIT.replace("a 6 that does more than hit", "a critical")
    if options.pistol_accuracy:
        to_hit = to_hit.replace("none for", "short range for")
    improbable = "A die that needs 7 or more hits on a 6 and then a second roll of at least WS, and is no critical."
    return sentences("Both roll all their dice at once.", to_hit, improbable if options.improbable else "")


def _criticals(rules: Ruleset, worse: int = 0) -> str:
    lowest = dict(rules.parts)["critical_on"] - worse
    return f"a natural {lowest}" if lowest == 6 else f"a natural {lowest} or more"


def _take_turns(rules: Ruleset) -> str:
    return (
        f"{_who_is_first(rules)} Take turns to spend one hit, as a strike or as a block. When one fighter has none "
        "left, the other spends the rest."
    )


def kill_team_port(rules: Ruleset) -> list[str]:
    return [
        *([_FROM_BEHIND] if rules.options.from_behind else []),
        count_dice(rules),
        _roll_together(rules),
        f"A hit on {_criticals(rules)} is a critical.",
        _take_turns(rules),
        "A block cancels one unspent enemy hit. Only a critical can block a critical.",
        "A strike lands at once, and a critical rolls to wound as usual. Stop as soon as a fighter is down.",
    ]


STRIKE_OR_BLOCK_TRAITS = NO_REACTION | {
    "Step Aside": "No effect.",
    "Power, Shock": "What they do on a natural 6, they do on a critical.",
}


def showdown(rules: Ruleset) -> list[str]:
    options = rules.options
    unarmed = "to hit" if options.unarmed == "to-hit" else "Strength"
    blocked = "one enemy hit, unspent or set aside" if options.blocks == "any" else "one unspent enemy hit"
    critical = "wounds with no roll" if options.critical == "auto-wound" else "lands as two hits"
    return [
        *([_FROM_BEHIND] if options.from_behind else []),
        count_dice(rules),
        f"{_roll_together(rules)} Unarmed dice are at −1 {unarmed}.",
        f"A hit on {_criticals(rules)} is a critical. A critical {critical}.",
        _take_turns(rules),
        f"A strike is set aside for now. A block cancels {blocked}. Only a critical can block a critical.",
        "When all hits are spent, both land the strikes that are left, even if down. The fighter that went first "
        "begins. Go weapon by weapon, with each one's criticals first.",
    ]


def showdown_traits(rules: Ruleset) -> dict[str, str]:
    options = rules.options
    found = {"Unwieldy": f"−1 to hit, but a hit on {_criticals(rules, 1)} is a critical."}
    if options.versatile != "off":
        charger = "makes no attacks" if options.versatile == "halts" else "does the same if it is still standing"
        found["Versatile"] = sentences(
            "If only the charged fighter has it, nobody blocks in that exchange: it rolls and lands all its hits, and "
            f"the charger {charger}.",
            "A Sidearm counts as Versatile." if options.versatile_pistols else "",
        )
    if options.bulging_biceps:
        found["Bulging Biceps"] = "It lifts Unwieldy's −1 to hit."
    if options.bionic_arm:
        found["Bionic Arm"] = "It lifts the penalty on unarmed dice."
    if options.marksman:
        found["Marksman"] = f"Its Sidearm hits are criticals on {_criticals(rules, 1)}."
    return found | STRIKE_OR_BLOCK_TRAITS
