"""An executed notebook as one HTML file."""

from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

import melee
from melee.engine.errors import unknown
from melee.model import registry, sources
from melee.model.cells import key
from melee.publish import links, signposts, values
from melee.publish.body import Body
from melee.publish.cells import tags
from melee.publish.command import Command, shareable
from melee.publish.kernels import Executed, place
from melee.publish.links import AUDIENCES, Card
from melee.publish.plan import Run

SITE = "Close combat, by the numbers"
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, trim_blocks=True
)
TEMPLATES.globals |= {"site": SITE, "version": melee.__version__, "style_file": links.STYLE_FILE}


class Page(NamedTuple):
    html: str
    warnings: list[str]
    sources: sources.Sources


def page(run: Run, executed: Executed, command: Command) -> Page:
    body = Body(executed.cells, (run.notebook.folder, Path.cwd()))
    warnings = body.warnings
    signposts.add_to(body.soup)
    headline = body.soup.select_one("p.headline")
    shown = _parameters(run, executed, warnings)
    card = Card(
        run.notebook.question,
        " ".join(headline.text.split()) if headline else "",
        "; ".join(f"{name}: {shown[name]}" for name in run.parameters if shown[name]),
        run.notebook.name,
        _audience(run, warnings),
        _games(run),
        tuple(run.notebook.tagged("next")),
    )
    opening = body.soup.find("p", recursive=False)
    summary = card.description or (" ".join(opening.text.split()) if opening else "")
    html = TEMPLATES.get_template("page.html.j2").render(
        title=card.question,
        summary=summary,
        card=card,
        body=Markup(body.soup.decode()),
        parameters=shown,
        command=command,
    )
    executed.sources.read |= {path: sources.content(path) for path in body.pictures}
    return Page(html, [f"{run.notebook.path.name}, {each}" for each in warnings], executed.sources)


def _parameters(run: Run, executed: Executed, warnings: list[str]) -> dict[str, str]:
    """Each parameter as the page used it, which a later cell may have changed."""
    for cell in run.notebook.document.cells:
        if "injected-parameters" in tags(cell):
            effect = "is left out" if run.parameters else "wins over the parameters cell"
            warnings.append(f"a cell tagged injected-parameters, left by an earlier run, {effect}. Delete it.")
    shown = {}
    for name, value in {**run.notebook.defaults, **run.parameters}.items():
        history, remark = executed.values[name], ""
        for cell, later in history[1:]:
            if "number" in cell.metadata and "checks" not in tags(cell):  # else it is as given, or tidied
                value, remark = later, f" (set in cell {cell.metadata.number})"
                if name in run.parameters:
                    warnings.append(f"{place(cell)}: it sets {name} again, in place of the value that you gave.")
        if value is ...:
            shown[name] = "worked out in the notebook"
        else:
            shown[name] = ("" if value is None else values.as_text(shareable(value, []))) + remark
    return shown


def _audience(run: Run, warnings: list[str]) -> str:
    for typed in run.notebook.tagged("for"):
        if (name := key(typed).removesuffix("s")) in AUDIENCES:
            return name
        warnings.append(f"the tag for:{typed}: {unknown('audience', typed, AUDIENCES)}")
    return ""


def _games(run: Run) -> tuple[str, ...]:
    """The `game` parameter, or else the tags. A game that we have no rules of goes by the tag's own words."""
    chosen = {**run.notebook.defaults, **run.parameters}.get("game")
    names = [chosen] if isinstance(chosen, str) and chosen else run.notebook.tagged("game")
    titles = {key(name): game.title for name, game in registry.games().items()}
    return tuple(dict.fromkeys(titles.get(key(name), name) for name in names))
