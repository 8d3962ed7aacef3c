"""Necromunda 1995, worked by hand.

With one die each, a die is worth its face, or 0 on a 1 (the fumble gives the point back). So with `charge_bonus=-5`
the attacker of two plain fighters lands one hit on a 6 against a 1, and never more: `ONE_HIT`.
"""

from itertools import product

import pytest
from support import FIELDS, figures

import melee
from melee.games.necromunda_1995.game import Weapon
from melee.model.cells import Strength

GAME = "necromunda-1995"
ROSTER = melee.load_fighters(GAME)
PLAIN = ROSTER["Ganger with lasgun"]  # WS 3, BS 3, S 3, T 3, W 1, I 3, A 1, no save and a knife
ONE_HIT = 1 / 36
GAPS = {0: 6, 1: 4, 2: 4, 3: 3, 4: 2, 5: 1, 6: 1}
"""In how many ways of 36 one die is worth this much more than the other."""


def odds(attacker=PLAIN, defender=PLAIN, exchanges=1, charge_bonus=-5, **options):
    return melee.duel(attacker, defender, melee.ruleset(GAME, charge_bonus=charge_bonus, **options), exchanges)


def armed(weapons, **changes):
    return PLAIN.replace(weapons=weapons).replace(**changes)


def exactly(value):
    return pytest.approx(value, abs=1e-12)


def wounded(lead):
    """The chance that a plain fighter wounds another, with this lead and nobody winning a tie."""
    return sum(GAPS[abs(gap)] / 36 * (1 - 0.5 ** (gap + lead)) for gap in range(-6, 7) if gap + lead > 0)


@pytest.mark.parametrize("bonus", [-2, 0, 1, 3])
def test_the_higher_score_lands_the_difference(bonus):
    found = odds(charge_bonus=bonus)
    assert (found.defender_hurt, found.attacker_hurt) == exactly((wounded(bonus), wounded(-bonus)))
    assert found.both_down == found.no_reply == 0


@pytest.mark.parametrize(
    ("attacker", "defender", "lead"),
    [
        ({"WS": 5}, {}, 3),
        ({"skills": "Body Slam"}, {}, 2),
        ({}, {"skills": "Body Slam"}, 1),
        ({"skills": "Encumbered"}, {}, 0),
        ({}, {"skills": "Encumbered"}, 2),
    ],
)
def test_what_adds_to_a_score(attacker, defender, lead):
    assert odds(PLAIN.replace(**attacker), PLAIN.replace(**defender), charge_bonus=1).defender_hurt == exactly(
        wounded(lead)
    )


@pytest.mark.parametrize("two_dice", [{"A": 2}, {"weapons": "Club, Stub gun"}, {"skills": "Berserk Charge"}])
def test_a_second_six_is_a_critical_hit(two_dice):
    # Six behind, only two sixes (worth 7) against a 1 land a hit.
    assert odds(PLAIN.replace(**two_dice), charge_bonus=-6).defender_hurt == exactly(1 / 36 * 1 / 6 * 1 / 2)


def test_berserk_charge_doubles_attacks_but_not_the_second_weapon():
    # Three dice, seven behind: three sixes against a 1. A fourth die would make it likelier.
    berserk = armed("Club, Club", skills="Berserk Charge")
    assert odds(berserk, charge_bonus=-7).defender_hurt == exactly(1 / 216 * 1 / 6 * 1 / 2)
    assert figures(odds(defender=PLAIN.replace(skills="Berserk Charge"))) == exactly(figures(odds()))


def test_a_flail_fumbles_double():
    # The flail's 1 is worth -1: a 6 against it lands two hits, and a 5 one.
    assert odds(defender=armed("Flail")).defender_hurt == exactly((3 / 4 + 1 / 2) / 36)


# Six behind, a 6 against a 1 is a tie, and the attacker can do no better.
@pytest.mark.parametrize(
    ("attacker", "defender", "wins_the_tie"),
    [
        ({}, {}, False),
        ({"I": 4}, {}, True),
        ({"I": 7, "skills": "Carapace"}, {}, True),
        ({"I": 6, "skills": "Carapace"}, {}, False),
        ({"I": 1}, {"weapons": "Massive axe"}, True),
        ({"I": 9, "weapons": "Massive axe", "S": 1}, {}, False),
        ({"I": 4, "weapons": "Massive axe", "S": 1}, {"weapons": "Massive axe"}, True),
        ({"weapons": "Massive axe", "S": 1}, {"weapons": "Massive axe"}, False),
    ],
)
def test_ties(attacker, defender, wins_the_tie):
    found = odds(PLAIN.replace(**attacker), PLAIN.replace(**defender), charge_bonus=-6)
    assert found.defender_hurt == exactly(ONE_HIT / 2 * wins_the_tie)


# Four behind, the attacker needs the enemy's die to show 1, at first or when rolled again. Then its own 6 lands two
# hits and its 5 one. The last two columns count the enemy's faces that it parries, holding a 6 and holding a 5.
@pytest.mark.parametrize(
    ("attacker", "defender", "parry", "on_six", "on_five"),
    [
        ({"weapons": "Sword"}, {}, "losing", 4, 5),  # a 6 against a 2 is a harmless tie
        ({"skills": "Parry"}, {}, "losing", 4, 5),
        ({"weapons": "Sword"}, {"I": 4}, "losing", 5, 5),  # now that tie would be lost
        ({"weapons": "Sword"}, {}, "high", 3, 3),
        ({"weapons": "Sword", "skills": "Parry"}, {}, "losing", 4, 5),  # no die is rolled again twice
        ({"weapons": "Sword"}, {"skills": "Parry"}, "losing", 0, 0),
        ({"weapons": "Sword", "skills": "Parry"}, {"weapons": "Sword"}, "losing", 4, 5),
    ],
)
def test_parries(attacker, defender, parry, on_six, on_five):
    found = odds(PLAIN.replace(**attacker), PLAIN.replace(**defender), charge_bonus=-4, parry=parry)
    assert found.defender_hurt == exactly(((1 / 6 + on_six / 36) * 3 / 4 + (1 / 6 + on_five / 36) * 1 / 2) / 6)


def test_a_flail_allows_no_parry_and_none_is_left_to_cancel():
    flail = armed("Flail", skills="Parry")
    assert figures(odds(armed("Sword"), flail, "finish")) == exactly(figures(odds(armed("Club"), flail, "finish")))


def test_a_berserk_charger_parries_only_later():
    sword, club = (armed(weapon, skills="Berserk Charge") for weapon in ("Sword", "Club"))
    assert figures(odds(sword)) == exactly(figures(odds(club)))
    assert odds(sword, exchanges=2).edge > odds(club, exchanges=2).edge + 0.01


@pytest.mark.parametrize(
    ("strength", "toughness", "faces"),
    [(9, 3, 5), (5, 3, 5), (4, 3, 4), (3, 3, 3), (3, 4, 2), (3, 5, 1), (3, 6, 1), (3, 7, 0)],
)
def test_the_wound_chart(strength, toughness, faces):
    assert odds(PLAIN.replace(S=strength), PLAIN.replace(T=toughness)).defender_hurt == exactly(ONE_HIT * faces / 6)


@pytest.mark.parametrize(
    ("attacker", "defender", "through"),
    [
        ({}, {"save": 5}, 3 / 6 * 4 / 6),
        ({"S": 4}, {"save": 5}, 4 / 6 * 5 / 6),  # Strength 4 is AP -1
        ({"S": 5}, {"save": 5}, 5 / 6),  # a 7+ save is no save
        ({"S": 7}, {"save": 2}, 5 / 6 * 5 / 6),
        ({"S": 9, "weapons": "Stub gun"}, {"save": 5}, 3 / 6 * 4 / 6),  # a fixed S and AP
        ({"weapons": "Bolt pistol"}, {"save": 4}, 4 / 6 * 4 / 6),
        ({}, {"skills": "Step Aside"}, 1 / 2 * 3 / 6),
        ({"weapons": "Power fist"}, {"save": 4, "skills": "Dodge"}, 5 / 6 * 5 / 6),  # nothing modifies Dodge
        ({}, {"save": 4, "skills": "Dodge"}, 3 / 6 * 3 / 6 * 5 / 6),
        ({"S": 4}, {"save": 5, "skills": "Iron Jaw"}, 3 / 6 * 4 / 6),  # Strength 3, so AP 0 as well
        ({"S": 1}, {"T": 4, "skills": "Iron Jaw"}, 1 / 6),  # Strength 0 could not wound
    ],
)
def test_one_hit(attacker, defender, through):
    assert odds(PLAIN.replace(**attacker), PLAIN.replace(**defender)).defender_hurt == exactly(ONE_HIT * through)


@pytest.mark.parametrize(
    ("defender", "down"),
    [
        ({}, 5 / 6),
        ({"skills": "True Grit"}, 4 / 6),
        ({"W": 2}, 0),
        ({"WS": 1, "BS": 1}, 1),  # a Flesh Wound leaves both at 0
        ({"WS": 1, "BS": 2}, 5 / 6),
    ],
)
def test_injuries(defender, down):
    target = PLAIN.replace(**defender)
    assert odds(PLAIN.replace(WS=target.WS), target).attacker_wins == exactly(ONE_HIT / 2 * down)


def test_hits_alternate_between_weapons_and_the_first_starts():
    # Two dice, six behind a flail: against its 1 (worth -1), two sixes land two hits, and one 6 with a 2 to 5 one.
    def hurt(weapons):
        return odds(armed(weapons), armed("Flail"), charge_bonus=-6).defender_hurt

    both = 1 - 1 / 6 * 1 / 2
    assert hurt("Power fist, Club") == exactly((1 / 36 * both + 8 / 36 * 5 / 6) / 6)
    assert hurt("Club, Power fist") == exactly((1 / 36 * both + 8 / 36 * 1 / 2) / 6)


def test_a_flesh_wound_costs_weapon_skill_in_the_next_exchange():
    # The defender can't wound T 7. Each hit of the attacker is a Flesh Wound 1 time in 12, and downs 5 times in 12.
    attacker, defender = PLAIN.replace(T=7), PLAIN.replace(BS=10)

    def downs(lead):
        return sum(GAPS[abs(gap)] / 36 * (1 - (7 / 12) ** (gap + lead)) for gap in range(-6, 7) if gap + lead > 0)

    down, grazed = ONE_HIT * 5 / 12, ONE_HIT / 12
    assert odds(attacker, defender, 2).attacker_wins == exactly(
        down + grazed * downs(1) + (1 - down - grazed) * downs(0)
    )


def test_weapon_skill_stops_at_zero():
    # At WS 0 a Flesh Wound changes nothing, so each exchange downs the defender with the same chance.
    attacker, defender = PLAIN.replace(WS=0, T=7), PLAIN.replace(WS=0, BS=10)
    each = sum(GAPS[gap] / 36 * (1 - (7 / 12) ** gap) for gap in range(1, 7))
    assert odds(attacker, defender, 2, charge_bonus=0).attacker_wins == pytest.approx(1 - (1 - each) ** 2, abs=1e-10)


def test_fighters_that_cannot_wound_each_other_stay_standing():
    tough = PLAIN.replace(T=7)
    assert odds(tough, tough, "finish").both_standing == exactly(1)
    assert "too weak to wound" in repr(melee.narrate(tough, tough, melee.ruleset(GAME, charge_bonus=10), seed=1))


def test_the_only_fighter_that_can_wound_wins_in_the_end_however_long_it_takes():
    master = PLAIN.replace(WS=9, A=6, S=1)
    assert odds(master, PLAIN.replace(T=5), "finish").defender_wins == pytest.approx(1, abs=1e-9)


def test_a_parry_is_a_decision():
    assert odds(armed("Sword")).effort.decisions == exactly(1)
    assert odds().effort.decisions == 0


def test_what_is_not_modelled_is_named():
    maul = Weapon(name="Shock maul", S=Strength(5, False), AP=-2, traits=("Parry", "Out of Action"))
    found = odds(PLAIN.replace(weapons=maul), PLAIN.replace(skills="Feint, true grit"))
    assert found.not_modelled == ("Feint", "Out of Action")


@pytest.mark.parametrize(("typed", "shown"), [("s", "S"), ("−2", "-2"), ("-", "-"), (0, "-")])
def test_save_modifiers_are_read_as_typed(typed, shown):
    assert armed("Club", AP=typed).weapons[0].as_row()["AP"] == shown


@pytest.mark.parametrize(
    ("changes", "advice"),
    [({"AP": "S+1"}, "S for a modifier by Strength"), ({"WS": "3+"}, "whole number"), ({"A": 11}, "1 to 10")],
)
def test_bad_stats_are_refused(changes, advice):
    with pytest.raises(melee.MeleeError, match=advice):
        armed("Club", **changes)


def test_roles_are_inferred_as_the_roster_gives_them():
    assert [each.inferred_role() for each in ROSTER.values()] == [each.role for each in ROSTER.values()]
    assert PLAIN.replace(role="", W=2, A=2).role == "specialist"


def test_every_pairing_of_the_roster_ends_with_one_fighter_down():
    for attacker, defender in product(ROSTER.values(), repeat=2):
        found = melee.duel(attacker, defender, GAME, "finish")
        assert found.attacker_wins + found.defender_wins == pytest.approx(1, abs=1e-9)
        assert found.not_modelled == ()


def test_a_cell_of_a_sweep_is_the_lone_duel():
    a, b = ROSTER["Leader with two swords"], ROSTER["Ganger with club"]
    vary = {"both.A": [1, 2], "attacker.WS": [2, 5], "charge_bonus": [-1, 2], "defender.AP": ["S", -2]}
    for cell in melee.sweep(a, b, GAME, 2, vary).to_dict("records"):
        attacker = a.replace(A=cell["both.A"], WS=cell["attacker.WS"])
        lone = odds(attacker, b.replace(A=cell["both.A"], AP=cell["defender.AP"]), 2, cell["charge_bonus"])
        assert {field: cell[field] for field in FIELDS} == exactly(figures(lone))


def test_rolled_dice_agree_with_the_exact_odds():
    a = ROSTER["Leader with two swords"].replace(skills="Step Aside, True Grit")
    b = ROSTER["Leader with power fist"].replace(W=2, skills="Dodge, Iron Jaw")
    exact, rolled = (
        melee.duel(a, b, GAME, "finish"),
        melee.simulate(a, b, GAME, exchanges="finish", trials=2000, seed=1),
    )
    assert figures(rolled) == pytest.approx(figures(exact), abs=0.06)
    assert rolled.effort == pytest.approx(exact.effort, rel=0.06)


def test_the_story_shows_how_a_score_is_made_up():
    heavy = ROSTER["Heavy with heavy stubber"].replace(A=10)
    story = repr(melee.narrate(heavy, ROSTER["Juve with sword"], GAME, seed=1))
    assert "Heavy with heavy stubber adds 3 to its score: WS 3, charging +1, Encumbered -1" in story
    ones = next(line for line in story.splitlines() if "Attack dice" in line and line.count("[") == 10).count("[1]")
    assert f"{ones} fumble" in story
