"""The example games: two sweeps beside icepool, and the reference cases that have the most dice.

    uv run python benchmarks/own_games.py

Every timing is the first call in a new process, after the imports, in CPU seconds. icepool gives one field of a sweep,
and melee gives them all.
"""

import json
import sys
from itertools import product
from statistics import median

import numpy as np
from icepool import coin, d6
from timing import REFERENCE, alone, reference, timed

REPEATS = 3


def hit_pool(attacks, strength, toughness, critical, bonus):
    """The chance that one Ref Raider, with 12 Wounds, is felled by another."""
    need = 3 if strength > toughness else 4 if strength == toughness else 5
    wounds = d6.map(lambda face: critical if face == 6 else int(face >= need))
    return ((attacks + bonus) @ wounds).probability(">=", 12)


def highest_die(attacks, enemy_attacks, strength, defence, bonus):
    """The same for two Ref Captains, with 2 Wounds."""
    lead = d6.highest(attacks + bonus) - d6.highest(enemy_attacks)
    wins = lead.map(lambda by: by > 0 if by else coin(1, 2)).probability(True)
    need = min(max(4 - (strength - defence) // 2, 3), 6)
    return wins * (attacks @ (d6 >= need)).probability(">=", 2)


SWEEPS = {
    "hit-pool": (
        "Ref Raider",
        hit_pool,
        {
            "attacker.A": range(1, 9),
            "attacker.S": range(2, 7),
            "defender.T": range(2, 7),
            "attacker.critical": range(2, 6),
            "charge_bonus": range(4),
        },
    ),
    "highest-die": (
        "Ref Captain",
        highest_die,
        {
            "attacker.A": range(1, 7),
            "defender.A": range(1, 7),
            "attacker.S": range(3, 8),
            "defender.D": range(3, 8),
            "charge_bonus": range(3),
        },
    ),
}


def sweep_of(game):
    """A function that runs it."""
    import pandas  # noqa: F401

    import melee

    name, _, axes = SWEEPS[game]
    fighter, sweep = reference(game)[name], melee.sweep
    return lambda: sweep(fighter, fighter, game, vary=axes)


def with_melee(game):
    seconds, table = timed(sweep_of(game))
    return seconds, table["attacker_wins"].to_numpy()


def with_icepool(game):
    _, chance, axes = SWEEPS[game]
    return timed(lambda: np.array([float(chance(*cell)) for cell in product(*axes.values())]))


def seconds_for(case):
    import scipy.sparse.linalg  # noqa: F401

    import melee

    roster, duel = reference(case["game"]), melee.duel
    rules = melee.ruleset(case["ruleset"], **case["options"])
    pair = [roster[case[side]].replace(**case.get(f"{side}_set", {})) for side in ("attacker", "defender")]
    return timed(lambda: duel(*pair, rules, case["exchanges"] or "finish"))[0]


def main():
    for game in SWEEPS:
        runs = [(*alone(with_melee, game), *alone(with_icepool, game)) for _ in range(REPEATS)]
        ours, odds, theirs, expected = zip(*runs, strict=True)
        if np.abs(odds[0] - expected[0]).max() > 1e-9:
            sys.exit(f"icepool disagrees on {game}.")
        ours, theirs = median(ours), median(theirs)
        print(
            f"{game}, {len(odds[0]):,} cells: {ours:.3f} s. icepool takes {theirs / ours:.0f} times as long.",
            flush=True,
        )
    cases = json.loads((REFERENCE / "cases" / "any-game.json").read_text(encoding="utf-8"))
    for game in ("regiments", "face-to-face"):
        times = [(alone(seconds_for, case), case) for case in cases if case["game"] == game and "exchanges" in case]
        seconds, case = max(times, key=lambda each: each[0])
        slowest = f"{case['attacker']} v {case['defender']}, exchanges={case['exchanges'] or 'finish'}"
        middle = median(seconds for seconds, _ in times)
        print(f"{game}, {len(times)} duels: median {middle:.2f} s, and {seconds:.2f} s for {slowest}.", flush=True)


if __name__ == "__main__":
    main()
