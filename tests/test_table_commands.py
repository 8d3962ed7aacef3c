"""`melee charge`, `melee brawl`, `melee matrix` and `melee loadouts`."""

import json

import pandas as pd
import pytest
from support import cli, few, write_roster

import melee
from melee.engine import limits, memo

ROSTER = melee.load_fighters("necromunda")
STIMMER, GUNNER = "Goliath Stimmer", "Orlock Gunner"
CHARGE = ("charge", STIMMER, GUNNER, "--rules", "batches")
BRAWL = ("brawl", f"{GUNNER}, {GUNNER}", STIMMER, "--rules", "batches")


def test_the_commands_give_the_figures_of_the_functions():
    (charge,) = json.loads(cli(*CHARGE, "--distance", 7, "--set", "charge_bonus=2", "--json").stdout)
    rules = melee.ruleset("batches", charge_bonus=2)
    assert charge == melee.charge(ROSTER[STIMMER], ROSTER[GUNNER], rules, 7).to_dict()
    (brawl,) = json.loads(cli(*BRAWL, "--rounds", "finish", "--split", "focus", "--json").stdout)
    assert brawl == melee.brawl([ROSTER[GUNNER]] * 2, [ROSTER[STIMMER]], "batches", "finish", "focus").to_dict()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((*CHARGE, "--distance", 7), "33.3%"),
        ((*CHARGE, "--distance", 7, "--tell"), "The approach"),
        ((*CHARGE, "--vary", "distance=5..6"), "66.7%"),
        ((*BRAWL,), "2 × Orlock Gunner attack Goliath Stimmer, one round"),
        ((*BRAWL, "--trials", 20), "20 fights"),
        ((*BRAWL, "--tell"), "Round 1"),
        (("loadouts", GUNNER, "--budget", 15, "--against", STIMMER, "--allow", "Axe, Flak armour"), "Axe"),
    ],
)
def test_each_way_to_answer(arguments, words):
    assert words in cli(*arguments).stdout


def test_a_brawl_that_is_too_big_is_estimated(monkeypatch):
    memo.forget_everything()
    monkeypatch.setattr(limits, "BRAWL_STATES", 10)
    monkeypatch.setattr(limits, "ESTIMATE_TRIALS", 20)
    assert "~ Row 1: An estimate from 20 fights" in cli(*BRAWL).stdout


def test_tables_are_written_as_csv(tmp_path):
    cli(*BRAWL, "--vary", "attackers=1..3", "--out", tmp_path / "mobs.csv")
    assert list(pd.read_csv(tmp_path / "mobs.csv")["attackers"]) == [1, 2, 3]
    gangs = write_roster(tmp_path / "mine.csv", few()[:2]), write_roster(tmp_path / "theirs.csv", few()[2:])
    cli("matrix", *gangs, "--out", tmp_path / "matrix.csv")
    assert list(pd.read_csv(tmp_path / "matrix.csv")["edge"]) == pytest.approx(
        melee.matrix(few()[:2], few()[2:])["edge"]
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (CHARGE, "how far apart"),
        ((*BRAWL, "--tell", "--json"), "--tell and --json don't go together"),
        ((*BRAWL, "--out", "mobs.xlsx"), "--out mobs.csv"),
        (("brawl", "Orlock Guner", STIMMER), 'Did you mean "Orlock Gunner"'),
    ],
)
def test_a_slip_is_refused(arguments, words):
    result = cli(*arguments)
    assert result.exit_code == 1 and words in result.stderr
