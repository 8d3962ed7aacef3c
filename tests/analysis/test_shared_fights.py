"""The kernels of a batch share the fights that they solve."""

import dataclasses

import pytest
from support import few

import melee
from melee import steps
from melee.analysis import batch, fights
from melee.engine.exact.fields import FIELDS

JUVE, _, STIMMER, _ = few()


@pytest.fixture
def solves(tmp_path, monkeypatch):
    monkeypatch.setenv(batch.FILE_VARIABLE, str(tmp_path / "fights"))
    calls, usual = [], fights.solve
    monkeypatch.setattr(fights, "solve", lambda *fight: calls.append(fight) or usual(*fight))
    return calls


def test_the_same_fight_is_solved_once_and_any_other_afresh(solves):
    batches = melee.ruleset("batches")
    first, read = batch.solve(batches, STIMMER, STIMMER, 1), {}
    again = batch.solve(dataclasses.replace(batches, read=read), STIMMER, STIMMER, 1)
    assert (len(solves), again) == (1, first)
    assert again.fields[FIELDS.index("edge")] == pytest.approx(0.582, abs=5e-4)
    assert read["first_batch"] == "plus-charge"
    batch.solve(batches.replace(charge_bonus=2), STIMMER, STIMMER, 1)
    batch.solve(batches, STIMMER.replace(A=1), STIMMER, 1)
    batch.solve(batches, STIMMER, STIMMER.replace(A=1), 1)
    batch.solve(batches, STIMMER, STIMMER, 2)
    batch.solve(batches, STIMMER, STIMMER, 1, effort=True)
    assert len(solves) == 6


@pytest.mark.parametrize(("name", "expected_solves"), [("batches", 1), ("showdown", 2)])
def test_a_longer_fight_gives_its_first_exchange_unless_best_play_looks_ahead(solves, name, expected_solves):
    batch.solve(melee.ruleset(name), STIMMER, STIMMER, "finish")
    first = batch.solve(melee.ruleset(name), STIMMER, STIMMER, 1)
    assert len(solves) == expected_solves
    lone = melee.duel(STIMMER, STIMMER, name, 1)
    assert first.fields == pytest.approx([getattr(lone, field) for field in FIELDS], abs=1e-12)


def test_another_kernel_finds_what_has_been_written(solves, monkeypatch):
    monkeypatch.setattr(batch, "_WRITE_EVERY", -1)
    first = batch.solve(melee.ruleset("batches"), JUVE, STIMMER, 1, effort=True)
    batch._shelf.cache_clear()
    assert batch.solve(melee.ruleset("batches"), JUVE, STIMMER, 1, effort=True) == first
    assert len(solves) == 1


def test_a_database_that_will_not_open_stops_no_fight(tmp_path, monkeypatch):
    monkeypatch.setenv(batch.FILE_VARIABLE, str(tmp_path / "no such folder" / "fights"))
    monkeypatch.setattr(batch, "_WRITE_EVERY", -1)
    found = batch.solve(melee.ruleset("batches"), STIMMER, STIMMER, 1)
    assert found.fields[FIELDS.index("edge")] == pytest.approx(0.582, abs=5e-4)


def test_an_option_set_to_its_default_is_the_same_fight_in_another_kernel(solves):
    batch.solve(melee.ruleset("batches"), JUVE, STIMMER, 1)
    batch._digest.cache_clear()
    batch.solve(melee.ruleset("batches", first_batch="plus-charge"), JUVE, STIMMER, 1)
    assert len(solves) == 1


def test_a_users_rule_is_never_shared_as_another_notebook_may_mean_another_by_its_name(solves):
    @steps.house_rule("mine")
    def exchange(bout):
        return steps.strike_and_react(bout, bout.active)

    for _ in range(2):
        batch.solve(melee.ruleset("mine"), JUVE, JUVE, 1)
    assert len(solves) == 2
