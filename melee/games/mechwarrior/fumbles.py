"""The article's fumble tables."""

from typing import NamedTuple

from melee.engine import Step, die, say, step
from melee.games.mechwarrior.arms import Arms
from melee.games.mechwarrior.blow import Blow, Body, Wounding, land
from melee.games.mechwarrior.condition import UNHARMED, Harm


class Fumbler(NamedTuple):
    """All that matters to a fumble."""

    body: Body
    STR: int
    arms: Arms | None
    defending: bool
    outmatched: bool
    """Whether a parry would break its weapon."""
    enemy_defending: bool


def breaks(mine: Arms | None, theirs: Arms | None) -> bool:
    """Whether the enemy holds a melee weapon that is heavier or Vibro."""
    return (
        mine is not None and theirs is not None and not theirs.fired and (theirs.vibro or theirs.weight > mine.weight)
    )


@step
def fumble(fighter: Fumbler, rules: Wounding) -> Step[Harm]:
    """Gives the harm to the fighter that fumbled."""
    side, arms = fighter.body.side, fighter.arms
    if arms and arms.fired:
        return say(side, "misfires", UNHARMED)
    recovers = say(side, "recovers", UNHARMED)
    stumbles = say(side, "falls prone", Harm(falls=True)) if fighter.enemy_defending else recovers
    if arms is None:
        rows = [say(side, "strains itself", Harm(1), "1 Fatigue")] * 3 + [stumbles] * 3
    else:
        if fighter.defending:
            mishap = say(side, "breaks its weapon", Harm(loses_weapon=True)) if fighter.outmatched else recovers
        else:
            own_blow = land(Blow(arms.AP, arms.dice, fighter.STR, least_fatigue=1), fighter.body, rules)
            mishap = say(side, "hits itself").before(own_blow).then(lambda harms: harms[1])
        rows = [say(side, "drops its weapon", Harm(loses_weapon=True))] * 2 + [mishap] * 2 + [stumbles] * 2
    return die("Fumble table", range(6), None).then(rows.__getitem__)
