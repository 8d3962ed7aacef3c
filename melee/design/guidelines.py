"""Guidelines, how a measure of one is declared, and the thresholds that a designer may change."""

import inspect
import math
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from melee.engine import MeleeError
from melee.engine.errors import unknown
from melee.engine.language.slips import can_change
from melee.model import files, folders, registry
from melee.model.cells import key, tidy

FORMAT = 1
_FOUR = ("Minimal disruption", "Always a fighting chance", "Specialists inspire fear", "Realism and fun")
_ROUNDING = 1e-9
_RANGES = {"chance": (0, 1), "edge": (-1, 1), "gap": (0, 2), "correlation": (-1, 1), "number": (-math.inf, math.inf)}
_TAKEN = ("format", "ruleset", "rule", "options", "exact", "estimate", "caveat", "not_modelled", "only_on_average")
"""The other columns of the tables in which a measure is one."""
Function = TypeVar("Function", bound=Callable[..., Any])
Key = TypeVar("Key")
Value = TypeVar("Value")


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


@dataclass(frozen=True)
class Measure:
    """`measure` says what each field means."""

    name: str
    function: Callable[..., Any]
    serves: str
    """The name of its guideline."""
    label: str
    meaning: str
    kind: str
    more_is_better: bool
    needs: Threshold
    game: str | None

    @property
    def guideline(self) -> int:
        return next(number for number, name in GUIDELINES.items() if key(name) == key(self.serves))

    @property
    def own(self) -> bool:
        """Whether it is a designer's."""
        return self.name not in _ours


class _Current(Mapping[Key, Value]):
    """A table that follows what has been declared."""

    def __init__(self, now: Callable[[], dict[Key, Value]]) -> None:
        self._now = now

    def __getitem__(self, name: Key) -> Value:
        return self._now()[name]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._now())

    def __len__(self) -> int:
        return len(self._now())

    def __repr__(self) -> str:
        return repr(self._now())


def _measures() -> dict[str, Measure]:
    return _ours | {each.name: each for each in _designers.values()} if _designers else _ours


def _guidelines() -> dict[int, str]:
    names: dict[str, str] = {}
    for name in (*_FOUR, *(each.serves for each in _designers.values())):
        names.setdefault(key(name), name)
    return dict(enumerate(names.values(), 1))


_ours: dict[str, Measure] = {}
_designers: dict[str, Measure] = {}
MEASURES: Mapping[str, Measure] = _Current(_measures)
GUIDELINES: Mapping[int, str] = _Current(_guidelines)
"""By number: the article's four, and then any of the designer's."""


def measure(
    name: str,
    *,
    guideline: str | int | None = None,
    at_least: float | str | None = None,
    at_most: float | str | None = None,
    kind: str = "number",
    label: str = "",
    more_is_better: bool | None = None,
    game: str | None = None,
) -> Callable[[Function], Function]:
    """Make a measure of a function `(rules, roster)` that gives a number, or None where it does not apply.

    It is then a column of `scorecard`, `diff`, `search` and `invent`, and its docstring says what it means.

    guideline: the name or number of one of the four, or the name of a new one. By default, the measure's own.
    at_least, at_most: what passes, unless a file of thresholds says otherwise. With neither, it is only shown.
    kind: how it is shown: a "number", "chance", "edge", "gap" (in points), "correlation", "count" or "average".
    label: its name on pages. more_is_better: by default, whether it has no `at_most`. game: by default, every game.
    """
    if not (isinstance(name, str) and tidy(name)):
        raise MeleeError('Give the measure a name, like @melee.measure("armour matters", at_least=0.1).')
    name, spelt = tidy(name), files.spelt(name)
    if spelt in (*_ours, *_TAKEN) or spelt.startswith(("guideline", "shortfall", "passes")):
        raise MeleeError(f'A measure can\'t be called "{name}", as that name is taken. Choose another.')
    if kind not in (kinds := (*_RANGES, "count", "average")):
        raise MeleeError(f"{name}: {unknown('kind', kind, kinds)}")
    if isinstance(guideline, int) and guideline not in GUIDELINES:
        raise MeleeError(
            f'{name}: there is no guideline {guideline}. For a new one, give a name: guideline="Kit counts".'
        )
    serves = GUIDELINES[guideline] if isinstance(guideline, int) else tidy(guideline or name)
    needs = _in_order(name, Threshold(_number(name, kind, "min", at_least), _number(name, kind, "max", at_most)))

    def declare(function: Function) -> Function:
        if not (inspect.isfunction(function) and len(inspect.signature(function).parameters) == 2):
            raise MeleeError(f"{name}: a measure is a function of two things, like def armour(rules, roster).")
        title, meaning = label or name[0].upper() + name[1:].replace("_", " "), tidy(inspect.getdoc(function) or "")
        better = at_most is None if more_is_better is None else more_is_better
        made = Measure(name, function, serves, title, meaning, kind, better, needs, game and registry.game(game).name)
        if can_change(function):
            registry.add_house_rule(_designers, spelt, made)
        else:
            _ours[name] = made
        return function

    return declare


Thresholds = dict[str, Threshold]


class _Read(Thresholds):
    """All the thresholds, and not some changes to them."""


def read_thresholds(given: Any = None) -> Thresholds:
    """Each measure's own and those of `data/guidelines.toml`, changed by a file or a mapping like `{"fear": 0.4}`."""
    if isinstance(given, _Read):
        return given
    registry.refresh()
    found = {name: each.needs for name, each in MEASURES.items()}
    found = _from_file(folders.SHIPPED / "data" / "guidelines.toml", found)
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
    numbers = {end: _number(name, MEASURES[name].kind, end, value) for end, value in bounds.items()}
    return _in_order(name, earlier._replace(**numbers))


def _in_order(name: str, found: Threshold) -> Threshold:
    if found.min is not None and found.max is not None and found.min > found.max:
        raise MeleeError(f"{name}: its min ({found.min:g}) is above its max ({found.max:g}). Swap them.")
    return found


def _number(name: str, kind: str, end: str, given: object) -> float | None:
    text = tidy(given).replace("−", "-").replace(",", ".")
    if given is None or text.casefold() == "none":
        return None
    low, high = _RANGES.get(kind, (0, 1000))
    try:
        value = float(text[:-1]) / 100 if text.endswith("%") and kind in _RANGES else float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        example = ', such as 0.5 or "50%"' if kind in _RANGES else ""
        between = "" if kind == "number" else f" from {low} to {high}"
        raise MeleeError(f'{name}, {end}: "{tidy(given)[:40]}" is not allowed. Type a number{between}{example}.')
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
