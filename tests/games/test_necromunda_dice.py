"""The pool, the roll to hit and the reaction, worked by hand."""

from fractions import Fraction

import pytest
from games.necromunda_rig import (
    ALL,
    HALF,
    REACTING,
    ROLLING,
    STEPPING,
    about,
    blade,
    d6,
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
FAILS = 1 - HALF * HALF  # a plain die does no harm
CLUB = blade(name="Club", S=6)  # wounds on 2+
POPGUN = pistol(S=1)  # wounds on a 6
LASGUN = blade("Plentiful", "lasgun", S=3)

# The charger, and the faces on which each of its dice wounds, with a charge bonus of 1.
POOLS = {
    "Attacks and the charge": (fighter(A=2), [3] * 3),
    "Berserker": (fighter(skills="Berserker"), [3] * 3),
    "two weapons, the first takes the odd die": (fighter(CLUB, blade()), [5, 5, 3]),
    "a Sidearm takes one die": (fighter(POPGUN, CLUB, A=2), [1, 5, 5, 5]),
    "a third weapon is not used": (fighter(blade(), blade(), CLUB), [3] * 3),
    "Paired doubles Attacks alone": (fighter(blade("Paired"), A=2, skills="Berserker"), [3] * (4 + 1 + 1 + 1)),
    "Paired is used alone": (fighter(POPGUN, blade("Paired")), [3] * (2 + 1 + 1)),
    "Crushing Blow takes one die": (fighter(POPGUN, blade(), skills="Crushing Blow"), [4, 1, 3]),
    "a lasgun is not a second weapon": (fighter(LASGUN, CLUB), [5, 5]),
    "a lasgun does not push out a pistol": (fighter(LASGUN, CLUB, POPGUN), [5, 5, 1]),
    "a lasgun with a Melee profile is one": (fighter(blade("Melee", "Lasgun"), CLUB), [3, 3, 5]),
}
BUT_FOR_SHOWDOWN = {
    "the rest of a pistol's dice are unarmed": (fighter(POPGUN, A=2), [1, 3, 3]),
    "two Sidearms": (fighter(POPGUN, POPGUN), [1, 1, 3]),
    "Unwieldy is used alone": (fighter(blade("Unwieldy"), POPGUN), [3, 3]),
    "Unwieldy is used alone when listed second": (fighter(CLUB, blade("Unwieldy")), [3, 3]),
    "Bulging Biceps": (fighter(blade("Unwieldy"), POPGUN, skills="Bulging Biceps"), [3, 3, 1]),
}


@pytest.mark.parametrize(
    ("case", "name"),
    [(case, name) for name in ROLLING for case in (POOLS if name == "showdown" else POOLS | BUT_FOR_SHOWDOWN)],
)
def test_pool(case, name):
    attacker, dice = (POOLS | BUT_FOR_SHOWDOWN)[case]
    unhurt = 1
    for faces in dice:
        unhurt *= 1 - per_die(name, d6(faces))
    assert hurt(fight(attacker, dummy(), name, charge_bonus=1)) == about(1 - unhurt)


@pytest.mark.parametrize("name", ROLLING)
def test_the_gains_of_a_charge_are_for_the_charger_and_the_first_exchange(name):
    raging = fighter(blade("Paired"), skills="Berserker, Bull Charge, Jump Booster")
    later = (1 - per_die(name)) ** 2
    assert fight(dummy(), raging, name, charge_bonus=1).attacker_hurt == about(1 - later)
    charge = (1 - d6(3) * d6(4) - d6(1) * (1 if name == "showdown" else d6(4))) ** 5  # 3+ to hit, S 5
    assert hurt(fight(raging, dummy(), name, 2, charge_bonus=1, **striking(name))) == about(1 - charge * later)


def striking(name):
    return {"play": "strike"} if name in ("showdown", "kill-team-port") else {}


@pytest.mark.parametrize("name", ROLLING)
@pytest.mark.parametrize(
    ("attacker", "hits", "wounds"),
    [
        (fighter(blade(accuracy=1)), 4, 3),
        (fighter(blade(accuracy=-2)), 1, 3),
        (fighter(blade(accuracy=5)), 5, 3),  # a natural 1 misses
        (fighter(blade("Shock", accuracy=-3)), 0, 3),  # a natural 6 is no automatic hit
        (fighter(pistol(accuracy=2)), 3, 3),
        (fighter(S=2, skills="Jump Booster"), 4, 3),
        (fighter(pistol(), skills="Jump Booster"), 4, 3),
    ],
)
def test_modifiers_to_hit(attacker, hits, wounds, name):
    criticals = d6(1) * (name == "showdown" and hits > 0)
    assert hurt(fight(attacker, dummy(), name)) == about((d6(hits) - criticals) * d6(wounds) + criticals)


def test_a_jump_booster_gives_its_strength_in_the_opposed_roll():
    assert hurt(lone_die(fighter(skills="Jump Booster"), dummy(), "opposed")) == about(per_die("opposed", d6(4)))


@pytest.mark.parametrize("name", ROLLING)
def test_a_fighter_charged_from_behind_is_at_minus_1_once(name):
    first = 1 - d6(2) * HALF
    assert fight(dummy(), PLAIN, name, from_behind=True).attacker_hurt == about(1 - first)
    assert fight(dummy(), PLAIN, name, 2, from_behind=True).attacker_hurt == about(1 - first * (1 - per_die(name)))


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize(
    ("traits", "defender", "parried"),
    [
        ("", dummy("Parry"), True),
        ("", dummy(skills="Parry"), True),
        ("", dummy("Parry", skills="Parry"), True),  # the new roll stands
        ("", dummy("Parry, Power"), True),
        ("Power", dummy("Parry", skills="Parry"), False),
        ("Power", dummy("Parry, Power"), True),
        ("Entangle", dummy("Parry, Power"), False),
    ],
)
def test_parry(traits, defender, parried, name):
    again = d6(1) if name == "opposed" else HALF if parried else 1  # in `opposed` it must be a 6 again
    assert hurt(lone_die(fighter(blade(traits)), defender, name)) == about(again * per_die(name))


@pytest.mark.parametrize("name", ROLLING)
def test_plain_parries_choose_first_and_like_weapons_each_parry(name):
    both_parried = 1 - (1 - HALF * per_die(name)) ** 2
    attacker = fighter(blade(), blade("Power", "Power blade"))
    assert hurt(fight(attacker, fighter(stick("Parry, Power"), stick("Parry")), name)) == about(both_parried)
    assert hurt(fight(fighter(A=2), fighter(stick("Parry"), stick("Parry")), name)) == about(both_parried)


@pytest.mark.parametrize("name", REACTING)
def test_a_parry_takes_a_special_six_and_then_the_first_weapon(name):
    shock_fails = 1 - d6(2) * HALF - d6(1)
    by_shock_die = (
        d6(1) * FAILS * shock_fails,  # its 6 is rolled again
        d6(2) * (HALF * FAILS * HALF + HALF * shock_fails),  # the blade's hit is rolled again, else this one
        d6(3) * (HALF * FAILS + HALF),
    )
    odds = fight(fighter(blade(), blade("Shock", "Baton")), dummy("Parry"), name)
    assert hurt(odds) == about(1 - sum(by_shock_die))


@pytest.mark.parametrize("name", STEPPING)
@pytest.mark.parametrize(
    ("defender", "first_hit_fails"),
    [
        (dummy("Parry"), FAILS),
        (dummy(skills="Step Aside"), HALF + HALF * HALF),
        (dummy(I=5, skills="Step Aside"), d6(2) + d6(4) * HALF),
        (dummy(skills="Step Aside, Heavy carapace"), d6(2) + d6(4) * HALF),
        (dummy(I=6, skills="Step Aside, Heavy carapace"), HALF),
    ],
)
def test_parries_and_step_aside_are_once_an_exchange(defender, first_hit_fails, name):
    unhurt = HALF**2 + HALF * first_hit_fails + HALF**2 * first_hit_fails * HALF  # no hit, one hit, two hits
    odds = fight(PLAIN, defender, name, charge_bonus=1, **one_by_one(name))
    assert hurt(odds) == about(1 - unhurt)


def one_by_one(name):
    return {"first_batch": "plain"} if name == "batches" else {}


@pytest.mark.parametrize("name", ROLLING)
def test_master_crafted(name):
    crafted, once = fighter(blade("Master-crafted")), per_die(name)
    assert hurt(fight(crafted, dummy(), name)) == about(once + HALF * once)
    # A first hit is parried, but a miss that was rolled again stands.
    assert hurt(fight(crafted, dummy("Parry"), name)) == about(HALF * once + HALF * once)
    assert hurt(fight(crafted, dummy(), name, 2)) == about(1 - (1 - once - HALF * once) * (1 - once))

    hit_fails = 1 - 2 * once
    unhurt = HALF**2 * hit_fails**2 + HALF * hit_fails * (1 - once) + HALF**2 * (1 - once)  # two hits, one, none
    assert hurt(fight(crafted, dummy(), name, charge_bonus=1, **one_by_one(name))) == about(1 - unhurt)

    mixed = fighter(blade(), blade("Master-crafted", "Heirloom"))
    assert hurt(fight(mixed, dummy(), name)) == about(1 - (1 - once) * (1 - once - HALF * once))


@pytest.mark.parametrize("name", ROLLING)
def test_combat_chems(name):
    attacks, fails = (1, 3, 4, 4, 5, 5), 1 - per_die(name)
    user = fighter(A=2, skills="Combat Chems")
    odds = fight(user, dummy(), name, combat_chems=True)
    assert hurt(odds) == about(1 - sum(d6(1) * fails**each for each in attacks))
    assert odds.not_modelled == ()

    paired = fight(fighter(blade("Paired"), A=2, skills="Combat Chems"), dummy(), name, combat_chems=True)
    assert hurt(paired) == about(1 - sum(d6(1) * fails ** (2 * each + 1) for each in attacks))

    # In the second exchange it is passive, and has its own Attacks again.
    twice = fight(user, dummy(), name, 2, combat_chems=True)
    assert hurt(twice) == about(1 - (1 - hurt(odds)) * fails**2)

    off = fight(user, dummy(), name)
    assert (hurt(off), off.not_modelled) == (about(1 - fails**2), ("Combat Chems",))


TWO_CLUBS = fighter(CLUB, CLUB, W=10)


@pytest.mark.parametrize("name", STEPPING)
@pytest.mark.parametrize(
    ("attacker", "disarms"),
    [
        (fighter(blade("Disarm")), d6(1)),
        (fighter(skills="Disarm"), d6(1)),
        (fighter(blade("Disarm"), skills="Disarm"), d6(2)),
        (fighter(blade("Disarm"), WS=6, skills="Disarm"), d6(1)),  # the 5 has to hit
        (fighter(pistol(), skills="Disarm"), 0),
        (unarmed(skills="Disarm"), 0),
    ],
)
def test_disarm(attacker, disarms, name):
    bare_dice = 2 if name == "batches" else 1  # a reaction loses the die for two weapons
    unhurt = disarms * FAILS**bare_dice + (1 - disarms) * (1 - HALF * d6(5)) ** 2
    assert fight(attacker, TWO_CLUBS, name).attacker_hurt == about(1 - unhurt)


@pytest.mark.parametrize("name", REACTING)
def test_a_disarming_5_is_first_in_threat_order_but_no_natural_6(name):
    attacker = fighter(POPGUN, blade("Disarm"), skills="Disarm")
    disarms = d6(2) * HALF  # Step Aside goes for it, whether or not the pistol hit
    unhurt = disarms * FAILS + (1 - disarms) * (1 - HALF * d6(5)) ** 2
    assert fight(attacker, TWO_CLUBS.replace(skills="Step Aside"), name).attacker_hurt == about(1 - unhurt)
    assert hurt(fight(fighter(blade("Disarm, Shock"), skills="Disarm"), dummy(), name)) == about(d6(2) * HALF + d6(1))


def test_a_fighter_disarmed_between_batches_keeps_its_parry():
    # The plain parry can't stop the Power die, which may disarm. It still stops the blade's.
    attacker = fighter(blade("Disarm, Power", "Power axe"), blade(), W=10)
    assert hurt(fight(attacker, dummy("Parry", W=10), "batches")) == about(1 - FAILS * (1 - HALF**3))


TANGLED = 1 - d6(1) * HALF  # a die at −2 does no harm


@pytest.mark.parametrize("name", STEPPING)
def test_entangle_is_minus_2_however_many_sixes_land(name):
    entangles = 1 - d6(5) ** 2
    odds = fight(fighter(blade("Entangle"), A=2), fighter(W=10), name)
    assert odds.attacker_hurt == about(1 - entangles * TANGLED - (1 - entangles) * FAILS)


def test_entangle_in_two_batches_is_still_minus_2():
    odds = fight(
        fighter(blade("Entangle"), W=10),
        fighter(blade(), blade(), W=10),
        "batches",
        charge_bonus=1,
        first_batch="plain",
    )
    unhurt = d6(1) * TANGLED**2 + d6(5) * FAILS * (d6(1) * TANGLED + d6(5) * FAILS)
    assert odds.attacker_hurt == about(1 - unhurt)


@pytest.mark.parametrize("name", STEPPING)
@pytest.mark.parametrize(
    ("skills", "stays_a_hit"),
    [("Counter-attack", HALF), ("Counter-attack, Parry", HALF**2), ("Counter-attack, Parry, Step Aside", HALF**3)],
)
def test_counter_attack(skills, stays_a_hit, name):
    odds = fight(PLAIN, fighter(W=10, skills=skills), name)
    assert odds.attacker_hurt == about(1 - stays_a_hit * FAILS - (1 - stays_a_hit) * FAILS**2)


def test_counter_attack_dice_in_batches_go_to_the_first_melee_weapon():
    odds = fight(dummy(), fighter(CLUB, blade(), skills="Counter-attack"), "batches", charge_bonus=1)
    assert odds.attacker_hurt == about(1 - FAILS * (1 - HALF * d6(5)) ** 3)


@pytest.mark.parametrize("name", STEPPING)
def test_counter_attack_disarm_and_entangle_do_nothing_for_the_side_that_goes_second(name):
    defender = fighter(blade("Disarm, Entangle"), W=10)
    odds = fight(fighter(CLUB, W=10, skills="Counter-attack"), defender, name, charge_bonus=1, **one_by_one(name))
    assert hurt(odds) == about(1 - (1 - HALF * d6(5)) ** 2)


@pytest.mark.parametrize("name", REACTING)
@pytest.mark.parametrize("bearer", [fighter(W=10, skills="Scrap Shield"), fighter(blade("Scrap Shield"), W=10)])
def test_a_scrap_shield_helps_against_the_reaction_only(bearer, name):
    odds = fight(bearer, bearer, name)
    assert (odds.attacker_hurt, odds.defender_hurt) == (about(HALF * HALF * d6(5)), about(HALF * HALF))


@pytest.mark.parametrize(
    ("attacker", "defender", "order"),
    [("", "", "DA"), ("Rain of Blows", "", "DAA"), ("", "Rain of Blows", "DDA"), ("Rain of Blows",) * 2 + ("DDAA",)],
)
def test_rain_of_blows(attacker, defender, order):
    # Each die fells 1 time in 4, so an exchange is worth 1/4 − 3/4 × 1/4 to the active side, and 9 in 16 go on.
    worth, goes_on = Fraction(1, 16), Fraction(9, 16)
    pair = [fighter(blade("Sever"), skills=skills) for skills in (attacker, defender)]

    def edge(turns):
        return sum((worth if side == "A" else -worth) * goes_on**n for n, side in enumerate(turns))

    assert fight(*pair, "necromunda-2023", 5).edge == about(edge(("A" + order * 2)[:5]))
    to_the_finish = worth + goes_on * edge(order) / (1 - goes_on ** len(order))
    assert fight(*pair, "necromunda-2023", "finish").edge == about(to_the_finish)
