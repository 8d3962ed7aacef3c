"""What the page's worker answers, here under the usual Python."""

import json
import re
import subprocess
import sys
from html import unescape

import pytest
from support import ROOT

import melee
from melee import steps
from melee.calculator import fields, service
from melee.calculator.answer import FIGURES
from melee.model import registry

ROSTER = melee.load_fighters("necromunda")
GUNNER, BRETHREN = ROSTER["Orlock Gunner"], ROSTER["Cawdor Brethren"]
HOSTILE = "<img src=x onerror=alert(1)>"


def link(attacker=GUNNER, defender=BRETHREN, more=None, **settings):
    found = {"game": attacker.game, **settings}
    for side, fighter in {"a": attacker, "d": defender, **(more or {})}.items():
        found |= {f"{side}.{key}": text for key, text in fields.cells_of(fighter).items()}
    return found


def replies(asked):
    return [json.loads(reply) for reply in service.call("answer", [asked])]


def figures(reply):
    rows = re.findall(r'<tr data-name="(.*?)"(.*?)</tr>', reply["html"])
    return {unescape(name): list(map(float, re.findall(r'data-chance="(.*?)"', cells))) for name, cells in rows}


def expected(solve):
    names = melee.rulesets("necromunda")["name"]
    return {name: pytest.approx([getattr(solve(name), each) for each in FIGURES], abs=1e-12) for name in names}


@pytest.mark.parametrize("game", registry.shipped_games())
def test_every_shipped_fighter_comes_back_whole_from_its_fields(game):
    def without_prices(profile):
        return {header: text for header, text in profile.as_row().items() if header not in ("role", "cost")}

    for fighter in melee.load_fighters(game).values():
        back = fields.read_fighter(registry.game(game), fields.cells_of(fighter), "Attacker")
        assert [*map(without_prices, (back, *back.weapons))] == [*map(without_prices, (fighter, *fighter.weapons))]


def test_a_duel_has_the_figures_of_duel_with_the_chosen_rule_first():
    asked = link(rules="batches", exchanges="finish") | {"d.starts.flesh_wounds": "1"}
    all_replies, hurt = replies(asked), BRETHREN.starting_with(flesh_wounds=1)
    assert [name for name, row in figures(all_replies[1]).items() if row] == ["batches"]
    assert figures(all_replies[-1]) == expected(lambda rules: melee.duel(GUNNER, hurt, rules, "finish"))
    assert melee.narrate(GUNNER, hurt, "batches", "finish")._repr_html_() in all_replies[-1]["html"]


def test_an_option_changes_its_own_rule_and_is_named():
    reply = replies(link() | {"set(batches).charge_bonus": "3"})[-1]
    changed = {"batches": melee.ruleset("batches", charge_bonus=3)}
    assert figures(reply) == expected(lambda name: melee.duel(GUNNER, BRETHREN, changed.get(name, name)))
    assert "Batches (charge_bonus=3)" in reply["html"] and "Batches (charge_bonus=3)" in reply["posts"]["bbcode"]


def test_a_charge_has_the_figures_of_charge():
    reply = replies(link(ask="charge", distance="9", range="double"))[-1]
    assert figures(reply) == expected(lambda rules: melee.charge(GUNNER, BRETHREN, rules, 9, "double"))
    assert "Tell another" in reply["html"]


def test_a_mixed_mob_has_the_figures_of_brawl():
    reply = replies(link(more={"a3": BRETHREN}, ask="mob", a_count="3", d_count="1", rounds="1"))[-1]
    assert figures(reply) == expected(lambda rules: melee.brawl([GUNNER, GUNNER, BRETHREN], [BRETHREN], rules))
    assert "2 × Orlock Gunner and Cawdor Brethren charging" in reply["html"] and "Tell another" in reply["html"]


def test_advice_offers_a_counter_for_each_kind_of_hit_and_has_the_figures_of_advise():
    asked = link(ask="advice", rules="showdown") | {"a_hits.Autopistol critical": "1", "d_strikes.Stub gun hit": "1"}
    reply = replies(asked)[-1]
    assert "Attacker: Fighting knife critical" in [each["label"] for each in reply["fields"]]
    mine = "1 Fighting knife hit, 1 Autopistol critical"
    table = melee.advise(GUNNER, BRETHREN, "showdown", mine, "1 Flail hit", defender_strikes="1 Stub gun hit")
    assert figures(reply) == {row["move"]: [row[name] for name in FIGURES] for _, row in table.iterrows()}
    assert table["move"][0] in reply["summary"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"a.WS": "9+", "a.T": ""}, r'\(Orlock Gunner\), WS: "9\+" is not allowed. Type 2\+ to 6\+.\n.*T: it is empty'),
        ({"d.weapon1.D": "-"}, "Flail has no D"),
        ({"a.Ws": "2+"}, 'the link gives it "Ws"'),
        ({"a.starts.wounds": "5"}, "starting with wounds"),
        ({"rules": "kill-team"}, "is a ruleset of kill-team"),
        ({"rules": "__import__('os')"}, "no ruleset is called"),
        ({"set(batches).self": "1"}, "no option is called"),
        ({"ask": "eval"}, "no question is called"),
        ({"exchanges": "1e9"}, 'or "finish"'),
        ({"ask": "mob", "a_count": "2", "d_count": "2"}, "one"),
        ({"ask": "mob", "d_count": "50"}, "from 1 to 4"),
        ({"ask": "charge", "a.M": ""}, r"\bM\b"),
        ({"ask": "advice"}, "no choice of strike or block"),
        ({"ask": "advice", "rules": "showdown", "a_hits.Autopistol hit": "5"}, "can't have rolled"),
    ],
)
def test_a_bad_link_gets_the_usual_message_and_no_odds(changes, message):
    reply = replies(link() | changes)[-1]
    assert re.search(message, reply["summary"]) and "Something went wrong" not in reply["summary"]
    assert not figures(reply) and not reply["posts"]


@pytest.mark.parametrize("ask", service.QUESTIONS)
def test_hostile_names_stay_text(ask):
    knife = GUNNER.weapons[0].replace(name=HOSTILE, traits=HOSTILE)
    hostile = GUNNER.replace(name=HOSTILE, weapons=[knife], skills=HOSTILE)
    reply = replies(link(hostile, ask=ask, rules="kill-team-port", rounds="1"))[-1]
    assert all(figures(reply).values()) and figures(reply)
    assert "<img" not in reply["html"] and "&lt;img" in reply["html"]


def test_a_rule_that_fails_costs_only_its_own_row():
    @steps.house_rule("needs a library")
    def needy(bout):
        raise ModuleNotFoundError(name="scipy.stats")

    @steps.house_rule("too many")
    def huge(bout):
        return steps.attack(steps.pool(bout, bout.active, 100))

    reply = replies(link())[-1]
    assert [name for name, row in figures(reply).items() if not row] == ["needs a library", "too many"]
    assert "it needs SciPy" in reply["html"] and "Too many dice for Orlock Gunner" in reply["html"]
    assert "Too many is left out." in reply["posts"]["markdown"]


def open_gang(**files):
    (reply,) = service.call("open_gang", ["necromunda", {name.replace("_", "."): data for name, data in files.items()}])
    return json.loads(reply)


def test_a_gang_file_opens_as_load_fighters_opens_it():
    path = ROOT / "tests" / "rosters" / "yaktribe-gang.json"
    roster = melee.load_fighters("necromunda", path)
    opened = open_gang(gang_json=path.read_bytes())
    back = [fields.read_fighter(registry.game("necromunda"), each, "Attacker") for each in opened["fighters"]]
    assert [melee.duel(each, GUNNER).edge for each in back] == [
        melee.duel(each, GUNNER).edge for each in roster.values()
    ]
    assert opened["notes"] == list(roster.notes)


def test_a_gang_files_note_goes_with_its_fighter_into_the_link_and_the_post():
    gang = b"name,WS,S,T,W,I,A,save,weapons,lucky number\nBo,4+,3,3,1,4+,1,-,,7\n"
    (bo,) = open_gang(mine_csv=gang)["fighters"]
    asked = {key: text for key, text in link().items() if key[:2] != "a."} | {f"a.{key}": bo[key] for key in bo}
    assert re.search("From a gang file: .*lucky number", replies(asked)[-1]["posts"]["markdown"])


def test_a_type_with_its_kit_gets_its_save_and_an_unknown_item_says_so():
    ((built,), (wrong,)) = (
        service.build_fighter("necromunda", f"Orlock Road Sergeant, {kit}")
        for kit in ("chainsword, mesh armour", "flibbertigibbet")
    )
    assert (built["fighters"][0]["save"], built["fighters"][0]["weapon1.name"]) == ("5+", "Chainsword")
    assert not wrong["fighters"] and "flibbertigibbet" in wrong["notes"][0]


def test_a_gang_file_may_bring_its_weapons_and_a_bad_one_says_why():
    gang = b"name,WS,S,T,W,I,A,save,weapons\nBo,4+,3,3,1,4+,1,-,Big stick\n"
    (bo,) = open_gang(mine_csv=gang, weapons_csv=b"name,S,AP,D\nBig stick,S+3,-2,2\n")["fighters"]
    assert (bo["weapon1.S"], bo["weapon1.AP"]) == ("S+3", "-2")
    (message,) = open_gang(mine_csv=gang.replace(b"4+,3", b"9+,3"))["notes"]
    assert message.startswith("Cannot read mine.csv:") and '"9+" is not allowed' in message


def test_every_question_of_every_game_is_answered_with_what_the_page_carries(folder):
    """Any other library is made to fail on import."""
    script = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "scipy", "matplotlib", "tqdm", "jinja2", "IPython", "lxml", "joblib"]))
from melee.calculator import service
for game in service.catalogue()["games"]:
    for question in game["questions"]:
        asked = {"ask": question["name"], "rules": question["rules"]["usual"], "rounds": "1"}
        *_, reply = service.answer(game["link"] | asked)
        fine = "data-chance" in reply["html"] and "problem" not in reply["html"] and "it needs" not in reply["html"]
        print(game["name"], question["name"], "fine" if fine else reply["html"])
"""
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True).stdout
    assert [line for line in lines.splitlines() if not line.endswith(" fine")] == []
    assert {"necromunda mob fine", "kill-team advice fine", "stances duel fine"} <= set(lines.splitlines())
