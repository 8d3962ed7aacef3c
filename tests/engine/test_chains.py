"""Our sparse matrices and chains, against NumPy's dense ones and SciPy's groups."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from melee.engine.exact import chains, csr
from melee.engine.exact.csr import Sparse, entries_of


def scattered(seed, shape, share):
    random = np.random.default_rng(seed)
    return random.random(shape) * (random.random(shape) < share)


def sparse(matrix):
    return Sparse(matrix.shape, [entries_of(matrix)])


@pytest.mark.parametrize("share", [0, 0.05, 1])
@pytest.mark.parametrize("at_once", [50, 10**6])
def test_products_are_those_of_dense_matrices(share, at_once, monkeypatch):
    monkeypatch.setattr(csr, "_PRODUCTS_AT_ONCE", at_once)
    a, b = scattered(1, (20, 30), share), scattered(2, (30, 10), 0.3)
    for product in (sparse(a) @ b, a @ sparse(b), np.eye(20) @ (sparse(a) @ sparse(b))):
        assert product == pytest.approx(a @ b, abs=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_groups_are_scipys_and_never_lead_to_a_later_one(seed):
    matrix = scattered(seed, (80, 80), 0.02)
    ours, theirs = chains._groups(sparse(matrix)), connected_components(matrix, connection="strong")[1]
    assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()
    source, target = matrix.nonzero()
    assert (ours[source] >= ours[target]).all()


def test_a_chain_of_many_blocks_ends_as_one_dense_system_does():
    """States 0 and 1 are down. The others mostly get worse, and now and then better."""
    size = 402
    cycle = [np.tril(scattered(seed, (size, size), 0.05), 3)[2:] + np.eye(size)[2:] for seed in (1, 2)]
    for matrix in cycle:
        matrix[:, :2] += scattered(3, (size - 2, 2), 1) / 50
        matrix /= matrix.sum(axis=1, keepdims=True)
    first, second = cycle
    ends = np.linalg.solve(np.eye(size - 2) - first[:, 2:] @ second[:, 2:], first[:, :2] + first[:, 2:] @ second[:, :2])

    chain = chains.AbsorbingChain([first, sparse(second)], np.arange(2, size), np.ones(size))
    assert len(chain._blocks()[1]) > 4 and np.bincount(chain._groups).max() > 2
    assert chain.finish(np.eye(size)[-1])[0][:2] == pytest.approx(ends[-1], abs=1e-12)
    assert chain.worth(np.eye(size)[0])[0] == pytest.approx(ends[:, 0], abs=1e-12)
