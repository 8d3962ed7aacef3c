"""`necromunda-2023`: the active fighter makes all its attacks, and a survivor reacts."""

from melee import steps
from melee.games import necromunda
from melee.games.necromunda import Fighter, cards
from melee.steps import Bout, Step


@steps.ruleset(
    "necromunda-2023",
    game="necromunda",
    title="2023 rules",
    author="Games Workshop",
    source="fan transcriptions of the 2023 rulebook",
    evidence="transcription",
    colour="#332288",
    learn=(),
    card=cards.edition_2023,
    card_traits=cards.ON_THE_REACTION,
    parts={"order": necromunda.active_first},
    crowd=necromunda.all_at_once,
    rulings=("Counter-attack, Disarm and Entangle change the reaction and nothing else.",),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """The active fighter makes all its attacks. If the other is still standing, it reacts with all of its own."""
    return necromunda.in_turn(bout, lambda first: steps.strike_and_react(bout, first))
