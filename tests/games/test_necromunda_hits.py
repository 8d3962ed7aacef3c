"""What one hit does, worked by hand, in all six rulesets."""

import pytest
from games.necromunda_rig import (
    ALL,
    HALF,
    ROLLING,
    STEPPING,
    about,
    blade,
    d6,
    down,
    dummy,
    fight,
    fighter,
    hurt,
    lone_die,
    per_die,
    pistol,
    stick,
    unarmed,
)

PLAIN = fighter()
TOXIN = fighter(blade("Toxin", S="-", D="-"))
WEB = fighter(blade("Web", D="-"))
FELLS = d6(4)  # an Injury die shows Serious Injury or Out of Action

# The attacker, the defender, and the chance to wound.
WOUND_ROLLS = {
    "twice the Toughness": (fighter(S=6), dummy(), d6(5)),
    "above the Toughness": (fighter(S=5), dummy(), d6(4)),
    "equal": (PLAIN, dummy(), d6(3)),
    "below the Toughness": (PLAIN, dummy(T=5), d6(2)),
    "half the Toughness": (PLAIN, dummy(T=6), d6(1)),
    "a weapon's added Strength": (fighter(blade(S="S+3")), dummy(), d6(5)),
    "a weapon's own Strength": (fighter(blade(S=2), S=6), dummy(), d6(2)),
    "Bull Charge is +1, once": (fighter(skills="Bull Charge"), dummy(T=4), d6(3)),
    "Bull Charge, not for a Sidearm": (fighter(pistol(), skills="Bull Charge"), dummy(), d6(3)),
    "Backstab, not from the front": (fighter(blade("Backstab"), skills="Backstab"), dummy(), d6(3)),
    "Iron Jaw is +2": (fighter(S=5), dummy(skills="Iron Jaw"), d6(3)),
    "Iron Jaw, not against AP": (fighter(blade(AP=-1)), dummy(skills="Iron Jaw"), d6(3)),
    "Iron Jaw, not against Toxin": (TOXIN, dummy(skills="Iron Jaw"), d6(4)),
    "Toxin needs the Toughness": (TOXIN, dummy(T=5), d6(2)),
    "Toxin always passes on a 6": (TOXIN, dummy(T=8), d6(1)),
    "Toxin passes on a 1 against T 1": (TOXIN, dummy(T=1), 1),
    "Poison Blood": (TOXIN.replace(skills="Poison Blood"), dummy(), d6(4) + d6(1) * d6(4)),
    "Poison Blood needs Toxin": (fighter(skills="Poison Blood"), dummy(), d6(3)),
    "Crushing Blow, not for a Sidearm": (fighter(pistol(), skills="Crushing Blow"), dummy(), d6(3)),
}


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("case", WOUND_ROLLS)
def test_wound_roll(case, name):
    attacker, defender, wounds = WOUND_ROLLS[case]
    assert hurt(lone_die(attacker, defender, name)) == about(per_die(name, wounds))


# The weapon, the defender, and the chance that a wound gets through.
SAVES = {
    "armour": (blade(), dummy(save=5), d6(4)),
    "AP": (blade(AP=-1), dummy(save=5), d6(5)),
    "a 7+ save is not rolled as 6+": (blade(AP=-1), dummy(save=6), 1),
    "AP +1 gives a save to no armour": (blade(AP=1), dummy(), d6(5)),
    "a natural 1 fails": (blade(AP=1), dummy(save=2), d6(1)),
    "Dodge, then the save": (blade(), dummy(save=4, skills="Dodge"), d6(5) * d6(3)),
    "Phase": (blade("Phase"), dummy(save=2), 1),
    "Phase can be dodged": (blade("Phase"), dummy(skills="Dodge"), d6(5)),
    "Assault Shield": (blade(), dummy("Assault Shield", save=5), d6(2)),
    "Energy Shield, with no armour": (blade(), dummy("Energy Shield"), d6(4)),
    "a shield gives 2+ at best, before AP": (blade(AP=-2), dummy("Assault Shield", save=3), d6(3)),
    "Conversion Field ignores AP": (blade(AP=-3), dummy(save=4, skills="Conversion Field"), d6(4)),
    "Refractor Field": (blade(), dummy(skills="Refractor Field"), d6(4)),
    "armour that beats the field": (blade(), dummy(save=3, skills="Refractor Field"), d6(2)),
    "two fields are one": (blade(), dummy(skills="Refractor Field, Conversion Field"), d6(4)),
    "no field against Phase": (blade("Phase"), dummy(skills="Conversion Field"), 1),
    "Armourweave": (blade(), dummy(skills="Armourweave"), d6(4)),
    "Armourweave is not added to itself": (blade(), dummy(save=5, skills="Armourweave"), d6(4)),
    "Armourweave is 6+ at worst": (blade(AP=-4), dummy(skills="Armourweave"), d6(5)),
    "armour is not added to the save": (blade(), dummy(save=4, skills="Mesh armour, Armoured undersuit"), d6(3)),
    "Web allows no save": (WEB.weapons[0], dummy(save=2, skills="Conversion Field"), 1),
    "Web can be dodged": (WEB.weapons[0], dummy(skills="Dodge"), d6(5)),
}


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("case", SAVES)
def test_save(case, name):
    weapon, defender, through = SAVES[case]
    assert hurt(lone_die(fighter(weapon), defender, name)) == about(per_die(name, HALF * through, through))


# The weapon, the defender, and the chance that an unsaved wound puts it down.
INJURIES = {
    "the last Wound is one die": (blade(), dummy(), FELLS),
    "no die with a Wound left": (blade(), dummy(W=2), 0),
    "D 2 on 2 Wounds is one die": (blade(D=2), dummy(W=2), FELLS),
    "D 3 on 2 Wounds is two dice, not three": (blade(D=3), dummy(W=2), 1 - d6(2) ** 2),
    "three Flesh Wounds use up T 3": (blade(D=3), dummy(), 1),
    "Iron Man is still out at T Flesh Wounds": (blade(D=3), dummy(skills="Iron Man"), 1),
    "Sever": (blade("Sever"), dummy(skills="True Grit"), 1),
    "Sever needs an Injury die": (blade("Sever"), dummy(W=2), 0),
    "True Grit keeps the milder of two": (blade(), dummy(skills="True Grit"), FELLS**2),
    "True Grit rolls one die fewer": (blade(D=2), dummy(skills="True Grit"), FELLS),
    "Bio-booster": (blade(), dummy(skills="Bio-booster"), FELLS**2),
    "Bio-booster adds nothing to True Grit": (blade(D=3), dummy(skills="Bio-booster, True Grit"), 1 - d6(2) ** 2),
    "Pulverise": (blade("Pulverise"), dummy(), FELLS + d6(2) * d6(4)),
    "Pulverise passes on a 6": (blade("Pulverise", S=8), dummy(T=8), FELLS + d6(2) * d6(1)),
    "Pulverise rolls once": (blade("Pulverise", D=2), dummy(), 1 - d6(2) ** 2 * d6(2)),
    "Pulverise on the kept die": (blade("Pulverise"), dummy(skills="True Grit"), 1 - (1 - FELLS**2) * d6(2)),
    "Toxin is one die, whatever the Wounds": (blade("Toxin", D=3), dummy(T=4, W=3), FELLS),
    "Web fells with Wounds left": (WEB.weapons[0], dummy(W=3, skills="True Grit"), 1),
}


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("case", INJURIES)
def test_injury(case, name):
    weapon, defender, felled = INJURIES[case]
    assert down(lone_die(fighter(weapon), defender, name)) == about(per_die(name, HALF * felled, felled))


def bursts(first, later):
    """The chance that any of Rapid Fire's 1, 2 or 3 hits gets through."""
    return 1 - (1 - first) * (d6(3) + d6(2) * (1 - later) + d6(1) * (1 - later) ** 2)


# The attacker, the defender, the result, and its chance from a hit that rolls to wound and from one that doesn't.
OTHERS = {
    "Shred": (fighter(blade("Shred", AP=-1)), dummy(save=4), hurt, d6(2) * d6(4) + d6(1) * d6(5), d6(4)),
    "Rending": (fighter(blade("Rending")), dummy(W=2), down, d6(1) * FELLS, 0),
    "Toxin triggers no Shred": (fighter(blade("Toxin, Shred", AP=-1)), dummy(save=4), hurt, d6(4) * d6(4), d6(4)),
    "Toxin triggers no Rending": (fighter(blade("Toxin, Rending")), dummy(), down, d6(4) * FELLS, FELLS),
    "Crushing Blow": (fighter(skills="Crushing Blow"), dummy(W=2), down, d6(4) * FELLS, FELLS),
    "Rapid Fire (1)": (
        fighter(pistol("Rapid Fire (1)")),
        dummy(save=4),
        hurt,
        bursts(HALF * HALF, HALF * HALF),
        bursts(HALF, HALF * HALF),
    ),
}


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("case", OTHERS)
def test_rules_that_a_critical_changes(case, name):
    attacker, defender, result, rolled, unrolled = OTHERS[case]
    assert result(lone_die(attacker, defender, name)) == about(per_die(name, rolled, unrolled))


@pytest.mark.parametrize("name", ROLLING)
def test_shock_wounds_on_a_natural_6_with_no_roll_and_so_no_rending(name):
    attacker = fighter(blade("Shock, Rending"))
    assert hurt(fight(attacker, dummy(T=6), name)) == about(d6(2) * d6(1) + d6(1))
    assert down(fight(attacker, dummy(W=2), name)) == about(d6(2) * d6(1) * FELLS)


@pytest.mark.parametrize("name", ROLLING)
def test_power_on_a_natural_6_ignores_armour_but_not_a_field_and_adds_1_damage(name):
    attacker, six_wounds = fighter(blade("Power")), d6(1) * (1 if name == "showdown" else HALF)
    assert hurt(fight(attacker, dummy(save=2), name)) == about(d6(2) * HALF * d6(1) + six_wounds)
    assert down(fight(attacker, dummy(W=2, skills="Armourweave"), name)) == about(six_wounds * FELLS)
    assert down(fight(attacker, dummy(W=2, skills="Refractor Field"), name)) == about(six_wounds * d6(4) * FELLS)


@pytest.mark.parametrize("name", ROLLING)
def test_only_the_first_hit_of_rapid_fire_is_a_natural_6(name):
    odds = fight(fighter(pistol("Rapid Fire (1), Shock")), dummy(save=4), name)
    assert hurt(odds) == about(d6(2) * bursts(HALF * HALF, HALF * HALF) + d6(1) * bursts(HALF, HALF * HALF))


@pytest.mark.parametrize("name", ALL)
def test_fists_of_steel(name):
    odds = lone_die(unarmed(skills="Fists of Steel"), dummy(T=5, W=2), name)  # S 5, and D 2 is one Injury die
    wounds = d6(1) * HALF + d6(1) if name == "showdown" else per_die(name)  # showdown's unarmed dice need 5+
    assert down(odds) == about(wounds * FELLS)
    assert down(lone_die(fighter(skills="Fists of Steel"), dummy(W=2), name)) == 0


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize(
    ("weapon", "skills", "wounds"),
    [  # S 3 against T 4
        (blade(), "", d6(2)),
        (blade("Backstab"), "", d6(3)),
        (blade(), "Backstab", d6(3)),
        (blade("Backstab"), "Backstab", d6(4)),
        (pistol(), "Backstab", d6(2)),
    ],
)
def test_backstab_from_behind(weapon, skills, wounds, name):
    odds = lone_die(fighter(weapon, skills=skills), dummy(T=4), name, from_behind=True)
    assert hurt(odds) == about(per_die(name, wounds, wounds))  # with no duel, there are no criticals


@pytest.mark.parametrize("name", ALL)
def test_a_shield_gives_nothing_from_behind_and_the_save_stays(name):
    odds = lone_die(PLAIN, dummy("Assault Shield", save=5, skills="Furnace plates"), name, from_behind=True)
    assert hurt(odds) == about(per_die(name, HALF * d6(4), HALF * d6(4)))


def test_a_shield_counts_once_and_only_in_hand():
    def through(*weapons):
        return hurt(fight(PLAIN, fighter(*weapons), "necromunda-2023")) * 4

    assert through(stick("Assault Shield"), stick("Energy Shield")) == about(d6(4))
    assert through(stick(), stick(), stick("Assault Shield")) == about(1)
    assert through(stick("Unwieldy"), stick("Assault Shield")) == about(1)


@pytest.mark.parametrize("name", [*STEPPING, "kill-team-port"])
@pytest.mark.parametrize(
    ("skills", "first_fells", "second_wounds", "second_fells"),
    [
        ("", FELLS, d6(4), FELLS),
        ("Iron Man", FELLS, d6(3), FELLS),
        ("True Grit", FELLS**2, d6(4), FELLS**2),
        ("Bio-booster", FELLS**2, d6(4), FELLS),
    ],
)
def test_a_hit_after_a_flesh_wound(skills, first_fells, second_wounds, second_fells, name):
    wounds = HALF * HALF
    after_flesh_wound = wounds * (1 - first_fells) * HALF * second_wounds * second_fells
    expected = wounds * first_fells + (1 - wounds) * wounds * first_fells + after_flesh_wound
    assert down(fight(fighter(A=2), dummy(skills=skills), name)) == about(expected)


def ends(odds, side):
    return odds.end_conditions.groupby(side)["chance"].sum().to_dict()


def test_a_second_serious_injury_is_a_flesh_wound():
    wounds = HALF * HALF
    serious_first = wounds * d6(3) * wounds * d6(5)
    flesh_first = wounds * d6(2) * HALF * d6(4) * d6(3)
    found = ends(fight(dummy(), fighter(A=2), "necromunda-2023"), "attacker")
    assert found["Seriously Injured, 1 Flesh Wound"] == about(serious_first + flesh_first)


@pytest.mark.parametrize("name", ALL)
def test_damage_stops_at_the_last_wound_and_the_active_fighter_finishes_the_fallen(name):
    wounds = per_die(name)
    assert ends(lone_die(fighter(blade(D=3)), dummy(W=2), name), "defender") == {
        "standing, 2 Wounds left": about(1 - wounds),
        "standing, 0 Wounds left, 2 Flesh Wounds": about(wounds * d6(2) ** 2),
        "Out of Action": about(wounds * (1 - d6(2) ** 2)),
    }


def test_toxin_and_web_take_no_wounds_and_the_passive_fighter_finishes_nobody():
    wounds = HALF * d6(4)
    assert ends(fight(dummy(W=2), TOXIN, "necromunda-2023"), "attacker") == {
        "standing, 2 Wounds left": about(1 - wounds),
        "standing, 2 Wounds left, 1 Flesh Wound": about(wounds * d6(2)),
        "Seriously Injured": about(wounds * d6(3)),
        "Out of Action": about(wounds * d6(1)),
    }
    assert ends(fight(dummy(W=2), WEB.replace(A=2), "necromunda-2023"), "attacker") == {
        "standing, 2 Wounds left": about((1 - HALF * HALF) ** 2),
        "Seriously Injured": about(1 - (1 - HALF * HALF) ** 2),
    }
