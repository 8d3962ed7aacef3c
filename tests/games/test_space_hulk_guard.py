"""Guard with Mighty Blow, against a brute force."""

import pytest

import melee
from melee.games.space_hulk.building import Dice
from melee.games.space_hulk.fighter import model_with


def test_guard_rolls_both_dice_of_a_mighty_blow_again():
    # The attacker scores D6 + 4, and the defender the sum of two dice. It rolls again if that is better on average.
    sums = [a + b for a in range(1, 7) for b in range(1, 7)]
    edge = 0
    for score in range(5, 11):
        results = [(score > each) - (score < each) for each in sums]
        edge += sum(min(result, sum(results) / 36) for result in results) / 216
    brute = model_with(Dice(2, 0)).replace(traits="Mighty Blow")
    rules = melee.ruleset("space-hulk-3e", guard=True, guard_dice="all")
    assert melee.duel(model_with(Dice(1, 4)), brute, rules).edge == pytest.approx(edge)
