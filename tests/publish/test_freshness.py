"""A second `melee report` remakes a page only if something that goes into it has changed."""

import contextlib
import re
import shutil

import pytest
from support import cli, notebook, page

import melee
from melee.calculator import page as calculator
from melee.model import output
from melee.model.sources import Sources
from melee.publish import site, workspace

PLAN = 'house_rules = ["house_rules.py"]\n' + "".join(
    f'[[run]]\nnotebook = "{name}"\n' for name in ("odds", "file", "plain")
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("fresh")
    workspace.init(home)
    (home / "reports" / "plan.toml").write_text(PLAN, encoding="utf-8")
    (home / "notebooks" / "helper.py").write_text("NAME = 'not' + 'es'", encoding="utf-8")
    (home / "notebooks" / "notes").write_text("first", encoding="utf-8")
    notebook(home / "notebooks" / "odds.ipynb", "print(len(__import__('mel' + 'ee').load_fighters()))")
    notebook(home / "notebooks" / "file.ipynb", "import helper; print(open(helper.NAME).read())")
    notebook(home / "notebooks" / "plain.ipynb", "print(n)", parameters="n = 1")
    with contextlib.chdir(home):
        assert "Wrote 3 pages" in cli("report").stdout
    return home


@pytest.fixture
def home(built, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built, tmp_path / "moved"))
    return tmp_path / "moved"


@pytest.fixture
def remade(home, monkeypatch):
    """The pages that the command sets out to make. None is really run."""
    monkeypatch.setattr(site, "_render", lambda jobs, *_: {job.run.name: "not run" for job in jobs})
    return lambda *arguments: re.findall(r"(\w+): not run", cli("report", *arguments).stderr)


def test_with_no_change_every_page_is_kept_and_that_is_said(home):
    assert "Kept 3 pages (odds, file, plain), as nothing that goes in has changed" in cli("report").stdout


@pytest.mark.parametrize(
    ("file", "more", "pages"),
    [
        ("data/necromunda/fighters.csv", "\n", ["odds"]),
        ("data/space-hulk/fighters.csv", "\n", []),
        ("notebooks/notes", "!", ["file"]),
        ("notebooks/helper.py", "\n", ["file"]),
        ("notebooks/plain.ipynb", "\n", []),
        ("house_rules.py", "\n", ["odds", "file", "plain"]),
        ("reports/plan.toml", "parameters = { n = 2 }", ["plain"]),
        ("reports/plan.toml", "# a remark", []),
        ("reports/file.html", "edited by hand", ["file"]),
        (f"reports/{output.MADE_FROM}", "damaged", ["odds", "file", "plain"]),
        ("unrelated.txt", "new", []),
    ],
)
def test_a_change_to_a_file_remakes_the_pages_that_use_it(home, remade, file, more, pages):
    with (home / file).open("a", encoding="utf-8") as opened:
        opened.write(more)
    assert remade() == pages


def test_so_do_a_new_cell_a_parameter_a_missing_page_and_the_flag(home, remade):
    assert remade("-p", "n=2") == ["plain"]
    assert remade("--force") == ["odds", "file", "plain"]
    notebook(home / "notebooks" / "plain.ipynb", "print(n + 1)", parameters="n = 1")
    (home / "reports" / "odds.html").unlink()
    assert remade() == ["odds", "plain"]


def test_a_change_to_the_package_remakes_every_page(remade, tmp_path, monkeypatch):
    package = shutil.copytree(melee.__path__[0], tmp_path / "melee", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(melee, "__file__", str(package / "__init__.py"))
    assert remade() == []
    (package / "steps.py").write_text("", encoding="utf-8")
    assert remade() == ["odds", "file", "plain"]


def test_a_page_that_runs_another_program_is_always_remade(home):
    notebook(home / "notebooks" / "plain.ipynb", "import os; os.system('exit')")
    for _ in range(2):
        assert "Wrote 1 page (plain)" in cli("report").stdout


def test_a_kept_page_gains_its_link_to_the_calculator(home, monkeypatch):
    assert not page(home / "reports" / "plain.html").find("a", href="calculator.html")
    monkeypatch.setattr(
        calculator, "build", lambda: calculator.Calculator("<p>Any fight</p>", ["No mobs."], [], Sources())
    )
    assert "No mobs." in cli("report", "Calculator").stderr
    assert (home / "reports" / "calculator.html").read_text(encoding="utf-8") == "<p>Any fight</p>"
    monkeypatch.delattr(calculator, "build")
    for name in ("index", "plain"):
        assert page(home / "reports" / f"{name}.html").find("a", href="calculator.html")
    assert "Kept 3 pages" in cli("report").stdout
