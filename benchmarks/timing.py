"""What the benchmarks share."""

import os
import runpy
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import process_time

for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[variable] = "1"  # for the processes of `alone`, whose idle threads would count as CPU time
os.environ["MELEE_QUIET"] = "1"
ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "tests" / "reference"


def reference(game="necromunda"):
    """The invented fighters of a game's reference cases. An example game is loaded first."""
    import melee

    example = ROOT / "examples" / "games" / f"{game.replace('-', '_')}.py"
    if not example.is_file():
        return melee.load_fighters(game, REFERENCE / game)
    runpy.run_path(str(example))
    return melee.load_fighters(game, REFERENCE / "own-games" / game)


def timed(work):
    """CPU seconds, and the result."""
    began = process_time()
    result = work()
    return process_time() - began, result


def alone(work, *arguments):
    """Run a function in a new process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def peak_megabytes():
    """The most memory that this process has held, or NaN where the system doesn't say."""
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
