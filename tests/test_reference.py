"""Odds from separate, plain solvers of each game's rules."""

import pytest
from support import cases, reference

import melee

GAMES = list(dict.fromkeys(melee.rulesets()["game"]))
CASES = [pytest.param(case, id=f"{case['ruleset']}-{n}") for game in GAMES for n, case in enumerate(cases(game))]


@pytest.mark.parametrize("case", CASES)
def test_reference_case(case):
    roster = reference(case["game"])
    rules = melee.ruleset(case["ruleset"], **case["options"])
    odds = melee.duel(roster[case["attacker"]], roster[case["defender"]], rules, case["exchanges"])
    assert {field: getattr(odds, field) for field in case["expect"]} == pytest.approx(case["expect"], abs=1e-9)
