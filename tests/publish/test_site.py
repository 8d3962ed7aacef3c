"""Every planned page in Chromium, made in a designer's folder from a small roster with awkward names."""

import base64
import contextlib
import functools
import io
import re
from urllib.parse import unquote

import pandas as pd
import pytest
import support
from support import ODD_NAMES, ROOT, cli, few, write_roster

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
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
BROKEN_FIGURES = """[...document.querySelectorAll('td')].filter(cell => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    const lines = new Set([...text.getClientRects()].map(box => Math.round(box.bottom)));
    return /^\\S*\\d%$/.test(cell.innerText) && lines.size > 1;
}).map(cell => cell.innerText)"""
page = functools.cache(support.page)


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


def open_all(tab, path):
    tab.goto(path.as_uri())
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def smallest_text(chart):
    """In pixels on the screen, from a chart's address and its width there."""
    source, width = chart
    svg = base64.b64decode(source.partition(",")[2]).decode()
    sizes = re.findall(r"font(?:-size)?: [^;\"]*?([\d.]+)px", svg)
    return min(map(float, sizes)) * width / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])


@pytest.mark.parametrize("name", [*PAGES, "index"])
def test_a_page_stands_alone_and_fits_a_phone(site, phone, name):
    path = site / f"{name}.html"
    open_all(phone, path)
    charts = phone.eval_on_selector_all("figure.chart img", "all => all.map(each => [each.src, each.width])")
    assert [size for size in map(smallest_text, charts) if size < 11] == []
    phone.set_viewport_size({"width": 360, "height": 800})
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    assert phone.evaluate(BROKEN_FIGURES) == []
    assert phone.evaluate("[...document.images].every(each => each.naturalWidth && each.alt)")
    assert phone.evaluate("window.ran") is None
    assert path.stat().st_size < 2_000_000
    phone.evaluate("document.querySelectorAll('details pre').forEach(each => each.remove())")  # a rule's file to keep
    text = phone.inner_text("body")
    assert not re.search(r"study\.|import |Warning|Traceback|\bnan\b", text)
    assert str(site.parent) not in path.read_text(encoding="utf-8")
    for link in page(path).select('a[href]:not([href^="data:"], [href^="https:"])'):
        file, _, heading = unquote(link["href"]).partition("#")
        target = page(site / (file or path.name))
        assert not heading or target.find(id=heading), link


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_its_answer_downloads_terms_and_making(site, name):
    soup = page(site / f"{name}.html")
    for chart in soup.select("figure.chart"):
        assert [link.text for link in chart.select("a[download]")] == ["PNG", "SVG", "CSV"]
    assert {"Terms", "Rules and rulings", "How this page was made"} <= {each.text for each in soup.select("h2")}
    assert f"melee report {name}" in soup.footer.text and melee.__version__ in soup.footer.text
    card = page(site / "index.html").find("a", href=f"{name}.html").find_parent("article")
    assert soup.select(".onward a") and soup.select("header a[href='index.html']") and soup.select("a.term")
    assert all(link.get("href") for link in soup.select("a[data-page]:not([data-page=calculator])"))
    assert soup.h1.text in card.text and soup.select_one(".headline").text in card.text


def csv_under(figure):
    return pd.read_csv(io.BytesIO(base64.b64decode(figure.select_one('a[download$=".csv"]')["href"].partition(",")[2])))


def test_an_own_roster_and_a_house_rule_reach_the_scorecard(site, monkeypatch):
    monkeypatch.chdir(site)
    shown = csv_under(page(site / "guidelines.html").select("figure.grid")[1]).set_index("ruleset")
    assert list(shown.index) == RULES
    assert shown.loc["necromunda-2023", "no_reply"] == pytest.approx(
        (0.918 + melee.duel(HEADSMAN, HEADSMAN).no_reply) / 2, abs=5e-4
    )
    assert shown.loc["doubles", "chance_charging"] == pytest.approx(
        sum(melee.duel(JUVE, each, "doubles").defender_hurt for each in (STIMMER, HEADSMAN)) / 2
    )


def test_awkward_names_show_as_typed_and_stay_text_in_csv(site):
    fighters = page(site / "dominoes.html").select("figure.grid")[-1]
    assert {each.text for each in fighters.select("tbody th")} == set(ODD_NAMES)
    assert set(csv_under(fighters)["fighter"]) == {*ODD_NAMES, "'=SUM(A1)"} - {"=SUM(A1)"}
    assert f"{ODD_NAMES[0]} charges {ODD_NAMES[1]}" in page(site / "matchup.html").select_one(".headline").text


@pytest.mark.parametrize("name", [*PAGES, "index"])
def test_axe_finds_nothing_serious(site, phone, name):
    if not AXE.is_file():
        pytest.skip('Run "npm ci" for axe-core.')
    open_all(phone, site / f"{name}.html")
    phone.evaluate(AXE.read_text(encoding="utf-8"))
    found = phone.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert {each["id"]: each["nodes"][0]["html"][:300] for each in serious} == {}


def test_the_index_opens_with_a_question_its_answer_and_a_picture(site, phone):
    phone.goto((site / "index.html").as_uri())
    assert page(site / "rule-search.html").select_one(".headline").text == phone.text_content(".story .headline")
    assert phone.locator(".story img").bounding_box()["y"] < 600
    assert {"Necromunda", "Space Hulk", "MechWarrior"} <= set(
        phone.locator("nav[aria-label=Games] a").all_inner_texts()
    )
    soup = page(site / "index.html")
    sections = ["What makes a good rule?", "Find your question", "For players", "For arbitrators", "For designers"]
    assert [each.text for each in soup.select("h2")][1:] == sections
    assert "Specialists inspire fear" in soup.select("ol li")[2].text
    assert [each.text for each in soup.select(".index tbody th")] == ["2023 rules", "Showdown", "Doubles"]
    assert all(entry.figure for entry in soup.select("article[id]"))
