"""How time and memory grow with the job, how soon a slider has its odds, and whether the caches stay bounded.

    uv run python benchmarks/growth.py

Each measurement is in a new process, in CPU seconds. Memory is the growth of the process's peak.
"""

import random
from functools import partial
from itertools import product
from statistics import median, quantiles

from sweep import AXES
from timing import alone, peak_megabytes, reference, timed


def measured(work):
    import pandas  # noqa: F401

    before = peak_megabytes()
    return timed(work)[0], peak_megabytes() - before


def cells(times):
    import melee

    stimmer = reference()["Ref Stimmer"]
    more = {"attacker.S": [3, 4], "defender.save": range(2, 7)} if times == 10 else {}
    return measured(lambda: melee.sweep(stimmer, stimmer, "batches", 1, AXES | more))


def pairings(times):
    import melee

    pairs = random.Random(1).sample(list(product(melee.load_fighters("necromunda").values(), repeat=2)), 60 * times)
    return measured(lambda: [melee.compare(*pair) for pair in pairs])


def slider_moves(exchanges):
    """What a workbench solves after one step on each of the charger's sliders, once its first view is drawn."""
    import melee

    fighters, found = list(melee.load_fighters("necromunda").values()), []
    for attacker, defender in zip(fighters, random.Random(1).sample(fighters, len(fighters)), strict=True):
        melee.compare(attacker, defender, exchanges=exchanges)
        for stat in ("WS", "S", "T", "W", "I", "A", "save"):
            usual = attacker.stat(stat)
            moved = attacker.replace(**{stat: usual + 1 if usual < 6 else usual - 1})
            found.append(timed(partial(melee.compare, moved, defender, exchanges=exchanges))[0])
    return found


def long_sitting(fights=6000):
    """Peak memory and the caches' own count, after each quarter of many different fights."""
    import melee
    from melee.engine.memo import Memo

    dice, fighters, found = random.Random(1), list(melee.load_fighters("necromunda").values()), []
    for number in range(1, fights + 1):
        ranges = {"WS": (2, 6), "S": (2, 6), "T": (2, 6), "W": (1, 4), "A": (1, 3)}
        stats = ({name: dice.randint(*ends) for name, ends in ranges.items()} for _ in range(2))
        melee.compare(*(dice.choice(fighters).replace(**each) for each in stats))
        if number % (fights // 4) == 0:
            cached = sum(each.size for each in Memo.every) / 2**20
            found.append(f"{number:,}: {peak_megabytes():.0f} MB ({cached:.0f} in caches)")
    return found, sum(each.budget for each in Memo.every) / 2**20


def main():
    for name, job in (("6,400 to 64,000 cells", cells), ("60 to 600 pairings", pairings)):
        (small, held), (large, more) = alone(job, 1), alone(job, 10)
        print(f"{name}: {small:.2f} to {large:.2f} s ({large / small:.1f}×), {held:.0f} to {more:.0f} MB", flush=True)
    for exchanges in (1, "finish"):
        moves = [1000 * each for each in alone(slider_moves, exchanges)]
        spread = f"median {median(moves):.0f} ms, 95% within {quantiles(moves, n=20)[-1]:.0f}, slowest {max(moves):.0f}"
        print(f"{len(moves)} slider moves, six rulesets, exchanges={exchanges}: {spread}", flush=True)
    marks, budget = alone(long_sitting)
    print(f"Peak memory by views of a long sitting: {'; '.join(marks)}. The caches may hold {budget:.0f} MB.")


if __name__ == "__main__":
    main()
