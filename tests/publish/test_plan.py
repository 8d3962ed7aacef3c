"""Plans and parameters are checked before any work starts."""

import pytest
from support import ODD_NAMES, cli, notebook

import melee
from melee.publish.notebooks import Notebook
from melee.publish.plan import read_plan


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
