"""What has been released keeps working. Add to `tests/released/`, and never change what is there."""

import pkgutil

import pytest
from support import ROOT

import melee
from melee.design.guidelines import read_thresholds
from melee.model import folders
from melee.publish.plan import choose, read_plan

RELEASED = ROOT / "tests" / "released"


def test_a_plan_of_format_1_opens_with_its_house_rules(monkeypatch):
    monkeypatch.setenv(folders.PLAN_VARIABLE, str(RELEASED / "plan-1.toml"))
    runs = choose(read_plan(RELEASED / "plan-1.toml"), [], {})
    assert [run.name for run in runs] == ["juves-orlock-greenhorn", "juves-goliath-bully"]
    stimmer = melee.load_fighters()["Goliath Stimmer"]
    assert melee.duel(stimmer, stimmer, "doubles").both_down > 0


def test_thresholds_of_format_1_open():
    assert read_thresholds(RELEASED / "guidelines-1.toml")["charge_edge"] == pytest.approx((0.05, 0.5))


def test_a_playtest_log_of_format_1_opens():
    found = melee.playtest(RELEASED / "playtest-log-1.csv", ["necromunda-2023", "batches"])
    assert list(found["fights"]) == [3, 3] and list(found["attacker_wins"]) == [1, 0]


@pytest.mark.parametrize("listed", sorted(RELEASED.glob("names-*.txt")), ids=lambda path: path.stem)
def test_the_names_that_a_releases_code_examples_and_notebooks_use(listed):
    for name in listed.read_text(encoding="utf-8").split():
        assert pkgutil.resolve_name(name) is not None, name
