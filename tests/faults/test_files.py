"""Nothing of the user's is lost or leaked, and no figure is older than its files."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx
from support import ROOT, cli, notebook, page

import melee
from melee import inventing, steps
from melee.calculator import contents
from melee.model import folders
from melee.model.sources import Sources
from melee.publish import freshness, notebooks, pages
from melee.workbench import Workbench

GANG = "name,WS,S,T,W,I,A,save,weapons\nAsh,3+,3,3,1,4+,1,-,Axe\nBo,4+,3,3,1,4+,1,-,Axe\n"
RULE = """from melee import steps
{top}

@steps.house_rule("mine", options={{"x": [0, 1]}})
def mine(bout):
    {inside}
    return steps.chance("Roll", {{True: NEED, False: 1 - NEED}}).then(
        lambda hit: steps.damage(bout, bout.passive, int(hit))
    )
"""


def write(path, text):
    Path(path).write_text(text, encoding="utf-8")


def hurt(rule):
    ash = melee.load_fighters()["Goliath Bully"]
    return melee.duel(ash, ash, rule).defender_hurt


def test_the_calculator_holds_only_what_was_read_as_data(folder):
    spare = ("fighters.old.csv", "fighters.csv.bak", "weapons.notes.docx", "my-gang.csv")
    for path in (*(f"data/necromunda/{name}" for name in spare), "house_rules.csv"):
        write(path, "secret")
    write("house_rules.py", RULE.format(top="from helper import NEED", inside=""))
    write("helper.py", "NEED = 0.5")
    held = contents.folder({"melee"}).files.values()
    assert {"helper.py", "fighters.csv", "hit_pool.csv"} <= {path.name for path in held}
    assert [path for path in held if path.read_bytes() == b"secret"] == []


@pytest.mark.parametrize("name", ["index.html", "sweep.html", "melee-site.css"])
def test_a_report_never_replaces_the_users_page(tmp_path, name):
    write(tmp_path / name, "<p>mine</p>")
    result = cli("report", "sweep", "--out", tmp_path)
    assert result.exit_code == 1 and name in result.stderr
    assert [(path.name, path.read_text(encoding="utf-8")) for path in tmp_path.iterdir()] == [(name, "<p>mine</p>")]


@pytest.mark.parametrize(
    "command",
    ["sweep Ash Bo --data gang.csv --vary attacker.A=1..2", "matrix gang.csv gang.csv", "brawl Ash Bo --data gang.csv"],
)
def test_a_table_replaces_an_earlier_table_and_never_a_roster(folder, command):
    write("gang.csv", GANG)
    assert cli(*command.split(), "--out", "gang.csv").exit_code == 1
    assert Path("gang.csv").read_text(encoding="utf-8") == GANG
    assert cli("sweep", "Ash", "Bo", "--data", "gang.csv", "--vary", "both.S=3", "--out", "out.csv").exit_code == 0
    assert cli(*command.split(), "--out", "out.csv").exit_code == 0


def test_a_card_replaces_only_a_card(tmp_path):
    melee.card("batches").save(tmp_path / "card.html")
    melee.card("opposed").save(tmp_path / "card.html")
    write(tmp_path / "notes.html", "mine")
    with pytest.raises(melee.MeleeError, match=r"notes\.html is there already"):
        melee.card("batches").save(tmp_path / "notes.html")


def test_edited_shipped_weapons_are_read_again(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.setattr(folders, "SHIPPED", tmp_path)
    monkeypatch.chdir(tmp_path)
    table = tmp_path / "data" / "necromunda" / "weapons.csv"
    assert str(melee.build_fighter("Orlock Gunner, axe").weapons[0].S) == "S+1"
    write(table, table.read_text(encoding="utf-8").replace("\nAxe,S+1,", "\nAxe,S+4,"))
    assert str(melee.build_fighter("Orlock Gunner, axe").weapons[0].S) == "S+4"


@pytest.mark.parametrize(
    ("top", "inside", "file", "text"),
    [
        ("NEED = 0.25", "", "house_rules.py", RULE.format(top="NEED = {}", inside="").replace("{}", "VALUE")),
        ("from helper import NEED", "", "helper.py", "NEED = VALUE"),
        ("", "from helper import NEED", "helper.py", "NEED = VALUE"),
        ("NEED = float(open('need.txt').read())", "", "need.txt", "VALUE"),
    ],
)
def test_a_held_ruleset_follows_its_files(folder, top, inside, file, text):
    write("house_rules.py", RULE.format(top=top, inside=inside))
    write(file, text.replace("VALUE", "0.25"))
    held = [melee.ruleset("mine", x=1), steps.derive("mine", "derived"), "derived"]
    assert list(map(hurt, held)) == approx([0.25] * 3)
    write(file, text.replace("VALUE", "0.75"))
    assert list(map(hurt, held)) == approx([0.75] * 3)
    assert melee.ruleset(held[0]).options.x == 1
    write("house_rules.py", "")
    with pytest.raises(melee.MeleeError, match="run that line again"):
        hurt(held[0])


def test_a_page_is_remade_when_a_file_that_a_rule_looked_for_appears(folder):
    top = "from pathlib import Path\nNEED = 0.75 if (Path(__file__).parent / 'more.txt').exists() else 0.25"
    write("house_rules.py", RULE.format(top=top, inside=""))
    code = "import melee\na = melee.load_fighters()['Goliath Bully']\nround(melee.duel(a, a, 'mine').defender_hurt, 2)"
    notebook(folder / "notebooks" / "mine.ipynb", code)
    calculator = pages.Page("<p>Made with melee-notebooks 0.1.0, an unofficial fan tool.</p>", [], Sources())
    record = freshness.Record(folder / "reports")
    record.note("calculator.html", calculator, record.code)
    write("reports/calculator.html", calculator.html)
    Path("reports/.made-from.json").write_bytes(record.as_bytes())

    assert cli("report", "mine").exit_code == 0 and "0.25" in page(folder / "reports" / "mine.html").text
    write("unrelated.txt", "")
    assert "Kept" in cli("report", "mine").stdout and "out of date" not in page(folder / "reports" / "index.html").text
    write("more.txt", "")
    assert cli("report", "mine").exit_code == 0 and "0.75" in page(folder / "reports" / "mine.html").text
    write("house_rules.py", RULE.format(top="NEED = 0.5", inside=""))
    assert cli("report", "mine").exit_code == 0 and "out of date" in page(folder / "reports" / "index.html").text


def test_the_workbench_follows_its_roster(folder):
    write("gang.csv", GANG)
    bench = Workbench("Ash", "Bo", roster="gang.csv", rulesets=["necromunda-2023"])
    before = bench.table()["attacker_wins"][0]
    write("gang.csv", GANG.replace("Ash,3+", "Ash,6+"))
    gang = melee.load_fighters("necromunda", "gang.csv")
    assert bench.table()["attacker_wins"][0] == approx(melee.duel(gang["Ash"], gang["Bo"]).attacker_wins) != before


def test_the_latest_rule_is_found_whatever_its_function_is_called():
    for name in ("one", "two", "one"):
        steps.house_rule(name)(lambda bout: steps.strike_and_react(bout, bout.active))
        assert steps.latest().name == name


def test_a_pipe_gets_utf_8_and_a_file_no_progress_bar():
    code = "from melee.ask.progress import progress; import time; [time.sleep(0.6) for _ in progress(range(4), 4, 'x')]"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""
    command = [sys.executable, "-m", "melee", "card", "batches"]
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "AP −1" in done.stdout.decode()


@pytest.mark.parametrize("magic", ["files = !ls", "len?", "if True:\n    %time 1"])
def test_a_magic_loses_no_parameter(tmp_path, magic):
    path = notebook(tmp_path / "mine.ipynb", parameters=f"size = 3\n{magic}")
    assert notebooks.Notebook(path).defaults["size"] == 3


def test_an_ingredient_that_is_indented_with_tabs_is_saved(folder):
    body = '\t"""One more die."""\n\tif bout.charge:\n\t\treturn bout.active\n\treturn bout.passive\n'
    write("tabs.py", f"def first(bout):\n{body}")
    names = {}
    exec(compile(Path("tabs.py").read_text(encoding="utf-8"), "tabs.py", "exec"), names)
    from melee.games.necromunda.invention import IN_PARTS

    saved = inventing.save(steps.derive(IN_PARTS, "tabbed", order=names["first"]), "saved.py")
    assert body in saved.read_text(encoding="utf-8")
    compile(saved.read_text(encoding="utf-8"), "saved.py", "exec")


def test_a_game_with_no_fighters_yet_hides_no_other(folder):
    Path("games/hit_pool.csv").unlink()
    result = cli("list")
    assert result.exit_code == 0 and "Goliath Stimmer" in result.stdout and "hit-pool has no fighters" in result.stderr
