"""A ruleset's typed options."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from melee.engine import limits
from melee.engine.errors import MeleeError, about, strict_keywords, unknown
from melee.model.cells import Cell, OneOf, Whole, YesNo, key


@dataclass(frozen=True)
class Option:
    default: Any
    cell: Cell
    meaning: str
    search: tuple[Any, ...] | None = None
    """The values that a rule search tries: by default all. None at all for what is no rule, such as how to play."""
    step: str = ""
    """The step to learn that any other value than the default adds."""
    name: str = ""
    """Filled in when a ruleset declares it."""

    @property
    def searched(self) -> tuple[Any, ...]:
        values = self.cell.choices if self.search is None else self.search
        return tuple(dict.fromkeys([self.default, *values]))


class Values(Mapping[str, Any]):
    """The value of each option, as an attribute or by name. `read` notes the options that a rule has asked for."""

    def __init__(self, values: Mapping[str, Any], read: dict[str, Any] | None = None, kind: str = "option") -> None:
        self._values, self._kind = dict(values), kind
        self._read = {} if read is None else read

    def __getitem__(self, name: str) -> Any:
        value = self._read[name] = self._values[name]
        return value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._values:
            raise AttributeError(unknown(self._kind, name, self._values))
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


@dataclass(frozen=True)
class Policy(OneOf):
    """One of some ways to play, or a function. If it is `optional`, None leaves the choice to the option `play`."""

    optional: bool = False

    def read(self, value: object) -> Any:
        return value if callable(value) or (value is None and self.optional) else super().read(value)

    def show(self, value: Any) -> str:
        return "as play" if value is None else getattr(value, "__name__", str(value))


@dataclass(frozen=True)
class _Listed(Cell):
    values: tuple[Any, ...]

    def read(self, value: object) -> Any:
        for each in self.values:
            if key(each) == key(value):
                return each
        raise self.refuse(value)

    @property
    def hint(self) -> str:
        return " or ".join(map(str, self.values))

    @property
    def choices(self) -> tuple[Any, ...]:
        return self.values


@strict_keywords
def option(
    values: Any,
    meaning: str = "an option of the house rule",
    *,
    default: Any = None,
    search: Iterable[Any] | None = None,
    learn: str = "",
) -> Option:
    """An option with a list or a range of values, of which the first is the `default` unless one is given.

    `search` lists the values that a rule search tries, and `learn` is a step to learn that any but the default adds.
    """
    if not (
        isinstance(values, list | tuple | range) and values and all(isinstance(v, int | float | str) for v in values)
    ):
        raise MeleeError("Give an option a list of numbers or words, its default first, such as [1, 0, 2].")
    cell: Cell
    if isinstance(values, range) and values.step == 1:
        cell = Whole(values[0], values[-1])
    elif all(isinstance(each, bool) for each in values):
        cell = YesNo()
    elif all(isinstance(each, str) and re.fullmatch(r"[a-z]+(-[a-z]+)*", each) for each in values):
        cell = OneOf(tuple(map(str, values)))
    else:
        cell = _Listed(tuple(values))
    first = values[0] if default is None else cell.read(default)
    return Option(first, cell, meaning, None if search is None else tuple(search), learn)


def as_options(given: Mapping[str, Any]) -> dict[str, Option]:
    """Options with their names filled in. A plain list stands for `option(list)`."""
    found = {}
    for name, each in given.items():
        if not re.fullmatch(r"[a-z][a-z0-9_]*", str(name)) or hasattr(Mapping, name):
            raise MeleeError(
                f'An option can\'t be called "{name}". Use a new name in lower case, such as "bonus_dice".'
            )
        with about(name):
            found[name] = dataclasses.replace(each if isinstance(each, Option) else option(each), name=name)
    return found


def charge_bonus(default: int, meaning: str, adds_dice: bool = True) -> Option:
    """Every ruleset has the option `charge_bonus`. It may be negative only where it adds to a score."""
    return Option(default, Whole(0 if adds_dice else -10, 10), meaning, search=(0, 1, 2, 3))


def play_options(
    ways: tuple[str, ...] = ("best", "greedy", "strike", "block"),
    meaning: str = "how both choose: best for the whole fight, best for this exchange, always strike, or block",
) -> dict[str, Option]:
    """`play`, and each side's own."""
    own = Policy(ways, optional=True)
    return {
        "play": Option(ways[0], Policy(ways), meaning, search=()),
        "attacker_play": Option(None, own, "`play` for the attacker alone", search=()),
        "defender_play": Option(None, own, "`play` for the defender alone", search=()),
    }


def plays(options: Mapping[str, Any]) -> tuple[Any, Any]:
    """How the attacker and the defender play."""
    both = options.get("play", "best")
    return options.get("attacker_play") or both, options.get("defender_play") or both


def split_values(text: str) -> list[str]:
    """`1..4`, `2+,3+` or `a, b (x=1, y=2)` as a list. A comma inside brackets splits nothing."""
    found: list[str] = []
    for item in re.findall(r"(?:\([^()]*\)|\[[^][]*\]|[^,])+", text):
        if ends := re.fullmatch(r"\s*([+-]?[0-9]{1,9})\+?\s*\.\.\s*([+-]?[0-9]{1,9})\+?\s*", item.replace("−", "-")):
            first, last = int(ends[1]), int(ends[2])
            size = len(found) + abs(last - first) + 1
            limits.check(size, limits.SWEEP_CELLS, "values", "Type a shorter range, such as 1..8.")
            way = 1 if last >= first else -1
            found += map(str, range(first, last + way, way))
        elif item.strip():
            found.append(item.strip())
    return found


def settings(pairs: Iterable[str], example: str) -> dict[str, str]:
    """Some `name=value`s."""
    found: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise MeleeError(f'"{pair}" needs a name, an equals sign and a value. Type it like {example}.')
        if found.setdefault(name, value) != value:
            raise MeleeError(f'{name} is given twice, as "{found[name]}" and "{value}". Keep one of them.')
    return found
