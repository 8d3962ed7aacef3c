"""How many fights of one set-up it takes to tell two rules apart, exactly.

Each outcome adds the log of its ratio of chances to a score. The true rule is the likelier if that ends above 0.
"""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom

Floats = NDArray[np.float64]
WRONG = 0.1
"""How often the likelier rule may fail to be the true one."""
_TIE, _ROUNDING, _NEGLIGIBLE = 1e-9, 1e-12, 1e-15


def at_least(first: Floats, second: Floats) -> float:
    """A quick lower bound, from the Bhattacharyya coefficient of the two rules' chances of each outcome."""
    overlap = float(np.sqrt(first * second).sum())
    if overlap > 1 - _ROUNDING:
        return math.inf
    return math.log(1 - (1 - 2 * WRONG) ** 2) / (2 * math.log(overlap)) if overlap else 1


def fights_needed(first: Floats, second: Floats, most: int) -> int | None:
    """The fewest with which the true rule is the likelier often enough, whichever it is. None if over `most`."""

    def could_do(fights: int) -> bool:
        """The two chances of error add up to little enough. Unlike each alone, their sum only falls with fights."""
        errors = _score_at_most(_TIE, first, second, fights) + _score_at_most(-_TIE, second, first, fights)
        return errors <= 2 * WRONG + _ROUNDING

    if not could_do(most):
        return None
    for fights in range(1 + bisect_left(range(1, most), True, key=could_do), most + 1):
        if all(_score_at_most(_TIE, *pair, fights) <= WRONG + _ROUNDING for pair in ((first, second), (second, first))):
            return fights
    return None


def _score_at_most(bound: float, true: Floats, other: Floats, fights: int) -> float:
    """The chance of that. An outcome that the other rule does not allow settles the matter at once."""
    shared = (true > 0) & (other > 0)
    if not shared.any():
        return 0.0
    scores = np.log(true[shared] / other[shared])
    chances, scores = true[shared][scores.argsort()], np.sort(scores)
    unsettled = float(chances.sum()) ** fights
    if scores[-1] - scores[0] < _ROUNDING:
        return unsettled * bool(fights * scores[0] <= bound)
    # Count the ways of the middle outcomes. The fights that are left go to the lowest or the highest: a binomial.
    left, score, chance = np.array([fights]), np.zeros(1), np.ones(1)
    for place in range(1, len(scores) - 1):
        share = chances[place] / (chances[0] + chances[place:].sum())
        times = np.arange(binom.ppf(_NEGLIGIBLE, left.min(), share), binom.isf(_NEGLIGIBLE, left.max(), share) + 1)
        ways = chance[:, None] * binom.pmf(times, left[:, None], share)
        earlier, now = np.nonzero(ways > _NEGLIGIBLE)
        left, score, chance = (
            left[earlier] - times[now],
            score[earlier] + times[now] * scores[place],
            ways[earlier, now],
        )
    most_high = np.floor((bound - score - left * scores[0]) / (scores[-1] - scores[0]))
    return unsettled * float(chance @ binom.cdf(most_high, left, chances[-1] / (chances[0] + chances[-1])))
