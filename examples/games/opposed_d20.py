"""A whole game in one file. Its fighters are in opposed_d20.csv."""

from melee import steps
from melee.steps import ATTACKER, DEFENDER


@steps.game("opposed-d20", title="Opposed D20", skill="Fight")
class Fighter:
    """Simplified after Joseph A. McCullough's Frostgrave, from memory. It is not the published game."""

    Fight: int = steps.number(-5, 15)
    Armour: int = steps.number(0, 30)
    Health: int = steps.health(1, 40)
    damage: int = steps.number(-5, 10)


@steps.ruleset("opposed-d20", game="opposed-d20", title="Opposed D20", author="melee-notebooks, after Frostgrave")
def exchange(bout):
    """Both roll a D20 and add Fight. The higher total strikes, for that total less the enemy's Armour."""

    def score(side):
        bonus = bout[side].Fight + (bout.options.charge_bonus if bout.charging(side) else 0)

        def roll(wounded):
            adds = bonus - 2 if wounded else bonus
            told = steps.say(side, f"adds {adds} to its roll")
            return steps.in_order(told, steps.total("Fight roll", 1, sides=20).then(lambda face: face + adds))

        return steps.look(side, lambda now: now.Health <= 4).then(roll)

    def strike(side, totals):
        if totals[side] < totals[side.other]:
            return None
        return steps.damage(bout, side.other, max(totals[side] + bout[side].damage - bout[side.other].Armour, 0))

    rolled = steps.opposed(score(ATTACKER), score(DEFENDER))
    return rolled.then(lambda totals: steps.in_order(strike(ATTACKER, totals), strike(DEFENDER, totals)))
