"""A fight to the finish, as an absorbing Markov chain."""

from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np

from melee.engine import lanes
from melee.engine.errors import MeleeError
from melee.engine.exact.matrices import Array

_DENSE_PLACES = 600 if find_spec("scipy") else 5_000


class AbsorbingChain:
    """Exchanges that repeat. Each matrix, dense or sparse, leads from the standing states to all states.

    A *place* is an exchange of the cycle and a standing state. It is *stuck* if the fight can never leave its group of
    places, so that nobody can go down or get any worse; or if nobody is hurt there, and nobody ever can be. The fight
    stops there, with both standing. `hurt` says of each state whether either fighter is.
    """

    def __init__(self, matrices: Sequence[Any], standing: Array, hurt: Array) -> None:
        self.matrices, self.standing = matrices, standing
        phases, size = len(matrices), len(standing)
        self.down = np.ones(matrices[0].shape[1])
        self.down[standing] = 0
        self.dense = isinstance(matrices[0], np.ndarray) and phases * size <= _DENSE_PLACES
        if self.dense:
            onward = np.zeros((phases, size, phases, size))
            for phase, matrix in enumerate(matrices):
                onward[phase, :, (phase + 1) % phases] = matrix[:, standing]
            self.onward: Any = onward.reshape(phases * size, -1)
        elif phases == 1:
            from scipy.sparse import csr_matrix

            self.onward = csr_matrix(matrices[0][:, standing])
        else:
            from scipy.sparse import bmat, csr_matrix

            blocks: list[list[Any]] = [[None] * phases for _ in matrices]
            for phase, matrix in enumerate(matrices):
                blocks[phase][(phase + 1) % phases] = csr_matrix(matrix[:, standing])
            self.onward = bmat(blocks, format="csr")
        self.ending = np.concatenate([matrix @ self.down for matrix in matrices])
        self.stuck = self._stuck(self.ending > 0, hurt)

    @cached_property
    def _groups(self) -> Array:
        """Places that can each be reached from the other share a number. SciPy's numbers fall as the fight goes on."""
        from scipy.sparse import csr_matrix
        from scipy.sparse.csgraph import connected_components

        return connected_components(csr_matrix(self.onward > 0), connection="strong")[1]

    def _leading_to(self, places: Array) -> Array:
        """These places, and all from which one of them can be reached."""
        while not places.all():
            more = places | (self.onward @ places.astype(float) > 0)
            if more.sum() == places.sum():
                break
            places = more
        return places

    def _stuck(self, can_end: Array, hurt: Array) -> Array:
        ends_in_time = self._leading_to(can_end)
        if ends_in_time.all():
            return ~ends_in_time
        group = self._groups
        source, target = (self.onward > 0).nonzero()
        leaks = np.zeros(group.max() + 1, dtype=bool)
        leaks[group[can_end]] = True
        leaks[group[source[group[source] != group[target]]]] = True
        harmful = self._leading_to(ends_in_time | (np.tile(hurt[self.standing], len(self.matrices)) > 0))
        return ~(leaks[group] & harmful)

    def _solve(self, known: Array, transposed: bool) -> Array:
        """Solve `x = known + onward x`, with no way on from a stuck place.

        The chance of leaving a place is added up, not taken from 1, which would lose it if it were tiny.
        """
        moving = (~self.stuck).astype(float)
        if self.dense:
            system = -moving[:, None] * self.onward
            np.fill_diagonal(system, 0)
            np.fill_diagonal(system, self.stuck + self.ending - system.sum(axis=1))
            return np.linalg.solve(system.T if transposed else system, known)
        from scipy.sparse import diags
        from scipy.sparse.linalg import splu

        if not len(known):
            return known
        # Group by group the system is triangular, so that its factors hardly fill in. No entry of a row outweighs its
        # diagonal, which makes that a safe pivot.
        order = np.argsort(self._groups, kind="stable")
        away = (diags(moving) @ self.onward if self.stuck.any() else self.onward)[order][:, order]
        away.data[away.indices == np.arange(len(known)).repeat(np.diff(away.indptr))] = 0
        system = diags((self.stuck + self.ending)[order] + away @ np.ones(len(known)), format="csr") - away
        factors = splu(system.T, permc_spec="NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1)
        found = np.empty(len(known))
        found[order] = factors.solve(known[order], "N" if transposed else "T")
        return found

    def worth(self, payoff: Array) -> Array:
        """The expected payoff by exchange of the cycle and standing state, when only being down pays."""
        at_once = np.concatenate([matrix @ (payoff * self.down) for matrix in self.matrices])
        return self._solve(at_once, transposed=False).reshape(len(self.matrices), -1)

    def finish(self, chances: Array) -> tuple[Array, Array]:
        """From these chances of each state: the chances at the end, and how often each place is fought from."""
        entering = np.zeros((len(self.matrices), len(self.standing)))
        entering[0] = chances[self.standing]
        visits = np.maximum(self._solve(entering.ravel(), transposed=True), 0).reshape(entering.shape)
        fought = visits * ~self.stuck.reshape(entering.shape)
        end = (chances + sum(matrix.T @ row for row, matrix in zip(fought, self.matrices, strict=True))) * self.down
        end[self.standing] = (visits - fought).sum(axis=0)
        return end, fought


def to_the_finish(matrices: Sequence[Any], standing: Array, hurt: Array, chances: Array) -> tuple[Array, list[Array]]:
    """`AbsorbingChain.finish`, by lane."""
    small = isinstance(matrices[0], np.ndarray) and len(standing) <= _DENSE_PLACES
    found = _if_it_must_end(matrices, standing, chances) if small else None
    if found is None:
        plain = [lanes.only_one(each, 2) if isinstance(each, np.ndarray) else each for each in matrices]
        end, fought = AbsorbingChain(plain, standing, hurt).finish(lanes.only_one(chances, 1))
        found = end[None], list(fought[:, None])
    if not np.abs(found[0].sum(axis=-1) - chances.sum(axis=-1)).max() <= 1e-9:
        raise MeleeError(
            "The fighters can so seldom hurt each other that the finish can't be worked out exactly. "
            "Ask for a number of exchanges."
        )
    return found


def _if_it_must_end(matrices: Sequence[Array], standing: Array, chances: Array) -> tuple[Array, list[Array]] | None:
    """The usual case, for all lanes in one call: no state is stuck. One step of this chain is the whole cycle."""
    down = np.ones((chances.shape[-1], 1))
    down[standing] = 0
    onward = [matrix.take(standing, axis=-1) for matrix in matrices]
    cycle, ending = onward[0], matrices[0] @ down
    for matrix, more in zip(matrices[1:], onward[1:], strict=True):
        cycle, ending = cycle @ more, ending + cycle @ (matrix @ down)
    can_end = ending > 0
    while not can_end.all():
        earlier = can_end | (cycle @ can_end > 0)
        if earlier.sum() == can_end.sum():
            return None
        can_end = earlier

    system, diagonal = -cycle, np.arange(len(standing))
    system[..., diagonal, diagonal] = 0
    system[..., diagonal, diagonal] = ending[..., 0] - system.sum(axis=-1)  # added up, as in `AbsorbingChain`
    visits = np.maximum(chances[..., None, standing] @ np.linalg.inv(system), 0)
    end, fought = chances, []
    for matrix, more in zip(matrices, onward, strict=True):
        fought.append(visits[..., 0, :])
        end, visits = end + (visits @ matrix)[..., 0, :], visits @ more
    return end * down[:, 0], fought
