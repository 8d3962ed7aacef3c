"""Every pairing of eleven heavily equipped leaders: how many are exact, and what an answer or a refusal costs.

    uv run python benchmarks/leaders.py showdown finish

Each fight is solved in a new process. Times are CPU seconds, and memory is the peak of that process.
"""

import multiprocessing
import sys
from functools import partial
from itertools import product
from pathlib import Path
from time import process_time

from timing import alone, peak_megabytes

import melee
from melee.engine.errors import TooBig

LEADERS = melee.load_fighters("necromunda", Path(__file__).parent.parent / "tests" / "reference" / "big-leaders")


def solved(ruleset: str, exchanges: str, names: tuple[str, str]) -> tuple[bool, float, float, str]:
    began, exact = process_time(), True
    try:
        melee.duel(LEADERS[names[0]], LEADERS[names[1]], ruleset, exchanges)
    except TooBig:
        exact = False
    return exact, process_time() - began, peak_megabytes(), " v ".join(names)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        results = pool.map(partial(solved, *sys.argv[1:]), product(LEADERS, repeat=2), chunksize=1)
    for label, wanted in {"exact": True, "refused": False}.items():
        if rows := [row[1:] for row in results if row[0] == wanted]:
            seconds, _, who = max(rows)
            total, megabytes = sum(row[0] for row in rows), max(row[1] for row in rows)
            print(f"{len(rows)} {label}: {total:.0f} s in all, {seconds:.1f} s for {who}, at most {megabytes:.0f} MB")


if __name__ == "__main__":
    alone(main)
