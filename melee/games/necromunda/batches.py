"""`batches`: Minowar's Rule #2. The fighters take turns to roll as many dice as they have Attacks."""

from typing import Any, NamedTuple

from melee.engine import SIDES, Side, Step, first_blow, if_standing, in_order, say, while_standing
from melee.games.cells import OneOf
from melee.games.necromunda import arms
from melee.games.necromunda.attack import Attacked, attack, in_dice
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.game import ARTICLE, CHARGE_DICE, GAME, SITUATION
from melee.games.necromunda.pool import Pool, pool
from melee.games.options import Option, Values
from melee.games.ruleset import Bout, Ruleset


class Turn(NamedTuple):
    """Whose batch is next, and the dice that each has left."""

    mine: Pool
    theirs: Pool
    charge: bool = False
    """Whether this is the charger's first batch."""
    disarmed: bool = False
    entangled: bool = False
    """These two are the passive fighter's."""


def first_batch(attacks: int, options: Values) -> int:
    if options.first_batch == "plus-charge":
        return attacks + options.charge_bonus
    return max(attacks, 2) if options.first_batch == "at-least-two" else attacks


def exchange(bout: Bout[Fighter]) -> Step[None]:
    def batch(turn: Turn) -> Step[Any]:
        side = turn.mine.side
        size = first_batch(bout[side].A, bout.options) if turn.charge else bout[side].A
        dice, left = turn.mine.split(size)

        def next_turn(attacked: Attacked) -> Any:
            mine = Pool(
                side, left.ws, left.arms, left.numbers, attacked.rerolls, attacked.guard or left.guard, left.body
            )
            following = Turn(turn.theirs, mine, False, turn.disarmed, turn.entangled)
            hindered = side == bout.active and (attacked.counter_attacks or attacked.disarmed or attacked.entangled)
            if hindered:
                following = _hindered(bout, side.other, following, attacked)
            if not following.mine.numbers:
                following = following._replace(mine=mine, theirs=following.mine)
            result: Any = following if following.mine.numbers else None
            if hindered:
                result = if_standing(side.other, say(side.other, attacked.aftermath, result))
            return first_blow().before(result) if turn.charge else result

        counter_attack = side == bout.active and "Counter-attack" in bout[side.other].skills
        return attack(dice.merged(), counter_attack, more_to_come=True).then(next_turn)

    pools = [pool(bout, side) for side in SIDES]
    first = Turn(pools[bout.active], pools[bout.passive], bout.charge)
    return in_order(_has(first.mine), _has(first.theirs), while_standing(first, batch))


def _has(dice: Pool) -> Step[None]:
    return say(dice.side, lambda: f"has a pool of {in_dice(dice.size)}")


def _hindered(bout: Bout[Fighter], side: Side, turn: Turn, attacked: Attacked) -> Turn:
    """Counter-attack, Disarm and Entangle act on the dice that the passive fighter has left."""
    disarmed, entangled = turn.disarmed or attacked.disarmed, turn.entangled or attacked.entangled
    left = turn.mine.modified(-2) if entangled and not turn.entangled else turn.mine
    weapon = None if disarmed else next((weapon for weapon in bout[side].in_hand if not weapon.sidearm), None)
    joining = arms.arm(bout, side, weapon).modified(-2 * entangled)
    runs = list(zip(left.arms, left.numbers, strict=True))
    if disarmed:
        crushing = [(joining.crushing(), 1) for arm in left.arms if arm.crushes]
        runs = [*crushing, (joining, left.size - len(crushing))]
    if runs and runs[-1][0] == joining:
        runs[-1] = (joining, runs[-1][1] + attacked.counter_attacks)
    else:
        runs.append((joining, attacked.counter_attacks))
    return Turn(left.holding(runs), turn.theirs, False, disarmed, entangled)


RULESET = Ruleset(
    name="batches",
    game=GAME,
    exchange=exchange,
    title="Batches",
    summary="Rule #2. The fighters take turns to roll their dice in batches the size of their Attacks.",
    author="Minowar",
    source=f"Rule #2 of {ARTICLE}",
    evidence="the article's full text",
    colour="#117733",
    order=2,
    declared=(
        CHARGE_DICE,
        Option(
            "first_batch",
            "plus-charge",
            OneOf(("plus-charge", "at-least-two", "plain")),
            "the charger's first batch: Attacks plus the charge bonus, Attacks but at least 2, or just Attacks",
        ),
        *SITUATION,
    ),
    steps=lambda options: ["take turns in batches"] + ["the charger's first batch"] * (options.first_batch != "plain"),
    rulings=(
        "The article words the charger's first batch in two ways. We take Attacks plus the charge bonus.",
        "Paired doubles the pool on a charge, but not a batch. Parries and Step Aside are once an exchange.",
        "Counter-attack, Disarm and Entangle act on the passive fighter's remaining dice. A disarmed fighter keeps "
        "its parries.",
        "Crushing Blow picks its die from the pool as first worked out, never from dice that join it later.",
        "There is no reaction, so a Scrap Shield does nothing. Combat Chems change the size of a batch too.",
    ),
)
