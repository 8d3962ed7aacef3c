"""Necromunda rules that show only together, or in the exact injury. A plain die wounds its like 1/4 of the time."""

import re

import pytest
from games.necromunda_rig import (
    HALF,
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

import melee
from melee import steps
from melee.engine import ATTACKER, DEFENDER
from melee.games.necromunda.damage import OUT_OF_ACTION, SERIOUS, Condition

WOUNDS = HALF * HALF


def lost(odds, side):
    """The Wounds that a fighter is expected to lose."""
    full = (odds.attacker, odds.defender)[side].W
    return sum(p * (full - pair[side].wounds) for pair, p in odds.ends.items())


def injuries(target, weapon):
    """How a reaction leaves the active fighter, which gets no coup de grâce."""
    return {a: p for (a, _), p in fight(target, fighter(weapon), "necromunda-2023").ends.items()}


def test_bare_hands_do_1_damage():
    odds = fight(unarmed(), dummy(W=2), "necromunda-2023")
    assert (lost(odds, DEFENDER), down(odds)) == (about(WOUNDS), 0)


def test_bare_hands_at_less_strength_still_do_1_damage():
    # S 2 wounds on 5+, and a 6 to hit is a critical.
    odds = fight(unarmed(), dummy(W=10), "showdown", unarmed="strength")
    assert lost(odds, DEFENDER) == about(d6(2) * d6(2) + d6(1))


def test_the_disarm_skill_adds_only_the_5_to_a_disarm_weapon():
    odds = fight(fighter(blade("Disarm"), WS=2, W=10, skills="Disarm"), dummy(W=10), "necromunda-2023")
    assert lost(odds, ATTACKER) == about(d6(2) * WOUNDS)


def test_in_an_opposed_roll_a_scrap_shield_does_nothing_and_a_parry_is_no_decision():
    assert hurt(lone_die(fighter(), fighter(skills="Scrap Shield"), "opposed")) == about(per_die("opposed"))
    assert fight(fighter(), fighter(blade("Parry")), "opposed").effort.decisions == 0


def test_backstab_adds_nothing_to_a_charge_from_the_front():
    assert hurt(fight(fighter(blade("Backstab"), skills="Backstab"), dummy(), "necromunda-2023")) == about(WOUNDS)


def test_a_field_takes_the_place_of_a_save_of_6():
    assert hurt(fight(fighter(), dummy(save=6, skills="Refractor Field"), "necromunda-2023")) == about(WOUNDS * d6(4))


def test_the_natural_6_of_a_power_weapon_does_not_disarm():
    assert fight(fighter(blade("Power")), dummy(W=10), "necromunda-2023").attacker_hurt == 0


def test_two_master_crafted_weapons_of_one_name_each_roll_a_miss_again():
    odds = fight(fighter(blade("Master-crafted"), blade("Master-crafted")), dummy(W=10), "necromunda-2023")
    assert lost(odds, DEFENDER) == about(2 * (1 - HALF * HALF) * HALF)


def test_a_house_trait_can_make_a_toxin_weapon_take_wounds():
    @steps.trait("Dry")
    def dry(blow, situation):
        return blow.replace(toxin=False)

    assert lost(fight(fighter(blade("Toxin, Dry")), dummy(W=10), "necromunda-2023"), DEFENDER) == about(WOUNDS)


def test_true_grit_keeps_the_milder_of_two_injury_dice():
    # Out of Action needs both 6s. No Flesh Wound shows in 4 × 4 of the 36 rolls.
    found = injuries(dummy(skills="True Grit"), blade())
    assert found[OUT_OF_ACTION] == about(WOUNDS * d6(1) ** 2)
    assert found[Condition(0, 0, SERIOUS)] == about(WOUNDS * (d6(4) ** 2 - d6(1) ** 2))


@pytest.mark.parametrize(("toughness", "faces"), [(3, 4), (7, 1)])
def test_pulverise_leaves_no_flesh_wound_behind_and_always_works_on_a_6(toughness, faces):
    found = injuries(dummy(T=toughness), blade("Pulverise", S=toughness))
    assert found[Condition(0, 0, SERIOUS)] == about(WOUNDS * (d6(3) + d6(2) * d6(faces)))


def test_crushing_blow_adds_just_1_strength():
    assert hurt(fight(fighter(skills="Crushing Blow"), dummy(T=4), "necromunda-2023")) == about(WOUNDS)


def test_the_crushing_blow_comes_before_a_pistol():
    # It is the whole first batch: S 4 wounds on 3+, and D 2 is two Injury dice.
    odds = fight(fighter(pistol(), blade(), skills="Crushing Blow"), dummy(), "batches")
    assert odds.no_reply == about(HALF * d6(4) * (1 - d6(2) ** 2))


def test_a_disarmed_fighter_keeps_its_crushing_blow_in_batches():
    # Only once a 6 disarms it can it hit: one die at S 4 and D 2, and one plain.
    odds = fight(fighter(blade("Disarm"), W=10), dummy(W=10, A=2, skills="Crushing Blow"), "batches")
    assert lost(odds, ATTACKER) == about(d6(1) * (HALF * d6(4) * 2 + WOUNDS))


@pytest.mark.parametrize("disarmer", [fighter(blade("Disarm"), W=2), fighter(W=2, skills="Disarm")])
def test_a_fighter_disarmed_of_its_toxin_takes_wounds_with_its_hands(disarmer):
    odds = fight(disarmer, fighter(stick("Toxin"), W=10), "necromunda-2023")
    assert lost(odds, ATTACKER) == about(d6(1) * WOUNDS)


def test_master_crafted_rolls_its_own_miss_again_whatever_the_other_weapon_did():
    odds = fight(fighter(blade("Master-crafted"), blade(name="Axe")), dummy(W=10), "necromunda-2023")
    assert lost(odds, DEFENDER) == about((1 - HALF * HALF + HALF) * HALF)


def test_an_improbable_hit_leaves_the_other_weapons_hits_alone():
    # The blade hits on 4 or 5, or wounds with a 6. The whip needs a 6, then a 4+, then a wound roll.
    armed = fighter(blade(), blade(name="Whip", accuracy=-3))
    odds = fight(armed, dummy(W=10), "showdown", improbable=True, play="strike")
    assert lost(odds, DEFENDER) == about(d6(2) * HALF + d6(1) + d6(1) * WOUNDS)


@pytest.mark.parametrize("score", [None, sum])
@pytest.mark.parametrize(("fewer", "damage"), [(1, 1), (2, 0), (3, 0)])
def test_a_pool_too_small_for_its_pistols_keeps_the_first(fewer, damage, score):
    @steps.house_rule("short-handed")
    def short_handed(bout):
        return steps.roll(steps.pool(bout, ATTACKER, -fewer), score).then(steps.land)

    odds = fight(fighter(pistol(), pistol(name="Hand cannon", D=3)), dummy(W=10), "short-handed")
    assert lost(odds, DEFENDER) == about(WOUNDS * damage)


def test_a_house_trait_can_tell_a_natural_6():
    @steps.trait("Keen")
    def keen(blow, situation):
        return blow.replace(D=4 if situation.six else 2)

    odds = fight(fighter(blade("Keen")), dummy(W=10), "necromunda-2023")
    assert lost(odds, DEFENDER) == about((d6(2) * 2 + d6(1) * 4) * HALF)


def test_a_house_trait_can_injure_a_fighter_with_wounds_left_and_share_its_name_with_a_skill():
    @steps.trait("Venom")
    def venom(blow, situation):
        return blow.replace(toxin=True)

    @steps.skill("Venom")
    def venomous(fighter, situation):
        return fighter

    # Toxin needs 3+, and then one Injury die.
    odds = fight(fighter(blade("Venom")), dummy(W=3), "necromunda-2023")
    assert (down(odds), odds.not_modelled) == (about(HALF * d6(4) * d6(4)), ())


@pytest.mark.parametrize(("name", "most"), [("showdown", 2), ("kill-team-port", 0)])
def test_a_policy_sees_the_strikes_that_are_set_aside(name, most):
    seen = set()

    def watch(position):
        seen.add(len(position.enemy_strikes))
        return "strike"

    fight(fighter(A=3), fighter(A=3), name, attacker_play=watch, defender_play="strike")
    assert max(seen) == most


@pytest.mark.parametrize(("name", "traits"), [("Blade", "Toxin"), ("Blade", "Web"), ("Lasgun", "")])
def test_a_weapon_needs_no_damage_if_it_hurts_in_another_way_or_only_shoots(name, traits):
    assert fighter(blade(traits, name, D=0)).weapons[0].D == 0


@pytest.mark.parametrize(("name", "traits"), [("Blade", "Parry"), ("Lasgun", "Melee")])
def test_any_other_weapon_with_no_damage_is_refused(name, traits):
    with pytest.raises(melee.MeleeError, match="could never hurt"):
        fighter(blade(traits, name, D=0))


@pytest.mark.parametrize(("from_behind", "opening"), [(False, "charges"), (True, "charges from behind")])
def test_the_story_says_how_each_exchange_begins(from_behind, opening):
    lines = melee.narrate(dummy(), dummy(), melee.ruleset("batches", from_behind=from_behind), 2).lines
    firsts = [next(line for line in lines if line.exchange == number) for number in (1, 2)]
    assert [(line.who, line.text) for line in firsts] == [(ATTACKER, opening), (DEFENDER, "is active")]


def test_the_story_says_what_each_weapons_dice_need():
    story = melee.narrate(fighter(blade(accuracy=3), blade(name="Axe", accuracy=-1)), dummy(), "necromunda-2023")
    assert "To hit (2 at 2+, then 1 at 5+)" in repr(story)


def test_the_story_of_an_opposed_roll_gives_the_charge_to_the_charger_alone():
    story = repr(melee.narrate(fighter(WS=3), fighter(WS=5), "opposed"))
    assert re.findall(r"adds (\d+) to its highest die", story) == [str(7 - 3 + 1), str(7 - 5)]
