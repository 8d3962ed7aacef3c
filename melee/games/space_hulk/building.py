"""How a model's dice are built, and XT's ladder."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from melee.engine import MeleeError
from melee.model.wording import counted

if TYPE_CHECKING:
    from melee.games.space_hulk.fighter import Fighter, Weapon

# Building a model's dice: the base, seniority and weapons, with a record of each step.


BASE = -2
RANKS = ("trooper", "sergeant", "character", "unique")


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


class Dice(NamedTuple):
    """`2d6+1`: the highest of two dice, plus 1."""

    number: int
    bonus: int

    def plus(self, number: int = 0, bonus: int = 0) -> "Dice":
        return Dice(self.number + number, self.bonus + bonus)

    def __str__(self) -> str:
        return f"{self.number}d6{signed(self.bonus) if self.bonus else ''}"


class BuildStep(NamedTuple):
    """One step of the building, and the dice after it."""

    name: str
    why: str
    dice: Dice


Build = tuple[BuildStep, ...]


def add_up(fighter: "Fighter", worth: Callable[["Weapon"], Dice]) -> Build:
    """The base, then seniority, then what each weapon is `worth`."""
    dice = Dice(fighter.dice, BASE)
    own = "one die" if fighter.dice == 1 else f"its own {fighter.dice} dice"
    stages = [BuildStep("Base", f"A model starts with {own} and {signed(BASE)}.", dice)]

    dice = dice.plus(bonus=fighter.rank)
    rank = f"a {RANKS[fighter.rank]}" if fighter.rank < 3 else f"rank {fighter.rank}"
    stages.append(BuildStep("Seniority", f"{rank.capitalize()} adds {fighter.rank or 'nothing'}.", dice))

    for weapon in fighter.weapons:
        more = worth(weapon)
        dice = dice.plus(*more)
        parts = {counted(more.number, "die", "dice"): more.number, signed(more.bonus): more.bonus}
        gains = " and ".join(text for text, amount in parts.items() if amount)
        stages.append(BuildStep(weapon.name, f"It gives {gains or 'nothing'}.", dice))
    return tuple(stages)


def in_brief(build: Build) -> str:
    """The steps that changed the dice, on one line."""
    changes = [stage for stage, last in zip(build, (None, *build), strict=False) if not last or stage.dice != last.dice]
    return " → ".join(f"{stage.name} {stage.dice}" for stage in changes)


# XT's conversion ladder: 2 of the bonus may be traded for one more die.


PRICE = 2
"""What a die costs, in bonus."""
TOP = 4
"""The highest rung that the article prints: 1d6+4."""


def rung(bonus: int) -> tuple[Dice, ...]:
    """The dice that the ladder joins with "or", starting from one die and this bonus."""
    return tuple(Dice(1 + trades, bonus - PRICE * trades) for trades in range(max(bonus, 0) // PRICE + 1))


def rungs(top: int = TOP) -> list[tuple[Dice, ...]]:
    """The ladder, from the bottom up."""
    return [rung(bonus) for bonus in range(BASE, top + 1)]


def climb(fighter: "Fighter", dice: Dice, price: int = PRICE) -> Build:
    """Each trade that the model makes, or why it makes none."""
    if not (isinstance(price, int) and price >= 1):
        raise MeleeError(f"A die can't cost {price!r} on the ladder. Give ladder_price a whole number from 1 up.")
    number, why = _trades(fighter, dice.bonus, price)
    if not number:
        return (BuildStep("Ladder", why, dice),)
    trade = f"It trades {price} of its bonus for"
    return tuple(
        BuildStep(
            "Ladder", f"{why} {trade} a die." if made == 1 else f"{trade} another.", dice.plus(made, -price * made)
        )
        for made in range(1, number + 1)
    )


def _trades(fighter: "Fighter", bonus: int, price: int) -> tuple[int, str]:
    weapons = sum(weapon.count for weapon in fighter.weapons)
    if bonus < price:
        return 0, f"No trade: a die costs {price} of the bonus, and it has {signed(bonus) if bonus else 'none'}."
    if weapons < 2:
        return 0, f"No trade: extra dice need two weapons, and it counts as having {'one' if weapons else 'none'}."
    if fighter.style == "ferocious":
        return bonus // price, "A ferocious model takes all the dice that it can."
    if bonus == price:
        return 0, "No trade: a trained model keeps a bonus, and a die would take all of it."
    why = f"A trained model keeps a bonus, and trades up to one die for each of its {weapons} weapons."
    return min((bonus - 1) // price, weapons - 1), why
