"""`kill-team-port`: Kill Team's fight on Necromunda's fighters. Each strike lands as it is made."""

from typing import Any

from melee.engine import ATTACKER, Step
from melee.games.necromunda import strike_or_block as duel
from melee.games.necromunda.arms import from_behind
from melee.games.necromunda.attack import strike_and_react
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.game import ARTICLE, CHARGE_DICE, GAME, SITUATION
from melee.games.options import play_options
from melee.games.ruleset import Bout, Ruleset


def exchange(bout: Bout[Fighter]) -> Step[Any]:
    if from_behind(bout):
        return strike_and_react(bout, ATTACKER)
    return duel.strike_or_block(duel.pools(bout), bout.active, delayed=False)


RULESET = Ruleset(
    name="kill-team-port",
    game=GAME,
    exchange=exchange,
    title="Kill Team port",
    summary="Both roll at once, then take turns to strike or block with each hit. A strike lands at once.",
    author="the Necromunda community, after Games Workshop's Kill Team",
    source=f"the suggestion to port Kill Team, as reported in {ARTICLE}",
    evidence="our adaptation",
    colour="#88CCEE",
    order=5,
    declared=(CHARGE_DICE, *play_options(), duel.EMPTY_HANDS, duel.PISTOL_ACCURACY, duel.IMPROBABLE, *SITUATION),
    steps=("roll together", "criticals", "strike or block"),
    rulings=(
        "A natural 6 is a critical: it blocks any hit, and rolls to wound as usual. Blocks cancel unspent hits only.",
        "Best play assumes an enemy that also plays its best. Of equally good moves it strikes before it blocks.",
        "Step Aside, Counter-attack, Disarm, Entangle's −2 and a Scrap Shield do nothing. There is no Versatile rule.",
        "A fighter charged from behind gets no duel: that exchange follows the 2023 rules.",
    ),
)
