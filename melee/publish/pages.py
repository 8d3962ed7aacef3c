"""An executed notebook as one HTML file, and the index of such files."""

import base64
import io
import json
import re
import shlex
import threading
from collections.abc import Iterable, Mapping
from html import unescape
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup
from nbconvert import HTMLExporter
from PIL import Image

import melee
from melee.present.blocks import data_uri
from melee.publish.notebooks import available
from melee.publish.plan import Run
from melee.rosters import folders

_TEMPLATES = Path(__file__).parent / "templates"
_PAGES = jinja2.Environment(loader=jinja2.FileSystemLoader(_TEMPLATES), autoescape=True, trim_blocks=True)
_EXPORTER = HTMLExporter(template_name="base", template_file="cells.html.j2", extra_template_paths=[str(_TEMPLATES)])
_EXPORTING = threading.Lock()


class Card(NamedTuple):
    """What the index shows of a page. The page's head holds it, so earlier pages stay in the index."""

    question: str
    description: str
    settings: str
    thumbnail: str


def _without_folders(value: Any) -> Any:
    """A path from the top of the disk would show the reader whose computer made the page."""
    if isinstance(value, list):
        return [_without_folders(each) for each in value]
    if not (isinstance(value, str) and (PurePosixPath(value).is_absolute() or PureWindowsPath(value).is_absolute())):
        return value
    top = folders.home() or Path.cwd()
    within = top != Path(top.anchor) and Path(value).is_relative_to(top)
    return Path(value).relative_to(top).as_posix() if within else PureWindowsPath(value).name


def _inline_table(value: Any) -> str:
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    names = (
        name if re.fullmatch(r"[A-Za-z0-9_]+", name) else json.dumps(name, ensure_ascii=False)
        for name in map(str, value)
    )
    return (
        "{"
        + ", ".join(f"{name} = {_inline_table(each)}" for name, each in zip(names, value.values(), strict=True))
        + "}"
    )


def _typed(value: Any) -> str:
    """A parameter as `-p` takes it."""
    value = _without_folders(value)
    if isinstance(value, dict) and any(isinstance(each, dict | list) for each in value.values()):
        return _inline_table(value)
    if isinstance(value, dict):
        return ",".join(f"{name}={_typed(each)}" for name, each in value.items())
    if isinstance(value, list | tuple) and not any(re.search(r'[,\[\]"]|\.\.', str(each)) for each in value):
        return ",".join(map(_typed, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _quoted(word: str) -> str:
    """Double quotes work in every shell, where they are safe."""
    return (
        word if re.fullmatch(r"[\w=.+/-]+", word) else shlex.quote(word) if set(word) & set('$"`\\!') else f'"{word}"'
    )


def command(run: Run, planned: bool, plan: Path | None, overrides: Mapping[str, str]) -> str:
    """What makes this page again."""
    own_file = run.notebook.path not in available().values()
    words = [
        "melee",
        "report",
        run.name if planned else _typed(str(run.notebook.path)) if own_file else run.notebook.name,
    ]
    words += ["--plan", _without_folders(str(plan))] if plan else []
    for name in filter(None, map(run.notebook.parameter, overrides)):
        words += ["-p", f"{name}={_typed(run.parameters[name])}"]
    return " ".join(map(_quoted, words))


def _thumbnail(body: str) -> str:
    found = re.search(r'href="data:image/png;base64,([^"]+)"|src="data:image/png;base64,([^"]+)"', body)
    if not found:
        return ""
    picture = Image.open(io.BytesIO(base64.b64decode(found[1] or found[2]))).convert("RGB")
    picture.thumbnail((300, 900), Image.Resampling.LANCZOS)
    file = io.BytesIO()
    picture.crop((0, 0, picture.width, min(picture.height, 260))).save(file, "webp", quality=45)
    return data_uri("image/webp", file.getvalue())


def page(run: Run, executed: Any, again: str) -> str:
    executed.cells = [cell for cell in executed.cells if "designer" not in cell.metadata.get("tags", ())]
    with _EXPORTING:
        body, _ = _EXPORTER.from_notebook_node(executed)
    body = re.sub(r'<a class="anchor-link" href="[^"]*">[^<]*</a>', "", body)
    headline = re.search(r'<p class="headline">(.*?)</p>', body, re.DOTALL)
    card = Card(
        run.notebook.question,
        Markup(headline[1]).striptags() if headline else "",
        "; ".join(f"{name}: {_typed(value)}" for name, value in run.parameters.items()),
        _thumbnail(body),
    )
    values = {**run.notebook.defaults, **run.parameters}
    shown = {name: "worked out in the notebook" if value is ... else _typed(value) for name, value in values.items()}
    made = {"parameters": shown, "command": again, "version": melee.__version__}
    return _PAGES.get_template("page.html.j2").render(title=card.question, card=card, body=Markup(body), **made)


def card_of(html: str) -> Card | None:
    """None for a file that is not one of our pages."""
    found = dict(re.findall(r'<meta name="melee-(\w+)" content="([^"]*)">', html.partition("</head>")[0]))
    return Card(**{name: unescape(text) for name, text in found.items()}) if set(found) == set(Card._fields) else None


def index(cards: Iterable[tuple[str, Card]]) -> str:
    """From each page's file name and its card."""
    return _PAGES.get_template("index.html.j2").render(
        title="Close combat, by the numbers", cards=list(cards), version=melee.__version__
    )
