"""What has been released keeps working. Add to `tests/released/`, and never change what is there."""

import inspect
import json

import pytest
from support import ROOT

import melee
from melee import cli, steps, studies
from melee.analysis.guidelines import read_thresholds
from melee.games import registry
from melee.publish import notebooks
from melee.publish.plan import choose, read_plan
from melee.rosters import folders

RELEASED = ROOT / "tests" / "released"


def interface():
    """The names that each function, command, ruleset and notebook takes."""
    public = {
        f"{module.__name__}.{name}": getattr(module, name) for module in (melee, steps) for name in module.__all__
    }
    found = {
        name: list(inspect.signature(each).parameters) for name, each in public.items() if inspect.isfunction(each)
    }
    for name, command in cli.main.commands.items():
        found[f"melee {name}"] = [flag for each in command.params for flag in each.opts if flag.startswith("-")]
    found |= {f"ruleset {name}": list(rules.options) for name, rules in registry.shipped().items()}
    for name, path in notebooks.available().items():
        notebook = notebooks.Notebook(path)
        found[f"notebook {name}"] = list(notebook.defaults)
    for study in studies.__all__:
        found[f"studies.{study}"] = [each for each in dir(getattr(studies, study)) if not each.startswith("_")]
    return found


def test_no_released_name_is_gone():
    now = interface()
    for name, words in json.loads((RELEASED / "interface.json").read_text(encoding="utf-8")).items():
        assert set(words) <= set(now[name]), name
        if name.startswith("melee."):
            assert now[name][: len(words)] == words


def test_a_plan_of_format_1_opens_with_its_house_rules(monkeypatch):
    monkeypatch.setenv(folders.PLAN_VARIABLE, str(RELEASED / "plan-1.toml"))
    runs = choose(read_plan(RELEASED / "plan-1.toml"), [], {})
    assert [run.name for run in runs] == ["juves-orlock-greenhorn", "juves-goliath-bully"]
    stimmer = melee.load_fighters()["Goliath Stimmer"]
    assert melee.duel(stimmer, stimmer, "doubles").both_down > 0


def test_thresholds_of_format_1_open():
    assert read_thresholds(RELEASED / "guidelines-1.toml")["charge_edge"] == pytest.approx((0.05, 0.5))
