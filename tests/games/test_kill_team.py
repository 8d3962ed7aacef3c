"""Kill Team's rules, worked by hand and against plain enumeration."""

from collections import Counter
from itertools import product
from math import comb

import pytest
from support import figures, reference

import melee
from melee.design.advise import advise
from melee.engine import ATTACKER
from melee.engine.exact.fold import chances
from melee.games.kill_team.game import Condition, roll

ROSTER = reference("kill-team")
STRIKE = melee.ruleset("kill-team", play="strike")


def fighter(W=10, A=1, WS=4, normal=1, critical=1, traits=""):
    return ROSTER["Ref Recruit"].replace(W=W, A=A, WS=WS, normal=normal, critical=critical, traits=traits)


def harmless(W):
    return fighter(W=W, normal=0, critical=0)


def kept(dice, hit, *traits, injured=False):
    """The chance of each (criticals, normals)."""
    return {tuple(value): p for value, p in chances(roll(ATTACKER, dice, hit, injured, traits)).items()}


def sixths(power, counts):
    return pytest.approx({value: ways / 6**power for value, ways in counts.items()}, abs=1e-12)


def wounds_left(odds, side):
    found = Counter()
    for pair, chance in odds.ends.items():
        found[pair[side].wounds] += chance
    return dict(found)


@pytest.mark.parametrize(
    ("dice", "hit", "traits", "power", "counts"),
    [
        (1, 3, [], 1, {(1, 0): 1, (0, 1): 3, (0, 0): 2}),
        (1, 3, ["Lethal 5+"], 1, {(1, 0): 2, (0, 1): 2, (0, 0): 2}),
        (2, 4, ["Accurate 1"], 1, {(1, 1): 1, (0, 2): 2, (0, 1): 3}),
        (2, 4, ["Accurate 3"], 0, {(0, 2): 1}),
        # A first roll of 4, 5 or 6 stands. The 3 fails each get one more roll.
        (1, 4, ["Balanced"], 2, {(1, 0): 6 + 3, (0, 1): 12 + 6, (0, 0): 9}),
        (1, 4, ["Balanced", "Ceaseless", "Relentless"], 2, {(1, 0): 9, (0, 1): 18, (0, 0): 9}),
        # Two dice at 4+, of 36: 1 is 6-6, 4 a 6 and a normal, 6 a 6 and a fail, 4 two normals, 12 one, 9 none.
        (2, 4, ["Rending"], 2, {(2, 0): 1 + 4, (1, 0): 6, (0, 2): 4, (0, 1): 12, (0, 0): 9}),
        (2, 4, ["Punishing"], 2, {(2, 0): 1, (1, 1): 4 + 6, (0, 2): 4, (0, 1): 12, (0, 0): 9}),
        (2, 4, ["Severe"], 2, {(2, 0): 1, (1, 1): 4 + 4, (1, 0): 6 + 12, (0, 0): 9}),
        # Rending can't take the die that Punishing made, and Severe's critical triggers neither.
        (2, 4, ["Punishing", "Rending", "Severe"], 2, {(2, 0): 1 + 4, (1, 1): 6 + 4, (1, 0): 12, (0, 0): 9}),
        (2, 4, ["Accurate 1", "Rending"], 1, {(1, 1): 1, (0, 2): 2, (0, 1): 3}),
        (1, 4, ["Accurate 1", "Severe"], 0, {(1, 0): 1}),
    ],
)
def test_a_roll_by_hand(dice, hit, traits, power, counts):
    assert kept(dice, hit, *traits) == sixths(power, counts)


@pytest.mark.parametrize("traits", [("Relentless",), ("Ceaseless",), ("Balanced",), ("Balanced", "Ceaseless")])
def test_rerolls_agree_with_every_way_that_four_dice_can_fall(traits):
    expected = Counter()
    for faces in product(range(1, 7), repeat=4):
        fails = [face for face in faces if face < 5]
        left = [] if "Relentless" in traits else fails
        if left and "Ceaseless" in traits:
            commonest = max(left, key=left.count)
            left = [face for face in left if face != commonest]
        left = left[1:] if "Balanced" in traits else left
        again = len(fails) - len(left)
        for new in product((6, 5, 0), repeat=again):
            chance = (1 / 6) ** (4 + again) * 4 ** new.count(0)
            expected[(faces + new).count(6), (faces + new).count(5)] += chance
    assert kept(4, 5, *traits) == pytest.approx(dict(expected), abs=1e-12)


def test_lethal_never_turns_a_miss_into_a_critical():
    assert kept(1, 5, "Lethal 3+") == sixths(1, {(1, 0): 2, (0, 0): 4})
    assert kept(1, 5, "Lethal 5+", injured=True) == sixths(1, {(1, 0): 1, (0, 0): 5})


def test_a_six_succeeds_even_for_an_injured_fighter_that_needs_six():
    assert kept(1, 6, injured=True) == sixths(1, {(1, 0): 1, (0, 0): 5})


def test_injury_is_applied_once_also_to_a_reroll():
    # 3+ becomes 4+ for both rolls: a fail is 3/6 × 3/6.
    assert kept(1, 3, "Relentless", injured=True)[0, 0] == pytest.approx(9 / 36)


def test_a_trait_typed_twice_is_applied_once():
    target = harmless(10)
    once, twice = (fighter(A=3, critical=2, traits=traits) for traits in ("Rending", "Rending, rending"))
    assert melee.duel(twice, target, STRIKE).ends == melee.duel(once, target, STRIKE).ends


def test_the_charge_bonus_is_given_once_and_only_to_the_attacker():
    sure = fighter(traits="Accurate 10")
    odds = melee.duel(sure, sure.replace(name="Other"), STRIKE.replace(charge_bonus=2), exchanges=3)
    assert odds.ends == pytest.approx({(Condition(10 - 3, 10), Condition(10 - 3 - 2, 10)): 1})


@pytest.mark.parametrize(("W", "damage", "hits_on"), [(8, 4, 4), (8, 5, 5), (7, 3, 4), (7, 4, 5)])
def test_a_fighter_is_injured_below_half_wounds_and_only_from_the_next_exchange(W, damage, hits_on):
    """The attacker deals `damage` once an exchange, and the defender's one die does 1 if it succeeds."""
    attacker, defender = fighter(normal=damage, traits="Accurate 1"), fighter(W=W)
    first, second = 3 / 6, (7 - hits_on) / 6
    assert wounds_left(melee.duel(attacker, defender, STRIKE), 0) == pytest.approx({9: first, 10: 1 - first})
    assert wounds_left(melee.duel(attacker, defender, STRIKE, 2), 0)[8] == pytest.approx(first * second)


def test_injury_does_not_add_up_over_exchanges():
    # 13 Wounds fall to 9, 5 and 1, so the defender's die needs 4+, 4+, 5+ and 5+.
    attacker = fighter(normal=4, traits="Accurate 1")
    odds = melee.duel(attacker, fighter(W=13), STRIKE, 4)
    assert wounds_left(odds, 0)[6] == pytest.approx((3 / 6) ** 2 * (2 / 6) ** 2)


def test_damage_stops_at_the_last_wound():
    odds = melee.duel(fighter(A=2, normal=5, critical=7), harmless(3), STRIKE)
    assert wounds_left(odds, 1) == pytest.approx({0: 3 / 4, 3: 1 / 4})


def test_normal_and_critical_damage():
    odds = melee.duel(fighter(normal=2, critical=5), harmless(9), STRIKE)
    assert wounds_left(odds, 1) == sixths(1, {9: 3, 7: 2, 4: 1})


def test_a_fighter_that_is_down_spends_nothing_and_the_active_fighter_alternates():
    one, two = (fighter(W=W, traits="Accurate 1") for W in (1, 2))
    assert melee.duel(one, one).ends == {(Condition(1, 1), Condition(0, 1)): 1}
    assert melee.duel(two, two, STRIKE, "finish").ends == {(Condition(0, 2), Condition(1, 2)): 1}


def test_to_the_finish_is_a_geometric_series():
    # Whoever is active wins on its own 4+ (1/2), and loses if it fails and the other succeeds (1/4).
    odds = melee.duel(fighter(W=1), fighter(W=1), STRIKE, "finish")
    assert odds.attacker_wins == pytest.approx((1 / 2 + 1 / 4 * 1 / 4) / (1 - 1 / 16))
    assert odds.expected_exchanges == pytest.approx(4 / 3)


def test_where_nobody_can_be_hurt_both_stay_standing():
    assert melee.duel(harmless(5), harmless(5), exchanges="finish").both_standing == pytest.approx(1)


def test_no_reply_is_the_very_first_move_alone():
    assert melee.duel(ROSTER["Ref Crusher"], ROSTER["Ref Recruit"]).no_reply == pytest.approx(1 - (5 / 6) ** 5)
    two_strikes = melee.duel(fighter(A=2, traits="Accurate 2"), harmless(2), STRIKE)
    assert (two_strikes.attacker_wins, two_strikes.no_reply) == (1, 0)


def test_best_play_blocks_to_live_and_strike_does_not():
    attacker, defender = fighter(W=1, traits="Accurate 1"), fighter(W=2)
    assert melee.duel(attacker, defender, STRIKE).defender_wins == pytest.approx(3 / 6)
    assert melee.duel(attacker, defender).defender_wins == pytest.approx(1 / 6)  # a normal can't block the 6


def test_brutal_can_be_blocked_only_with_a_critical():
    # Severe makes every success of the attacker a critical, which can block.
    brute = fighter(W=2, traits="Accurate 1, Brutal")
    assert melee.duel(fighter(W=1), brute.replace(traits="Accurate 1")).defender_wins == pytest.approx(3 / 6)
    assert melee.duel(fighter(W=1), brute).defender_wins == pytest.approx(5 / 6)
    assert melee.duel(fighter(W=1, traits="Severe"), brute).defender_wins == pytest.approx(3 / 6)


def test_shock_cancels_one_success_with_the_first_critical_strike_alone():
    # Each of two dice is a critical on 2+. The enemy's three sure strikes become two unless both fail.
    shocker, enemy = fighter(A=2, WS=2, traits="Lethal 2+, Shock"), fighter(A=3, traits="Accurate 3")
    assert wounds_left(melee.duel(shocker, enemy, STRIKE), 0) == sixths(2, {8: 35, 7: 1})


def test_shock_takes_a_normal_before_a_critical_and_comes_back_each_exchange():
    shocker = fighter(W=20, traits="Accurate 1, Severe, Shock")
    enemy = fighter(A=2, normal=1, critical=5, traits="Accurate 2, Severe")
    assert wounds_left(melee.duel(shocker, enemy, STRIKE), 0) == {20 - 5: 1}
    assert wounds_left(melee.duel(shocker, enemy.replace(A=1), STRIKE), 0) == {20: 1}
    assert wounds_left(melee.duel(shocker, enemy, STRIKE, 3), 0) == {20 - 3 * 5: 1}


def test_a_block_does_not_spend_shock():
    def block_then_strike(position):
        return "block" if position.my_hits.criticals == 2 else "strike"

    # With two criticals (25/36): block one of three strikes, take one, and Shock the last. Only then is 1 damage dealt
    # and 1 taken: with one critical, two strikes get through.
    shocker, enemy = fighter(A=2, WS=2, traits="Lethal 2+, Shock"), fighter(A=3, traits="Accurate 3")
    odds = melee.duel(shocker, enemy, STRIKE.replace(attacker_play=block_then_strike))
    assert wounds_left(odds, 0) == sixths(2, {9: 25, 8: 10, 7: 1})


def test_greedy_blocks_only_to_change_who_is_down_in_this_exchange():
    # Each strike is 2 of 3 Wounds. Nobody can fall in the first exchange, so greedy strikes, and is finished in the
    # second. Best play sees that whoever strikes second, and so is active next, would win, so the attacker blocks.
    each = fighter(W=3, normal=2, traits="Accurate 1")
    assert melee.duel(each, each, melee.ruleset("kill-team", play="greedy"), 2).defender_wins == 1
    assert melee.duel(each, each, "kill-team", 2).both_standing == 1


def test_block_takes_the_first_block_and_else_strikes():
    # The attacker's critical blocks the critical, not the normal. The defender then blocks the normal that is left.
    each = fighter(A=2, normal=1, critical=5, traits="Accurate 2, Severe")
    assert melee.duel(each, each, melee.ruleset("kill-team", play="block")).ends == {(Condition(10, 10),) * 2: 1}
    odds = melee.duel(each, each, melee.ruleset("kill-team", attacker_play="block", defender_play="strike"))
    assert odds.ends == {(Condition(9, 10), Condition(9, 10)): 1}


def test_effort_counts_dice_throws_and_real_choices():
    # Balanced rolls again half the time. The attacker has a choice if it holds a success that can block.
    effort = melee.duel(fighter(traits="Balanced"), fighter(traits="Accurate 1"), STRIKE).effort
    assert effort == pytest.approx((1 + 1 / 2, 1 + 1 / 2, 3 / 4))


def test_an_unmodelled_trait_is_named_in_every_result():
    odd, plain = fighter(traits="Devastating 2, Lethal 5+, Stun"), fighter()
    assert melee.duel(plain, odd).not_modelled == ("Devastating 2",)
    assert "Devastating 2" in repr(melee.duel(odd, plain))
    assert "Devastating 2" in repr(melee.narrate(odd, plain))
    assert "Devastating 2" in melee.compare(odd, plain)["not_modelled"][0]
    assert "Devastating 2" in melee.sweep(odd, plain, vary={"both.A": [1, 2]}).attrs["not_modelled"]
    assert "Devastating 2" in advise(odd, plain, "kill-team", "1 critical")["not_modelled"][0]


@pytest.mark.parametrize("traits", ["Lethal", "Lethal x+", "Lethal 7+", "Accurate x", "Accurate 1, Accurate 2"])
def test_a_trait_with_a_bad_number_is_refused(traits):
    with pytest.raises(melee.MeleeError, match="number"):
        fighter(traits=traits)


def test_a_sweep_equals_its_duels():
    a, b = ROSTER["Ref Veteran"], ROSTER["Ref Breacher"]
    table = melee.sweep(a, b, vary={"both.A": [2, 3], "attacker.WS": [3, "5+"], "charge_bonus": [0, 1]})
    for row in table.to_dict("records"):
        rules = melee.ruleset("kill-team", charge_bonus=row["charge_bonus"])
        odds = melee.duel(a.replace(A=row["both.A"], WS=row["attacker.WS"]), b.replace(A=row["both.A"]), rules)
        assert {field: row[field] for field in figures(odds)} == pytest.approx(figures(odds), abs=1e-12)
    assert table["edge"].nunique() > 4


def test_the_largest_pool_is_binomial():
    odds = melee.duel(fighter(A=10), harmless(30), STRIKE.replace(charge_bonus=10))
    assert wounds_left(odds, 1) == pytest.approx({30 - hits: comb(20, hits) / 2**20 for hits in range(21)})


@pytest.mark.parametrize(("a", "b"), [("Ref Breacher", "Ref Dancer"), ("Ref Veteran", "Ref Reaver")])
def test_rolled_dice_agree_with_the_exact_odds(a, b):
    exact = melee.duel(ROSTER[a], ROSTER[b], exchanges="finish")
    rolled = melee.simulate(ROSTER[a], ROSTER[b], exchanges="finish", trials=1500, seed=1)
    assert rolled.attacker_wins == pytest.approx(exact.attacker_wins, abs=5 * 0.5 / 1500**0.5)
    assert rolled.effort == pytest.approx(exact.effort, rel=0.06)


def test_the_told_fight_names_each_trait_and_the_injury():
    shocker, enemy = fighter(critical=6, traits="Accurate 1, Severe, Shock"), fighter(traits="Balanced")
    story = repr(melee.narrate(shocker.replace(name="Nob"), enemy.replace(name="Boy"), STRIKE, exchanges=2))
    assert "Nob uses Severe" in story
    assert "Nob strikes with a critical for 6 damage, using Shock" in story
    assert "Boy is now: injured, 4 of 10 Wounds left" in story
    assert story.index("To hit (4+)") < story.index("Exchange 2") < story.index("To hit (5+)")


def test_the_inferred_roles_are_those_of_the_shipped_roster():
    shipped = melee.load_fighters("kill-team").values()
    assert [each.inferred_role() for each in shipped] == [each.role for each in shipped]
