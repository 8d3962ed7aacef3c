"""Python and NumPy for the browser: fetched once with npm and pip, checked against their hashes, and kept."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from melee.engine import MeleeError

PYODIDE = "pyodide@314.0.8"
_PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
_WHEELS = Path(__file__).with_name("runtime.txt")
_FOR_THE_BROWSER = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14.2", "--only-binary", ":all:")


def cache() -> Path:
    """Each file in it is named by its SHA-256."""
    return platformdirs.user_cache_path("melee-notebooks", appauthor=False) / "calculator"


def pyodide() -> bytes:
    """The npm package, as a .tgz."""
    if not _is_kept(_PYODIDE_SHA256):
        npm = shutil.which("npm")
        if npm is None:
            raise MeleeError(
                "The calculator needs npm, once, to fetch Python for the browser. Install Node.js, which includes npm, "
                'and try again. Plain "melee report" needs none of this.'
            )
        _fetch("npm", [npm, "pack", PYODIDE, "--ignore-scripts"], [_PYODIDE_SHA256])
    return (cache() / _PYODIDE_SHA256).read_bytes()


def wheels() -> list[bytes]:
    hashes = re.findall(r"--hash=sha256:(\w+)", _WHEELS.read_text(encoding="utf-8"))
    if not all(map(_is_kept, hashes)):
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--require-hashes", *_FOR_THE_BROWSER]
        _fetch("pip", [*download, "--requirement", str(_WHEELS)], hashes)
    return [(cache() / each).read_bytes() for each in hashes]


def _is_kept(sha256: str) -> bool:
    path = cache() / sha256
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256


def _fetch(tool: str, command: Sequence[str], hashes: Sequence[str]) -> None:
    """Run a command that downloads into the folder that it is run in, and keep what has the right hash."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        got = {
            hashlib.sha256(content).hexdigest(): content for content in map(Path.read_bytes, Path(folder).glob("*.*"))
        }
    if done.returncode:
        said = "\n  ".join(done.stderr.strip().splitlines()[-6:])
        raise MeleeError(f"{tool} could not fetch Python for the browser. Check your connection. It said:\n  {said}")
    if not set(hashes) <= set(got):
        raise MeleeError(f"What {tool} fetched is not what we pinned, so it is not used. Check {tool}'s registry.")
    try:
        cache().mkdir(parents=True, exist_ok=True)
        for each in hashes:
            (cache() / each).write_bytes(got[each])
    except OSError as error:
        raise MeleeError(
            f"Cannot write {cache()}: {error.strerror}. The calculator keeps its downloads there."
        ) from None
