"""Rolling a set of dice to hit: Master-crafted, parries and Step Aside.

Hits are counted three places to a weapon, in the order in which they land: special sixes (or criticals), the Disarm
skill's fives, and the rest.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement, groupby
from operator import add
from typing import Any, NamedTuple

from melee.engine import Step, count, passes, step
from melee.model.wording import counted

SIX, FIVE, HIT, GRADES = 0, 1, 2, 3
ANY_PARRY, POWER_PARRY, NO_PARRY = range(3)
Counts = tuple[int, ...]


class Die(NamedTuple):
    """How one weapon's dice read."""

    modifier: int
    special: int = 7
    """The lowest face on which a hit is a critical, or 7 where the rules have no criticals."""
    disarms_on_five: bool = False
    stopped_by: int = ANY_PARRY
    improbable: bool = False
    crafted: int = 0
    """Which Master-crafted weapon it is, counting from 1."""
    special_six: bool = False
    """Whether a natural 6 does more than hit, as with Power, Shock, Disarm and Entangle."""
    counts_as: int | None = None
    """The place of an earlier weapon of the same name, whose hits these join."""

    @property
    def has_criticals(self) -> bool:
        return self.special <= 6


class Guard(NamedTuple):
    """What a target has left to use in this exchange."""

    parries: int = 0
    power_parries: int = 0
    step_aside: int = 0
    """The roll that it needs, or 0."""


class Rolled(NamedTuple):
    hits: Counts
    final: Counts
    """Those of the hits that have been rolled again already."""
    rerolls: tuple[int, ...]
    """The Master-crafted weapons that still have theirs."""


def _unit(size: int, place: int | None, amount: int = 1) -> Counts:
    return (0,) * size if place is None else (0,) * place + (amount,) + (0,) * (size - place - 1)


def _plus(one: Counts, other: Counts) -> Counts:
    return tuple(map(add, one, other))


def _grade(face: int, die: Die, ws: int) -> int | None:
    if face == 1 or face + die.modifier < ws:
        return None
    if face >= die.special or (face == 6 and die.special_six):
        return SIX
    return FIVE if face == 5 and die.disarms_on_five else HIT


def _places(weapon: int, die: Die, ws: int) -> Sequence[int | None]:
    """The count that each face adds to."""
    grades = (_grade(face, die, ws) for face in range(1, 7))
    return [None if grade is None else GRADES * weapon + grade for grade in grades]


def _needs(dice: Sequence[Die], numbers: Sequence[int], ws: int) -> str:
    """What the dice need, in the order in which they are shown."""
    each = [max(ws - die.modifier, 2) for die, number in zip(dice, numbers, strict=True) for _ in range(number)]
    runs = [(need, len(list(run))) for need, run in groupby(each)]
    return f"{runs[0][0]}+" if len(runs) == 1 else ", then ".join(f"{number} at {need}+" for need, number in runs)


def _tell(dice: Sequence[Die], unconfirmed: Sequence[int], counts: Counts) -> str:
    """Words a throw. The hits in the places `unconfirmed` are improbable, and have a second roll to pass."""
    *hits, faces = counts
    waiting, sixes = sum(hits[place] for place in unconfirmed), sum(hits[SIX::GRADES])
    six = "critical" if any(die.has_criticals for die in dice) else "on a natural 6"
    sure, fives = sum(hits) - waiting, sum(hits[FIVE::GRADES])
    parts = [counted(sure, "hit") if sure else "no hits"]
    if sixes:
        parts.append(f"including {sixes} {six}")
    if fives:
        parts.append(f"including {fives} on a disarming 5")
    if waiting:
        parts.append(f"{waiting} to be confirmed")
    if faces:
        parts.append(f"dice total {faces}")
    return ", ".join(parts)


def _throw(label: str, dice: Sequence[Die], numbers: Sequence[int], ws: int, sum_faces: bool = False) -> Step[Counts]:
    """Gives the hits and then, as one more count, the sum of the faces (or 0)."""
    size = GRADES * len(dice)
    long_shots = [die.improbable and ws - die.modifier > 6 for die in dice]
    thrown = []
    for weapon, (die, number) in enumerate(zip(dice, numbers, strict=True)):
        places = [None] * 5 + [GRADES * weapon + HIT] if long_shots[weapon] else _places(weapon, die, ws)
        thrown += [tuple((*_unit(size, at), face if sum_faces else 0) for face, at in enumerate(places, 1))] * number

    unconfirmed = [GRADES * weapon + HIT for weapon, long_shot in enumerate(long_shots) if long_shot]

    def confirm(counts: Counts) -> Step[Counts] | Counts:
        places = [place for place in unconfirmed for _ in range(counts[place])]
        if not places:
            return counts
        sure = tuple(0 if place in places else number for place, number in enumerate(counts))
        again = [tuple(_unit(size + 1, place if face >= ws else None) for face in range(1, 7)) for place in places]
        second = count(f"To confirm an improbable hit ({ws}+)", again, partial(_tell, dice, ()))
        return second.then(lambda found: _plus(sure, found))

    roll = count(f"{label} ({_needs(dice, numbers, ws)})", thrown, partial(_tell, dice, unconfirmed))
    return roll.then(confirm) if unconfirmed else roll


@step
def roll(dice: tuple[Die, ...], numbers: Counts, ws: int, rerolls: tuple[int, ...], sum_faces: bool) -> Any:
    """Gives the sum of the faces as first rolled (if asked for), and the `Rolled`."""
    if not sum(numbers):
        return 0, Rolled((0,) * GRADES * len(dice), (), rerolls)

    def go_on(counts: Counts) -> Any:
        if not rerolls:
            return counts[-1], Rolled(_joined(dice, counts[:-1]), (), ())
        return _master_crafted(dice, numbers, ws, rerolls, counts[:-1]).then(lambda rolled: (counts[-1], rolled))

    return _throw("To hit", dice, numbers, ws, sum_faces).then(go_on)


def ways_to_fall(number: int) -> Iterator[tuple[int, ...]]:
    """The faces that some dice can show, highest first."""
    return combinations_with_replacement(range(6, 0, -1), number)


@step
def roll_for_score(
    dice: tuple[Die, ...], numbers: Counts, ws: int, rerolls: tuple[int, ...], scores: tuple[Any, ...]
) -> Any:
    """Like `roll`, with a score in place of the sum. `scores` has one for each of the `ways_to_fall`."""
    size = GRADES * len(dice)
    if not size:
        return scores[0], Rolled((), (), rerolls)
    score_of = dict(
        zip((tuple(map(way.count, range(1, 7))) for way in ways_to_fall(sum(numbers))), scores, strict=True)
    )
    thrown = []
    for weapon, (die, number) in enumerate(zip(dice, numbers, strict=True)):
        thrown += [
            tuple((*_unit(size, at), *_unit(6, face)) for face, at in enumerate(_places(weapon, die, ws)))
        ] * number

    def tell(counts: Counts) -> str:
        return f"{_tell(dice, (), (*counts[:size], 0))}, score {score_of[counts[size:]]}"

    def go_on(found: tuple[Any, Counts]) -> Any:
        return _master_crafted(dice, numbers, ws, rerolls, found[1]).then(lambda rolled: (found[0], rolled))

    first = count(f"To hit ({_needs(dice, numbers, ws)})", thrown, tell)
    return first.then(lambda counts: (score_of[counts[size:]], counts[:size])).then(go_on)


@step
def _master_crafted(dice: tuple[Die, ...], numbers: Counts, ws: int, rerolls: tuple[int, ...], hits: Counts) -> Any:
    left, again = list(rerolls), [0] * len(dice)
    for weapon, die in enumerate(dice):
        misses = numbers[weapon] - sum(hits[GRADES * weapon : GRADES * (weapon + 1)])
        while die.crafted in left and again[weapon] < misses:
            left.remove(die.crafted)
            again[weapon] += 1
    if not any(again):
        return Rolled(_joined(dice, hits), (), rerolls)
    thrown = _throw("Master-crafted miss, rolled again", dice, again, ws)
    return thrown.then(lambda new: Rolled(_joined(dice, _plus(hits, new[:-1])), _joined(dice, new[:-1]), tuple(left)))


def _joined(dice: tuple[Die, ...], hits: Counts) -> Counts:
    """Two weapons of one name count as one."""
    found = [0] * len(hits)
    for place, number in enumerate(hits):
        weapon, grade = divmod(place, GRADES)
        counts_as = dice[weapon].counts_as
        found[place if counts_as is None else GRADES * counts_as + grade] += number
    return tuple(found)


def _threat_order(weapons: int) -> list[int]:
    special = [GRADES * weapon + grade for weapon in range(weapons) for grade in (SIX, FIVE)]
    return special + [GRADES * weapon + HIT for weapon in range(weapons)]


@step
def defend(dice: tuple[Die, ...], ws: int, hits: Counts, final: Counts, guard: Guard) -> Any:
    """The target parries and steps aside. Gives the hits that are left, and what is left of its guard."""
    standing, again, left = list(hits), [0] * len(dice), [guard.parries, guard.power_parries]
    for kind in (ANY_PARRY, POWER_PARRY):
        for place in _threat_order(len(dice)):
            if dice[place // GRADES].stopped_by <= kind:
                taken = min(left[kind], standing[place] - (final[place] if final else 0))
                left[kind] -= taken
                standing[place] -= taken
                again[place // GRADES] += taken
    guard = Guard(left[ANY_PARRY], left[POWER_PARRY], guard.step_aside)
    if not any(again):
        return _step_aside(hits, guard)
    thrown = _throw("Parried, so rolled again", dice, again, ws)
    return thrown.then(lambda new: _step_aside(_plus(tuple(standing), new[:-1]), guard))


def _step_aside(hits: Counts, guard: Guard) -> Step[tuple[Counts, Guard]] | tuple[Counts, Guard]:
    if not (guard.step_aside and any(hits)):
        return hits, guard
    first = next(place for place in _threat_order(len(hits) // GRADES) if hits[place])
    fewer, spent = _plus(hits, _unit(len(hits), first, -1)), guard._replace(step_aside=0)
    stepped = passes("Step Aside", guard.step_aside, yes="one hit is cancelled", no="no effect")
    return stepped.then(lambda passed: (fewer if passed else hits, spent))


@step
def roll_and_defend(
    dice: tuple[Die, ...], numbers: Counts, ws: int, rerolls: tuple[int, ...], guard: Guard
) -> Step[tuple[Counts, Guard, tuple[int, ...]]]:
    """Gives the hits that land, and the guard and the re-rolls that are left."""

    def go_on(first: tuple[int, Rolled]) -> Any:
        hits, final, unused = first[1]
        if not any(guard):
            return hits, guard, unused
        return defend(dice, ws, hits, final, guard).then(lambda defended: (*defended, unused))

    return roll(dice, numbers, ws, rerolls, False).then(go_on)
