"""Dice steps: their chances, what they take at the table, and what is refused."""

import pytest
from pytest import approx

from melee.engine import ATTACKER, MeleeError, chance, dice, die, limits, pick, say, total
from melee.engine.exact.fold import chances, fold

D6 = die("D6", range(1, 7))


@pytest.mark.parametrize(("roll", "value"), [(dice, ()), (total, 0)])
def test_no_dice_are_no_throw(roll, value):
    assert fold(roll("Nothing", 0)) == ({value: 1}, (0, 0, 0, 0))


def test_dice_have_six_sides_unless_told():
    assert chances(total("Sum", 2))[7] == approx(6 / 36)
    assert chances(dice("Faces", 2))[6, 1] == approx(2 / 36)
    assert chances(dice("Faces", 2, 2)) == approx({(2, 2): 1 / 4, (2, 1): 1 / 2, (1, 1): 1 / 4})


@pytest.mark.parametrize("roll", [dice, total])
@pytest.mark.parametrize(("number", "message"), [(-1, "Roll 0 or more"), (limits.COUNTED_DICE + 1, "Too many dice")])
def test_an_impossible_number_of_dice_is_refused(roll, number, message):
    with pytest.raises(MeleeError, match=message):
        roll("Roll", number)


def test_the_limit_itself_is_allowed():
    assert chances(total("Coins", limits.DICE, 2))[limits.DICE] == approx(0.5**limits.DICE, abs=0, rel=1e-9)


def test_dice_that_fall_in_too_many_ways_are_refused(monkeypatch):
    # Two dice of 11 sides show 11 × 12 / 2 = 66 sets of faces, and two of 12 sides 78.
    monkeypatch.setattr(limits, "STATES", 66)
    assert len(chances(dice("Faces", 2, 11))) == 66
    monkeypatch.setattr(limits, "STATES", 77)
    with pytest.raises(MeleeError, match="ways for the dice to fall: 78"):
        chances(dice("Faces", 2, 12))


@pytest.mark.parametrize(("dice", "tally"), [({}, (1, 1, 0, 0)), ({"dice": 3}, (3, 1, 0, 0)), ({"dice": 0}, (0,) * 4)])
def test_a_chance_is_one_throw_of_its_dice(dice, tally):
    assert fold(chance("Coin", {"heads": 0.25, "tails": 0.75, "edge": 0}, **dice)) == (
        {"heads": 0.25, "tails": 0.75},
        tally,
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [({1: 0.5, 2: 0.499}, "add up to 0.999"), ({1: 0.5, 2: 0.501}, "add up to 1.001"), ({1: 1.5, 2: -0.5}, "below 0")],
)
def test_chances_that_are_not_chances_are_refused(given, message):
    with pytest.raises(MeleeError, match=message):
        chance("Coin", given)


def test_a_rounding_error_in_the_chances_is_taken_out():
    assert chances(chance("Coin", {1: 0.5 + 4e-10, 2: 0.5 + 4e-10})) == approx({1: 0.5, 2: 0.5}, abs=1e-15, rel=0)


def test_a_later_step_counts_by_its_chance():
    follow = {6: total("More", 3), 5: say(ATTACKER, "waits", decision=True)}
    assert fold(D6.then(follow.get))[1] == approx((1 + 3 / 6, 1 + 1 / 6, 1 / 6, 0))


def test_rolling_until_counts_every_attempt():
    # A third of the attempts are kept, so there are three, of two dice and one decision each.
    attempt = total("Pair", 2, 3).then(lambda rolled: say(ATTACKER, "looks", rolled, decision=True))
    found, tally = fold(attempt.until(lambda rolled: rolled >= 5))
    assert found == approx({5: 2 / 3, 6: 1 / 3})
    assert tally == approx((6, 3, 3, 0))


def test_rolling_until_the_impossible_is_refused():
    with pytest.raises(MeleeError, match="never ends"):
        fold(D6.until(lambda face: face > 6))


def test_a_pick_keeps_the_tally_of_the_option_taken():
    options = {"one": D6, "three": total("Three", 3)}
    assert fold(pick(ATTACKER, options, lambda found: (max(found),)))[1] == (3, 1, 1, 0)
