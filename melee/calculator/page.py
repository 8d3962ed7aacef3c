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
import zipfile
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
        pyodide = {Path(each.name).name: file.read() for each in archive if (file := archive.extractfile(each))}
    carried = {name: pyodide[name] for name in _OF_PYODIDE}
    carried["lock.json"] = json.dumps(json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}).encode()
    site = contents.libraries(runtime.wheels()) | contents.package()
    own = contents.folder({name.partition("/")[0].removesuffix(".py") for name in site})
    licences = {path.stem: path.read_bytes() for path in sorted(_WEB.with_name("licences").glob("*.txt"))}
    licences |= {name.replace(".dist-info/", ": "): site.pop(name) for name in list(site) if ".dist-info/" in name}
    tree = {f"site/{name}": content for name, content in site.items()}
    tree |= {name: path.read_bytes() for name, path in own.files.items()}
    tree[f"folder/{folders.PLAN.as_posix()}"] = f"house_rules = {json.dumps(own.rules, ensure_ascii=False)}\n".encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as files:
        for name, content in tree.items():
            files.writestr(zipfile.ZipInfo(name), content)  # with no date, so that a page is the same each time
        catalogue = _catalogue(files)
    carried["files.zip"] = packed.getvalue()
    left_out = own.left_out + catalogue.pop("leftOut")
    script = "".join((_WEB / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    html = _PAGES.get_template("page.html.j2").render(
        catalogue=catalogue,
        first=Markup(catalogue["first"]["html"]),
        left_out=left_out,
        licences={name: text.decode(errors="replace") for name, text in licences.items()},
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


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _catalogue(files: zipfile.ZipFile) -> dict[str, Any]:
    """Worked out in a copy of the folder as the page carries it, so that the form offers just what the page has."""
    with tempfile.TemporaryDirectory() as copy:
        files.extractall(copy, [name for name in files.namelist() if name.startswith("folder/")])
        environment = {**os.environ, folders.HOME_VARIABLE: ".", folders.PLAN_VARIABLE: "", "PYTHONUTF8": "1"}
        command = [sys.executable, "-m", "melee.calculator"]
        done = subprocess.run(command, cwd=Path(copy, "folder"), env=environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise MeleeError(
            "The calculator holds your rule files and each game's roster, and no other file of yours. With only "
            f"those:\n{done.stderr.strip()}"
        )
    return json.loads(done.stdout)
