"""The figures that every result has."""

import numpy as np

from melee.engine.exact.matrices import Array

FIELDS = (
    "attacker_wins",
    "defender_wins",
    "both_down",
    "both_standing",
    "edge",
    "attacker_hurt",
    "defender_hurt",
    "no_reply",
)


def read_off(down: Array, hurt: Array) -> Array:
    """What each state adds to each of `FIELDS`, `no_reply` aside."""
    a, b = down
    return np.array([b * (1 - a), a * (1 - b), a * b, (1 - a) * (1 - b), b - a, *hurt, 0 * a]).T
