"""Necromunda 2026, worked by hand.

A plain die hits on 4+, wounds on 4+ and is saved on a 6, so it takes a Wound with chance `DIE`. One Injury die then
puts the target down 2 times in 3.
"""

import pytest
from support import FIELDS, figures

import melee

GAME = "necromunda-2026"
ROSTER = melee.load_fighters(GAME)
PLAIN = ROSTER["Orlock Gunner"]  # WS 4+, S 3, T 3, W 1, I 3, A 1, save 6+ and a knife
DIE = 1 / 2 * 1 / 2 * 5 / 6
DOWN = DIE * 2 / 3
HARDY = PLAIN.replace(W=10)
"""An attacker that outlasts these fights, so that the defender's fate depends on its dice alone."""


def odds(attacker=PLAIN, defender=PLAIN, exchanges=1, charge_bonus=0, **options):
    return melee.duel(attacker, defender, melee.ruleset(GAME, charge_bonus=charge_bonus, **options), exchanges)


def knife(traits=""):
    return PLAIN.replace(traits=traits).weapons[0]


def exactly(value):
    return pytest.approx(value, abs=1e-12)


def any_of(dice, each=DIE):
    return 1 - (1 - each) ** dice


def test_the_charger_strikes_first_and_a_survivor_has_one_attack_back():
    found = melee.duel(PLAIN, PLAIN.replace(A=5, skills="Berserker, Combat Chems, Two-weapon Fighter"), GAME)
    assert found.attacker_wins == found.no_reply == exactly(any_of(2, DOWN))
    assert found.defender_wins == exactly((1 - DOWN) ** 2 * DOWN)


def test_with_equal_initiative_both_attack_even_if_they_go_down():
    found = odds(charge_initiative=0)
    assert (found.both_down, found.attacker_wins, found.no_reply) == exactly((DOWN**2, DOWN * (1 - DOWN), 0))


def test_a_faster_defender_strikes_first():
    found = odds(defender=PLAIN.replace(I=6))
    assert (found.defender_wins, found.attacker_wins, found.no_reply) == exactly((DOWN, (1 - DOWN) * DOWN, 0))


@pytest.mark.parametrize(
    ("attacker", "defender", "charge_initiative", "strikes_first"),
    [
        ({"I": 9, "traits": "Unwieldy"}, {}, 2, False),  # 1 + 2 against 3
        ({"I": 9, "traits": "Unwieldy"}, {}, 3, True),
        ({"weapons": [knife(), knife("Unwieldy")]}, {}, 2, False),
        ({}, {"I": 9, "traits": "Unwieldy"}, 0, True),
        ({}, {"I": 9, "weapons": [knife(), knife("Unwieldy")]}, 2, False),  # it is not in use
    ],
)
def test_unwieldy(attacker, defender, charge_initiative, strikes_first):
    found = odds(PLAIN.replace(**attacker), PLAIN.replace(**defender), charge_initiative=charge_initiative)
    assert found.no_reply == exactly(DOWN * strikes_first)


@pytest.mark.parametrize(
    ("attacker", "charge_bonus", "dice"),
    [
        ({"weapons": ""}, 0, 1),
        ({"A": 3}, 2, 5),
        ({"skills": "Berserker"}, 0, 2),
        ({"traits": "Paired 2"}, 1, 4),
        ({"weapons": [knife(), knife()]}, 1, 3),
        ({"weapons": [knife(), knife()], "skills": "Two-weapon Fighter"}, 0, 3),
        ({"skills": "Two-weapon Fighter"}, 0, 1),
        ({"weapons": [knife("Heavy"), knife()]}, 0, 1),
        ({"weapons": [knife(), knife("Heavy")]}, 0, 1),
        ({"weapons": [knife("Paired 1"), knife()]}, 0, 2),
        ({"weapons": [knife(), knife("Paired 3")]}, 0, 1),
        ({"A": 4, "traits": "Light", "skills": "Berserker"}, 1, 1),
        ({"weapons": "Fighting knife, Stub gun", "skills": "Two-weapon Fighter"}, 0, 2),
    ],
)
def test_the_active_fighters_dice(attacker, charge_bonus, dice):
    assert odds(PLAIN.replace(**attacker), charge_bonus=charge_bonus).defender_hurt == exactly(any_of(dice))


def test_combat_chems():
    # A 3 becomes 1, 4, 5, 5, 6 or 6, and the charge adds one die to each.
    found = odds(PLAIN.replace(A=3, skills="Combat Chems"), charge_bonus=1)
    assert found.defender_hurt == exactly(sum(any_of(dice) for dice in (2, 5, 6, 6, 7, 7)) / 6)


def test_later_exchanges_alternate_and_have_no_charge():
    # The attacker rolls 4 dice, then 1 as the defender activates, then 3. Only the first 4 have Furious Charge.
    attacker = HARDY.replace(A=2, skills="Berserker, Furious Charge")
    furious = 1 / 2 * 4 / 6 * 5 / 6
    for exchanges, later in ((1, 0), (2, 1), (3, 4)):
        found = odds(attacker, exchanges=exchanges, charge_bonus=1)
        assert found.defender_hurt == exactly(1 - (1 - furious) ** 4 * (1 - DIE) ** later)


@pytest.mark.parametrize(
    ("strength", "toughness", "faces"), [(6, 3, 5), (5, 3, 4), (3, 3, 3), (3, 5, 2), (3, 6, 1), (1, 10, 1)]
)
def test_the_wound_roll(strength, toughness, faces):
    found = odds(PLAIN.replace(S=strength, WS=3), PLAIN.replace(T=toughness))
    assert found.defender_hurt == exactly(4 / 6 * faces / 6 * 5 / 6)


@pytest.mark.parametrize(
    ("attacker", "defender", "hurt"),
    [
        ({"skills": "Furious Charge"}, {}, 1 / 2 * 4 / 6 * 5 / 6),
        ({"skills": "Furious Charge", "weapons": "Stub gun"}, {}, DIE),  # a fixed S
        ({}, {"skills": "Iron Jaw"}, 1 / 2 * 2 / 6 * 5 / 6),
        ({"AP": -1}, {"skills": "Iron Jaw"}, 1 / 2 * 1 / 2),  # and a 7+ save is no save
        ({"traits": "Rending 6+"}, {"skills": "Iron Jaw"}, 1 / 2 * (1 / 6 * 5 / 6 + 1 / 6)),
        ({"traits": "Toxin 3+"}, {"T": 10, "skills": "Iron Jaw"}, 1 / 2 * 4 / 6 * 5 / 6),
        ({"traits": "Toxin 3+", "skills": "Poison Blood"}, {}, 1 / 2 * (4 / 6 + 1 / 6 * 4 / 6) * 5 / 6),
        ({"skills": "Poison Blood"}, {}, DIE),
        ({"traits": "Shock 5+"}, {}, (1 / 6 * 1 / 2 + 2 / 6) * 5 / 6),
        ({"traits": "Shock 2+"}, {}, 1 / 2 * 5 / 6),  # a miss is still a miss
        ({"traits": "Shock 6+, Breaching 6+"}, {"save": 3}, 1 / 6 + 2 / 6 * (2 / 6 * 2 / 6 + 1 / 6)),
        ({"traits": "Rending 5+"}, {"save": 4}, 1 / 2 * (1 / 6 * 3 / 6 + 2 / 6 * 4 / 6)),
        ({"traits": "Breaching 2+"}, {"save": 3}, 1 / 2 * 1 / 2),  # only a die that wounds
        ({}, {"skills": "Dodge"}, DIE * 5 / 6),
        ({}, {"traits": "Parry"}, 1 / 4 * 4 / 6),
        ({}, {"weapons": [knife(), knife("Parry")]}, DIE),  # it is not in use
        ({}, {"traits": "Parry", "skills": "Mesh armour"}, 1 / 4 * 3 / 6),
        ({"AP": -1}, {"save": 4, "traits": "Parry", "skills": "Mesh armour"}, 1 / 4 * 3 / 6),  # 3+ at best, then AP
        ({"AP": 2}, {"save": 3}, 1 / 4 * 2 / 6),  # a 1 or 2 always fails
    ],
)
def test_one_die(attacker, defender, hurt):
    assert odds(PLAIN.replace(**attacker), PLAIN.replace(**defender)).defender_hurt == exactly(hurt)


def test_the_active_fighter_parries_with_either_weapon_but_only_once():
    for weapons in ([knife(), knife("Parry")], [knife("Parry"), knife("Parry")]):
        found = odds(PLAIN.replace(weapons=weapons), PLAIN.replace(I=9))
        assert found.attacker_hurt == exactly(1 / 4 * 4 / 6)


@pytest.mark.parametrize(
    ("attacker", "wounds", "down"),
    [
        ({}, 2, 0),
        ({"L": 2}, 1, DIE * 8 / 9),
        ({"traits": "Shred 6+"}, 1, 1 / 2 * 5 / 6 * (2 / 6 * 2 / 3 + 1 / 6 * 8 / 9)),
        ({"traits": "Damage 2"}, 2, DOWN),
        ({"traits": "Damage 3"}, 1, DOWN),  # damage past the last Wound adds no Injury dice
        ({"traits": "Damage 2"}, 3, 0),
    ],
)
def test_damage_and_lethality(attacker, wounds, down):
    assert odds(PLAIN.replace(**attacker), PLAIN.replace(W=wounds)).attacker_wins == exactly(down)


def test_the_worst_injury_stands_and_a_condition_never_improves():
    table = odds(PLAIN.replace(A=2, L=2)).end_conditions
    out = table[table["defender"] == "Out of Action"]["chance"].sum()
    assert out == exactly(any_of(2, DIE * 11 / 36))


@pytest.mark.parametrize(("skill", "first"), [("Dodge", DIE * 5 / 6), ("Iron Jaw", 1 / 2 * 2 / 6 * 5 / 6)])
def test_a_target_loses_its_skills_with_its_last_wound(skill, first):
    found = odds(PLAIN.replace(A=2), PLAIN.replace(skills=skill))
    assert found.attacker_wins == exactly(first * (2 / 3 + 1 / 3 * DOWN) + (1 - first) * first * 2 / 3)


@pytest.mark.parametrize(
    ("defender", "whole", "injured"),
    [
        ({"skills": "Berserker"}, any_of(2), any_of(1)),
        ({"skills": "Two-weapon Fighter", "weapons": [knife(), knife()]}, any_of(3), any_of(2)),
        ({"skills": "Combat Chems"}, *[sum(any_of(dice) for dice in (1, 2, 3, 3, 4, 4)) / 6] * 2),
    ],
)
def test_an_injured_fighter_attacks_without_skills_but_keeps_its_gear(defender, whole, injured):
    # The defender is faster, so in each exchange it attacks before it can be put down.
    found = odds(HARDY, PLAIN.replace(I=9, **defender), 2)
    second = (1 - DIE) * whole + DIE / 3 * injured
    assert found.attacker_hurt == exactly(DIE + (1 - DIE) * second)


def test_dice_are_fixed_before_any_attack():
    # The defender's die comes first, and may leave the charger Injured. It still rolls both dice.
    found = odds(PLAIN.replace(skills="Berserker"), PLAIN.replace(I=9))
    assert found.defender_hurt == exactly((1 - DOWN) * any_of(2))


def test_what_is_not_modelled_is_named():
    attacker = PLAIN.replace(traits="Melee, Backstab, Rapid Fire (1), Ammo 4+, Knockback 5+, shred(5+)")
    found = odds(attacker, PLAIN.replace(skills="Hit & Run, mesh armor, Sprint"))
    assert found.not_modelled == ("Hit & Run", "Knockback 5+")


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"traits": "Shred"}, "needs a number from 2 to 6"),
        ({"weapons": "Stiletto knife", "traits": ""}, "has no S"),
        ({"save": "-"}, "2\\+ to 6\\+"),
        ({"L": 0}, "1 to 10"),
    ],
)
def test_bad_stats_are_refused(changes, advice):
    with pytest.raises(melee.MeleeError, match=advice):
        PLAIN.replace(**changes)


def test_roles_are_inferred_as_the_roster_gives_them():
    assert [each.inferred_role() for each in ROSTER.values()] == [each.role for each in ROSTER.values()]


def test_the_rosters_fights_end_with_someone_down_and_nothing_left_out():
    fighters = list(ROSTER.values())
    for attacker, defender in zip(fighters, fighters[7:] + fighters[:7], strict=True):
        found = melee.duel(attacker, defender, GAME, "finish")
        assert found.attacker_wins + found.defender_wins + found.both_down == pytest.approx(1, abs=1e-9)
        assert found.not_modelled == ()


@pytest.mark.parametrize("exchanges", [1, "finish"])
def test_a_cell_of_a_sweep_is_the_lone_duel(exchanges):
    a, b = ROSTER["Goliath Stimmer"], ROSTER["Escher Gang Queen"]
    vary = {"both.A": [1, 4], "attacker.WS": [2, 5], "defender.WS": [3, 6], "charge_bonus": [0, 2]}
    for cell in melee.sweep(a, b, GAME, exchanges, vary).to_dict("records"):
        attacker = a.replace(A=cell["both.A"], WS=cell["attacker.WS"])
        lone = odds(attacker, b.replace(A=cell["both.A"], WS=cell["defender.WS"]), exchanges, cell["charge_bonus"])
        assert {field: cell[field] for field in FIELDS} == exactly(figures(lone))


def test_rolled_dice_agree_with_the_exact_odds():
    a, b = ROSTER["Goliath Stimmer"].replace(I=3), ROSTER["Escher Death-Maiden"]
    exact, rolled = (
        melee.duel(a, b, GAME, "finish"),
        melee.simulate(a, b, GAME, exchanges="finish", trials=2000, seed=1),
    )
    assert figures(rolled) == pytest.approx(figures(exact), abs=0.06)
    assert rolled.effort == pytest.approx(exact.effort, rel=0.06)


def test_the_story_gives_the_order_and_the_dice():
    story = repr(melee.narrate(ROSTER["Escher Death-Maiden"], ROSTER["Goliath Stimmer"], GAME, seed=3))
    assert "Escher Death-Maiden strikes first: Initiative 7 against 4" in story
    assert "attacks with 4 dice: Stiletto sword" in story
    assert "attacks with 2 dice: Venom claw" in story


# The rest of the armoury. A pistol of S 3 with no AP is a plain die too.

PISTOL = PLAIN.replace(weapons="Laspistol")
STRONG = 1 / 2 * 4 / 6 * 5 / 6
"""A plain die with S 4 or 5."""
BLAZE = 1 / 2 * (1 / 6 * 5 / 6 + 2 / 6 * (1 - 1 / 6 * (1 - 5 / 12)))
"""A wound die of 4 is plain. One of 5 or 6 wounds, and brings another hit."""


@pytest.mark.parametrize(
    ("attacker", "defender", "hurt"),
    [
        ({"traits": "Template"}, {}, 1 / 2 * 5 / 6),
        ({"traits": "Blaze 5+"}, {}, BLAZE),
        ({"skills": "Pyromantic mantle"}, {}, BLAZE),
        ({"traits": "Blaze 5+"}, {"T": 6}, 1 / 2 * (1 / 6 * 5 / 36 + 1 / 6 * (1 - 1 / 6 * 31 / 36))),  # a 5 burns too
        ({"traits": "Blaze 5+"}, {"skills": "Hazard suit"}, DIE),
        ({"weapons": "Web pistol"}, {}, 0),
        ({"traits": "Backstab", "skills": "Backstab"}, {}, DIE),  # nobody else is there
        ({"skills": "Bull Charge"}, {}, STRONG),
        ({"skills": "Bull Charge", "weapons": "Stub gun"}, {}, DIE),
        ({"skills": "Heavy Blows", "traits": "Heavy"}, {}, STRONG),
        ({"skills": "Heavy Blows"}, {}, DIE),
        ({"traits": "Lance"}, {}, DIE),
        ({"traits": "Lance", "skills": "Ridge Walker", "weapons": [knife(), knife()]}, {}, STRONG),  # no Secondary
        ({"skills": "Jump booster"}, {}, 4 / 6 * 4 / 6 * 5 / 6),
        ({"skills": "Jump booster", "traits": "Shock 6+"}, {}, (2 / 6 * 4 / 6 + 2 / 6) * 5 / 6),
        ({"skills": "Jump booster", "WS": 2}, {}, 5 / 6 * 4 / 6 * 5 / 6),
        ({"skills": "Stimm-slug stash"}, {"T": 5}, DIE),
        ({}, {"skills": "Stimm-slug stash"}, DIE),  # it has yet to activate
        ({"skills": "Servo-harness (full)"}, {"T": 4, "skills": "Servo-harness (full)"}, DIE),
        ({"weapons": "Laspistol", "skills": "Las Experts"}, {}, 1 / 4),
        ({"weapons": "Stub gun", "skills": "Las Experts"}, {}, DIE),
        ({"weapons": "Laspistol", "skills": "Hotshot las pack"}, {}, STRONG),
        ({"weapons": "Laspistol", "skills": "Focusing crystal"}, {}, 1 / 4),
        ({"weapons": "Plasma pistol"}, {"skills": "Reflec shroud"}, STRONG),
        ({"weapons": "Bolt pistol"}, {"skills": "Reflec shroud"}, 1 / 2 * 4 / 6),
        ({}, {"skills": "Light carapace armour"}, 1 / 4 * 4 / 6),
        ({}, {"skills": "Mesh armour, Heavy carapace armour"}, 1 / 4 * 3 / 6),  # one armour
        ({"traits": "Breaching 2+"}, {"skills": "Refractor field"}, 1 / 4 * 4 / 6),
        ({}, {"skills": "Refractor field", "save": 3}, 1 / 4 * 2 / 6),
        ({"skills": "Frenzied"}, {}, any_of(2)),
        ({"skills": "Rain of Blows"}, {"weapons": "Web pistol"}, any_of(2)),
        ({"skills": "Headbutt"}, {}, 1 - (1 - DIE) * (1 - STRONG)),
        ({"weapons": [knife(), knife(), knife("Additional Attacks 2")]}, {}, any_of(4)),
        ({"weapons": [knife(), knife("Additional Attacks 2")]}, {}, any_of(2)),  # it is the Secondary
        ({"weapons": [knife("Heavy"), knife()], "skills": "Bulging Biceps"}, {}, any_of(2)),
        ({"weapons": [knife("Heavy"), knife("Heavy")], "skills": "Bulging Biceps"}, {}, DIE),
        ({"Wil": 5}, {"skills": "Fearsome"}, 10 / 36 * DIE + 26 / 36 * DIE / 3),
        ({"Wil": 5, "skills": "Fear Inducing"}, {"skills": "Fearsome"}, DIE),
        ({"Wil": 5, "skills": "Fearsome"}, {"skills": "Terrifying"}, 10 / 36 * DIE + 26 / 36 * DIE / 3),
    ],
)
def test_the_armourys_traits_skills_and_gear(attacker, defender, hurt):
    assert odds(HARDY.replace(**attacker), PLAIN.replace(**defender)).defender_hurt == exactly(hurt)


def test_an_unstable_weapon_hits_its_wielder_on_a_1():
    harmless = PLAIN.replace(weapons="Web pistol")
    plain, template = (odds(PLAIN.replace(traits=traits), harmless) for traits in ("Unstable", "Unstable, Template"))
    assert (plain.attacker_hurt, plain.defender_hurt) == exactly((1 / 6 * 5 / 12, DIE))
    assert (template.attacker_hurt, template.defender_hurt) == exactly((1 / 6 * 5 / 12, 5 / 6 * 5 / 12))


def test_a_single_shot_gives_way_to_the_next_weapon():
    # The shot and the Secondary's die; the reply with that knife, now Primary; and then its 3 Attacks.
    attacker = HARDY.replace(A=3, weapons=[knife("Single Shot").replace(S="6"), knife()])
    for exchanges, dice in ((1, 1), (2, 2), (3, 5)):
        assert odds(attacker, exchanges=exchanges).defender_hurt == exactly(1 - (1 - 25 / 72) * (1 - DIE) ** dice)


def test_a_refractor_field_burns_out_on_a_1():
    # Each die wounds 1 time in 4. The second meets no field if the first was a wound that rolled a 1.
    found = odds(PLAIN.replace(A=2, AP=-3), HARDY.replace(skills="Refractor field"))
    assert found.defender_damage_taken == exactly(1 / 6 + 1 / 24 * 1 / 4 + 23 / 24 * 1 / 6)


@pytest.mark.parametrize(("lethality", "down"), [(1, 4 / 9), (2, 2 / 3)])
def test_a_bio_booster_softens_only_the_blow_that_takes_the_last_wound(lethality, down):
    attacker, defender = PLAIN.replace(L=lethality), PLAIN.replace(skills="Bio-booster")
    assert odds(attacker, defender).attacker_wins == exactly(DIE * down)
    assert odds(attacker, defender.starting_with(wounds=0)).attacker_wins == exactly(DIE * (1 - 3**-lethality))


def test_concussion_lasts_through_the_targets_next_activation():
    # The maul has I 3 and concusses 1 time in 4. Its enemy, of I 3, then strikes second in its own activation, in
    # place of at the same time. Each is Injured, so that any wound may put it down.
    maul, enemy = (each.starting_with(wounds=0) for each in (PLAIN.replace(traits="Concussive 4+"), PLAIN))
    first, second = (odds(maul, enemy, exchanges) for exchanges in (1, 2))
    steady, concussed = (3 / 4) * (1 - DOWN), (1 / 4 - DOWN) * (1 - DOWN)
    assert second.both_down == exactly(steady * DOWN**2)
    assert second.defender_wins - first.defender_wins == exactly((steady + concussed) * DOWN * (1 - DOWN))
    # By the third exchange that concussion is over, and only one from the second counts.
    level = (steady + concussed) * (3 / 4) * (1 - DOWN)
    assert odds(maul, enemy, 3).both_down - second.both_down == exactly(level * DOWN**2)


def test_concussion_from_a_reply_outlasts_the_activation_in_which_it_came():
    maul, enemy = (each.starting_with(wounds=0) for each in (PLAIN.replace(traits="Concussive 4+"), PLAIN))
    never_concussed = (3 / 4 * (1 - DOWN)) ** 2
    assert odds(enemy, maul, 3).both_down - odds(enemy, maul, 2).both_down == exactly(never_concussed * DOWN**2)


def test_carapace_slows_its_wearer():
    assert odds(PLAIN.replace(skills="Heavy carapace armour"), charge_initiative=2).no_reply == 0


def test_a_counter_attack_comes_at_the_enemys_initiative():
    found = odds(HARDY, PLAIN.replace(skills="Counter-attack"))
    assert (found.no_reply, found.attacker_hurt) == exactly((0, DIE + (1 - DIE) * (1 - DOWN) * DIE))
    assert odds(HARDY, PISTOL.replace(skills="Counter-attack")).no_reply == exactly(DOWN)


def test_a_skill_is_lost_before_the_fighters_turn_to_strike():
    found = odds(PLAIN.replace(skills="Bull Charge"), PLAIN.replace(I=9))
    assert found.defender_hurt == exactly((1 - DIE) * STRONG + DIE / 3 * DIE)
    assert found.not_modelled == ("Knockback 6+",)


def test_unstoppable_restores_a_wound_on_a_check_of_wil():
    found = odds(HARDY, HARDY.replace(skills="Unstoppable", Wil=7), 2)
    assert found.defender_damage_taken == exactly(DIE * 15 / 36 + DIE)


def test_a_stimm_slug_wears_off_at_the_next_activation():
    attacker, harmless = HARDY.replace(skills="Stimm-slug stash"), HARDY.replace(weapons="Web pistol")
    found = [odds(attacker, harmless, exchanges) for exchanges in (2, 3, 5)]
    assert [each.attacker_damage_taken for each in found] == exactly([0, 1 / 6, 1 / 6])
    assert found[1].defender_damage_taken == exactly(2 * STRONG + DIE)


def test_a_check_of_wil_needs_the_stat():
    with pytest.raises(melee.MeleeError, match="needs the Wil of Orlock Gunner"):
        odds(PLAIN.replace(Wil=""), PLAIN.replace(skills="Fearsome"))


@pytest.mark.parametrize(
    ("kit", "named"),
    [
        ({"weapons": "Flail"}, ("Knockback 6+",)),
        ({"weapons": "Two-handed axe, Flail"}, ()),  # it is never in hand
        ({"weapons": "Krak lance"}, ("Lance-bomb",)),
        ({"weapons": "Web gauntlet"}, ("Web",)),
        ({"skills": "Reflec shroud, Mesh armour"}, ("Reflec shroud",)),
        ({"skills": "Psychoteric Choir, Counter-charge, Escher Cutter"}, ()),
    ],
)
def test_only_what_could_matter_is_named(kit, named):
    assert odds(PLAIN.replace(**kit)).not_modelled == named


def test_rolled_dice_agree_where_much_is_remembered():
    a = melee.build_fighter("Forge Tyrant, power maul, plasma pistol, Unstoppable, stimm-slug stash", game=GAME)
    b = melee.build_fighter("Gang Queen, las cutter, hand flamer, refractor field, Fearsome", game=GAME)
    exact, rolled = melee.duel(a, b, GAME, "finish"), melee.simulate(a, b, GAME, "finish", trials=1000, seed=1)
    assert figures(rolled) == pytest.approx(figures(exact), abs=0.05)
