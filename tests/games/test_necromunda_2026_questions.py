"""The charge, the brawl and prices in Necromunda 2026: by hand, and against a brawl written apart from the package.

A plain die that hits on 4+ puts an Injured target down with chance `DOWN`.
"""

import random
from types import SimpleNamespace

import pytest
from support import FIELDS

import melee
from melee import brawls, charges

GAME = "necromunda-2026"
ROSTER = melee.load_fighters(GAME)
PLAIN = ROSTER["Orlock Gunner"].replace(traits="")  # M 5, WS 4+, S 3, T 3, W 1, I 3, A 1, save 6+, Wil 6
FRAIL = PLAIN.starting_with(wounds=0)
HIT = 1 / 2 * 5 / 6 * 2 / 3
DOWN, ASSISTED, HINDERED = HIT * 3 / 6, HIT * 4 / 6, HIT * 2 / 6
HARMLESS = FRAIL.replace(weapons="Web pistol")


def exactly(value):
    return pytest.approx(value, abs=1e-12)


@pytest.mark.parametrize(
    ("attacker", "defender", "distance", "arrives"),
    [
        ({}, {}, 6, 1),
        ({}, {}, 9, 3 / 6),  # after a miss the gap is 3" at most, and the defender is sure
        ({}, {}, 12, 0),
        ({}, {}, 13, 1 / 6 * 1 / 6),  # only if each rolls a 1
        ({"skills": "Jump booster"}, {}, 12, 3 / 6),
        ({"skills": "Escher Cutter, Psychomancer's harness"}, {}, 12, 4 / 6),
        ({"skills": "Servo-harness (partial)"}, {}, 9, 2 / 6),
        ({}, {"skills": "Fearsome"}, 6, 1),
        ({}, {"skills": "Terrifying"}, 6, 15 / 36),
    ],
)
def test_who_charges(attacker, defender, distance, arrives):
    found = melee.charge(PLAIN.replace(**attacker), PLAIN.replace(**defender), GAME, distance)
    assert found.attacker_charges == exactly(arrives)


def test_a_charge_and_the_fight_that_follows():
    # The charger rolls 2 dice and the other 1. After that they strike at the same time, a die each, and share the wins.
    going_on, in_the_end = (1 - DOWN) ** 3, (1 - DOWN) / (2 - DOWN)
    charger, charged = 1 - (1 - DOWN) ** 2 + going_on * in_the_end, (1 - DOWN) ** 2 * DOWN + going_on * in_the_end
    found = melee.charge(FRAIL, FRAIL, GAME, 8)
    assert found.attacker_wins == exactly(4 / 6 * charger + 2 / 6 * charged)


def test_a_rolled_charge_agrees():
    a, b = ROSTER["Goliath Forge Boss"], ROSTER["Escher Gang Queen"].replace(skills="Terrifying, Stimm-slug stash")
    exact, rolled = melee.charge(a, b, GAME, 7), charges.simulate(a, b, GAME, 7, trials=1000, seed=1)
    for field in (*FIELDS[:4], "attacker_charges"):
        assert getattr(rolled, field) == pytest.approx(getattr(exact, field), abs=0.05)
    assert exact.not_modelled == ("Stimm-slug stash",)


def test_a_mob_that_charges_has_an_assist_and_backstab_from_its_second():
    # The first has its 2 dice and then a reply alone. The others have 2 dice each at +1 to hit, and +1 S with Backstab.
    lone = PLAIN.replace(W=10, weapons="Web pistol")
    for traits, wound in (("", 3 / 6), ("Backstab", 4 / 6)):
        found = melee.brawl([PLAIN.replace(traits=traits)] * 3, [lone.starting_with(wounds=0)], GAME)
        assisted = 4 / 6 * wound * 5 / 6 * 2 / 3
        assert found.attacker_wins == exactly(1 - (1 - DOWN) ** 3 * (1 - assisted) ** 4)


def test_the_lone_fighter_splits_its_dice_and_interference_ends_with_the_second_enemy():
    # It charges with 2 dice. Then each enemy that stands activates, and gets a reply.
    found = melee.brawl([FRAIL], [HARMLESS] * 2, GAME)
    one_down = 2 * HINDERED * (1 - HINDERED)
    assert found.attacker_wins == exactly(HINDERED**2 + one_down * DOWN + (1 - HINDERED) ** 2 * HINDERED * DOWN)
    focused = melee.brawl([FRAIL], [HARMLESS] * 2, GAME, split="focus")
    assert focused.attacker_wins == exactly((1 - (1 - HINDERED) ** 3) * DOWN)


def test_combat_master_ignores_interference():
    found = melee.brawl([PLAIN.replace(skills="Combat Master")], [HARMLESS] * 2, GAME)
    assert found.attacker_wins == exactly((1 - (1 - DOWN) ** 2) ** 2)


def test_at_equal_initiative_everyone_strikes_even_if_down():
    # The lone fighter's 2 dice and both replies come at once. All fall only then, or one to one in the next activation.
    found = melee.brawl([FRAIL], [FRAIL.replace(I=5)] * 2, GAME)
    assert found.both_down == exactly(HINDERED**2 * (1 - (1 - ASSISTED) ** 2))


def test_the_lone_fighter_checks_its_wil_once_for_all_its_dice():
    # It strikes first in its charge. The mob's own activations come too late for the fighter that is down by then.
    feared = HARMLESS.replace(skills="Fear Inducing")
    found = melee.brawl([PLAIN.replace(skills="Combat Master")], [feared] * 2, GAME)
    brave, afraid = 15 / 36, 21 / 36
    reply = brave * DOWN + afraid * HIT / 6
    expected = sum(chance * (1 - (1 - die) * (1 - reply)) ** 2 for chance, die in ((brave, DOWN), (afraid, HIT / 6)))
    assert found.attacker_wins == exactly(expected)


def test_rain_of_blows_gives_the_lone_fighter_a_second_exchange_with_all():
    found = melee.brawl([PLAIN.replace(skills="Combat Master, Rain of Blows")], [HARMLESS] * 2, GAME)
    neither = (1 - DOWN) ** 2 * (1 - (1 - DOWN) ** 2) ** 2  # then a die at each again, and a reply at each
    one = 2 * DOWN * (1 - DOWN) * (1 - (1 - DOWN) ** 3)  # then both dice at the other, and a reply
    assert found.attacker_wins == exactly(DOWN**2 + one + neither)


def test_one_against_one_is_a_duel():
    a, b = ROSTER["Goliath Stimmer"], ROSTER["Cawdor Redemptionist Priest"]
    assert melee.brawl([a], [b], GAME, rounds=2).edge == exactly(melee.duel(a, b, GAME, 4).edge)


def fought_apart(lone, mob, lone_attacks, dice):
    """One brawl to the finish, for fighters with one weapon and no skills. Gives whether each side is down."""
    one, *many = (SimpleNamespace(f=each, w=each.weapons[0], left=each.W, down=False) for each in (lone, *mob))
    engaged = list(many) if lone_attacks else []

    def d6():
        return dice.randint(1, 6)

    def strike(by, at, several):
        roll = d6()
        if roll == 1 or (roll < 6 and roll + several * (-1 if by is one else 1) < by.f.WS):
            return
        s, t = by.w.S.of(by.f.S) + (several and by is not one and "Backstab" in by.w.traits), at.f.T
        need = 2 if s >= 2 * t else 3 if s > t else 4 if s == t else 6 if 2 * s <= t else 5
        if d6() >= need and d6() < at.f.save - at.w.traits.count("Parry") - by.w.AP:
            at.left = max(at.left - 1, 0)
            at.down |= not at.left and any(d6() > 2 for _ in range(by.w.L))

    def activate(who, charging):
        enemies = [each for each in engaged if not each.down] if who is one else [one]
        blows = [(who.f.I + 2 * charging, who, enemies[die % len(enemies)]) for die in range(who.f.A + charging)]
        blows += [(each.f.I, each, who) for each in enemies]
        for step in range(12, 0, -1):
            several = sum(not each.down for each in engaged) > 1
            for by, at in [(by, at) for speed, by, at in blows if speed == step and not by.down and not at.down]:
                strike(by, at, several)

    for number in range(1000):
        for who in [one, *many] if lone_attacks else [many[0], one, *many[1:]]:
            if one.down or all(each.down for each in many):
                return one.down, all(each.down for each in many)
            if who is not one and not any(each is who for each in engaged):
                engaged.append(who)
            if not who.down and any(not each.down for each in engaged):
                activate(who, number == 0 and (who is one) == lone_attacks)


@pytest.mark.parametrize("lone_attacks", [True, False])
def test_a_brawl_agrees_with_one_written_apart(lone_attacks):
    lone = PLAIN.replace(WS=3, W=3, A=4, I=4, S=4, save=5, weapons="Boning sword")
    mob = [PLAIN.replace(I=4, weapons="Fighting knife"), PLAIN.replace(I=6, W=2, weapons="Cleaver"), PLAIN]
    dice, trials = random.Random(1), 10_000
    ends = [fought_apart(lone, mob, lone_attacks, dice) for _ in range(trials)]
    found = melee.brawl(*([lone], mob)[:: 1 if lone_attacks else -1], GAME, rounds="finish")
    lone_wins = found.attacker_wins if lone_attacks else found.defender_wins
    assert lone_wins == pytest.approx(ends.count((False, True)) / trials, abs=0.018)
    assert found.both_down == pytest.approx(ends.count((True, True)) / trials, abs=0.005)


def test_a_rolled_brawl_agrees_where_much_is_remembered():
    lone = melee.build_fighter("Stimmer, axe, plasma pistol, stimm-slug stash, Rain of Blows, Fearsome", game=GAME)
    mob = [ROSTER["Escher Gang Sister"].replace(skills="Counter-attack, Backstab"), ROSTER["Orlock Arms Master"]]
    exact, rolled = melee.brawl(mob, [lone], GAME, "finish"), brawls.simulate(mob, [lone], GAME, "finish", trials=600)
    for field in FIELDS[:4]:
        assert getattr(rolled, field) == pytest.approx(getattr(exact, field), abs=0.06)


def test_the_choir_is_named_only_where_it_could_help():
    ghosts = [ROSTER["Delaque Ghost"]] * 3
    assert melee.brawl(ghosts, [PLAIN], GAME).not_modelled == ()
    assert melee.brawl(ghosts, [PLAIN.replace(skills="Fearsome")], GAME).not_modelled == ("Psychoteric Choir",)


def test_loadouts_are_the_legal_ones_at_list_prices():
    allowed = ["Axe", "Two-handed axe", "Mesh armour", "Hazard suit"]
    table = melee.loadouts(ROSTER["Orlock Gunner"], 55, [PLAIN], allowed=allowed, exchanges=1, front_only=False)
    assert dict(zip(zip(table["weapons"], table["armour"], strict=True), table["cost"], strict=True)) == {
        ("", ""): 0,
        ("", "Hazard suit"): 10,
        ("", "Mesh armour"): 40,
        ("Axe", ""): 15,
        ("Axe", "Hazard suit"): 25,
        ("Axe", "Mesh armour"): 55,
        ("Axe, Axe", ""): 30,
        ("Axe, Axe", "Hazard suit"): 40,
        ("Two-handed axe", ""): 40,
        ("Two-handed axe", "Hazard suit"): 50,
    }
    assert [each.cost for each in table["fighter"]] == [40 + cost for cost in table["cost"]]
    # With one axe it charges with 2 dice that each put the enemy down 1 time in 6, or take its Wound and leave it up.
    (edge,) = table.query("weapons == 'Axe' and armour == ''")["edge_charging"]
    assert edge == exactly(11 / 36 - 25 / 36 * DOWN)
