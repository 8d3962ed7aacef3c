"""Every pairing of eleven heavily equipped leaders: how many are exact, and what an answer or a refusal costs.

    uv run python benchmarks/leaders.py showdown finish

Each fight is solved in a new process. Times are CPU seconds, and memory is the peak of that process.
"""

import sys
from itertools import product
from pathlib import Path

from timing import alone, peak_megabytes, timed

import melee
from melee.engine.errors import TooBig

LEADERS = melee.load_fighters("necromunda", Path(__file__).parent.parent / "tests" / "reference" / "big-leaders")


def is_exact(attacker: str, defender: str, ruleset: str, exchanges: str) -> bool:
    try:
        melee.duel(LEADERS[attacker], LEADERS[defender], ruleset, exchanges)
    except TooBig:
        return False
    return True


def measured(attacker: str, defender: str, ruleset: str, exchanges: str) -> tuple[bool, float, float, str]:
    seconds, exact = timed(lambda: is_exact(attacker, defender, ruleset, exchanges))
    return exact, seconds, peak_megabytes(), f"{attacker} v {defender}"


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    results = [alone(measured, *pair, *sys.argv[1:]) for pair in product(LEADERS, repeat=2)]
    for label, wanted in {"exact": True, "refused": False}.items():
        if rows := [row[1:] for row in results if row[0] == wanted]:
            seconds, _, who = max(rows)
            total, megabytes = sum(row[0] for row in rows), max(row[1] for row in rows)
            print(f"{len(rows)} {label}: {total:.0f} s in all, {seconds:.1f} s for {who}, at most {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
