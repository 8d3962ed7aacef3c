"""The charge from a distance."""

from fractions import Fraction

import pytest
from games.necromunda_rig import ALL, HALF, about, blade, dummy, fighter, pistol
from support import FIELDS, cases, figures, reference

import melee
from melee import charges

TODAY = "necromunda-2023"
ROSTER = reference("necromunda")
ZEALOT, DUELLIST = ROSTER["Ref Zealot"].replace(M=4, Wil=7), ROSTER["Ref Duellist"].replace(M=5, Wil=6)
THIRD = Fraction(1, 3)


def spear(reach=2, **cells):
    return blade("Versatile", "Spear", **cells).replace(reach=reach)


@pytest.mark.parametrize("case", cases("necromunda-charge"))
def test_reference_case(case):
    a, b = (ROSTER[case[side]].replace(**case[f"{side}_set"]) for side in ("attacker", "defender"))
    odds = melee.charge(a, b, melee.ruleset(case["ruleset"], **case["options"]), case["distance"], case["charge_range"])
    assert {field: getattr(odds, field) for field in case["expect"]} == pytest.approx(case["expect"], abs=1e-9)


@pytest.mark.parametrize("name", ALL)
def test_a_sure_charge_is_the_duel_and_needs_no_other_column(name):
    odds = melee.charge(ZEALOT, ROSTER["Ref Duellist"], name, distance=5)
    assert figures(odds) == pytest.approx(figures(melee.duel(ZEALOT, DUELLIST, name, "finish")))
    assert odds.attacker_charges == 1


def test_a_hopeless_charge_is_the_enemys_duel_and_each_keeps_its_way_to_play():
    odds = melee.charge(ZEALOT, DUELLIST, melee.ruleset("showdown", attacker_play="strike"), 9, "one-and-a-half")
    theirs = melee.duel(DUELLIST, ZEALOT, melee.ruleset("showdown", defender_play="strike"), "finish")
    assert (odds.attacker_charges, odds.no_reply) == (0, 0)
    assert (odds.edge, odds.attacker_hurt) == pytest.approx((-theirs.edge, theirs.defender_hurt))


def test_two_fearsome_fighters_test_in_turn_until_one_dares():
    a, b = (fighter(M=4, Wil=wil, skills="Fearsome") for wil in (7, 10))
    first, second = Fraction(21, 36), Fraction(6, 36)
    odds = melee.charge(a, b, TODAY, 3)
    assert odds.attacker_charges == about(first / (1 - (1 - first) * (1 - second)))
    assert odds.not_modelled == ()


@pytest.mark.parametrize("name", ALL)
def test_a_longer_weapon_strikes_alone_by_the_2023_rules_and_is_then_charged(name):
    # Only the spear's two dice: none for the pistol, or for two weapons. Each takes 1 Wound a quarter of the time.
    a, b = fighter(spear(), pistol(), M=4), fighter(M=4, W=3)
    odds = melee.charge(a, b, name, 7, at_reach=True)
    rules = melee.ruleset(name, **{"versatile": "off"} if name == "showdown" else {})
    left = {3: Fraction(9, 16), 2: Fraction(6, 16), 1: Fraction(1, 16)}
    duels = {wounds: melee.duel(b.starting_with(wounds=wounds), a, rules, "finish") for wounds in left}
    assert odds.edge == about(-sum(left[wounds] * duels[wounds].edge for wounds in left))
    assert odds.defender_hurt == about(1 - left[3] * (1 - duels[3].attacker_hurt))
    assert (odds.attacker_charges, odds.no_reply, odds.not_modelled) == (1, 0, ())


def test_a_kill_at_reach_is_no_reply_only_for_the_fighter_that_declared_first():
    killer, prey = fighter(blade("Versatile, Sever").replace(reach=2), M=4), dummy(M=1)
    assert melee.charge(killer, prey, TODAY, 3, at_reach=True).no_reply == about(1 - (1 - HALF * HALF) ** 2)
    assert melee.charge(prey, killer, TODAY, 6, at_reach=True).no_reply == 0


def test_reach_lengthens_a_charge_but_not_a_failed_one_and_only_the_longer_counts():
    def arrives(a, b, distance, at_reach=True):
        return melee.charge(a, b, TODAY, distance, at_reach=at_reach).attacker_charges

    lancer, slow = fighter(spear(), M=4), fighter(M=1)
    assert arrives(lancer, fighter(M=9), 9) == about(THIRD)
    assert arrives(lancer, fighter(spear(), M=9), 7) == about(THIRD)
    assert arrives(lancer, fighter(spear(1), M=9), 7) == 1
    # From 10" it stops 5, 4 or 3" away, where M 1 + D3 arrives never, one time in three, or two.
    assert arrives(lancer, slow, 10) == about(1 - THIRD)
    assert melee.charge(lancer, slow, TODAY, 3).not_modelled == ("Versatile",)


def test_simulation_agrees():
    a = ZEALOT.replace(weapons=[spear(), pistol()]).starting_with(wounds=1)
    fight = a, DUELLIST.replace(skills="Fearsome"), "batches", 8
    exact, rolled = melee.charge(*fight, at_reach=True), charges.simulate(*fight, at_reach=True, trials=1500)
    for field in {*FIELDS, "attacker_charges"} - {"edge"}:
        p = getattr(exact, field)
        assert getattr(rolled, field) == pytest.approx(p, abs=4 * (p * (1 - p) / 1500) ** 0.5 + 1e-3), field
    assert not rolled.exact and "1,500 simulated" in repr(rolled) and "Attacker charges" in rolled._repr_html_()


def test_a_told_charge_names_who_does_what():
    story = charges.narrate(ZEALOT, DUELLIST.replace(weapons=[spear()]), TODAY, 10, "one-and-a-half", True, seed=2)
    told = repr(story)
    for words in ("The approach", 'Ref Zealot falls short, 4" away', "Ref Duellist comes within reach", "Exchange 1"):
        assert words in told
    assert "Ref Duellist attacks with 3 dice: 3 × Spear" in told
    assert any(condition.down for condition in story.conditions)


def test_a_sweep_equals_lone_charges():
    vary = {"distance": [6, 9], "attacker.M": [3, 5], "charge_range": ["plus-d3", "double"], "charge_bonus": [2]}
    table = charges.sweep(ZEALOT, DUELLIST, [TODAY, "batches"], vary=vary)
    assert list(table.columns[:5]) == ["ruleset", *vary] and len(table) == 16 and table["exact"].all()
    for row in table.to_dict("records"):
        rules = melee.ruleset(row["ruleset"], charge_bonus=2)
        lone = melee.charge(ZEALOT.replace(M=row["attacker.M"]), DUELLIST, rules, row["distance"], row["charge_range"])
        assert (row["edge"], row["attacker_charges"]) == pytest.approx((lone.edge, lone.attacker_charges))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: melee.charge(fighter(), ZEALOT, TODAY, 3), "needs the M of Fighter"),
        (lambda: melee.charge(ZEALOT, fighter(), TODAY, 7), "needs the M of Fighter"),
        (lambda: melee.charge(fighter(M=4), dummy(skills="Fearsome"), TODAY, 3), "needs the Wil of Fighter"),
        (lambda: melee.charge(ZEALOT, fighter(blade("Versatile")), TODAY, 3, at_reach=True), "Blade .* no reach"),
        (lambda: melee.charge(ZEALOT, ZEALOT, TODAY), "distance=7"),
        (lambda: melee.charge(ZEALOT, ZEALOT, TODAY, 0), "distance"),
        (lambda: melee.charge(ZEALOT, ZEALOT, TODAY, 6.5), "distance"),
        (lambda: melee.charge(ZEALOT, ZEALOT, TODAY, 3, "triple"), "charge_range.*double"),
        (lambda: melee.charge(ZEALOT, ZEALOT, melee.ruleset(TODAY, charging=False), 3), "charging=False"),
        (lambda: melee.charge(*list(reference("space-hulk").values())[:2], None, 3), "add approach="),
        (lambda: charges.sweep(ZEALOT, ZEALOT, vary={"distances": [3]}), 'Did you mean "distance"'),
    ],
)
def test_a_bad_question_is_refused_by_name(ask, message):
    with pytest.raises(melee.MeleeError, match=message):
        ask()
