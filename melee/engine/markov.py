"""A fight to the finish, as an absorbing Markov chain."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from melee.engine.matrices import Array


class Cycle:
    """Exchanges that repeat. Each matrix, dense or sparse, leads from the standing states to all states.

    A *place* is an exchange of the cycle and a standing state. It is *stuck* if the fight can never leave its group of
    places: nobody can go down or get any worse. The fight stops there, with both standing.
    """

    def __init__(self, matrices: Sequence[Any], standing: Array) -> None:
        self.matrices, self.standing = matrices, standing
        phases, size = len(matrices), len(standing)
        self.down = np.ones(matrices[0].shape[1])
        self.down[standing] = 0
        self.dense = isinstance(matrices[0], np.ndarray) and phases * size <= 600
        if self.dense:
            onward = np.zeros((phases, size, phases, size))
            for phase, matrix in enumerate(matrices):
                onward[phase, :, (phase + 1) % phases] = matrix[:, standing]
            self.onward: Any = onward.reshape(phases * size, -1)
        else:
            from scipy.sparse import bmat, csr_matrix

            blocks: list[list[Any]] = [[None] * phases for _ in matrices]
            for phase, matrix in enumerate(matrices):
                blocks[phase][(phase + 1) % phases] = csr_matrix(matrix[:, standing])
            self.onward = bmat(blocks, format="csr")
        self.stuck = self._stuck(np.concatenate([matrix @ self.down for matrix in matrices]) > 0)

    def _stuck(self, can_end: Array) -> Array:
        if can_end.all():
            return ~can_end
        from scipy.sparse import csr_matrix
        from scipy.sparse.csgraph import connected_components

        links = csr_matrix(self.onward > 0)
        count, group = connected_components(links, connection="strong")
        source, target = links.nonzero()
        leaks = np.zeros(count, dtype=bool)
        leaks[group[can_end]] = True
        leaks[group[source[group[source] != group[target]]]] = True
        return ~leaks[group]

    def _solve(self, known: Array, transposed: bool) -> Array:
        """Solve `x = known + onward x`, with no way on from a stuck place."""
        moving = (~self.stuck).astype(float)
        if self.dense:
            system = np.eye(len(known)) - moving[:, None] * self.onward
            return np.linalg.solve(system.T if transposed else system, known)
        from scipy.sparse import diags, identity
        from scipy.sparse.linalg import splu

        system = identity(len(known)) - diags(moving) @ self.onward
        return splu(system.tocsc()).solve(known, "T" if transposed else "N")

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
