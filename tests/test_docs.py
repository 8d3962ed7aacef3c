"""The manual's examples run, and its facts are the code's."""

import re
import runpy
import shlex

import pytest
from support import ROOT, cli

from melee.engine import limits

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def text(name):
    return PAGES[name].read_text(encoding="utf-8")


def examples(name):
    return re.findall(r"```(python|console|output|\w+ \S+)\n(.*?)```", text(name), re.DOTALL)


@pytest.mark.parametrize("name", [name for name in PAGES if examples(name)])
def test_the_examples_run_in_a_new_folder(name, folder, capsys):
    names = {"__name__": "example"}
    for kind, code in examples(name):
        if " " in kind:  # a file, with the place where the text says to put it
            (folder / kind.split()[1]).parent.mkdir(exist_ok=True)
            (folder / kind.split()[1]).write_text(code, encoding="utf-8")
        if kind == "python":
            exec(code, names)
        if kind == "output":  # a part of what the example above it prints
            assert " ".join(code.split()) in " ".join(capsys.readouterr().out.split())
        for line in code.splitlines() if kind == "console" else ():
            result = cli(*shlex.split(line)[1:])
            assert result.exit_code == 0, result.stderr


def test_the_start_here_notebook_runs_in_a_new_folder(folder):
    assert cli("report", "start-here").exit_code == 0
    assert "doubles" in (folder / "reports" / "start-here.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    prose = re.sub(r"`[^`\n]+`", "code", text(name))
    for target, section in re.findall(r'(?:\]\(|src=")(?!https:)([^)"#]*)#?([^)"]*)', prose):
        path = PAGES[name].parent / target if target else PAGES[name]
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE) if section else [""]
        assert section in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], section


def test_the_page_of_rulesets_is_up_to_date():
    assert text("rulesets.md") == runpy.run_path(str(ROOT / "docs" / "rulesets.py"))["page"]()


def test_the_stated_limits_are_the_real_ones():
    stated = {
        name: int(size.replace(",", "")) for size, name in re.findall(r"\| ([\d,]+) \| `(\w+)`", text("limits.md"))
    }
    elsewhere = ("FILE_BYTES", "ROWS")
    assert stated == {name: size for name, size in vars(limits).items() if name.isupper() and name not in elsewhere}
