"""Several against one."""

import subprocess
import sys
from math import prod

import pytest
from games.necromunda_rig import ALL, HALF, about, blade, d6, dummy, fighter, pistol
from support import cases, reference

import melee
from melee import brawls, steps
from melee.engine import limits
from melee.engine.choices.policies import STAND_IN
from melee.games import necromunda

TODAY = "necromunda-2023"
CHANCES = ("attacker_wins", "defender_wins", "both_down", "both_standing", "edge")
ROSTER = reference("necromunda")
JUVE, GANGER, ZEALOT, DUELLIST = (ROSTER[f"Ref {name}"] for name in ("Juve", "Ganger", "Zealot", "Duellist"))


def chances(odds):
    return {field: getattr(odds, field) for field in CHANCES}


def plain(name=TODAY, **options):
    return melee.ruleset(name, **{"charge_bonus": 0} | options)


def killer(traits="", **cells):
    """Each hit puts a fighter with T 3, W 1 and no armour down half the time."""
    return fighter(blade(f"Sever, {traits}"), **cells)


def kills(*needs):
    """The chance that any of a killer's dice, which need these rolls, puts such a fighter down."""
    return 1 - prod(1 - d6(min(7 - need, 5)) * HALF for need in needs if need <= 6)


@pytest.mark.parametrize("case", cases("necromunda-brawl"))
def test_reference_case(case):
    sides = ([ROSTER[name] for name in case[side]] for side in ("attackers", "defenders"))
    rules = melee.ruleset(case["ruleset"], **case["options"])
    odds = melee.brawl(*sides, rules, case["rounds"] or "finish", case["split"], case["sweeping"])
    assert {field: getattr(odds, field) for field in case["expect"]} == pytest.approx(case["expect"], abs=1e-9)


@pytest.mark.parametrize("name", [*ALL, "doubles"])
@pytest.mark.parametrize(("rounds", "exchanges"), [(2, 4), ("finish", "finish")])
def test_one_against_one_is_the_duel(name, rounds, exchanges, folder):
    a, b = ZEALOT.replace(skills="Combat Chems", A=1).starting_with(wounds=1), ROSTER["Ref Gunslinger"]
    rules = melee.ruleset(name, combat_chems=True)
    greedy = rules.replace(play="greedy") if rules.has("play") else rules
    assert chances(melee.brawl([a], [b], rules, rounds)) == pytest.approx(chances(melee.duel(a, b, greedy, exchanges)))


# In round 1 against dummies, a lone attacker rolls once in its own activation and reacts once to each enemy.


def test_sweeping_blows_under_the_2023_rules_all_have_the_interference_at_the_start():
    lone = killer("Unwieldy", A=2)
    odds = melee.brawl([lone], [dummy(), dummy()], plain(), sweeping=True)
    crowded, alone = kills(5, 5), kills(4, 4)
    first = crowded + (1 - crowded) * (crowded * alone + (1 - crowded) * crowded)
    one_left = 2 * crowded * (1 - crowded) * alone
    assert odds.defenders_down[0] == about(first)
    assert odds.attacker_wins == about(crowded**2 + one_left + (1 - crowded) ** 2 * crowded * alone)
    unswept = [melee.brawl([killer(A=2)], [dummy(), dummy()], plain(), sweeping=each) for each in (False, True)]
    assert unswept[0].edge == unswept[1].edge


@pytest.mark.parametrize("name", [TODAY, "batches", "initiative"])
def test_a_combat_master_deals_its_dice_round_four_with_no_interference(name):
    odds = melee.brawl([killer(A=6, skills="Combat Master", I=2)], [dummy(WS=6)] * 4, plain(name))
    assert odds.defenders_down == tuple(about(kills(*[4] * (share + 6))) for share in (2, 2, 1, 1))


def test_a_mob_of_four_charges_one_by_one_with_more_and_more_assists():
    odds = melee.brawl([killer(WS=5)] * 4, [dummy()], plain())
    assert odds.attacker_wins == about(kills(5, 5, 4, 3, 2))  # the first also reacts, before the second charges
    odds = melee.brawl([dummy()], [killer(WS=6)] * 4, plain())
    assert odds.defender_wins == about(kills(*[3] * 8))


def test_in_an_opposed_roll_an_assist_adds_to_the_score():
    told = repr(brawls.narrate([fighter(WS=6, W=10, T=10)] * 3, [fighter(WS=2, W=10)], plain("opposed")))
    assert "adds 3 to its highest die: 1 for WS 6+, 2 for assists" in told
    assert "adds 5 to its highest die: 5 for WS 2+\n" in told


def test_the_dice_are_dealt_in_the_pools_order():
    lone = fighter(pistol(), blade(), A=3, W=10)
    told = repr(brawls.narrate([lone], [dummy(W=10)] * 2, plain()))
    assert told.index("2 dice: 1 × Pistol, 1 × Blade") < told.index("2 dice: 2 × Blade")


def test_combat_chems_are_rolled_once_for_both_enemies():
    lone = killer(skills="Combat Chems, Combat Master")
    odds = melee.brawl([lone], [dummy(), dummy()], plain("batches", combat_chems=True))
    shares = {(1, 0): d6(1), (1, 1): d6(1), (2, 1): d6(2), (2, 2): d6(2)}
    both = sum(chance * kills(*[4] * (a + 1)) * kills(*[4] * (b + 1)) for (a, b), chance in shares.items())
    assert odds.attacker_wins == about(both)


def test_a_brawl_in_which_nobody_can_be_hurt_ends_with_both_standing():
    assert melee.brawl([dummy()], [dummy(), dummy()], TODAY, "finish").both_standing == 1
    slow = fighter(WS=6, S=1, save=2, T=10, W=2, skills="Dodge")
    assert melee.brawl([slow], [slow], TODAY, "finish").edge == pytest.approx(
        melee.duel(slow, slow, TODAY, "finish").edge
    )


def test_what_a_brawl_leaves_out_is_reported_and_does_nothing():
    odds = melee.brawl([killer("Master-crafted", skills="Rain of Blows")], [GANGER, JUVE], TODAY, 2)
    assert odds.not_modelled == ("Master-crafted", "Rain of Blows")
    assert odds.edge == melee.brawl([killer()], [GANGER, JUVE], TODAY, 2).edge


@pytest.mark.parametrize("name", ALL)
def test_simulation_agrees(name):
    lone, mob = [ZEALOT.replace(A=1)], [GANGER.replace(skills="Counter-attack"), JUVE, JUVE]
    fight = (lone, mob, name, 2) if ALL.index(name) % 2 == 0 else (mob, lone, name, 1)
    exact, rolled = melee.brawl(*fight), brawls.simulate(*fight, trials=250)
    for p, share in zip(
        exact.attackers_down + exact.defenders_down, rolled.attackers_down + rolled.defenders_down, strict=True
    ):
        assert share == pytest.approx(p, abs=4 * (p * (1 - p) / 250) ** 0.5 + 1e-3)
    assert not rolled.exact and rolled.intervals["edge"][0] < rolled.edge < rolled.intervals["edge"][1]


def test_a_brawl_that_is_too_big_is_refused_by_name_and_estimated_in_a_sweep(monkeypatch):
    monkeypatch.setattr(limits, "BRAWL_STATES", 200)
    monkeypatch.setattr(limits, "ESTIMATE_TRIALS", 30)
    with pytest.raises(melee.MeleeError, match=r"Ref Juve .*Ref Zealot .* under showdown.*brawls\.simulate"):
        melee.brawl([JUVE] * 3, [ZEALOT], "showdown")
    table = brawls.sweep(JUVE, ZEALOT, "showdown", vary={"attackers": [1, 3]})
    assert list(table["exact"]) == [True, False] and STAND_IN in table["estimate"][1]


def test_a_house_rule_deals_out_its_own_pool():
    @steps.house_rule("one more")
    def one_more(bout):
        return steps.dice("Roll-off", 1).then(lambda _: steps.attack(steps.pool(bout, bout.active, extra=1)))

    odds = melee.brawl([killer()], [dummy()] * 3, plain("one more"))
    first = kills(6)
    assert odds.defenders_down == (about(first), about(first * kills(5) + (1 - first) * kills(6)), 0)


def test_a_derived_rule_keeps_the_2023_way_until_its_order_is_changed():
    fight = [DUELLIST], [GANGER, ZEALOT]
    same = steps.derive(TODAY, "same dice", injury_dice=necromunda.INJURY_DICE)
    ordered = steps.derive(TODAY, "ordered", order=necromunda.by_initiative)
    assert melee.brawl(*fight, same).edge == about(melee.brawl(*fight, TODAY).edge)
    assert melee.brawl(*fight, ordered).edge == about(
        melee.brawl(*fight, melee.ruleset("initiative", ties="active")).edge
    )


def test_a_rule_with_states_that_counts_exchanges_works_to_the_finish():
    @steps.ruleset("winded", states={"winded": False})
    def winded(bout):
        def fight(tired):
            dice = steps.pool(bout, bout.active, to_hit=-1 if tired or bout.number > 3 else 0)
            return steps.in_order(steps.attack(dice), steps.become(bout.active, winded=not tired))

        return steps.look(bout.active, lambda now: now.winded).then(fight)

    a, b = killer(), killer(WS=3)
    assert melee.brawl([a], [b], winded, "finish").edge == about(melee.duel(a, b, winded, "finish").edge)
    assert melee.brawl([a, a], [b], winded, "finish").edge == about(melee.brawl([a, a], [b], winded, 100).edge)


def test_a_rule_with_no_pool_cannot_be_split_and_has_no_assists():
    @steps.house_rule("roll-off")
    def roll_off(bout):
        return steps.dice("Roll-off", 1).then(lambda faces: steps.land_hits(bout, bout.active, faces[0] // 4))

    with pytest.raises(melee.MeleeError, match=r'roll-off: .*steps\.pool.*split="focus"'):
        melee.brawl([ZEALOT], [JUVE, JUVE], roll_off)
    assert "Assists and interference" in melee.brawl([ZEALOT], [JUVE, JUVE], roll_off, split="focus").not_modelled


def test_a_told_brawl_numbers_its_namesakes():
    story = brawls.narrate([JUVE, JUVE], [dummy(W=9, name="<b>")], TODAY, 2, seed=3)
    for words in ("2 × Ref Juve attack <b>", "Round 2", "Ref Juve 1 charges", "Ref Juve 2 charges", "<b> is active"):
        assert words in repr(story)
    assert "<b>" not in story._repr_html_()


def test_a_sweep_equals_lone_brawls():
    vary = {"attackers": [1, 3], "attacker.WS": ["3+"], "split": ["even", "focus"], "rounds": ["finish"]}
    table = brawls.sweep([JUVE, GANGER], ZEALOT, TODAY, vary=vary)
    assert list(table.columns[:5]) == ["ruleset", *vary] and len(table) == 4
    for row in table.to_dict("records"):
        mob = [each.replace(WS=3) for each in (JUVE, GANGER, JUVE)[: row["attackers"]]]
        lone = melee.brawl(mob, [ZEALOT], TODAY, "finish", row["split"])
        assert (row["edge"], row["attackers_lost"]) == pytest.approx((lone.edge, lone.attackers_lost))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: melee.brawl([JUVE] * 5, [ZEALOT]), "Too many attackers: the limit for a mob is 4"),
        (lambda: brawls.sweep(JUVE, ZEALOT, vary={"defenders": [5]}), "defenders"),
        (lambda: melee.brawl([JUVE] * 2, [ZEALOT] * 2), "several against one"),
        (lambda: melee.brawl([], [ZEALOT]), "no attackers"),
        (lambda: melee.brawl(["Ref Juve"], [ZEALOT]), "not a fighter"),
        (lambda: melee.brawl([JUVE], [ZEALOT], rounds=0), 'rounds.*"finish"'),
        (lambda: melee.brawl([JUVE], [ZEALOT], split="odd"), "split.*focus"),
        (lambda: melee.brawl([JUVE], [ZEALOT], melee.ruleset(TODAY, charging=False)), "charging=False"),
    ],
)
def test_a_bad_question_is_refused_by_name(ask, message):
    with pytest.raises(melee.MeleeError, match=message):
        ask()


def test_a_brawl_and_a_charge_need_only_numpy():
    script = """
import sys, melee
a, b = (melee.load_fighters()[name] for name in ("Goliath Bully", "Goliath Stimmer"))
melee.brawl([a] * 4, [b], rounds="finish"), melee.charge(a, b, distance=7)
assert not {"scipy", "pandas", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
