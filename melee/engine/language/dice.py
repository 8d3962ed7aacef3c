"""Dice steps. Each shows its faces in the story, and counts as one throw at the table."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from operator import mul
from typing import Any, ClassVar, ParamSpec, TypeVar

from melee.engine import lanes, limits
from melee.engine.errors import USE_ICEPOOL, MeleeError
from melee.engine.language.slips import word
from melee.engine.language.steps import Call, Chance, Several, Step, Then
from melee.engine.language.words import expect, expect_whole
from melee.engine.memo import Memo

P = ParamSpec("P")
R = TypeVar("R")
V = TypeVar("V", bound=Hashable)
Counts = tuple[int, ...]
Tell = Callable[[Any], str] | None

_ROLLS = Memo(megabytes=32)


@dataclass(slots=True, eq=False, repr=False)
class Roll(Step[Any]):
    """Dice thrown together. Each die lists what its faces, from 1 up, give."""

    label: str
    dice: tuple[tuple[Any, ...], ...]
    tell: Tell
    number_is: ClassVar[str] = "total"
    """What a number in its value is called. Empty if the value is the faces themselves."""
    names_its_result: ClassVar[bool] = False
    """Whether `tell` names one of some results, as "wounds" does, and does not count things, as "2 hits" does."""

    def read(self, faces: Sequence[int]) -> Any:
        """The value of the roll, given the faces that came up."""
        raise NotImplementedError

    def work_out(self) -> dict[Any, float]:
        """The chance of each value."""
        raise NotImplementedError

    def chances(self) -> Mapping[Any, float]:
        key = (type(self), self.dice)
        known = _ROLLS.get(key)
        if known is None:
            known = self.work_out()
            _ROLLS.put(key, known, 200 * len(known))
        return known


class _OneDie(Roll):
    __slots__ = ()
    names_its_result = True

    def read(self, faces: Sequence[int]) -> Any:
        return self.dice[0][faces[0] - 1]

    def chances(self) -> Mapping[Any, float]:
        # Not remembered: 1 and True are the same key, and a rule may tell them apart.
        faces = self.dice[0]
        return {value: faces.count(value) / len(faces) for value in faces}


class _Faces(Roll):
    __slots__ = ()
    number_is = ""

    def read(self, faces: Sequence[int]) -> Any:
        return Several(sorted(faces, reverse=True))

    def work_out(self) -> dict[Any, float]:
        number, sides = len(self.dice), len(self.dice[0]) if self.dice else 1
        limits.check_solvable(comb(number + sides - 1, number), limits.STATES, "ways for the dice to fall", USE_ICEPOOL)
        one_way = factorial(number) / sides**number
        return {
            Several(faces): one_way / prod(map(factorial, Counter(faces).values()))
            for faces in combinations_with_replacement(range(sides, 0, -1), number)
        }


class _Count(Roll):
    __slots__ = ()

    def read(self, faces: Sequence[int]) -> Any:
        return Several(map(sum, zip(*(die[face - 1] for die, face in zip(self.dice, faces, strict=True)), strict=True)))

    def work_out(self) -> dict[Any, float]:
        """The counters are packed into one integer, as its digits in a base that no total can reach."""
        numbers = {0, *(number for die in set(self.dice) for face in die for number in face)}
        lowest, least = min(numbers), min(numbers) * len(self.dice)
        base = len(self.dice) * (max(numbers) - lowest) + 1
        units = [base**digit for digit in range(len(self.dice[0][0]))]
        packed = {
            die: tuple(sum(map(mul, face, units)) - lowest * sum(units) for face in die) for die in set(self.dice)
        }
        totals = _sums(map(packed.__getitem__, self.dice))
        return {Several([total // unit % base + least for unit in units]): p for total, p in totals.items()}


class _Total(Roll):
    __slots__ = ()

    def read(self, faces: Sequence[int]) -> Any:
        return sum(faces)

    def work_out(self) -> dict[Any, float]:
        return _sums(self.dice)


class _Highest(Roll):
    __slots__ = ()
    number_is = "highest"

    def read(self, faces: Sequence[int]) -> Any:
        return max(faces, default=0)

    def work_out(self) -> dict[Any, float]:
        if not self.dice:
            return {0: 1.0}
        number, sides = len(self.dice), len(self.dice[0])
        return {face: (face / sides) ** number - ((face - 1) / sides) ** number for face in self.dice[0]}


def _sums(dice: Iterable[tuple[int, ...]]) -> dict[int, float]:
    totals = {0: 1.0}
    for die in dice:
        earlier, totals = totals, {}
        for number, faces in Counter(die).items():
            share = faces / len(die)
            for total, p in earlier.items():
                totals[total + number] = totals.get(total + number, 0.0) + p * share
        limits.check_solvable(len(totals), limits.STATES, "ways for the dice to fall", USE_ICEPOOL)
    return totals


def _lane_by_lane(build: Callable[P, R]) -> Callable[P, R]:
    """In a sweep, a roll whose numbers differ between lanes is worked out once for each distinct set of them."""

    def built(args: Any, named: Any) -> R:
        return build(*args, **dict(named))

    @wraps(build)
    def roll(*args: P.args, **kwargs: P.kwargs) -> Any:
        if lanes.in_use() and lanes.any_in(given := (args, tuple(kwargs.items()))):
            return Call(built, given)
        return build(*args, **kwargs)

    return roll


def _check(number: int, most: int = limits.DICE) -> int:
    if number < 0:
        raise MeleeError(f"A rule rolls {number} dice. Roll 0 or more.")
    advice = f"Roll fewer. A count, a total or the highest die may have {limits.COUNTED_DICE}."
    limits.check(number, most, "dice in one roll", advice)
    return number


def _expect_a_face(need: object, name: str) -> None:
    if type(need) is bool or (type(need) is float and 0 < need < 1):
        raise MeleeError(f"{name}() was given {need}, and takes the face that is needed, such as 4 for 4+.")


def _alike(
    name: str, label: str, number: int, sides: int, most: int = limits.COUNTED_DICE
) -> tuple[tuple[int, ...], ...]:
    """Some dice with faces from 1 up."""
    expect(label, str, name, f'{name}("To hit", 2), with the name of the roll first')
    expect_whole(number, name)
    expect_whole(sides, name)
    if not 1 <= sides <= limits.SIDES:
        raise MeleeError(f"A rule rolls dice of {sides} sides. Give them 1 to {limits.SIDES:,}.")
    return (tuple(range(1, sides + 1)),) * _check(number, most)


@word
def die(label: str, faces: Sequence[V], tell: Tell = str) -> Step[V]:
    """Roll one die, and give what `faces` lists for the face. `tell(value)` words it for the story."""
    expect(faces, Sequence, "die", 'die("Injury", ["hurt", "hurt", "down"]), with what each face gives')
    return _taken(_OneDie(label, (tuple(faces),), tell), faces)


@word
@_lane_by_lane
def passes(label: str, need: int, sides: int = 6, *, yes: str = "passes", no: str = "fails") -> Step[bool]:
    """Roll one die, and give whether it shows `need` or more. `yes` and `no` word that for the story."""
    (shown,) = _alike("passes", label, 1, sides)
    _expect_a_face(need, "passes")
    return die(f"{label} ({need}+)", [face >= need for face in shown], lambda passed: yes if passed else no)


@word
@_lane_by_lane
def dice(label: str, number: int, sides: int = 6) -> Step[tuple[int, ...]]:
    """Roll some dice, and give their faces, highest first."""
    return _Faces(label, _alike("dice", label, number, sides, limits.DICE), None)


@word
@_lane_by_lane
def total(label: str, number: int, sides: int = 6) -> Step[int]:
    """Roll some dice, and give their sum."""
    return _Total(label, _alike("total", label, number, sides), str if number > 1 else None)


@word
@_lane_by_lane
def highest(label: str, number: int, sides: int = 6, keep: int = 1) -> Step[int]:
    """Roll some dice, and give the highest, or the sum of the highest `keep`."""
    expect_whole(keep, "highest")
    if keep == 1:
        return _Highest(label, _alike("highest", label, number, sides), None)
    return dice(label, number, sides).then(lambda faces: sum(faces[: max(keep, 0)]))


@word
@_lane_by_lane
def successes(label: str, number: int, need: int, sides: int = 6, critical: int | None = None) -> Step[Any]:
    """Roll a pool, and give how many show `need` or more. With `critical`, give two numbers: the successes that show
    that face or more, and the other successes."""

    _expect_a_face(need, "successes")
    if critical is not None and critical > sides:
        raise MeleeError(f"A critical on {critical} can't come up on a die of {sides} sides. Add sides=, or lower it.")

    def counts(face: int) -> Counts:
        if face < need:
            return 0, 0
        return (1, 0) if critical is not None and face >= critical else (0, 1)

    def tell(rolled: Counts) -> str:
        return f"{sum(rolled)} of {number}" + (f", {rolled[0]} critical" if rolled[0] else "")

    pool = [tuple(map(counts, range(1, sides + 1)))] * len(_alike("successes", label, number, sides))
    rolled = count(f"{label} ({need}+)", pool, tell) if pool else chance(label, {Several((0, 0)): 1}, dice=0)
    return rolled.then(sum) if critical is None else rolled


@word
def count(label: str, dice: Sequence[tuple[Counts, ...]], tell: Tell = None) -> Step[Counts]:
    """Roll one die or more, whose faces each add to some counters, or take from them, and give the counters.

    A die that hits on 4+ and is critical on 6 is `((0, 0),) * 3 + ((0, 1),) * 2 + ((1, 0),)`.
    """
    if len(dice) > limits.DICE:
        counters = {place for die in dice for face in die for place, adds in enumerate(face) if adds}
        _check(len(dice), limits.COUNTED_DICE if len(counters) <= 1 else limits.DICE)
    if not dice:
        raise MeleeError(f'"{label}" has no dice, so count() can\'t tell how many counters there are. Use an "if".')
    return _Count(label, tuple(map(tuple, dice)), tell)


@word
def chance(label: str, chances: Mapping[V, float], dice: int = 1) -> Step[V]:
    """A roll given as the chance of each value. `dice` is how many dice it takes at the table.

    In place of the chances it takes an icepool `Die`, which can describe any roll.
    """
    if hasattr(chances, "denominator"):
        chances = {value: weight / chances.denominator() for value, weight in chances.items()}
    expect(chances, Mapping, "chance", 'chance("Coin", {True: 0.5, False: 0.5})')
    whole = sum(chances.values())
    if not abs(whole - 1) <= 1e-9:
        raise MeleeError(f'The chances of "{label}" add up to {whole:.9g}. Make them add up to 1.')
    if min(chances.values()) < 0:
        raise MeleeError(f'A chance of "{label}" is below 0. Make each one 0 to 1.')
    return _taken(Chance(label, {value: float(p / whole) for value, p in chances.items() if p}, dice), chances)


def _taken(roll: Step[Any], results: Iterable[Any]) -> Step[Any]:
    """A result that is itself a step is taken."""
    if not any(isinstance(each, Step) for each in results):
        return roll
    return Then(roll, lambda result: result)
