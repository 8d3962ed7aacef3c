"""The changes to the 2026 rules that `melee.invent` tries. Each replaces one part or option. They are all ours."""

from melee import steps
from melee.games.necromunda_2026.fighter import Fighter
from melee.steps import Bout, Side, ingredient

# The reply


@ingredient(
    "reply_dice",
    title="{reply}-dice reply",
    learn="more dice in reply",
    options={"reply": steps.option(range(1, 11), "the dice of a reply", default=2, search=[2, 3])},
)
def bigger_reply(bout: Bout[Fighter]) -> int:
    """The fighter that is not active has {reply} dice, and not 1."""
    return int(bout.options.reply)


@ingredient("reply_dice", title="reply with Attacks", learn="reply with all Attacks")
def full_reply(bout: Bout[Fighter]) -> int:
    """The fighter that is not active has a die for each of its Attacks, and not just 1."""
    return bout[bout.passive].A


@ingredient("reply_dice", title="reply with Attacks + 1", learn="reply with all Attacks and one more")
def fierce_reply(bout: Bout[Fighter]) -> int:
    """The fighter that is not active has a die for each of its Attacks, and one more."""
    return bout[bout.passive].A + 1


# Who strikes first


@ingredient("initiative", title="all at once", learn="blows land at the same time")
def simultaneous_blows(bout: Bout[Fighter], side: Side) -> int:
    """Initiative is not used: everyone counts as having the same."""
    return 1


@ingredient("initiative", title="active fighter first", learn="the active fighter strikes first")
def active_first(bout: Bout[Fighter], side: Side) -> int:
    """Initiative is not used: the active fighter counts as having the higher."""
    return 2 if side == bout.active else 1


@ingredient(
    "opening",
    title="opening of {opening_dice}",
    learn="the reply comes early",
    options={"opening_dice": steps.option(range(1, 11), "the dice before the reply", default=1, search=[1, 2, 3])},
)
def opening_of_a_few(bout: Bout[Fighter], dice: int) -> int:
    """The active fighter rolls only {opening_dice} of its dice at its Initiative. If it stands, it rolls the rest
    after the reply."""
    return int(bout.options.opening_dice)


@ingredient(
    "cap",
    title="cap of {most_dice}",
    learn="a cap on dice",
    options={"most_dice": steps.option(range(1, 11), "the most dice in an exchange", default=3, search=[3, 4])},
)
def cap(bout: Bout[Fighter], dice: int) -> int:
    """The active fighter keeps only the first {most_dice} of its dice, in the order of its weapons."""
    return int(bout.options.most_dice)


# The charge. Another number is nothing new to learn, as in the scorecard.


@ingredient("to_hit", learn="brace against a charge")
def brace(bout: Bout[Fighter], side: Side) -> int:
    """A fighter that is charged braces: it has +1 to hit in that exchange."""
    return int(bout.charging(side.other))


@ingredient("charge_bonus", learn=[])
def no_charge_die() -> int:
    """A charge gives no extra die."""
    return 0


@ingredient("charge_initiative", title="charger +1 Initiative", learn=[])
def slower_charge() -> int:
    """A charge gives +1 Initiative, and not +2."""
    return 1


@ingredient("charge_initiative", title="no charge Initiative", learn=[])
def no_charge_initiative() -> int:
    """A charge gives no extra Initiative."""
    return 0


INGREDIENTS = (
    *(bigger_reply, full_reply, fierce_reply, simultaneous_blows, active_first, opening_of_a_few, cap),
    *(brace, no_charge_die, slower_charge, no_charge_initiative),
)
