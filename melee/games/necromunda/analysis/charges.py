"""A charge from a distance and the duel that follows, solved exactly or played with dice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from melee.analysis import cell_by_cell, fights, play
from melee.analysis.duel import duel
from melee.analysis.fights import Rules
from melee.analysis.intervals import intervals
from melee.analysis.results import Effort, Odds
from melee.engine import ATTACKER, DEFENDER, SIDES, MeleeError, Side, Step, limits
from melee.engine.errors import TooBig
from melee.engine.exact.fields import FIELDS, read_off
from melee.engine.exact.matrices import Conditions
from melee.engine.exact.solver import transitions
from melee.engine.sampler import Line
from melee.games import setting_up
from melee.games.necromunda import names
from melee.games.necromunda.analysis import asking, charge_results
from melee.games.necromunda.analysis.charge_results import ChargeOdds, ChargeSimulation, ChargeStory, Declared
from melee.games.necromunda.analysis.rolling import Dice
from melee.games.necromunda.charge import RANGES, RULINGS, Arrival, approach, charger, strike_at_reach
from melee.games.necromunda.fighter import Fighter
from melee.games.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd

Pair = tuple[Any, Any]
Outcomes = Callable[..., Mapping[tuple[Any, Pair], float]]
"""Given a weight, two conditions, and a step's function and arguments: the weight of each value and two conditions."""
_SUBJECT = "a charge from a distance"
_ARGUMENTS: dict[str, Any] = {
    "distance": partial(fights.whole, "distance", low=1, high=limits.INCHES),
    "charge_range": partial(asking.one_of, "charge_range", tuple(RANGES)),
    "at_reach": partial(asking.yes_or_no, "at_reach"),
}


class _Opening(NamedTuple):
    """One way in which the fighters come to blows."""

    weight: float
    """Its chance, or how many of the simulated fights began so."""
    arrival: Arrival
    conditions: Pair
    duel: tuple[Any, Any, Ruleset] | None
    """The charger, its enemy and the rules of the duel that follows, or None if a strike at reach has ended it."""

    @property
    def duel_charger(self) -> Side:
        return self.arrival.charger.other if self.arrival.at_reach else self.arrival.charger


def charge(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    distance: int | None = None,
    charge_range: str = "plus-d3",
    at_reach: bool = False,
) -> ChargeOdds:
    """The exact odds, to the finish, when `attacker` declares a charge over a gap of `distance` inches.

    If it falls short the defender declares one, and so on. `charge_range` is `"plus-d3"`, `"one-and-a-half"` or
    `"double"`. With `at_reach`, the longer Versatile weapon strikes from its reach.
    """
    try:
        return _exact(_declared(attacker, defender, ruleset, distance, charge_range, at_reach), duel)
    except TooBig as error:
        raise TooBig(f"{error} An estimate of the whole charge comes from melee.charges.simulate.") from None


def simulate(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    distance: int | None = None,
    charge_range: str = "plus-d3",
    at_reach: bool = False,
    trials: int = 10_000,
    seed: int = 1,
) -> ChargeSimulation:
    """The fields of `charge`, counted over `trials` fights, each with a 95% interval in `intervals`."""
    trials, seed = fights.whole("trials", trials, 1, limits.TRIALS), fights.whole("seed", seed, 0, 10**18)
    asked, dice = _declared(attacker, defender, ruleset, distance, charge_range, at_reach), Dice(seed)

    def rolled(times: int, *step: Any) -> Mapping[tuple[Any, Pair], float]:
        return Counter((value, played.conditions) for value, played in (dice.play(*step) for _ in range(times)))

    parts = [
        (each, each.duel and play.simulate(*each.duel, "finish", int(each.weight), dice.random.getrandbits(32)))
        for each in _openings(asked, trials, rolled)
    ]
    figures = _mixed(asked, parts)
    bounds = intervals({name: figures[name] for name in charge_results.FIELDS}, trials)
    policy = next((odds.policy for _, odds in parts if odds and odds.policy), "")
    return ChargeSimulation(**vars(asked), **figures, trials=trials, seed=seed, intervals=bounds, policy=policy)


def narrate(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    distance: int | None = None,
    charge_range: str = "plus-d3",
    at_reach: bool = False,
    seed: int = 1,
) -> ChargeStory:
    """One charge and its fight, blow by blow, with the dice. The same seed tells the same fight."""
    seed = fights.whole("seed", seed, 0, 10**18)
    asked, dice = _declared(attacker, defender, ruleset, distance, charge_range, at_reach), Dice(seed, tell=True)
    told = []

    def rolled(once: int, *step: Any) -> Mapping[tuple[Any, Pair], float]:
        value, played = dice.play(*step)
        told.append(played.lines)
        return {(value, played.conditions): once}

    (opening,) = _openings(asked, 1, rolled)
    lines, conditions = _retold(told[0], ATTACKER, -1), opening.conditions
    if opening.arrival.at_reach:
        lines += _retold(told[1], opening.arrival.charger, 0)
    policy = ""
    if opening.duel:
        story = play.narrate(*opening.duel, "finish", dice.random.getrandbits(32))
        lines += _retold(story.lines, opening.duel_charger, len(told) - 1)
        conditions = _seen_from(opening.duel_charger, story.conditions)
        policy = story.policy
    return ChargeStory(**vars(asked), seed=seed, lines=tuple(lines), conditions=conditions, policy=policy)


def sweep(
    attacker: Fighter,
    defender: Fighter,
    rulesets: Rules | Iterable[Rules] | None = None,
    distance: int | None = None,
    charge_range: str = "plus-d3",
    at_reach: bool = False,
    vary: Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """A row for each ruleset and each combination of the values in `vary`.

    A key of `vary` is `distance`, `charge_range` or `at_reach`, or any key of `melee.sweep`.
    """
    game = asking.rules_for([attacker, defender], None, _SUBJECT).game
    solved = cache(duel)  # most cells come down to the same few duels

    def solve(cell: cell_by_cell.Cell) -> ChargeOdds:
        given: dict[str, Any] = {"distance": distance, "charge_range": charge_range, "at_reach": at_reach}
        fight = attacker.replace(**cell.stats[ATTACKER]), defender.replace(**cell.stats[DEFENDER]), cell.rules
        try:
            return _exact(_declared(*fight, **given | cell.arguments), solved)
        except TooBig:
            return simulate(*fight, **given | cell.arguments, trials=limits.ESTIMATE_TRIALS)

    chosen = fights.listed(rulesets, game.name)
    table = cell_by_cell.sweep((attacker, defender), chosen, vary, _ARGUMENTS, solve, charge_results.FIELDS)
    table.attrs["rulings"] = list(RULINGS)
    return table


def _declared(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None,
    distance: object,
    charge_range: object,
    at_reach: object,
) -> Declared:
    rules = asking.rules_for([attacker, defender], ruleset, _SUBJECT)
    if distance is None:
        raise MeleeError("Say how far apart the fighters are, in inches, such as distance=7.")
    given = {"distance": distance, "charge_range": charge_range, "at_reach": at_reach}
    read = {name: check(given[name]) for name, check in _ARGUMENTS.items()}
    on_the_way = set(names.ON_A_CHARGE).intersection(attacker.names + defender.names)
    on_the_way -= {"Fearsome", "Versatile"} if read["at_reach"] else {"Fearsome"}
    left_out = tuple(sorted(on_the_way.union(fights.not_modelled(rules, attacker, defender, exchanges="finish"))))
    return Declared(attacker, defender, rules, "finish", left_out, **read)


def _exact(asked: Declared, solve: Callable[..., Odds]) -> ChargeOdds:
    parts = [(each, each.duel and solve(*each.duel, "finish")) for each in _openings(asked, 1.0, _chances)]
    return ChargeOdds(**vars(asked), **_mixed(asked, parts))


def _chances(weight: float, start: Pair, build: Callable[..., Step[Any]], *arguments: Any) -> dict[Any, float]:
    (a, b), by_value = transitions(build(*arguments), [Conditions.of([each]) for each in start])
    found = {}
    for value, matrix in by_value.items():
        ends = matrix[a.number[start[0]], b.number[start[1]]]
        for one, other in zip(*ends.nonzero(), strict=True):
            found[value, (a.conditions[one], b.conditions[other])] = weight * float(ends[one, other])
    return found


def _openings(asked: Declared, weight: float, outcomes: Outcomes) -> list[_Opening]:
    rules = asked.ruleset
    pair: Pair = asked.attacker, asked.defender
    with fights.running(rules, *pair):
        start = setting_up.set_up(rules, *pair).start
        chargers = tuple(charger(rules, *_seen_from(side, pair), asked.at_reach) for side in SIDES)
        arrivals = outcomes(weight, start, approach, chargers, asked.distance, asked.charge_range)
        return [
            opening
            for (arrival, _), share in arrivals.items()
            for opening in _after(arrival, share, rules, pair, start, outcomes)
        ]


def _after(
    arrival: Arrival, weight: float, rules: Ruleset, pair: Pair, start: Pair, outcomes: Outcomes
) -> Iterator[_Opening]:
    side = arrival.charger
    fighter, enemy = _seen_from(side, pair)
    if not arrival.at_reach:
        yield _Opening(weight, arrival, start, (fighter, enemy, _played_from(side, rules)))
        return
    in_return = _played_from(side.other, rules)
    if rules.has("versatile") and "off" in rules.option("versatile").cell.choices:
        in_return = in_return.replace(versatile="off")
    for (_, after), share in outcomes(weight, _seen_from(side, start), strike_at_reach, rules, fighter, enemy).items():
        struck = after[DEFENDER]
        hurt = enemy.starting_with(**{name: getattr(struck, name) for name in rules.game.standing(enemy)})
        yield _Opening(share, arrival, _seen_from(side, after), None if struck.down else (hurt, fighter, in_return))


def _seen_from(side: Side, pair: Pair) -> Pair:
    """With this side's first. Done twice, it changes nothing."""
    return pair[side], pair[side.other]


def _played_from(side: Side, rules: Ruleset) -> Ruleset:
    """The rules of a duel in which this side charges. Each fighter keeps its own way to play."""
    if side == ATTACKER or not rules.has("attacker_play"):
        return rules
    return rules.replace(attacker_play=rules.options.defender_play, defender_play=rules.options.attacker_play)


def _retold(lines: Iterable[Line], attacker: Side, later: int) -> list[Line]:
    """The lines of a part in which this side was the attacker, so many exchanges later."""
    sides = _seen_from(attacker, SIDES)
    return [
        line._replace(exchange=line.exchange + later, who=None if line.who is None else sides[line.who])
        for line in lines
    ]


def _mixed(asked: Declared, parts: list[tuple[_Opening, Any]]) -> dict[str, Any]:
    """The figures over all the openings, each given with the odds of its duel, if it has one."""
    whole = sum(opening.weight for opening, _ in parts)
    ends: dict[Pair, float] = defaultdict(float)
    charges = no_reply = exchanges = 0.0
    effort = np.zeros(3)
    for opening, odds in parts:
        chance, (side, at_reach) = opening.weight / whole, opening.arrival
        if side == ATTACKER:
            charges += chance
        if at_reach:
            exchanges += chance
        if odds is None:
            ends[opening.conditions] += chance
            no_reply += chance if side == ATTACKER else 0
            continue
        for pair, then in odds.ends.items():
            ends[_seen_from(opening.duel_charger, pair)] += chance * then
        if side == ATTACKER and not at_reach:
            no_reply += chance * odds.no_reply
        exchanges += chance * odds.expected_exchanges
        effort += chance * np.array(odds.effort)

    fight = setting_up.set_up(asked.ruleset, asked.attacker, asked.defender)
    down = np.array([[pair[side].down for pair in ends] for side in SIDES], dtype=float)
    hurt = np.array([[fight.is_hurt(side, pair[side]) for pair in ends] for side in SIDES], dtype=float)
    figures = np.clip(np.array(list(ends.values())) @ read_off(down, hurt), -1, 1)
    return dict(zip(FIELDS, figures.tolist(), strict=True)) | {
        "no_reply": no_reply,
        "attacker_charges": min(charges, 1.0),
        "expected_exchanges": exchanges,
        "effort": Effort(*effort.tolist()),
        "ends": dict(ends),
    }
