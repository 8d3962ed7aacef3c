"""What carries from one MechWarrior round to the next. With skill 0, 2d10 hits 45% of the time, and with 2 more 64%."""

import pytest
from pytest import approx
from support import reference

import melee

CIVILIAN = reference("mechwarrior")["Ref Civilian"]  # STR, RFL and WIL 3, skill 0, no armour and no weapon
WALL = CIVILIAN.replace(armour=12, cover=100)


def test_the_charge_bonus_is_for_the_first_round_only():
    odds = melee.duel(WALL, CIVILIAN, melee.ruleset("mechwarrior-base", charge_bonus=2), 2)
    assert 1 - odds.defender_hurt == approx(0.36 * 0.55)


def test_armour_that_covers_nothing_stops_nothing():
    assert melee.duel(WALL, WALL.replace(cover=0), "mechwarrior-base").defender_hurt == approx(0.45)


@pytest.mark.parametrize(("manoeuvres", "decisions"), [(True, 2), (False, 0)])
def test_each_picks_a_manoeuvre_only_where_there_are_any(manoeuvres, decisions):
    odds = melee.duel(WALL, WALL, melee.ruleset("mechwarrior-optional", manoeuvres=manoeuvres))
    assert odds.effort.decisions == approx(decisions)


def test_the_choke_count_ends_with_the_hold():
    ends = melee.duel(WALL, CIVILIAN, melee.ruleset("mechwarrior-optional", attacker_tactic="grapple-choke"), 2).ends
    assert {(holder.chokes, victim.held) for holder, victim in ends} == {(0, False), (0, True), (1, True)}


def test_a_hold_ends_when_the_holder_goes_down():
    rules = melee.ruleset("mechwarrior-optional", attacker_tactic="grapple-choke")
    ends = melee.duel(CIVILIAN.replace(WIL=1), CIVILIAN, rules, 2).ends
    assert {(holder.down, victim.held) for holder, victim in ends} == {(False, False), (False, True), (True, False)}
    rules = melee.ruleset("mechwarrior-optional", defender_tactic="grapple-choke")
    ends = melee.duel(CIVILIAN, CIVILIAN.replace(WIL=1), rules, 2).ends
    assert {victim.held for victim, holder in ends if holder.down} == {False}
