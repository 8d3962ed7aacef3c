"""What the benchmarks share."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import process_time

for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[variable] = "1"  # for the processes of `alone`, whose idle threads would count as CPU time
os.environ["MELEE_QUIET"] = "1"


def reference():
    import melee

    return melee.load_fighters("necromunda", Path(__file__).parent.parent / "tests" / "reference" / "necromunda")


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
