"""Checking what a brawl is asked with, and answering."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

from melee.analysis import cell_by_cell, fights
from melee.analysis.fights import Rules
from melee.analysis.intervals import intervals
from melee.analysis.progress import progress
from melee.engine import Exchanges, MeleeError, limits
from melee.engine.errors import TooBig
from melee.games import profiles
from melee.games.cells import key
from melee.games.necromunda.analysis import asking, brawl_chain
from melee.games.necromunda.analysis.brawl_chain import End
from melee.games.necromunda.analysis.brawl_play import Player
from melee.games.necromunda.analysis.brawl_results import (
    CHANCES,
    FIELDS,
    BrawlOdds,
    BrawlSimulation,
    BrawlStory,
    Fought,
)
from melee.games.necromunda.analysis.rolling import Dice
from melee.games.necromunda.brawl import RULINGS, SPLITS, Brawl
from melee.games.necromunda.fighter import Fighter

if TYPE_CHECKING:
    import pandas as pd

Fighters = Fighter | Iterable[Fighter]
_SUBJECT = "several fighters in a brawl"


def brawl(
    attackers: Fighters,
    defenders: Fighters,
    ruleset: Rules | None = None,
    rounds: Exchanges = 1,
    split: str = "even",
    sweeping: bool = False,
) -> BrawlOdds:
    """The exact odds when one fighter meets a mob of up to four, after a number of rounds or at the `"finish"`.

    The lone fighter deals its dice round its enemies or, with `split="focus"`, gives them all to the first. With
    `sweeping`, an Unwieldy weapon has its whole pool against each.
    """
    asked, fight = _set_up(attackers, defenders, ruleset, rounds, split, sweeping)
    with fights.running(fight.rules, fight.lone, *fight.mob):
        solved = _solved(fight, asked.rounds)
    if isinstance(solved, TooBig):
        advice = "For an estimate, use melee.brawls.simulate."
        raise TooBig(f"{asked.title}: that is too big to solve exactly under {fight.rules.label}. {solved} {advice}")
    ends, fought = solved
    return BrawlOdds(**vars(asked), **_figures(fight, ends), expected_rounds=fought)


def _solved(fight: Brawl, rounds: Exchanges) -> tuple[dict[End, float], float] | TooBig:
    """The exact result, or why there is none."""
    try:
        return brawl_chain.solve(fight, rounds)
    except TooBig as error:
        return error


def simulate(
    attackers: Fighters,
    defenders: Fighters,
    ruleset: Rules | None = None,
    rounds: Exchanges = 1,
    split: str = "even",
    sweeping: bool = False,
    trials: int = 10_000,
    seed: int = 1,
) -> BrawlSimulation:
    """The fields of `brawl`, counted over `trials` brawls. Each chance has a 95% interval in `intervals`."""
    trials, seed = fights.whole("trials", trials, 1, limits.TRIALS), fights.whole("seed", seed, 0, 10**18)
    asked, fight = _set_up(attackers, defenders, ruleset, rounds, split, sweeping)
    ends: Counter[End] = Counter()
    fought = 0
    with fights.running(fight.rules, fight.lone, *fight.mob):
        # Best play is worked out for each exchange from each pair of conditions, which is as big as an exact round.
        too_big = fight.rules.has("play") and isinstance(_solved(fight, 1), TooBig)
        player = Player(fight, Dice(seed, fight.plays, by_habit=too_big))
        for _ in progress(range(trials), trials, "Brawls"):
            ends[player.play(asked.rounds)] += 1
            fought += player.rounds
    figures = _figures(fight, {end: times / trials for end, times in ends.items()})
    bounds = intervals({name: figures[name] for name in CHANCES}, trials)
    figures |= {"expected_rounds": fought / trials, "intervals": bounds, "policy": player.dice.policy}
    return BrawlSimulation(**vars(asked), **figures, trials=trials, seed=seed)


def narrate(
    attackers: Fighters,
    defenders: Fighters,
    ruleset: Rules | None = None,
    rounds: Exchanges = 1,
    split: str = "even",
    sweeping: bool = False,
    seed: int = 1,
) -> BrawlStory:
    """One brawl, blow by blow, with its dice. The same seed tells the same brawl."""
    seed = fights.whole("seed", seed, 0, 10**18)
    asked, fight = _set_up(attackers, defenders, ruleset, rounds, split, sweeping)
    with fights.running(fight.rules, fight.lone, *fight.mob):
        player = Player(fight, Dice(seed, fight.plays, tell=True))
        player.play(asked.rounds)
    attacking, defending = fight.by_side([player.lone], player.mob)
    return BrawlStory(
        **vars(asked),
        seed=seed,
        lines=tuple(player.lines),
        conditions=(*attacking, *defending),
        policy=player.dice.policy,
    )


def sweep(
    attackers: Fighters,
    defenders: Fighters,
    rulesets: Rules | Iterable[Rules] | None = None,
    rounds: Exchanges = 1,
    split: str = "even",
    sweeping: bool = False,
    vary: Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """A row for each ruleset and each combination of the values in `vary`.

    A key of `vary` is `rounds`, `split` or `sweeping`; `attackers` or `defenders` for the number on that side, whose
    list is cut short or repeated; an option; or a stat after `attacker.`, `defender.` or `both.`, for the whole side.
    """
    sides = {"attackers": _side("attackers", attackers), "defenders": _side("defenders", defenders)}
    game = asking.rules_for([*sides["attackers"], *sides["defenders"]], None, _SUBJECT).game

    def solve(cell: cell_by_cell.Cell) -> BrawlOdds:
        given: dict[str, Any] = {"rounds": rounds, "split": split, "sweeping": sweeping} | cell.arguments
        for (name, fighters), stats in zip(sides.items(), cell.stats, strict=True):
            given[name] = [each.replace(**stats) for each in islice(cycle(fighters), given.get(name, len(fighters)))]
        try:
            return brawl(ruleset=cell.rules, **given)
        except TooBig:
            return simulate(ruleset=cell.rules, trials=limits.ESTIMATE_TRIALS, **given)

    arguments = {name: partial(fights.whole, name, low=1, high=limits.MOB) for name in sides} | _ARGUMENTS
    pair = sides["attackers"][0], sides["defenders"][0]
    table = cell_by_cell.sweep(pair, fights.listed(rulesets, game.name), vary, arguments, solve, FIELDS)
    table.attrs["rulings"] = list(RULINGS)
    return table


def _rounds(given: object) -> Exchanges:
    try:
        return "finish" if key(given) == "finish" else fights.whole("rounds", given, 1, limits.EXCHANGES)
    except MeleeError as error:
        raise MeleeError(f'{str(error).removesuffix(".")}, or "finish".') from None


_ARGUMENTS: dict[str, Any] = {
    "rounds": _rounds,
    "split": partial(asking.one_of, "split", SPLITS),
    "sweeping": partial(asking.yes_or_no, "sweeping"),
}


def _side(name: str, given: Any) -> tuple[Fighter, ...]:
    if isinstance(given, Mapping):
        given = given.values()
    elif isinstance(given, profiles.Fighter | str) or not isinstance(given, Iterable):
        given = [given]
    fighters = tuple(islice(given, limits.MOB + 1))
    if not fighters:
        raise MeleeError(f"There are no {name}. List at least one fighter.")
    if len(fighters) > limits.MOB:
        raise MeleeError(f"Too many {name}: the limit for a mob is {limits.MOB}. List those that reach base contact.")
    return fighters


def _set_up(
    attackers: Fighters, defenders: Fighters, ruleset: Rules | None, rounds: object, split: object, sweeping: object
) -> tuple[Fought, Brawl]:
    attacking, defending = _side("attackers", attackers), _side("defenders", defenders)
    everyone = attacking + defending
    rules = asking.rules_for(everyone, ruleset, _SUBJECT)
    if len(attacking) > 1 and len(defending) > 1:
        raise MeleeError(
            f"There are {len(attacking)} attackers and {len(defending)} defenders, but a brawl is several against one. "
            "List one fighter on either side."
        )
    given = {"rounds": rounds, "split": split, "sweeping": sweeping}
    read = {name: check(given[name]) for name, check in _ARGUMENTS.items()}
    with fights.running(rules, *everyone):
        fight = Brawl(rules, attacking, defending, read["split"], read["sweeping"])
        left_out = tuple(sorted(fight.not_modelled().union(fights.not_modelled(rules, *everyone))))
    return Fought(attacking, defending, rules, **read, not_modelled=left_out), fight


def _figures(fight: Brawl, ends: Mapping[End, float]) -> dict[str, Any]:
    def chance(lone_is_down: bool, mob_is_down: bool) -> float:
        found = (p for end, p in ends.items() if (end.lone_is_down, not end.standing) == (lone_is_down, mob_is_down))
        return min(float(sum(found)), 1.0)

    attacker_wins, defender_wins = fight.by_side(chance(False, True), chance(True, False))
    lone = (chance(True, False) + chance(True, True),)
    mob = tuple(float(sum(p for end, p in ends.items() if at not in end.standing)) for at in range(len(fight.mob)))
    attackers_down, defenders_down = fight.by_side(lone, mob)
    return {
        "attacker_wins": attacker_wins,
        "defender_wins": defender_wins,
        "both_down": chance(True, True),
        "both_standing": chance(False, False),
        "edge": attacker_wins - defender_wins,
        "attackers_down": attackers_down,
        "defenders_down": defenders_down,
    }
