"""A whole game in one file. Its fighters are in highest_die.csv."""

from math import ceil

from melee import steps
from melee.steps import ATTACKER, DEFENDER


@steps.game("highest-die", skill="Fight")
class Fighter:
    """Simplified after Games Workshop's Middle-earth game, from memory. It is not the published game."""

    Fight: int = steps.number(1, 10)
    S: int = steps.number(1, 10)
    D: int = steps.number(1, 10)
    A: int = steps.number(1, 10)
    W: int = steps.health(1, 20)


@steps.ruleset("highest-die", game="highest-die", title="Highest die", author="melee-notebooks, after Middle-earth")
def exchange(bout):
    """Both roll their Attacks, and the highest single die wins. Only the winner rolls to wound."""

    def duel_roll(side):
        dice = bout[side].A + (bout.options.charge_bonus if bout.charging(side) else 0)
        return steps.in_order(steps.say(side, "rolls for the duel"), steps.highest("Duel roll", dice))

    def winner(best):
        attacker, defender = ((best[side], bout[side].Fight) for side in (ATTACKER, DEFENDER))
        if attacker == defender:
            return steps.die("Roll-off", [ATTACKER, DEFENDER], lambda side: side.name.lower())
        return ATTACKER if attacker > defender else DEFENDER

    def strike(side):
        need = min(max(4 + ceil((bout[side.other].D - bout[side].S) / 2), 3), 6)
        wounds = steps.successes("To wound", bout[side].A, need)
        return steps.in_order(steps.say(side, "wins"), wounds.then(lambda n: steps.damage(bout, side.other, n)))

    return steps.opposed(duel_roll(ATTACKER), duel_roll(DEFENDER)).then(winner).then(strike)
