"""`two-at-a-time`: the rule that `melee.invent` finds for our roster, where it is called "Batches of 2"."""

from melee import steps
from melee.games import necromunda
from melee.games.necromunda import Aftermath, Fighter, Pool, cards
from melee.steps import Bout, Side, Step

DICE_A_TURN = 2
Turn = tuple[Pool, Pool | None]
"""The dice left to the fighter whose turn it is, and to the other: None until the first turn has been rolled."""


@steps.ruleset(
    "two-at-a-time",
    game="necromunda",
    title="Two at a time",
    author="melee-notebooks",
    source="our own search of mechanics, with melee.invent. Taking turns is the idea of Minowar's Rule #2",
    evidence="computed odds alone. Nobody has playtested it",
    colour="#E8601C",
    learn=("take turns to roll two dice",),
    card=cards.two_at_a_time,
    card_traits=cards.TWO_AT_A_TIME_TRAITS,
    parts={"order": necromunda.active_first},
    leaves_out=(),
    rulings=(
        "A turn is two dice whatever a fighter's Attacks, and a charge makes it no bigger. That is how it differs from "
        "Batches.",
        "All dice of the fighter that goes second count as its reaction, whenever they are rolled. They are worked out "
        "after the first turn, and what happens to them later is as in Batches.",
        "Parries and Step Aside are once an exchange, however many turns it has.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """The fighters take turns to roll attack dice, two at a time. This rule is ours, and nobody has playtested it."""
    return necromunda.in_turn(bout, lambda first: take_turns(bout, first))


def take_turns(bout: Bout[Fighter], first: Side) -> Step[None]:
    def take(turn: Turn) -> Step[Turn | None]:
        mine, waiting = turn
        dice, left = mine.split(DICE_A_TURN)

        def next_turn(aftermath: Aftermath) -> Turn | None:
            if waiting is None:
                theirs = necromunda.reaction(bout, first.other, aftermath)
            else:
                theirs = necromunda.hinder(bout, waiting, aftermath)
            if not theirs.empty:
                return theirs, left
            return None if left.empty else (left, theirs)

        # Counter-attack, Disarm and Entangle act only on the fighter that strikes second.
        return necromunda.strike(dice, hindering=bout[first.other] if mine.side == first else None).then(next_turn)

    opening: Turn = (steps.pool(bout, first), None)
    return steps.while_standing(opening, take)
