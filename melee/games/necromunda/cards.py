"""The words of Necromunda's rule cards. A function of a ruleset follows its options and its parts."""

from collections.abc import Callable

from melee.games.necromunda.damage import to_wound
from melee.games.necromunda.turn_taking import active_first, by_initiative
from melee.model.ruleset import Ruleset
from melee.model.wording import by_face, described, dice, opposed_roll, sentences, signed

TO_HIT = (
    "To hit, a D6 plus its weapon's accuracy (none for a Sidearm) must reach WS. A natural 1 misses. The target uses "
    "each Parry once an exchange, at the first chance, to have a hit rolled again. It picks a 6 that sets off a trait, "
    "if there is one, or else a hit of the first weapon."
)
ACTIVE = "The active fighter is the one whose activation it is: in the first exchange, the charger."
_SHIELD, _FIELD = "While it is in hand, its bearer's save is 2 better.", "It may save on 5+ instead, whatever the AP."
_SPARE_ARM = "One more die, rolled last: unarmed, with Rending."
_MILDER = "one Injury die fewer or, in place of a lone die, two, and keep the milder."
GLOSSARY = {
    "Ablative Overlay": "The fight's first armour save is 2 better, and its second 1 better. No armour counts as 7+.",
    "Armourweave": "Its save is at least 5+, and no AP makes it worse than 6+.",
    "Assault Shield": _SHIELD,
    "Backstab": "+1 Strength in a charge from behind. Nothing otherwise.",
    "Berserker": "One more die when it charges.",
    "Bio-booster": f"Until it has a Flesh Wound, roll {_MILDER}",
    "Bulging Biceps": "It may use a second weapon beside an Unwieldy one.",
    "Bull Charge": "+1 Strength when it charges, but not for a Sidearm.",
    "Conversion Field": _FIELD,
    "Crushing Blow": "Its first die that is not a Sidearm's is rolled first, and has +1 Strength and +1 Damage.",
    "Dodge": "Before its save, it dodges a wound on a 6.",
    "Energy Shield": _SHIELD,
    "Extra Arm": _SPARE_ARM,
    "Fists of Steel": "Its unarmed dice have +2 Strength and Damage 2.",
    "Heavy carapace": "Its Initiative is 1 worse.",
    "Iron Jaw": "+2 Toughness against a hit with no AP.",
    "Iron Man": "Flesh Wounds don't lower its Toughness, but as many as that still put it Out of Action.",
    "Jump Booster": "When it charges, +1 to hit and, but for a Sidearm, +1 Strength.",
    "Master-crafted": "Its first miss of the first exchange is rolled again, and that die can't be parried.",
    "Paired": "It is used alone, and counts as two weapons. A charger's Attacks are doubled.",
    "Parry": "One for each such weapon, and one for the skill.",
    "Phase": "There is no save against it.",
    "Poison Blood": "A 1 on its Toxin roll is rolled again, once.",
    "Power": "Only a Power weapon can parry it. A hit on a natural 6 has +1 Damage, and allows no armour save.",
    "Power Pack": "It takes no hand, and adds one die of its own.",
    "Pulverise": "After its Injury dice, a D6 that reaches the target's Toughness, or a 6, makes one Flesh Wound a "
    "Serious Injury.",
    "Rain of Blows": "After an exchange in which it was active and did not charge, it is active for one more.",
    "Rapid Fire (1)": "For each hit that lands, roll a Firepower die, or a D6: 1–3 is 1 hit, 4–5 is 2 hits, and 6 is "
    "3. Only the first can count as a natural 6.",
    "Reflec shroud": "Las, plasma and melta weapons have no AP against it.",
    "Refractor Field": _FIELD,
    "Rending": "+1 Damage on a 6 to wound.",
    "Sever": "In place of any Injury dice, the target is Out of Action.",
    "Shock": "A hit on a natural 6 wounds with no roll.",
    "Shred": "The AP is doubled on a 6 to wound.",
    "Step Aside": "After any parries, a D6 that reaches its Initiative cancels one hit, picked as for a Parry.",
    "Suspensor": "It may use a second weapon beside an Unwieldy one.",
    "Third Arm": _SPARE_ARM,
    "Toxin": "It wounds on a D6 that reaches the target's Toughness, or a 6. Unless saved, that is one Injury die, "
    "and no Wound is lost.",
    "True Grit": f"Against each hit, roll {_MILDER}",
    "Unwieldy": "It is used alone.",
    "Web": "A wound allows no save and does no Damage. The target is Seriously Injured.",
}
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
        "Each fights with its first two weapons. A Sidearm gets one die. Other weapons share the rest, the first "
        "taking any odd die; with none, the rest are unarmed (own Strength, Damage 1).",
    )


def _attack_dice(charge_dice: int) -> str:
    charging = f"A charger takes {charge_dice} more." if charge_dice else ""
    return sentences("Each fighter takes a die for each Attack, and 1 more for two weapons.", charging)


def _who_is_first(rules: Ruleset, tie: str = "In a tie, the active fighter does.") -> str:
    order = dict(rules.parts)["order"]
    if order is active_first:
        return f"{ACTIVE} It goes first."
    if order is not by_initiative:
        return f"Settle who goes first. {described(order)} {tie} {ACTIVE}"
    better = rules.options.get("charge_initiative", 1)
    charging = f"A charger counts its Initiative as {better} better." if better else ""
    return sentences("The better Initiative (the lower number) goes first.", charging, tie, ACTIVE)


def each_hit(rules: Ruleset) -> list[str]:
    """What all rulesets share."""
    parts, options = dict(rules.parts), rules.options
    found = [
        f"Land one hit at a time. First roll to wound. {_wound_table(parts['wound_table'])}",
        "The target saves the wound if a die reaches its save, made worse by the AP. A natural 1 fails.",
        "Each point of Damage takes a Wound. For the last Wound, and for any later point, roll an Injury die"
        f"{_sides(parts['injury_dice'])}: {by_face(parts['injury_dice'], _INJURIES)}.",
        "Each Flesh Wound at once lowers Toughness by 1, and at 0 the fighter is Out of Action. A second Serious "
        "Injury counts as a Flesh Wound. A fighter that is Seriously Injured or Out of Action is down; any other "
        "fights on, even with no Wounds left.",
        "That ends the exchange. An active fighter that is standing takes a Seriously Injured enemy Out of Action. If "
        "both are standing, the other fighter is active in the next exchange, and nobody charges. Traits and skills "
        "that this card doesn't change are as in the 2023 rules.",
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
    "Paired": f"{GLOSSARY['Paired']} That makes its pool bigger, but not a batch.",
    "Step Aside": "Once an exchange, not once a batch.",
}


def two_at_a_time(rules: Ruleset) -> list[str]:
    return [
        count_dice(rules),
        _who_is_first(rules),
        "Take turns to roll two of your dice, or one if it is your last. Use up your first weapon's dice, then your "
        "second's, then any unarmed ones.",
        f"Land each turn's hits, weapon by weapon, before the next turn is rolled. {TO_HIT}",
        "When one fighter has no dice left, the other goes on, two at a time. Stop when all dice are rolled, or as "
        "soon as a turn leaves a fighter down.",
    ]


TWO_AT_A_TIME_TRAITS = ON_DICE_LEFT | {
    "Counter-attack": "The fighter that goes second gains a die for each enemy die that did not hit. Those from the "
    "first turn are shared between its weapons with the rest. Later ones are rolled last, with its first weapon that "
    "is not a Sidearm.",
    "Disarm": f"{ON_DICE_LEFT['Disarm']} If it has yet to roll, it counts its dice afresh, with no weapons. That is "
    "weaker than in 2023, as the target may have rolled some of its dice already.",
    "Paired": f"{GLOSSARY['Paired']} A turn is still two dice, so it is weaker than in 2023: the enemy replies before "
    "the rest are rolled.",
    "Rain of Blows": f"{GLOSSARY['Rain of Blows']} That is weaker than in 2023, as to go first counts for less.",
    "Scrap Shield": "The fighter that goes first has +1 to the save against all of the other's dice.",
    "Step Aside": "Once an exchange, not once a turn.",
}


def opposed(rules: Ruleset) -> list[str]:
    bonus = rules.options.charge_bonus
    return [
        f"{_attack_dice(0)} {ACTIVE}",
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
    to_hit = TO_HIT.replace("a 6 that sets off a trait", "a critical")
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
        "left, the other spends the rest. The odds assume the best choices."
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
