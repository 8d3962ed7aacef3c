"""What turns a notebook into a page: an answer, figures, tables and small print. Each is a cell's last line.

A table of odds carries its rulesets and fighters, from which come the titles and colours, the rulings, and the note
on what is not modelled. It hands them on to whatever pandas makes of it, and `joined` stacks several. For a table of
your own making, `about` is whatever was solved: rulesets, fighters, rosters, results, DataFrames, or a list of them.
Any plain string stays text.
"""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from melee.model.profiles import Fighter
from melee.present import blocks, words
from melee.present.blocks import Block, bullets, definitions, folded, heading, note, stack
from melee.present.blocks import tag as html
from melee.present.solved import Solved, joined, titles
from melee.present.tables import grid, table

if TYPE_CHECKING:
    from melee.present.figures import Chart

__all__ = [
    "answer",
    "bullets",
    "cautions",
    "definitions",
    "figure",
    "folded",
    "grid",
    "heading",
    "house_style",
    "html",
    "joined",
    "note",
    "profiles",
    "small_print",
    "stack",
    "table",
    "titles",
    "trend",
    "where",
]


def house_style() -> None:
    """From here on, draw every chart in the house style, and show a table of odds that ends a cell as `table` does."""
    import matplotlib as mpl

    from melee.present import style

    mpl.rcParams.update(style.settings())

    def readable(data: pd.DataFrame) -> Any:
        is_odds = "ruleset" in data and "edge" in data
        return table(data)._repr_html_() if is_odds else data._repr_html_()

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell:
        shell.display_formatter.formatters["text/html"].for_type(pd.DataFrame, readable)


def answer(headline: str, *parts: Any, data: Any = None, about: Any = None) -> Block:
    """The box that opens a page. The index repeats its `headline`. Each part is a paragraph or another piece.

    `data` is the table that it was read from, or a list of them. What must be said beside those ends the box.
    """
    return blocks.answer(headline, *parts, note(cautions(about, data)))


def figure(
    ax: Any,
    title: str,
    shows: str = "",
    *,
    data: pd.DataFrame | pd.Series | None = None,
    about: Any = None,
    note: str = "",
    legend: Sequence[tuple[Any, str]] | None = None,
) -> "Chart":
    """A chart with its finding as its `title`, a line on what it `shows`, alt text, small print and downloads.

    `ax` is an Axes, several of one figure, or a seaborn grid, and `data` is for the CSV. The legend moves above the
    chart unless you have placed it; `legend` gives other marks and labels for it. Rulesets get their titles and
    colours, and an axis that is labelled with a column's name gets a player's words. `.save("x.png")` writes it.
    """
    from melee.present.figures import Chart

    data = data.reset_index() if isinstance(data, pd.Series) else data
    return Chart(ax, str(title), shows, data, Solved(about, data), note, legend)


def trend(
    data: pd.DataFrame,
    x: str,
    y: str,
    subject: str = "",
    at: Callable[[Any], str] | str = "",
    wording: Callable[[float], str] | None = None,
    about: Any = None,
) -> str:
    """A title: how `y` moves along `x` under the first ruleset, or from one to another if `x` is "ruleset".

    `subject` is what to call `y`, and `wording` words its figures. `at` words a value of `x`, as in "with {} attacks".
    """
    subject = subject or words.subject(y)
    solved = Solved(about, data)
    wording = wording or (words.chance if y in solved.shares() else words.wording_of(y))
    opening, rows = subject[0].upper() + subject[1:], data
    if "ruleset" in data and x != "ruleset":
        first = data["ruleset"].iloc[0]
        opening, rows = f"Under {solved.title(first)}, {subject}", data[data["ruleset"] == first]
    if rows[x].duplicated().any():
        opening += ", on average,"
    in_order = rows[x].dtype.kind in "iuf"
    values = rows.groupby(x, sort=in_order)[y].mean()
    if not callable(at):
        values = values.rename(lambda value: solved.value(x, value))
    if not (in_order or at):
        (most, high), (least, low) = words.extremes(values), words.extremes(values, highest=False)
        word = "under" if x == "ruleset" else "at" if rows[x].dtype.kind == "b" else "with"
        if wording(high) != wording(low):
            return f"{opening} is highest {word} {most} ({wording(high)}), and lowest {word} {least} ({wording(low)})"
        every = "under every rule" if x == "ruleset" else f"whatever {solved.label(x, start=False)}"
        return f"{opening} is {wording(high)} {every if len(values) > 1 else f'{word} {most}'}"
    places = [at(each) if callable(at) else (at or "at {}").format(each) for each in values.index]
    if not at:
        places[0] = f"with {solved.label(x, start=False)} {places[0]}"
    return f"{opening} {words.change(dict(zip(places, values, strict=True)), wording)}"


def where(rows: pd.DataFrame, columns: Iterable[str]) -> str:
    """Some rows of a sweep, such as all that tie for the best: "with the attacker's WS at 2+ or 3+ and ..."."""
    solved, cases = Solved(rows), rows[list(columns)].drop_duplicates()
    if len(cases) < cases.nunique().prod():  # not every combination of their values is among them
        return f"in {len(cases)} cases, such as {where(rows.head(1), cases.columns)}"
    values = {name: words.listing((solved.value(name, each) for each in cases[name].unique()), "or") for name in cases}
    return "with " + words.listing(f"{solved.label(name, start=False)} at {text}" for name, text in values.items())


def cautions(*about: Any) -> str:
    """What must be said beside a result: caveats, estimates, and what is not modelled. It may be empty."""
    return Solved(*about).cautions()


def profiles(*fighters: Fighter) -> Block:
    """The fighters' stats and weapons, as a roster has them, folded away."""
    weapons = {weapon.name: words.stat_line(weapon) for fighter in fighters for weapon in fighter.weapons}
    named: dict[str, str] = {}
    for fighter in dict.fromkeys(fighters):
        named[f"{fighter.name} (defender)" if fighter.name in named else fighter.name] = words.stat_line(fighter)
    return folded("The fighters' profiles", definitions(named), definitions(weapons) if weapons else None)


def small_print(*about: Any, terms: Mapping[str, str] | Iterable[str] = (), notes: Iterable[str] = ()) -> Block:
    """The end of a page: its terms, what is left out, and each rule with its author and our rulings.

    `terms` names entries of `words.GLOSSARY`, or is a dictionary from `words.terms`. `notes` are more on the roster.
    """
    solved = Solved(*about)
    meanings = terms if isinstance(terms, Mapping) else words.terms(*terms)
    rules = list({each.name: each for each in solved.rulesets}.values())
    games = list(dict.fromkeys(each.game for each in rules))
    missing = [
        name if solved.always(under) else f"{name} under {words.listing(under)}"
        for name, under in solved.left_out().items()
    ]
    on_file = [*solved.roster_notes, *notes]
    remarks = [text for text in solved.caveats() if text not in {each.caveat for each in rules}]
    return stack(
        stack(heading("Terms", 2), definitions(meanings)) if meanings else None,
        heading("Rules and rulings", 2),
        note(f"Not modelled, so left out of the figures: {'; '.join(missing)}." if missing else ""),
        *map(note, remarks),
        folded("Notes on the roster", bullets(on_file)) if on_file else None,
        "A ruling is our reading, where a rule is silent or can be read in two ways.",
        folded("Rulings for this question", bullets(solved.rulings())) if solved.rulings() else None,
        *(folded(f"Rulings for all of {game.title}", bullets(game.rulings)) for game in games if game.rulings),
        *(
            folded(
                f"{each.title}, by {each.author}",
                each.summary,
                f"Source: {each.source}. Evidence: {each.evidence}. To ask for it, type {each.name}.",
                note(each.caveat),
                bullets(each.rulings) if each.rulings else None,
            )
            for each in rules
        ),
    )
