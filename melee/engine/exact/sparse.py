"""The back end for fights with many conditions: only the states that can be reached, and sparse matrices between them.

A *node* is a place in the rule and a pair of conditions. The nodes are found a whole frontier at a time.
"""

import weakref
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from melee.engine import limits
from melee.engine.choices.policies import best_mixes, fixed_choice
from melee.engine.errors import MeleeError
from melee.engine.exact.csr import Entries, Sparse
from melee.engine.exact.dense import NEVER_ENDS, Rest
from melee.engine.exact.fold import DECISIONS, TIE
from melee.engine.exact.matrices import Array
from melee.engine.exact.places import CHANGE, END, SHIFT, STOP, Index, Program, unpacked
from melee.engine.exact.state_spaces import Future, StateSpace
from melee.engine.fight import Fight, Play
from melee.engine.language.steps import SIDES, Choice, Secret, Side

_PAIR = 2 ** (2 * SHIFT) - 1
Shares = dict[int, Array]
"""By the place of a choice: how often each option is taken, by node."""


class _Graph:
    """Nodes, and the chance that each leads to another."""

    def __init__(self, program: Program) -> None:
        self.program, self.nodes, self._done = program, Index(), 0
        self.counting = True
        """Whether the nodes that are explored from now on get a tally."""
        self._edges: list[Entries] = []
        self._tallies: list[Array] = []

    def at(self, place: int | Array, pairs: Array) -> Array:
        return self.nodes.of(place << 2 * SHIFT | pairs)

    @property
    def places(self) -> Array:
        return self.nodes.keys >> 2 * SHIFT

    def explore(self) -> None:
        """Follow every new node to the end of its exchange."""
        for _ in range(limits.ROUNDS):
            keys = self.nodes.keys[self._done :]
            if not len(keys):
                return
            limits.check_solvable(len(self.nodes.keys), limits.NODES, "points in the fight to track (at least)")
            first, self._done = self._done, len(self.nodes.keys)
            place, pair = keys >> 2 * SHIFT, keys & _PAIR
            self._tallies.append(self._advance(first, place, pair))
            for at in self.program.choices.keys() & set(place.tolist()) if self.program.choices else ():
                for option in self.program.choices[at][1]:
                    self.at(option, pair[place == at])
        raise MeleeError(NEVER_ENDS)

    def _advance(self, first: int, place: Array, pair: Array) -> Array:
        """Go on from each node until chance has played a part and its changes are made. Gives the tally by node."""
        tally = np.zeros((len(place), 4))
        origin: Array = np.flatnonzero(self.program.kinds(place) != STOP)
        place, pair = place[origin], pair[origin]
        chance: Array = np.ones(len(origin))
        forks: Array = np.zeros(len(origin))
        arrived, taken = [], []
        for _ in range(limits.ROUNDS):
            if not len(origin):
                break
            row, source, place, pair, p = self.program.step(place, pair)
            taken.append((origin, row, chance))
            if source is not None:
                limits.check_solvable(len(source), limits.POSITIONS, "chances to track")
                origin, chance, forks = origin.take(source), chance.take(source) * p, forks.take(source) + (p < 1)
            kind = self.program.kinds(place)
            stops = (kind == STOP) | (forks > (kind == CHANGE))
            if stops.any():
                arrived.append((origin[stops], place[stops] << 2 * SHIFT | pair[stops], chance[stops]))
                going = np.flatnonzero(~stops)
                origin, place, pair, chance, forks = (each.take(going) for each in (origin, place, pair, chance, forks))
        else:
            raise MeleeError(NEVER_ENDS)
        if arrived and self.counting:
            origin, row, chance = map(np.concatenate, zip(*taken, strict=True))
            for counted, own in enumerate(self.program.tallies(row)):
                tally[:, counted] = np.bincount(origin, chance * own, len(tally))
        if arrived:
            origin, keys, chance = map(np.concatenate, zip(*arrived, strict=True))
            self._edges.append(Entries(first + origin, self.nodes.of(keys), chance))
        return tally

    # Once all is explored

    @cached_property
    def by_chance(self) -> Sparse:
        return self._matrix(self._edges)

    @cached_property
    def tally(self) -> Array:
        found = np.concatenate(self._tallies)
        for step, nodes, _ in self.choices.values():
            sizes = map(len, step.options) if isinstance(step, Secret) else [len(step.options)]
            found[nodes, DECISIONS] = sum(size > 1 for size in sizes)
        return found

    @cached_property
    def choices(self) -> dict[int, tuple[Choice | Secret, Array, Array]]:
        """By place: the choice, its nodes, and where each leads by option."""
        found = {}
        for place, (step, options) in self.program.choices.items():
            nodes = np.flatnonzero(self.places == place)
            if len(nodes):
                found[place] = step, nodes, np.array([self.at(to, self.nodes.keys[nodes] & _PAIR) for to in options]).T
        return found

    def _matrix(self, edges: Sequence[Entries]) -> Sparse:
        return Sparse((len(self.nodes.keys), len(self.nodes.keys)), edges)

    def as_played(self, shares: Shares) -> Sparse:
        """The chances from node to node, with the choices made."""
        if not shares:
            return self.by_chance
        made = [
            Entries(nodes.repeat(options.shape[1]), options.ravel(), shares[place].ravel())
            for place, (_, nodes, options) in self.choices.items()
        ]
        return self._matrix([self.by_chance.entries, *made])

    def shares(self, plays: tuple[Play, Play], worth: Callable[[str], Array]) -> Shares:
        """`worth(play)` gives the attacker's worth at each node that ends an exchange, and 0 at all others."""
        solved = {str(play): self._best(worth(play)) for play in ("best", "greedy") if play in plays and self.choices}
        found = {}
        for place, (step, nodes, _) in self.choices.items():
            mixes = []
            for at, (side, names) in enumerate(_choosers(step)):
                if plays[side] in ("best", "greedy"):
                    mixes.append(solved[str(plays[side])][place][at])
                else:
                    pairs = conditions_of(self.program, self.nodes.keys[nodes] & _PAIR)
                    mixes.append(np.eye(len(names))[fixed_choice(plays[side], side, names, pairs)])
            found[place] = mixes[0] if len(mixes) == 1 else (mixes[0][:, :, None] * mixes[1][:, None])
        return found

    def _best(self, final: Array) -> dict[int, list[Array]]:
        """Minimax, backward from the end of the exchange. By place: the mix of each side that chooses there."""
        worth, mixes = final, {}
        for _ in range(limits.ROUNDS):
            earlier = self.by_chance @ worth + final
            for place, (step, nodes, options) in self.choices.items():
                payoffs = worth[options]
                if isinstance(step, Secret):
                    payoffs = payoffs.reshape(len(nodes), *map(len, step.options))
                    mixes[place] = rows, columns = list(best_mixes(payoffs))
                    earlier[nodes] = np.einsum("nr,nrc,nc->n", rows, payoffs, columns)
                else:
                    own = -payoffs if step.side else payoffs
                    taken = (own >= own.max(axis=1, keepdims=True) - TIE).argmax(axis=1)
                    mixes[place] = [np.eye(own.shape[1])[taken]]
                    earlier[nodes] = payoffs[np.arange(len(nodes)), taken]
            if np.abs(earlier - worth).max() < 1e-15:
                return mixes
            worth = earlier
        raise MeleeError(NEVER_ENDS)


def _choosers(step: Choice | Secret) -> list[tuple[Any, list[str]]]:
    if isinstance(step, Secret):
        return [(side, list(step.options[side])) for side in SIDES]
    return [(step.side, list(step.options))]


def conditions_of(program: Program, pairs: Array) -> list[tuple[Any, Any]]:
    conditions = program.conditions.met
    return [(conditions[a], conditions[b]) for a, b in unpacked(pairs)]


class SparseSpace(StateSpace):
    """The states are those that the fight reaches in so many exchanges (None for any number).

    Without `effort`, only the first exchange has a tally, for `no_reply`.
    """

    def __init__(self, fight: Fight, exchanges: int | None, effort: bool) -> None:
        self.fight, self._program = fight, Program()
        weakref.finalize(self, self._program.close)
        self._graph = graph = _Graph(self._program)
        self._first = graph.at(self._program.start(fight.first), self._packed(fight.start))
        self._phases = [self._program.start(step) for step in fight.phases] if exchanges != 1 else []
        self._pairs, done = Index(), 0
        while True:
            graph.explore()
            graph.counting = effort
            done, known = done + 1, len(self._pairs.keys)
            self._ends = np.flatnonzero(graph.places == END)
            self._state_at_end = self._pairs.of(graph.nodes.keys[self._ends] & _PAIR)
            limits.check_solvable(len(self._pairs.keys), limits.STATES, "states in the fight (at least)")
            down = np.array([now.down for now in self._program.conditions.met], dtype=float)
            self.down = down.take(divmod(self._pairs.keys, 2**SHIFT))
            new = self._pairs.keys[known:][~self.down[:, known:].any(axis=0)]
            if done == exchanges or not len(new):
                break
            for place in self._phases:
                graph.at(place, new)
        self.hurt, self.lost = np.array([self._harm(side) for side in SIDES]).transpose(2, 0, 1)
        self._fought_from = self.standing[self.standing < known] if done == exchanges else self.standing
        self._known: dict[int, tuple[Sparse, Array]] = {}

    def _packed(self, pair: Sequence[Any]) -> Array:
        a, b = (self._program.conditions[now] for now in pair)
        return np.array([a << SHIFT | b], dtype=np.int64)

    def _harm(self, side: Side) -> Array:
        """By state, whether it is hurt and how much it has lost."""
        numbers, conditions = divmod(self._pairs.keys, 2**SHIFT)[side], self._program.conditions.met
        harm = np.zeros((len(conditions), 2))
        for number in set(numbers.tolist()):
            harm[number] = self.fight.harm(side, conditions[number])
        return harm.take(numbers, axis=0)

    @cached_property
    def states(self) -> list[tuple[Any, Any]]:  # type: ignore[override]
        return conditions_of(self._program, self._pairs.keys)

    def opening(self, future: Future) -> tuple[Array, Array]:
        matrix, tally = self._through(self._first, self.fight.plays, future)
        return np.ones((1, 1)) @ matrix, tally

    def later(self, phase: int, plays: tuple[Play, Play], future: Future) -> tuple[Sparse, Array]:
        if phase not in self._known or self._graph.choices:
            entries = self._graph.at(self._phases[phase], self._pairs.keys[self._fought_from])
            matrix, tally = self._through(entries, plays, future)
            matrix.shape = len(self.standing), matrix.shape[1]  # the last states are never fought from
            self._known[phase] = matrix, np.pad(tally, ((0, len(self.standing) - len(tally)), (0, 0)))[None]
        return self._known[phase]

    def _worth(self, graph: _Graph, future: Future) -> Callable[[str], Array]:
        def worth(play: str) -> Array:
            by_state = future() if play == "best" else self.down[1] - self.down[0]
            ends, found = np.flatnonzero(graph.places == END), np.zeros(len(graph.nodes.keys))
            found[ends] = by_state[self._pairs.of(graph.nodes.keys[ends] & _PAIR)]
            return found

        return worth

    def _through(self, entries: Array, plays: tuple[Play, Play], future: Future) -> tuple[Sparse, Array]:
        """From each of these nodes: the chance of each state at the end of the exchange, and the tally."""
        graph = self._graph
        onward = graph.as_played(graph.shares(plays, self._worth(graph, future)))
        rows, nodes, states = len(entries), onward.shape[0], self.down.shape[1]
        ending = Sparse((nodes, states), [Entries(self._ends, self._state_at_end, np.ones(len(self._ends)))])
        going = Sparse((rows, nodes), [Entries(np.arange(rows), entries, np.ones(rows))])
        ends, tally = [], np.zeros((rows, 4))
        for turn in range(limits.ROUNDS):
            ends.append((going @ ending).entries)
            tally += going @ graph.tally
            going = going @ onward
            if going.entries.values.max(initial=0) <= (1e-17 if turn > 2 * limits.DICE else 0):
                return Sparse((rows, states), ends), tally
        raise MeleeError(NEVER_ENDS)

    def chances_of(self, step: Choice | Secret, rest: Rest, pair: tuple[Any, Any], future: Future) -> Array:
        graph = _Graph(self._program)
        place = self._program.start(step, rest)
        graph.at(place, self._packed(pair))
        graph.explore()
        return graph.shares(self.fight.plays, self._worth(graph, future))[place][0].ravel()
