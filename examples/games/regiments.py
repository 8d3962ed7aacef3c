"""A game of units, whose health follows from their other stats. Its units are in regiments.csv."""

from melee import steps


@steps.game("regiments", skill="quality", baseline="regiments")
class Unit:
    """Simplified after the games of One Page Rules, from memory. It is not a published game."""

    models: int = steps.number(1, 40)
    tough: int = steps.number(1, 12)
    quality: int = steps.roll_needed()
    defence: int = steps.roll_needed()
    A: int = steps.number(1, 10)
    AP: int = steps.number(0, 4)
    cost: int = steps.number(0, 5000, None)
    health: int = steps.health(lambda unit: unit.models * unit.tough)


@steps.step
def unblocked(dice, quality, block):
    """How many dice hit and are not blocked. As a step, it is worked out once for each set of numbers."""
    hits = steps.successes("To hit", dice, quality)
    return hits.then(lambda count: steps.successes("To block", count, block).then(lambda blocked: count - blocked))


@steps.ruleset("regiments", game="regiments", author="melee-notebooks, after One Page Rules")
def exchange(bout):
    """The active unit rolls for each model that it has left. Then the other strikes back with its survivors."""

    def strike(side):
        me, enemy = bout[side], bout[side.other]
        bonus = bout.options.charge_bonus if bout.charging(side) else 0
        block = min(enemy.defence + me.AP, 6)
        models_left = steps.look(side, lambda now: (now.health + me.tough - 1) // me.tough)
        wounds = models_left.then(lambda models: unblocked(models * me.A + bonus, me.quality, block))
        harm = wounds.then(lambda count: steps.damage(bout, side.other, count))
        return steps.if_standing(side, steps.in_order(steps.acts(side), steps.say(side, "strikes"), harm))

    return steps.in_order(strike(bout.active), strike(bout.passive))
