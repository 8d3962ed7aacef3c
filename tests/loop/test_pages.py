"""The `house-rule` and `playtest` notebooks."""

from pages import Page
from support import few, report, write_roster

import melee
from melee import steps


def test_the_house_rule_page_is_about_the_rule_in_its_cell():
    text = Page("house-rule", roster=few()[:3]).text()
    assert "From 2023 rules to Doubles" in text and "Doubles meets" in text


def test_it_is_about_the_rules_that_it_is_given_and_counts_nothing_that_one_leaves_out():
    @steps.house_rule("solo")
    def solo(bout):
        return steps.attack(steps.pool(bout, steps.ATTACKER))

    page = Page("house-rule", rule="solo", before="batches", roster=few()[:3])
    answer = repr(page.answer())
    assert "From Batches to Solo" in answer and "is down after one exchange 0% of the time" in answer
    assert "Entangle" in answer.partition("as it leaves out")[2] and "Doubles" not in page.text()


def test_it_takes_another_games_rule_and_a_setting(pair):
    text = Page("house-rule", rule="cudgels (need=2)", roster=pair).text()
    assert "From Cudgels to Cudgels (need=2)" in text and "Big Ann" in text
    assert "Cudgels meets" in repr(Page("house-rule", game="cudgels", roster=pair).answer())


def test_a_designers_own_doubles_is_not_taken_for_the_notebooks(folder):
    rules = folder / "house_rules.py"
    rules.write_text(rules.read_text("utf-8").replace("Both roll their attacks at once.", "Mine."), "utf-8")
    assert "Mine." in repr(Page("house-rule", rule="doubles", roster=few()[:2]).answer())


def test_the_sample_log_says_that_it_is_simulated():
    page = Page("playtest", roster=few(), sample_size=12)
    assert repr(page.answer()).startswith("This log is simulated under Two at a time")
    assert list(page.value("fit", "fit")["fights"]) == [12, 12]


def test_a_game_with_one_rule_has_no_plan(pair):
    assert "nothing to tell it from" in Page("playtest", game="cudgels", rulesets=[], roster=pair).text()


def test_a_log_of_ones_own_through_papermill(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_roster(tmp_path / "gang.csv", few()[:2])
    (tmp_path / "log.csv").write_text("attacker,defender,winner\nRef Juve,Ref Ganger,Ref Juve\n", encoding="utf-8")
    answer = report(tmp_path / "out", "playtest", log="log.csv", roster="gang.csv").select_one(".answer").text
    assert "too short to tell" in answer and "simulated" not in answer
    assert f"average {melee.duel(*few()[:2], exchanges='finish').attacker_wins:.1f} under 2023" in answer
