"""MechWarrior, worked by hand.

2d10 reaches 8 in 79% of rolls, 9 in 72%, 10 in 64%, 11 in 55%, 12 in 45%, 13 in 36%, 17 in 10% and 18 in 6%. So with
skill 0 an attack hits 45% of the time, and with an attribute of 3 a test is failed 28% of the time.
"""

from dataclasses import replace

import pytest
from pytest import approx
from support import FIELDS, figures, reference

import melee
from melee.ask.fights import set_up
from melee.engine.sampler import Sampler
from melee.games.mechwarrior.game import Condition

ROSTER = reference("mechwarrior")
CIVILIAN = ROSTER["Ref Civilian"]  # STR, RFL and WIL 3, skill 0, no armour and no weapon
FIRST = CIVILIAN.replace(tactics=15)
LAST = CIVILIAN.replace(tactics=-5)  # 20 behind FIRST, and 2d10 can make up only 18
WALL = LAST.replace(armour=12, cover=100)  # acts last and can't be hurt, so FIRST ends the round as its blow leaves it
NO_SECTIONS = dict.fromkeys(("manoeuvres", "fumbles", "criticals", "initiative", "armoured_melee"), False)


def rules(attacker="plain", defender="plain", **options):
    """The manoeuvres, and no other section unless it is named."""
    chosen = NO_SECTIONS | {"manoeuvres": True, "attacker_tactic": attacker, "defender_tactic": defender} | options
    return melee.ruleset("mechwarrior-optional", **chosen)


def chance(odds, test):
    return sum(p for (attacker, defender), p in odds.ends.items() if test(attacker, defender))


def fatigue(odds, side):
    found = {}
    for pair, p in odds.ends.items():
        key = "down" if pair[side].down else pair[side].fatigue
        found[key] = found.get(key, 0) + p
    return found


# The base rules


def test_a_punch():
    # D6 + 3: 4 or 5 is Grazing, and 6 to 9 is Minor.
    odds = melee.duel(WALL, FIRST, "mechwarrior-base")
    assert fatigue(odds, 1) == approx({0: 0.55, 1: 0.45 * 2 / 6, 2: 0.45 * 4 / 6})


def test_a_serious_wound_brings_both_tests():
    # D6 + 5 is Serious on a 6.
    odds = melee.duel(WALL.replace(STR=5), FIRST, "mechwarrior-base")
    assert odds.attacker_wins == approx(0.45 / 6 * 0.28)
    assert chance(odds, lambda _, b: b.prone) == approx(0.45 / 6 * 0.72 * 0.28)
    assert odds.no_reply == 0
    assert melee.duel(FIRST.replace(STR=5), LAST, "mechwarrior-base").no_reply == approx(0.45 / 6 * 0.28)


def test_armour_cover_and_a_critical_hit():
    # AV 3 stops 9, all of D6 + 3. A critical makes it AV 2, which lets a 4, 5 or 6 through.
    odds = melee.duel(WALL, FIRST.replace(armour=3, cover=70), "mechwarrior-base")
    assert odds.defender_hurt == approx(0.45 * (0.3 + 0.7 * 0.01 * 3 / 6))


@pytest.mark.parametrize(("bonus", "skill", "hits"), [(2, 0, 0.64), (10, 15, 0.99), (-10, -5, 0.01)])
def test_the_charge_bonus_and_the_naturals(bonus, skill, hits):
    odds = melee.duel(WALL.replace(skill=skill), FIRST, melee.ruleset("mechwarrior-base", charge_bonus=bonus))
    assert odds.defender_hurt == approx(hits)


def test_the_base_ignores_the_articles_options():
    pair = ROSTER["Ref Duellist"], ROSTER["Ref Trooper"]
    asked = melee.ruleset("mechwarrior-base", manoeuvres=True, fumbles=True, attacker_tactic="grapple-choke")
    base = figures(melee.duel(*pair, "mechwarrior-base", "finish"))
    assert figures(melee.duel(*pair, asked, "finish")) == approx(base)
    assert figures(melee.duel(*pair, rules("grapple-choke", manoeuvres=False), "finish")) == approx(base)


# The manoeuvres


def test_block():
    # D6 + 2 is 3 to 8. A quarter is 0 on a 1, and else 1 or 2: Grazing.
    odds = melee.duel(LAST.replace(STR=2), FIRST, rules("plain", "block"))
    assert fatigue(odds, 1) == approx({0: 1 - 0.45 * 5 / 6, 1: 0.45 * 5 / 6})
    assert odds.attacker_hurt == 0


def test_dodge():
    odds = melee.duel(FIRST, LAST, rules("plain", "dodge"))
    assert (odds.defender_hurt, odds.attacker_hurt) == approx((0.36, 0))


def test_tackle():
    odds = melee.duel(WALL, FIRST.replace(armour=12, cover=100), rules("tackle"))
    assert fatigue(odds, 0) == approx({2: 1})
    assert odds.defender_hurt == 0
    assert chance(odds, lambda _, b: b.prone) == approx(0.45 * 0.28)


def test_wild_swing():
    # 2D6 + 3: Grazing on a 2 (1 roll of 36), Minor on 3 to 7 (20), and Serious on 8 to 12 (15).
    odds = melee.duel(WALL, FIRST, rules("wild-swing"))
    serious = 0.45 * 15 / 36
    assert fatigue(odds, 1) == approx(
        {0: 0.55, 1: 0.45 / 36, 2: 0.45 * 20 / 36, 4: serious * 0.72, "down": serious * 0.28}
    )
    assert fatigue(odds, 0) == approx({1: 1})


@pytest.mark.parametrize(("tactic", "paid"), [("wild-swing", 3), ("tackle", 2)])
def test_a_cost_is_paid_only_up_to_wil(tactic, paid):
    assert fatigue(melee.duel(WALL, WALL, rules(tactic), 6), 0) == approx({paid: 1})


def test_all_out_attack():
    # 3D6 + 3: Serious on 8 to 12 (146 - 21 = 125 rolls of 216), and Critical, past the limit of 6, on 13 up (56).
    odds = melee.duel(WALL, FIRST, rules("all-out"))
    assert odds.attacker_wins == approx(0.45 * (56 + 125 * 0.28) / 216)
    # The enemy needs 8, though it strikes before the All-out Attack is made.
    assert melee.duel(LAST, FIRST, rules("all-out")).attacker_hurt == approx(0.79)


@pytest.mark.parametrize(("weapon", "hits"), [("Ref knife", 0.45), ("", 0.15)])
def test_disarm(weapon, hits):
    # Skill 6 needs 12 with a weapon. Without one it needs 15, and 16 with `unarmed` at -1: 15% of rolls.
    striker = WALL.replace(skill=6, unarmed=-1, weapon=weapon)
    odds = melee.duel(striker, FIRST.replace(weapon="Ref sword"), rules("disarm"))
    assert chance(odds, lambda _, b: not b.armed) == approx(hits * 0.28)
    assert odds.defender_hurt == 0


def test_grapple():
    odds = melee.duel(WALL.replace(weapon="Ref sword"), FIRST, rules("grapple-choke"))
    assert chance(odds, lambda _, b: b.held) == approx(0.45)
    assert chance(odds, lambda _, b: b.prone) == approx(0.45 * 0.28)
    assert (odds.defender_hurt, chance(odds, lambda a, _: a.armed)) == (0, 0)


def test_a_held_fighter_loses_its_grapple():
    odds = melee.duel(FIRST, LAST, rules("grapple-choke", "grapple-choke"))
    assert chance(odds, lambda a, _: a.held) == approx(0.55 * 0.45)


def test_breaking_free():
    # Two rolls of 2d10 tie 6.7% of the time, so the held fighter wins (1 - 0.067) / 2 of them. Nobody can be hurt.
    odds = melee.duel(WALL, FIRST.replace(armour=12, cover=100), rules("grapple-choke"), 2)
    assert chance(odds, lambda _, b: b.held) == approx(0.45 * (1 + 0.067) / 2 + 0.55 * 0.45)


def test_choke():
    # Grapple, then Choke. The target has stood up by then, and its Knockout test needs 10 in place of 9.
    odds = melee.duel(WALL, FIRST, rules("grapple-choke"), 2)
    assert odds.attacker_wins == approx(0.45 * 0.45 * 0.36)


def test_each_choke_in_a_row_is_harder_hit_or_miss():
    # A second Choke needs the hold to last, and follows a miss or a passed test. Its own test needs 11.
    two, three = (melee.duel(WALL, FIRST, rules("grapple-choke"), n).attacker_wins for n in (2, 3))
    second_choke = 0.45 * (1 - 0.45 * 0.36) * (1 + 0.067) / 2 * 0.45 * 0.45
    late_first_choke = 0.55 * 0.45 * 0.45 * 0.36
    assert three - two == approx(second_choke + late_first_choke)


def test_eye_gouge():
    odds = melee.duel(WALL, FIRST, rules("grapple-gouge"), 2)
    for turns in range(1, 7):
        assert chance(odds, lambda _, b, turns=turns: b.blind == turns) == approx(0.45 * 0.10 / 6)


def test_a_blind_fighter_needs_5_more():
    # RFL 12 never falls and WIL 10 never tires. The gouger goes first, so its victim is blind in the second round.
    odds = melee.duel(FIRST.replace(WIL=10), LAST.replace(RFL=12, WIL=10), rules("grapple-gouge"), 2)
    blind = 0.45 * 0.10
    assert 1 - odds.attacker_hurt == approx(0.55 * (blind * 0.90 + (1 - blind) * 0.55))


def test_goggles_stop_an_eye_gouge():
    # The holder makes a plain attack in its place, which needs 12 and not 17.
    odds = melee.duel(WALL, FIRST.replace(goggles="yes"), rules("grapple-gouge"), 2)
    assert chance(odds, lambda _, b: b.blind) == 0
    assert odds.defender_hurt == approx(0.45 * 0.45)


def test_a_gun_is_fired_only_in_a_plain_attack():
    # Fired, 3D6 with no STR is Grazing on 3 to 5 (10 rolls of 216). In a Tackle it is D6 + 3, Grazing on 1 or 2.
    gunman = WALL.replace(weapon="Ref pistol")
    assert fatigue(melee.duel(gunman, FIRST, rules()), 1)[1] == approx(0.45 * 10 / 216)
    assert fatigue(melee.duel(gunman, FIRST, rules("tackle")), 1)[1] == approx(0.45 * 2 / 6)


# Fumbles: a natural 2 is 1% of rolls


def fumbles(weapon, tactic="plain", enemy_weapon="", enemy_tactic="plain", **stats):
    """The enemy goes first, against armour that it can't pierce or with a tactic that never attacks."""
    fumbler = WALL.replace(weapon=weapon, **stats)
    return melee.duel(fumbler, FIRST.replace(weapon=enemy_weapon), rules(tactic, enemy_tactic, fumbles=True))


def test_unarmed_1_to_3_is_a_point_of_fatigue():
    assert fatigue(fumbles(""), 0) == approx({0: 1 - 0.01 / 2, 1: 0.01 / 2})


@pytest.mark.parametrize(("weapon", "faces"), [("", 3), ("Ref knife", 2)])
@pytest.mark.parametrize(("enemy_tactic", "defends"), [("plain", False), ("block", True), ("dodge", True)])
def test_the_last_row_is_a_fall_if_the_enemy_defends(weapon, faces, enemy_tactic, defends):
    odds = fumbles(weapon, enemy_tactic=enemy_tactic)
    assert chance(odds, lambda a, _: a.prone) == approx(defends * 0.01 * faces / 6)


def test_armed_1_to_2_drops_the_weapon():
    assert chance(fumbles("Ref sword"), lambda a, _: not a.armed) == approx(0.01 / 3)


def test_attacking_3_to_4_is_a_blow_on_itself():
    # The knife's D6 + 3, without the All-out Attack's dice or the enemy's Block. Through armour it is still 1 Fatigue.
    odds = fumbles("Ref knife", "all-out", enemy_tactic="block", armour=0)
    assert fatigue(odds, 0) == approx({0: 1 - 0.01 / 3, 1: 0.01 / 3 * 2 / 6, 2: 0.01 / 3 * 4 / 6})
    assert fatigue(fumbles("Ref knife"), 0) == approx({0: 1 - 0.01 / 3, 1: 0.01 / 3})


@pytest.mark.parametrize(
    ("weapon", "enemy_weapon", "enemy_tactic", "breaks"),
    [
        ("Ref knife", "Ref sword", "plain", True),
        ("Ref sword", "Ref sword", "plain", False),
        ("Ref sword", "Ref knife", "plain", False),
        ("Ref sword", "Ref vibroblade", "plain", True),  # lighter, but Vibro
        ("Ref knife", "Ref rifle", "plain", False),  # heavier, but fired
        ("Ref knife", "Ref rifle", "all-out", True),
        ("Ref knife", "", "plain", False),
    ],
)
def test_defending_3_to_4_may_break_the_weapon(weapon, enemy_weapon, enemy_tactic, breaks):
    # The defender goes first, so the enemy still holds its weapon. It also drops its own on 1 or 2.
    parrier = FIRST.replace(weapon=weapon, armour=12, cover=100, WIL=10)
    odds = melee.duel(parrier, LAST.replace(weapon=enemy_weapon), rules("block", enemy_tactic, fumbles=True))
    assert chance(odds, lambda a, _: not a.armed) == approx(0.01 * (2 + 2 * breaks) / 6)


def test_a_fired_weapon_only_misfires():
    odds = fumbles("Ref pistol", enemy_tactic="dodge")
    assert chance(odds, lambda a, _: a.armed and not a.prone and not a.fatigue) == approx(1)


# Criticals, initiative and armoured melee


@pytest.mark.parametrize(("armour", "cover", "bare"), [(0, 0, 1), (1, 100, 0), (1, 40, 0.6)])
def test_a_critical_hit_on_no_armour_may_floor(armour, cover, bare):
    odds = melee.duel(WALL, FIRST.replace(armour=armour, cover=cover), rules(criticals=True, critical_on=3))
    assert chance(odds, lambda _, b: b.prone) == approx(0.45 * bare * 0.03 * 0.28)


# Two rolls of 2d10 differ by 0, 1 and 2 in 670, 660 and 633 of 10,000 ways. With +2, a tie is 2 behind.
LEADS_WITH_2 = ((10_000 - 670) / 2 + 670 + 660) / (10_000 - 633)


@pytest.mark.parametrize(
    ("mine", "theirs", "space", "adds"),
    [
        ("Ref sword", "Ref knife", "open", (2, 0)),
        ("Ref sword", "Ref knife", "confined", (0, 2)),
        ("Ref sword", "Ref sword", "open", (0, 0)),
        ("Ref knife", "", "open", (2, 0)),
        ("Ref staff", "", "confined", (2, 0)),
        ("Ref pistol", "Ref staff", "open", (2, 0)),
        ("Ref pistol", "Ref rifle", "open", (0, 0)),
        ("Ref pistol", "Ref rifle", "confined", (2, 0)),
        ("Ref rifle", "Ref knife", "confined", (0, 2)),
        ("Ref rifle", "Ref sword", "confined", (2, 0)),
    ],
)
def test_reach(mine, theirs, space, adds):
    pair = CIVILIAN.replace(weapon=mine), CIVILIAN.replace(weapon=theirs)
    told = str(melee.narrate(*pair, rules(initiative=True, space=space)))
    assert f"Attacker's initiative (adds {adds[0]})" in told
    assert f"Defender's initiative (adds {adds[1]})" in told


@pytest.mark.parametrize(("by_skill", "first"), [(True, LEADS_WITH_2), (False, 0)])
def test_skill_takes_the_place_of_tactics(by_skill, first):
    # Skill 2 hits on 10, and D6 + 12 is Critical on 4 up, or else Serious.
    chosen = rules(initiative=True, skill_initiative=by_skill)
    odds = melee.duel(LAST.replace(skill=2, STR=12), FIRST, chosen)
    assert odds.no_reply == approx(first * 0.64 * (3 + 3 * 0.28) / 6)


def test_a_hold_forces_confined_initiative():
    """A grappler has no weapon, so no duel tells the two lists apart. We put two armed fighters in a hold."""
    pair = CIVILIAN.replace(weapon="Ref knife"), CIVILIAN.replace(weapon="Ref sword")
    fight = set_up(rules(initiative=True, space="open"), *pair)

    def who_adds_2(*held):
        start = tuple(Condition(armed=True, held=each) for each in held)
        lines = Sampler(replace(fight, start=start), 1, seed=0, tell=True).play().lines
        return {line.text.split("'")[0] for line in lines if line.text.endswith("initiative (adds 2)")}

    assert who_adds_2(False, False) == {"Defender"}
    assert who_adds_2(True, False) == who_adds_2(False, True) == {"Attacker"}


@pytest.mark.parametrize(
    ("own", "struck", "weapon", "sore"),
    [(0, 4, "", True), (0, 3, "", False), (1, 4, "", False), (0, 9, "Ref rifle", False)],
)
def test_bare_hands_hurt_on_armour(own, struck, weapon, sore):
    striker, target = FIRST.replace(armour=own, cover=50, weapon=weapon), LAST.replace(armour=struck, cover=60)
    odds = melee.duel(striker, target, rules("all-out", "block", armoured_melee=True))
    assert odds.attacker_hurt == approx(sore * 0.45 * 0.6)


# The whole fight


@pytest.mark.parametrize(
    ("fighter", "chosen"),
    [
        (WALL, "mechwarrior-base"),
        (CIVILIAN, melee.ruleset("mechwarrior-optional", attacker_tactic="block", defender_tactic="dodge")),
        (WALL.replace(weapon="Ref knife"), rules("disarm", "disarm")),
        (WALL, rules("grapple-choke", "grapple-gouge")),
    ],
)
def test_a_fight_that_can_hurt_nobody_ends_at_once(fighter, chosen):
    for result in (
        melee.duel(fighter, fighter, chosen, "finish"),
        melee.simulate(fighter, fighter, chosen, "finish", 20),
    ):
        assert (result.both_standing, result.expected_exchanges, result.attacker_hurt) == approx((1, 1, 0))


def test_a_fight_that_stalls_keeps_the_harm_done():
    odds = melee.duel(WALL, WALL, rules("wild-swing"), "finish")
    assert (odds.both_standing, odds.expected_exchanges) == approx((1, 3))
    assert fatigue(odds, 0) == approx({3: 1})


@pytest.mark.parametrize("tactics", [("grapple-choke", "grapple-gouge"), ("tackle", "disarm"), ("all-out", "block")])
def test_the_finish_is_the_limit_of_many_rounds_and_swapping_sides_swaps_it(tactics):
    a, b = ROSTER["Ref Monk"], ROSTER["Ref Knifer"]
    chosen = melee.ruleset("mechwarrior-optional", attacker_tactic=tactics[0], defender_tactic=tactics[1])
    swapped = chosen.replace(attacker_tactic=tactics[1], defender_tactic=tactics[0])
    finish, long = melee.duel(a, b, chosen, "finish"), melee.duel(a, b, chosen, 100)
    assert long.both_standing < 1e-5
    assert figures(finish) == approx(figures(long), abs=long.both_standing + 1e-12)
    assert melee.duel(b, a, swapped, "finish").edge == approx(-finish.edge, abs=1e-12)


@pytest.mark.parametrize("tactics", [("grapple-choke", "wild-swing"), ("grapple-gouge", "disarm")])
def test_rolled_dice_agree_with_the_exact_odds(tactics):
    pair = ROSTER["Ref Brawler"].replace(weapon="Ref knife"), ROSTER["Ref Trooper"].replace(goggles="no")
    chosen = melee.ruleset("mechwarrior-optional", attacker_tactic=tactics[0], defender_tactic=tactics[1])
    exact, rolled = melee.duel(*pair, chosen, "finish"), melee.simulate(*pair, chosen, "finish", 1500)
    assert figures(rolled) == approx(figures(exact), abs=0.06)
    assert rolled.effort == approx(exact.effort, rel=0.08)


def test_every_shipped_pairing_is_fought_out():
    roster = melee.load_fighters("mechwarrior")
    for attacker in roster.values():
        for defender in roster.values():
            odds = melee.duel(attacker, defender, "mechwarrior-optional", "finish")
            assert odds.attacker_wins + odds.defender_wins + odds.both_down == approx(1, abs=1e-9)


def test_a_sweep_reaches_the_dice_and_the_skill():
    a, b = ROSTER["Ref Duellist"], ROSTER["Ref Knifer"]
    table = melee.sweep(a, b, "mechwarrior-optional", 2, {"both.A": [3], "attacker.WS": [1], "charge_bonus": [-2]})
    chosen = melee.ruleset("mechwarrior-optional", charge_bonus=-2)
    lone = melee.duel(a.replace(dice=3, skill=1), b.replace(dice=3), chosen, 2)
    assert table[list(FIELDS)].iloc[0].to_dict() == approx(figures(lone))


@pytest.mark.parametrize("name", ["mechwarrior-base", "mechwarrior-optional"])
def test_every_result_says_what_is_assumed_and_what_is_left_out(name):
    shocker = CIVILIAN.replace(weapon="Ref staff").replace(traits="Stun, vibro")
    for ask in (melee.duel, melee.narrate):
        assert "our assumption" in repr(ask(shocker, CIVILIAN, name))
        assert ask(shocker, CIVILIAN, name).not_modelled == ("Stun",)


def test_the_steps_to_learn_follow_the_sections():
    assert melee.ruleset("mechwarrior-base").new_steps == rules(manoeuvres=False).new_steps == ()
    assert rules(manoeuvres=False, initiative=True, skill_initiative=False).new_steps == ("weapon reach",)


def test_the_inferred_roles_are_those_of_the_shipped_roster():
    assert all(fighter.inferred_role() == fighter.role for fighter in melee.load_fighters("mechwarrior").values())
