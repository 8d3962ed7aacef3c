"""Time the 6,400-cell `batches` sweep beside icepool and a NumPy Monte Carlo, and check that they agree.

    uv run python benchmarks/sweep.py

Every timing is the first call in a new process, after the imports, in CPU seconds.
"""

import sys
from itertools import product
from statistics import median

import numpy as np
from timing import alone, reference, timed

AXES = {
    "attacker.A": range(1, 9),
    "defender.A": range(1, 9),
    "attacker.WS": range(2, 7),
    "defender.WS": range(2, 7),
    "charge_bonus": range(4),
}
CELLS = list(product(*AXES.values()))
AIM, REPEATS = 300, 5


def with_melee():
    import pandas  # noqa: F401

    import melee

    stimmer, batches = reference()["Ref Stimmer"], melee.ruleset("batches")  # which imports the rulesets
    return timed(lambda: melee.sweep(stimmer, stimmer, batches, 1, AXES)["attacker_wins"].to_numpy())


def with_icepool():
    from icepool_batches import attacker_wins

    return timed(lambda: np.array([attacker_wins(*cell) for cell in CELLS]))


def with_dice():
    from monte_carlo import attacker_wins

    random = np.random.default_rng(1)
    return timed(lambda: np.array([attacker_wins(*cell, random) for cell in CELLS]))


def main():
    times, (odds, *_) = zip(*(alone(with_melee) for _ in range(REPEATS)), strict=True)
    seconds = median(times)
    print(f"melee        {seconds:7.3f} s  (median of {REPEATS}, from {min(times):.3f} to {max(times):.3f})")
    ratios = {}
    for name, solve, tolerance in (("icepool", with_icepool, 1e-9), ("Monte Carlo", with_dice, 0.015)):
        theirs, found = alone(solve)
        gap, ratios[name] = np.abs(found - odds).max(), theirs / seconds
        print(f"{name:<13}{theirs:7.3f} s  {ratios[name]:.0f} times as long; the largest difference is {gap:.1e}")
        if gap > tolerance:
            sys.exit(f"{name} disagrees.")
    print(f"The aim of {AIM} times icepool's speed is {'met' if ratios['icepool'] >= AIM else 'missed'}.")


if __name__ == "__main__":
    main()
