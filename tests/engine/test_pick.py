"""`pick`: a choice between dice steps, made by their own chances."""

from enum import Enum

import pytest

from melee import MeleeError
from melee.engine import ATTACKER, Fight, chance, change, die, pick
from melee.engine.exact.fold import DECISIONS, DICE, chances, fold
from melee.engine.sampler import Sampler

D6 = die("D6", range(1, 7))


def mean(found):
    return (sum(value * p for value, p in found.items()),)


def with_re_rolls(left):
    if not left:
        return D6
    return D6.then(lambda face: pick(ATTACKER, {"keeps it": face, "rolls again": with_re_rolls(left - 1)}, mean))


def test_a_choice_expects_the_choices_still_to_come():
    # One re-roll keeps a 4 or more: (4 + 5 + 6 + 3 × 3.5) / 6 = 4.25. So with two, only a 5 or a 6 is kept.
    found, tally = fold(with_re_rolls(2))
    assert mean(found)[0] == pytest.approx((5 + 6 + 4 * 4.25) / 6)
    assert tally[DICE] == pytest.approx(1 + 4 / 6 * (1 + 1 / 2))
    assert tally[DECISIONS] == pytest.approx(1 + 4 / 6)


def test_the_first_option_stands_unless_another_is_better_by_more_than_rounding():
    assert chances(pick(None, {"a": 0.3, "b": 0.1 + 0.2}, mean)) == {0.3: 1}


def test_a_later_number_of_the_score_only_breaks_ties():
    options = {"a": (0.1 + 0.2, 1), "b": (0.3, 2), "c": (0.2, 9)}
    assert chances(pick(None, options, lambda found: next(iter(found)))) == {(0.3, 2): 1}


def test_a_score_may_be_one_number():
    assert chances(pick(None, {"coin": chance("Coin", {0: 0.5, 6: 0.5}), "four": 4}, lambda p: mean(p)[0])) == {4: 1}


def test_one_option_is_no_decision():
    assert fold(pick(None, {"only": D6}, mean))[1][DECISIONS] == 0


@pytest.mark.parametrize(
    ("options", "message"), [({}, "at least one option"), ({"hit": change(ATTACKER, lambda now: now)}, "only dice")]
)
def test_what_cannot_be_picked_is_refused(options, message):
    with pytest.raises(MeleeError, match=message):
        fold(pick(None, options, mean))


def test_the_sampler_makes_and_tells_the_same_choices():
    class Unhurt(Enum):
        FINE = 0
        down = property(lambda self: False)

    fight = Fight(with_re_rolls(1), list, (Unhurt.FINE,) * 2)
    sampler = Sampler(fight, 1, seed=1, tell=True)
    told = {(lines[0].dice[0], lines[1].text) for lines in (sampler.play().lines for _ in range(100))}
    assert told == {(face, "keeps it" if face > 3 else "rolls again") for face in range(1, 7)}
