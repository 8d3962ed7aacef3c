"""What the page's worker answers, here under the usual Python."""

import json
import re
import subprocess
import sys
from html import unescape
from urllib.parse import parse_qsl

import pytest
from support import ROOT

import melee
from melee import steps
from melee.calculator import fields, service
from melee.calculator.answer import FIGURES
from melee.calculator.offered import offered
from melee.model import registry
from melee.present.link import cells_of, rule_cells

ROSTER = melee.load_fighters("necromunda")
GUNNER, BRETHREN = ROSTER["Orlock Gunner"], ROSTER["Cawdor Brethren"]
HOSTILE = "<img src=x onerror=alert(1)>"
RELEASED = json.loads((ROOT / "tests" / "released" / "calculator-links-1.json").read_text(encoding="utf-8"))


def link(attacker=GUNNER, defender=BRETHREN, more=None, **settings):
    found = {"game": attacker.game, **settings}
    for side, fighter in {"a": attacker, "d": defender, **(more or {})}.items():
        found |= {f"{side}.{key}": text for key, text in cells_of(fighter).items()}
    return found


def replies(asked):
    return [json.loads(reply) for reply in service.call("answer", [asked])]


def figures(reply):
    return {row["name"]: list(row["figures"].values()) for row in reply["rows"]}


def post(reply):
    return reply["posts"]["bbcode"]


def expected(solve, game="necromunda"):
    solved = {rules.name: solve(rules.name) for rules in registry.compared(game)}
    return {name: pytest.approx([odds.figures[each] for each in FIGURES], abs=1e-12) for name, odds in solved.items()}


@pytest.mark.parametrize("game", registry.shipped_games())
def test_every_shipped_fighter_comes_back_whole_from_its_fields(game):
    def without_prices(profile):
        return {header: text for header, text in profile.as_row().items() if header not in ("role", "cost")}

    for fighter in melee.load_fighters(game).values():
        back = fields.read_fighter(registry.game(game), cells_of(fighter), "Attacker")
        assert [*map(without_prices, (back, *back.weapons))] == [*map(without_prices, (fighter, *fighter.weapons))]
        assert "(changed)" not in next(service.answer(link(fighter, fighter)))["html"]


@pytest.mark.parametrize("stored", RELEASED, ids=range(len(RELEASED)))
def test_a_link_of_the_first_release_has_the_odds_that_it_had(stored):
    reply = replies(dict(parse_qsl(stored["link"])))[-1]
    assert figures(reply)[stored["row"]][-1] == pytest.approx(stored["edge"], abs=1e-9)


def test_a_duel_has_the_figures_of_duel_with_the_chosen_rule_first():
    hurt = BRETHREN.starting_with(flesh_wounds=1)
    all_replies = replies(link(defender=hurt, rules="batches", exchanges="finish"))
    assert [name for name, row in figures(all_replies[1]).items() if row] == ["batches"]
    assert not all_replies[1]["posts"]
    assert figures(all_replies[-1]) == expected(lambda rules: melee.duel(GUNNER, hurt, rules, "finish"))
    assert "two-at-a-time" in figures(all_replies[-1])
    assert melee.narrate(GUNNER, hurt, "batches", "finish")._repr_html_() in all_replies[-1]["html"]


def test_damage_taken_is_shown_as_an_average_and_amount_by_amount():
    a, d = list(melee.load_fighters("kill-team").values())[:2]
    reply, odds = replies(link(a, d))[-1], melee.duel(a, d)
    assert f"takes {odds.attacker_damage_taken:.2f} damage and the defender {odds.defender_damage_taken:.2f}" in post(
        reply
    )
    folded = re.search("Damage taken under.*?<tbody>(.*?)</table>", reply["html"])[1]
    rows = [re.findall(">([^<]*)</td>", row) for row in folded.split("</tr>")[:-1]]
    shown = {int(amount): float(unescape(text).strip("<%")) / 100 for amount, _, text in rows if text}
    assert shown == pytest.approx(odds.damage_taken("defender").to_dict(), abs=0.001)


def test_an_option_changes_its_own_rule_and_is_named():
    changed = {"batches": melee.ruleset("batches", charge_bonus=3)}
    reply = replies(link() | rule_cells(changed["batches"]))[-1]
    assert figures(reply) == expected(lambda name: melee.duel(GUNNER, BRETHREN, changed.get(name, name)))
    assert "Batches (charge_bonus=3)" in reply["html"] and "Batches (charge_bonus=3)" in post(reply)


def test_a_stock_fighter_that_is_edited_is_posted_as_changed_with_what_was_changed():
    text = post(replies(link() | {"a.WS": "2+", "d.weapon1.D": "3"})[-1])
    assert text.startswith("[b]Orlock Gunner (changed) attacks Cawdor Brethren (changed)")
    assert "Orlock Gunner (changed): WS 2+ (was 4+)." in text and "(changed): Flail has D 3 (was 1)." in text
    assert "changed" not in post(replies(link())[-1])


def test_a_fighter_of_ones_own_is_posted_with_its_stats():
    text = post(replies(link() | {"a.name": "Bo", "a.weapon1.name": "Shiv"})[-1])
    assert re.search(r"Bo: .*WS 4\+; S 3.*weapons Shiv, .*\. Shiv has S S", text)


def test_a_charge_has_the_figures_of_charge():
    reply = replies(link(ask="charge", distance="9", range="double"))[-1]
    assert figures(reply) == expected(lambda rules: melee.charge(GUNNER, BRETHREN, rules, 9, "double"))
    assert "Tell another" in reply["html"]


@pytest.mark.parametrize(("distance", "verdict"), [("12", "can't arrive this turn"), ("6", "arrives this turn 66.7%")])
def test_a_charge_says_whether_it_can_arrive_and_from_how_far_it_is_sure(distance, verdict):
    reply = replies(link(GUNNER.replace(M=4), ask="charge", distance=distance))[-1]  # it covers 4 + D3
    for text in (reply["summary"], post(reply)):
        assert verdict in text and 'sure to from 5" or less.' in text
    assert "Attacker charges" not in reply["html"]


def test_a_mixed_mob_has_the_figures_of_brawl():
    reply = replies(link(more={"a3": BRETHREN}, ask="mob", a_count="3", d_count="1", rounds="1"))[-1]
    assert figures(reply) == expected(lambda rules: melee.brawl([GUNNER, GUNNER, BRETHREN], [BRETHREN], rules))
    assert "2 × Orlock Gunner and Cawdor Brethren attack" in reply["html"] and "Tell another" in reply["html"]


def test_a_queue_has_the_figures_of_brawl():
    roster = melee.load_fighters("space-hulk")
    stealer, marine = roster["Purestrain Genestealer"], next(iter(roster.values()))
    reply = replies(link(stealer, marine, ask="queue", queued="6"))[-1]
    assert figures(reply) == expected(
        lambda rules: melee.brawl([stealer] * 6, [marine], rules, queue=True), "space-hulk"
    )
    assert f"{melee.brawl([stealer] * 6, [marine], queue=True).attackers_lost:.2f} attackers" in post(reply)


def test_the_best_kit_and_the_prices_of_an_own_game_are_the_packages(folder):
    a, d = list(melee.load_fighters("warband").values())[:2]
    front = melee.loadouts(a, 12, d)
    reply = replies(link(a, d, ask="kit", budget="12"))[-1]
    columns = ["cost", "edge", "edge_charging", "edge_charged"]
    assert figures(reply) == {row["weapons"]: pytest.approx(list(row[columns])) for _, row in front.iterrows()}
    assert front["weapons"].iloc[-1] in reply["summary"]

    items = melee.prices.by_item(a, d, "warband")
    reply = replies(link(a, d, ask="prices"))[-1]
    assert figures(reply) == {row.item: pytest.approx([row.cost, row.gain, row.worth]) for row in items.itertuples()}


def test_advice_offers_a_counter_for_each_kind_of_hit_and_has_the_figures_of_advise():
    asked = link(ask="advice", rules="showdown") | {"a_hits.Autopistol critical": "1", "d_strikes.Stub gun hit": "1"}
    reply = replies(asked)[-1]
    assert "Attacker: Fighting knife critical" in [each["label"] for each in reply["fields"]]
    mine = "1 Fighting knife hit, 1 Autopistol critical"
    table = melee.advise(GUNNER, BRETHREN, "showdown", mine, "1 Flail hit", defender_strikes="1 Stub gun hit")
    assert figures(reply) == {row["move"]: [row[name] for name in FIGURES] for _, row in table.iterrows()}
    for move in table[:2].itertuples():
        assert f"{move.move}, it wins {move.attacker_wins:.1%} and loses {move.defender_wins:.1%}." in reply["summary"]


@pytest.mark.parametrize("name", ["Axe, rusty", "2 hits of a 10 lb maul"])
def test_advice_takes_a_weapon_of_any_name(name):
    plain = link(ask="advice", rules="showdown")
    odd = replies(plain | {"a.weapon1.name": name})[-1]
    assert name in str(odd["rows"]) and list(figures(odd).values()) == list(figures(replies(plain)[-1]).values())


ADVICE = {"ask": "advice", "rules": "showdown"}
NO_HITS = {"a_hits.Fighting knife hit": "0", "d_hits.Flail hit": "0"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"a.WS": "9+", "a.T": ""}, r'\(Orlock Gunner\), WS: "9\+" is not allowed. Type 2\+ to 6\+.\n.*T: it is empty'),
        ({"d.weapon1.D": "-"}, "Flail has no D"),
        ({"a.Ws": "2+"}, 'the link gives it "Ws"'),
        ({"a.starts.wounds": "5"}, "starting with wounds"),
        ({"rules": "kill-team"}, "is a ruleset of kill-team"),
        ({"rules": "__import__('os')"}, "o ruleset is called"),
        ({"set(batches).self": "1"}, "no option is called"),
        ({"ask": "eval"}, "o question is called"),
        ({"exchanges": "1e9"}, 'or "finish"'),
        ({"ask": "mob", "a_count": "2", "d_count": "2"}, 'Set "Attackers" or "Defenders" to 1'),
        ({"ask": "mob", "d_count": "50"}, "from 1 to 4"),
        ({"ask": "mob", "set(necromunda-2023).charging": "no"}, 'Set "charging" to yes'),
        ({"ask": "charge", "a.M": ""}, 'Give it its M under "Change its stats'),
        ({"ask": "kit", "budget": "lots"}, 'Budget: "lots"'),
        ({"ask": "advice"}, "no choice of strike or block"),
        (ADVICE | {"a_hits.Autopistol hit": "5"}, 'can\'t have rolled .* Under "The hits in hand", pick no more'),
        (ADVICE | NO_HITS, 'Pick them under "The hits in hand"'),
        (ADVICE | {"d_hits.Flail hit": "0", "turn": "defender"}, 'Under "Whose move", pick "attacker"'),
        (ADVICE | {"d.weapon1.traits": "Versatile"}, 'Pick a later one under "Which exchange"'),
    ],
)
def test_a_bad_link_gets_no_odds_and_a_message_that_names_no_argument(changes, message):
    reply = replies(link() | changes)[-1]
    assert re.search(message, reply["summary"])
    assert not re.search(r"Something went wrong|melee\.|fighter\.replace|_hits|\w=", reply["summary"])
    assert not figures(reply) and not reply["posts"]


def test_too_many_hits_leave_their_counters_in_the_form():
    assert replies(link() | ADVICE | {"a_hits.Autopistol hit": "5"})[-1]["fields"]


@pytest.mark.parametrize("ask", offered(registry.game("necromunda")))
def test_hostile_names_stay_text(ask):
    knife = GUNNER.weapons[0].replace(name=HOSTILE, traits=HOSTILE)
    hostile = GUNNER.replace(name=HOSTILE, weapons=[knife], skills=HOSTILE)
    reply = replies(link(hostile, ask=ask, rules="kill-team-port", rounds="1", budget="10", length="1"))[-1]
    assert all(figures(reply).values()) and figures(reply)
    assert "<img" not in reply["html"] and "&lt;img" in reply["html"]


def test_a_rule_that_fails_costs_only_its_own_row():
    @steps.house_rule("needs a library")
    def needy(bout):
        import a_library_that_nobody_has

        return a_library_that_nobody_has.rule(bout)

    @steps.house_rule("too many")
    def huge(bout):
        return steps.attack(steps.pool(bout, bout.active, 100))

    reply = replies(link())[-1]
    assert set(figures(reply)) == {rules.name for rules in registry.compared("necromunda") if not rules.house}
    assert "Needs a library is left out. It needs a_library_that_nobody_has" in post(reply)
    assert re.search("Too many is left out. .*Too many dice for Orlock Gunner", post(reply))


def test_a_fight_that_is_too_big_is_marked_as_an_estimate(monkeypatch):
    monkeypatch.setattr(melee.engine.limits, "ESTIMATE_TRIALS", 20)
    giant = GUNNER.replace(name="Giant", A=10, W=9, weapons=["Chainsword", "Power sword"])
    asked = link(giant, giant, ask="mob", a_count="1", d_count="4", rules="showdown", rounds="1")
    reply = next(reply for reply in service.answer(asked) if reply["summary"])
    assert "wins about" in reply["summary"] and "An estimate from 20 fights" in reply["html"]
    assert reply["html"].count(">≈") == len(FIGURES) + 1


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


def test_a_gang_of_the_other_edition_names_the_control_to_change():
    (message,) = open_gang(gang_csv=b"name,WS,S,T,W,I,A,save,weapons\nBo,4+,3,3,1,4,1,-,\n")["notes"]
    assert 'Pick necromunda-2026 under "Game"' in message and "--game" not in message


def test_a_gang_files_note_goes_with_its_fighter_into_the_link_and_the_post():
    gang = b"name,WS,S,T,W,I,A,save,weapons,lucky number\nBo,4+,3,3,1,4+,1,-,,7\n"
    (bo,) = open_gang(mine_csv=gang)["fighters"]
    asked = {key: text for key, text in link().items() if key[:2] != "a."} | {f"a.{key}": bo[key] for key in bo}
    assert re.search("From a gang file: .*lucky number", post(replies(asked)[-1]))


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
class Lacking:
    def find_spec(name, *_):
        if name in ("pandas", "scipy", "matplotlib", "tqdm", "jinja2", "IPython", "lxml", "joblib"):
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Lacking)
from melee.calculator import service
for game in service.catalogue()["games"]:
    for question in game["questions"]:
        asked = {"ask": question["name"], "rules": question["rules"]["usual"]}
        *_, reply = service.answer(game["link"] | asked | {"rounds": "1", "queued": "2", "length": "1", "budget": "10"})
        fine = reply["posts"] and not any(each in reply["html"] for each in ("is left out. ", "It needs", "went wrong"))
        print(game["name"], question["name"], "fine" if fine else reply["html"])
    if game["kitExample"]:
        (built,) = service.build_fighter(game["name"], game["kitExample"])
        print(game["name"], "type", "fine" if built["fighters"] else built)
"""
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True).stdout
    assert [line for line in lines.splitlines() if not line.endswith(" fine")] == []
    warband = [f"warband {name} fine" for name in ("duel", "charge", "mob", "queue", "kit", "prices")]
    assert {*warband, "necromunda type fine", "kill-team advice fine", "face-to-face duel fine"} <= {
        *lines.splitlines()
    }
