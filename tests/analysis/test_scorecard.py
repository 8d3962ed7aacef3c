"""The scorecard, against its definitions worked from lone duels, and against published figures."""

import math
from itertools import product
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from support import few, reference

import melee
from melee import guidelines, steps
from melee.design.groups import choose
from melee.design.guidelines import Threshold, read_thresholds
from melee.design.measures import Scorer, dominoes, is_domino
from melee.design.scorecard import caveat
from melee.engine import limits
from melee.engine.errors import TooBig
from melee.games.necromunda.trials import PLAIN
from melee.questions import Duel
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
    def edge(a, b):
        return melee.duel(a, b, "batches", "finish").edge

    dodger, plain = PLAIN.replace(skills="Dodge"), edge(PLAIN, PLAIN)
    adds = fmean([edge(dodger, PLAIN) - plain, plain - edge(PLAIN, dodger)])
    measures = Scorer(Roster(FEW))["batches"]
    assert measures.worths["Dodge"] == pytest.approx(adds)
    assert measures.worths["Scrap Shield"] == pytest.approx(0)  # it acts against a reaction, and batches has none
    assert "Scrap Shield" in measures.dominoes


def test_a_slower_rule_does_not_shrink_every_worth():
    scorer = Scorer(Roster(FEW))
    assert [round(100 * scorer[name].worths["Parry"]) for name in ("necromunda-2023", "opposed")] == [26, 48]


def test_a_skill_that_grants_a_trait_counts_as_one_with_it():
    before = {"Parry": 0.2, "Parry (skill)": 0.1, "Disarm": 0.1, "Disarm (skill)": 0.1}
    assert dominoes(before, {"Parry": 0, "Parry (skill)": 0, "Disarm": 0.1, "Disarm (skill)": 0}) == [
        "Parry",
        "Disarm (skill)",
    ]


@pytest.mark.parametrize("reactions", [False, True])
def test_a_trait_is_left_out_or_a_domino_but_not_both(reactions):
    @steps.house_rule("at once", reactions=reactions)
    def at_once(bout):
        return steps.in_order(*(steps.attack(steps.pool(bout, side)) for side in steps.SIDES))

    measures = Scorer(Roster(FEW))[at_once]
    assert ("Entangle" in measures.dominoes) == reactions
    assert math.isnan(measures.worths["Entangle"]) != reactions
    assert ("4 more dominoes" in caveat(measures)) != reactions


def test_an_average_that_passes_while_most_pairings_fail_is_flagged():
    roster = [STIMMER, HEADSMAN, reference("necromunda")["Ref Zealot"]]
    low, middle, high = sorted(melee.duel(each, each).no_reply for each in roster)
    average = (low + middle + high) / 3
    bound = {"min": average - 0.001} if middle < average else {"max": average + 0.001}
    only = dict.fromkeys(read_thresholds(), "none")
    assert (
        row("necromunda-2023", roster, thresholds=only | {"no_reply": {"max": 1} | bound})["only_on_average"]
        == "no_reply"
    )
    assert row("necromunda-2023", roster, thresholds=only | {"no_reply": 1})["only_on_average"] == ""


def test_a_pairing_that_is_too_big_is_estimated_and_marks_only_its_row(monkeypatch):
    exact, giant = Duel.exact, STIMMER.replace(name="Giant")

    def refusing(duel, detail):
        if (duel.ruleset.name, duel.attacker) == ("batches", giant):
            raise TooBig("Too big.")
        return exact(duel, detail)

    monkeypatch.setattr(Duel, "exact", refusing)
    monkeypatch.setattr(limits, "ESTIMATE_TRIALS", 300)
    card = melee.scorecard(roster=[giant], rulesets=["necromunda-2023", "batches"])
    assert list(card["exact"]) == [True, False]
    assert card["no_reply"][1] == pytest.approx(0.564, abs=0.1)
    assert [bool(text) for text in card["estimate"]] == [False, True]


def test_thresholds_come_from_pandas_or_are_refused():
    assert read_thresholds(pd.Series({"fear": 0.4, "dominoes": 3})) == read_thresholds({"fear": 0.4, "dominoes": 3})
    for bad in (pd.NA, pd.Series([0.4]), pd.DataFrame({"fear": [0.4, 0.5]}), np.zeros(2), 3):
        with pytest.raises(melee.MeleeError):
            read_thresholds(bad)


def test_a_margin_counts_small_changes_of_threshold():
    assert Threshold(min=0.5).margin("fear", 0.6) == 2
    assert Threshold(0.05, 0.5).margin("charge_edge", 0.55) == -1
    assert Threshold(min=0.9).margin("rank_agreement", 0.96) == 3
    assert Threshold(min=0).margin("fear", 0) == math.inf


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


@pytest.mark.parametrize(("measure", "changed"), [("fear", SPECIALISTS), ("charge_edge", FEW), ("odds_shift", FEW)])
def test_a_trend_is_the_scorecard_of_the_changed_roster(measure, changed):
    found = guidelines.trends(measure, {"A": [1, 4], "charge_bonus": [0]}, roster=FEW, rulesets="batches")
    rosters = [[each.replace(A=attacks) if each in changed else each for each in FEW] for attacks in (1, 4)]
    expected = [Scorer(Roster(roster))["batches"][measure] for roster in rosters]
    expected.append(Scorer(Roster(FEW))[melee.ruleset("batches", charge_bonus=0)][measure])
    assert list(found["figure"]) == pytest.approx(expected)


def test_the_trend_of_dominoes_passes_through_the_scorecard():
    found = guidelines.trends("dominoes", {"A": [PLAIN.A]}, roster=FEW, rulesets="batches")
    assert found["figure"].item() == row("batches")["dominoes"] == 2


def test_the_mob_measure_is_a_mean_of_brawls():
    found = guidelines.mobs(roster=FEW, rulesets="batches", sizes=[2]).iloc[0]
    brawls = [melee.brawl([GANGER] * 2, [each], "batches", rounds="finish") for each in SPECIALISTS]
    assert found["specialist_wins"] == pytest.approx(fmean(each.defender_wins for each in brawls))
    assert guidelines.mobs(roster=[JUVE, STIMMER]).empty


@pytest.mark.parametrize("game", ["stances", "hit-pool"])
def test_a_designers_own_game_has_a_scorecard(game, folder):
    fighters = melee.load_fighters(game)
    found, specialists = melee.scorecard(game).iloc[0], fighters.with_role("specialist")
    assert found["charge_edge"] == pytest.approx(fmean(melee.duel(x, x, game, "finish").edge for x in specialists))
    assert found["exact"] and pd.isna(found["guideline_1"]) and not pd.isna(found["guideline_3"])


def test_a_groups_choice_and_its_firmness():
    scaled = pd.DataFrame({"throws": [1, 0], "fear": [0, 1]}, ["quick", "scary"])
    scores, firmness = choose(scaled, {"throws": 3, "fear": 1, "dominoes": 5})
    assert scores.to_dict() == {"quick": 0.75, "scary": 0.25}
    assert math.isclose(firmness, 8 / 9)  # it loses only at 1.5 against 2
