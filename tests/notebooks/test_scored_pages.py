"""The four pages that judge rules. Headlines and titles follow the figures: parameters reverse each conclusion."""

import pytest
from pages import Page
from support import few

import melee
from melee import guidelines
from melee.design.guidelines import Threshold
from melee.model import registry
from melee.present import score_words

JUVE, GANGER, STIMMER, HEADSMAN = FEW = few()
TWO = ["necromunda-2023", "opposed"]
EASY = {"chance_charging": 0, "chance_charged": 0, "no_reply": 1, "charge_edge": [0, 1], "fear": 0}


def page(**more):
    return Page("guidelines", **{"roster": FEW, "rulesets": TWO, "swept": []} | more)


def test_the_guidelines_page_turns_with_the_thresholds():
    usual, easy = page(), page(thresholds=EASY | {"charge_edge": [0.4, 1]})
    assert repr(usual.answer()).startswith("None of these 2 rules meets every guideline.")
    assert repr(easy.answer()).startswith("2023 rules meets all four guidelines.")
    assert "Met by Opposed roll." in repr(usual.section(4)) and "Met by 2023 rules." in repr(easy.section(4))
    assert usual.chance_against_fear().title.startswith("No rule")
    assert easy.chance_against_fear().title.endswith("under 2023 rules and Opposed roll")
    assert "Opposed roll" in usual.fairness_against_effort().title
    assert "2023 rules" in easy.fairness_against_effort().title


def test_an_average_that_most_pairings_miss_is_flagged():
    """The Stimmer mirror's edge is 85% and the Headsman's 15%, so only their mean is in the band."""
    study = page(thresholds={"charge_edge": [0.4, 0.6]})
    assert "under 2023 rules (0 of 2)" in repr(study.section(4))
    assert "%†" in repr(study.scorecard_chart())


def test_the_best_fit_turns_with_the_weights_and_says_why():
    groups = {"haste": {"throws": 1}, "habit": {"new_steps": 1}}
    assert "Opposed roll for haste; 2023 rules for habit" in repr(page(groups=groups).answer())
    card = melee.scorecard(roster=FEW, rulesets=TWO)
    haste, habit = guidelines.advice(card, groups).itertuples()
    assert haste.why[0] == f"a charge between specialists takes {card['throws'][1]:.1f} throws"
    assert any("goes down with no reply" in each for each in habit.misses)


def test_missing_roles_are_not_applicable():
    study = page(roster=[JUVE, GANGER], swept=["fear"])
    assert "Not applicable" in repr(study.section(3)) and "Not applicable" in repr(study.chance_against_fear())
    assert "that apply" in study.scorecard_chart().title


@pytest.mark.parametrize("game", list(registry.games())[1:])
def test_the_guidelines_serve_every_game(game):
    roster = melee.load_fighters(game)
    some = [each for role in ("novice", "regular", "specialist") for each in roster.with_role(role)[:1]]
    small = {"attack_counts": [1, 2], "charge_bonuses": [0, 1], "ws_values": registry.game(game).skills[:2]}
    study = Page(
        "guidelines", game=game, roster=some, rulesets=registry.rulesets_of(game)[0], swept="chance_charged", **small
    )
    assert "Met by" in repr(study.section(2)) and "Save as PNG" in repr(study.section(2))


def test_the_search_leads_with_the_best_rule_or_says_that_none_passes():
    def search(thresholds, **more):
        batches = melee.ruleset("batches", charge_bonus=1)
        quick = {"dominoes": "none"} | thresholds
        return Page("rule-search", roster=[STIMMER], rulesets=batches, thresholds=quick, finalists=1, **more)

    passing = "The smallest change to Necromunda that we found to meet 2 of the 2 guidelines that apply is"
    replying = search(EASY | {"no_reply": 0, "charge_edge": "none"})
    assert repr(replying.answer()).startswith(passing)
    assert "last blow" in repr(replying.answer()) and "Nobody has playtested" in repr(replying.answer())
    assert "first_batch" not in repr(replying.front_table()) and replying.shortfalls_chart().title.startswith("No.")
    impossible = search(EASY | {"new_steps": 0, "no_reply": 0.5}, pin=["brace"])
    assert repr(impossible.answer()).startswith("No rule that we tried meets every guideline.")


def test_a_game_without_ingredients_leads_with_its_best_options():
    roster = list(melee.load_fighters("kill-team").values())[:1]
    study = Page("rule-search", game="kill-team", roster=roster, finalists=1)
    assert "Kill Team" in repr(study.answer()) and "Terms" in repr(study.small_print())


def test_an_option_is_told_in_a_players_words():
    told = guidelines.variant(melee.ruleset("batches", charge_bonus=0, first_batch="at-least-two"))
    assert told.startswith("No charge bonus. ") and "first batch is at least 2 dice" in told


def test_what_a_runner_up_trades():
    card = melee.scorecard(
        roster=[STIMMER], rulesets=["necromunda-2023", "batches"], thresholds={"charge_edge": "none"}
    )
    (trade,) = guidelines.trades(card, {"charge_edge": "none"}).itertuples()
    assert trade.better.startswith("No reply: 56% against 92%.") and "Steps to learn: 2 against 0." in trade.worse


def test_dominoes_names_what_a_rule_kills_and_what_it_inflates():
    study = Page("dominoes", roster=FEW, rulesets=["batches", "opposed"])
    assert "Does nothing any more Scrap Shield" in repr(study.by_rule())
    assert "Parry (26 to 48)" in repr(study.by_rule()).partition("Matters much more")[2]
    assert repr(study.answer()).startswith("Under Opposed roll, ") and "Under Batches, 2 do." in repr(study.answer())


def test_a_game_without_traits_is_refused_by_dominoes():
    with pytest.raises(melee.MeleeError, match="no fighter to try its traits on"):
        Page("dominoes", game="mechwarrior")


def test_a_gap_is_in_points_and_rounding_never_hides_a_miss():
    assert guidelines.figure("odds_shift", 1.39) == "139 points"
    assert score_words.judged("no_reply", 0.4004, {"no_reply": Threshold(max=0.4)}) == "40.04%"
