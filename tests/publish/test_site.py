"""Every planned page in Chromium, made in a designer's folder from a small roster with awkward names."""

import base64
import contextlib
import html
import re
from urllib.parse import unquote

import pytest
from support import ODD_NAMES, ROOT, chart_tables, cli, few, page, write_roster

import melee
from melee.publish import workspace
from melee.publish.plan import read_plan

PAGES = [run.name for run in read_plan(ROOT / "reports" / "plan.toml")]
JUVE, GANGER, STIMMER, HEADSMAN = few()
GANG = [
    each.replace(name=name)
    for each, name in zip([STIMMER, HEADSMAN, JUVE, GANGER, JUVE, GANGER], ODD_NAMES, strict=True)
]
OWN = ["guidelines", "charge", "explorer", "matchup", "dominoes", "rule-search", "house-rule", "strike-or-block"]
RULES = ["necromunda-2023", "showdown", "doubles"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    workspace.init(home)
    roster = write_roster(home / "gang.csv", GANG)
    given = [
        f"roster={roster}",
        f"attacker={ODD_NAMES[0]}",
        f"defender={ODD_NAMES[1]}",
        "attack_counts=1..3",
        "ws_values=4,2",
    ]
    own = [word for each in given for word in ("-p", each)]
    with contextlib.chdir(home):
        results = [
            cli("report", *OWN[:-1], *own, "-p", f"rulesets={','.join(RULES)}"),
            cli("report", OWN[-1], *own[:6]),
            cli("report", *(name for name in PAGES if name not in OWN)),
        ]
    assert [each.exit_code for each in results] == [0, 0, 0], [each.stderr for each in results]
    return home / "reports"


@pytest.fixture
def phone(browser):
    tab = browser.new_page(viewport={"width": 390, "height": 800})
    trouble = []
    tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))
    tab.on("console", lambda message: trouble.append(message.text))
    tab.on("pageerror", trouble.append)
    yield tab
    tab.close()
    assert trouble == []


@pytest.mark.parametrize("name", [*PAGES, "index"])
def test_a_page_stands_alone_and_fits_a_phone(site, phone, name):
    path = site / f"{name}.html"
    phone.goto(path.as_uri())
    phone.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    assert phone.evaluate("[...document.images].every(each => each.naturalWidth && each.alt)")
    assert phone.evaluate("window.ran") is None
    assert path.stat().st_size < 2_000_000
    text = phone.inner_text("body")
    assert not re.search(r"study\.|import |Warning|Traceback|\bnan\b", text)
    assert str(site.parent) not in path.read_text(encoding="utf-8")
    for link in page(path).select('a[href]:not([href^="data:"], [href^="https:"])'):
        file, _, heading = unquote(link["href"]).partition("#")
        assert page(site / (file or path.name)).find(id=heading) if heading else (site / file).is_file(), link


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_its_answer_downloads_terms_and_making(site, name):
    soup = page(site / f"{name}.html")
    for chart in soup.select("figure.chart"):
        assert [link.text for link in chart.select("a[download]")] == ["PNG", "SVG", "CSV"]
    assert {"Terms", "Rules and rulings", "How this page was made"} <= {each.text for each in soup.select("h2")}
    assert f"melee report {name}" in soup.footer.text and melee.__version__ in soup.footer.text
    card = page(site / "index.html").find("a", href=f"{name}.html").find_parent("article")
    assert soup.h1.text in card.text and soup.select_one(".headline").text in card.text


def test_an_own_roster_and_a_house_rule_reach_the_scorecard(site, monkeypatch):
    monkeypatch.chdir(site)
    shown = chart_tables(page(site / "guidelines.html"))[0].set_index("ruleset")
    assert list(shown.index) == RULES
    assert shown.loc["necromunda-2023", "no_reply"] == pytest.approx(
        (0.918 + melee.duel(HEADSMAN, HEADSMAN).no_reply) / 2, abs=5e-4
    )
    assert shown.loc["doubles", "chance_charging"] == pytest.approx(
        sum(melee.duel(JUVE, each, "doubles").defender_hurt for each in (STIMMER, HEADSMAN)) / 2
    )


def test_awkward_names_show_as_typed_and_stay_text_in_csv(site):
    soup = page(site / "dominoes.html")
    drawn = html.unescape(base64.b64decode(soup.select("figure.chart img")[-1]["src"].partition(",")[2]).decode())
    assert all(f">{name}</text>" in drawn for name in ODD_NAMES)
    assert set(chart_tables(soup)[-1]["fighter"]) == {*ODD_NAMES, "'=SUM(A1)"} - {"=SUM(A1)"}
    assert f"{ODD_NAMES[0]} charges {ODD_NAMES[1]}" in page(site / "matchup.html").select_one(".headline").text


def check_explorer(tab, attacker, defender, exchanges=1, **options):
    fields = ("attacker_wins", "both_down", "both_standing", "defender_wins", "edge", "no_reply")
    cells = tab.locator(".explorer td").all_inner_texts()
    shown = [float(re.sub(r"[<>%]", "", text).replace("−", "-")) for text in cells]
    odds = [melee.duel(attacker, defender, melee.ruleset(name, **options), exchanges) for name in RULES]
    assert shown == pytest.approx([100 * getattr(each, field) for each in odds for field in fields], abs=0.1)


def test_the_explorer_agrees_with_duel_by_keyboard_alone(site, phone, monkeypatch):
    monkeypatch.chdir(site)
    phone.goto((site / "explorer.html").as_uri())
    assert phone.locator("select[name=attacker] option").all_text_contents() == list(ODD_NAMES)
    check_explorer(phone, STIMMER, HEADSMAN)

    def press(keys):
        for key in keys.split():
            phone.keyboard.press(key)

    press("Tab Tab ArrowDown Tab ArrowDown ArrowDown Tab ArrowDown")
    check_explorer(phone, HEADSMAN, GANGER, "finish")
    press("Shift+Tab Shift+Tab Shift+Tab ArrowRight Tab ArrowLeft Tab Home Tab End Tab End Tab End")
    check_explorer(phone, STIMMER.replace(A=2, WS=4), HEADSMAN.replace(A=3, WS=2), charge_bonus=3)
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
