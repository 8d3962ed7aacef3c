"""The opposed roll against a brute force that keeps every die."""

from collections import Counter
from itertools import product

import pytest

from melee.engine.exact.fold import chances
from melee.games.opposed_roll import Terms, opposed_roll


def margin(hands, terms):
    own = [max(hand) + max(hand.count(6) - 1, 0) for hand in hands]
    given = [hand.count(1) * each for hand, each in zip(hands, terms.fumble, strict=True)]
    return (own[0] + given[1] + terms.lead) - (own[1] + given[0]) or terms.tie


def brute_force(dice, terms):
    found = Counter()
    spare = terms.parries[0] - terms.parries[1]
    enemy = 1 if spare > 0 else 0

    def settle(hands, fresh, parries, chance):
        hits = margin(hands, terms)
        place = max(fresh, key=hands[enemy].__getitem__, default=None)
        losing = hits < 0 if enemy else hits > 0
        if not parries or place is None or not (hands[enemy][place] >= 4 if terms.parry_high else losing):
            found[hits] += chance
            return
        for face in range(1, 7):
            again = [list(hand) for hand in hands]
            again[enemy][place] = face
            settle(again, fresh - {place}, parries - 1, chance / 6)

    for rolled in product(range(1, 7), repeat=sum(dice)):
        settle([rolled[: dice[0]], rolled[dice[0] :]], set(range(dice[enemy])), abs(spare), 6.0 ** -sum(dice))
    return found


@pytest.mark.parametrize(
    ("dice", "terms"),
    [
        ((2, 2), Terms(0, 0, (0, 0))),
        ((1, 3), Terms(1, -1, (2, 0))),
        ((3, 1), Terms(-2, 1, (1, 3), fumble=(1, 2))),
        ((2, 1), Terms(-1, 0, (3, 0), fumble=(2, 1))),
        ((2, 2), Terms(1, 1, (0, 2), parry_high=True)),
        ((1, 3), Terms(0, -1, (2, 1), fumble=(2, 2), parry_high=True)),
    ],
)
def test_hits_match_a_brute_force(dice, terms):
    assert dict(chances(opposed_roll(dice, terms))) == pytest.approx(dict(brute_force(dice, terms)), abs=1e-12)
