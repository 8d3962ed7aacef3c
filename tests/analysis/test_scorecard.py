"""The scorecard, against its definitions worked from lone duels, and against published figures."""

import math
from itertools import product
from statistics import fmean

import pytest
from scipy.stats import spearmanr
from support import few, reference

import melee
from melee.analysis import groups, trends
from melee.analysis.guidelines import Threshold, read_thresholds
from melee.analysis.measures import Scorer, is_domino
from melee.games.necromunda.trials import PLAIN
from melee.rosters.roster import Roster

JUVE, GANGER, STIMMER, HEADSMAN = FEW = few()
SPECIALISTS = (STIMMER, HEADSMAN)


def row(name, roster=FEW, game="necromunda", **more):
    return melee.scorecard(game, roster=roster, rulesets=name, **more).iloc[0]


@pytest.mark.parametrize("name", ["batches", "showdown"])
def test_each_measure_follows_its_definition(name):
    def duel(a, b, exchanges=1, rules=name, **options):
        return melee.duel(a, b, melee.ruleset(rules, **options), exchanges)

    def strengths(rules):
        return [fmean(duel(a, b, 1, rules).edge - duel(b, a, 1, rules).edge for b in FEW) for a in FEW]

    def given_up(each):
        best = duel(each, each).edge
        return (
            best - duel(each, each, attacker_play="strike").edge + duel(each, each, defender_play="strike").edge - best
        ) / 2

    expected = {
        "odds_shift": fmean(abs(duel(a, b).edge - duel(a, b, 1, "necromunda-2023").edge) for a, b in product(FEW, FEW)),
        "rank_agreement": spearmanr(strengths(name), strengths("necromunda-2023")).statistic,
        "new_steps": {"batches": 2, "showdown": 6}[name],
        "chance_charging": fmean(duel(JUVE, each).defender_hurt for each in SPECIALISTS),
        "chance_charged": fmean(duel(each, JUVE).attacker_hurt for each in SPECIALISTS),
        "fear": fmean(duel(GANGER, each).defender_wins + duel(GANGER, each).both_down for each in SPECIALISTS),
        "specialist_wins": fmean(duel(GANGER, each, "finish").defender_wins for each in SPECIALISTS),
        "charge_edge": fmean(duel(each, each, "finish").edge for each in SPECIALISTS),
        "no_reply": fmean(duel(each, each).no_reply for each in SPECIALISTS),
        "mutual": fmean(duel(each, each).both_down for each in FEW),
        "throws": fmean(duel(each, each).effort.throws for each in SPECIALISTS),
        "decision_worth": fmean(map(given_up, SPECIALISTS)) if name == "showdown" else 0,
    }
    assert row(name)[list(expected)].to_dict() == pytest.approx(expected, abs=1e-9)


def test_a_roster_of_one_stimmer_gives_the_known_figures_and_no_zero_for_missing_roles():
    found = row("batches", [STIMMER])
    assert (found["no_reply"], found["odds_shift"]) == pytest.approx((0.564, 0.871 - 0.582), abs=1e-3)
    assert found[["chance_charging", "fear", "rank_agreement", "guideline_2", "guideline_3"]].isna().all()


def test_a_game_with_no_baseline_has_no_verdict_on_disruption():
    found = row(None, list(reference("kill-team").values())[:2], "kill-team")
    assert found[["odds_shift", "rank_agreement", "dominoes", "new_steps", "guideline_1"]].isna().all()


def test_a_traits_worth_is_the_edge_that_it_adds_charging_and_charged():
    dodger, plain = PLAIN.replace(skills="Dodge"), melee.duel(PLAIN, PLAIN, "batches").edge
    adds = fmean([melee.duel(dodger, PLAIN, "batches").edge - plain, plain - melee.duel(PLAIN, dodger, "batches").edge])
    measures = Scorer(Roster(FEW))["batches"]
    assert measures.worths["Dodge"] == pytest.approx(adds)
    assert measures.dominoes == ["Scrap Shield"]  # it acts only against a reaction, and batches has none


@pytest.mark.parametrize(
    ("before", "after", "domino"),
    [(0.001, 0, True), (0, 0, False), (0.1, 0.04, True), (0.1, 0.05, False), (0.01, 0.03, False), (0.01, 0.031, True)],
)
def test_what_is_a_domino(before, after, domino):
    assert is_domino(before, after) == domino


def test_thresholds_turn_a_verdict(tmp_path):
    assert not row("batches", [STIMMER])["guideline_4"]
    assert row("batches", [STIMMER], thresholds={"No Reply": "60%", "charge_edge": [0, 0.9]})["guideline_4"]
    (tmp_path / "mine.toml").write_text('no_reply = 0.6\n[charge_edge]\nmax = "none"', encoding="utf-8")
    assert row("batches", [STIMMER], thresholds=tmp_path / "mine.toml")["guideline_4"]


def test_the_shipped_thresholds_are_the_stated_ones():
    least = {"rank_agreement": 0.9, "chance_charging": 0.1, "chance_charged": 0.02, "fear": 0.5, "specialist_wins": 0.7}
    most = {"dominoes": 2, "new_steps": 2, "no_reply": 0.4, "mutual": 0.1}
    bounds = {name: (x, None) for name, x in least.items()} | {name: (None, x) for name, x in most.items()}
    assert read_thresholds() == bounds | {"charge_edge": (0.05, 0.5)}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"feer": 0.5}, '"fear"'),
        ({"fear": 50}, '0.5 or "50%"'),
        ({"charge_edge": 0.4}, "two bounds"),
        ({"charge_edge": [0.6, 0.1]}, "Swap"),
    ],
)
def test_a_bad_threshold_is_refused(given, message):
    with pytest.raises(melee.MeleeError, match=message):
        read_thresholds(given)


def test_close_verdicts_and_shortfalls():
    fear = Threshold(min=0.5)
    assert [fear.close("fear", value) for value in (0.44, 0.46, 0.54, 0.56)] == [False, True, True, False]
    assert [fear.shortfall("fear", value) for value in (0.25, 0.5, 0.9)] == [0.5, 0, 0]
    assert Threshold(max=2).shortfall("dominoes", 8) == 0.75


def test_a_trend_passes_through_the_scorecard_at_the_usual_values():
    scorer, rules = Scorer(Roster([STIMMER])), [melee.ruleset("opposed"), melee.ruleset("batches")]
    found = trends.of_dominoes(scorer, rules, {"A": [1, 2], "charge_bonus": [1]})
    expected = [scorer[each]["dominoes"] for each in rules]
    assert list(found.query("varied == 'A' and value == 2")["figure"]) == expected
    assert list(found.query("varied == 'charge_bonus'")["figure"]) == expected
    fear = trends.of_pairing("fear", (GANGER, STIMMER), rules[1:], {"A": [5]})
    assert fear["figure"].item() == pytest.approx(melee.duel(GANGER, STIMMER.replace(A=5), "batches").defender_wins)


def test_a_groups_choice_and_its_firmness():
    import pandas as pd

    scaled = pd.DataFrame({"throws": [1, 0], "fear": [0, 1]}, ["quick", "scary"])
    scores, firmness = groups.choose(scaled, {"throws": 3, "fear": 1, "dominoes": 5})
    assert scores.to_dict() == {"quick": 0.75, "scary": 0.25}
    assert math.isclose(firmness, 8 / 9)  # it loses only at 1.5 against 2
