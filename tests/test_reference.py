"""Odds from separate, plain solvers of each game's rules."""

import pytest
from support import REFERENCE, cases, reference

import melee

GAMES = list(dict.fromkeys(melee.rulesets()["game"]))
OF_EXAMPLES = cases("own-games") + cases("any-game")
CASES = [
    pytest.param(case, id=f"{case['ruleset']}-{n}")
    for game in GAMES
    for n, case in enumerate(cases(game) + [case for case in OF_EXAMPLES if case["game"] == game])
]


def check(case, roster):
    def fighter(side, name):
        return roster[name].replace(**case.get(f"{side}_set", {}))

    rules = melee.ruleset(case["ruleset"], **case["options"])
    if "attackers" in case:
        sides = [[fighter(side, name) for name in case[f"{side}s"]] for side in ("attacker", "defender")]
        odds = melee.brawl(*sides, rules, case["rounds"] or "finish", queue=case["queue"])
    else:
        pair = [fighter(side, case[side]) for side in ("attacker", "defender")]
        if "distance" in case:
            odds = melee.charge(*pair, rules, case["distance"])
        else:
            odds = melee.duel(*pair, rules, case["exchanges"] or "finish")
    assert {field: getattr(odds, field) for field in case["expect"]} == pytest.approx(case["expect"], abs=1e-9), case


@pytest.mark.parametrize("case", CASES)
def test_reference_case(case):
    check(case, reference(case["game"]))


@pytest.mark.parametrize("game", sorted({case["game"] for case in OF_EXAMPLES} - set(GAMES)))
def test_the_example_games(game, folder):
    roster = melee.load_fighters(game, REFERENCE / "own-games" / game)
    for case in OF_EXAMPLES:
        if case["game"] == game:
            check(case, roster)
