"""XT's conversion ladder: 2 of the bonus may be traded for one more die."""

from melee.engine import MeleeError
from melee.games.space_hulk.building import BASE, Build, BuildStep, Dice, signed
from melee.games.space_hulk.fighter import Fighter, Weapon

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


def climb(fighter: Fighter, dice: Dice, price: int = PRICE) -> Build:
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


def _trades(fighter: Fighter, bonus: int, price: int) -> tuple[int, str]:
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


def model_with(dice: Dice) -> Fighter:
    """A model that rolls just these dice in every ruleset."""
    bonus = dice.bonus - BASE
    weapon = Weapon(name="Plain weapon", count=1, dice=0, bonus_1e=bonus, bonus_3e=bonus, bonus_xt=bonus)
    return Fighter(name=str(dice), role="regular", dice=dice.number, rank=0, style="trained", weapons=(weapon,))
