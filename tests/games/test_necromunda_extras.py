"""Wargear that adds a die or turns a blow, and the options that change how a duel opens. Worked by hand."""

import pytest
from games.necromunda_rig import (
    ALL,
    HALF,
    ROLLING,
    about,
    blade,
    d6,
    dummy,
    fight,
    fighter,
    hurt,
    pistol,
    stick,
    unarmed,
)

import melee
from melee import steps
from melee.steps import ATTACKER

TODAY = "necromunda-2023"


def dice(attacker, **options):
    """The weapon of each die of its charge."""
    pool = steps.pool(melee.ruleset(TODAY, **options).bout(attacker, dummy()), ATTACKER)
    return [arm.name for arm, number in zip(pool.arms, pool.numbers, strict=True) for _ in range(number)]


@pytest.mark.parametrize(("name", "saved"), [("Plasma pistol", 2), ("Laspistol (hotshot)", 2), ("Bolt pistol", 1)])
def test_a_reflec_shroud_takes_the_ap_off_las_and_plasma_pistols_only(name, saved):
    odds = fight(fighter(pistol(name=name, AP=-1)), dummy(save=5, skills="Reflec shroud"), TODAY)
    assert hurt(odds) == about(HALF * HALF * d6(6 - saved))


def test_a_power_pack_takes_no_hand_and_adds_its_own_die():
    saw = blade("Power Pack", "Saw")
    assert dice(fighter(saw, blade(), pistol())) == ["Blade", "Blade", "Pistol", "Saw"]
    assert dice(fighter(blade("Unwieldy"), saw, saw, saw)) == ["Blade", "Blade", "Saw", "Saw"]
    assert dice(fighter(saw)) == ["Saw", "Unarmed", "Unarmed"]
    assert hurt(fight(fighter(stick(), saw), dummy(), TODAY)) == about(HALF * HALF)


@pytest.mark.parametrize("skill", ["Third Arm", "Extra Arm"])
def test_an_extra_arm_adds_an_unarmed_die_with_rending(skill):
    odds = fight(dummy(skills=skill), dummy(W=3), TODAY)
    left = {b.wounds: chance for (_, b), chance in odds.ends.items()}
    assert (left[2], left[1]) == (about(HALF * d6(2)), about(HALF * d6(1)))
    # Showdown: at -1 to hit like any unarmed die, so a 5 hits and a 6 wounds with no roll.
    assert hurt(fight(dummy(skills=skill), dummy(W=3), "showdown")) == about(d6(1) * HALF + d6(1))


@pytest.mark.parametrize("name", [TODAY, "batches"])
def test_a_disarm_takes_a_power_pack_away_and_leaves_an_extra_arm(name):
    disarmer = fighter(blade("Disarm", S=1), W=10)
    defender = fighter(stick(), stick("Power Pack"), W=10, T=10, skills="Third Arm")
    unarmed_dice = 2 if name == TODAY else 3  # a reaction is worked out anew, and a batch keeps its dice
    miss = 1 - HALF * HALF
    expected = d6(1) * (1 - miss**unarmed_dice) + d6(5) * (1 - miss)
    assert fight(disarmer, defender, name).attacker_hurt == about(expected)


@pytest.mark.parametrize("name", ALL)
def test_without_a_charge_the_charger_gains_nothing(name):
    brute = fighter(blade("Paired"), A=2, skills="Berserker, Bull Charge, Jump Booster")
    plain = fighter(blade(), A=3 if name != "batches" else 2)
    options = {"charge_initiative": 0} if name == "initiative" else {}
    if name == "batches":
        plain = fighter(blade(), blade(), A=2)
    standing = melee.duel(brute, fighter(W=2), melee.ruleset(name, charging=False), 3)
    assert standing.edge == about(fight(plain, fighter(W=2), name, 3, **options).edge)


def test_without_a_charge_rain_of_blows_acts_at_once():
    odds = fight(fighter(skills="Rain of Blows", W=9), fighter(W=9), TODAY, 3, charging=False)
    story = melee.narrate(odds.attacker, odds.defender, odds.ruleset, 6)
    assert [line.who for line in story.lines if line.text == "is active"] == [0, 0, 1, 0, 0, 1]


def test_without_a_charge_master_crafted_still_has_its_first_exchange():
    odds = fight(fighter(blade("Master-crafted")), dummy(), TODAY, charging=False)
    assert hurt(odds) == about((1 - HALF * HALF) * HALF)


def test_a_charge_from_behind_needs_a_charge():
    with pytest.raises(melee.MeleeError, match="from_behind is a kind of charge"):
        fight(fighter(), fighter(), TODAY, charging=False, from_behind=True)


def test_empty_pistols_are_dropped_before_weapons_are_chosen():
    armed = fighter(pistol("Unstable"), blade(), blade("Blaze", "Axe"))
    assert dice(armed, empty_pistols=True) == ["Blade", "Blade", "Axe"]
    assert fight(armed, dummy(), TODAY, empty_pistols=True).not_modelled == ("Blaze",)
    assert fight(dummy(), fighter(pistol(S=8)), TODAY, empty_pistols=True).attacker_hurt == about(HALF * HALF)


@pytest.mark.parametrize("name", ROLLING)
def test_a_pistol_whip_is_one_plain_die_with_no_unarmed_penalty(name):
    gunner = fighter(pistol("Rapid Fire (1)", S=8, AP=-3, D=3, accuracy=2))
    options = {"pistol_accuracy": True} if name == "showdown" else {}
    whipped = fight(gunner, dummy(save=4), name, empty_pistols=True, pistol_whip=True, **options)
    assert whipped.ends == pytest.approx(fight(fighter(), dummy(save=4), name).ends)
    dropped = fight(gunner, dummy(save=4), name, empty_pistols=True)
    assert dropped.ends == pytest.approx(fight(unarmed(), dummy(save=4), name).ends)
    assert fight(gunner, dummy(), name, pistol_whip=True).ends == pytest.approx(fight(gunner, dummy(), name).ends)
