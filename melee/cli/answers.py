"""The one path from a question and its flags to an answer."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from melee.ask import fights, solve, writer
from melee.ask.question import Question
from melee.ask.sweep import swept
from melee.cli.arguments import PATH, Command, with_options
from melee.engine.errors import MeleeError
from melee.model import output
from melee.model.ruleset import Ruleset
from melee.present import parameters, terminal

if TYPE_CHECKING:
    import pandas as pd

_TO_POST = (
    "attacker_wins",
    "defender_wins",
    "edge",
    "no_reply",
    "attacker_charges",
    "attackers_lost",
    "defenders_lost",
)
"""The figures that fit a forum."""


@dataclass
class Output:
    """Where a table goes, and in what form."""

    style: str | None
    as_json: bool
    out: Path | None
    draws: bool = False
    """Whether the command has a chart to offer."""

    @property
    def as_chart(self) -> bool:
        return self.draws and self.out is not None and self.out.suffix.casefold() == ".png"

    def __post_init__(self) -> None:
        _only_one(format=self.style, json=self.as_json, out=self.out)
        if self.out and self.out.suffix.casefold() != ".csv" and not self.as_chart:
            name = self.out.stem or "table"
            chart = f" For a chart, type --out {name}.png." if self.draws else ""
            raise MeleeError(f"A table is written as CSV. Type --out {name}.csv.{chart}")
        if self.out:
            output.check_replaceable(self.out)

    def show(self, table: "pd.DataFrame", title: str, columns: Sequence[str] = (), to_post: Sequence[str] = ()) -> None:
        """A file and JSON get every column, the terminal these `columns`, and a forum those `to_post`."""
        from melee import report
        from melee.present.blocks import as_csv
        from melee.present.solved import Solved

        columns = columns or [name for name in table if name not in terminal.SAID_BELOW]
        if self.style:
            click.echo(report.table(table, title, to_post or columns).text(self.style))
            return
        if self.out:
            output.write(self.out, as_csv(table))
            click.echo(f"Wrote {len(table):,} rows to {self.out}")
        elif self.as_json:
            click.echo(table.to_json(orient="records", indent=2, double_precision=15, default_handler=str))
        else:
            solved = Solved(table)
            stats = {name: table[name].map(partial(solved.value, name)) for name in columns if "." in name}
            rows: Any = table.assign(**stats).to_dict("records")
            click.echo(terminal.table(title, rows, columns, table.attrs.get("percentages", ())))
        for note in terminal.notes(table.attrs.get("not_modelled", ()), table.attrs.get("caveats", ())):
            click.echo(note, err=True)


def shows_a_table(command: Command, draws: bool = False) -> Command:
    """Adds --format, --json and --out, which the command gets as `to`, an `Output`."""
    to_file = "Write the table here, and don't print it." + (" FILE.png gets a chart of the edge." if draws else "")

    @with_options(
        click.option("--format", "style", type=click.Choice(list(writer.STYLES), False), help="Print a table to post."),
        click.option("--json", "as_json", is_flag=True, help="Print a list with one object a row."),
        click.option("--out", type=PATH, metavar="FILE.csv", help=to_file),
    )
    @wraps(command)
    def run(style: str | None, as_json: bool, out: Path | None, **others: Any) -> None:
        command(to=Output(style, as_json, out, draws), **others)

    return run


def answers_a_question(example: str) -> Callable[[Callable[..., list[Question]]], Command]:
    """For a function that gives one question for each ruleset. It adds every way to answer them."""

    def as_command(ask: Callable[..., list[Question]]) -> Command:
        @with_options(
            click.option("--vary", multiple=True, metavar="KEY=VALUES", help=f"Sweep, such as {example}."),
            click.option("--trials", metavar="N", help="Simulate so many fights."),
            click.option("--tell", is_flag=True, help="Tell one fight, blow by blow, under the first ruleset."),
            click.option("--seed", default="1", metavar="N", help="For --trials and --tell."),
        )
        @partial(shows_a_table, draws=True)
        @wraps(ask)
        def run(to: Output, vary: Sequence[str], trials: str | None, tell: bool, seed: str, **others: Any) -> None:
            _only_one(vary=vary, trials=trials, tell=tell)
            _only_one(tell=tell, format=to.style, json=to.as_json, out=to.out)
            questions = ask(**others)
            if tell:
                click.echo(repr(solve.tell(questions[0], seed)))
            elif vary:
                _sweep(questions, vary, to)
            else:
                _odds(questions, trials, seed, to)

        return run

    return as_command


def _only_one(**flags: object) -> None:
    if len(given := [name for name, value in flags.items() if value]) > 1:
        raise MeleeError(f"--{given[0]} and --{given[1]} don't go together. Keep one of them.")


def _title(question: Question) -> str:
    return f"{question.title}, {question.terms}"


def _to_post(question: Question, *labels: str) -> list[str]:
    return ["ruleset", *labels, *(name for name in question.COLUMNS if name in _TO_POST)]


def _sweep(questions: list[Question], vary: Sequence[str], to: Output) -> None:
    typed = parameters.settings(vary, "--vary attacker.A=1..4")
    axes = {name: parameters.split_values(text) for name, text in typed.items()}
    table = swept(questions[0], [question.ruleset for question in questions], axes)
    if to.as_chart:
        _draw(table, questions[0], list(axes), to)
    else:
        to.show(table, _title(questions[0]), to_post=_to_post(questions[0], *axes))


def _draw(table: "pd.DataFrame", question: Question, axes: list[str], to: Output) -> None:
    """The edge: as lines along one axis of numbers, as a heatmap over more, and as bars where nothing is varied."""
    import seaborn as sns

    from melee import plots, report, words
    from melee.present.style import styled

    shows = f"The attacker's edge: its chance to win, less its chance to lose. {_title(question)}."
    title, (across, *down) = report.trend(table, axes[0] if axes else "ruleset", "edge"), axes or ["ruleset"]
    chart: Any
    if not axes:
        chart = report.figure(plots.bars(table, "edge", wording=words.edge), title, shows, data=table)
    elif down or table[across].dtype.kind not in "if":
        by_rule = table.groupby("ruleset", sort=False) if down else [("", table)]
        grids = {str(name): rows.pivot_table("edge", down or "ruleset", across, sort=False) for name, rows in by_rule}
        chart = report.grid(grids, title, f"In %. {shows}", data=table)
    else:
        with styled():
            ax = sns.lineplot(table, x=across, y="edge", hue="ruleset", style="ruleset", markers=True, ax=plots.axes())
        chart = report.figure(plots.from_zero(ax), title, shows, data=table)
    chart.save(to.out)
    click.echo(f"Wrote {to.out}: {title}.")


def _odds(questions: list[Question], trials: str | None, seed: str, to: Output) -> None:
    first = questions[0]
    results = {each: solve.simulate(each, trials, seed) if trials else solve.solve(each) for each in questions}
    if to.as_json:
        click.echo(json.dumps([odds.to_dict() for odds in results.values()], indent=2))
    elif to.as_chart:
        _draw(solve.table(questions, answer=results.__getitem__), first, [], to)
    elif to.style or to.out:
        to.show(solve.table(questions, answer=results.__getitem__), _title(first), to_post=_to_post(first))
    else:  # without pandas, which takes longer to load than most fights take to solve
        rulesets: list[Ruleset] = [each.ruleset for each in results]
        names = [each.label for each in rulesets] if len({each.label for each in rulesets}) == len(rulesets) else None
        rows = [
            {"ruleset": name, **solve.row(odds, first.COLUMNS)}
            for name, odds in zip(names or fights.row_names(rulesets), results.values(), strict=True)
        ]
        left_out = (name for odds in results.values() for name in odds.not_modelled)
        notes = terminal.notes(left_out, (odds.caveat for odds in results.values()))
        click.echo("\n".join([terminal.table(_title(first), rows, ["ruleset", *first.COLUMNS]), *notes]))
