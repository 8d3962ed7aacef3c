"""Fights played with seeded dice: many, to count, or one, to tell."""

from collections import Counter
from typing import Any

import numpy as np

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.analysis.intervals import intervals
from melee.analysis.progress import progress
from melee.analysis.results import Effort, Simulation, Story
from melee.engine import SIDES, Exchanges, limits
from melee.engine.choices.habits import STAND_IN
from melee.engine.exact.fields import FIELDS, read_off
from melee.engine.sampler import Sampler
from melee.games.profiles import Fighter


def simulate(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    exchanges: Exchanges = 1,
    trials: int = 10_000,
    seed: int = 1,
) -> Simulation:
    """The fields of `duel`, counted over `trials` fights, each with a 95% interval in `intervals`."""
    rules, exchanges = fights.rules_for(attacker, defender, ruleset), fights.length(exchanges)
    trials, seed = fights.whole("trials", trials, 1, limits.TRIALS), fights.whole("seed", seed, 0, 10**18)
    ends: Counter[tuple[Any, Any]] = Counter()
    totals = np.zeros(5)
    with fights.running(rules, attacker, defender):
        fight = fights.set_up(rules, attacker, defender)
        sampler = Sampler(fight, exchanges, seed)
        for _ in progress(range(trials), trials, "Fights"):
            played = sampler.play()
            ends[played.conditions] += 1
            totals += (*played.tally, played.exchanges)

    down = np.array([[pair[side].down for pair in ends] for side in (0, 1)], dtype=float)
    hurt = np.array([[fight.is_hurt(side, pair[side]) for pair in ends] for side in SIDES], dtype=float)
    shares = dict(zip(FIELDS, (np.array(list(ends.values())) @ read_off(down, hurt) / trials).tolist(), strict=True))
    dice, throws, decisions, shares["no_reply"], fought = (totals / trials).tolist()
    return Simulation(
        attacker,
        defender,
        rules,
        exchanges,
        fights.not_modelled(rules, attacker, defender, exchanges=exchanges),
        **shares,
        expected_exchanges=fought,
        effort=Effort(dice, throws, decisions),
        ends={pair: times / trials for pair, times in ends.items()},
        trials=trials,
        seed=seed,
        intervals=intervals(shares, trials),
        policy=STAND_IN if sampler.stood_in else "",
    )


def narrate(
    attacker: Fighter, defender: Fighter, ruleset: Rules | None = None, exchanges: Exchanges = 1, seed: int = 1
) -> Story:
    """One fight, blow by blow, with its dice. The same seed tells the same fight."""
    rules, exchanges = fights.rules_for(attacker, defender, ruleset), fights.length(exchanges)
    seed = fights.whole("seed", seed, 0, 10**18)
    with fights.running(rules, attacker, defender):
        sampler = Sampler(fights.set_up(rules, attacker, defender), exchanges, seed, tell=True)
        played = sampler.play()
    left_out = fights.not_modelled(rules, attacker, defender, exchanges=exchanges)
    return Story(
        attacker,
        defender,
        rules,
        exchanges,
        left_out,
        seed,
        tuple(played.lines),
        played.conditions,
        policy=STAND_IN if sampler.stood_in else "",
    )
