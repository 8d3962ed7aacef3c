"""A whole game in one file, with a secret choice and a state. Its fighters are in stances.csv."""

from melee import steps
from melee.steps import SIDES

BEATS = {"press": "feint", "feint": "guard", "guard": "press"}


@steps.game("stances", skill="skill", charge_bonus=1)
class Fighter:
    """An invented game. Each side plays the mix of stances that is best for the whole fight."""

    skill: int = steps.roll_needed()
    W: int = steps.health(1, 10)


@steps.ruleset("stances", game="stances", author="melee-notebooks", states={"staggered": False})
def exchange(bout):
    """Both secretly pick press, guard or feint. The winner alone rolls to hit, at +2."""

    def allowed(side):
        return steps.look(side, lambda now: ("press", "feint") if now.staggered else ("press", "guard", "feint"))

    def blow(side, picks):
        mine, theirs = picks[side], picks[side.other]
        if BEATS[theirs] == mine or mine == theirs == "guard":
            return None
        bonus = (0 if mine == theirs else 2) + (bout.options.charge_bonus if bout.charging(side) else 0)
        hit = steps.in_order(
            steps.damage(bout, side.other, 2 if mine == "press" else 1),
            steps.become(side.other, staggered=mine == "feint"),
        )
        to_hit = steps.passes("To hit", min(max(bout[side].skill - bonus, 2), 6), yes="hits", no="misses")
        return steps.in_order(steps.say(side, "strikes"), to_hit.then(lambda hits: hit if hits else None))

    def fight(picks):
        recover = [steps.become(side, staggered=False) for side in SIDES]
        return steps.in_order(*recover, *(blow(side, picks) for side in SIDES))

    return steps.together(*map(allowed, SIDES)).then(lambda both: steps.secret_choice(*both)).then(fight)
