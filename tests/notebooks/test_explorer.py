"""The explorer's controls in Chromium, from disk. The expected figures come from lone duels."""

import re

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
    path.write_text(f'<meta charset="utf-8"><a href="#end">End</a>{page.controls().html}', encoding="utf-8")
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


def check(tab, attacker, defender, exchanges=1, **options):
    cells = tab.locator(".explorer td").all_inner_texts()
    shown = [float(re.sub(r"[<>%]", "", text).replace("−", "-")) for text in cells]
    odds = [melee.duel(attacker, defender, rules.replace(**options), exchanges) for rules in RULES]
    assert shown == pytest.approx([100 * getattr(each, field) for each in odds for field in FIELDS], abs=0.1)
    for side, fighter in (("attacker", attacker), ("defender", defender)):
        assert tab.locator(f"[name={side}] option:checked").inner_text().startswith(fighter.name)


def pick(tab, **choices):
    for name, label in choices.items():
        tab.select_option(f"[name={name}]", label=label)


def test_it_opens_on_the_fight_that_is_named_and_so_do_the_sliders(tab):
    check(tab, SEVEN, STIMMER)
    tab.get_by_label("Defender's Attacks").press("Home")
    check(tab, SEVEN, STIMMER.replace(A=1))
    tab.get_by_label("Charge bonus").press("ArrowRight")
    check(tab, SEVEN, STIMMER.replace(A=1), charge_bonus=0)
    assert "Defender's Attacks 1, Charge bonus 0" in tab.inner_text("caption")
    tab.reload()
    check(tab, SEVEN, STIMMER.replace(A=1), charge_bonus=0)


def test_back_forward_reload_and_a_sent_link_show_the_same_fight(tab, browser):
    pick(tab, attacker=GREENHORN.name, defender=TYRANT.name, exchanges="to the finish")
    tab.go_back()
    check(tab, GREENHORN, TYRANT)
    tab.go_forward()
    check(tab, GREENHORN, TYRANT, "finish")
    tab.goto("about:blank")
    tab.go_back()
    check(tab, GREENHORN, TYRANT, "finish")
    tab.click("text=End")
    tab.reload()
    check(tab, GREENHORN, TYRANT, "finish")
    friend = browser.new_page()
    friend.goto(tab.url)
    check(friend, GREENHORN, TYRANT, "finish")
    friend.close()


def test_the_sliders_are_never_offered_for_another_pair(tab):
    tab.get_by_label("Charger's Attacks").press("Home")
    pick(tab, defender=TYRANT.name)
    check(tab, SEVEN, TYRANT)
    assert not tab.get_by_role("slider").count()
    tab.get_by_role("button", name="Show that fight").click()
    check(tab, SEVEN, STIMMER)
    assert tab.get_by_role("slider").count() == 5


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
    assert "estimate" not in tab.inner_text("table")
    pick(tab, attacker="Giant", defender="Giant")
    assert "An estimate from 20 fights" in tab.inner_text("table")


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
