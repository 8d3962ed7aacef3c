"""Words for how a figure moves along a line of rulesets. Figures that read the same are never said to differ."""

from collections.abc import Mapping
from itertools import pairwise
from statistics import fmean

from melee.present.words import Wording, listing


def course(values: Mapping[str, float], wording: Wording) -> str:
    """`rises from 10% (A) to 30% (B), then falls to 20% (C)`."""
    shown = {name: f"{wording(value)} ({name})" for name, value in values.items()}
    if not shown:
        return "can't be measured on these rosters"
    start = next(iter(shown.values()))
    moves: list[str] = []
    for earlier, later in pairwise(values):
        way = "rises" if values[later] > values[earlier] else "falls"
        if wording(values[earlier]) == wording(values[later]):
            moves.append(f"stays at {shown[later]}" if moves else f"is {start}, and stays at {shown[later]}")
        else:
            moves.append(f"{way} to {shown[later]}" if moves else f"{way} from {start} to {shown[later]}")
    return ", then ".join(moves) or f"is {start}"


def place(value: float, others: Mapping[str, float], wording: Wording) -> str:
    """`12%, between A and B`: a figure, and where it stands among the editions."""
    level = [name for name, other in others.items() if wording(other) == wording(value)]
    below = max((name for name in others if others[name] < value), key=others.__getitem__, default=None)
    above = min((name for name in others if others[name] > value), key=others.__getitem__, default=None)
    if level:
        return f"{wording(value)}, level with {listing(level)}"
    if below and above:
        return f"{wording(value)}, between {below} and {above}"
    if not others:
        return wording(value)
    than = "any of the editions" if len(others) > 1 else below or above
    return f"{wording(value)}, {'higher' if below else 'lower'} than under {than}"


def overlaps(spreads: Mapping[str, list[float]]) -> str:
    """Whether each move of an average holds for every pairing, or depends on who is picked."""
    said, mixed = [], []
    for earlier, later in pairwise(spreads):
        before, after = spreads[earlier], spreads[later]
        if min(after) > max(before) + 1e-9 or max(after) < min(before) - 1e-9:
            way = "higher" if after[0] > before[0] else "lower"
            said.append(f"Every pairing under {later} is {way} than every pairing under {earlier}.")
        elif abs(fmean(after) - fmean(before)) > 1e-9:
            mixed.append(f"from {earlier} to {later}")
    if mixed:
        said.append(f"The spreads overlap {listing(mixed)}, so another pick of fighters could undo the change.")
    return " ".join(said)
