"""The four guidelines, what we measure for each, and the thresholds that a designer may change."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from melee.engine import MeleeError
from melee.model import files, folders
from melee.model.cells import tidy

FORMAT = 1
GUIDELINES = {
    1: "Minimal disruption",
    2: "Always a fighting chance",
    3: "Specialists inspire fear",
    4: "Realism and fun",
}
_ROUNDING = 1e-9
_RANGES = {"chance": (0, 1), "edge": (-1, 1), "gap": (0, 2), "correlation": (-1, 1)}


class Measure(NamedTuple):
    guideline: int
    label: str
    meaning: str
    kind: str = "chance"
    """A `chance`, an `edge`, a `gap` between two edges (told in points), a `correlation`, a `count` or an `average`."""
    more_is_better: bool = False


MEASURES = {
    "odds_shift": Measure(
        1, "Odds shift", "How far the edge moves from the baseline's, averaged over all pairings.", "gap"
    ),
    "rank_agreement": Measure(
        1,
        "Pecking order kept",
        "How well the fighters keep their order of strength (Spearman's correlation). 1 is the same order.",
        "correlation",
        True,
    ),
    "dominoes": Measure(
        1,
        "Dominoes",
        "Traits and skills whose worth in a fight to the finish vanishes, or moves by over half and by over 2 points.",
        "count",
    ),
    "new_steps": Measure(1, "Steps to learn", "Our own count of the new steps that a player has to learn.", "count"),
    "chance_charging": Measure(
        2, "Novice charging hurts", "A novice charges a specialist, and hurts it in one exchange.", "chance", True
    ),
    "chance_charged": Measure(
        2, "Novice charged hurts", "A specialist charges a novice, and is hurt in one exchange.", "chance", True
    ),
    "fear": Measure(3, "Fear", "A regular charges a specialist, and is down after one exchange.", "chance", True),
    "specialist_wins": Measure(
        3, "Specialist wins", "A regular charges a specialist, who wins the fight in the end.", "chance", True
    ),
    "charge_edge": Measure(4, "Charger's edge", "The edge in a specialist mirror match, fought to the finish.", "edge"),
    "no_reply": Measure(4, "No reply", "In a specialist mirror match, the defender goes down before it can act."),
    "mutual": Measure(4, "Both down", "Both fighters go down in the first exchange, averaged over all mirror matches."),
    "dice": Measure(4, "Dice rolled", "In the first exchange of a specialist mirror match.", "average"),
    "throws": Measure(
        4,
        "Throws",
        "Handfuls of dice in a specialist mirror's first exchange. A wound roll or a save is one.",
        "average",
    ),
    "decisions": Measure(
        4, "Decisions", "Choices between different options in a specialist mirror's first exchange.", "average"
    ),
    "decision_worth": Measure(
        4,
        "Worth of choices",
        "The edge given up in a specialist mirror's first exchange by always striking, against best play.",
        "gap",
        True,
    ),
}


class Threshold(NamedTuple):
    """The values that pass. None is no bound."""

    min: float | None = None
    max: float | None = None

    def miss(self, value: float) -> float:
        """How far outside a value is. 0 passes."""
        below = 0.0 if self.min is None else self.min - value
        above = 0.0 if self.max is None else value - self.max
        return gap if (gap := max(below, above)) > _ROUNDING else 0.0

    def met(self, value: float) -> bool:
        return not self.miss(value)

    def leeway(self, measure: str, bound: float) -> float:
        """A small change of threshold: 1 in a count, 0.02 in a correlation, and otherwise a tenth of it."""
        return {"count": 1, "correlation": 0.02}.get(MEASURES[measure].kind, abs(bound) / 10)

    def moved(self, measure: str, outward: float) -> "Threshold":
        """Looser by some small changes, or tighter if `outward` is negative."""
        low = None if self.min is None else self.min - outward * self.leeway(measure, self.min)
        return Threshold(low, None if self.max is None else self.max + outward * self.leeway(measure, self.max))

    def close(self, measure: str, value: float) -> bool:
        """Whether a small change of threshold would flip the verdict."""
        return self.moved(measure, 1).met(value) != self.moved(measure, -1).met(value)

    def margin(self, measure: str, value: float) -> float:
        """How many small changes of threshold a value is inside its nearer bound. It is negative outside."""
        least, most = _RANGES.get(MEASURES[measure].kind, (0, math.inf))
        gaps = [math.inf]
        if self.min is not None and self.min > least:  # else nothing could miss it
            gaps.append((value - self.min) / (self.leeway(measure, self.min) or 0.01))
        if self.max is not None and self.max < most:
            gaps.append((self.max - value) / (self.leeway(measure, self.max) or 0.01))
        return math.nan if math.isnan(value) else round(min(gaps), 7)

    def shortfall(self, measure: str, value: float) -> float:
        """The miss from 0 to 1, so that measures compare: as a share of the threshold, or of the value if larger."""
        miss = self.miss(value)
        bound = (self.min if self.min is not None and value < self.min else self.max) or 0.0
        return min(miss / max(abs(bound), abs(value)), 1.0) if miss else 0.0


Thresholds = dict[str, Threshold]


class _Read(Thresholds):
    """All the thresholds, and not some changes to them."""


def read_thresholds(given: Any = None) -> Thresholds:
    """Those of `data/guidelines.toml`, with any that a file or a mapping such as `{"fear": 0.4}` changes."""
    if isinstance(given, _Read):
        return given
    found = _from_file(folders.SHIPPED / "data" / "guidelines.toml", {})
    found = _from_file(folders.find("data", "guidelines.toml"), found)
    if hasattr(given, "items"):  # a mapping, or a pandas Series
        found, problems = _changed(found, dict(given.items()))
        if problems:
            raise MeleeError("\n".join(f"thresholds: {problem}" for problem in problems))
    elif isinstance(given, str | os.PathLike):
        found = _from_file(folders.locate(given), found) if given else found
    elif given is not None:
        raise MeleeError('thresholds: give the path of a file, or some measures with values, like {"fear": 0.4}.')
    return _Read({name: found[name] for name in MEASURES if found.get(name, Threshold()) != Threshold()})


def _from_file(path: Path, earlier: Thresholds) -> Thresholds:
    found, problems = _changed(earlier, files.read_toml(path))
    if problems:
        raise files.cannot_read(path, *problems)
    return found


def _changed(earlier: Thresholds, table: Mapping[str, Any]) -> tuple[Thresholds, list[str]]:
    found, problems = dict(earlier), []
    for typed, value in table.items():
        try:
            (name,) = files.keyed({typed: value}, ("format", *MEASURES), "measure")
            if name == "format":
                files.check_format({name: value}, FORMAT)
            else:
                found[name] = _threshold(name, value, found.get(name, Threshold()))
        except MeleeError as error:
            problems.append(str(error))
    return found, problems


def _threshold(name: str, given: Any, earlier: Threshold) -> Threshold:
    if isinstance(given, list | tuple) and len(given) == 2:
        given = dict(zip(Threshold._fields, given, strict=True))
    elif tidy(given).casefold() == "none" or given is None:
        return Threshold()
    elif not isinstance(given, Mapping):
        if None not in earlier:
            raise MeleeError(f"{name} has two bounds. Give a min and a max, like {name} = [0.05, 0.5].")
        given = {"min" if MEASURES[name].more_is_better else "max": given}
    bounds = files.keyed(given, Threshold._fields, f"bound of {name}")
    found = earlier._replace(**{end: _number(name, end, value) for end, value in bounds.items()})
    if found.min is not None and found.max is not None and found.min > found.max:
        raise MeleeError(f"{name}: its min ({found.min:g}) is above its max ({found.max:g}). Swap them.")
    return found


def _number(name: str, end: str, given: object) -> float | None:
    kind, text = MEASURES[name].kind, tidy(given).replace("−", "-").replace(",", ".")
    if given is None or text.casefold() == "none":
        return None
    low, high = _RANGES.get(kind, (0, 1000))
    try:
        value = float(text[:-1]) / 100 if text.endswith("%") and kind in _RANGES else float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        example = ', such as 0.5 or "50%"' if kind in _RANGES else ""
        raise MeleeError(
            f'{name}, {end}: "{tidy(given)[:40]}" is not allowed. Type a number from {low} to {high}{example}.'
        )
    return value


def verdicts(row: Mapping[str, float], thresholds: Thresholds) -> dict[int, bool | None]:
    """Whether each guideline is met by all those of its measures that apply. None if none does."""
    found: dict[int, bool | None] = dict.fromkeys(GUIDELINES)
    for name, threshold in thresholds.items():
        number = MEASURES[name].guideline
        if not math.isnan(row[name]):
            found[number] = threshold.met(row[name]) and found[number] is not False
    return found


def shortfalls(row: Mapping[str, float], thresholds: Thresholds) -> dict[int, float]:
    """For each guideline, the shortfall of its worst measure: 0 if it is met, and NaN if no measure applies."""
    found: dict[int, list[float]] = {number: [] for number in GUIDELINES}
    for name, threshold in thresholds.items():
        if not math.isnan(row[name]):
            found[MEASURES[name].guideline].append(threshold.shortfall(name, row[name]))
    return {number: max(values, default=math.nan) for number, values in found.items()}
