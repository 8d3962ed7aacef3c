"""A ruleset's typed options."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from melee.engine.errors import unknown
from melee.games.cells import Cell, OneOf, Whole


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    cell: Cell
    meaning: str
    search: tuple[Any, ...] | None = None
    """The values that a rule search tries: by default all. None at all for what is no rule, such as how to play."""
    step: str = ""
    """The step to learn that any other value than the default adds."""

    @property
    def searched(self) -> tuple[Any, ...]:
        values = self.cell.choices if self.search is None else self.search
        return tuple(dict.fromkeys([self.default, *values]))


class Values(Mapping[str, Any]):
    """The value of each option, as an attribute or by name. `read` notes the options that a rule has asked for."""

    def __init__(self, values: Mapping[str, Any], read: dict[str, Any] | None = None) -> None:
        self._values = dict(values)
        self._read = {} if read is None else read

    def __getitem__(self, name: str) -> Any:
        value = self._read[name] = self._values[name]
        return value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._values:
            raise AttributeError(unknown("option", name, self._values))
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


def charge_bonus(default: int, meaning: str, adds_dice: bool = True) -> Option:
    """Every ruleset has this one. It may be negative only where it adds to a score."""
    return Option("charge_bonus", default, Whole(0 if adds_dice else -10, 10), meaning, search=(0, 1, 2, 3))


def play_options(
    ways: tuple[str, ...] = ("best", "greedy", "strike", "block"),
    meaning: str = "how both choose: best for the whole fight, best for this exchange, always strike, or block",
) -> tuple[Option, ...]:
    """`play`, and each side's own."""
    own = Policy(ways, optional=True)
    return (
        Option("play", ways[0], Policy(ways), meaning, search=()),
        Option("attacker_play", None, own, "`play` for the attacker alone", search=()),
        Option("defender_play", None, own, "`play` for the defender alone", search=()),
    )


def plays(options: Mapping[str, Any]) -> tuple[Any, Any]:
    """How the attacker and the defender play."""
    both = options.get("play", "best")
    return options.get("attacker_play") or both, options.get("defender_play") or both
