"""Solve every pairing of the shipped rosters exactly, under every ruleset, for one exchange and to the finish.

    uv run python benchmarks/pairings.py [GAME ...] [--rules NAME]... [--every N]

Times are CPU seconds. Pairings share work, as they do in a report, so the slowest few of each row are solved again with
every cache empty, and that is the time shown. Memory is what Python and NumPy allocate during that cold solve.
"""

import argparse
import sys
import tracemalloc
from itertools import product
from time import process_time
from typing import NamedTuple

from timing import alone, peak_megabytes, reference

import melee
from melee.engine import Exchanges
from melee.engine.memo import forget_everything
from melee.model.profiles import Fighter

SECONDS, MEGABYTES = 2, 1024
SOLVED_AGAIN = 3
Pairing = tuple[Fighter, Fighter]


class Row(NamedTuple):
    ruleset: str
    exchanges: Exchanges
    pairings: int
    total: float
    slowest: float
    megabytes: float
    who: str

    def __str__(self) -> str:
        return (
            f"{self.ruleset:<20}{self.exchanges:>9}{self.pairings:>10}{self.total:>9.2f}{self.slowest:>11.2f}"
            f"{self.megabytes:>9.0f}  {self.who}"
        )


def timed(pairing: Pairing, ruleset: str, exchanges: Exchanges, cold: bool = False) -> float:
    if cold:
        forget_everything()
    began = process_time()
    odds = melee.duel(*pairing, ruleset, exchanges)
    seconds = process_time() - began
    if abs(odds.attacker_wins + odds.defender_wins + odds.both_down + odds.both_standing - 1) > 1e-9:
        sys.exit(f"The outcomes do not add up to 1: {odds.heading}")
    return seconds


def allocated(pairing: Pairing, ruleset: str, exchanges: Exchanges) -> float:
    tracemalloc.start()
    timed(pairing, ruleset, exchanges, cold=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def measure(pairings: list[Pairing], ruleset: str, exchanges: Exchanges) -> Row:
    forget_everything()
    times = {pairing: timed(pairing, ruleset, exchanges) for pairing in pairings}
    suspects = sorted(times, key=times.__getitem__)[-SOLVED_AGAIN:]
    cold = {pairing: timed(pairing, ruleset, exchanges, cold=True) for pairing in suspects}
    slowest = max(cold, key=cold.__getitem__)
    megabytes = max(allocated(pairing, ruleset, exchanges) for pairing in suspects)
    who = " v ".join(fighter.name for fighter in slowest)
    return Row(ruleset, exchanges, len(pairings), sum(times.values()), cold[slowest], megabytes, who)


def main() -> None:
    known = melee.rulesets()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME", help="by default, every game")
    parser.add_argument("--rules", action="append", choices=list(known["name"]), metavar="NAME", help="only these")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth pairing, for a quick look")
    asked = parser.parse_args()
    try:
        tables = [melee.rulesets(game) for game in asked.games] or [known]
    except melee.MeleeError as error:
        parser.error(str(error))
    chosen = [row for table in tables for row in table.itertuples() if row.name in (asked.rules or [row.name])]
    if not chosen or asked.every < 1:
        parser.error("nothing is left to solve. Name rulesets of the games given, and an N of 1 or more.")

    import scipy.sparse.linalg  # noqa: F401  # so that no pairing is charged for the import

    print(f"{'ruleset':<20}{'exchanges':>9}{'pairings':>10}{'all (s)':>9}{'worst (s)':>11}{'MB':>9}  slowest pairing")
    rows = []
    for rules in chosen:
        pairings = list(product(melee.load_fighters(rules.game).values(), repeat=2))[:: asked.every]
        jobs: list[tuple[list[Pairing], Exchanges]] = [(pairings, 1), (pairings, "finish")]
        if rules.game == "necromunda" and "play" in rules.options:
            stimmer = reference()["Ref Stimmer"]
            jobs.append(([(stimmer, stimmer)], "finish"))
        for job, exchanges in jobs:
            rows.append(measure(job, rules.name, exchanges))
            print(rows[-1], flush=True)

    worst, held = max(rows, key=lambda row: row.slowest), peak_megabytes()
    megabytes = max(row.megabytes for row in rows)
    print(f"\nSlowest: {worst.who}, {worst.ruleset}, exchanges={worst.exchanges}: {worst.slowest:.2f} s.")
    print(f"Peak memory: {megabytes:.0f} MB for one solve, {held:.0f} MB for the whole run.")
    met = worst.slowest <= SECONDS and max(megabytes, held) <= MEGABYTES
    print(f"The aim of {SECONDS} s and {MEGABYTES} MB is {'met' if met else 'missed'}.")


if __name__ == "__main__":
    alone(main)
