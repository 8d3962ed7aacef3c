"""A fight to the finish, as an absorbing Markov chain."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from melee.engine import lanes, limits
from melee.engine.errors import MeleeError
from melee.engine.exact.csr import Entries, Sparse, entries_of
from melee.engine.exact.matrices import Array

_DENSE_PLACES = 600
_BLOCK = 100
"""About how many places of a larger chain are solved at once."""


class AbsorbingChain:
    """Exchanges that repeat. Each matrix, dense or sparse, leads from the standing states to all states.

    A *place* is an exchange of the cycle and a standing state. It is *stuck* if the fight can never leave its group of
    places, so that nobody can go down or get any worse; or if nobody is hurt there, and nobody ever can be. The fight
    stops there, with both standing. `hurt` says of each state whether either fighter is.
    """

    def __init__(self, matrices: Sequence[Array | Sparse], standing: Array, hurt: Array) -> None:
        self.matrices, self.standing = matrices, standing
        phases, size = len(matrices), len(standing)
        self.down = np.ones(matrices[0].shape[1])
        self.down[standing] = 0
        number, edges = np.zeros(len(self.down), np.intp), []
        number[standing] = np.arange(size)
        for phase, (rows, states, chances) in enumerate(map(entries_of, matrices)):
            following = (phase + 1) % phases * size + number[states]
            edges.append(Entries(phase * size + rows, following, chances * (1 - self.down[states])))
        self.onward = Sparse((phases * size, phases * size), edges)
        self.ending = np.concatenate([matrix @ self.down for matrix in matrices])
        self.stuck = self._stuck(self.ending > 0, hurt)

    @cached_property
    def _groups(self) -> Array:
        return _groups(self.onward)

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
        source, target, _ = self.onward.entries
        leaks = np.zeros(group.max() + 1, dtype=bool)
        leaks[group[can_end]] = True
        leaks[group[source[group[source] != group[target]]]] = True
        harmful = self._leading_to(ends_in_time | (np.tile(hurt[self.standing], len(self.matrices)) > 0))
        return ~(leaks[group] & harmful)

    def _blocks(self) -> tuple[Array, list[tuple[int, int]]]:
        """An order of the places, cut into blocks of which none leads to a later one."""
        size = len(self.stuck)
        if size <= _DENSE_PLACES:
            return np.arange(size), [(0, size)]
        sizes = np.bincount(self._groups)
        limits.check_solvable(int(sizes.max()), limits.CYCLE_STATES, "states that a fight can come back to")
        ends = sizes.cumsum()
        cuts = ends[np.diff(ends // _BLOCK, append=size) > 0]
        return self._groups.argsort(kind="stable"), list(pairwise([0, *cuts.tolist()]))

    def _solve(self, known: Array, transposed: bool) -> Array:
        """Solve `x = known + onward x`, a block at a time, with no way on from a stuck place.

        The chance of leaving a place is added up, not taken from 1, which would lose it if it were tiny.
        """
        (order, blocks), (rows, columns, chances) = self._blocks(), self.onward.entries
        rank, moves = order.argsort(), (rows != columns) & ~self.stuck[rows]
        away = Sparse(self.onward.shape, [Entries(rank[rows], rank[columns], chances * moves)])
        leaving = (self.stuck + self.ending)[order] + away @ np.ones(len(known))
        found = known[order]
        for first, end in reversed(blocks) if transposed else blocks:
            rows, columns, chances = (each[away.starts[first] : away.starts[end]] for each in away.entries)
            system, out = np.diag(leaving[first:end]), columns < first
            system[rows[~out] - first, columns[~out] - first] = -chances[~out]
            if not transposed:
                np.add.at(found, rows[out], chances[out] * found[columns[out]])
            found[first:end] = np.linalg.solve(system.T if transposed else system, found[first:end])
            if transposed:
                np.add.at(found, columns[out], chances[out] * found[rows[out]])
        return found[rank]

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
        end = (chances + sum(row @ matrix for row, matrix in zip(fought, self.matrices, strict=True))) * self.down
        end[self.standing] = (visits - fought).sum(axis=0)
        return end, fought


def _groups(onward: Sparse) -> Array:
    """Places that can each be reached from the other share a number, which never rises as the fight goes on.

    It is Tarjan's algorithm. `low` is 0 for a place that is not yet seen; then the least depth in `path` that it is
    known to reach; and, once its group is whole, a number that is greater than any depth.
    """
    starts, size = onward.starts.tolist(), onward.shape[0]
    low, path, number = [0] * size, list[int](), size + 1

    def visit(place: int) -> tuple[int, int, Iterator[int]]:
        path.append(place)
        low[place] = len(path)
        return place, len(path), iter(onward.entries.columns[starts[place] : starts[place + 1]].tolist())

    for root in range(size):
        visits = [] if low[root] else [visit(root)]
        while visits:
            place, depth, targets = visits[-1]
            for target in targets:
                if not low[target]:
                    visits.append(visit(target))
                    break
                if low[target] < low[place]:
                    low[place] = low[target]
            else:
                visits.pop()
                if low[place] < depth:
                    low[visits[-1][0]] = min(low[visits[-1][0]], low[place])
                    continue
                while len(path) >= depth:
                    low[path.pop()] = number
                number += 1
    return np.array(low) - size - 1


def to_the_finish(
    matrices: Sequence[Array | Sparse], standing: Array, hurt: Array, chances: Array
) -> tuple[Array, list[Array]]:
    """`AbsorbingChain.finish`, by lane."""
    dense = [each for each in matrices if isinstance(each, np.ndarray)]
    found = _if_it_must_end(dense, standing, chances) if dense and len(standing) <= _DENSE_PLACES else None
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
