"""A notebook's text and results as HTML that needs no other file. What can't be shown gets a warning."""

import base64
import mimetypes
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from bs4 import BeautifulSoup
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from melee.present.blocks import data_uri
from melee.publish import links
from melee.publish.cells import tags
from melee.publish.kernels import place

_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
_FOR_THE_INDEX = ("picture", "index")
_NEEDS_A_KERNEL = "application/vnd.jupyter.widget-view+json"


class Body:
    """Its `soup` holds the cells in order, without their code, their warnings or those tagged `designer`."""

    def __init__(self, cells: Sequence[Any], folders: Sequence[Path]) -> None:
        """Pictures are looked for in each of the `folders`."""
        self.soup = BeautifulSoup("", "html.parser")
        self.warnings: list[str] = []
        self.pictures: list[Path] = []
        """Every file that was looked for."""
        self._folders = folders
        for self._cell in cells:
            if "designer" not in tags(self._cell):
                html = self._html()
                if marks := [mark for mark in _FOR_THE_INDEX if mark in tags(self._cell) and html]:
                    html = f'<div class="{" ".join(marks)}">{html}</div>'
                part = BeautifulSoup(html, "html.parser")
                self._take_in(part)
                self.soup.extend([*part.contents, "\n"])

    def _warn(self, problem: str) -> None:
        warning = f"{place(self._cell)}: {problem}"
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _html(self) -> str:
        cell = self._cell
        if cell.cell_type == "markdown":
            return self._markdown(cell.source)
        if cell.cell_type == "code":
            return "".join(map(self._output, cell.outputs))
        kind = cell.metadata.get("raw_mimetype") or cell.metadata.get("format") or "text/plain"
        return self._shown({kind: cell.source}) if cell.source.strip() else ""

    def _output(self, output: Any) -> str:
        if output.output_type == "stream":
            return _as_typed(strip_ansi(output.text)) if output.name == "stdout" else ""
        return self._shown(output.get("data", {}))

    def _shown(self, data: dict[str, Any]) -> str:
        """The richest form of an output that a page can hold."""
        if "text/html" in data:
            return data["text/html"]
        if "text/markdown" in data:
            return self._markdown(data["text/markdown"])
        for kind in _PICTURES:
            if kind in data:
                return f'<figure><img src="{_picture(kind, data[kind])}"></figure>'
        if "text/latex" in data:
            return self._markdown(data["text/latex"])
        if _NEEDS_A_KERNEL in data:
            self._warn("a widget needs Python, so the page can't show it. Show one result, and tag this cell designer.")
        elif others := set(data) - {"text/plain"}:
            self._warn(f"a page can't show {min(others)}. Give it as text, HTML or a picture.")
        elif data:
            return _as_typed(strip_ansi(data["text/plain"]))
        return ""

    def _markdown(self, text: str) -> str:
        formula = self._formula

        class Renderer(IPythonRenderer):
            def inline_math(self, body: str) -> str:
                return formula(body, "inline")

            def block_math(self, body: str) -> str:
                return formula(body, "block")

            def latex_environment(self, name: str, body: str) -> str:
                return formula(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

            def image(self, text: str, url: str, title: str | None = None) -> str:
                return super(IPythonRenderer, self).image(text, url, title)  # attachments are taken in later

        return MarkdownWithMath(Renderer(escape=False, exclude_anchor_links=True)).render(text)

    def _formula(self, tex: str, display: str) -> str:
        """As MathML, which a browser draws with no script or font from elsewhere."""
        from latex2mathml.converter import convert_to_element

        try:
            formula = convert_to_element(tex, display=display)
        except Exception:  # it has no one error for TeX that it can't read
            formula = None
        if formula is None or any(re.match(r"\\[A-Za-z]", each.text or "") for each in formula.iter("mi")):
            self._warn(f"the page can't draw the formula {tex.strip()[:60]}, and shows it as typed. Use plainer TeX.")
            return f"<code>{escape(tex)}</code>"
        return re.sub(r"&amp;(?=#x[0-9A-F]+;)", "&", ElementTree.tostring(formula, encoding="unicode"))

    def _take_in(self, part: Any) -> None:
        """Leave nothing that points at a file which the reader won't have."""
        for picture in part.find_all("img"):
            if not picture.get("alt"):
                picture["alt"] = self._cell.metadata.get("alt", "A picture")
            source = picture.get("src", "")
            if not source.startswith("data:"):
                picture["src"] = self._embedded(source)
                if not picture["src"]:
                    picture.replace_with(f"[{picture['alt']}]")
        for embedded in part.select("iframe, video, audio, object, embed, script[src], link[href]"):
            self._warn(f"a page asks nothing of the network, so its <{embedded.name}> is left out. Link to it instead.")
            embedded.extract()
        for link in part.select('a[href]:not([href^="data:"])'):
            address = urlsplit(link["href"])
            if address.path and not (address.scheme or address.netloc):
                target = Path(unquote(address.path))
                if target.suffix.casefold() in (".ipynb", ".html"):
                    links.point(link, target.stem, address.fragment)
                else:
                    self._warn(f"readers won't have {target}, so the link to it is plain text. Link to it on the web.")
                    link.unwrap()

    def _embedded(self, source: str) -> str:
        """A picture's content as an address, or nothing."""
        if re.match(r"https?:|//", source):
            self._warn(
                f"a page asks nothing of the network. Save {source[:80]} beside the notebook, and use that file."
            )
            return ""
        name = unquote(source.removeprefix("attachment:"))
        for kind, content in self._cell.get("attachments", {}).get(name, {}).items():
            return f"data:{kind};base64,{''.join(content.split())}"
        kind = mimetypes.guess_type(name)[0] or f"image/{Path(name).suffix[1:].casefold()}"
        for path in (folder / name for folder in self._folders if kind in _PICTURES):
            self.pictures.append(path)
            if path.is_file():
                return data_uri(kind, path.read_bytes())
        self._warn(f"there is no picture called {name}. Put a PNG, JPEG, GIF, WebP or SVG file beside the notebook.")
        return ""


def _as_typed(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


def _picture(kind: str, content: str) -> str:
    """Jupyter keeps an SVG as text, and other pictures in base 64."""
    return data_uri(kind, content.encode() if kind == "image/svg+xml" else base64.b64decode(content))
