"""How far figures that are counted over simulated fights may be from the exact ones."""

from collections.abc import Mapping
from math import sqrt

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations


def intervals(shares: Mapping[str, float], trials: int) -> dict[str, tuple[float, float]]:
    """A 95% interval for each share of the fights, and for `edge`, which is the difference of two."""
    found = {name: _wilson(share, trials) for name, share in shares.items() if name != "edge"}
    # Half a fight is added to each side's wins (Agresti and Min), so that the interval never has no width.
    wins, losses = ((shares[name] * trials + 0.5) / (trials + 2) for name in ("attacker_wins", "defender_wins"))
    half = _Z * sqrt((wins + losses - (wins - losses) ** 2) / (trials + 2))
    low, high = min(wins - losses - half, shares["edge"]), max(wins - losses + half, shares["edge"])
    return found | {"edge": (max(low, -1.0), min(high, 1.0))}


def _wilson(share: float, trials: int) -> tuple[float, float]:
    middle = (share + _Z**2 / (2 * trials)) / (1 + _Z**2 / trials)
    half = _Z * sqrt(max(share * (1 - share), 0) / trials + _Z**2 / (4 * trials**2)) / (1 + _Z**2 / trials)
    return min(max(middle - half, 0.0), share), max(min(middle + half, 1.0), share)
