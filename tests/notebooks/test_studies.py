"""Headlines and titles follow the figures: each test has parameters that reverse a conclusion."""

import nbformat
import pytest
from support import ROOT, few

import melee
from melee import steps, studies
from melee.analysis.guidelines import Threshold
from melee.games import registry
from melee.present import score_charts, words
from melee.publish.plan import choose

JUVE, GANGER, STIMMER, HEADSMAN = FEW = few()
TWO = ["necromunda-2023", "opposed"]
EASY = {"chance_charging": 0, "chance_charged": 0, "no_reply": 1, "charge_edge": [0, 1], "fear": 0}


def guidelines(**more):
    return studies.Guidelines(**{"roster": FEW, "rulesets": TWO, "attack_counts": [1, 2], "ws_values": [3]} | more)


def test_the_scorecards_headline_turns_with_the_thresholds():
    assert repr(guidelines().answer()).startswith("No rule here meets every guideline.")
    assert repr(guidelines(thresholds=EASY).answer()).startswith("2023 rules meets all four guidelines.")


def test_a_section_and_a_trade_off_turn_with_the_thresholds():
    assert "Met by Opposed roll." in repr(guidelines().section(4))
    assert "Met by 2023 rules." in repr(guidelines(thresholds={"no_reply": 1, "charge_edge": [0.4, 1]}).section(4))
    assert guidelines(thresholds={"fear": 1}).chance_against_fear().title.startswith("No rule")
    assert guidelines(thresholds=EASY).chance_against_fear().title.endswith("under 2023 rules and Opposed roll")
    assert "Opposed roll" in guidelines().fairness_against_effort().title
    assert "2023 rules" in guidelines(thresholds={"charge_edge": [0.4, 1]}).fairness_against_effort().title


def test_an_average_that_most_pairings_miss_is_flagged():
    """The Stimmer mirror's edge is 85% and the Headsman's 15%, so only their mean is in the band."""
    assert "under 2023 rules (0 of 2)" in repr(guidelines(thresholds={"charge_edge": [0.4, 0.6]}).section(4))


def test_the_best_fit_turns_with_the_weights():
    groups = {"haste": {"throws": 1}, "habit": {"new_steps": 1}}
    assert "Opposed roll for haste; 2023 rules for habit" in repr(guidelines(groups=groups).answer())


def test_missing_roles_are_not_applicable():
    study = guidelines(roster=[JUVE, GANGER])
    assert "Not applicable" in repr(study.section(3)) and "Not applicable" in repr(study.chance_against_fear())
    assert "that apply" in study.scorecard_chart().title


def test_the_search_says_whether_any_rule_meets_all_four():
    def answer(thresholds):
        return repr(studies.RuleSearch(roster=FEW[:3], rulesets=TWO, thresholds=thresholds).answer())

    assert answer(EASY).startswith("The smallest change that meets all four guidelines is 2023 rules as written.")
    assert answer(EASY | {"no_reply": 0.1}).startswith("No rule here meets every guideline.")
    lenient = EASY | {"no_reply": 0.1, "new_steps": 9, "dominoes": 99, "rank_agreement": 0}
    assert answer(lenient).startswith("The smallest change that meets all four guidelines is Opposed roll as written.")


def test_dominoes_names_what_a_rule_kills():
    assert "Does nothing any more Scrap Shield" in repr(studies.Dominoes(roster=FEW, rulesets="batches").by_rule())
    study = studies.Dominoes(roster=FEW, rulesets=["initiative", "opposed"])
    assert "under Opposed roll, and none under Initiative" in repr(study.answer())


def test_the_house_rule_page_follows_an_edited_rule():
    study, setting = studies.HouseRule(roster=FEW[:3], rulesets="batches"), {"side": steps.ATTACKER}
    rule = steps.house_rule("solo")(lambda bout: steps.attack(steps.pool(bout, setting["side"])))
    assert "fear 0%" in repr(study.answer(rule))
    setting["side"] = steps.DEFENDER
    assert "fear 0%" not in repr(study.answer(rule))


@pytest.mark.parametrize("game", list(registry.games())[1:])
def test_the_general_pages_serve_every_game(game):
    runs = choose([], ["charge", "matchup", "explorer", "guidelines"], {"game": game})
    assert runs[0].parameters["attacker"] == ""
    small = {"game": game, "attack_counts": [1, 2], "charge_bonuses": [0, 1]}
    assert "edge" in studies.Charge(**small).heatmaps().title
    assert "Met by" in repr(studies.Guidelines(**small, ws_values=registry.game(game).skills[:2]).section(2))


def test_rounding_never_hides_a_miss_or_makes_a_certainty():
    assert score_charts.judged("no_reply", 0.4004, {"no_reply": Threshold(max=0.4)}) == "40.04%"
    assert [words.chance(p) for p in (0, 1e-6, 0.047, 0.5, 0.9999, 1)] == [
        "0%",
        "<0.1%",
        "4.7%",
        "50%",
        ">99.9%",
        "100%",
    ]


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_notebooks_are_stored_without_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


def test_a_game_without_traits_is_refused_by_dominoes():
    with pytest.raises(melee.MeleeError, match="no baseline or no traits"):
        studies.Dominoes(game="kill-team")
