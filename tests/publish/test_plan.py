"""Plans and parameters are checked before any work starts."""

from pathlib import Path

import pytest
from support import ODD_NAMES, cli, notebook

import melee
from melee.publish import values
from melee.publish.command import Request
from melee.publish.notebooks import Notebook
from melee.publish.plan import choose, read_plan


def plan(tmp_path, text):
    (tmp_path / "plan.toml").write_text(text, encoding="utf-8")
    return read_plan(tmp_path / "plan.toml")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["charg"], 'Did you mean "charge"'),
        (["charge", "-p", "atacker=x"], 'Did you mean "attacker"'),
        (["charge", "-p", "attacker=Goliath Stimer"], '"Goliath Stimmer"'),
        (["charge", "-p", "rulesets=batchs"], '"batches"'),
        (["charge", "-p", "seed=soon"], "seed: .soon. is not allowed".replace(".", '"')),
        (["charge", "-p", "attack_counts=0..3"], "1 to 16"),
        (["charge", "-p", "exchanges"], "-p exchanges=finish"),
        (["guidelines", "-p", "thresholds=fear=5"], '0.5 or "50%"'),
        (["rule-search", "-p", "thorough=perhaps"], "true or false"),
        (["house-rule", "-p", "defender=Nobody"], 'no fighter is called "Nobody"'),
        (["--plan", "nowhere.toml"], "nowhere.toml"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_made(tmp_path, arguments, message):
    result = cli("report", *arguments, "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


def test_text_takes_the_type_of_the_default(tmp_path):
    defaults = 'flag = True\nsize = 1\nshare: float = 0.5\nname = "a=b"\nvalues = [1]\ntable = {}'
    given = {"Flag": "false", "size": "3", "share": "0.25", "name": "12", "values": "1..3,5+", "table": "a=[1,2],b=x"}
    assert Notebook(notebook(tmp_path / "n.ipynb", parameters=defaults)).read(given) == {
        "flag": False,
        "size": 3,
        "share": 0.25,
        "name": "12",
        "values": [1, 2, 3, "5+"],
        "table": {"a": [1, 2], "b": "x"},
    }


def test_a_grid_makes_a_run_for_each_combination(tmp_path):
    runs = plan(
        tmp_path,
        '[[Run]]\nNotebook = "Charge"\nparameters = {seed = 2}\ngrid = {exchanges = [1, "finish"], attacker = ["A b"]}',
    )
    assert {run.name: run.parameters for run in runs} == {
        "charge-1-a-b": {"seed": 2, "exchanges": 1, "attacker": "A b"},
        "charge-finish-a-b": {"seed": 2, "exchanges": "finish", "attacker": "A b"},
    }


def test_pages_get_safe_and_distinct_file_names(tmp_path):
    names = [*ODD_NAMES, "x", "X", "index", "CON", "東京"]
    runs = plan(tmp_path, "".join(f"[[run]]\nnotebook = 'charge'\nname = '{name}'\n" for name in names))
    found = [run.name for run in runs]
    assert len(set(found)) == len(names)
    assert all(name.replace("-", "").isalnum() and name.isascii() for name in found)
    assert not {"index", "con"} & set(found)


def test_every_mistake_of_a_plan_is_reported_at_once(tmp_path):
    runs = [
        'notebook = "charje"',
        'notebook = "charge"\nseed = 2',
        'notebook = "charge"\ngrid = {seed = 1}',
        'name = "x"',
    ]
    with pytest.raises(
        melee.MeleeError, match=r"(?s)run 1: .*charge.*run 2: .*seed.*run 3: .*a list.*run 4: .*notebook"
    ):
        plan(tmp_path, "".join(f"[[run]]\n{run}\n" for run in runs))


@pytest.mark.parametrize(
    ("text", "message"),
    [("format = 2", "Update"), (f"[[run]]\nnotebook = 'charge'\ngrid = {{seed = {list(range(201))}}}", "limit is 200")],
)
def test_a_plan_past_what_we_read_is_refused(tmp_path, text, message):
    with pytest.raises(melee.MeleeError, match=message):
        plan(tmp_path, text)


@pytest.mark.parametrize(
    ("default", "typed", "value"),
    [
        ("{1: 0.5, 2: 0.5}", "1=0.1,3=0.9", {1: 0.1, 3: 0.9}),
        ("{1: 0.5}", {"1": 0.1}, {1: 0.1}),
        ("{0.5: 1}", "0.25=2", {0.25: 2}),
        ("{'a': {1: 2}}", "{a = {1 = 3}}", {"a": {1: 3}}),
        ("{'1': 0.5}", "1=0.1", {"1": 0.1}),
        ("{}", "attacker.A=1,2,3,defender.T=3..5", {"attacker.A": "1,2,3", "defender.T": "3..5"}),
    ],
)
def test_a_table_keeps_the_type_of_its_keys(tmp_path, default, typed, value):
    assert Notebook(notebook(tmp_path / "n.ipynb", parameters=f"d = {default}")).read({"d": typed}) == {"d": value}


@pytest.mark.parametrize(
    "value",
    [[], ["a, b", "it's"], ["12", 12], [[1, 2], [3]], list(ODD_NAMES), {"a.b": [1, 2]}, {1: 0.5}, {"a": "1,2"}, {}],
)
def test_a_value_at_a_pages_foot_reads_back_the_same(value):
    assert values.like(value, values.as_text(value)) == value


def test_hidden_files_are_no_notebooks_and_an_own_one_wins_in_any_letter_case(folder):
    (folder / "notebooks" / "._charge.ipynb").write_bytes(b"\x00\x05\x16\x07Mac OS X")
    (folder / "notebooks" / "claims.ipynb").unlink()
    own = notebook(folder / "notebooks" / "Claims.ipynb")
    assert cli("list", "reports").exit_code == 0
    assert "Added 0 " in cli("init", folder).stdout
    planned = read_plan(folder / "reports" / "plan.toml")
    for typed in ("claims", "Claims"):
        assert [(run.name, run.notebook.path) for run in choose(planned, [typed], {})] == [("claims", own)]


def command(name, /, out="reports", **overrides):
    (run,) = choose([], [name], overrides)
    return Request([], None, Path(out), overrides).command(run)


def test_the_command_at_a_pages_foot_starts_at_the_top_of_the_folder(folder, monkeypatch):
    notebook(folder / "notebooks" / "mine.ipynb", parameters='roster = ""')
    (folder / "notebooks" / "my gang.csv").touch()
    monkeypatch.chdir(folder / "notebooks")
    assert command("mine", "../reports").line == "melee report mine"
    found = command("mine", "trial", roster="my gang.csv")
    assert found == ('melee report mine -p "roster=notebooks/my gang.csv" --out notebooks/trial', "", [], False)


def test_the_command_says_what_it_needs_from_elsewhere(folder, tmp_path):
    notebook(folder / "notebooks" / "mine.ipynb", parameters='roster = ""')
    found = command("mine", tmp_path / "out", roster=str(tmp_path / "gang.csv"))
    assert found == ("melee report mine -p roster=gang.csv --out pages", "", ["gang.csv"], True)


def test_the_command_is_given_twice_where_no_quotes_suit_every_shell(folder):
    notebook(folder / "notebooks" / "mine.ipynb", parameters='name = ""\nnames = []')
    assert command("mine", names='["a, b"]')[:2] == ("melee report mine -p \"names=['a, b']\"", "")
    found = command("mine", name='$5 "Two-Knives"')
    assert found.line == """melee report mine -p 'name=$5 "Two-Knives"'"""
    assert found.for_windows == 'melee report mine -p "name=$5 ""Two-Knives"""'
