"""Fights `in_stages`, on toy games small enough to work by hand."""

from typing import NamedTuple

import pytest
from pytest import approx

from melee.engine import Fight, MeleeError, chance, in_stages, limits, say
from melee.engine.exact.solver import FIELDS, Solver
from melee.engine.language.stages import Stage


class Health(NamedTuple):
    left: int

    @property
    def down(self):
        return self.left <= 0


def lose(health, amount):
    return Health(health.left - amount)


def trade(attacker_hits, defender_hits):
    """At most one of the two is hit."""
    blows = {(0, 1): attacker_hits, (1, 0): defender_hits, (0, 0): 1 - attacker_hits - defender_hits}
    return Stage((lambda _: None,) * 2, lambda *_: chance("Blow", blows), (lose, lose))


def solve(opening, later, health, exchanges="finish"):
    fight = Fight(opening, lambda: later, (Health(health[0]), Health(health[1])), None)
    solution = Solver(fight, exchanges).solve()
    return dict(zip(FIELDS, solution.fields[0], strict=True)) | {"exchanges": solution.exchanges[0]}


@pytest.mark.parametrize("wrap", [lambda stage: stage, lambda stage: lambda pair: stage(pair)])
def test_a_stage_and_a_plain_function_agree_with_the_hand(wrap):
    # The attacker lands 2/3 of the blows, and needs two of the first three.
    exchange = in_stages(wrap(trade(0.5, 0.25)))
    assert solve(exchange, [exchange], (2, 2))["attacker_wins"] == approx(4 / 9 + 2 * 4 / 9 / 3)
    assert solve(exchange, [exchange], (2, 2), 2)["attacker_wins"] == approx(1 / 4)


def test_exchanges_that_alternate():
    mine, theirs = in_stages(trade(0.5, 0)), in_stages(trade(0, 0.5))
    found = solve(mine, [theirs, mine], (1, 1))
    assert (found["attacker_wins"], found["exchanges"]) == approx((2 / 3, 2))


@pytest.mark.parametrize("exchanges", [3, "finish"])
def test_a_fight_that_the_first_exchange_always_ends(exchanges):
    exchange = in_stages(trade(0.75, 0.25))
    found = solve(exchange, [exchange], (1, 1), exchanges)
    assert (found["edge"], found["exchanges"]) == approx((0.5, 1))


def test_a_tiny_chance_is_not_lost():
    exchange = in_stages(trade(3e-18, 1e-18))
    assert solve(exchange, [exchange], (1, 1))["attacker_wins"] == approx(0.75, abs=1e-12)


def test_many_conditions_grow_the_tables():
    exchange = in_stages(trade(0.5, 0.5))
    assert solve(exchange, [exchange], (1, 100))["attacker_wins"] == approx(0.5**100, rel=1e-9, abs=0)


def test_too_many_states_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "STATES", 50)
    exchange = in_stages(trade(0.5, 0.5))
    with pytest.raises(MeleeError, match="Too many states"):
        solve(exchange, [exchange], (20, 20))


def test_an_exchange_that_is_not_in_stages_is_refused():
    with pytest.raises(MeleeError, match="in_stages"):
        solve(say(None, "Nothing happens"), [], (1, 1), 1)
