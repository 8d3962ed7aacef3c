"""The jobs that designers really run, by another release and by this checkout, with their results compared.

    git worktree add ../release 141d103
    uv run python benchmarks/everyday.py ../release [JOB ...]

Each timing is a new process of this Python, in CPU seconds. The two take turns, and the best of three counts.
"""

import os
import subprocess
import sys
from pathlib import Path

import timing  # noqa: F401  # one thread, and no progress bars

HERE = Path(__file__).resolve().parent
JOBS = ("stats", "finish", "house-rule", "kill-team", "best-play", "pairings", "brawl", "loadouts")
ROUNDS = 3


def run(checkout, job):
    """Seconds, rows, and the sum of their edges."""
    command = [sys.executable, HERE / "everyday_jobs.py", job]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    return tuple(map(float, subprocess.check_output(command, env=environment, cwd=checkout).split()))


def main(release, *jobs):
    print(f"{'job':<12}{'rows':>6}{'release':>9}{'now':>9}{'times as fast':>15}")
    for job in jobs or JOBS:
        rounds = [(run(Path(release).resolve(), job), run(HERE.parent, job)) for _ in range(ROUNDS)]
        (before, _, theirs), (now, rows, ours) = map(min, zip(*rounds, strict=True))
        print(f"{job:<12}{rows:>6.0f}{before:>9.3f}{now:>9.3f}{before / now:>15.2f}", flush=True)
        if abs(ours - theirs) > 1e-7:
            sys.exit(f"{job}: the results differ, {theirs} against {ours}.")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
