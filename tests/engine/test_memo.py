"""Caches stay within their budget."""

import numpy as np
import pytest
from support import figures, reference

import melee
from melee.engine.exact import places
from melee.engine.memo import Memo, forget_everything
from melee.model import registry

MEGABYTE = 2**20


@pytest.fixture
def memo(monkeypatch):
    monkeypatch.setattr(Memo, "every", [])
    return Memo(megabytes=1)


def kept(memo):
    return [key for key in range(100) if memo.get(key) is not None]


def test_a_full_cache_forgets_its_older_half(memo):
    # Ten of these fit, and eleven do not.
    for key in range(10):
        assert memo.put(key, f"value {key}", MEGABYTE // 11) == f"value {key}"
    assert kept(memo) == list(range(10))
    memo.put(10, "one more", MEGABYTE // 11)
    assert kept(memo) == [6, 7, 8, 9, 10]


def test_it_forgets_again_until_there_is_room(memo):
    for key in range(10):
        memo.put(key, "small", MEGABYTE // 11)
    memo.put(10, "large", MEGABYTE * 19 // 20)
    assert kept(memo) == [10]


def test_a_value_over_the_budget_is_given_back_and_pushes_nothing_out(memo):
    memo.put(0, "small", 1)
    assert memo.put(1, "huge", MEGABYTE + 1) == "huge"
    assert kept(memo) == [0]


def test_a_key_takes_room_once(memo):
    memo.put(0, "first", MEGABYTE // 3)
    for _ in range(5):
        memo.put(1, "again", MEGABYTE // 3)
    assert kept(memo) == [0, 1]


def test_values_of_no_size_still_fill_it(memo):
    for key in range(20_000):
        memo.put(key, "tiny", 0)
    assert kept(memo) == []


def test_forgetting_everything_frees_the_whole_budget(memo):
    memo.put(0, "old", MEGABYTE * 9 // 10)
    forget_everything()
    assert kept(memo) == []
    for key in (1, 2):
        memo.put(key, "new", MEGABYTE // 3)
    assert kept(memo) == [1, 2]


@pytest.mark.parametrize("name", registry.shipped())
def test_a_fight_that_shares_the_work_of_its_twins_has_its_own_odds(name):
    *_, a, b = reference(melee.ruleset(name).game.name).values()
    if a.game == "necromunda":
        a, b = a.replace(skills="Rain of Blows", A=1), b.replace(A=2)
    forget_everything()
    melee.duel(a, b, name, "finish")
    shared = melee.duel(b, a, melee.ruleset(name, charge_bonus=2), "finish")
    forget_everything()
    alone = melee.duel(b, a, melee.ruleset(name, charge_bonus=2), "finish")
    assert figures(shared) == pytest.approx(figures(alone), abs=1e-10)
    assert shared.effort == pytest.approx(alone.effort)


def test_a_lookup_works_each_key_out_once_though_keys_share_slots():
    asked = []
    lookup = places.Lookup(lambda high, low: asked.append((high, low)) or 7 * high + low)
    dice = np.random.default_rng(1)
    for size in (5, 60_000, 60_000, 300):
        high, low = dice.integers(300, size=(2, size))
        assert (lookup.of(high << places.SHIFT | low) == 7 * high + low).all()
    assert len(asked) == len(set(asked)) > 2**places._SLOT_BITS
