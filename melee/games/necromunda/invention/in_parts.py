"""The 2023 rule, taken apart, with its card. With its usual parts it gives the odds of `necromunda-2023`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from melee import steps
from melee.games import necromunda
from melee.games.necromunda import Aftermath, Fighter, Pool, cards
from melee.model.ingredient import sentence
from melee.model.ruleset import Ruleset
from melee.steps import Bout, Side, Step

# The steps on the card of an invented rule. A replaced part is told by its function's docstring.


def card(rules: Ruleset, usual: Mapping[str, Any]) -> list[str]:
    parts = dict(rules.parts)
    own = {
        name: sentence(parts[name], rules.options) or f"The part {name} is changed: see the rule's file."
        for name in usual
        if parts[name] is not usual[name]
    }
    found = [cards.count_dice(rules), own.get("cap"), f"{cards.ACTIVE} {own.get('order', 'It goes first.')}"]
    if "turn" in own:
        found.append(f"{own['turn']} Each rolls in the order of its weapons, and lands the hits before the next turn.")
        found.append(own.get("opening"))
        found.append("When one fighter has no dice left, the other goes on, turn by turn.")
    elif "opening" in own:
        found.append(f"{own['opening']} It rolls them in the order of its weapons, and lands the hits.")
        found.append("The other fighter replies with all its dice, and lands its hits.")
        found.append("The fighter that went first rolls the rest of its dice, and lands the hits.")
    else:
        found.append("That fighter rolls all its dice and lands its hits.")
        found.append("The other fighter replies with all its dice, and lands its hits.")
    found += [cards.TO_HIT, own.get("charge"), own.get("charged"), own.get("dice")]
    if "last_blow" in own:
        found.append(f"{own['last_blow']} After that, with a fighter down, no more dice are rolled.")
    else:
        found.append("Once a turn's hits have left a fighter down, no more dice are rolled.")
    return [step for step in found if step]


# The 2023 rule, taken apart. With its usual parts it gives the odds of `necromunda-2023`.


def as_any_turn(bout: Bout[Fighter], dice: Pool) -> int:
    return bout.parts.turn(bout, dice)


def all_dice(bout: Bout[Fighter], dice: Pool) -> int:
    return dice.size


def no_dice(bout: Bout[Fighter], dice: Pool, replying: bool) -> int:
    return 0


def unchanged(bout: Bout[Fighter], dice: Pool) -> Pool:
    return dice


USUAL_PARTS = {
    "order": necromunda.active_first,
    "cap": all_dice,  # how many of its dice a fighter may roll in an exchange
    "opening": as_any_turn,  # how many the first striker rolls before the first reply
    "turn": all_dice,  # how many of those that it has left a fighter rolls in any other turn
    "last_blow": no_dice,  # how many of them it rolls when it has just gone down
    "charge": unchanged,  # what a charge does to the dice that are about to be rolled, by either fighter
    "charged": unchanged,  # likewise, for being charged
    "dice": unchanged,  # likewise, in every exchange
}


class Turn(NamedTuple):
    side: Side
    """Whose turn it is."""
    first: Pool
    """The dice that the first striker has left."""
    second: Pool | None
    """Those of the other. They are worked out, as for a reaction, when the opening has been rolled."""


@steps.ruleset(
    "in-parts",
    game="necromunda",
    title="2023 rules",
    author="melee.invent",
    source="a search of mechanics, starting from the 2023 rules",
    evidence="computed odds alone. Nobody has playtested it",
    learn=(),
    parts=USUAL_PARTS,
    card=lambda rules: card(rules, USUAL_PARTS),
    card_traits={
        "Counter-attack": "The fighter that goes second gains a die for each enemy die that did not hit.",
        "Disarm": "After a hit on a natural 6 by the fighter that goes first, the other's dice are unarmed. If it has "
        "yet to roll, it counts them afresh as an unarmed fighter.",
        "Entangle": "It can't be parried. After a hit on a natural 6 by the fighter that goes first, the other's "
        "remaining dice are at −2 to hit.",
        "Scrap Shield": "The fighter that goes first has +1 to its save against all of the other's dice.",
    },
    rulings=(
        "All dice of the fighter that goes second count as its reaction, whenever they are rolled. They are worked out "
        "after the opening, and what happens to them later is as in Batches.",
        "Parries and Step Aside are once an exchange, however many turns it has.",
        "A last blow counts as a reply. Against several enemies, a cap or an opening holds against each of them.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """The active fighter makes all its attacks. If the other is still standing, it reacts with all of its own."""
    return necromunda.in_turn(bout, lambda first: take_turns(bout, first))


def take_turns(bout: Bout[Fighter], first: Side) -> Step[None]:
    parts, second = bout.parts, first.other

    def capped(dice: Pool, exempt: int = 0) -> Pool:
        most = parts.cap(bout, dice) + exempt
        return dice if most >= dice.size else dice.split(most)[0]

    def strike(dice: Pool, hindering: Fighter | None = None) -> Step[Aftermath]:
        if bout.charge:
            dice = parts.charged(bout, parts.charge(bout, dice))
        return necromunda.strike(parts.dice(bout, dice), hindering)

    def take(turn: Turn) -> Step[Turn | None]:
        if turn.side == second:
            assert turn.second is not None
            dice, left = turn.second.split(parts.turn(bout, turn.second))
            return strike(dice).then(lambda _: hand_over(Turn(first, turn.first, left), turn.first, left))
        size = parts.opening if turn.second is None else parts.turn
        dice, left = turn.first.split(size(bout, turn.first))

        def reply(aftermath: Aftermath) -> Step[Turn | None] | Turn | None:
            if turn.second is None:
                theirs = capped(necromunda.reaction(bout, second, aftermath), exempt=aftermath.counter_attacks)
            else:
                theirs = necromunda.hinder(bout, turn.second, aftermath)
            return hand_over(Turn(second, left, theirs), theirs, left)

        return strike(dice, bout[second]).then(reply)

    def hand_over(turn: Turn, its_dice: Pool, other_dice: Pool) -> Step[Turn | None] | Turn | None:
        """To the fighter that has just been struck, unless it has no dice left."""
        if its_dice.empty:
            return None if other_dice.empty else turn._replace(side=turn.side.other)
        number = parts.last_blow(bout, its_dice, turn.side == second)
        if not number:
            return turn
        blow = steps.in_order(steps.say(turn.side, "strikes as it falls"), strike(its_dice.split(number)[0]), None)
        return steps.look(turn.side, lambda now: now.down).then(lambda down: blow if down else turn)

    return steps.while_standing(Turn(first, capped(steps.pool(bout, first)), None), take)
