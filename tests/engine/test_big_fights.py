"""Fights that are solved in pieces, refused for their size, or estimated."""

import sys

import pytest
from support import ROOT, cli, figures, reference

import melee
from melee.engine import limits
from melee.engine.choices import minimax, ranked
from melee.engine.exact import state_spaces
from melee.engine.memo import forget_everything

ROSTER = reference("necromunda")
BIG = ROOT / "tests" / "reference" / "big-leaders"


@pytest.mark.parametrize("name", ["batches", "showdown", "kill-team-port"])
def test_solving_in_small_pieces_changes_nothing(name, monkeypatch):
    fight = (ROSTER["Ref Ganger"], ROSTER["Ref Maiden"], name, "finish")
    whole = melee.duel(*fight)
    forget_everything()
    for module, size in ((state_spaces, "_CHUNK"), (ranked, "_CHUNK"), (minimax, "_THREADS")):
        monkeypatch.setattr(module, size, 500)
    pieces = melee.duel(*fight)
    assert figures(pieces) == pytest.approx(figures(whole), abs=1e-12)
    assert pieces.effort == pytest.approx(whole.effort)


@pytest.mark.parametrize(
    ("name", "attacks", "exchanges"), [("showdown", 6, 1), ("showdown", 4, "finish"), ("kill-team-port", 9, 1)]
)
def test_a_refusal_names_the_fighters_the_rule_and_the_way_on(name, attacks, exchanges):
    tyrant = melee.load_fighters("necromunda", BIG)["Tyrant6"].replace(A=attacks)
    with pytest.raises(melee.MeleeError, match=f"Tyrant6 against Tyrant6 .* under {name}.*Too many.*melee.simulate"):
        melee.duel(tyrant, tyrant, name, exchanges)
    assert "strikes" in repr(melee.narrate(tyrant, tyrant, name, "finish"))


def test_a_mirror_of_leaders_with_six_kinds_of_hit_is_exact_and_can_be_simulated():
    boss = melee.load_fighters("necromunda", BIG)["Boss"]
    exact, rolled = melee.duel(boss, boss, "showdown"), melee.simulate(boss, boss, "showdown", trials=300, seed=1)
    assert exact.exact
    assert "Best play is too big" in rolled.estimate
    assert exact.edge == pytest.approx(rolled.edge, abs=0.15)


def test_one_big_fight_leaves_the_other_rows_of_a_table_exact(monkeypatch):
    monkeypatch.setattr(limits, "ESTIMATE_TRIALS", 100)
    tyrant = melee.load_fighters("necromunda", BIG)["Tyrant6"]
    table = melee.compare(tyrant, tyrant, ["batches", "showdown"])
    assert list(table["exact"]) == [True, False]
    assert (table["edge"][0], table["estimate"][0]) == (melee.duel(tyrant, tyrant, "batches").edge, "")
    assert "95% interval" in table["estimate"][1]
    assert "Best play is too big" in table["estimate"][1]
    swept = melee.sweep(tyrant, tyrant, "showdown", vary={"both.A": [1, 6]})
    assert list(swept["exact"]) == [True, False]
    assert swept["edge"][1] == table["edge"][1]
    assert "estimate" in cli("duel", "Tyrant6", "Tyrant6", "--data", BIG, "--rules", "showdown").output


@pytest.mark.parametrize("name", ["showdown", "kill-team-port"])
def test_a_habit_is_played_alike_with_no_solver(name, monkeypatch):
    fight = (
        ROSTER["Ref Stimmer"],
        ROSTER["Ref Maiden"],
        melee.ruleset(name, attacker_play="block", defender_play="strike"),
        2,
    )
    with_solver = melee.simulate(*fight, trials=100)
    forget_everything()
    monkeypatch.setattr(limits, "HANDS", 1)
    without = melee.simulate(*fight, trials=100)
    assert (figures(without), without.policy) == (figures(with_solver), "")


def test_a_sweep_that_would_take_hours_says_so_at_the_start(monkeypatch):
    clock = iter(range(0, 10**6, 3600))
    monkeypatch.setattr(sys.modules["melee.ask.sweep"], "process_time", lambda: next(clock))
    with pytest.warns(UserWarning, match="up to 3.5 hours"):  # two cells took an hour, and seven are left
        melee.sweep(ROSTER["Ref Juve"], ROSTER["Ref Juve"], "batches", vary={"defender.T": range(1, 11)})
