"""`playtest`, its log, and `plan_playtest`."""

import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, multinomial
from support import cli, few, write_roster

import melee
from melee.loop import sample_size

BOTH = ["cudgels", "cudgels (need=2)"]
CLEAN = "attacker,defender,winner,exchanges\nBig Ann,Bob,attacker,1\nBob,Big Ann,defender,\nBob,Big Ann,neither,1\n"


def log_of(wins, fights, **more):
    """Bob charges Ann for one exchange, which he wins 1 time in 3, or 5 in 9 with `need=2`."""
    winners = ["attacker"] * wins + ["neither"] * (fights - wins)
    return pd.DataFrame({"attacker": "Bob", "defender": "Big Ann", "exchanges": 1, "winner": winners, **more})


def test_one_set_up_is_a_binomial_test(pair):
    found = melee.playtest(log_of(24, 40), BOTH, pair)
    for row, chance in zip(found.itertuples(), (1 / 3, 5 / 9), strict=True):
        assert (row.fights, row.attacker_wins, row.expected) == pytest.approx((40, 24, 40 * chance))
        assert row.p_value == pytest.approx(binomtest(24, 40, chance).pvalue)
        assert row.log_likelihood == pytest.approx(24 * math.log(chance) + 16 * math.log(1 - chance))
    assert found.headline.startswith("The best fit to the 40 fights is Cudgels (need=2)")
    assert "Chance does not explain the charger's wins under Cudgels." in found.headline


def test_mixed_set_ups_by_hand(pair, tmp_path):
    """To the finish, Bob wins 1/3 ÷ (1 − 2/3 × 4/9) = 9/19."""
    (tmp_path / "log.csv").write_text(CLEAN, encoding="utf-8")
    (row,) = melee.playtest(tmp_path / "log.csv", "cudgels", pair).itertuples()
    chances, counts = (5 / 9, 9 / 19, 1 / 3), [0.0] * 4
    for won in product((0, 1), repeat=3):
        counts[sum(won)] += math.prod(p if each else 1 - p for p, each in zip(chances, won, strict=True))
    assert row.p_value == pytest.approx(sum(each for each in counts if each <= counts[1]))
    assert row.log_likelihood == pytest.approx(math.log(5 / 9 * 10 / 19 * 2 / 3))


def test_a_short_log_says_so(pair):
    assert "too short to tell" in melee.playtest(log_of(3, 6), BOTH, pair).headline
    assert "too short to tell" in melee.playtest(log_of(1, 2), "cudgels", pair).headline
    assert (
        "the same odds"
        in melee.playtest(log_of(3, 6).assign(exchanges=1), ["cudgels", "cudgels (charge_bonus=1)"], pair).headline
    )


def test_an_impossible_result_is_named(pair):
    log = log_of(3, 6)
    log.loc[4, "winner"] = "Big Ann"
    found = melee.playtest(log, BOTH, pair)
    assert list(found["log_likelihood"]) == [-math.inf] * 2
    assert "row 6 (Bob charged Big Ann, one exchange: the defender won)" in repr(found)
    assert found.surprises["row"][0] == "row 6" and "None of these rules" in found._repr_html_()


def test_a_fight_counts_for_the_rule_that_it_names(pair):
    log = pd.concat([log_of(9, 10, rule="Cudgels (need=2)"), log_of(1, 4, rule="cudgels"), log_of(1, 1, rule="")])
    found = melee.playtest(log, BOTH, pair)
    assert list(found["fights"]) == [5, 11] and list(found["attacker_wins"]) == [2, 10]
    assert "played under other rules: 10" in repr(melee.playtest(log, "cudgels", pair))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").upper(),
        "Club night\n\n" + CLEAN.replace(",", "\t").replace("\n", "\r\n\r\n"),
        "Date,Who won?,Charger,Defender,Exchanges,Notes\n1 May,Ann,Big Ann,Bob,1,lucky\n,,Week 2,,,\n"
        ",big ann wins,Bob,Big Ann,to the finish,\n,Nobody,Bob,Big Ann,1.0,\n",
        CLEAN.replace("Bob,Big Ann,neither", "attacker,defender,winner,exchanges\nBob,Big Ann,neither"),
        CLEAN + "Bob,Big Ann,,1\n,,,\n",
        "Charger,Target,Winner,Exchanges\nann,bob,A,1\nBob,Ann,D,\nBob,Ann,neither,1\nTotal,,3,\n",
    ],
)
def test_a_log_as_people_keep_it(pair, tmp_path, text):
    (tmp_path / "clean.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "log.csv").write_bytes(text.encode("utf-16"))
    pd.read_csv(tmp_path / "clean.csv").to_excel(tmp_path / "log.xlsx", index=False, startrow=2)
    clean, *others = (melee.playtest(tmp_path / name, BOTH, pair) for name in ("clean.csv", "log.csv", "log.xlsx"))
    assert all(clean.equals(each) for each in others)


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("Rob,Bob,attacker,1", 'row 2: attacker: .*"Rob".*"Bob"'),
        ("Bob,,attacker,1", "row 2: defender: it is empty"),
        ("Bob,Bob,Bob,1", 'row 2: winner: "Bob" could be either fighter'),
        ("Big Ann,Bob,draw,1", 'row 2: winner: "draw" is not clear'),
        ("Bob,Bob,Big Ann,1", 'row 2: winner: "Big Ann" is not clear'),
        ("Big Ann,Bob,,1", "row 2: winner: it is empty"),
        ("Big Ann,Bob,attacker,lots", "row 2: exchanges"),
    ],
)
def test_a_bad_row_is_named(pair, tmp_path, row, said):
    (tmp_path / "log.csv").write_text(CLEAN.replace("\n", f"\n{row}\n", 1), encoding="utf-8")
    with pytest.raises(melee.MeleeError, match=said):
        melee.playtest(tmp_path / "log.csv", BOTH, pair)


def test_a_missing_column_is_named(pair, tmp_path):
    (tmp_path / "log.csv").write_text(CLEAN.replace("defender", "foe", 1), encoding="utf-8")
    with pytest.raises(melee.MeleeError, match='row 1 has no column "defender"'):
        melee.playtest(tmp_path / "log.csv", BOTH, pair)


def test_it_cries_wolf_no_more_than_its_p_value_says(pair):
    """Each number of wins has one p-value, so 2,000 seeded logs need only a few calls."""
    ann = log_of(0, 12).assign(attacker="Big Ann", defender="Bob")
    log = pd.concat([ann, log_of(0, 18)], ignore_index=True)
    wins = (np.random.default_rng(1).random((2000, 30)) < [5 / 9] * 12 + [1 / 3] * 18).sum(axis=1)
    p_values = {
        each: melee.playtest(log.assign(winner=log_of(each, 30)["winner"]), "cudgels", pair)["p_value"][0]
        for each in set(wins)
    }
    for level in (0.01, 0.05, 0.2):
        share = np.mean([p_values[each] <= level for each in wins])
        assert level / 5 < share < level + 3 * (level / 2000) ** 0.5


def successes(true, other, fights):
    """The chance that the true rule is the likelier, from every way that the fights can end."""
    ways = np.array([(*way, fights - sum(way)) for way in product(range(fights + 1), repeat=3) if sum(way) <= fights])
    mine, theirs = (multinomial.pmf(ways, fights, each) for each in (true, other))
    return mine[mine > theirs * (1 + 1e-8)].sum()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([0.5, 0.25, 0.125, 0.125], [0.125, 0.375, 0.25, 0.25]),
        ([0.75, 0.25, 0, 0], [0.25, 0.75, 0, 0]),
        ([0.5, 0.25, 0.25, 0], [0.5, 0.5, 0, 0]),
        ([0.5, 0.125, 0, 0.375], [0.25, 0.5, 0.0625, 0.1875]),
        ([1, 0, 0, 0], [0, 1, 0, 0]),
    ],
)
def test_the_number_of_fights_is_the_fewest_that_will_do(first, second):
    found = sample_size.fights_needed(np.array(first), np.array(second), 100)
    enough = [min(successes(first, second, n), successes(second, first, n)) >= 0.9 for n in range(1, found + 1)]
    assert enough == [False] * (found - 1) + [True]
    assert sample_size.at_least(np.array(first), np.array(second)) <= found


def test_a_plan_agrees_with_simulated_playtests():
    rules = ["necromunda-2023", "batches"]
    plan = melee.plan_playtest(*rules, few())
    assert plan["fights"].is_monotonic_increasing
    fighters, random = {each.name: each for each in few()}, np.random.default_rng(1)
    for row in plan.iloc[[0, 3, -1]].itertuples():
        odds = melee.compare(fighters[row.attacker], fighters[row.defender], rules, row.exchanges)
        chances = odds[["attacker_wins", "defender_wins", "both_down", "both_standing"]].to_numpy().clip(1e-300)
        shares = []
        for true, other in (chances, chances[::-1]):
            logs = random.multinomial(row.fights, true / true.sum(), 20_000)
            shares.append(np.mean(logs @ np.log(true / other) > 1e-9))
        assert 0.89 < min(shares) < 0.96


def test_a_plans_log_is_filled_in_and_read_back(tmp_path):
    roster = write_roster(tmp_path / "gang.csv", [each.replace(name=f"={each.name}") for each in few()])
    command = ("plan-playtest", "necromunda-2023", "batches", "--data", roster, "--save", tmp_path)
    assert "9 times in 10" in cli(*command).stdout
    sheet, log = (tmp_path / "playtest-sheet.html").read_text(encoding="utf-8"), tmp_path / "playtest-log.csv"
    assert sheet.count(">Steps<") == 2 and ",=" not in log.read_text(encoding="utf-8")
    assert "No fight has a winner yet" in cli("playtest", log, "--data", roster).stderr
    filled = log.read_text(encoding="utf-8").replace(",,\n", ",,attacker\n", 3)
    log.write_text(filled, encoding="utf-8")
    assert "won 3 of 3 fights" in cli("playtest", log, "--data", roster, "--rules", "batches").stdout
    assert cli(*command).exit_code == 1 and log.read_text(encoding="utf-8") == filled


def test_rules_that_are_alike_have_no_plan(pair):
    plan = melee.plan_playtest("cudgels", "cudgels (charge_bonus=1)", pair)
    assert plan.empty and "No set-up" in repr(plan) and "No set-up" in plan._repr_html_()
