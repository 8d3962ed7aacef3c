"""Faults that came of a mechanism that existed twice."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, cli

import melee
from melee import explorer, pairing, report, steps
from melee.engine import limits
from melee.questions import Duel, Question, Trial, simulate, solve, tell

INPUTS = Path(__file__).parent / "inputs"
ROSTER = melee.load_fighters()
GUNNER, BULLY = ROSTER["Orlock Gunner"], ROSTER["Goliath Bully"]


def test_a_copy_of_a_rule_brawls_as_the_rule_does(folder):
    cli("copy", "necromunda-2023", "mine")
    fight = [ROSTER["Goliath Stimmer (Prime Specimen)"]], [ROSTER["Delaque Nacht-Ghul"]] * 2
    assert melee.brawl(*fight, "mine").edge == pytest.approx(melee.brawl(*fight, "necromunda-2023").edge, abs=1e-12)


def test_a_matrix_marks_its_estimates(monkeypatch):
    monkeypatch.setattr(limits, "ESTIMATE_TRIALS", 20)
    result = cli("matrix", INPUTS / "too-big" / "boss.csv", INPUTS / "too-big" / "rival.csv", "--rules", "showdown")
    assert "~ Row 1: An estimate from 20 fights" in result.stdout


def test_a_grid_marks_an_estimate_by_its_row():
    data = pd.DataFrame({"a": [1, 1, 2, 2], "b": [1, 2, 1, 2], "edge": 0.5, "exact": [True, False, True, True]})
    text = report.grid(-data.pivot(index="a", columns="b", values="edge"), "Edges", data=data).text()
    assert [["≈" in cell for cell in line.split("|")[2:4]] for line in text.splitlines()[4:6]] == [
        [False, True],
        [False, False],
    ]


def test_every_table_says_what_it_leaves_out():
    stimmer = ROSTER["Goliath Stimmer"]
    for table in (pairing.by_exchange(stimmer, BULLY, ["batches"], 2), explorer.pairings([stimmer], ["batches"])):
        assert table["not_modelled"].str.contains("Combat Chems").all() and table["exact"].all()


def test_three_of_one_fighter_are_three():
    assert len(melee.matrix([GUNNER] * 3, [BULLY]).query("charger == 'mine'")) == 3


def test_two_rulesets_of_one_name_are_told_apart():
    one, other = (steps.derive("batches", "twin", batch_size=lambda *given, n=size: n) for size in (1, 2))
    odds = melee.compare(GUNNER, BULLY, [one, other])
    assert odds["ruleset"].is_unique
    assert list(report.titles(odds).values()) == ["Twin", "Twin 2"]


def test_each_end_has_one_row(folder):
    a, b, *_ = melee.load_fighters("stances").values()
    assert not melee.duel(a, b, exchanges=2).end_conditions.duplicated(["attacker", "defender"]).any()


@pytest.mark.parametrize(
    "question",
    [
        ("duel", GUNNER.name, BULLY.name),
        ("charge", GUNNER.name, BULLY.name, "--distance", "7"),
        ("brawl", f"{GUNNER.name}, {GUNNER.name}", BULLY.name),
        ("brawl", f"{GUNNER.name}, {GUNNER.name}", BULLY.name, "--queue"),
    ],
)
def test_every_question_takes_every_flag(question):
    def printed(*flags):
        return cli(*question, "--rules", "batches", *flags).stdout

    assert "| Batches |" in printed("--format", "markdown")
    assert "seed 3" in printed("--tell", "--seed", "3")
    assert "An estimate from 10 fights" in printed("--trials", "10")
    assert [row["attacker.A"] for row in json.loads(printed("--vary", "attacker.A=1,2", "--json"))] == [1, 2]


def test_a_scorecard_is_posted_in_percentages():
    card = melee.scorecard(roster=[GUNNER, ROSTER["Goliath Stimmer"]], rulesets="batches")
    assert f"{card['fear'][0]:.1%}" in report.table(card).text("discord")


def test_a_fighter_past_a_limit_costs_only_its_own_rows(monkeypatch):
    monkeypatch.setattr(limits, "DICE", 9)
    table = explorer.pairings([GUNNER, BULLY.replace(name="Horde", A=11)], ["opposed"])
    assert table["edge"].notna().tolist() == [True, False, False, False]


@pytest.mark.parametrize("game", ["kill-team", "necromunda-1995"])
def test_a_shipped_games_files_run_as_a_designers_own(folder, game):
    for path in (ROOT / "melee" / "games" / game.replace("-", "_")).glob("*.py"):
        text = path.read_text(encoding="utf-8").replace(f'"{game}"', '"mine"')
        (folder / "games" / path.name).write_text(text, encoding="utf-8")
    shutil.copytree(ROOT / "data" / game, folder / "data" / "mine")
    mine, ours = melee.load_fighters("mine"), melee.load_fighters(game)
    a, b = list(ours)[1], list(ours)[-1]
    copied, shipped = melee.duel(mine[a], mine[b], "mine", 2), melee.duel(ours[a], ours[b], game, 2)
    assert copied.figures == pytest.approx(shipped.figures)


def test_a_question_of_ones_own_shows_its_own_figures_and_no_others():
    @dataclass(frozen=True)
    class Twice(Question):
        attacker: object
        defender: object
        ruleset: object = None
        COLUMNS = ("attacker_wins", "no_reply", "expected_bouts")
        terms = "twice"

        def exact(self, detail):
            return self.outcome(solve(Duel(self.attacker, self.defender)).ends, {"expected_bouts": 2.0})

        def play(self, dice):
            first, second = (Duel(self.attacker, self.defender, exchanges=2).play(dice) for _ in range(2))
            return Trial(second.conditions, {"expected_bouts": 2.0}, [*first.lines, *second.lines])

    juve = melee.load_fighters()["Orlock Greenhorn"].replace(W=5)
    question = Twice(juve, juve)
    for odds in (solve(question), simulate(question, 20)):
        assert odds.to_dict()["expected_bouts"] == 2 and "Expected bouts" in repr(odds) and "No reply" not in repr(odds)
    assert melee.questions.table([question])["no_reply"].isna().all()
    assert re.findall(r"Exchange (\d)", repr(tell(question))) == ["1", "2", "1", "2"]
