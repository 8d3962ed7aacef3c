"""Whole fights in toy games small enough to work by hand: loops, races, stalemates and limits."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import pytest
from pytest import approx

from melee.engine import (
    ATTACKER,
    DEFENDER,
    SIDES,
    Fight,
    Hand,
    Hit,
    MeleeError,
    Move,
    Take,
    Turns,
    acts,
    chance,
    change,
    choose,
    die,
    effect,
    if_standing,
    in_order,
    limits,
    look,
    race,
    say,
    while_standing,
)
from melee.engine.exact import solver
from melee.engine.exact.solver import Solver
from melee.engine.exact.state_spaces import FIELDS, FIGURES
from melee.engine.sampler import Sampler


class Health(NamedTuple):
    left: int

    @property
    def down(self):
        return not self.left


def lose(health, amount):
    return Health(max(health.left - amount, 0))


def hit(side, amount=1):
    return change(side, lose, amount)


def coin(p):
    return chance("Coin", {True: p, False: 1 - p})


def maybe(p, yes, no=None):
    return coin(p).then(lambda heads: yes if heads else no)


pytestmark = pytest.mark.usefixtures("back_end")
WAIT = say(None, "Nothing happens")


def toy(opening, later=(), health=(1, 1), plays=("best", "best")):
    return Fight(opening, lambda: later, tuple(map(Health, health)), plays)


def solve(fight, exchanges=1):
    solution = Solver(fight, exchanges).solve()
    found = dict(zip(FIGURES, solution.fields[0], strict=True))
    return found | dict(zip(("dice", "throws", "decisions"), solution.effort[0], strict=True))


def play(fight, exchanges=1, seed=0):
    return Sampler(fight, exchanges, seed, tell=True).play()


def left(played):
    return tuple(health.left for health in played.conditions)


def test_a_loop_that_may_go_on_for_ever_is_summed_to_the_end():
    found = solve(toy(while_standing("on", lambda on: maybe(0.05, hit(DEFENDER), on))))
    assert (found["attacker_wins"], found["dice"]) == approx((1, 20), abs=1e-11, rel=0)


@pytest.mark.parametrize("run", [solve, play])
@pytest.mark.parametrize("endless", [while_standing("on", lambda on: on), die("Die", (0, 0)).until(bool)])
def test_a_rule_that_never_ends_is_refused(run, endless):
    with pytest.raises(MeleeError, match="never ends"):
        run(toy(endless))


def test_a_choice_made_if_standing_sees_the_rest_of_the_exchange():
    # A lunge puts nobody down, but lets the blow that follows do so.
    choice = if_standing(ATTACKER, choose(ATTACKER, wait=WAIT, lunge=hit(DEFENDER)))
    fight = toy(in_order(choice, hit(DEFENDER)), health=(1, 2))
    assert (solve(fight)["attacker_wins"], left(play(fight))) == (1, (1, 0))


def test_an_effect_is_remembered_for_each_side_apart():
    @effect
    def ambush(target):
        return hit(target, 2 if target == DEFENDER else 1)

    found = solve(toy(in_order(ambush(ATTACKER), ambush(DEFENDER)), health=(2, 2)))
    assert (found["attacker_wins"], found["attacker_hurt"]) == (1, 1)


@pytest.mark.parametrize(
    ("rolls", "after", "first", "no_reply"),
    [
        (((2, 5), (1, 3)), (4, 0), ATTACKER, 1),
        (((2, 1), (1, 3)), (1, 3), ATTACKER, 0),
        (((1, 3), (2, 5)), (0, 4), DEFENDER, 0),
        (((1, 3), (2, 1)), (3, 1), DEFENDER, 0),
        (((1, 5), (1, 4)), (0, 0), None, 0),
    ],
)
def test_a_race_of_scores_and_blows(rolls, after, first, no_reply):
    lands = (lambda blows: hit(DEFENDER, blows), lambda blows: hit(ATTACKER, blows))
    fight = toy(race((in_order(rolls[0]), in_order(rolls[1])), lands), health=(4, 4))
    played, found = play(fight), solve(fight)
    assert (left(played), played.lines[0].who, played.tally[-1]) == (after, first, no_reply)
    assert ("level" in played.lines[0].text) == (first is None)
    assert (found["edge"], found["no_reply"]) == ((not after[1]) - (not after[0]), no_reply)


def test_a_played_fight_counts_and_tells_what_it_takes():
    chances = chance("Sure", {True: 1}, dice=3), chance("Never", {False: 1}), chance("Named", {"up": 1})
    opening = in_order(die("Die", ("bang",)), *chances)
    fight = toy(in_order(opening, choose(ATTACKER, go_on=None), choose(DEFENDER, duck=WAIT, dive=WAIT)))
    played = play(fight)
    assert played.tally == [6, 4, 1, 0]
    assert [solve(fight)[name] for name in ("dice", "throws", "decisions", "no_reply")] == played.tally
    assert [(line.who, line.text, line.dice, line.result) for line in played.lines[:-1]] == [
        (None, "Die", (1,), "bang"),
        (None, "Sure", (), "yes"),
        (None, "Never", (), "no"),
        (None, "Named", (), "up"),
        (ATTACKER, "chooses to go on", (), ""),
        (DEFENDER, "chooses to duck", (), ""),
    ]


@pytest.mark.parametrize(("exchanges", "after"), [(1, (1, 1)), (2, (2, 2)), (3, (2, 2)), ("finish", (2, 0))])
def test_a_choice_looks_as_far_as_the_fight_goes(exchanges, after):
    # A lunge puts nobody down, but leaves the attacker to fall to the blow of the second exchange.
    opening = choose(ATTACKER, lunge=in_order(hit(ATTACKER, 2), hit(DEFENDER)), wait=WAIT)
    fight = toy(opening, [hit(ATTACKER), WAIT, hit(DEFENDER, 2)], (3, 2))
    played = play(fight, exchanges)
    assert played.lines[0].text == ("chooses to lunge" if exchanges == 1 else "chooses to wait")
    assert left(played) == after


@pytest.mark.parametrize("sees", ["me", "enemy"])
def test_a_policy_that_looks_at_one_fighter_is_asked_for_each_condition(sees):
    def policy(position):
        return "press" if getattr(position, sees).left == 1 else "hold"

    wounded = maybe(0.25, hit(ATTACKER if sees == "me" else DEFENDER))
    fight = toy(in_order(wounded, choose(ATTACKER, hold=WAIT, press=hit(DEFENDER, 2))), (), (2, 2), (policy, "best"))
    assert solve(fight)["attacker_wins"] == approx(0.25)


@pytest.mark.parametrize("delayed", [False, True])
def test_turns_count_the_choices_within_a_strike_too(delayed):
    # Each has one hit. The attacker may strike or block, and strikes. Then the defender can only strike.
    def blow(target):
        return change(target, lambda health: say(None, "aims", lose(health, 1), decision=True))

    def moves(side):
        strike = Move("strike", "", kind, None, Take(0, to_aside=True), None, None if delayed else blow(side.other))
        return strike, Move("block", "", kind, kind, Take(0), Take(0))

    kind, hand = Hit("hit", False), in_order(Hand((1,), (0,)))
    settle = tuple(lambda hand, side=side: blow(side.other) if hand.aside[0] else None for side in SIDES)
    turns = Turns((hand, hand), ((kind,),) * 2, tuple(map(moves, SIDES)), ATTACKER, settle if delayed else None)
    fight = toy(turns, health=(2, 2))
    assert (solve(fight)["decisions"], play(fight).tally[2], left(play(fight))) == (3, 3, (1, 1))


def without_a_hit(hand):
    return Hand((hand.unspent[0] - 1,)) if hand.unspent[0] else None


@pytest.mark.parametrize(
    ("mine", "theirs", "message"),
    [
        (lambda hand: hand, None, "must spend an unspent hit"),
        (without_a_hit, lambda hand: Hand((1,)), "give the enemy none"),
        (lambda hand: None, None, "a hit that no move spends"),
    ],
)
def test_moves_that_would_never_end_the_turns_are_refused(mine, theirs, message):
    kind, hand = Hit("hit", False), in_order(Hand((1,)))
    moves = (Move("strike", "", kind, None, mine, theirs),)
    with pytest.raises(MeleeError, match=message):
        solve(toy(Turns((hand, hand), ((kind,),) * 2, (moves, moves), ATTACKER), health=(2, 2)))


def test_best_play_to_the_finish_among_many_conditions():
    # A jab takes 1 with a chance of 0.55, and a swing 3 with a chance of 0.3. A miss costs the attacker 1.
    @cache
    def wins(a, b):
        if a <= 0 or b <= 0:
            return float(b <= 0)
        return max(0.55 * wins(a, b - 1) + 0.45 * wins(a - 1, b), 0.3 * wins(a, b - 3) + 0.7 * wins(a - 1, b))

    jab, swing = maybe(0.55, hit(DEFENDER), hit(ATTACKER)), maybe(0.3, hit(DEFENDER, 3), hit(ATTACKER))
    exchange = choose(ATTACKER, jab=jab, swing=swing)
    assert solve(toy(exchange, [exchange], (25, 25)), "finish")["attacker_wins"] == approx(wins(25, 25), abs=1e-9)


def blows(a=0.0, b=0.0, until=0):
    """Takes 1 from the attacker or the defender with these chances, while it has more than `until`."""

    def wear(health):
        return lose(health, health.left > until)

    hurt = change(ATTACKER, wear), change(DEFENDER, wear), None
    return chance("Blow", {0: a, 1: b, 2: 1 - a - b}).then(hurt.__getitem__)


def test_a_cycle_of_three_exchanges_keeps_its_order():
    # The defender swings first and the attacker last, each with even odds: 1/4 of wins in the 3/4 that a cycle settles.
    found = solve(toy(blows(), [blows(), blows(a=0.5), blows(b=0.5)], (1, 1)), "finish")
    assert found["attacker_wins"] == approx(1 / 3)


def test_a_stalemate_stops_where_nobody_can_get_any_worse():
    # Half the time the opening leaves the defender at 1. Later blows wear the attacker down to 1, and no further.
    fight = toy(blows(b=0.5), [blows(), blows(a=0.5, until=1)], (3, 2))
    solution = Solver(fight, "finish").solve()
    found = dict(zip(FIGURES, solution.fields[0], strict=True))
    assert (found["both_standing"], found["attacker_hurt"], found["defender_hurt"]) == approx((1, 1, 0.5))
    assert solution.exchanges == approx([1 + 2 * 2 * 2])
    assert {left(play(fight, "finish", seed)) for seed in range(10)} == {(1, 1), (1, 2)}


def test_a_fight_goes_on_while_it_can_end_though_others_are_stalemates():
    # Only a defender at 1 is ever attacked again.
    finish_off = look(DEFENDER).then(lambda health: maybe(0.5, hit(DEFENDER)) if health.left == 1 else None)
    found = solve(toy(blows(b=0.25), [finish_off], (1, 2)), "finish")
    assert (found["attacker_wins"], found["both_standing"]) == approx((0.25, 0.75))


def test_a_played_fight_is_stuck_only_in_the_exchanges_that_lead_nowhere():
    def fall(health):
        return Health(0) if health.left == 1 else health

    def recover(health):
        return Health(2) if health.left == 1 else health

    # Dazed in the opening, the defender falls before it can recover. In any other order nobody would ever be hurt.
    fight = toy(hit(DEFENDER), [change(DEFENDER, fall), change(DEFENDER, recover), change(DEFENDER, recover)], (1, 2))
    fight = replace(fight, hurt=lambda now, start: now.down)
    assert (left(play(fight, "finish")), solve(fight, "finish")["attacker_wins"]) == ((1, 0), 1)


def test_a_short_fight_explores_only_the_states_that_it_reaches(monkeypatch):
    monkeypatch.setattr(solver, "_FEW_PAIRS", 0)
    monkeypatch.setattr(limits, "STATES", 10)  # three blows reach 1 + 2 + 3 + 4 pairs
    exchange = blows(0.25, 0.25)
    assert solve(toy(exchange, [exchange], (50, 50)), 3)["defender_hurt"] == approx(1 - 0.75**3)


def test_a_played_fight_that_goes_on_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROUNDS", 5)
    assert play(toy(WAIT, [WAIT]), 5).exchanges == 5
    with pytest.raises(MeleeError, match="after 5 exchanges"):
        play(toy(WAIT, [WAIT]), 6)


def test_the_attacker_needs_two_of_the_first_three_blows():
    exchange = blows(a=0.25, b=0.5)  # it lands 2/3 of them
    assert solve(toy(exchange, [exchange], (2, 2)), "finish")["attacker_wins"] == approx(4 / 9 + 2 * 4 / 9 / 3)
    assert solve(toy(exchange, [exchange], (2, 2)), 2)["attacker_wins"] == approx(1 / 4)


@pytest.mark.parametrize("exchanges", [3, "finish"])
def test_a_fight_that_the_first_exchange_always_ends(exchanges):
    exchange = blows(a=0.25, b=0.75)
    solution = Solver(toy(exchange, [exchange]), exchanges).solve()
    assert (solution.fields[0, FIELDS.index("edge")], *solution.exchanges) == approx((0.5, 1))


def test_a_tiny_chance_is_not_lost():
    exchange = blows(a=1e-18, b=3e-18)
    assert solve(toy(exchange, [exchange]), "finish")["attacker_wins"] == approx(0.75, abs=1e-12)


def test_a_long_run_of_conditions_is_found():
    exchange = blows(0.5, 0.5)
    assert solve(toy(exchange, [exchange], (1, 100)), "finish")["attacker_wins"] == approx(0.5**100, rel=1e-9, abs=0)


def test_too_many_states_are_refused(monkeypatch):
    for limit in ("STATES", "CONDITION_PAIRS"):
        monkeypatch.setattr(limits, limit, 50)
    exchange = blows(0.5, 0.5)
    with pytest.raises(MeleeError, match="Too many"):
        solve(toy(exchange, [exchange], (20, 20)), "finish")


def test_no_reply_is_going_down_before_the_mark():
    fight = toy(in_order(maybe(0.25, hit(DEFENDER)), if_standing(DEFENDER, acts(DEFENDER)), maybe(0.5, hit(DEFENDER))))
    assert (solve(fight)["no_reply"], solve(fight)["attacker_wins"]) == approx((0.25, 0.625))
