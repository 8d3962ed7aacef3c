"""`batches`: Minowar's Rule #2. The fighters take turns to roll as many dice as they have Attacks."""

from typing import NamedTuple

from melee import steps
from melee.games import necromunda
from melee.games.necromunda import ARTICLE, Aftermath, Fighter, Pool, cards
from melee.steps import ATTACKER, Bout, Side, Step, Values


class Turn(NamedTuple):
    """The dice that each has left, beginning with the side whose batch is next."""

    mine: Pool
    theirs: Pool
    charging: bool
    """Whether the charger's first batch is still to come."""


def to_learn(options: Values) -> list[str]:
    if options.first_batch == "plain":
        return ["take turns in batches"]
    return ["take turns in batches", "the charger's first batch"]


def batch_size(bout: Bout[Fighter], side: Side, charging: bool) -> int:
    attacks = bout[side].A
    if not charging or bout.options.first_batch == "plain":
        return attacks
    if bout.options.first_batch == "at-least-two":
        return max(attacks, 2)
    return attacks + bout.options.charge_bonus


@steps.ruleset(
    "batches",
    game="necromunda",
    title="Batches",
    author="Minowar",
    source=f"Rule #2 of {ARTICLE}",
    evidence="the article's full text",
    colour="#117733",
    learn=to_learn,
    card=cards.batches,
    card_traits=cards.BATCHES_TRAITS,
    options={
        "first_batch": steps.option(
            ["plus-charge", "at-least-two", "plain"],
            "the charger's first batch: Attacks plus the charge bonus, Attacks but at least 2, or just Attacks",
        ),
    },
    parts={"order": necromunda.active_first, "batch_size": batch_size},
    leaves_out=(),
    rulings=(
        "The article words the charger's first batch in two ways. We take Attacks plus the charge bonus.",
        "Paired doubles the pool on a charge, but not a batch. Parries and Step Aside are once an exchange.",
        "Counter-attack, Disarm and Entangle act on the passive fighter's remaining dice. A disarmed fighter keeps "
        "its parries.",
        "Crushing Blow picks its die from the pool as first worked out, never from dice that join it later.",
        "There is no reaction, so a Scrap Shield does nothing. Combat Chems change the size of a batch too.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Rule #2. The fighters take turns to roll their dice in batches the size of their Attacks."""
    return necromunda.in_turn(bout, lambda first: in_batches(bout, first))


def in_batches(bout: Bout[Fighter], first: Side) -> Step[None]:
    def batch(turn: Turn) -> Step[Turn | None]:
        side = turn.mine.side
        dice, left = turn.mine.split(bout.parts.batch_size(bout, side, turn.charging and side == ATTACKER))
        still_charging = turn.charging and side != ATTACKER

        def next_turn(aftermath: Aftermath) -> Turn | None:
            theirs = necromunda.hinder(bout, turn.theirs, aftermath)
            if not theirs.empty:
                return Turn(theirs, left, still_charging)
            return None if left.empty else Turn(left, theirs, still_charging)

        # Counter-attack, Disarm and Entangle act only on the fighter that strikes second.
        return necromunda.strike(dice, hindering=bout[side.other] if side == first else None).then(next_turn)

    def has(dice: Pool) -> Step[None]:
        return steps.say(dice.side, lambda: f"has a pool of {dice}")

    mine, theirs = steps.pool(bout, first), steps.pool(bout, first.other)
    return steps.in_order(has(mine), has(theirs), steps.while_standing(Turn(mine, theirs, bout.charge), batch))
