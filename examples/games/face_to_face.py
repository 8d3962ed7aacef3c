"""A game whose roll has too many ways to fall, so icepool works it out. Its fighters are in face_to_face.csv."""

import icepool

from melee import steps
from melee.steps import ATTACKER, DEFENDER

CRITICAL = 21  # it ranks above every face


@steps.game("face-to-face", attacks="B", skill="skill", charted={"WS": range(8, 19, 2)}, baseline="face-to-face")
class Fighter:
    """Simplified after Corvus Belli's Infinity, from memory. It is not the published game."""

    skill: int = steps.number(1, 20)
    B: int = steps.number(1, 6)
    damage: int = steps.number(1, 20)
    armour: int = steps.number(0, 12)
    W: int = steps.health(1, 10)


@icepool.multiset_function
def blows(attacker, defender):
    """For each side, its successes that rank above all of the enemy's. A critical counts twice."""
    standing = attacker.versus_all(">", defender), defender.versus_all(">", attacker)
    return tuple((dice + dice.keep_outcomes([CRITICAL])).drop_outcomes([0]).size() for dice in standing)


@steps.step
def face_to_face(*rolls):
    """Given each side's number of dice and skill. As a step, it is worked out once for each set of those."""
    pools = [icepool.Die([*range(1, skill), CRITICAL] + [0] * (20 - skill)).pool(dice) for dice, skill in rolls]
    return steps.chance("Face to face", blows(*pools), dice=sum(dice for dice, _ in rolls))


@steps.ruleset("face-to-face", game="face-to-face", title="Face to face", author="melee-notebooks, after Infinity")
def exchange(bout):
    """Both roll their D20s at once. Each success that ranks above all of the enemy's may take a Wound."""

    def roll(side):
        return bout[side].B + (bout.options.charge_bonus if bout.charging(side) else 0), bout[side].skill

    def land(side, number):
        saved = steps.successes("To save", number, bout[side].damage - bout[side.other].armour + 1, sides=20)
        return saved.then(lambda count: steps.damage(bout, side.other, number - count)) if number else None

    rolled = steps.in_order(steps.acts(DEFENDER), face_to_face(roll(ATTACKER), roll(DEFENDER)))
    return rolled.then(lambda won: steps.in_order(land(ATTACKER, won[0]), land(DEFENDER, won[1])))
