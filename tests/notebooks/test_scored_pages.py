"""The pages that judge rules. Headlines and titles follow the figures: parameters reverse each conclusion."""

import pandas as pd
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
    assert repr(easy.answer()).startswith("2023 rules meets all four guidelines, by our own thresholds, on average")
    assert "playtested" not in repr(easy.answer())
    assert "Met by Opposed roll." in repr(usual.fun()) and "Met by 2023 rules." in repr(easy.fun())
    assert usual.chance_against_fear().title.endswith("under none of these rules")
    assert easy.chance_against_fear().title.endswith("under 2023 rules and Opposed roll")
    assert "Opposed roll" in usual.fairness_against_effort().title
    assert "2023 rules" in easy.fairness_against_effort().title


def test_our_rule_is_never_recommended_without_where_it_fails_and_what_it_weakens():
    """Fear is 81% on these four fighters, and less on the reference roster."""
    study = page(rulesets=["necromunda-2023", "two-at-a-time"], thresholds=EASY | {"fear": 0.8, "no_reply": 0.4})
    for text in (repr(study.answer()).partition("A group")[0], repr(study.reasons())):
        assert "on our invented reference roster" in text and "It is ours, and has not been playtested." in text
        assert "It weakens Paired, Rain of Blows and Disarm." in text


def test_a_house_that_lacks_a_role_is_only_partly_measured():
    tried = pd.DataFrame(
        {"roster": ["Whole", "Lacking", "Failing"], "missed": ["", "", "fear, no_reply"], "fear": [0.6, None, 0.4]}
    ).assign(ruleset="mine", kind="house", fighters=3, passes=[1, 1, 0], no_reply=0.3)
    assert list(guidelines.by_roster(tried)[0]["mine"]) == ["✓", "partly", "✗ 3, 4"]
    assert guidelines.where_it_fails(tried) == "It misses a guideline in 1 of 3 houses taken alone (Failing)."
    assert "tried on no other" in guidelines.where_it_fails(tried.head(1).assign(kind="resampled"))


def test_a_designers_own_measures_and_guidelines_are_on_the_page():
    @melee.measure("short names", guideline="Easy to say", at_most=10)
    def letters(rules, roster):
        """The letters in the rule's name."""
        return len(rules.name)

    @melee.measure("crowd", guideline=2)
    def crowd(rules, roster):
        return len(roster)

    study = page()
    assert "5. Easy to say" in repr(study.at_a_glance()) and "Short names (≤10) ✗15 7" in repr(study.scorecard())
    assert 'alt="Crowd. Measured on 4 Necromunda (2023) fighters."' in study.chance().html
    assert "Met by Opposed roll. Missed by 2023 rules: “short names” is 15" in repr(study.own_guidelines())
    assert "of the 5 guidelines" in repr(study.answer())


def test_an_average_that_most_pairings_miss_is_flagged():
    """The Stimmer mirror's edge is 85% and the Headsman's 15%, so only their mean is in the band."""
    study = page(thresholds={"charge_edge": [0.4, 0.6]})
    assert "but fails most pairings, under 2023 rules" in repr(study.fun()) and "0 of 2" in repr(study.fun())
    assert "%†" in repr(study.scorecard())


def test_the_best_fit_turns_with_the_weights_and_says_why():
    groups = {"haste": {"throws": 1}, "habit": {"new_steps": 1}}
    assert "Opposed roll for haste; 2023 rules for habit" in repr(page(groups=groups).answer())
    card = melee.scorecard(roster=FEW, rulesets=TWO)
    haste, habit = guidelines.advice(card, groups).itertuples()
    assert haste.why[0] == f"a charge between specialists takes {card['throws'][1]:.1f} throws"
    assert any("goes down with no reply" in each for each in habit.misses)


def test_missing_roles_are_not_applicable():
    study = page(roster=[JUVE, GANGER], swept=["fear"])
    assert "Not applicable" in repr(study.fear()) and "Not applicable" in repr(study.chance_against_fear())
    assert "that apply" in repr(study.answer())


@pytest.mark.parametrize("game", [*list(registry.games())[1:], "warband"])
def test_the_pages_that_judge_rules_serve_every_game(game, folder):
    roster = melee.load_fighters(game)
    some = [each for role in ("novice", "specialist") for each in roster.with_role(role)[:1]]
    given = {"game": game, "roster": some, "rulesets": registry.rulesets_of(game)[0]}
    small = {"attack_counts": [1, 2], "charge_bonuses": [0, 1], "ws_values": registry.game(game).skills[:2]}
    study = Page("guidelines", swept="chance_charged", **given, **small)
    assert "Met by" in repr(study.chance()) and "Save as PNG" in repr(study.chance())
    assert "Places gained in the pecking order" in Page("dominoes", **given).text()
    assert "By our own thresholds it meets" in repr(Page("rule-search", finalists=1, **given).answer())


def search(thresholds, **more):
    given = {"roster": [STIMMER], "rulesets": melee.ruleset("batches", charge_bonus=1), "finalists": 1} | more
    return Page("rule-search", thresholds={"dominoes": "none"} | thresholds, **given)


def test_the_search_leads_with_the_best_rule_or_says_that_none_passes():
    replying = search(EASY | {"no_reply": 0, "charge_edge": "none"})
    answer = repr(replying.answer())
    assert answer.startswith("We recommend") and "meets 2 of the 2 guidelines that apply, on average over 1" in answer
    assert "last blow" in answer and "It is ours, and has not been playtested." in answer
    assert "as a Python file" in repr(replying.file())
    assert "first_batch" not in repr(replying.front()) and replying.shortfalls().title.startswith("No tuning")
    impossible = search(EASY | {"new_steps": 0, "no_reply": 0.5}, pin=["brace"])
    assert "held to some ingredients. No rule that we tried meets every guideline." in repr(impossible.answer())


def test_a_find_that_is_a_shipped_rule_goes_by_its_name_and_comes_with_a_playtest():
    study = search(EASY | {"no_reply": 0.4}, pin={"batches of a few": True, "batch_dice": 2})
    assert "We recommend Two at a time." in repr(study.answer()) and "name two-at-a-time" in repr(study.card())
    assert "goes down with no reply 18% of the time" in study.before_and_after().title
    assert list(study.before_and_after().data["ruleset"]) == ["necromunda-2023", "two-at-a-time"]
    assert "To tell 2023 rules from Two at a time, play" in repr(study.club())


def test_an_option_is_told_in_a_players_words():
    told = guidelines.variant(melee.ruleset("batches", charge_bonus=0, first_batch="at-least-two"))
    assert told.startswith("No charge bonus. ") and "first batch is at least 2 dice" in told
    told = guidelines.variant(melee.ruleset("batches", charge_bonus=0, first_batch="plain"))
    assert told == "No charge bonus. Its option “first batch” is set to plain."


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


def test_a_trait_that_starts_to_hurt_is_a_drawback_and_one_that_the_baseline_lacks_is_no_domino():
    said = repr(Page("dominoes", roster=FEW, rulesets="showdown").by_rule())
    assert "Becomes a drawback Unwieldy (0 to −2.1)" in said
    assert said.count("Versatile") == 1 and "leaves it out: Versatile" in said


def test_a_game_without_traits_has_only_its_pecking_order(folder):
    assert "No traits or skills are tried" in repr(Page("dominoes", game="stances").answer())


def test_a_gap_is_in_points_and_rounding_never_hides_a_miss():
    assert guidelines.figure("odds_shift", 1.39) == "139 points"
    assert score_words.judged("no_reply", 0.4004, {"no_reply": Threshold(max=0.4)}) == "40.04%"
