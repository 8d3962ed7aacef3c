"""The workbench's widgets, moved from Python. `tests/publish/test_lab.py` moves them in a browser."""

import base64
import html
import re

import pytest
from bs4 import BeautifulSoup
from pages import Page

import melee
from melee import report, steps, words
from melee.model import registry
from melee.workbench import Workbench

NECROMUNDA = melee.load_fighters("necromunda")


def shown(bench):
    """The odds, and the chart."""
    return bench._odds.value, bench._chart.value


def from_the_notebook(**parameters):
    return Page("workbench", **parameters).value("bench", after="bench")


def run_its_python(bench):
    *lines, last = bench.python().splitlines()
    names = {}
    exec("\n".join(lines), names)
    return names, eval(last, names)


def test_every_game_is_a_pick_away_and_its_python_gives_its_view(folder):
    bench = Workbench(rulesets="batches")
    assert {"necromunda", "mechwarrior", "opposed-d20", "stances"} <= set(bench.game.options)
    for game in bench.game.options:
        bench.game.value = game
        side = bench.panels.sides[1]
        slider = next(each.widget for each in side.controls.values() if hasattr(each.widget, "index"))
        slider.index = abs(slider.index - 1)
        for hand in side.hands[:1]:
            hand.picker.index = 2
        bench.panels.rules[0].controls["charge_bonus"].widget.value = "3"
        names, odds = run_its_python(bench)
        assert names["defender"] == bench.view.defender != names["attacker"]
        assert all(words.tenths(edge) in shown(bench)[0] for edge in odds["edge"]), game


def test_the_notebooks_chart_names_the_changes_and_serves_a_game_with_no_attacks(folder):
    def in_the_picture():
        source = BeautifulSoup(shown(bench)[1], "html.parser").img["src"]
        drawn = base64.b64decode(source.partition(",")[2]).decode()
        return html.unescape(" ".join(re.findall(r">([^<]*)</text>", drawn)))

    bench = from_the_notebook(rulesets="batches", attacker="Goliath Stimmer", defender="Goliath Stimmer")
    defender = bench.panels.sides[1].controls
    defender["WS"].widget.value, defender["W"].widget.value = "5+", "1"
    assert "Goliath Stimmer charges Goliath Stimmer (WS 5+; W 1)" in in_the_picture()
    bench.game.value = "stances"
    assert "Master charges Master" in in_the_picture()


def test_the_notebooks_chart_is_of_the_length_that_is_chosen():
    bench = from_the_notebook(rulesets="opposed", attacker="Orlock Gunner", defender="Orlock Gunner")
    bench.length.value = "finish"
    gunner = NECROMUNDA["Orlock Gunner"]
    edge = melee.duel(gunner.replace(A=6), gunner, "opposed", "finish").edge
    said = BeautifulSoup(shown(bench)[1], "html.parser").img["alt"]
    assert f"to {words.edge(edge)} at 6" in said and said.endswith("to the finish.")


def test_a_game_with_neither_attacks_nor_skill_is_charted_by_its_charge_bonus(folder):
    (folder / "games" / "toss.csv").write_text("name,W\nPenny,1\n", encoding="utf-8")
    (folder / "games" / "toss.py").write_text(
        "from melee import steps\n"
        '@steps.game("toss")\n'
        "class Fighter:\n"
        "    W: int = steps.health(1, 3)\n"
        '@steps.ruleset("toss", game="toss")\n'
        "def exchange(bout):\n"
        "    return steps.damage(bout, bout.passive, 1)\n",
        encoding="utf-8",
    )
    bench = from_the_notebook(game="toss")
    bench.panels.sides[1].controls["W"].widget.value = "2"
    assert list(bench.table()["both_standing"]) == [1]
    assert "charge bonus" in shown(bench)[1]


def test_a_weapons_stats_change_the_odds_the_caption_and_the_python():
    bench = Workbench("Escher Queen", "Goliath Stimmer", rulesets="necromunda-2023")
    queen = NECROMUNDA["Escher Queen"]
    bench.panels.sides[0].hands[1].controls["D"].widget.value = "3"
    changed = queen.replace(weapons=[queen.weapons[0], queen.weapons[1].replace(D=3)])
    expected = melee.duel(changed, NECROMUNDA["Goliath Stimmer"]).edge
    assert expected != melee.duel(queen, NECROMUNDA["Goliath Stimmer"]).edge
    assert words.tenths(expected) in shown(bench)[0] and f"{queen.weapons[1].name} with D 3" in shown(bench)[0]
    assert list(run_its_python(bench)[1]["edge"]) == [expected]


def test_a_chart_that_fails_leaves_the_odds():
    def chart(view):
        raise melee.MeleeError("Too many hands.")

    bench = Workbench(rulesets="batches", chart=chart)
    bench.length.value = 2
    odds, picture = shown(bench)
    assert words.tenths(bench.table()["edge"][0]) in odds and "Too many hands." in picture


def test_no_box_is_blank_and_one_sides_play_can_be_set_and_unset():
    bench = Workbench("Escher Queen", "Escher Queen", rulesets="kill-team-port (attacker_play=block)")
    (panel,) = bench.panels.rules
    assert all(each.widget.value not in (None, "") for each in panel.controls.values())
    panel.controls["attacker_play"].widget.value = "as play"
    assert bench.view.rulesets == [melee.ruleset("kill-team-port")]


def test_old_odds_and_an_old_chart_say_so_while_the_new_are_worked_out():
    seen = []

    @steps.house_rule("watched")
    def watched(bout):
        seen.append(shown(bench))
        return steps.attack(steps.pool(bout, bout.active))

    bench = Workbench(rulesets="watched", chart=lambda view: report.note(shown(bench)[1]))
    bench.length.value = 2
    assert all("Working…" in each for each in seen[0])
    assert "Working…" not in shown(bench)[0]


@pytest.mark.parametrize(
    ("typed", "said"),
    [("Berserkr", 'Did you mean "Berserker"?'), ("Hed Butt", 'Did you mean "Head Butt"?'), ("Head Butt", None)],
)
def test_a_misspelt_skill_gets_the_nearest_name(typed, said):
    steps.skill("Head Butt")(lambda fighter, situation: fighter)
    bench = Workbench(rulesets="batches")
    bench.panels.sides[0].controls["skills"].widget.value = typed
    assert said in html.unescape(shown(bench)[0]) if said else "is unknown" not in shown(bench)[0]


def test_a_mistake_is_shown_in_place_of_the_odds(folder):
    bench = Workbench(rulesets="batches")
    bench.panels.rules[0].shown.value = False
    assert "No ruleset is given" in shown(bench)[0]
    registry.game("stances").file.with_suffix(".csv").unlink()
    bench.game.value = "stances"
    assert "stances has no fighters yet" in shown(bench)[0]
