"""A told fight says whose each roll is, though the rule has no lines of its own."""

from typing import NamedTuple

from melee.engine import ATTACKER, DEFENDER, Fight, acts, change, in_order, opposed, say, successes, total
from melee.engine.sampler import Sampler


class Health(NamedTuple):
    left: int
    down: bool = False


def told(*steps):
    fight = Fight(in_order(*steps), list, (Health(3), Health(3)))
    return [(line.who, line.text) for line in Sampler(fight, 1, seed=1, tell=True).play().lines]


def test_a_roll_of_no_dice_is_not_told():
    assert told(acts(DEFENDER), successes("Coat", 0, 4)) == []


def test_a_marked_turn_is_named_once_before_its_rolls():
    lines = told(acts(ATTACKER), total("Hit", 1), total("Wound", 1), acts(DEFENDER), total("Reply", 1))
    assert lines == [(ATTACKER, "rolls"), (None, "Hit"), (None, "Wound"), (DEFENDER, "rolls"), (None, "Reply")]


def test_each_half_of_an_opposed_roll_is_named():
    lines = told(opposed(total("Score", 1), total("Score", 1)), total("Damage", 1))
    assert lines == [(ATTACKER, "rolls"), (None, "Score"), (DEFENDER, "rolls"), (None, "Score"), (None, "Damage")]


def test_a_side_that_the_rule_has_named_is_not_named_again():
    swings, roll = say(ATTACKER, "swings"), total("Hit", 1)
    for steps in ((swings, acts(ATTACKER), roll), (acts(ATTACKER), swings, roll)):
        assert told(*steps) == [(ATTACKER, "swings"), (None, "Hit")]


def test_being_hurt_does_not_say_whose_turn_it_is():
    lines = told(change(DEFENDER, lambda now: Health(now.left - 1)), acts(DEFENDER), total("Reply", 1))
    assert lines == [(DEFENDER, "is now"), (DEFENDER, "rolls"), (None, "Reply")]
