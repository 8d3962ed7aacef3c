"""Finding the choice of strike or block in a fight, and what its first and last moves are worth."""

import dataclasses
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from melee.analysis import fights
from melee.engine import SIDES, Exchanges, Fight, Hand, MeleeError, Move, Side, Turns, chance
from melee.engine.choices.minimax import Minimax
from melee.engine.choices.policies import Holding
from melee.engine.errors import either
from melee.engine.exact.fold import chances
from melee.engine.exact.matrices import Array
from melee.engine.exact.solver import Solver
from melee.engine.exact.state_spaces import DenseSpace
from melee.games import registry
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset


class Weighed(NamedTuple):
    """A move, as the side that makes it sees it."""

    mine: Holding
    theirs: Holding
    chance: float
    """Of these hits. Where a roll sets the number of dice, with the most dice."""
    move: Move
    edge: float
    """Its own, with best play after the move."""


def offers(rules: Ruleset) -> bool:
    """Whether players choose to strike or block. A house rule may do anything before and after, so it never counts."""
    return not rules.house and rules.has("play") and "block" in rules.option("play").cell.choices


def check(rules: Ruleset) -> None:
    if not offers(rules):
        names = either(each.name for each in registry.shipped().values() if offers(each))
        raise MeleeError(f"{rules.name} has no choice of strike or block to weigh. Use {names}.")


def in_opening(fight: Fight) -> list[Turns]:
    """The striking and blocking of the first exchange, if any. Where a roll sets the dice, the most dice come first."""
    found: list[Turns] = []

    def note(turns: Turns) -> Turns:
        found.append(turns)
        return dataclasses.replace(turns, hands=tuple(min(chances(hand)) for hand in turns.hands))

    Solver(dataclasses.replace(fight, plays=("strike", "strike")), 1, effort=False, rewrite=note).solve()
    return sorted(found, key=lambda turns: -sum(max(sum(h.unspent) for h in chances(roll)) for roll in turns.hands))


def first_moves(attacker: Fighter, defender: Fighter, rules: Ruleset, exchanges: Exchanges) -> list[Weighed]:
    """Each move that the attacker can open the fight with, after each roll."""
    fight = fights.set_up(rules, attacker, defender)
    offered = in_opening(fight)
    return _weigh(fight, offered[0], exchanges) if offered else []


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
        return minimax, minimax.first_moves(solver.space.start, solver.future(1).reshape(1, a.size, b.size))

    minimax, edges = solver.with_all_states(weigh)
    weights = minimax.weights.reshape(edges.shape[1:])
    held = [[Holding(turns.hits[each], hand, bool(turns.settle)) for hand in minimax.openings[each]] for each in SIDES]
    found = []
    for move, *at in np.argwhere(~np.isnan(edges)).tolist():
        mine, theirs, edge = held[side][at[side]], held[side.other][at[side.other]], edges[move, *at]
        found.append(Weighed(mine, theirs, weights[*at], turns.moves[side][move], -edge if side else edge))
    return found
