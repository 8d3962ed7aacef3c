"""A DataFrame as a table that a player can read, search and post."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd
from markupsafe import Markup

from melee.ask import writer
from melee.engine import MeleeError
from melee.engine.errors import unknown
from melee.present import blocks, colours, words
from melee.present.blocks import Block, csv_link, stack, tag
from melee.present.solved import Solved
from melee.present.terminal import SAID_BELOW

if TYPE_CHECKING:
    from melee.present.figures import Chart

Wording = Callable[[Any], str]
_MOST_ROWS = 250


class Table(Block):
    """`text` gives it for a forum."""

    def __init__(self, html: Markup, title: str, data: pd.DataFrame, posts: Sequence[writer.Post]) -> None:
        super().__init__(html)
        self.title, self.data, self._posts = title, data, posts

    def text(self, style: str = "markdown") -> str:
        """As "markdown", "bbcode" or "discord"."""
        return "\n\n".join(post.text(style) for post in self._posts)


class Heatmap(Table):
    """A table on a page, and a picture in a file."""

    def __init__(self, table: Table, draw: Callable[[], "Chart"]) -> None:
        super().__init__(table.html, table.title, table.data, table._posts)
        self.chart = draw

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as a PNG, with its title, key and notes."""
        self.chart().save(path)


def _figure(
    kind: str, title: str, body: Any, notes: Iterable[str], data: pd.DataFrame, posts: Sequence[writer.Post]
) -> Table:
    links = [csv_link(data, title or "table")]
    for style, label in writer.STYLES.items():
        text = "\n\n".join(post.text(style) for post in posts)
        uri = blocks.data_uri("text/plain;charset=utf-8", text.encode())
        links.append(blocks.download(label, f"{blocks.slug(title or 'table')}-{style}.txt", uri))
    made = tag(
        '<figure class="{}">{}{}{}<p class="downloads">Save as {}</p></figure>',
        kind,
        tag("<figcaption><strong>{}</strong></figcaption>", title) if title else "",
        body,
        stack(*map(blocks.note, notes)),
        stack(*links),
    )
    return Table(made.html, title, data, posts)


def _scrolling(table: Any) -> Block:
    return tag('<div class="scroll" tabindex="0" style="overflow-x:auto;max-width:100%">{}</div>', table)


def _row(cells: Iterable[Block]) -> Block:
    return tag("<tr>{}</tr>", stack(*cells))


def _usual_wording(name: Any, values: pd.Series, solved: Solved) -> Wording:
    if pd.api.types.is_bool_dtype(values):
        return lambda value: "yes" if value else "no"
    if not pd.api.types.is_float_dtype(values):
        return partial(solved.value, name) if name == "ruleset" or "." in str(name) else str
    if name in words.CHANCES or name in solved.shares() or (isinstance(name, tuple) and set(name) & set(words.CHANCES)):
        return words.tenths
    largest = values.abs().max()
    digits = 0 if (values.dropna() % 1 == 0).all() else 3 if largest <= 1 else 1
    return lambda value: f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


def _missing(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def table(
    data: pd.DataFrame,
    title: str = "",
    columns: Sequence[str] | Mapping[str, str] | None = None,
    formats: Mapping[str, Wording] | Wording | None = None,
    *,
    about: Any = None,
    note: str = "",
    csv: pd.DataFrame | None = None,
) -> Table:
    """A readable table. Rulesets get their titles, odds become percentages, and an estimate is marked with ≈.

    `columns` picks some columns, or maps them to their headings. `formats` words some columns, or all that hold
    floats. The CSV to download is `csv`, or else all of `data`, unrounded.
    """
    data = data.to_frame() if isinstance(data, pd.Series) else data
    if not data.columns.is_unique:
        raise MeleeError("Two columns of the table have the same name. Rename one, or drop it.")
    solved = Solved(about, data, csv)
    if any(data.index.names) or not pd.api.types.is_integer_dtype(data.index):
        data = _with_index(data)
    chosen = [name for name in data.columns if name not in SAID_BELOW] if columns is None else list(columns)
    for name in chosen:
        if name not in data:
            raise MeleeError(unknown("column", name, map(str, data.columns)))
    headings = [columns[name] if isinstance(columns, Mapping) else _heading(name, solved) for name in chosen]
    if callable(formats):
        formats = {name: formats for name in chosen if pd.api.types.is_float_dtype(data[name])}

    whole, data = data, data.head(_MOST_ROWS)
    if len(whole) > len(data):
        note = f"These are the first {len(data)} of {len(whole):,} rows. The CSV has them all. {note}".strip()
    exact = data["exact"].ne(False) if "exact" in data else [True] * len(data)
    texts, figures = [], []
    for name in chosen:
        values = data[name]
        wording = (formats or {}).get(name) or _usual_wording(name, values, solved)
        rough = "≈" if pd.api.types.is_float_dtype(values) else ""
        cells = zip(values, exact, strict=True)
        texts.append(["n/a" if _missing(each) else ("" if sure else rough) + wording(each) for each, sure in cells])
        figures.append(pd.api.types.is_numeric_dtype(values))

    rows = [list(row) for row in zip(*texts, strict=True)]
    notes = [note, solved.cautions(), *solved.estimates()[:12]]
    labels = next((place for place, name in enumerate(chosen) if pd.api.types.is_float_dtype(data[name])), 1)
    post = writer.Post(title, headings, rows, figures, notes[:2], max(labels, 1))
    return _figure("table", title, _scrolling(Markup(post.html())), notes, whole if csv is None else csv, [post])


def _with_index(data: pd.DataFrame) -> pd.DataFrame:
    """The index as columns, but for a level that is one already."""
    names = [name or ("name" if "name" not in data else "row") + " " * at for at, name in enumerate(data.index.names)]
    data = data.rename_axis(index=names)
    doubled = [name for name in names if name in data]
    return data.drop(columns=doubled).reset_index()


def _heading(name: Any, solved: Solved) -> str:
    if isinstance(name, tuple):
        return ", ".join(_heading(part, solved) for part in name if part != "")
    return solved.label(solved.title(name))


def grid(
    values: pd.DataFrame | Mapping[str, pd.DataFrame],
    title: str,
    shows: str = "",
    *,
    data: pd.DataFrame | None = None,
    wording: Wording = words.in_a_cell,
    scale: tuple[float, float] | tuple[float, float, float] | None = (-1, 0, 1),
    fills: pd.DataFrame | None = None,
    key: Mapping[str, str] | None = None,
    about: Any = None,
    note: str = "",
) -> Heatmap:
    """A heatmap as a real table, which `.save("x.png")` draws. `values` is a pivot table, or several by heading.

    A `scale` of three numbers runs from blue through white to red, and one of two from white to purple. `fills`, of the
    same shape as `values`, gives colours such as "#E2F0DC" instead, and `key` says what each means: `{label: colour}`.
    A cell that holds text is shown as it is. The names of the index and of the columns label them. `data` is the
    table that was pivoted: it is the CSV, and the figures in its rows that are not `exact` are marked with ≈.
    """
    panels = {"": values} if isinstance(values, pd.DataFrame) else dict(values)
    solved = Solved(about, data, *panels.values())

    def text(value: Any, rough: bool) -> str:
        if isinstance(value, str):
            return value
        return "" if _missing(value) else ("≈" if rough else "") + wording(value)

    tables, posts, drawn = [], [], []
    for heading, panel in panels.items():
        numbers = panel.to_numpy(object)
        texts = [list(map(text, *row)) for row in zip(numbers, _estimated(panel, heading, data, solved), strict=True)]
        paints = [[_fill(value, scale) for value in row] for row in numbers] if fills is None else fills.to_numpy()
        (down, rows_are), (across, columns_are) = _labels(panel.index, solved), _labels(panel.columns, solved)
        rows = [
            _row([tag('<th scope="row">{}</th>', label), *map(_cell, row, paint)])
            for label, row, paint in zip(down, texts, paints, strict=True)
        ]
        caption = tag('<caption style="text-align:left;font-weight:600">{}</caption>', solved.title(heading))
        parts = caption if heading else "", _grid_head(rows_are, columns_are, across), stack(*rows)
        tables.append(_scrolling(tag("<table>{}<thead>{}</thead><tbody>{}</tbody></table>", *parts)))
        corner = f"{rows_are} / {columns_are}" if columns_are and rows_are else rows_are or columns_are
        lines = [[label, *row] for label, row in zip(down, texts, strict=True)]
        posts.append(writer.Post(solved.title(heading), [corner, *across], lines, [False] + [True] * len(across), []))
        drawn.append((posts[-1], paints))

    if key is None and scale and fills is None:
        shown = scale if len(scale) == 3 else (scale[0], sum(scale) / 2, scale[1])
        key = {wording(value): _fill(value, scale) for value in shown}
    swatch = '<span style="background:{};color:{};padding:.1em .5em;white-space:nowrap">{}</span>'
    swatches = [tag(swatch, colour, colours.ink_on(colour), label) for label, colour in (key or {}).items()]
    body = stack(
        blocks.note(shows),
        tag('<p class="key">{}</p>', stack(*swatches)) if swatches else None,
        tag('<div class="panels" style="display:flex;flex-wrap:wrap;gap:.8rem 1.5rem">{}</div>', stack(*tables)),
    )
    notes = [note, solved.cautions()]
    posts[0] = posts[0]._replace(title=". ".join(part.rstrip(".") for part in (title, shows, posts[0].title) if part))
    posts[-1] = posts[-1]._replace(notes=notes)
    if data is None:
        data = _with_index(values if isinstance(values, pd.DataFrame) else pd.concat(panels))
    draw = partial(_drawn, drawn, title, shows, solved, note, key or {})
    return Heatmap(_figure("table grid", title, body, notes, data, posts), draw)


def _drawn(panels: Any, title: str, shows: str, solved: Solved, note: str, key: Mapping[str, str]) -> "Chart":
    from matplotlib.patches import Patch

    from melee.present import heatmap
    from melee.present.figures import Chart

    legend = [(Patch(facecolor=colour, edgecolor=colours.PALE), label) for label, colour in key.items()]
    return Chart(heatmap.draw(panels), title, shows, None, solved, note, legend)


def _estimated(panel: pd.DataFrame, heading: Any, data: pd.DataFrame | None, solved: Solved) -> list[list[bool]]:
    """For each cell of a grid, whether a row of the table that was pivoted into it is an estimate."""
    if data is None or "exact" not in data or data["exact"].ne(False).all():
        return [[False] * panel.shape[1]] * len(panel)
    rows = data[data["exact"].eq(False)].to_dict("records")
    for name in data:  # a panel's heading is a value of the column that the table was split by
        if solved.title(heading) in set(map(solved.title, data[name])):
            rows = [row for row in rows if solved.title(row[name]) == solved.title(heading)]
            break

    def has(row: Mapping[Any, Any], axis: pd.Index, label: Any) -> bool:
        levels = zip(axis.names, label if axis.nlevels > 1 else [label], strict=True)
        return all(solved.title(row[name]) == solved.title(value) for name, value in levels if name in row)

    by_line = [[row for row in rows if has(row, panel.index, label)] for label in panel.index]
    return [[any(has(row, panel.columns, label) for row in line) for label in panel.columns] for line in by_line]


def _labels(axis: pd.Index, solved: Solved) -> tuple[list[str], str]:
    """Those of a grid's rows or columns, and what they are."""
    labels = [", ".join(map(solved.value, axis.names, each if axis.nlevels > 1 else [each])) for each in axis]
    return labels, ", ".join(solved.label(name) for name in axis.names if name not in (None, "ruleset"))


def _grid_head(rows_are: str, columns_are: str, across: Sequence[str]) -> Block:
    """Labels that would not fit side by side on a phone are turned upright."""
    upright = sum(max(map(len, label.split()), default=0) + 2 for label in across) > 48
    turned = '<span style="writing-mode:vertical-rl;rotate:180deg;white-space:nowrap">{}</span>'
    column = f'<th scope="col" style="text-align:center">{turned if upright else "{}"}</th>'
    corner = tag('<td style="vertical-align:bottom"><div style="max-width:5.5em">{}</div></td>', rows_are)
    above = tag('<tr><td></td><td colspan="{}" style="text-align:center">{}</td></tr>', len(across), columns_are)
    return stack(above if columns_are else None, _row([corner, *(tag(column, label) for label in across)]))


def _fill(value: Any, scale: Sequence[float] | None) -> str:
    if scale is None or isinstance(value, str) or _missing(value):
        return ""
    if len(scale) == 2:
        return colours.along(colours.WHITE_TO_PURPLE, (value - scale[0]) / (scale[1] - scale[0] or 1))
    low, middle, high = scale
    reach = (high - middle if value > middle else middle - low) or 1
    return colours.along(colours.BLUE_TO_RED, 0.5 + (value - middle) / reach / 2)


def _cell(text: str, fill: Any) -> Block:
    paint = f";background:{fill};color:{colours.ink_on(fill)}" if isinstance(fill, str) and fill else ""
    return tag('<td style="text-align:center;vertical-align:middle;white-space:nowrap{}">{}</td>', paint, text)
