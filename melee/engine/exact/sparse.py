"""Finding the states of a fight that is written `in_stages`, a whole exchange's worth of new states at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from melee.engine import limits
from melee.engine.errors import MeleeError
from melee.engine.exact.fold import fold
from melee.engine.exact.matrices import Array
from melee.engine.exact.state_spaces import Future, StateSpace
from melee.engine.fight import Fight, Play
from melee.engine.language.stages import Stage
from melee.engine.language.steps import SIDES, Stages, Step


class _Numbers:
    """Values, numbered as they are met."""

    def __init__(self) -> None:
        self._number: dict[Any, int] = defaultdict(count().__next__)
        self._values: list[Any] = []

    def of(self, values: Iterable[Any]) -> list[int]:
        return list(map(self._number.__getitem__, values))

    @property
    def values(self) -> list[Any]:
        if len(self._values) < len(self._number):
            self._values = list(self._number)
        return self._values

    def __len__(self) -> int:
        return len(self._number)


class _Table:
    """Whole numbers by row and column. Each is worked out the first time that it is asked for."""

    def __init__(self) -> None:
        self._cells = np.full((64, 64), -1, dtype=np.int32)

    def look_up(
        self, rows: Array, columns: Array, shape: tuple[int, int], fill: Callable[[Array, Array], Any]
    ) -> Array:
        """`shape` bounds the rows and the columns. `fill` gives the missing cells, and is asked for each only once."""
        height, width = self._cells.shape
        if shape[0] > height or shape[1] > width:
            limits.check_solvable(shape[0] * shape[1], limits.HAND_PAIRS, "pairs of conditions (at least)")
            grown = np.full((max(height, shape[0] * 3 // 2), max(width, shape[1] * 3 // 2)), -1, dtype=np.int32)
            grown[:height, :width] = self._cells
            self._cells, width = grown, grown.shape[1]
        cells, places = self._cells.ravel(), rows * width + columns
        found = cells.take(places)
        missing = places[found < 0]
        if not len(missing):
            return found
        # Of the entries that ask for one cell, one is left holding it. That finds the distinct cells with no sort.
        cells[missing] = order = np.arange(len(missing), dtype=np.int32)
        missing = missing[cells.take(missing) == order]
        cells[missing] = fill(*np.divmod(missing, width))
        return cells.take(places)


class _Pairs(Sequence[tuple[Any, Any]]):
    """Pairs of conditions, numbered as they are met."""

    def __init__(self) -> None:
        self.conditions = (_Numbers(), _Numbers())
        self.members = np.empty((2, 0), dtype=np.int32)
        """By side and pair: the number of the condition."""
        self._table = _Table()

    def of(self, a: Array, b: Array) -> Array:
        return self._table.look_up(a, b, (len(self.conditions[0]), len(self.conditions[1])), self._add)

    def _add(self, a: Array, b: Array) -> Array:
        known = len(self)
        limits.check_solvable(known + len(a), limits.STATES, "states in the fight (at least)")
        self.members = np.concatenate([self.members, (a, b)], axis=1, dtype=np.int32)
        return np.arange(known, len(self))

    def flags(self, test: Callable[[int, Any], bool]) -> Array:
        """`test(side, condition)` by side and pair."""
        each = [np.array([test(side, one) for one in self.conditions[side].values], dtype=float) for side in SIDES]
        return np.array([each[side][self.members[side]] for side in SIDES])

    def __getitem__(self, number: Any) -> Any:
        a, b = self.members[:, number].tolist()
        return self.conditions[0].values[a], self.conditions[1].values[b]

    def __len__(self) -> int:
        return self.members.shape[1]


class _Rolls:
    """What a stage's rule gives for each pair of views that it has met."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.views, self.changes = (_Numbers(), _Numbers()), (_Numbers(), _Numbers())
        self.ends = np.zeros(1, dtype=np.int32)
        """Roll `n` has the outcomes from `ends[n]` up to `ends[n + 1]`."""
        self.outcomes = np.empty((2, 0), dtype=np.int32)
        """By side and outcome: the number of the change."""
        self.chances: list[float] = []
        self.tallies: list[Any] = []
        self._table = _Table()

    def of(self, a: Array, b: Array) -> Array:
        return self._table.look_up(a, b, (len(self.views[0]), len(self.views[1])), self._add)

    def _add(self, a: Array, b: Array) -> Array:
        known, ends = len(self.tallies), []
        outcomes: list[tuple[Any, Any]] = []
        seen_a, seen_b = self.views[0].values, self.views[1].values
        for one, other in zip(a.tolist(), b.tolist(), strict=True):
            chances, tally = fold(self.stage.rule(seen_a[one], seen_b[other]))
            outcomes.extend(chances)
            self.chances.extend(chances.values())
            self.tallies.append(tally)
            ends.append(len(self.chances))
        numbered = [self.changes[side].of(each) for side, each in enumerate(zip(*outcomes, strict=True))]
        self.outcomes = np.concatenate([self.outcomes, numbered], axis=1, dtype=np.int32)
        self.ends = np.concatenate([self.ends, ends], dtype=np.int32)
        return np.arange(known, len(self.tallies))


class _Link:
    """One stage, as a sparse matrix that gains a row for each pair that it is taken from."""

    def __init__(self, rolls: _Rolls, before: _Pairs, after: _Pairs) -> None:
        self.rolls, self.before, self.after = rolls, before, after
        self.rows = 0
        self._views = [np.empty(0, dtype=np.int32)] * 2
        self._changed = (_Table(), _Table())
        self._parts: list[tuple[Array, Array, Array]] = []

    def extend(self, members: Array) -> None:
        """Add a row for each of these pairs of conditions."""
        if not members.size:
            return
        roll = self.rolls.of(*(self._seen(side)[members[side]] for side in SIDES))
        first = self.rolls.ends[roll]
        widths = self.rolls.ends[roll + 1] - first
        ends = widths.cumsum()
        outcome = np.arange(ends[-1]) + (first - ends + widths).repeat(widths)
        a, b = (self._apply(s, self.rolls.outcomes[s].take(outcome), members[s].repeat(widths)) for s in SIDES)
        self._parts.append((roll, outcome, self.after.of(a, b)))
        self.rows += len(roll)

    def _seen(self, side: int) -> Array:
        """The number of the view of each condition."""
        if new := self.before.conditions[side].values[len(self._views[side]) :]:
            numbered = self.rolls.views[side].of(map(self.rolls.stage.sees[side], new))
            self._views[side] = np.concatenate([self._views[side], numbered], dtype=np.int32)
        return self._views[side]

    def _apply(self, side: int, change: Array, condition: Array) -> Array:
        changes, conditions = self.rolls.changes[side].values, self.before.conditions[side].values

        def fill(rows: Array, columns: Array) -> list[int]:
            olds, made = map(conditions.__getitem__, columns.tolist()), map(changes.__getitem__, rows.tolist())
            return self.after.conditions[side].of(map(self.rolls.stage.applies[side], olds, made))

        return self._changed[side].look_up(change, condition, (len(changes), len(conditions)), fill)

    def matrix(self) -> tuple[Any, Array]:
        """The chances by row and pair, and the tally by row."""
        from scipy.sparse import csr_matrix

        if not self._parts:
            return csr_matrix((0, len(self.after))), np.zeros((0, 4))
        roll, outcome, target = map(np.concatenate, zip(*self._parts, strict=True))
        ends = np.concatenate([[0], np.diff(self.rolls.ends)[roll].cumsum()], dtype=np.int32)
        chances = np.array(self.rolls.chances, dtype=float).take(outcome)
        tally = np.array(self.rolls.tallies, dtype=float)[roll]
        return csr_matrix((chances, target, ends), shape=(self.rows, len(self.after))), tally


class _Pipeline:
    """The stages of one exchange. A stage that comes twice is worked out once."""

    def __init__(self, step: Step[Any], before: _Pairs, after: _Pairs) -> None:
        if not isinstance(step, Stages) or not step.stages:
            raise MeleeError("This game does not list its conditions, so write each exchange as in_stages(...).")
        rolls = {stage: _Rolls(Stage.of(stage)) for stage in step.stages}
        pairs = [before, *(_Pairs() for _ in step.stages[1:]), after]
        self.links = [_Link(rolls[stage], pairs[at], pairs[at + 1]) for at, stage in enumerate(step.stages)]

    def extend(self, members: Array) -> None:
        self.links[0].extend(members)
        for link in self.links[1:]:
            link.extend(link.before.members[:, link.rows :])

    def matrix(self, rows: int) -> tuple[Any, Array]:
        """The whole exchange and its tally. Rows past those worked out are states that it is never fought from."""
        whole, tally = self.links[-1].matrix()
        for link in self.links[-2::-1]:
            matrix, own = link.matrix()
            whole, tally = matrix @ whole, own + matrix @ tally
        whole.resize(rows, whole.shape[1])
        return whole, np.concatenate([tally, np.zeros((rows - len(tally), 4))])


class SparseSpace(StateSpace):
    """A fight `in_stages`. Its states are those that it reaches in so many exchanges (None for any number)."""

    def __init__(self, fight: Fight, exchanges: int | None) -> None:
        self.fight = fight
        start, pairs = _Pairs(), _Pairs()
        start.of(*(np.array(start.conditions[side].of([fight.start[side]])) for side in SIDES))
        first = _Pipeline(fight.first, start, pairs)
        first.extend(start.members)
        rest = [_Pipeline(step, pairs, pairs) for step in fight.phases] if exchanges != 1 else []
        done, checked = 1, 0
        while True:
            self.down = pairs.flags(lambda _, condition: condition.down)
            if checked == len(pairs) or done == exchanges:
                break
            new = pairs.members[:, checked:][:, ~self.down[:, checked:].any(axis=0)]
            done, checked = done + 1, len(pairs)
            for pipeline in rest:
                pipeline.extend(new)
        self.hurt = pairs.flags(lambda side, condition: fight.is_hurt(SIDES[side], condition))
        self.states = pairs
        self._opening = first.matrix(1)
        self._later = [pipeline.matrix(len(self.standing)) for pipeline in rest]

    def opening(self, future: Future) -> tuple[Array, Array]:
        return self._opening[0].toarray(), self._opening[1]

    def later(self, phase: int, plays: tuple[Play, Play], future: Future) -> tuple[Any, Array]:
        matrix, tally = self._later[phase]
        return [matrix], tally[None]
