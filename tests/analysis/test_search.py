"""The rule search, against scoring every combination in full."""

from itertools import product

import pytest
from support import few

import melee
from melee.design.guidelines import read_thresholds, shortfalls
from melee.design.measures import Scorer
from melee.design.search import variants
from melee.model import registry
from melee.rosters.roster import Roster

ROSTER = few()[:3]


def test_the_front_is_that_of_a_full_scoring():
    every = [melee.ruleset("opposed", charge_bonus=bonus) for bonus in range(4)]
    batches = product(range(4), ["plus-charge", "at-least-two", "plain"])
    every += [melee.ruleset("batches", charge_bonus=bonus, first_batch=first) for bonus, first in batches]
    scored = {
        rules: [
            round(x, 9)
            for x in shortfalls(melee.scorecard(roster=ROSTER, rulesets=rules).iloc[0], read_thresholds()).values()
        ]
        for rules in every
    }

    def beaten(own):
        return any(other != own and all(x <= y for x, y in zip(other, own, strict=True)) for other in scored.values())

    front = melee.search(roster=ROSTER, rulesets=["batches", "opposed"])
    assert set(front["rule"]) == {rules for rules, own in scored.items() if not beaten(own)}
    assert 0 < len(front) < front.attrs["searched"] == 16
    assert front.filter(like="shortfall").sum(axis=1).round(9).is_monotonic_increasing


def test_with_easy_thresholds_the_smallest_change_is_none():
    easy = {"chance_charging": 0, "chance_charged": 0, "no_reply": 1, "charge_edge": [0, 1]}
    best = melee.search(roster=ROSTER, rulesets=["batches", "necromunda-2023"], thresholds=easy).iloc[0]
    assert (best["ruleset"], best["options"], best["guidelines_met"]) == ("necromunda-2023", "", 4)


@pytest.mark.parametrize("bonus", [1, 2])
def test_an_option_that_is_set_stays_even_at_its_default(bonus):
    assert {each.options.charge_bonus for each in variants([melee.ruleset("batches", charge_bonus=bonus)])} == {bonus}


@pytest.mark.parametrize("name", registry.shipped())
def test_variants_share_a_fight_only_where_it_is_the_same(name):
    fighters = list(melee.load_fighters(melee.ruleset(name).game.name).values())
    scorer, every = Scorer(Roster(fighters)), variants([melee.ruleset(name)])
    for rules, pair in product(
        every[:: len(every) // 13 + 1], [(fighters[0], fighters[-1]), (fighters[3], fighters[2])]
    ):
        assert scorer.fight(rules, pair)["edge"] == pytest.approx(melee.duel(*pair, rules).edge, abs=1e-12)
