"""What every ruleset promises. Registering one enrols it."""

import pytest
from support import FIELDS, reference

import melee
from melee.model import registry

every_ruleset = pytest.mark.parametrize("name", registry.shipped())


def pair(name):
    fighters = [each for each in reference(melee.ruleset(name).game.name).values() if each.weapons]
    return fighters[len(fighters) // 2], fighters[-1]


@every_ruleset
@pytest.mark.parametrize("exchanges", [1, "finish"])
def test_rolled_dice_agree_with_the_exact_odds(name, exchanges):
    trials = 1_500
    exact = melee.duel(*pair(name), name, exchanges)
    rolled = melee.simulate(*pair(name), name, exchanges, trials=trials, seed=1)
    assert sum(getattr(exact, field) for field in FIELDS[:4]) == pytest.approx(1, abs=1e-9)
    for field in set(FIELDS) - {"edge"}:
        p = getattr(exact, field)
        assert getattr(rolled, field) == pytest.approx(p, abs=5 * (p * (1 - p) / trials) ** 0.5 + 1e-3), field
    assert rolled.effort == pytest.approx(exact.effort, rel=0.12, abs=0.05)
    low, high = rolled.intervals["edge"]
    assert low <= rolled.edge <= high < low + 0.11


@every_ruleset
def test_a_seed_tells_the_same_fight_with_its_dice(name):
    story = melee.narrate(*pair(name), name, seed=7)
    assert repr(story) == repr(melee.narrate(*pair(name), name, seed=7))
    assert any(line.dice for line in story.lines)
    assert len({melee.narrate(*pair(name), name, seed=seed).lines for seed in range(5)}) > 1


@every_ruleset
def test_a_sweep_of_attacks_skill_and_bonus_equals_lone_duels(name):
    attacker, defender = pair(name)
    vary = {"attacker.A": [1, 2, 3], "defender.A": [1, 2], "both.WS": melee.ruleset(name).game.skills[1:3]}
    for cell in melee.sweep(attacker, defender, name, 1, vary | {"charge_bonus": [0, 2]}).to_dict("records"):
        a, b = (
            each.replace(A=cell[f"{side}.A"], WS=cell["both.WS"])
            for side, each in (("attacker", attacker), ("defender", defender))
        )
        lone = melee.duel(a, b, melee.ruleset(name, charge_bonus=cell["charge_bonus"]))
        assert [cell[field] for field in FIELDS] == pytest.approx([getattr(lone, field) for field in FIELDS], abs=1e-9)


@every_ruleset
def test_it_credits_its_author_and_says_what_it_rests_on(name):
    rules = melee.ruleset(name)
    assert all([rules.author, rules.source, rules.evidence, rules.summary, rules.rulings or rules.game.rulings])
    assert [each.colour for each in registry.rulesets_of(rules.game.name)].count(rules.colour) == 1
