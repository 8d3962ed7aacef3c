"""The first release's twelve pages, made by that release and by this checkout, and then made again with no change.

    git worktree add ../release f799a9a
    python benchmarks/pages.py ../release

Each side runs its own notebooks with their default parameters, in this Python. The two take turns, as a
machine's speed drifts from minute to minute. Run it on a quiet one.
"""

import os
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent.parent
ROUNDS = 3


def seconds(checkout, names, out):
    """On the clock, since the pages are made side by side."""
    command = [sys.executable, "-m", "melee", "report", *names, "--out", out]
    began = time.perf_counter()
    done = subprocess.run(
        command, cwd=checkout, env=os.environ | {"PYTHONPATH": str(checkout)}, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"In {checkout}:\n{done.stderr}")
    return time.perf_counter() - began


def main(release):
    plan = tomllib.loads((release / "reports" / "plan.toml").read_text(encoding="utf-8"))
    names = [run["notebook"] for run in plan["run"]]
    with tempfile.TemporaryDirectory() as folder:
        for checkout in (release, HERE):  # so that neither pays for compiling, or for matplotlib's list of fonts
            seconds(checkout, ["matchup"], Path(folder, f"warm-{checkout.name}"))
        times = {"the release": [], "this checkout": [], "again, with no change": []}
        for number in range(ROUNDS):
            times["the release"].append(seconds(release, names, Path(folder, f"release-{number}")))
            for label in ("this checkout", "again, with no change"):
                times[label].append(seconds(HERE, names, Path(folder, f"now-{number}")))
    print(f"{len(names)} pages on {os.cpu_count()} cores: the mean of {ROUNDS} rounds, and each")
    for label, taken in times.items():
        each = ", ".join(f"{one:.1f}" for one in taken)
        print(f"{label:<22}{sum(taken) / ROUNDS:7.1f} s{sum(taken) / sum(times['the release']):6.0%}   {each}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
