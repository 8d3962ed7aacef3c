"""Odds from separate, plain solvers of each game's rules."""

import pytest
from support import REFERENCE, cases, reference

import melee

GAMES = list(dict.fromkeys(melee.rulesets()["game"]))
CASES = [pytest.param(case, id=f"{case['ruleset']}-{n}") for game in GAMES for n, case in enumerate(cases(game))]


@pytest.mark.parametrize("case", CASES)
def test_reference_case(case):
    roster = reference(case["game"])
    rules = melee.ruleset(case["ruleset"], **case["options"])
    odds = melee.duel(roster[case["attacker"]], roster[case["defender"]], rules, case["exchanges"])
    assert {field: getattr(odds, field) for field in case["expect"]} == pytest.approx(case["expect"], abs=1e-9)


@pytest.mark.parametrize("game", ["opposed-d20", "hit-pool", "highest-die", "stances"])
def test_the_example_games(game, folder):
    roster = melee.load_fighters(game, REFERENCE / "own-games" / game)
    own = [case for case in cases("own-games") if case["game"] == game]
    assert own
    for case in own:
        rules = melee.ruleset(case["ruleset"], **case["options"])
        odds = melee.duel(roster[case["attacker"]], roster[case["defender"]], rules, case["exchanges"] or "finish")
        assert {field: getattr(odds, field) for field in case["expect"]} == pytest.approx(case["expect"], abs=1e-9)
