"""The sweeps that designers really run, by the first release and by this checkout, with their results compared.

    git worktree add ../release f799a9a
    uv run python benchmarks/everyday.py ../release

Each timing is a new process of this Python, by the clock. The best of three counts. Run it on a quiet machine.
"""

import os
import subprocess
import sys
from pathlib import Path

import timing  # noqa: F401  # one thread, and no progress bars

HERE = Path(__file__).resolve().parent
AIMS = {"stats": 10, "finish": 10, "house-rule": 10, "kill-team": 5, "best-play": 3}


def run(checkout, job):
    """Milliseconds a cell, and the sum of the edges."""
    command = [sys.executable, HERE / "everyday_jobs.py", job]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    seconds, cells, edges = map(float, subprocess.check_output(command, env=environment, cwd=checkout).split())
    return 1000 * seconds / cells, edges


def main(release):
    print(f"{'job':<12}{'release':>9}{'now':>9}{'ratio':>7}{'aim':>5}   (ms a cell)")
    for job, aim in AIMS.items():
        (before, theirs), (now, ours) = (min(run(each, job) for _ in range(3)) for each in (release, HERE.parent))
        if abs(ours - theirs) > 1e-7:
            sys.exit(f"{job}: the results differ, {theirs} against {ours}.")
        print(f"{job:<12}{before:>9.3f}{now:>9.3f}{before / now:>7.1f}{aim:>5}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if len(sys.argv) == 2 else sys.exit(__doc__))
