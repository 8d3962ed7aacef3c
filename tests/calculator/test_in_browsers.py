"""The built calculator, used as a player would. Each load of its engine takes seconds, so there are few."""

import functools
import http.server
import json
import re
import shutil
import subprocess
import threading
from contextlib import chdir
from pathlib import Path
from urllib.parse import urlencode

import pytest
import webkit
from support import ROOT

import melee
from melee.calculator import page as calculator
from melee.calculator.answer import FIGURES
from melee.present.link import cells_of
from melee.present.rule_card import plain_fighters
from melee.publish import workspace

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="Install npm to build the calculator.")
MODULES = ROOT / "node_modules"
needs_modules = pytest.mark.skipif(not MODULES.is_dir(), reason='Run "npm ci" for axe-core and puppeteer-core.')
HOSTILE = '</script><img src=x onerror="document.title=1">&amp;'
GANG = f"""name,WS,S,T,W,I,A,save,weapons,skills
Öl-Baron,3+,4,4,2,4+,2,5+,"Chainsword, Stub gun",Stand Firm
"{HOSTILE.replace('"', '""')}",5+,3,3,1,4+,1,-,,
"""
ENDLESS = """

@steps.ruleset("endless", compared=False)
def endless(bout):
    while True:
        pass
"""
FIGURES_SHOWN = """Object.fromEntries([...document.querySelectorAll("tr[data-name]")].map((row) =>
    [row.dataset.name, JSON.parse(row.dataset.figures)]))"""
WHEN_ANSWERED = f"""setInterval(() => {{
    if (document.getElementById("answer").getAttribute("aria-busy") === "false") arguments[0]({FIGURES_SHOWN});
}}, 100)"""
LONG = 120_000  # milliseconds, for a busy machine


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A designer's folder, with the calculator in it."""
    folder = tmp_path_factory.mktemp("designer")
    workspace.init(folder)
    with (folder / "house_rules.py").open("a", encoding="utf-8") as rules:
        rules.write(ENDLESS)
    (folder / "gang.csv").write_text(GANG, encoding="cp1252")
    with chdir(folder):
        (folder / calculator.FILE).write_text(calculator.build().html, encoding="utf-8")
    return folder


@pytest.fixture(autouse=True)
def in_the_folder(home, monkeypatch):
    monkeypatch.chdir(home)


@pytest.fixture
def served(home):
    """The page's address on a server of our own, and the paths that the server was asked for."""
    asked = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=home)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{calculator.FILE}", asked
        server.shutdown()


class Reader:
    """One tab."""

    def __init__(self, browser, address, **settings):
        self.context = browser.new_context(**settings)
        self.page, self.requests, self.errors = self.context.new_page(), [], []
        self.context.on("request", lambda request: self.requests.append(request.url.partition("#")[0][:200]))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.set_default_timeout(LONG)
        self.page.goto(address)
        self.address = address

    def __getitem__(self, key):
        return self.page.locator(f'[id="{key}"]')

    def figures(self):
        self.page.wait_for_selector('#answer[aria-busy="false"]', state="attached")
        return self.page.evaluate(FIGURES_SHOWN)

    def go(self, link):
        """To another fight in the same tab, whose engine is loaded."""
        self.page.evaluate(
            """(link) => new Promise((done) => {
                addEventListener("hashchange", done, {once: true});
                location.hash = link;
            }).then(() => {})""",
            link,
        )

    def leave(self):
        assert {url for url in self.requests if not url.startswith("data:")} == {self.address}
        assert not self.errors
        assert self.page.title() == "Close combat calculator"
        self.context.close()


def figures_of(odds):
    return pytest.approx({name: getattr(odds, name) for name in FIGURES}, abs=1e-9)


def duels(attacker, defender, exchanges=1):
    names = [name for name in melee.rulesets(attacker.game)["name"] if name != "endless"]
    return {name: figures_of(melee.duel(attacker, defender, name, exchanges)) for name in names}


def first_pair():
    return plain_fighters(melee.ruleset("necromunda-2023"))


def the_main_path():
    """The odds at first, with an own fighter, with one from a gang file, and for that fight to the finish."""
    (a, d), baron = first_pair(), melee.load_fighters("necromunda", "gang.csv")["Öl-Baron"]
    knife = d.armoury["Flail"].replace(traits="Serrated")
    own = d.replace(name=HOSTILE, A=3, weapons=[knife, *d.weapons[1:]], skills="Dodge")
    return duels(a, d), duels(a, own), duels(baron, own), duels(own, baron, "finish")


def walk_the_main_path(reader):
    first, own, from_gang, swapped = the_main_path()
    assert reader.figures() == first and "doubles" in first

    reader["d.editor"].locator("summary").first.click()
    reader["d.A"].select_option("3")
    reader["d.weapon1.pick"].select_option("Flail")
    reader["d.weapon1.traits"].fill("Serrated")
    reader["d.skills"].fill("Dodge")
    reader["d.name"].fill(HOSTILE)
    assert reader.figures() == own

    reader["gang"].set_input_files("gang.csv")
    reader.page.get_by_text("gang.csv is open").wait_for()
    assert reader.figures() == from_gang

    reader["rules"].select_option("doubles")
    reader["exchanges"].select_option("finish")
    reader["swap"].click()
    assert reader.figures() == swapped
    reader.page.get_by_text("One fight, blow by blow").click()
    assert f"{HOSTILE} charges" in reader["answer"].locator(".result").last.inner_text()

    reader.page.reload()
    assert reader["a.name"].input_value() == HOSTILE
    assert reader.figures() == swapped and not reader.page.locator("img").count()
    for _ in range(3):
        reader.page.go_back()
    reader.page.wait_for_function('() => document.getElementById("rules").value === "necromunda-2023"')
    assert reader.figures() == from_gang and reader["a.name"].input_value() == "Öl-Baron"


def test_the_page_is_one_small_file_that_names_no_folder(home):
    html = Path(calculator.FILE).read_text(encoding="utf-8")
    assert len(html.encode()) < 15_000_000
    assert str(home) not in html and str(ROOT) not in html


def test_from_disk(browser, home):
    reader = Reader(browser, (home / calculator.FILE).as_uri())
    walk_the_main_path(reader)

    reader["a.editor"].locator("summary").first.click()
    reader["a.weapon1.S"].fill("lots")
    assert not reader.page.locator("td.figure").count()
    assert not reader.figures()
    assert '(Chainsword), S: "lots" is not allowed. Type S, S+1' in reader["answer"].inner_text()

    reader["a.pick"].select_option(label="Orlock Road Sergeant")
    reader["kit"].fill("Orlock Road Sergeant, chainsword, mesh armour")
    reader.page.get_by_role("button", name="As defender").click()
    reader["defenders"].get_by_text("Orlock Road Sergeant (your own)").wait_for(state="attached")
    bare, armed = map(melee.build_fighter, ["Orlock Road Sergeant", "Orlock Road Sergeant, chainsword, mesh armour"])
    reader["ask"].select_option("charge")
    assert reader.figures()["doubles"] == figures_of(melee.charge(bare, armed, "doubles", distance=7))
    reader["ask"].select_option("mob")
    assert reader.figures()["batches"] == figures_of(melee.brawl([bare], [armed, armed], "batches", "finish"))
    reader["ask"].select_option("advice")
    reader["d_hits.Chainsword critical"].select_option("1")
    moves = melee.advise(bare, armed, "showdown", "1 normal", "1 normal, 1 critical")
    assert reader.figures() == {move.move: figures_of(move) for move in moves.itertuples()}

    reader["game"].select_option("opposed-d20")
    shown = [melee.load_fighters("opposed-d20")[reader[key].input_value()] for key in ("a.name", "d.name")]
    assert reader.figures() == duels(*shown)

    reader.page.evaluate("link => { location.hash = link }", f"v=2&game={HOSTILE}&__proto__=1&end=1")
    reader["answer"].get_by_text("no game is called").wait_for()
    assert not reader.page.locator("img").count()
    reader.leave()


def link(attacker, defender, **settings):
    sides = {"a": attacker, "d": defender}
    cells = {f"{side}.{key}": text for side, fighter in sides.items() for key, text in cells_of(fighter).items()}
    return urlencode({"v": 2, "game": attacker.game, **settings, **cells, "end": 1})


@pytest.fixture(scope="module")
def tab(browser, home):
    """One tab for the tests that only need an engine."""
    reader = Reader(browser, (home / calculator.FILE).as_uri())
    yield reader
    reader.leave()


def test_what_the_player_typed_is_kept(tab):
    (a, d), baron = first_pair(), melee.load_fighters("necromunda", "gang.csv")["Öl-Baron"]
    champion = a.replace(name="Champion", A=5)
    tab.go(link(champion, d))
    tab["gang"].set_input_files("gang.csv")
    tab["defenders"].get_by_text("Stand Firm").first.wait_for()
    assert tab.figures() == duels(champion, baron)

    tab["game"].select_option("kill-team")
    tab["game"].select_option("necromunda")
    assert tab.figures() == duels(champion, baron)

    tab["a.pick"].select_option(label=d.name)
    tab["d.pick"].select_option(label="Champion (your own)")
    assert tab.figures() == duels(d, champion)


def test_a_gang_files_note_goes_when_its_fighter_is_changed(tab):
    tab.go(link(*first_pair(), **{"a.notes": "He fights with his old axe."}))
    assert tab.figures() and "his old axe" in tab["answer"].inner_text()
    tab["a.editor"].evaluate("details => { details.open = true }")
    tab["a.weapon1.pick"].select_option("Chainsword")
    assert tab.figures() and "his old axe" not in tab["answer"].inner_text() + tab.page.url
    assert "(changed): weapons Chainsword" in tab["answer"].inner_text()


def test_a_link_that_is_cut_short_says_so_and_one_of_the_first_release_opens(tab):
    whole = link(*first_pair())
    for end in (1, 12, len(whole) // 2, whole.rindex("&d.weapon2.name"), -1):
        tab.go(whole[:end])
        assert not tab.figures() and "This link is incomplete" in tab["answer"].inner_text()
    stored = json.loads((ROOT / "tests" / "released" / "calculator-links-1.json").read_text(encoding="utf-8"))[6]
    tab.go(stored["link"])
    assert tab.figures()[stored["row"]]["edge"] == pytest.approx(stored["edge"], abs=1e-9)


def test_the_move_stays_with_its_fighter_when_the_sides_are_swapped(tab):
    a, d = first_pair()
    tab.go(link(a, d, ask="advice", rules="showdown", turn="defender"))
    assert tab.figures() and f"{d.name} (the defender)" in tab["answer"].inner_text()
    tab["swap"].click()
    assert tab.figures() and f"{d.name} (the attacker)" in tab["answer"].inner_text()


@pytest.mark.parametrize(
    ("game", "names", "stats", "exchanges"),
    [
        ("mechwarrior", ("Commando", "Sword master"), {}, 2),
        ("hit-pool", ("Raider", "Chief"), {"W": 55}, 1),
        ("hit-pool", ("Raider", "Chief"), {"W": 55}, "finish"),
        ("face-to-face", ("Trooper", "Blade"), {}, "finish"),
    ],
)
def test_big_fights_and_icepools_dice_have_the_packages_odds(tab, game, names, stats, exchanges):
    a, d = (melee.load_fighters(game)[name].replace(**stats) for name in names)
    tab.go(link(a, d, exchanges=exchanges))
    assert tab.figures() == duels(a, d, exchanges)


def test_an_own_game_with_weapons_answers_every_question(tab):
    a, d = list(melee.load_fighters("warband").values())[:2]
    tab.go(link(a, d))
    tab["a.editor"].evaluate("details => { details.open = true }")
    tab["a.weapon1.pick"].select_option("Great axe")
    a = a.replace(weapons=["Great axe", *a.weapons[1:]])
    assert tab.figures() == duels(a, d)
    for question, odds in {
        "charge": melee.charge(a, d, distance=7),
        "mob": melee.brawl([a], [d, d], rounds="finish"),
        "queue": melee.brawl([a] * 3, [d], queue=True),
    }.items():
        tab["ask"].select_option(question)
        assert tab.figures()["warband"] == figures_of(odds)
    tab["ask"].select_option("kit")
    tab["budget"].fill("8")
    assert [row["edge"] for row in tab.figures().values()] == pytest.approx(list(melee.loadouts(a, 8, d)["edge"]))


def test_a_reader_can_open_every_licence(tab):
    tab.page.get_by_text("Licences", exact=True).click()
    names = " ".join(tab["licences"].locator("summary").all_inner_texts())
    wheels = re.findall(r"\n(\w+)==", (ROOT / "melee" / "calculator" / "runtime.txt").read_text(encoding="utf-8"))
    assert [name for name in ("CPython", "Emscripten", "musl", "libffi", "Pyodide", *wheels) if name not in names] == []
    tab.page.get_by_text("Pyodide and hiwire").click()
    assert "Mozilla Public License Version 2.0" in tab["licences"].inner_text()


def test_over_loopback_on_a_phone(browser, served):
    address, asked = served
    reader = Reader(
        browser, address, viewport={"width": 360, "height": 740}, permissions=["clipboard-read", "clipboard-write"]
    )
    walk_the_main_path(reader)
    reader["a.editor"].locator("summary").first.click()
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= 360

    reader["copy"].press("Enter")
    reader.page.get_by_text("Copied.").wait_for()
    shown = reader.page.locator("td.figure").first.inner_text()
    assert f"| 2023 rules | {shown} |" in reader.page.evaluate("navigator.clipboard.readText()")

    reader["copy-link"].click()
    reader.page.wait_for_function("async () => await navigator.clipboard.readText() === location.href")

    before = reader.figures()
    reader["rules"].select_option("endless")
    reader["answer"].get_by_text("…").first.wait_for()
    reader["stop"].press("Enter")
    assert reader["status"].inner_text() == "Cancelled."
    reader["rules"].select_option("batches")
    assert reader.figures() == before
    reader.leave()
    assert set(asked) == {f"/{calculator.FILE}"}


@needs_modules
def test_the_first_odds_need_no_engine_and_axe_finds_nothing_serious(browser, home):
    html = Path(calculator.FILE).read_text(encoding="utf-8")
    page = browser.new_page(viewport={"width": 360, "height": 740})
    page.set_content(html.partition('<script type="text/plain" data-file')[0])
    assert page.locator("#figures td.figure").count() == len(FIGURES) * len(the_main_path()[0])

    page.evaluate('document.querySelectorAll("details").forEach((each) => { each.open = true })')
    page.evaluate((MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    for width in (360, 1200):
        page.set_viewport_size({"width": width, "height": 740})
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], each["nodes"][0]["html"]) for each in serious]
    page.close()


@needs_modules
@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="Install firefox-esr to try the calculator in Firefox.")
def test_the_main_path_in_firefox(home):
    script = Path(__file__).with_name("firefox.mjs")
    given = [shutil.which("firefox-esr"), (home / calculator.FILE).as_uri(), home / "gang.csv", HOSTILE]
    done = subprocess.run(["node", script, *given], capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stderr
    first, own, from_gang, swapped = the_main_path()
    assert json.loads(done.stdout) == {
        "figures": [first, own, from_gang, swapped, swapped, from_gang],
        "outside": [],
        "images": 0,
    }


@pytest.mark.skipif(not all(map(shutil.which, webkit.PROGRAMS)), reason="Install webkit2gtk-driver and xvfb.")
def test_an_answer_in_webkit(served):
    """Safari's engine."""
    a, d = (melee.load_fighters("necromunda")[name] for name in ("Escher Queen", "Goliath Forge Tyrant"))
    with webkit.session() as send:
        send("url", url=f"{served[0]}#{link(a, d)}")
        seen = send("execute/async", script=WHEN_ANSWERED, args=[])
        status = send("execute/sync", script='return document.getElementById("status").innerText', args=[])
    assert seen == duels(a, d), status
