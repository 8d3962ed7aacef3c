"""Caches stay within their budget."""

import pytest

from melee.engine.memo import Memo, forget_everything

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
