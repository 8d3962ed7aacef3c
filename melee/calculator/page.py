"""Putting the calculator together as one HTML file."""

import base64
import gzip
import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

import melee
from melee.calculator import contents, runtime
from melee.engine import MeleeError
from melee.model import folders, registry
from melee.model.sources import Sources

FILE = "calculator.html"
_WEB = Path(__file__).parent / "web"
_SCRIPTS = ("engine.js", "form.js", "page.js")
_OF_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_PAGES = jinja2.Environment(loader=jinja2.FileSystemLoader(_WEB), autoescape=True, trim_blocks=True)


class Calculator(NamedTuple):
    html: str
    left_out: list[str]
    """A sentence for each of the designer's files and games that the page lacks."""
    holds: list[str]
    """The rules and rosters that are in it."""
    sources: Sources


def build() -> Calculator:
    """The calculator, with the house rules, games and rosters of the folder that we are in."""
    registry.refresh()  # a slip in a rule file is reported under the file's own name
    with tarfile.open(fileobj=io.BytesIO(runtime.pyodide())) as archive:
        carried = {name: _member(archive, name) for name in _OF_PYODIDE}
        lock = {"info": json.loads(_member(archive, "pyodide-lock.json"))["info"], "packages": {}}
    site = contents.libraries(runtime.wheels()) | contents.package()
    own = contents.folder({name.partition("/")[0].removesuffix(".py") for name in site})
    tree = {f"site/{name}": content for name, content in site.items()}
    tree |= {name: path.read_bytes() for name, path in own.files.items()}
    tree[f"folder/{folders.PLAN.as_posix()}"] = contents.plan(own)
    carried["lock.json"] = json.dumps(lock).encode()
    carried["files.tar"] = _tar(tree)
    catalogue = _catalogue({name.removeprefix("folder/"): tree[name] for name in tree if name.startswith("folder/")})
    left_out = own.left_out + catalogue.pop("leftOut")
    script = "".join((_WEB / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    html = _PAGES.get_template("page.html.j2").render(
        catalogue=catalogue,
        first=Markup(catalogue["first"]["html"]),
        left_out=left_out,
        script=Markup(script),
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        worker=_base64((_WEB / "worker.js").read_bytes()),
        carried={name: Markup(_base64(gzip.compress(content, 6, mtime=0))) for name, content in carried.items()},
        version=melee.__version__,
    )
    top = (folders.home() or Path.cwd()).resolve()
    holds = [folders.relative(path, top).as_posix() for path in own.files.values() if path.is_relative_to(top)]
    holds += [path.name for name, path in own.files.items() if name.startswith("folder/") and top not in path.parents]
    return Calculator(html, left_out, holds or ["the shipped rosters"], own.sources)


def _member(archive: tarfile.TarFile, name: str) -> bytes:
    file = archive.extractfile(f"package/{name}")
    assert file is not None
    return file.read()


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _tar(tree: contents.Files) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in tree.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def _catalogue(folder: contents.Files) -> dict[str, Any]:
    """Worked out in a copy of the folder as the page carries it, so that the form offers just what the page has."""
    with tempfile.TemporaryDirectory() as copy:
        for name, content in folder.items():
            Path(copy, name).parent.mkdir(parents=True, exist_ok=True)
            Path(copy, name).write_bytes(content)
        environment = {**os.environ, folders.HOME_VARIABLE: ".", folders.PLAN_VARIABLE: "", "PYTHONUTF8": "1"}
        command = [sys.executable, "-m", "melee.calculator"]
        done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise MeleeError(
            "The calculator holds your rule files and each game's roster, and no other file of yours. With only "
            f"those:\n{done.stderr.strip()}"
        )
    return json.loads(done.stdout)
