"""The same fight as icepool_batches.py, rolled in NumPy for many trials at once."""

import numpy as np

TRIALS = 38_416
"""Enough for a 95% interval of ±0.5 points at even odds: (1.96 / 0.005)² / 4."""


def attacker_wins(a, b, ws_a, ws_b, bonus, random):
    wounds, flesh = np.full((2, TRIALS), 2, np.int8), np.zeros((2, TRIALS), np.int8)
    down = np.zeros((2, TRIALS), bool)
    left, size = [2 * a + 1 + bonus, b + 1], [a + bonus, b]
    while any(left):
        for side, ws in enumerate((ws_a, ws_b)):
            dice, enemy = min(left[side], size[side]), 1 - side
            live = np.flatnonzero(~down.any(axis=0))
            hurt, cuts, fallen = wounds[enemy, live], flesh[enemy, live], down[enemy, live]
            for _ in range(dice):
                hit, wound, save, injury, pulverise = random.integers(1, 7, (5, len(live)), np.int8)
                toughness = 4 - cuts
                through = (hit >= ws) & (wound >= 2 + (toughness > 2)) & (save < 6)
                hurt -= through & (hurt > 0)
                injured = through & (hurt == 0)
                cut = injured & (injury <= 2) & (pulverise < toughness)
                cuts += cut
                fallen |= (injured & ~cut) | (cuts >= 4)
            wounds[enemy, live], flesh[enemy, live], down[enemy, live] = hurt, cuts, fallen
            left[side] -= dice
        size[0] = a
    return down[1].mean()
