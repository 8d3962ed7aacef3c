"""The explorer's controls in Chromium, from disk. The expected figures come from lone duels."""

import re
from urllib.parse import parse_qsl

import pytest
from pages import Page

import melee
from melee import explorer
from melee.ask import solve
from melee.engine import limits
from melee.engine.memo import Memo
from melee.questions import Duel, Outcome

ROSTER = melee.load_fighters("necromunda")
STIMMER, GREENHORN, TYRANT = (ROSTER[name] for name in ("Goliath Stimmer", "Orlock Greenhorn", "Goliath Forge Tyrant"))
SEVEN = STIMMER.replace(A=7)
RULES = [melee.ruleset("necromunda-2023"), melee.ruleset("batches", charge_bonus=2)]
FIELDS = ("attacker_wins", "both_down", "both_standing", "defender_wins", "edge", "no_reply")


def write(path, page):
    """Far down a page, as in a site that has the calculator."""
    controls = str(page.controls().html).replace('<a href="calculator', '<a data-page="calculator" href="calculator')
    path.write_text(f'<meta charset="utf-8"><a href="#end">End</a><p style="height:200vh"></p>{controls}', "utf-8")
    return path.as_uri()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The attacker is a second Goliath Stimmer, with more Attacks than the sliders were given."""
    given = {"attack_counts": [1, 2], "ws_values": [4], "charge_bonuses": [0]}
    page = Page(
        "explorer", attacker=SEVEN, defender=STIMMER, fighters=[STIMMER, GREENHORN, TYRANT], rulesets=RULES, **given
    )
    return write(tmp_path_factory.mktemp("explorer") / "explorer.html", page)


@pytest.fixture
def tab(browser, address):
    tab, trouble = browser.new_page(), []
    tab.on("pageerror", trouble.append)
    tab.goto(address)
    yield tab
    tab.close()
    assert trouble == []


def check(tab, section, attacker, defender, exchanges=1, **options):
    cells = tab.locator(f".{section} tbody td").all_inner_texts()
    shown = [float(re.sub(r"[<>%]", "", text).replace("−", "-")) for text in cells]
    odds = [melee.duel(attacker, defender, rules.replace(**options), exchanges) for rules in RULES]
    assert shown == pytest.approx([100 * getattr(each, field) for each in odds for field in FIELDS], abs=0.1)
    assert re.match(f"{attacker.name}.* charges {defender.name}", tab.inner_text(f".{section} caption"))


def pick(tab, **choices):
    for name, label in choices.items():
        tab.select_option(f"[name={name}]", label=label)


def is_in_view(tab, selector):
    return -1 <= tab.locator(selector).bounding_box()["y"] < tab.viewport_size["height"]


def test_it_opens_on_the_fight_that_is_named_and_so_do_the_sliders(tab):
    check(tab, "picked", SEVEN, STIMMER)
    check(tab, "slid", SEVEN, STIMMER)
    tab.get_by_label("Defender's Attacks").press("Home")
    tab.get_by_label("Charge bonus").press("ArrowRight")
    check(tab, "slid", SEVEN, STIMMER.replace(A=1), charge_bonus=0)
    assert "Defender's Attacks 1, Charge bonus 0" in tab.inner_text(".slid caption")
    tab.reload()
    check(tab, "slid", SEVEN, STIMMER.replace(A=1), charge_bonus=0)


def test_a_sent_link_opens_at_its_fight_and_a_change_is_no_step_in_the_history(tab, browser):
    steps = tab.evaluate("history.length")
    pick(tab, attacker=GREENHORN.name, defender=TYRANT.name, exchanges="to the finish")
    assert tab.evaluate("history.length") == steps
    friend = browser.new_page()
    friend.goto(tab.url)
    check(friend, "picked", GREENHORN, TYRANT, "finish")
    assert is_in_view(friend, ".picked table")
    tab.get_by_label("Charger's Attacks").press("Home")
    friend.goto(tab.url)
    check(friend, "slid", SEVEN.replace(A=1), STIMMER)
    assert is_in_view(friend, ".slid table") and not friend.inner_text(".lost")
    friend.close()
    pick(tab, exchanges="one exchange")
    tab.click("text=End")
    tab.reload()
    check(tab, "picked", GREENHORN, TYRANT)


def test_the_sliders_keep_to_the_pair_that_their_section_names(tab):
    tab.get_by_label("Charger's Attacks").press("Home")
    pick(tab, defender=TYRANT.name)
    check(tab, "picked", SEVEN, TYRANT)
    check(tab, "slid", SEVEN.replace(A=1), STIMMER)
    assert "Goliath Stimmer charges Goliath Stimmer, one exchange" in tab.inner_text("h2")


def test_each_section_opens_its_own_fight_in_the_calculator(tab):
    def linked(section):
        file, _, cells = tab.get_attribute(f".{section} .onward a", "href").partition("#")
        assert file == "calculator.html" and cells.startswith("v=2&") and cells.endswith("&end=1")
        return dict(parse_qsl(cells))

    pick(tab, attacker=GREENHORN.name, exchanges="to the finish")
    tab.get_by_label("Defender's Attacks").press("Home")
    picked = {"a.name": GREENHORN.name, "d.A": "3", "exchanges": "finish", "set(batches).charge_bonus": "2"}
    assert picked.items() <= linked("picked").items()
    tab.get_by_label("Charge bonus").press("ArrowRight")
    slid = {"a.A": "7", "d.A": "1", "exchanges": "1", "set(batches).charge_bonus": "0", "rules": "necromunda-2023"}
    assert slid.items() <= linked("slid").items()
    tab.eval_on_selector_all(".onward a", "all => all.forEach(each => each.removeAttribute('href'))")
    assert "calculator" not in tab.inner_text("body")  # as in a site that has none


@pytest.mark.parametrize("query", ["attacker=<b>Nobody</b>", "defender=Orlock+Greenhorn&attacker.A=1"])
def test_a_link_to_a_fight_that_the_page_lacks_says_so(tab, address, query):
    tab.goto(f"{address}?{query}")
    assert "does not have the link's fight" in tab.get_by_role("alert").inner_text()
    assert not tab.locator(".explorer b").count()


def test_a_fight_that_is_too_big_is_an_estimate_that_says_so(tab, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ESTIMATE_TRIALS", 20)
    monkeypatch.setattr(limits, "STATES", 50)
    monkeypatch.setattr(limits, "CONDITION_PAIRS", 50)
    giant = TYRANT.replace(name="Giant", W=10, T=10)
    small = {"attack_counts": [1], "ws_values": [5], "charge_bonuses": [1], "lengths": "finish"}
    page = Page("explorer", attacker=GREENHORN, defender=GREENHORN, fighters=[giant], rulesets="batches", **small)
    assert "too big to solve" in repr(page.answer())
    tab.goto(write(tmp_path / "big.html", page))
    assert "estimate" not in tab.inner_text(".picked table")
    pick(tab, attacker="Giant", defender="Giant")
    assert "An estimate from 20 fights" in tab.inner_text(".picked table")


def test_sliders_stop_short_of_fights_that_are_too_big(monkeypatch):
    def exact(duel, detail):
        limits.check_solvable(duel.attacker.A + duel.defender.A, most, "dice")
        return Outcome({}, {})

    monkeypatch.setattr(Duel, "exact", exact)
    monkeypatch.setattr(solve, "_recall", lambda *asked: None)
    monkeypatch.setattr(solve, "_ANSWERS", Memo(megabytes=1))
    vary = explorer.sliders(STIMMER, GREENHORN, RULES, A=[1, 2, 3, 4, 5], WS=[2, 5])
    most = 6
    assert explorer.solvable(STIMMER, GREENHORN, RULES, vary) == vary | {
        "attacker.A": [1, 2, 3],
        "defender.A": [1, 2, 3],
    }
    most = 3  # the Stimmer has 3 Attacks, and the Greenhorn 1
    assert explorer.solvable(STIMMER, GREENHORN, RULES, vary) == {}


def test_a_game_with_no_attacks_has_no_slider_for_them(folder):
    pupil = melee.load_fighters("stances")["Pupil"]
    few = {"attacker": pupil, "defender": pupil, "lengths": 1, "ws_values": [4], "charge_bonuses": [1]}
    assert (
        "Charger's skill"
        in Page("explorer", game="stances", fighters=[pupil], attack_counts=[1, 2], **few).controls().html
    )
    assert explorer.sliders(pupil, pupil, ["stances"], A=[], WS=[2])["defender.WS"] == [5, 2]


def test_more_fights_than_a_page_can_hold_are_refused_before_any_is_solved():
    with pytest.raises(melee.MeleeError, match="Too many fights for one page"):
        Page("explorer", lengths="1..20")
