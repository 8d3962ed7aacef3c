"""`necromunda-2023`: the active fighter makes all its attacks, and a survivor reacts."""

from typing import Any

from melee.engine import Step
from melee.games.necromunda.attack import strike_and_react
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.game import CHARGE_DICE, GAME, SITUATION
from melee.games.ruleset import Bout, Ruleset


def exchange(bout: Bout[Fighter]) -> Step[Any]:
    return strike_and_react(bout, bout.active)


RULESET = Ruleset(
    name="necromunda-2023",
    game=GAME,
    exchange=exchange,
    title="2023 rules",
    summary="The active fighter makes all its attacks. If the other is still standing, it reacts with all of its own.",
    author="Games Workshop",
    source="fan transcriptions of the 2023 rulebook",
    evidence="transcription",
    colour="#332288",
    order=0,
    declared=(CHARGE_DICE, *SITUATION),
    rulings=("Counter-attack, Disarm and Entangle change the reaction and nothing else.",),
)
