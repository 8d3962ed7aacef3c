"""Finding the choice of strike or block in a fight, and what its first and last moves are worth."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np

from melee.ask import fights
from melee.engine import ATTACKER, SIDES, Exchanges, Fight, Hand, MeleeError, Move, Side, Step, Turns, chance, limits
from melee.engine.choices.minimax import Minimax
from melee.engine.choices.policies import Holding, holding
from melee.engine.errors import about, either
from melee.engine.exact.fold import DECISIONS, chances
from melee.engine.exact.matrices import Array
from melee.engine.exact.solver import Solver
from melee.engine.exact.state_spaces import DenseSpace
from melee.model import registry
from melee.model.cells import Whole
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset

_STRIKING = ("strike", "strike")


class NotJustTurns(MeleeError):
    """An exchange in which more happens than the striking and blocking."""


class Weighed(NamedTuple):
    """A move, as the side that makes it sees it."""

    mine: Holding
    theirs: Holding
    chance: float
    """Of these hits. Where a roll sets the number of dice, with the most dice."""
    move: Move
    edge: float
    """Its own, with best play after the move."""


def offers(rules: Ruleset, fighter: Fighter) -> bool:
    """Whether players take turns to strike or block. A designer's own rule is tried on a fighter and its twin."""
    if not (rules.has("play") and "block" in rules.option("play").cell.choices):
        return False
    if not rules.house:
        return True
    with fights.running(rules, fighter):
        fight = fights.set_up(rules, fighter, fighter)
        return bool(in_opening(fight) or in_opening(_from_exchange(fight, 1)))


def check(rules: Ruleset, fighter: Fighter) -> None:
    if not offers(rules, fighter):
        names = either(each.name for each in registry.shipped().values() if offers(each, fighter))
        raise MeleeError(
            f"{rules.name} has no choice of strike or block to weigh. Use {names}, or a rule of your own made from one."
        )


def in_hand(
    rules: Ruleset, attacker: Fighter, defender: Fighter, earlier_exchanges: int = 0
) -> tuple[Fight, list[Turns]]:
    """The fight from the exchange in hand on, and that exchange's striking and blocking."""
    check(rules, attacker)
    with about("earlier_exchanges"):
        earlier = Whole(0, limits.EXCHANGES).read(earlier_exchanges)
    with fights.running(rules, attacker, defender):
        fight = _from_exchange(fights.set_up(rules, attacker, defender), earlier)
        offered = in_opening(fight)
    if not offered:
        raise MeleeError(
            f"Under {rules.label} nobody chooses to strike or block in this exchange, as after a charge from "
            "behind or into a Versatile weapon. For the next exchange, add 1 to earlier_exchanges."
        )
    return fight, offered


def _from_exchange(fight: Fight, earlier: int) -> Fight:
    """The fight without its first exchanges."""
    if not earlier:
        return fight
    assert fight.numbered
    once, repeating = fight.numbered(limits.EXCHANGES)
    past_once = max(earlier - len(once), 0)
    return dataclasses.replace(
        fight,
        opening=_rotated(repeating, past_once)[-1] if past_once else once[earlier - 1],
        later=lambda: _rotated(fight.later(), earlier),
        numbered=lambda _: (once[earlier:], _rotated(repeating, past_once)),
    )


def _rotated(cycle: Sequence[Step[Any]], places: int) -> list[Step[Any]]:
    start = places % len(cycle)
    return [*cycle[start:], *cycle[:start]]


def in_opening(fight: Fight) -> list[Turns]:
    """The striking and blocking of the first exchange, if any. Where a roll sets the dice, the most dice come first."""
    found: list[Turns] = []

    def note(turns: Turns) -> Turns:
        found.append(turns)
        return dataclasses.replace(turns, hands=tuple(min(chances(hand)) for hand in turns.hands))

    Solver(dataclasses.replace(fight, plays=_STRIKING), 1, effort=False, rewrite=note).solve()
    return sorted(found, key=lambda turns: -sum(max(sum(h.unspent) for h in chances(roll)) for roll in turns.hands))


def check_nothing_else(rules: Ruleset, fight: Fight, offered: Sequence[Turns]) -> None:
    """Moves are weighed as if the turns were the whole exchange. Refuse a designer's own rule where they are not."""
    if rules.house and (rules.states or not _is_whole_exchange(fight, offered)):
        raise NotJustTurns(
            "This rule does more in an exchange than roll and take turns to strike or block, so the hits and Wounds "
            "alone don't settle the best move. melee.duel still plays it at its best."
        )


def _is_whole_exchange(fight: Fight, offered: Sequence[Turns]) -> bool:
    """Whether, given the same rolls, the exchange ends just as its turns alone do, and asks no other decision."""
    turns = offered[0]
    if any(each.hits != turns.hits for each in offered):
        return False

    def same_rolls(other: Turns) -> Turns:
        return dataclasses.replace(other, hands=turns.hands, first=turns.first)

    whole, alone = (_results(each, same_rolls) for each in (fight, dataclasses.replace(fight, opening=turns)))
    return all(abs(whole[key] - alone[key]) < 1e-10 for key in whole.keys() | alone.keys())


def _results(fight: Fight, rewrite: Callable[[Turns], Turns]) -> dict[object, float]:
    """The decisions in one exchange, and the chance of each way that it can end. All ways to be down are one."""
    solver = Solver(dataclasses.replace(fight, plays=_STRIKING), 1, rewrite=rewrite)
    solution = solver.solve()
    found: dict[object, float] = defaultdict(float)
    found["decisions"] = solution.effort[0, DECISIONS]
    for pair, share in zip(solver.space.states, solution.ends[0], strict=True):
        found[tuple("down" if each.down else each for each in pair)] += share
    return found


def first_moves(
    attacker: Fighter, defender: Fighter, rules: Ruleset, exchanges: Exchanges
) -> tuple[Side, list[Weighed]]:
    """The side that moves first in the charge, and each move that it can open with after each roll."""
    fight = fights.set_up(rules, attacker, defender)
    offered = in_opening(fight)
    if not offered:
        return ATTACKER, []
    check_nothing_else(rules, fight, offered)
    return offered[0].first, _weigh(fight, offered[0], exchanges)


def last_moves(
    attacker: Fighter, defender: Fighter, rules: Ruleset, exchanges: Exchanges, side: Side, most: int
) -> list[Weighed]:
    """Where strikes are set aside: each use of the first exchange's very last hit, a normal one that `side` holds.

    Up to `most` strikes stand on each side. The chances are in proportion to those of rolling at least such hits.
    """
    fight = fights.set_up(rules, attacker, defender)
    offered = in_opening(fight)
    if not (offered and offered[0].settle):
        return []
    turns, hands = offered[0], []
    for owner in SIDES:
        kinds, rolls = turns.hits[owner], chances(turns.hands[owner])
        places = range(len(kinds))
        last = [(place,) for place in places if not kinds[place].critical] if owner == side else [()]
        struck = (each for size in range(most + 1) for each in combinations_with_replacement(places, size))
        held = (Hand(*(tuple(map(part.count, places)) for part in parts)) for parts in product(last, struck))
        weights = {hand: sum(p for roll, p in rolls.items() if _can_follow(roll, hand)) for hand in held}
        total = sum(weights.values())
        if not total:
            return []
        hands.append(chance("Hits", {hand: weight / total for hand, weight in weights.items()}))
    return _weigh(fight, dataclasses.replace(turns, hands=(hands[0], hands[1]), first=side), exchanges)


def _can_follow(roll: Hand, hand: Hand) -> bool:
    """Whether a roll has all the hits of a hand, whose `aside` counts strikes."""
    return all(had >= unspent + struck for had, unspent, struck in zip(roll.unspent, *hand, strict=True))


def _weigh(fight: Fight, turns: Turns, exchanges: Exchanges) -> list[Weighed]:
    solver, side = Solver(fight, exchanges, effort=False), turns.first

    def weigh() -> tuple[Minimax, Array]:
        assert isinstance(solver.space, DenseSpace)
        a, b = listed = solver.space.listed
        minimax = Minimax(dataclasses.replace(turns, prune=False), listed, ("best", "best"))
        return minimax, minimax.first_moves(solver.space.start, solver.future(1).reshape(a.size, b.size))

    minimax, edges = solver.with_all_states(weigh)
    weights = minimax.weights.reshape(edges.shape[1:])
    held = [[holding(turns, each, hand) for hand in minimax.openings[each]] for each in SIDES]
    found = []
    for move, *at in np.argwhere(~np.isnan(edges)).tolist():
        mine, theirs, edge = held[side][at[side]], held[side.other][at[side.other]], edges[move, *at]
        found.append(Weighed(mine, theirs, weights[*at], turns.moves[side][move], -edge if side else edge))
    return found
