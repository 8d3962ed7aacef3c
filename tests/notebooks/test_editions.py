"""The editions notebook. The expected figures come from lone duels, the reference cases and arithmetic."""

import re
from pathlib import Path
from statistics import fmean

import nbformat
import pytest
from pages import Page
from support import REFERENCE, cases, chart_tables, report

import melee
from melee import roles
from melee.engine import limits, memo
from melee.present import trend_words as courses
from melee.present.words import chance

OLD, NEW = "necromunda-1995", "necromunda-2026"


def editions(*line, beside=(), same_fighters=(), **parameters):
    parameters = {"beside": beside, "same_fighters": same_fighters, "judged": ""} | parameters
    return Page("editions", editions=line or (OLD, NEW), **parameters)


def test_papermill_puts_changed_parameters_on_the_page(tmp_path):
    page = report(
        tmp_path,
        "editions",
        editions=f"{NEW},{OLD} (parry=high)",
        beside="",
        same_fighters="",
        judged="",
        rosters=f"{OLD}={REFERENCE / OLD}",
    )
    assert "(2026 rules) to" in page.select_one(".headline").text
    assert "Kill Team" not in page.select_one(".answer").text
    mirrors = chart_tables(page)[0].set_index("attacker")["value"]
    (case,) = (
        case
        for case in cases(OLD)
        if (case["attacker"], case["defender"], case["exchanges"]) == ("Ref Duellist", "Ref Duellist", "finish")
        and case["options"] == {"parry": "high"}
    )
    assert mirrors["Ref Duellist"] == pytest.approx(case["expect"]["edge"], abs=1e-8)
    assert str(REFERENCE) not in str(page)


def test_each_figure_is_the_average_of_its_duels():
    roster, study = melee.load_fighters(NEW), editions(NEW)
    novices, specialists = roster.with_role("novice"), roster.with_role("specialist")
    expected = {
        "charge_edge": [melee.duel(each, each, NEW, "finish").edge for each in specialists],
        "regular_edge": [melee.duel(each, each, NEW, "finish").edge for each in roster.with_role("regular")],
        "novice_edge": [melee.duel(each, each, NEW, "finish").edge for each in novices],
        "chance_charging": [melee.duel(a, b, NEW).defender_hurt for a in novices for b in specialists],
        "chance_charged": [melee.duel(a, b, NEW).attacker_hurt for a in specialists for b in novices],
        "no_reply": [melee.duel(each, each, NEW).no_reply for each in specialists],
        "novice_wins": [melee.duel(a, b, NEW, "finish").attacker_wins for a in novices for b in specialists],
    }
    charts = (study.edge_chart(), study.hurt_chart(), study.no_reply_chart(), study.upset_chart())
    drawn = {measure: list(rows["value"]) for chart in charts for measure, rows in chart.data.groupby("measure")}
    assert drawn == {measure: pytest.approx(values) for measure, values in expected.items()}
    assert f"in one exchange, is {chance(fmean(expected['chance_charging']))} (2026 rules)" in repr(study.answer())


def test_an_edition_that_misses_a_guideline_gets_the_smallest_change_with_where_that_fails():
    roster = melee.load_fighters(NEW)
    small = [roster[name] for name in ("Orlock Gunner", "Orlock Arms Master")]
    ganger, champion = small
    assert (ganger.role, champion.role) == ("regular", "specialist")

    def fear(rules):
        odds = melee.duel(ganger, champion, rules)
        return odds.defender_wins + odds.both_down

    page = editions(NEW, judged=NEW, rosters={NEW: small}, thresholds={"fear": round(fear(NEW) + 0.05, 2)})
    told, change = repr(page.answer()), page.value("change", after="answer")
    assert f"is down after one exchange {chance(fear(NEW))} of the time" in told
    assert f"“{change.title}”" in told and "has not been playtested" in told
    assert fear(change) > fear(NEW) + 0.04


def test_the_answer_turns_with_the_rules():
    assert "its twin, to the finish, rises from" in repr(editions().answer())
    assert "its twin, to the finish, falls from" in repr(editions(f"{OLD} (charge_bonus=4)", NEW).answer())


def test_where_a_ruleset_stands_turns_with_its_options():
    def stands(bonus):
        told = repr(editions(beside=f"{OLD} (charge_bonus={bonus})").edge_findings())
        return told.partition(f"Under 1995 rules (charge_bonus={bonus}) it is")[2].partition(". The guideline")[0]

    assert stands(0).endswith("0%, lower than under any of the editions")
    assert stands(5).endswith("higher than under any of the editions")


def test_a_verdict_turns_with_its_threshold():
    assert "2026 rules: met, at 34.6%. Pairings that meet it: 5 of 9." in repr(editions().no_reply_findings())
    strict = repr(editions(thresholds={"no_reply": 0.2}).no_reply_findings())
    assert "at most 20%" in strict
    assert "2026 rules: missed, at 34.6%" in strict


def test_an_average_that_most_pairings_contradict_is_flagged():
    # With the bonus at -1 a plain charger is behind. Being hard to wound, it is only a little behind.
    plain = melee.load_fighters(OLD)["Ganger with lasgun"].replace(role="specialist", T=6, save=2)
    berserk = plain.replace(name="Berserk", S=9, skills="Berserk Charge, Body Slam")
    rules = f"{OLD} (charge_bonus=-1)"
    lopsided = editions(rules, rosters={OLD: [plain, plain.replace(name="Twin"), berserk]})
    assert "67% of the specialists' mirror matches go the other way" in repr(lopsided.answer())
    assert "misleads" not in repr(editions(rules).answer())


def test_the_rosters_are_said_to_differ_only_when_they_do():
    assert "the fighters differ" in repr(editions().answer())
    assert "the fighters differ" not in repr(editions(OLD, f"{OLD} (parry=high)").answer())


def test_a_second_rule_is_played_on_the_same_fighters():
    told = repr(editions(same_fighters=[f"{OLD} (charge_bonus=0)", "opposed"]).same_fighters())
    assert "1995 rules (charge_bonus=0) in place of 1995 rules" in told
    assert "Opposed roll" not in told  # no edition here has its fighters


def test_a_missing_role_is_not_applicable_and_never_zero():
    study = editions(rosters={NEW: melee.load_fighters(NEW).with_role("specialist")})
    assert "in one exchange, is 13% (1995 rules)." in repr(study.answer())
    assert "n/a" in [text.get_text() for text in study.upset_chart().figure.axes[0].texts]
    nobody = editions(NEW, rosters={NEW: melee.load_fighters(NEW).with_role("regular")})
    assert "can't be measured" in nobody.no_reply_chart().title
    assert repr(nobody.no_reply_findings()) == ""


def test_what_is_not_modelled_is_said_with_its_ruleset():
    odd = melee.load_fighters(OLD)["Leader with chainsword"].replace(skills="Feint")
    study = editions(rosters={OLD: [odd]})
    assert "Feint" in repr(study.answer())
    assert "Feint under 1995 rules" in repr(study.small_print())


def test_no_result_is_typed_into_the_prose():
    cells = nbformat.read(Path(melee.__file__).parents[1] / "notebooks" / "editions.ipynb", 4).cells
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert not re.search(r"\d%|\bis \d", prose)


def test_a_pairing_too_big_to_solve_is_estimated_and_the_rest_stay_exact(monkeypatch):
    memo.forget_everything()
    monkeypatch.setattr(limits, "HAND_PAIRS", 400)
    monkeypatch.setattr(limits, "ESTIMATE_TRIALS", 20)
    small = melee.load_fighters("necromunda")["Orlock Greenhorn"]
    gangs = roles.rosters(["showdown"], {"necromunda": [small, small.replace(name="Big", A=6)]})
    odds = roles.measure({"edge": ("novice", "itself", 1, "edge")}, ["showdown"], gangs)
    assert list(odds["exact"]) == [True, False] and "95% interval" in odds["estimate"][1]
    assert not roles.summary(odds)["exact"][0]


@pytest.mark.parametrize(
    ("values", "told"),
    [
        ({"A": 0.2}, "is 20% (A)"),
        ({"A": 0.2, "B": 0.3, "C": 0.1}, "rises from 20% (A) to 30% (B), then falls to 10% (C)"),
        ({"A": 0.2, "B": 0.201, "C": 0.4}, "is 20% (A), and stays at 20% (B), then rises to 40% (C)"),
    ],
)
def test_the_course_of_a_figure(values, told):
    assert courses.course(values, chance) == told


def test_a_place_among_the_editions():
    others = {"A": 0.5, "B": 0.1, "C": 0.3}
    assert courses.place(0.4, others, chance) == "40%, between C and A"
    assert courses.place(0.301, others, chance) == "30%, level with C"
    assert courses.place(0.2, {"A": 0.5}, chance) == "20%, lower than under A"


def test_spreads_that_overlap_are_told_from_those_that_do_not():
    assert courses.overlaps({"A": [0.3, 0.4], "B": [0.1, 0.2]}).startswith("Every pairing under B is lower")
    assert "overlap from A to B" in courses.overlaps({"A": [0.3, 0.4], "B": [0.1, 0.35]})
    assert courses.overlaps({"A": [0.0], "B": [0.0, 0.0]}) == ""


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"editions": ["necromunda-1996"]}, 'editions: .* Did you mean "necromunda-1995"'),
        ({"editions": []}, "editions: it has no values"),
        ({"beside": ["kill-team (play=wild)"]}, "beside: .*play"),
        ({"rosters": {"space-hulk": "mine.csv"}}, "rosters: no ruleset on this page is of space-hulk"),
        ({"rosters": "mine.csv"}, "rosters: it takes games with paths"),
        ({"rosters": {OLD: "nowhere.csv"}}, "nowhere.csv"),
        ({"thresholds": {"no_reply": 4}}, "thresholds: no_reply"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(given, message):
    with pytest.raises(melee.MeleeError, match=message):
        Page("editions", **given)
