"""What the checks for slips in a designer's rule cost a sweep: its time with them, and with them taken out.

    uv run python benchmarks/slips.py

Every timing is the first call in a new process, after the imports, in CPU seconds. The best of five counts.
"""

from contextlib import nullcontext

from own_games import SWEEPS, sweep_of
from timing import alone, timed

ROUNDS = 5


def seconds(job, checked):
    from everyday_jobs import JOBS, warm_up

    from melee.ask import fights, grid

    warm_up()
    sweep = sweep_of(job) if job in SWEEPS else JOBS[job]
    if not checked:
        assert fights.checking and grid.Grid._check_corner  # or they have moved, and nothing would be taken out
        fights.checking = lambda replays: nullcontext()
        grid.Grid._check_corner = lambda self, corner: None
    return timed(sweep)[0]


if __name__ == "__main__":
    for job in ("house-rule", *SWEEPS):
        rounds = [(alone(seconds, job, True), alone(seconds, job, False)) for _ in range(ROUNDS)]
        checked, bare = map(min, zip(*rounds, strict=True))
        print(f"{job}: {1000 * checked:.0f} ms, of which the checks are {1 - bare / checked:.0%}", flush=True)
