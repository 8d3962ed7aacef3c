"""Charges, mobs and queues in Space Hulk, Kill Team and 1995, worked by hand."""

import pytest
from support import reference

import melee
from melee.games import kill_team
from melee.games.space_hulk import Dice
from melee.games.space_hulk.fighter import model_with

ONE_DIE = model_with(Dice(1, 0))
STRIKE = melee.ruleset("kill-team", play="strike")


def operative(W, A, hit, normal, critical, M=None):
    weapon = kill_team.Weapon(name="Blade", A=A, WS=hit, normal=normal, critical=critical)
    return kill_team.Fighter(name="Operative", M=M, W=W, weapons=(weapon,))


def test_psi_that_was_not_needed_is_kept_for_the_next_enemy():
    # Of 36 rolls, 15 win unaided, 6 need the point to win, and 5 need it to tie, which leaves an even fight.
    kept, spent = 15 / 36, (6 + 5 / 2) / 36
    odds = melee.brawl([ONE_DIE] * 2, [ONE_DIE.replace(psi=1)], "space-hulk-3e", queue=True)
    assert odds.defender_wins == pytest.approx(kept * (kept + spent) + spent / 2)


def test_spent_psi_is_not_a_hurt():
    odds = melee.duel(ONE_DIE, ONE_DIE.replace(psi=1), "space-hulk-3e")
    assert (odds.defender_hurt, odds.defender_damage_taken) == pytest.approx((10 / 36, 10 / 36))


def test_psi_is_not_renewed_by_each_charge_of_a_mob():
    # The first enemy dies in its charge or, after a tie, in the reply. The second must die in its charge.
    kept, spent = 15 / 36, 6 / 36 + 5 / 36 * 15 / 36
    odds = melee.brawl([ONE_DIE] * 2, [ONE_DIE.replace(psi=1)], "space-hulk-3e")
    assert odds.defender_wins == pytest.approx(kept * 21 / 36 + spent * 15 / 36)


def test_guard_stays_with_the_defenders_of_a_queue():
    # Against a 1 to 6, a die that is rolled again unless it wins (or ties on a 4 or more) wins and loses so often.
    wins = sum((6 - x) / 6 + (x - (x >= 4)) / 6 * (6 - x) / 6 for x in range(1, 7))
    loses = sum((x - (x >= 4)) / 6 * (x - 1) / 6 for x in range(1, 7))
    rules = melee.ruleset("space-hulk-3e", guard=True)
    assert melee.brawl([ONE_DIE] * 2, [ONE_DIE], rules, queue=True).defender_wins == pytest.approx(
        (wins / (wins + loses)) ** 2
    )
    assert melee.brawl([ONE_DIE], [ONE_DIE] * 2, rules, queue=True).attacker_wins == pytest.approx(
        (loses / (wins + loses)) ** 2
    )


@pytest.mark.parametrize(("hit", "misses"), [(4, 3 / 6 * 3 / 6 * 2 / 6 * 1 / 6), (2, (1 / 6) ** 4)])
def test_each_friend_makes_hit_one_better_down_to_two(hit, misses):
    # The first charges alone and is fought alone. The second arrives to one friend, and the third to two.
    odds = melee.brawl([operative(1, 1, hit, 1, 1)] * 3, [operative(1, 1, 4, 0, 0)], STRIKE)
    assert odds.both_standing == pytest.approx(misses)
    assert not odds.caveat


def test_the_lone_operative_has_no_assists():
    odds = melee.brawl([operative(1, 1, 4, 1, 1)], [operative(1, 1, 4, 0, 0)] * 2, STRIKE)
    assert odds.defenders_down == pytest.approx((3 / 4, 1 / 2))


@pytest.mark.parametrize(("again", "wins"), [(True, 0.625493), (False, 0.514006)])
def test_fighting_twice(again, wins):
    marine = operative(14, 5, 3, 4, 5)
    rules = STRIKE.replace(attacker_again=again)
    assert melee.duel(marine, marine, rules, 2).attacker_wins == pytest.approx(wins, abs=1e-6)
    assert melee.brawl([marine], [marine], rules).attacker_wins == pytest.approx(wins, abs=1e-6)


def test_fighting_again_stays_with_the_attacker_that_is_charged():
    # Whoever goes first in every exchange wins 1/2 + 1/4 of the same again: 2/3. It gets there after two misses, or
    # wins by a hit after the charger's miss.
    even = operative(1, 1, 4, 1, 1, M=6)
    odds = melee.charge(even, even, STRIKE.replace(attacker_again=True), distance=9)
    assert (odds.attacker_charges, odds.attacker_wins) == pytest.approx((0, 1 / 4 + 1 / 4 * 2 / 3))


@pytest.mark.parametrize(("game", "name"), [("kill-team", "Kommando Boy"), ("necromunda-1995", "Ganger with club")])
def test_a_charge_covers_eight_inches(game, name):
    fighter = melee.load_fighters(game)[name]  # M 6 + 2, and twice M 4
    edge = melee.duel(fighter, fighter, exchanges="finish").edge
    for distance, arrives in {8: 1, 9: 0, 16: 0, 17: 1}.items():
        odds = melee.charge(fighter, fighter, distance=distance)
        assert (odds.attacker_charges, odds.edge) == pytest.approx((arrives, edge if arrives else -edge))


@pytest.mark.parametrize("game", ["kill-team", "necromunda-1995"])
def test_a_roster_without_move_opens_and_only_a_charge_asks_for_it(game):
    fighter = next(iter(reference(game).values()))
    with pytest.raises(melee.MeleeError, match="Add the column M"):
        melee.charge(fighter, fighter, distance=5)


def test_1995_says_that_numbers_are_left_out():
    ganger = melee.load_fighters("necromunda-1995")["Ganger with club"]
    assert melee.brawl([ganger] * 2, [ganger]).not_modelled == ("The bonus for numbers",)
    assert melee.brawl([ganger] * 2, [ganger], queue=True).not_modelled == ()
