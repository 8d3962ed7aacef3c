"""The strike-or-block notebook."""

import math
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from pages import Page
from support import chart_tables, reference, report

import melee
from melee import best_play, steps, words
from melee.design import choices, cribs
from melee.design.advise import advise
from melee.engine import limits, memo
from melee.rosters.roster import Roster

ROSTER, KILL_TEAM, GANGS = reference("necromunda"), reference("kill-team"), melee.load_fighters("necromunda")
STIMMER = ROSTER["Ref Stimmer"]
BARE = GANGS["Orlock Greenhorn"].replace(name="Bare", WS=3)  # S 3, T 3, 1 Wound, no armour: unarmed, it hits on 4+
ONE_DIE = melee.ruleset("showdown", charge_bonus=0)


def study(attacker=BARE, defender=BARE, **parameters):
    return Page("strike-or-block", attacker=attacker, defender=defender, **{"roster": Roster([BARE]), **parameters})


def test_papermill_puts_changed_parameters_on_the_page(tmp_path):
    """Each has one sure normal strike, which is fatal to the charger and not to the defender."""
    (tmp_path / "weapons.csv").write_text("name,A,WS,normal,critical,traits\nPin,1,4+,1,1,Accurate 1", encoding="utf-8")
    (tmp_path / "fighters.csv").write_text("name,W,weapons\nFrail,1,Pin\nStout,2,Pin", encoding="utf-8")
    page = report(
        tmp_path / "out", "strike-or-block", game="kill-team", roster=tmp_path, attacker="Frail", defender="Stout"
    )
    assert "costs the charger 100 points of edge and the defender 0.0 points" in page.select_one(".headline").text
    assert list(chart_tables(page)[0]["edge"]) == [0, -1, 0, -1]
    assert "Kill Team has no variants" in page.text
    assert "Block N" in page.select_one(".sheet tbody strong").text


def test_the_answer_turns_with_the_fight():
    both = study(STIMMER, STIMMER, roster=Roster([BARE, STIMMER]), rulesets="showdown")
    low, high = (
        100 * both.by_role.set_index("fights")["striking_gives_up"][role] for role in ("Novices", "Specialists")
    )
    assert (
        f"Over 2 mirror matches, the two sides' average cost is from {low:.1f} points to {words.points(high / 100)}"
        in repr(both.answer())
    )
    outreached = study(defender=GANGS["Delaque Ghost"], rulesets="showdown")
    assert "costs the charger 0.0 points of edge and the defender 0.0 points" in repr(outreached.answer())
    assert "Nobody chooses to strike or block" in repr(outreached.crib_tables())


def test_both_down_by_hand():
    # One die each: a critical (1/6) fells 2 times in 3, and a normal hit (2/6) 1 time in 3.
    fells = 1 / 6 * 2 / 3 + 2 / 6 * 1 / 3
    showdown = study(rulesets=[ONE_DIE])
    assert list(showdown.by_role["both_down_striking"]) == pytest.approx([fells**2] * 2)
    assert "4.9% if nobody blocks" in repr(showdown.answer())
    assert "never both go down" in repr(study(rulesets="kill-team-port").answer())


def test_what_blocking_gives_up_by_hand():
    # With one die each, a block only loses where a critical (2/3) is spent on a normal hit (1/3): 1/6 × 2/6 of rolls.
    lost = study(rulesets=[ONE_DIE]).rules_of_thumb.set_index("rule")["as_charger"]
    assert lost["Block whenever you can"] == pytest.approx(1 / 6 * 2 / 6 * (2 / 3 - 1 / 3))
    assert lost["Always strike"] == lost["Block only criticals"] == 0


def test_the_best_rule_of_thumb_turns_with_the_fight():
    assert '"Always strike" comes nearest' in study(rulesets=[ONE_DIE]).rules_of_thumb_chart().title
    stimmers = study(STIMMER, STIMMER, rulesets="showdown")
    assert '"Block whenever you can" comes nearest' in stimmers.rules_of_thumb_chart().title


@pytest.mark.parametrize(
    ("rule", "wounds_left"),
    [
        ("Always strike", (10 - 6, 20 - 7)),
        ("Block whenever you can", (10 - 1, 20 - 2)),  # the critical is blocked, and the normal gets in first
        ("Block while you have more hits", (10 - 1, 20 - 2)),
        ("Block while you have fewer hits", (10 - 6, 20 - 7)),
        ("Block while you have fewer Wounds", (10 - 1, 20 - 2)),
        ("Block only the enemy's last hit", (10 - 5, 20 - 6)),
        ("Block only with normal hits", (10 - 5, 20 - 6)),
        ("Block only criticals", (10 - 1, 20 - 2)),
    ],
)
def test_each_rule_of_thumb_does_what_it_says(rule, wounds_left):
    """A critical (5 damage) and two normals (1 each) against a critical and a normal that always strike."""
    sure = KILL_TEAM["Ref Recruit"].replace(normal=1, critical=5, traits="Accurate 3, Severe")
    rules = melee.ruleset("kill-team", attacker_play=cribs.RULES[rule], defender_play="strike")
    ((a, b),) = melee.duel(sure.replace(W=10), sure.replace(W=20, A=2), rules).ends
    assert (a.wounds, b.wounds) == wounds_left


@pytest.mark.parametrize(
    ("a", "b", "name", "exchanges"),
    [
        (GANGS["Escher Sister"], BARE, "showdown", 1),
        (BARE, BARE, "kill-team-port", 2),
        (KILL_TEAM["Ref Breacher"].replace(A=2), KILL_TEAM["Ref Recruit"].replace(A=1), "kill-team", 2),
    ],
)
def test_first_moves_agree_with_advice(a, b, name, exchanges):
    _, moves = choices.first_moves(a, b, melee.ruleset(name), exchanges)
    assert len(moves) > 10
    for each in moves[:: len(moves) // 8]:
        table = advise(a, b, name, each.mine.unspent.by_name, each.theirs.unspent.by_name, exchanges=exchanges)
        assert table.set_index("move")["edge"][each.move.text] == pytest.approx(each.edge, abs=1e-9)


def test_the_first_move_crib_by_hand():
    table = best_play.crib(BARE, BARE, ONE_DIE).query("moment == 'first move'").set_index(["yours", "enemy"])
    moves = {("1N", "1N"): "Any", ("1N", "1C"): "Strike N", ("1C", "1N"): "Strike C", ("1C", "1C"): "Any"}
    assert dict(table["move"]) == moves
    figures = table.loc[("1C", "1N"), ["chance", "your_edge", "other_kind_gives_up"]]
    assert list(figures) == pytest.approx([1 / 6 * 2 / 6, 2 / 3 - 1 / 3, 1 / 3])


@pytest.mark.parametrize("side", ["charger", "defender"])
def test_the_last_hit_crib_by_hand(side):
    # Each normal hit leaves the target up 2 times in 3, while its Toughness lasts. So a second strike adds less than
    # the enemy's only one is worth, and a first strike adds more than the enemy's second.
    each = BARE.replace(A=2, S=6, T=6)
    table = best_play.crib(each, each, ONE_DIE).query("moment == 'last hit' and side == @side")
    table = table.set_index(["yours", "enemy"])
    assert table["move"]["None", "1N"] == "Any"
    assert table["move"]["1N", "1N"] == "Block N"
    assert table["your_edge"]["1N", "1N"] == pytest.approx(1 / 3)
    assert table["move"]["None", "2N"] == "Strike N"
    assert "2N" not in table.index.get_level_values("yours")  # two dice can't give three hits


def test_the_crib_names_the_weapon_and_says_the_most_that_a_move_can_cost():
    queen, tyrant, port = GANGS["Escher Queen"], GANGS["Goliath Forge Tyrant"], melee.ruleset("kill-team-port")
    crib = best_play.crib(queen, tyrant, port)
    for yours, by_weapon, enemy, hands in [
        ("2N", "1N Power sword, 1N Plasma pistol", "2N", ["1 sword hit, 1 pistol hit"]),
        ("1N", "1N Plasma pistol", "2N", ["1 pistol hit"]),
        (
            "1C 1N",
            "",
            "3N",
            [
                f"1 {one} crit, 1 {two} hit"
                for one, two in [("sword", "sword"), ("sword", "pistol"), ("pistol", "sword")]
            ],
        ),
    ]:
        cell = crib.set_index(["yours", "yours_by_weapon", "enemy"]).loc[yours, by_weapon, enemy]
        costs = []
        for hand in hands:
            moves = advise(queen, tyrant, port, hand, f"{enemy[0]} normal")
            kind, spent = cell["move"].lower().split()
            allowed = moves[(moves["kind"] == kind) & moves["move"].str.endswith("critical" if spent == "c" else "hit")]
            named = allowed[allowed["move"].str.endswith(f"with {cell['weapon']} hit")]
            costs.append((named if len(named) else allowed)["gives_up"].max())
        assert cell["can_cost"] == pytest.approx(max(costs), abs=1e-8)

    thumbs = best_play.rules_of_thumb(queen, tyrant, port, tried={"Always strike": "strike"})
    sheet = BeautifulSoup(best_play.sheets(crib, thumbs, queen, tyrant, [port]).html, "html.parser")
    cells = [cell.get_text(" ", strip=True) for cell in sheet.select("td")]
    assert "Strike N Plasma pistol" in cells
    assert max(costs) > 0.05 and f"Strike C −{math.ceil(100 * max(costs))}" in cells
    assert "The charger: “Always strike”, which gives up" in sheet.text and "melee." not in sheet.text


@pytest.mark.parametrize(
    ("names", "least_type"), [(("Escher Queen", "Escher Death-Maiden"), 7.5), (("Goliath Stimmer",) * 2, 10)]
)
def test_each_crib_fills_one_sheet(browser, names, least_type):
    pair, rules = [GANGS[name] for name in names], best_play.rulesets([], BARE)
    thumbs = best_play.rules_of_thumb(*pair, rules, tried={"Always strike": "strike"})
    sheets = best_play.sheets(best_play.crib(*pair, rules), thumbs, *pair, rules)
    style = (Path(melee.__file__).parent / "publish" / "templates" / "page.css").read_text(encoding="utf-8")
    tab = browser.new_page()
    tab.set_content(f"<!doctype html><style>{style}</style>{sheets.html}")
    for paper in ("A4", "Letter"):
        printed = tab.pdf(format=paper, margin=dict.fromkeys(("top", "right", "bottom", "left"), "1cm"))
        assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 2
    tab.emulate_media(media="print")
    tab.set_viewport_size({"width": 718, "height": 980})  # what both papers have inside those margins
    for sheet in tab.query_selector_all(".crib"):
        assert sheet.bounding_box()["height"] > 0.7 * 980
        assert sheet.query_selector("td").evaluate("cell => parseFloat(getComputedStyle(cell).fontSize)") >= (
            least_type * 4 / 3
        )


def test_a_rule_of_ones_own_joins_the_page_if_it_has_the_choice():
    steps.derive("kill-team-port", "sure wounds", wound_table=lambda *_: 2, order=lambda bout: bout.passive)
    steps.house_rule("no choice")(lambda bout: steps.strike_and_react(bout, bout.active))
    assert [each.name for each in best_play.rulesets([], BARE)] == ["showdown", "kill-team-port", "sure wounds"]
    crib = best_play.crib(BARE, BARE, "sure wounds").set_index(["yours", "enemy"])
    fells = 5 / 6 * 4 / 6
    assert set(crib["side"]) == {"defender"}
    assert crib["your_edge"]["1N", "1N"] == pytest.approx(fells - (1 - fells) * fells)


def test_a_rule_that_does_more_than_take_turns_gets_no_crib():
    port = melee.ruleset("kill-team-port")
    rule = steps.ruleset("kick", options=steps.play_options(), parts=dict(port.parts))
    rule(lambda bout: steps.in_order(port.exchange(bout), steps.damage(bout, bout.passive, 1)))
    assert "no crib for Kick. This rule does more" in repr(study(rulesets="kick").crib_tables())


@pytest.mark.parametrize("fight_too", [False, True])
def test_a_fight_too_big_for_best_play_is_named_and_sinks_nothing(monkeypatch, fight_too):
    memo.forget_everything()
    monkeypatch.setattr(limits, "HAND_PAIRS", 400)
    monkeypatch.setattr(limits, "ESTIMATE_TRIALS", 20)
    big = BARE.replace(name="Big", A=6, role="specialist")
    fighter = big if fight_too else BARE
    page = study(fighter, fighter, roster=Roster([BARE, big]), yardstick=BARE, rulesets="showdown")
    assert "left out for Big charging Big" in repr(page.both_down_charts()) + page.worth_chart()._foot
    assert list(page.outcomes["exact"]) == [not fight_too] * 4
    assert ("too big to weigh" in repr(page.answer())) == fight_too
    assert ("There is no crib" in repr(page.crib_tables())) == fight_too
    assert "Novices" in list(page.by_role["fights"]) and len(page.variants)
    assert "Showdown" in repr(page.small_print())


def test_a_variant_by_hand():
    # At −1 Strength and not −1 to hit: a normal hit comes 3 times in 6, not 2, and wounds on 5+, not 4+.
    rules = melee.ruleset("showdown", charge_bonus=0, blocks="unspent", play="strike")
    row = best_play.variants(rules, [BARE], BARE).set_index("setting").loc["unarmed=strength"]
    assert row["both_down_before"] == pytest.approx(((1 / 6 + 2 / 6 * 3 / 6) * 2 / 3) ** 2)
    assert row["both_down_after"] == pytest.approx(((1 / 6 + 3 / 6 * 2 / 6) * 2 / 3) ** 2)
    tough = BARE.replace(T=4)  # wounded on 5+ by S 3, and on 6+ by S 2
    row = best_play.variants(rules, [tough], tough).set_index("setting").loc["unarmed=strength"]
    assert row["both_down_after"] == pytest.approx(((1 / 6 + 3 / 6 * 1 / 6) * 2 / 3) ** 2)


def test_every_variant_of_showdown_is_named_and_changes_some_fight():
    few = Roster(GANGS[name] for name in ("Orlock Greenhorn", "Cawdor Redemptor Priest", "Goliath Bruiser"))
    table = study(roster=few, rulesets="showdown").variants
    moved = (table["edge_after"] - table["edge_before"]).abs().groupby(table["variant"]).max()
    assert len(moved) == 12
    assert moved.min() > 1e-4
    assert not any(": " in label for label in moved.index)


def test_variants_are_told_in_a_players_words():
    mine = steps.derive(
        melee.ruleset("showdown", blocks="unspent"), "mine", options={"x_y": steps.option([1, 2], "free parries")}
    )
    told = repr(study(rulesets=[mine]).variants_table())
    assert "Undo “Only unspent hits can be blocked”" in told and "Free parries: 2" in told
    assert "x_y" not in told
    assert "stays at" in told and not re.search(r"from (\S+%) to \1", told)


def test_the_variant_that_moves_most_turns_with_the_roster():
    ghost = Roster([GANGS["Delaque Ghost"]])
    assert "Versatile" in study(roster=ghost, yardstick="Goliath Bruiser", rulesets="showdown").variants_chart().title
    assert "Versatile" not in study(rulesets="showdown").variants_chart().title


def test_what_is_not_modelled_is_said_beside_the_answer_and_the_crib():
    odd = study(BARE.replace(skills="Moonwalk"), rulesets="kill-team-port")
    assert "Not modelled: Moonwalk" in repr(odd.answer())
    assert "Not modelled: Moonwalk" in repr(odd.crib_tables())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"rulesets": "batches"}, 'rulesets: batches has no choice.*"showdown"'),
        ({"rulesets": "showdown (play=strike)"}, "rulesets: .*sets how to play"),
        ({"game": "space-hulk"}, "game: .* has no choice"),
        ({"yardstick": "Goliath Bruser"}, 'yardstick: .*Did you mean "Goliath Bruiser"'),
        ({"exchanges": 0}, "exchanges: .*1 to 100"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(given, message):
    with pytest.raises(melee.MeleeError, match=message):
        Page("strike-or-block", **given)
