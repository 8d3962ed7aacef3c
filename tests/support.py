"""What several test files share."""

import base64
import io
import json
import shutil
from functools import cache
from pathlib import Path

import nbformat
import pandas as pd
from bs4 import BeautifulSoup
from click.testing import CliRunner

import melee
from melee.cli import main

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "tests" / "reference"
ODD_NAMES = (
    "<script>window.ran=1</script>",
    "$5 & 10% #1_{x}$",
    "=SUM(A1)",
    "../x",
    "Żółć",
    '*Boss* | "Two-Knives"',
)
FIELDS = (
    "attacker_wins",
    "defender_wins",
    "both_down",
    "both_standing",
    "edge",
    "attacker_hurt",
    "defender_hurt",
    "no_reply",
)


@cache
def reference(game):
    """The roster that a game's reference cases use."""
    return melee.load_fighters(game, REFERENCE / game)


def few():
    """A novice, a regular and two specialists."""
    return [reference("necromunda")[f"Ref {name}"] for name in ("Juve", "Ganger", "Stimmer", "Headsman")]


def write_roster(path, fighters):
    """Some reference fighters as a user's own file, with their weapons beside it."""
    pd.DataFrame([each.as_row() for each in fighters]).to_csv(path, index=False)
    shutil.copy(REFERENCE / "necromunda" / "weapons.csv", path.parent)
    return path


def cases(game):
    return json.loads((REFERENCE / "cases" / f"{game}.json").read_text(encoding="utf-8"))


def figures(odds):
    return {field: getattr(odds, field) for field in FIELDS}


def cli(*arguments):
    """Run the `melee` command in this process."""
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def report(out, name, **parameters):
    """Run a notebook through papermill, and give its page."""
    given = [word for key, value in parameters.items() for word in ("-p", f"{key}={value}")]
    result = cli("report", name, *given, "--out", out)
    assert result.exit_code == 0, result.stderr
    return page(out / f"{name}.html")


def notebook(path, *cells, parameters=""):
    """Write a small notebook."""
    made = [nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]})]
    made += [nbformat.v4.new_code_cell(cell) for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=made), path)
    return path


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def headline(notebook):
    """That of a `Page`'s answer."""
    return BeautifulSoup(notebook.answer().html, "html.parser").select_one(".headline").text


def chart_tables(soup):
    """The CSV under each chart of a page."""
    links = soup.select('figure.chart a[download$=".csv"]')
    return [pd.read_csv(io.BytesIO(base64.b64decode(link["href"].partition(",")[2]))) for link in links]
