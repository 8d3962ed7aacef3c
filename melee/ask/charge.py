"""A charge from a distance, and the duel that follows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from melee.ask import fights, solve
from melee.ask import sweep as sweeps
from melee.ask.duel import Duel, turned_round
from melee.ask.fights import Rules
from melee.ask.odds import Effort, Odds, Story
from melee.ask.question import Dice, Outcome, Question, Trial
from melee.engine import ATTACKER, DEFENDER, SIDES, MeleeError, Side, Step, in_order, limits, say, step
from melee.engine.exact.fold import chances
from melee.engine.exact.matrices import Conditions
from melee.engine.exact.solver import transitions
from melee.engine.exact.state_spaces import FIGURES
from melee.engine.sampler import Line
from melee.model import house_traits, registry, setting_up
from melee.model.options import plays
from melee.model.profiles import Fighter
from melee.model.unlocks import Approach

if TYPE_CHECKING:
    import pandas as pd

RULING = (
    "From a distance, the fighters take turns to declare a charge until one arrives. A failed charge still moves. "
    "Nobody shoots, waits or backs away. The options hold for whichever charge arrives."
)
_TALLIES = ("attacker_charges", "no_reply", "expected_exchanges", *Effort._fields)
Pair = tuple[Any, Any]


class _Charger(NamedTuple):
    """All about a fighter that matters on the way in."""

    nerve: Step[bool] | None
    covers: Step[int]
    reach: int
    """From how far it will strike, or 0 for base contact."""


class _Arrival(NamedTuple):
    charger: Side
    at_reach: bool


@dataclass(frozen=True)
class Charge(Question):
    """Its figures are always from the side of the fighter that declares first. The effort is that of the duel alone."""

    attacker: Fighter
    defender: Fighter
    ruleset: Any = None
    distance: Any = None
    charge_range: str | None = None
    at_reach: bool = False

    exchanges: ClassVar = "finish"
    COLUMNS: ClassVar = ("attacker_charges", *FIGURES)
    ESTIMATED_BY: ClassVar = "melee.charges.simulate"
    ARGUMENTS: ClassVar = {
        "distance": lambda given: None if given is None else fights.whole("distance", given, 1, limits.INCHES),
        "charge_range": lambda given: given,  # its game says which there are
        "at_reach": partial(fights.yes_no, "at_reach"),
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        rules, ranges = self.ruleset, self.approach.ranges
        if not rules.bout(self.attacker, self.defender).charge:
            raise MeleeError(f"{rules.name}: a charge from a distance ends in a charge. Leave out charging=False.")
        if self.at_reach and not self.approach.reach:
            raise fights.lacking(rules.game, "strike from a distance", "approach=steps.Approach(..., reach=, strike=)")
        self.settle(charge_range=fights.one_of("charge_range", self.charge_range or next(iter(ranges)), ranges))

    @property
    def approach(self) -> Approach:
        if self.ruleset.game.approach is None:
            raise fights.lacking(self.ruleset.game, "range for a charge", "approach=lambda fighter: 2 * fighter.M")
        return self.ruleset.game.approach

    @property
    def _start(self) -> Pair:
        return setting_up.start(self.ruleset, self.attacker), setting_up.start(self.ruleset, self.defender)

    def _seen_by(self, side: Side) -> Pair:
        return _seen_from(side, (self.attacker, self.defender))

    def _charger(self, side: Side) -> _Charger:
        bout, approach = self.ruleset.bout(*self._seen_by(side)), self.approach
        reach = approach.reach(bout) if self.at_reach and approach.reach else 0
        fighter, enemy = house_traits.applied(bout).fighters
        covers = approach.ranges[str(self.charge_range)](fighter)
        if not isinstance(covers, Step):
            inches, title = fights.whole("The range of a charge", covers), approach.titles.get(str(self.charge_range))
            covers = say(None, f"Charge ({title})" if title else "Charge", inches, f'{inches}"')
        return _Charger(approach.nerve(fighter, enemy) if approach.nerve else None, covers, reach)

    def gaps_crossed(self) -> dict[int, float]:
        """The chance of each distance, in inches, that the attacker's first charge crosses, once any test is passed."""
        with fights.running(self.ruleset, *self.fighters):
            charger = self._charger(ATTACKER)
            return {inches + charger.reach: float(chance) for inches, chance in sorted(chances(charger.covers).items())}

    def _closing_in(self) -> Step[_Arrival]:
        if self.distance is None:
            raise MeleeError("Say how far apart the fighters are, in inches, such as distance=7.")
        first = self._charger(ATTACKER)
        sure = first.nerve is None and min(chances(first.covers)) + first.reach >= self.distance
        chargers = first, first if sure else self._charger(DEFENDER)  # whose stats are needed only if it may charge
        if all(max(chances(each.covers)) == 0 and each.reach < self.distance for each in chargers):
            raise MeleeError(f"{self.attacker.name} and {self.defender.name} can't move, so neither can ever arrive.")
        return _in_turn(chargers, self.distance)

    def _strike(self, side: Side) -> Step[None]:
        assert self.approach.strike
        return in_order(self.approach.strike(self.ruleset.bout(*self._seen_by(side))), None)

    def _duel(self, arrival: _Arrival, conditions: Pair) -> tuple[Side, Duel]:
        """Who charges in the duel, and that duel. After a strike at reach it is the enemy."""
        side = arrival.charger.other if arrival.at_reach else arrival.charger
        rules = self.ruleset if side is ATTACKER else turned_round(self.ruleset)
        if not arrival.at_reach:
            return side, Duel(*self._seen_by(side), rules, "finish")
        return side, Duel(
            *self._seen_by(side), self.approach.after_strike(rules), "finish", _seen_from(side, conditions)
        )

    def _openings(self) -> Iterator[tuple[float, _Arrival, Pair]]:
        """Each way to come to blows: its chance, who arrived, and the conditions after any strike at reach."""
        for arrival, chance in chances(self._closing_in()).items():
            if not arrival.at_reach:
                yield chance, arrival, self._start
                continue
            start = _seen_from(arrival.charger, self._start)
            (a, b), after = transitions(self._strike(arrival.charger), [Conditions.of([each]) for each in start])
            ends = after[None][a.number[start[0]], b.number[start[1]]]
            for one, other in zip(*ends.nonzero(), strict=True):
                pair = a.conditions[one], b.conditions[other]
                yield chance * float(ends[one, other]), arrival, _seen_from(arrival.charger, pair)

    def exact(self, detail: bool) -> Outcome:
        ends, totals = defaultdict[Any, float](float), dict.fromkeys(_TALLIES, 0.0)
        for chance, arrival, conditions in self._openings():
            figures: Mapping[str, float] = {}
            if any(each.down for each in conditions):
                ends[conditions] += chance
            else:
                side, duel = self._duel(arrival, conditions)
                odds = solve.solve(duel, estimate=False)
                figures = odds.figures
                for pair, then in odds.ends.items():
                    ends[_seen_from(side, pair)] += chance * then
            for name, value in _tallies(arrival, figures).items():
                totals[name] += chance * value
        return self.outcome(dict(ends), totals | {"attacker_charges": min(totals["attacker_charges"], 1.0)})

    def play(self, dice: Dice) -> Trial:
        ways, conditions = plays(self.ruleset.options), self._start
        closing = dice.step("approach", self._closing_in, conditions, ways)
        arrival, lines = closing.value, _retold(closing.lines, ATTACKER, -1)
        if arrival.at_reach:
            side = arrival.charger
            struck = dice.step(side, partial(self._strike, side), _seen_from(side, conditions), ways)
            conditions, lines = _seen_from(side, struck.conditions), lines + _retold(struck.lines, side, 0)
        if any(each.down for each in conditions):
            return Trial(conditions, _tallies(arrival, {}), lines)
        side, duel = self._duel(arrival, conditions)
        ends, figures, told = duel.play(dice, Random(dice.random.getrandbits(32)))
        lines += _retold(told, side, int(arrival.at_reach))
        return Trial(_seen_from(side, ends), _tallies(arrival, figures), lines)

    def not_modelled(self) -> tuple[str, ...]:
        on_the_way = set(self.approach.leaves_out(self.at_reach)).intersection(
            self.attacker.names + self.defender.names
        )
        return tuple(sorted(on_the_way.union(fights.not_modelled(self.ruleset, *self.fighters, exchanges="finish"))))

    @property
    def rulings(self) -> tuple[str, ...]:
        return RULING, *self.approach.rulings

    @property
    def title(self) -> str:
        gap = f' from {self.distance}"' if self.distance else ""
        return f"{self.attacker.name} declares a charge at {self.defender.name}{gap}"

    @property
    def terms(self) -> str:
        title = self.approach.titles.get(str(self.charge_range))
        parts = [title and f"charges of {title}", self.at_reach and "striking at reach", "to the finish"]
        return ", ".join(str(part) for part in parts if part)

    def part_title(self, number: int) -> str:
        return super().part_title(number) if number else "The approach"


def _tallies(arrival: _Arrival, duel: Mapping[str, float]) -> dict[str, float]:
    """Of one opening, given the figures of its duel. There are none if a strike at reach has ended it."""
    began = arrival.charger is ATTACKER
    found = {name: duel.get(name, 0.0) for name in _TALLIES}
    found["no_reply"] = began * (not duel if arrival.at_reach else found["no_reply"])
    return found | {"attacker_charges": began, "expected_exchanges": found["expected_exchanges"] + arrival.at_reach}


@step
def _in_turn(chargers: tuple[_Charger, _Charger], gap: int) -> Step[_Arrival]:
    """The fighters take turns to declare a charge, the attacker first, until one arrives."""

    def in_return(left: _Arrival | int) -> Step[_Arrival | int] | _Arrival:
        return left if isinstance(left, _Arrival) else _declare(DEFENDER, chargers[DEFENDER], left)

    closer = _declare(ATTACKER, chargers[ATTACKER], gap).then(in_return).until(lambda left: left != gap)
    return closer.then(lambda left: left if isinstance(left, _Arrival) else _in_turn(chargers, left))


def _declare(side: Side, fighter: _Charger, gap: int) -> Step[_Arrival | int]:
    """Gives the arrival, or the gap that is left."""

    def moved(inches: int) -> Step[Any]:
        if inches + fighter.reach < gap:
            return say(side, f'falls short, {gap - inches}" away', gap - inches)
        return say(
            side, "comes within reach, and stops" if fighter.reach else "arrives", _Arrival(side, fighter.reach > 0)
        )

    declared, move = say(side, f'declares a charge over {gap}"'), fighter.covers.then(moved)
    if fighter.nerve is None:
        return declared.before(move)
    return declared.before(fighter.nerve).then(lambda passed: move if passed else say(side, "loses its nerve", gap))


def _seen_from(side: Side, pair: Any) -> Pair:
    """With this side's first. Done twice, it changes nothing."""
    return pair[side], pair[side.other]


def _retold(lines: Iterable[Line], attacker: Side, later: int) -> list[Line]:
    """The lines of a part in which this side was the attacker, so many exchanges later."""
    sides = _seen_from(attacker, SIDES)
    return [
        line._replace(exchange=line.exchange + later, who=None if line.who is None else sides[line.who])
        for line in lines
    ]


@registry.one_question()
def charge(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    distance: int | None = None,
    charge_range: str | None = None,
    at_reach: bool = False,
) -> Odds:
    """The exact odds, to the finish, when `attacker` declares a charge at `defender` over a gap of `distance` inches.

    If it falls short the defender declares one, and so on. `charge_range` picks one of the game's ranges: Necromunda
    has "plus-d3", "one-and-a-half" and "double". With `at_reach`, the longer Versatile weapon strikes from its reach.
    """
    return solve.solve(Charge(attacker, defender, ruleset, distance, charge_range, at_reach), estimate=False)


def simulate(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    distance: int | None = None,
    charge_range: str | None = None,
    at_reach: bool = False,
    trials: int = 10_000,
    seed: int = 1,
) -> Odds:
    """`charge`, counted over `trials` fights with dice from this `seed`."""
    return solve.simulate(Charge(attacker, defender, ruleset, distance, charge_range, at_reach), trials, seed)


def narrate(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    distance: int | None = None,
    charge_range: str | None = None,
    at_reach: bool = False,
    seed: int = 1,
) -> Story:
    """One fight with the arguments of `charge`, blow by blow. The same `seed` tells the same fight."""
    return solve.tell(Charge(attacker, defender, ruleset, distance, charge_range, at_reach), seed)


def sweep(
    attacker: Fighter,
    defender: Fighter,
    rulesets: Rules | Iterable[Rules] | None = None,
    distance: int | None = None,
    charge_range: str | None = None,
    at_reach: bool = False,
    vary: Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """`charge`, with a row for each of the `rulesets` and each combination of the values in `vary`.

    A key of `vary` is `distance`, `charge_range` or `at_reach`, or any key of `melee.sweep`.
    """
    return sweeps.swept(Charge(attacker, defender, None, distance, charge_range, at_reach), rulesets, vary)
