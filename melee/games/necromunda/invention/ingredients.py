"""The mechanics that `melee.invent` tries. Each replaces one part of the rule in `in_parts.py`."""

from typing import Any

from melee import steps
from melee.games.necromunda import Fighter, Pool
from melee.model.ingredient import Ingredient, ingredient
from melee.steps import Bout, Side, Step


def _number(tried: list[int], meaning: str, least: int = 1) -> Any:
    """An option of which the search tries these values. A designer may set any up to 10."""
    return steps.option(range(least, 11), meaning, default=tried[0], search=tried)


# Who strikes first

_EITHER_FIRST = {"Counter-attack": "So a charger that goes second can counter-attack."}


@ingredient(
    "order",
    title="Initiative +{charge_initiative}",
    learn=["compare Initiative", "break ties"],
    options={"charge_initiative": _number([0, 1, 2], "how much better the charger's Initiative is", least=0)},
    keeps=_EITHER_FIRST,
)
def initiative(bout: Bout[Fighter]) -> Side:
    """The better Initiative goes first, and the active fighter in a tie. A charger's counts as {charge_initiative}
    better."""
    lead = bout[bout.passive].initiative - bout[bout.active].initiative
    if bout.charge:
        lead += bout.options.charge_initiative
    return bout.active if lead >= 0 else bout.passive


@ingredient("order", title="better WS first", learn=["compare WS", "break ties"], keeps=_EITHER_FIRST)
def weapon_skill(bout: Bout[Fighter]) -> Side:
    """The better WS goes first, and the active fighter in a tie."""
    return bout.active if bout[bout.active].WS <= bout[bout.passive].WS else bout.passive


@ingredient(
    "order",
    title="seize on {seize_on}+",
    learn="roll to seize the first blow",
    options={
        "seize_on": steps.option([6, 5, 4, 3, 2], "the roll with which a charged fighter goes first", search=[5, 4])
    },
    keeps=_EITHER_FIRST,
)
def seize(bout: Bout[Fighter]) -> Step[Side] | Side:
    """The active fighter goes first, unless it is charging and its target rolls {seize_on} or more on a die."""
    if not bout.charge:
        return bout.active
    roll = steps.passes("To seize the first blow", bout.options.seize_on, yes="seized", no="not seized")
    return roll.then(lambda seized: bout.passive if seized else bout.active)


# How many dice come before the first reply

_EARLY_REPLY = "the reply comes early"
_OPENING_ONLY = {
    "Counter-attack": "Dice that it gains after its reply are rolled in a turn of their own, at the end.",
    "Disarm": "A 6 rolled after the reply comes too late for it.",
    "Entangle": "A 6 rolled after the reply comes too late for it.",
}


@ingredient(
    "opening",
    title="opening of {opening_dice}",
    learn=_EARLY_REPLY,
    options={"opening_dice": _number([1, 2, 3], "the dice that come before the first reply")},
    keeps=_OPENING_ONLY,
)
def opening_of_a_few(bout: Bout[Fighter], dice: Pool) -> int:
    """The fighter that goes first rolls only {opening_dice} of its dice before the reply."""
    return bout.options.opening_dice


@ingredient("opening", title="opening of Attacks", learn=_EARLY_REPLY, keeps=_OPENING_ONLY)
def opening_of_attacks(bout: Bout[Fighter], dice: Pool) -> int:
    """The fighter that goes first rolls only as many dice as it has Attacks before the reply."""
    return bout[dice.side].A


@ingredient("opening", title="opening of half", learn=_EARLY_REPLY, keeps=_OPENING_ONLY)
def opening_of_half(bout: Bout[Fighter], dice: Pool) -> int:
    """The fighter that goes first rolls only half of its dice, rounded up, before the reply."""
    return (dice.size + 1) // 2


# Whether the reply is whole or in batches, and how many dice come in later turns

_IN_TURNS = "take turns in batches"
_IN_EVERY_TURN = {
    "Counter-attack": "Once it has begun to roll, they join the end of its pool.",
    "Step Aside": "Once an exchange, not once a turn.",
}


@ingredient(
    "turn",
    title="batches of {batch_dice}",
    learn=_IN_TURNS,
    options={"batch_dice": _number([1, 2, 3], "the dice in a turn")},
    keeps=_IN_EVERY_TURN,
)
def batches_of_a_few(bout: Bout[Fighter], dice: Pool) -> int:
    """The fighters take turns to roll their dice, {batch_dice} at a time."""
    return bout.options.batch_dice


@ingredient("turn", title="batches of Attacks", learn=_IN_TURNS, keeps=_IN_EVERY_TURN)
def batches_of_attacks(bout: Bout[Fighter], dice: Pool) -> int:
    """The fighters take turns to roll their dice, as many at a time as they have Attacks."""
    return bout[dice.side].A


@ingredient("turn", title="batches of half", learn=_IN_TURNS, keeps=_IN_EVERY_TURN)
def batches_of_half(bout: Bout[Fighter], dice: Pool) -> int:
    """The fighters take turns to roll half of the dice that they have left, rounded up."""
    return (dice.size + 1) // 2


# Blows from a fighter that falls

_AS_IT_FALLS = dict.fromkeys(["Counter-attack", "Disarm", "Entangle"], "This holds for dice rolled when down too.")


@ingredient("last_blow", learn="blows land at the same time", keeps=_AS_IT_FALLS)
def simultaneous_blows(bout: Bout[Fighter], dice: Pool, replying: bool) -> int:
    """Blows land at the same time: the fighter that goes second takes its turn even if it has just gone down."""
    return bout.parts.turn(bout, dice) if replying else 0


@ingredient(
    "last_blow",
    title="{last_dice}-die last blow",
    learn="a last blow when falling",
    options={"last_dice": _number([1, 2], "the dice of a last blow")},
    keeps=_AS_IT_FALLS,
)
def last_blow(bout: Bout[Fighter], dice: Pool, replying: bool) -> int:
    """A fighter that goes down with dice left still rolls {last_dice} of them, the next in order, as a last blow."""
    return bout.options.last_dice


# A cap on dice


@ingredient(
    "cap",
    title="cap of {most_dice}",
    learn="a cap on dice",
    options={"most_dice": _number([3, 4, 6], "the most dice in an exchange")},
    keeps={"Counter-attack": "Its dice come on top of the cap."},
)
def cap(bout: Bout[Fighter], dice: Pool) -> int:
    """A fighter keeps only the first {most_dice} of its dice, in the order of its weapons."""
    return bout.options.most_dice


# What a charge gives. Another number of dice is nothing new to learn, as in the scorecard.


@ingredient("charge_bonus", learn=[])
def no_charge_die() -> int:
    """A charge gives no extra die."""
    return 0


@ingredient("charge_bonus", title="2 charge dice", learn=[])
def two_charge_dice() -> int:
    """A charge gives 2 extra dice."""
    return 2


@ingredient("charge", title="charger +1 to hit", learn="+1 to hit for charging")
def charge_to_hit(bout: Bout[Fighter], dice: Pool) -> Pool:
    """A charger has +1 to hit."""
    return dice.modified(1) if bout.charging(dice.side) else dice


@ingredient("charge", title="charger +1 Strength", learn="+1 Strength for charging")
def charge_strength(bout: Bout[Fighter], dice: Pool) -> Pool:
    """A charger's hits have +1 Strength, but for a Sidearm's."""
    if not bout.charging(dice.side):
        return dice
    arms = [arm if arm.sidearm else arm.stronger(1) for arm in dice.arms]
    return dice.holding(list(zip(arms, dice.numbers, strict=True)))


# What being charged gives


@ingredient("charged", learn="brace against a charge", keeps={"Entangle": "With the brace, that is −1 in all."})
def brace(bout: Bout[Fighter], dice: Pool) -> Pool:
    """A fighter that is charged braces: it has +1 to hit in that exchange."""
    return dice if bout.charging(dice.side) else dice.modified(1)


@ingredient(
    "charged",
    learn="a free parry against a charge",
    keeps={"Parry": "The free one comes on top. It can't stop a Power weapon."},
)
def free_parry(bout: Bout[Fighter], dice: Pool) -> Pool:
    """A fighter that is charged has one more parry in that exchange, even with no weapon."""
    return dice.against_parries(1) if bout.charging(dice.side) else dice


INGREDIENTS = tuple(each for each in list(globals().values()) if isinstance(each, Ingredient))
