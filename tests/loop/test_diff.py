"""`diff` and `break_even`."""

import json

import pandas as pd
import pytest
from support import ODD_NAMES, cli, few, write_roster

import melee
from melee import guidelines, steps


def test_the_pairings_by_hand(pair):
    """A die kills 1 time in 3 at 4+, and 5 times in 9 at 2+."""
    change = melee.diff("cudgels", "cudgels (need=2)", pair, exchanges=1)
    ann, bob = (5 / 9, 65 / 81), (1 / 3, 5 / 9)
    assert list(change.pairings["attacker"]) == ["Big Ann", "Big Ann", "Bob", "Bob"]
    assert list(change.pairings["before"]) == pytest.approx([ann[0]] * 2 + [bob[0]] * 2)
    assert list(change.pairings["change"]) == pytest.approx([ann[1] - ann[0]] * 2 + [bob[1] - bob[0]] * 2)
    assert "one exchange" in change.headline and "Big Ann charges its twin: from +56% to +80%" in change.headline
    hits = change.why.query("label == 'To hit' and outcome == 'successes'")
    assert [hits["before"].sum(), hits["after"].sum()] == pytest.approx([1, 10 / 6])


def test_the_measures_and_traits_are_the_scorecards():
    melee.measure("size", guideline="Kit counts", at_least=1)(lambda rules, roster: rules.name == "batches")
    change = melee.diff("necromunda-2023", "batches", few())
    card = melee.scorecard(roster=few(), rulesets=["necromunda-2023", "batches"])
    for row in change.measures.itertuples():
        assert [row.before, row.after] == pytest.approx(list(card[row.measure]), nan_ok=True)
    assert change.measures.set_index("measure").loc["size", ["passes_before", "passes_after"]].tolist() == [False, True]
    assert list(change.guidelines["after"]) == [card[f"guideline_{number}"][1] for number in range(1, 6)]
    assert "guideline 5 (Kit counts) is now met" in change.headline
    worths = guidelines.worths("necromunda", "batches").set_index("name")
    assert set(worths.query("counted").index) <= set(change.traits.query("domino")["name"])
    assert change.pairings["change"].abs().round(9).is_monotonic_decreasing


def test_a_rule_against_itself(pair):
    change = melee.diff("cudgels", "cudgels", pair)
    assert "never moves" in repr(change) and change.why.empty


def test_rules_of_two_games_are_refused():
    with pytest.raises(melee.MeleeError, match="kill-team is a ruleset of kill-team"):
        melee.diff("batches", "kill-team")


def test_names_stay_text(pair):
    page = melee.diff("cudgels", "cudgels (need=2)", [pair[0].replace(name=each) for each in ODD_NAMES])._repr_html_()
    assert "<script>" not in page and 'class="chart"' in page


def test_the_commands(tmp_path):
    data = ("--data", write_roster(tmp_path / "gang.csv", few()))
    versions = ("diff", "batches", "batches (first_batch=plain)", "--exchanges", 1, *data)
    assert "From Batches to Batches (first_batch" in cli(*versions).stdout
    for name in ("change.csv", "change.csv", "change.png"):
        assert cli(*versions, "--out", tmp_path / name).exit_code == 0
    assert len(pd.read_csv(tmp_path / "change.csv")) == 16
    fight = ("Ref Ganger", "Ref Juve", *data)
    rows = json.loads(cli("why", *fight, "--json").stdout)
    assert rows[0]["outcome"] == "dice" and rows[0]["side"] == "attacker"
    assert "is made up for by" in cli("break-even", *fight, "--give", "attacker.WS=5+").stdout


def test_break_even_by_hand(pair):
    """At 5+ a die kills 2 times in 9. Two dice at 4+ miss 4 times in 9, which lies between three dice and four."""
    found = melee.break_even(*pair, "cudgels", give={"need": 5}, solve="attacker.A", exchanges=1)
    three, four = (7 / 9) ** 3, (7 / 9) ** 4
    assert found == pytest.approx(3 + (three - 4 / 9) / (three - four))
    assert found.change == pytest.approx(found - 2) and "from 2 to 3.25" in found.sentence


def test_break_even_goes_down_and_solves_for_an_option(pair):
    found = melee.break_even(*pair, "cudgels", give={"attacker.A": 1}, solve="need", exchanges=1)
    assert found == pytest.approx(2)


def test_a_change_that_makes_no_difference(pair):
    assert melee.break_even(*pair, "cudgels", give={"defender.A": 5}, exchanges=1) == 2


@pytest.mark.parametrize(
    ("give", "solve", "said"),
    [
        ({"defender.W": 9}, "attacker.A", "no value of the attacker's Attacks from 1 to 9 makes up for it"),
        ({"attacker.A": 3}, "attacker.A", "both given and solved for"),
        ({"need": 3}, "A", "Say whose A"),
        ({"need": 3}, "attacker.name", "not a number"),
        ({"ned": 3}, "attacker.A", "need"),
        (None, "attacker.A", "Say what changes"),
    ],
)
def test_break_even_refuses(pair, give, solve, said):
    with pytest.raises(melee.MeleeError, match=said):
        melee.break_even(*pair, "cudgels", give, solve, exchanges=1)


def test_a_version_of_a_version_keeps_its_words_and_one_credit(pair):
    steps.derive("cudgels (need=3)", "second")
    third = steps.derive("second (need=2)", "third")
    assert third.options["need"] == 2 and third.author == melee.ruleset("cudgels").author
    assert "the other may dodge each hit" in repr(melee.card(third, *pair))


def test_a_numbered_trait_is_tried_with_the_number_that_its_game_uses(folder):
    game = folder / "games" / "warband.py"
    game.write_text(game.read_text("utf-8").replace('traits=["', 'traits=["Brutal x", "', 1), "utf-8")
    with (folder / "games" / "warband_weapons.csv").open("r+", encoding="utf-8") as table:
        cells = {"name": "Maul", "S": "0", "traits": "Brutal 7"}
        header = table.read().splitlines()[0].split(",")
        table.write(",".join(cells.get(name, "") for name in header))
    assert "Brutal 7" in set(guidelines.worths("warband", "warband")["name"])
