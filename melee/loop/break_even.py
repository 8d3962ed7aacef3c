"""How much of one stat or option makes up for a change in another."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import count, zip_longest
from typing import Any

from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.solve import solve as solved
from melee.ask.sweep import checked_axes, sweep
from melee.design.measures import NOTHING
from melee.engine import Exchanges, MeleeError
from melee.engine.errors import PastLimit, TooBig
from melee.model import registry
from melee.model.profiles import Fighter
from melee.present import blocks, words
from melee.present.solved import Solved


class BreakEven(float):
    """The value that restores the edge. `change` is how far that is from the value now, and `sentence` says it."""

    change: float
    sentence: str

    def _repr_html_(self) -> str:
        return blocks.stack(self.sentence)._repr_html_()


@registry.one_question()
def break_even(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    give: Mapping[str, Any] | None = None,
    solve: str = "attacker.A",
    exchanges: Exchanges = "finish",
) -> BreakEven:
    """The value of `solve` at which the attacker has the edge that it had before `give`, in a `duel`.

    `give` is some changes, such as `{"attacker.WS": "4+"}`, and `solve` is a stat or an option that is a number. Both
    are named as in `sweep`. The answer is on a straight line between two whole values, the nearest that will do.
    """
    if not (isinstance(give, Mapping) and give):
        raise MeleeError('Say what changes, like give={"attacker.WS": "4+"}.')
    if solve in give:
        raise MeleeError(f"{solve} is both given and solved for. Solve for another stat or option.")
    duel = Duel(attacker, defender, ruleset, exchanges)
    start, given = _value_now(duel, solve), {name: [value] for name, value in give.items()}
    target = solved(duel, estimate=False).edge

    @cache
    def table_at(value: int) -> Any:
        table = sweep(attacker, defender, duel.ruleset, exchanges, {**given, solve: [value]})
        if not table["exact"].all():
            raise TooBig(f"With {solve} at {value}, the fight is too big to solve exactly. Ask for one exchange.")
        return table

    def edge_at(value: int) -> float:
        return float(table_at(value)["edge"][0])

    def outward(way: int) -> Iterator[tuple[int, int]]:
        """Each value with the one before it, as far as it can be typed and solved."""
        with suppress(TooBig, PastLimit):
            for value in count(start + way, way):
                if not _allowed(duel, solve, value):
                    return
                edge_at(value)
                yield value - way, value

    naming = Solved(table_at(start))
    stat = naming.label(solve, start=False)
    changes = words.listing(
        f"{naming.label(name, False)} at {naming.value(name, table_at(start)[name][0])}" for name in give
    )
    situation = f"Under {duel.ruleset.title}, when {words.fight(attacker, defender, duel.exchanges)}"
    effect = f"{changes} takes the charger's edge from {words.edge(target)} to {words.edge(edge_at(start))}"

    def answer(value: float, said: str) -> BreakEven:
        found = BreakEven(value)
        found.change, found.sentence = value - start, f"{situation}, {said} {naming.cautions()}".strip()
        return found

    if abs(edge_at(start) - target) < NOTHING:
        return answer(start, f"{changes} makes no difference to the charger's edge.")
    tried = [start]
    for steps in zip_longest(outward(1), outward(-1)):
        for near, far in filter(None, steps):
            tried.append(far)
            before, after = edge_at(near) - target, edge_at(far) - target
            if before * after < 0 or abs(after) < NOTHING:
                value = near + (far - near) * min(before / (before - after), 1)
                ends = " and ".join(
                    f"{naming.value(solve, each)} ({words.edge(edge_at(each))})" for each in (near, far)
                )
                rate = f"a change of {words.number(value - start)} in {stat}, from {start} to {words.number(value)}"
                return answer(value, f"{effect}. That is made up for by {rate}: a point on the line between {ends}.")
    span = f"from {naming.value(solve, min(tried))} to {naming.value(solve, max(tried))}"
    raise MeleeError(
        f"{situation}, {effect}, and no value of {stat} {span} makes up for it: the edge is "
        f"{words.span(map(edge_at, tried), words.edge)}. Give a smaller change, or solve for something else."
    )


def _allowed(duel: Duel, name: str, value: int) -> bool:
    try:
        (axis,) = checked_axes((duel.attacker, duel.defender), [duel.ruleset], {name: [value]})
    except MeleeError:
        return False
    return axis.values == [value]


def _value_now(duel: Duel, name: str) -> int:
    """Of a stat or an option that is named as in a sweep."""
    side, dot, stat = name.partition(".")
    fighter = duel.defender if side.strip().casefold() == "defender" else duel.attacker
    if not (dot or duel.ruleset.has(name)):
        checked_axes((duel.attacker, duel.defender), [duel.ruleset], {name: [0]})  # which says what to type
    value = fighter.stat(stat) if dot else duel.ruleset.options[duel.ruleset.option(name).name]
    if isinstance(value, bool) or not isinstance(value, int):
        raise MeleeError(f'{name} is not a number here, so it has no steps. Solve for one that is, like "attacker.A".')
    return int(value)
