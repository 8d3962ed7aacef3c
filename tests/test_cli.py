"""The commands `duel`, `sweep`, `list` and `init`. The odds are those of the reference cases."""

import contextlib
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pytest
from support import REFERENCE, cli, few, write_roster

from melee.model import folders

MIRROR = ("Ref Stimmer", "Ref Stimmer", "--data", REFERENCE / "necromunda")


def test_duel_prints_a_row_a_ruleset():
    rows = {line.split()[0]: line.split()[1:] for line in cli("duel", *MIRROR).stdout.splitlines()[3:]}
    assert rows["batches"][:8] == ["77.3%", "19.1%", "0.0%", "3.6%", "58.2%", *rows["batches"][5:7], "56.4%"]
    assert len(rows) == 7


def test_set_goes_to_the_rulesets_that_have_the_option():
    result = cli("duel", *MIRROR, "--rules", "opposed", "--rules", "batches", "--set", "first_batch=plain", "--json")
    opposed, batches = json.loads(result.stdout)
    assert opposed["edge"] == pytest.approx(0.178, abs=5e-4)
    assert batches["options"]["first_batch"] == "plain"
    assert batches["no_reply"] < 0.5


def test_the_game_comes_from_the_rules():
    result = cli(
        "duel", "Kommando Boss Nob", "Legionary Chosen", "--rules", "kill-team", "--exchanges", "finish", "--json"
    )
    assert json.loads(result.stdout)[0]["both_standing"] == 0


def test_sweep_writes_csv(tmp_path):
    cli(
        "sweep",
        *MIRROR,
        "--rules",
        "batches",
        "--vary",
        "attacker.A=1..3",
        "--vary",
        "both.WS=2+,3+",
        "--out",
        tmp_path / "a.csv",
    )
    table = pd.read_csv(tmp_path / "a.csv").set_index(["attacker.A", "both.WS"])
    assert len(table) == 6
    assert table.loc[(3, 2), "attacker_wins"] == pytest.approx(0.773, abs=5e-4)


def test_a_sweep_names_what_it_leaves_out():
    result = cli("sweep", "Goliath Stimmer", "Goliath Bully", "--rules", "batches", "--vary", "charge_bonus=0,1")
    assert "Not modelled: Combat Chems" in result.stderr
    assert len(result.stdout.splitlines()[3:]) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["duel", "Goliath Stimer", "Goliath Bully"], '"Goliath Stimmer"'),
        (["duel", *MIRROR, "--rules", "batchs"], 'Did you mean "batches"'),
        (["duel", *MIRROR, "--rules", "batches", "--set", "first_bach=plain"], '"first_batch"'),
        (["duel", *MIRROR, "--set", "charge_bonus"], "--set charge_bonus=2"),
        (["duel", *MIRROR, "--set", "charge_bonus=lots"], "a whole number"),
        (["duel", *MIRROR, "--exchanges", "0"], '1 to 100, or "finish"'),
        (["duel", *MIRROR, "--game", "necromundo"], '"necromunda"'),
        (["duel", *MIRROR, "--rules", "batches", "--rules", "kill-team"], "is a ruleset of kill-team"),
        (["duel", "a", "b", "--data", "nowhere.csv"], "nowhere.csv"),
        (["sweep", *MIRROR, "--vary", "A=1..3"], "attacker.A"),
        (["sweep", *MIRROR, "--vary", "attacker.A=1..999999999"], "limit"),
        (["sweep", *MIRROR, "--vary", "attacker.A=1", "--out", "grid.xlsx"], "grid.csv"),
    ],
)
def test_bad_input_gets_a_message_on_standard_error(arguments, message):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_list_names_games_rulesets_fighters_and_reports():
    listed = cli("list").stdout
    assert all(name in listed for name in ("space-hulk", "first_batch=plus-charge", "Escher Queen", "attack_counts"))


def test_init_never_overwrites_and_restores_what_is_missing(folder):
    (folder / "house_rules.py").write_text("# mine", encoding="utf-8")
    (folder / "notebooks" / "charge.ipynb").unlink()
    assert "Added 1 " in cli("init", folder).stdout
    assert (folder / "house_rules.py").read_text(encoding="utf-8") == "# mine"
    assert (folder / "notebooks" / "charge.ipynb").is_file()


def test_init_says_how_to_switch_on_the_games_that_an_older_plan_lacks(folder):
    assert "switch them on" not in cli("init", folder).stdout
    (folder / "reports" / "plan.toml").write_text('format = 1\nhouse_rules = ["house_rules.py"]', encoding="utf-8")
    assert 'house_rules = ["house_rules.py", "games"]' in cli("init", folder).stdout


def test_lab_opens_this_folder_and_leaves_its_terminals_free_to_go_to_another(folder, tmp_path, monkeypatch):
    """JupyterLab's own settings are worked out from the command, and no server is started."""
    from jupyter_server.serverapp import ServerApp
    from traitlets.config import Config

    started = {}

    def start(command, cwd, env):
        server = ServerApp(config=Config({"ServerApp": {"root_dir": str(tmp_path)}}))
        server.parse_command_line(command[3:])
        started.update(root=server.root_dir, environment=env)
        return contextlib.nullcontext(SimpleNamespace(wait=lambda: 0))

    monkeypatch.setattr(subprocess, "Popen", start)
    assert cli("lab").exit_code == 0
    assert started["root"] == str(folder)
    assert folders.HOME_VARIABLE not in started["environment"]

    cli("init", tmp_path / "second")
    monkeypatch.setenv(folders.HOME_VARIABLE, str(folder))  # as in one of its kernels
    monkeypatch.chdir(tmp_path / "second")
    assert folders.home() == tmp_path / "second"


def test_commands_below_a_folder_use_its_fighters_and_rules(folder, monkeypatch):
    with (folder / "data" / "necromunda" / "fighters.csv").open("a", encoding="utf-8") as file:
        file.write("Hob,regular,4+,3,3,1,4+,1,-,,,\n")
    monkeypatch.chdir(folder / "notebooks")
    assert json.loads(cli("duel", "hob", "hob", "--rules", "doubles", "--json").stdout)[0]["attacker"] == "Hob"


def test_lab_outside_a_folder_says_how_to_make_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "melee init" in cli("lab").stderr


def test_a_terminal_that_is_not_utf8_still_gets_its_table(tmp_path):
    roster = write_roster(tmp_path / "gang.csv", [few()[0].replace(name="Żółć")])
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "melee", "list", "--data", roster]
    done = subprocess.run(command, env=os.environ | legacy, capture_output=True, check=True)
    assert "Żółć" in done.stdout.decode()
