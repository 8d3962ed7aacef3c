"""Each ruleset's own rules and options, and its effort at the table, worked by hand."""

from fractions import Fraction
from itertools import product
from math import prod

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
    unarmed,
)

DEADLY = fighter(blade("Sever"))  # any wound fells
FELLS, FAILS = HALF * HALF, 1 - HALF * HALF  # for one of its dice
STRONG, WEAK = DEADLY.replace(S=6, T=6), DEADLY  # they wound each other on 2+ and on a 6


def outcome(odds):
    return odds.attacker_wins, odds.defender_wins, odds.both_down, odds.no_reply


def expect(*chances):
    return tuple(map(about, chances))


def test_2023():
    charge = 1 - FAILS**2
    assert outcome(fight(DEADLY, DEADLY, "necromunda-2023", charge_bonus=1)) == expect(
        charge, (1 - charge) * FELLS, 0, charge
    )


def test_batches():
    odds = fight(DEADLY, DEADLY, "batches", charge_bonus=1, first_batch="plain")  # its die, theirs, its other
    assert outcome(odds) == expect(FELLS + FAILS**2 * FELLS, FAILS * FELLS, 0, FELLS)


@pytest.mark.parametrize(
    ("attacks", "first_batch", "size"),
    [(1, "plus-charge", 3), (1, "at-least-two", 2), (1, "plain", 1), (3, "plus-charge", 5), (3, "at-least-two", 3)],
)
def test_the_first_batch(attacks, first_batch, size):
    paired = fighter(blade("Sever, Paired"), A=attacks)
    assert fight(paired, DEADLY, "batches", charge_bonus=2, first_batch=first_batch).no_reply == about(1 - FAILS**size)


def test_the_articles_example_runs_3_2_3_1():
    a, b = DEADLY.replace(A=3), fighter(blade("Sever"), blade("Sever"), A=2)
    odds = fight(a, b, "batches", charge_bonus=3, first_batch="plain")
    assert odds.attacker_wins == about((1 - FAILS**3) * (1 + FAILS**5))
    assert odds.defender_wins == about(FAILS**3 * (1 - FAILS**2) + FAILS**8 * FELLS)


CHARGER_FIRST = (1 - FAILS**2, FAILS**2 * FELLS, 0, 1 - FAILS**2)
DEFENDER_FIRST = (FAILS * (1 - FAILS**2), FELLS, 0, 0)


@pytest.mark.parametrize(
    ("attacker", "defender", "options", "expected"),
    [
        (DEADLY, DEADLY, {}, CHARGER_FIRST),
        (DEADLY, DEADLY.replace(I=2), {}, DEFENDER_FIRST),
        (DEADLY.replace(I=2), DEADLY.replace(I=2), {}, CHARGER_FIRST),
        (DEADLY, DEADLY.replace(I=3), {"charge_initiative": 2}, CHARGER_FIRST),
        (DEADLY, DEADLY.replace(I=3), {"ties": "active"}, CHARGER_FIRST),
        (DEADLY.replace(skills="Heavy carapace"), DEADLY.replace(I=3), {}, DEFENDER_FIRST),
        (
            DEADLY,
            DEADLY.replace(I=3, skills="Counter-attack"),
            {"ties": "simultaneous"},
            ((1 - FAILS**2) * FAILS, FAILS**2 * FELLS, (1 - FAILS**2) * FELLS, 0),
        ),
    ],
)
def test_initiative(attacker, defender, options, expected):
    assert outcome(fight(attacker, defender, "initiative", charge_bonus=1, **options)) == expect(*expected)


def test_initiative_ties_go_to_the_higher_dice():
    # Of the 18 pairs of faces in which one side hits, its face is higher in 12, level in 3 and lower in 3.
    wins = (12 * HALF + 3 * HALF**2 + 3 * HALF**2) / 36
    odds = fight(DEADLY, DEADLY, "initiative", charge_initiative=0)
    assert outcome(odds) == expect(wins, wins, 3 * HALF**2 / 36, 12 * HALF / 36)


# With one die each, a 1 is worth 0 since it gives the enemy 1. Of the 36 pairs, so many differ by each amount.
GAPS = {0: 6} | {sign * gap: ways for gap, ways in enumerate((4, 4, 3, 2, 1, 1), 1) for sign in (1, -1)}


def felled_by(lead):
    return sum(Fraction(ways, 36) * (1 - HALF ** (gap + lead)) for gap, ways in GAPS.items() if gap + lead > 0)


def test_opposed():
    assert outcome(fight(DEADLY, DEADLY, "opposed", charge_bonus=1)) == expect(felled_by(1), felled_by(-1), 0, 0)
    assert outcome(fight(DEADLY, DEADLY.replace(WS=2), "opposed")) == expect(felled_by(-2), felled_by(2), 0, 0)


@pytest.mark.parametrize("slower", [DEADLY.replace(I=5), DEADLY.replace(skills="Heavy carapace")])
def test_level_scores_give_the_better_initiative_one_hit(slower):
    assert outcome(fight(DEADLY, slower, "opposed")) == expect(felled_by(0) + d6(1) * HALF, felled_by(0), 0, 0)


def test_opposed_parries_cancel():
    parrying = fighter(blade("Parry"))
    assert hurt(lone_die(parrying, parrying, "opposed")) == about(per_die("opposed"))


def by_every_roll(dice, faces):
    """The chance that `dice` dice hurt a one-die enemy, if the hits in turn wound on so many `faces`."""

    def score(mine, theirs):
        return max(mine) + max(mine.count(6) - 1, 0) + theirs.count(1)

    rolls = list(product(range(1, 7), repeat=dice + 1))
    margins = [score(roll[1:], roll[:1]) - score(roll[:1], roll[1:]) for roll in rolls]
    shares = {margin: Fraction(margins.count(margin), len(rolls)) for margin in set(margins) if margin > 0}
    return sum(share * (1 - prod(1 - d6(n) for n in faces[:margin])) for margin, share in shares.items())


@pytest.mark.parametrize(
    ("attacker", "dice", "faces"),
    [
        (fighter(A=3), 3, [3] * 12),
        (fighter(blade("Paired"), skills="Berserker"), 4, [3] * 12),
        (fighter(pistol(S=1), blade(S=6)), 2, [1, 5] * 6),
        (fighter(pistol(S=1), A=2), 2, [1] * 12),
        (fighter(pistol(S=1), blade(), skills="Crushing Blow"), 2, [1, 4] + [1, 3] * 5),
        (fighter(blade("Unwieldy"), pistol(S=1)), 1, [3] * 12),
        (fighter(blade("Unwieldy"), pistol(S=1), skills="Bulging Biceps"), 2, [3, 1] * 6),
    ],
)
def test_opposed_dice_and_weapons(attacker, dice, faces):
    assert hurt(fight(attacker, fighter(), "opposed")) == about(by_every_roll(dice, faces))


def test_opposed_combat_chems():
    expected = sum(d6(1) * by_every_roll(attacks, [3] * 12) for attacks in (1, 2, 3, 3, 4, 4))
    assert hurt(fight(fighter(skills="Combat Chems"), fighter(), "opposed", combat_chems=True)) == about(expected)


STRIKES = d6(2) * HALF + d6(1)  # one showdown die wounds


def test_showdown_strikes_land_on_both_sides():
    assert outcome(fight(DEADLY, DEADLY, "showdown")) == expect(*[STRIKES * (1 - STRIKES)] * 2, STRIKES**2, 0)


@pytest.mark.parametrize(
    ("options", "hit_hit", "critical_hit", "hit_critical"),
    [  # the strong attacker's edge when both hit; with two criticals it is 0
        ({}, 0, 1 - d6(1), d6(5) - 1),
        ({"blocks": "unspent"}, d6(5) - d6(1), 1 - d6(1), d6(5) - 1),
        ({"play": "strike"}, d6(5) - d6(1), 1 - d6(1), d6(5) - 1),
        ({"play": "block"}, 0, 0, 0),
        ({"attacker_play": "block"}, 0, 0, d6(5) - 1),
        ({"defender_play": "block"}, 0, 1 - d6(1), 0),
    ],
)
def test_showdown_blocks(options, hit_hit, critical_hit, hit_critical):
    one_misses = HALF * (d6(2) * d6(5) + d6(1)) - HALF * (d6(2) * d6(1) + d6(1))
    both_hit = d6(2) ** 2 * hit_hit + d6(1) * d6(2) * (critical_hit + hit_critical)
    assert fight(STRONG, WEAK, "showdown", **options).edge == about(one_misses + both_hit)


BIONIC, BICEPS = unarmed(skills="Bionic Arm"), fighter(blade("Unwieldy"), skills="Bulging Biceps")
BARE = d6(1) * HALF + d6(1)  # one unarmed die, at 5+

# The attacker, the options, and the chance that it hurts a dummy.
VARIANTS = {
    "unarmed is −1 to hit, once": (unarmed(), {}, BARE),
    "unarmed at −1 Strength instead": (unarmed(), {"unarmed": "strength"}, d6(2) * d6(2) + d6(1)),
    "−1 Strength is not for weapons": (fighter(), {"unarmed": "strength"}, STRIKES),
    "a Bionic Arm without the option": (BIONIC, {}, BARE),
    "the option without a Bionic Arm": (unarmed(), {"bionic_arm": True}, BARE),
    "a Bionic Arm": (BIONIC, {"bionic_arm": True}, STRIKES),
    "a Bionic Arm lifts −1 Strength": (BIONIC, {"bionic_arm": True, "unarmed": "strength"}, STRIKES),
    "Unwieldy is −1, and critical on 5": (fighter(blade("Unwieldy"), WS=3), {}, d6(1) * HALF + d6(2)),
    "a 5 that misses is no critical": (fighter(blade("Unwieldy"), WS=5), {}, d6(1)),
    "Bulging Biceps without the option": (BICEPS, {}, d6(2)),
    "the option without Bulging Biceps": (fighter(blade("Unwieldy")), {"bulging_biceps": True}, d6(2)),
    "Bulging Biceps": (BICEPS, {"bulging_biceps": True}, d6(1) * HALF + d6(2)),
    "two wound rolls": (fighter(), {"critical": "two-wound-rolls"}, d6(2) * HALF + d6(1) * (1 - HALF**2)),
    "two Toxin rolls": (
        fighter(blade("Toxin")),
        {"critical": "two-wound-rolls"},
        d6(2) * d6(4) + d6(1) * (1 - d6(2) ** 2),
    ),
    "empty hands": (unarmed(), {"empty_hands": True}, 1 - (1 - BARE) ** 2),
    "empty hands, a lone Sidearm": (fighter(pistol()), {"empty_hands": True}, 1 - (1 - STRIKES) * (1 - BARE)),
    "empty hands, two Sidearms": (fighter(pistol(), pistol()), {"empty_hands": True}, 1 - (1 - STRIKES) ** 2),
    "empty hands, a blade": (fighter(), {"empty_hands": True}, STRIKES),
    "pistol accuracy": (fighter(pistol(accuracy=1)), {"pistol_accuracy": True}, d6(3) * HALF + d6(1)),
    "a blade's accuracy counts once": (fighter(blade(accuracy=1)), {"pistol_accuracy": True}, d6(3) * HALF + d6(1)),
    "7+ never hits": (unarmed(WS=6), {}, 0),
    "improbable, and no critical": (unarmed(WS=6), {"improbable": True}, d6(1) * d6(1) * HALF),
    "improbable at 8+": (fighter(blade(accuracy=-4)), {"improbable": True}, d6(1) * d6(3) * HALF),
    "6+ is not improbable": (unarmed(WS=5), {"improbable": True}, d6(1)),
}


@pytest.mark.parametrize("case", VARIANTS)
def test_showdown_variant(case):
    attacker, options, expected = VARIANTS[case]
    assert hurt(fight(attacker, dummy(), "showdown", play="strike", **options)) == about(expected)


def test_a_two_wound_roll_critical_can_take_two_wounds_but_is_blocked_as_one():
    assert down(fight(DEADLY, dummy(W=2), "showdown", critical="two-wound-rolls")) == about(d6(1) * HALF**2)
    odds = fight(
        DEADLY, DEADLY.replace(W=2), "showdown", critical="two-wound-rolls", attacker_play="strike", play="block"
    )
    assert down(odds) == about(d6(1) * d6(5) * HALF**2)


def test_an_unwieldy_5_counts_as_a_natural_6():
    assert hurt(fight(fighter(blade("Unwieldy, Power")), dummy(save=2), "showdown")) == about(d6(2))


def test_a_parry_takes_a_critical_first():
    # The dice are two misses, a miss and a hit, or two hits that are not both critical.
    unhurt = HALF**2 + HALF * (1 - STRIKES) + (d6(2) ** 2 + 2 * d6(1) * d6(2)) * (1 - STRIKES) * HALF
    assert hurt(fight(fighter(A=2), dummy("Parry"), "showdown")) == about(1 - unhurt)


SPEAR, GUN = fighter(blade("Sever, Versatile")), fighter(pistol("Sever"))
DUEL = (STRIKES * (1 - STRIKES), STRIKES * (1 - STRIKES), STRIKES**2, 0)
OUTREACHED = ((1 - STRIKES) * STRIKES, STRIKES, 0, 0)


@pytest.mark.parametrize(
    ("attacker", "defender", "options", "expected"),
    [
        (DEADLY, SPEAR, {}, OUTREACHED),
        (DEADLY, SPEAR, {"play": "block"}, OUTREACHED),
        (DEADLY, SPEAR, {"versatile": "halts"}, (0, STRIKES, 0, 0)),
        (DEADLY, SPEAR, {"versatile": "off"}, DUEL),
        (SPEAR, SPEAR, {}, DUEL),
        (SPEAR, DEADLY, {}, DUEL),
        (DEADLY, GUN, {}, DUEL),
        (DEADLY, GUN, {"versatile_pistols": True}, OUTREACHED),
        (GUN, SPEAR, {"versatile_pistols": True}, DUEL),
        (DEADLY, SPEAR, {"from_behind": True}, (FELLS, FAILS * d6(2) * HALF, 0, FELLS)),
    ],
)
def test_versatile(attacker, defender, options, expected):
    assert outcome(fight(attacker, defender, "showdown", **options)) == expect(*expected)


def test_versatile_acts_in_the_first_exchange_only():
    assert fight(DEADLY, SPEAR, "showdown", 2, versatile="halts").both_down == about((1 - STRIKES) * STRIKES**2)


def test_the_port_lands_each_strike_at_once_with_no_modifier_and_no_automatic_wound():
    assert outcome(fight(DEADLY, DEADLY, "kill-team-port")) == expect(FELLS, FAILS * FELLS, 0, FELLS)
    assert hurt(fight(unarmed(), dummy(), "kill-team-port")) == about(HALF * HALF)
    assert outcome(fight(DEADLY, SPEAR, "kill-team-port")) == expect(FELLS, FAILS * FELLS, 0, FELLS)


def test_in_the_port_the_weaker_side_blocks_if_it_moves_first():
    one_misses = HALF**2 * (d6(1) - d6(5))
    cannot_block = d6(2) * d6(1) * (d6(1) - d6(5) * d6(5))  # its plain hit against a critical
    assert fight(WEAK, STRONG, "kill-team-port").edge == about(one_misses + cannot_block)
    assert fight(STRONG, WEAK, "kill-team-port").attacker_wins == about(HALF * d6(5))


def test_best_play_blocks_for_the_sake_of_the_next_exchange_and_greedy_play_does_not():
    # The attacker falls only to a wound in each exchange, and in the second the defender strikes first.
    a, b = fighter(W=2), DEADLY.replace(W=10)
    unblocked = d6(2) * HALF + d6(1) * d6(5)
    assert fight(a, b, "kill-team-port", 2).defender_wins == about(unblocked * HALF * FELLS)
    assert fight(a, b, "kill-team-port", 2, play="greedy").defender_wins == about(FELLS * FELLS)


STURDY = fighter(W=10, save=5, A=2)  # it never falls
A_HIT = 1 + HALF  # a wound roll, and half the time a save


@pytest.mark.parametrize(
    ("name", "options", "throws_to_hit", "after_a_die"),
    [
        ("necromunda-2023", {}, 2, HALF * A_HIT),
        ("initiative", {}, 2, HALF * A_HIT),
        ("initiative", {"charge_initiative": 0}, 2, HALF * A_HIT),
        ("batches", {}, 2, HALF * A_HIT),
        ("batches", {"first_batch": "plain"}, 3, HALF * A_HIT),
        ("kill-team-port", {"play": "strike"}, 2, HALF * A_HIT),
        ("showdown", {"play": "strike"}, 2, d6(2) * A_HIT + d6(1)),
        ("showdown", {"play": "strike", "critical": "two-wound-rolls"}, 2, d6(2) * A_HIT + d6(1) * 2 * A_HIT),
    ],
)
def test_dice_and_throws(name, options, throws_to_hit, after_a_die):
    effort = fight(STURDY, STURDY, name, charge_bonus=1, **options).effort  # 3 dice against 2
    assert effort[:2] == expect(5 + 5 * after_a_die, throws_to_hit + 5 * after_a_die)
    assert (effort.decisions > 0) == ("play" in options)


def test_effort_of_the_opposed_roll():
    hits = sum(Fraction(ways, 36) * abs(gap) for gap, ways in GAPS.items())
    one_die = STURDY.replace(A=1)
    assert fight(one_die, one_die, "opposed").effort == expect(2 + hits * A_HIT, 2 + hits * A_HIT, 0)


def test_a_fighter_that_is_down_rolls_nothing_and_injury_dice_are_one_throw():
    a_blow = HALF * (1 + HALF * 2), HALF * (1 + HALF)  # D 2 is two Injury dice
    reacts = 1 - HALF * HALF * (1 - d6(2) ** 2)
    odds = fight(fighter(blade(D=2)), fighter(blade(D=2)), "necromunda-2023")
    assert odds.effort == expect(*((1 + each) * (1 + reacts) for each in a_blow), 0)


def test_effort_of_parries_step_aside_dodge_and_rapid_fire():
    after_a_hit = 1 + (d6(3) + 2 * d6(2) + 3 * d6(1)) * (1 + HALF)  # the Firepower die, then wound rolls and Dodges
    rolls = 1 + HALF + HALF**2 + HALF**3 * after_a_hit + 1  # to hit, parried, Step Aside, the hit, the reaction
    odds = fight(fighter(pistol("Rapid Fire (1)")), dummy("Parry", W=10, skills="Step Aside, Dodge"), "necromunda-2023")
    assert odds.effort == expect(rolls, rolls, 0)


def test_nothing_is_rolled_for_hits_on_a_fighter_that_is_out_of_action():
    # Each die is a pistol's. A burst makes wound rolls until one wounds, and takes the target out 31 times in 48.
    wound_rolls = d6(3) + d6(2) * (1 + HALF) + d6(1) * (1 + HALF + HALF**2)
    survives = 1 - HALF * Fraction(31, 48)
    gun = pistol("Rapid Fire (1), Sever")
    dice = 2 + (1 + survives) * HALF * (1 + wound_rolls) + survives**2
    assert fight(fighter(gun, gun), dummy(), "necromunda-2023").effort.dice == about(dice)


@pytest.mark.parametrize(
    ("name", "options", "sides"),
    [("showdown", {}, 2), ("showdown", {"blocks": "unspent"}, 1), ("kill-team-port", {}, 1)],
)
def test_a_decision_needs_a_hit_that_can_block(name, options, sides):
    can_block = d6(1) * d6(3) + d6(2) * d6(2)  # a critical against any hit, or a plain hit against its like
    assert fight(DEADLY, DEADLY, name, **options).effort.decisions == about(sides * can_block)
