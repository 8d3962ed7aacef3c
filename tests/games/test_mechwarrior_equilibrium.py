"""Zero-sum games whose answers are known."""

import numpy as np
import pytest
from pytest import approx

from melee import MeleeError
from melee.findings.secret_tactics import alike, dominated, equilibrium

ROCK_PAPER_SCISSORS = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]


def test_rock_paper_scissors():
    value, rows, columns = equilibrium(ROCK_PAPER_SCISSORS)
    assert [value, *rows, *columns] == approx([0, *[1 / 3] * 6])
    assert dominated(ROCK_PAPER_SCISSORS) == {}


def test_an_uneven_game():
    # 3p - 2(1 - p) = -p + (1 - p) gives p = 3/7, and 3q - (1 - q) = -2q + (1 - q) gives q = 2/7.
    value, rows, columns = equilibrium([[3, -1], [-2, 1]])
    assert [value, *rows, *columns] == approx([1 / 7, 3 / 7, 4 / 7, 2 / 7, 5 / 7])


def test_a_saddle_point_and_options_that_are_alike():
    table = [[-5, -9], [-1, -2], [-1, -2]]
    value, rows, columns = equilibrium(table)
    assert [value, *rows, *columns] == approx([-2, 0, 1, 0, 0, 1])
    assert alike(table) == [0, 1, 1]
    assert {row: list(mix) for row, mix in dominated(table).items()} == {0: [0, 1, 0]}


def test_a_dominated_row_is_left_out_though_it_is_as_safe():
    assert list(equilibrium([[0, 0], [0, 1]]).rows) == [0, 1]


def test_a_row_that_only_a_mix_dominates():
    table = np.array([[3, 0], [0, 3], [1, 1]])
    (row, mix), *others = dominated(table).items()
    assert (row, others) == (2, [])
    assert (mix @ table >= table[2] - 1e-9).all() and (mix @ table).sum() == approx(3)
    assert dominated([[3, 0], [0, 3], [1.5, 1.5]]) == {}


def test_nobody_gains_by_leaving_an_equilibrium():
    random = np.random.default_rng(1)
    for _ in range(25):
        table = random.uniform(-1, 1, random.integers(1, 8, 2))
        value, rows, columns = equilibrium(table)
        assert ((rows @ table).min(), (table @ columns).max()) == approx((value, value), abs=1e-9)
        assert not any(rows[row] for row in dominated(table))


@pytest.mark.parametrize("table", [[], [1, 2], [[1, float("nan")]]])
def test_a_table_that_is_not_one(table):
    with pytest.raises(MeleeError, match="payoff table"):
        equilibrium(table)
