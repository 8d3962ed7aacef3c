"""A whole game in one file. Its fighters are in hit_pool.csv."""

from melee import steps


@steps.game("hit-pool")
class Fighter:
    """Simplified after Games Workshop's Warcry, from memory. It is not the published game."""

    A: int = steps.number(1, 10)
    S: int = steps.number(1, 10)
    T: int = steps.number(1, 10)
    W: int = steps.health(1, 60)
    normal: int = steps.number(0, 10)
    critical: int = steps.number(0, 20)


@steps.ruleset("hit-pool", game="hit-pool", title="Hit pool", author="melee-notebooks, after Warcry")
def exchange(bout):
    """The active fighter rolls its Attacks twice, or once if it charged. There is no reaction."""
    me, enemy = bout[bout.active], bout[bout.passive]
    need = 3 if me.S > enemy.T else 4 if me.S == enemy.T else 5

    def wound(hits):
        criticals, normals = hits
        return steps.damage(bout, bout.passive, criticals * me.critical + normals * me.normal)

    def attack(dice):
        rolled = steps.successes("To hit", dice, need, critical=6)
        return steps.in_order(steps.say(bout.active, "attacks"), rolled.then(wound))

    if bout.charge:
        return attack(me.A + bout.options.charge_bonus)
    return steps.in_order(attack(me.A), attack(me.A))
