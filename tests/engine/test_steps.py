"""Random toy rules, made of every kind of fight step, against a brute force that walks each branch."""

from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
import pytest
from pytest import approx

from melee.engine import (
    ATTACKER,
    DEFENDER,
    SIDES,
    Fight,
    acts,
    chance,
    change,
    choose,
    die,
    effect,
    if_standing,
    in_order,
    look,
    race,
    while_standing,
)
from melee.engine.exact.solver import Solver
from melee.engine.sampler import Sampler

START = (3, 2)
BEST = ("best", "best")


class Health(NamedTuple):
    left: int

    @property
    def down(self):
        return not self.left


def lose(health, amount):
    return Health(max(health.left - amount, 0))


def wound(health, faces):
    return die("Damage", faces).then(lambda amount: lose(health, amount))


@effect
def flurry(target, faces):
    """Half the time, two blows."""
    two = change(target, wound, faces).before(change(target, wound, faces))
    return die("Flurry", (0, 1)).then(lambda lands: two if lands else None).before(die("Flourish", (0, 0)))


def random_rule(random, depth, dense):
    """A rule as nested tuples: its kind, a side, and what the kind needs. Only `dense` ones have effects and races."""
    side, faces = random.choice(SIDES), tuple(random.choices((0, 0, 1, 1, 2), k=3))
    if not depth:
        rolls = tuple(tuple((random.randrange(3), random.randrange(3)) for _ in range(3)) for _ in SIDES)
        return random.choice(
            [("blow", side, faces)] * 3 + ([("flurry", side, faces), ("race", side, rolls)] if dense else [])
        )
    kind = random.choice(["both", "both", "coin", "look", "choose", "choose", "if", "loop"])
    return kind, side, random_rule(random, depth - 1, dense), random_rule(random, random.randrange(depth), dense)


def as_step(rule):
    match rule:
        case ("blow", side, faces):
            return change(side, wound, faces)
        case ("flurry", side, faces):
            return flurry(side, faces)
        case ("race", _, rolls):
            lands = tuple(lambda n, side=side: change(side.other, wound, (n, n, 0)) for side in SIDES)
            return race((die("Speed", rolls[0]), die("Speed", rolls[1])), lands)
        case ("acts",):
            return acts(DEFENDER)
    kind, side, one, other = rule[0], rule[1], as_step(rule[2]), as_step(rule[3])
    return {
        "both": in_order(one, other),
        "coin": chance("Coin", {True: 0.25, False: 0.75}, dice=2).then(lambda heads: one if heads else other),
        "look": look(side, lambda health: health.left > 1).then(lambda well: one if well else other),
        "choose": choose(side, press=one, hold=other),
        "if": if_standing(side, one),
        "loop": while_standing(2, lambda left: one.before(left - 1 or None)),
    }[kind]


def lands(side, roll):
    return "blow", side.other, (roll[1], roll[1], 0)


def branches(rule, health):
    """For a rule with no choice: the dice and throws that it takes, and each (chance, health, rules to follow)."""
    match rule:
        case ("blow", side, faces):
            after = [tuple(max(health[each] - n * (each == side), 0) for each in SIDES) for n in faces]
            return 1, 1, [(1 / 3, each, ()) for each in after]
        case ("flurry", side, faces):
            return 2, 2, [(0.5, health, ()), (0.5, health, (("blow", side, faces),) * 2)]
        case ("race", _, rolls) if all(health):
            found = []
            for a, b in product(*rolls):
                mine, theirs = lands(ATTACKER, a), lands(DEFENDER, b)
                if a[0] > b[0]:
                    found.append((mine, ("if", DEFENDER, ("both", None, ("acts",), theirs), None)))
                else:
                    found.append((("acts",), theirs, mine if a[0] == b[0] else ("if", ATTACKER, mine, None)))
            return 2, 2, [(1 / 9, health, each) for each in found]
        case ("coin", _, one, other):
            return 2, 1, [(0.25, health, (one,)), (0.75, health, (other,))]
        case ("both", _, one, other):
            following = (one, other)
        case ("look", side, one, other):
            following = (one if health[side] > 1 else other,)
        case ("if", side, one, _) if health[side]:
            following = (one,)
        case ("loop", _, one, _) if all(health):
            following = (one, ("if", ATTACKER, ("if", DEFENDER, one, None), None))
        case _:
            following = ()
    return 0, 0, [(1, health, following)]


NAMES = ("edge", "attacker down", "defender down", "dice", "throws", "decisions", "no reply", "exchanges")


@cache
def expected(todo, health, later, plays, waiting=True):
    """The mean of each of NAMES. `todo` is what is left of this exchange, and `later` the exchanges to come.
    The defender is `waiting` for its first turn."""
    if not todo:
        if waiting and not health[DEFENDER]:
            return expected((), health, later, plays, False) + np.eye(8)[6]
        if later and all(health):
            return expected(later[:1], health, later[1:], plays, False) + np.eye(8)[7]
        a_down, b_down = (float(not left) for left in health)
        return np.array([b_down - a_down, a_down, b_down, 0, 0, 0, 0, 1])
    rule, rest = todo[0], todo[1:]
    if rule[0] == "choose":
        side, options = rule[1], rule[2:]
        if plays[side] in ("best", "greedy"):
            horizon = later if plays[side] == "best" else ()
            press, hold = (expected((option, *rest), health, horizon, BEST)[0] for option in options)
            holds = (press - hold if side == DEFENDER else hold - press) > 1e-12
        else:
            holds = plays[side] == "hold" or health[side] < health[side.other]
        return expected((options[int(holds)], *rest), health, later, plays, waiting) + np.eye(8)[5]
    dice, throws, found = branches(rule, health)
    own = np.array([0, 0, 0, dice, throws, 0, 0, 0])
    waiting = waiting and rule != ("acts",)
    return own + sum(p * expected((*more, *rest), after, later, plays, waiting) for p, after, more in found)


def hold_when_behind(position):
    return "hold" if position.me.left < position.enemy.left else "press"


PLAYS = [BEST, BEST, ("greedy", "best"), ("best", "hold"), (hold_when_behind, "greedy"), ("hold", hold_when_behind)]


def toy(seed, dense):
    """A fight, its length, and what the brute force expects of it."""
    random = Random(seed)
    opening, *cycle = (random_rule(random, 2, dense) for _ in range(3))
    opening = (
        "both",
        ATTACKER,
        ("both", ATTACKER, opening, ("if", DEFENDER, ("acts",), ("acts",))),
        random_rule(random, 1, dense),
    )
    plays, exchanges = PLAYS[seed % len(PLAYS)], random.randint(1, 4)
    fight = Fight(as_step(opening), lambda: [*map(as_step, cycle)], tuple(map(Health, START)), plays)
    return fight, exchanges, expected((opening,), START, tuple(cycle * 2)[: exchanges - 1], plays)


@pytest.mark.parametrize("seed", range(90))
def test_the_solver_agrees_with_the_brute_force(seed, back_end):
    fight, exchanges, wanted = toy(seed, back_end == "dense")
    solution = Solver(fight, exchanges).solve()
    wins, losses, both_down, both_standing, edge, _, _, no_reply, *_ = solution.fields[0]
    found = (edge, losses + both_down, wins + both_down, *solution.effort[0], no_reply, *solution.exchanges)
    assert dict(zip(NAMES, found, strict=True)) == approx(dict(zip(NAMES, wanted, strict=True)), abs=1e-11)
    assert wins + losses + both_down + both_standing == approx(1)


@pytest.mark.parametrize("seed", range(18))
def test_the_sampler_agrees_with_the_brute_force(seed, back_end):
    fight, exchanges, wanted = toy(seed, back_end == "dense")
    sampler, rows = Sampler(fight, exchanges, seed), []
    for _ in range(120):
        played = sampler.play()
        a, b = played.conditions
        rows.append((b.down - a.down, a.down, b.down, *played.tally, played.exchanges))
    margins = 4 * np.std(rows, axis=0) / len(rows) ** 0.5 + 0.03
    for name, found, exact, margin in zip(NAMES, np.mean(rows, axis=0), wanted, margins, strict=True):
        assert found == approx(exact, abs=margin), name
