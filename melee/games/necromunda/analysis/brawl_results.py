"""What `brawl`, and its `simulate` and `narrate`, give back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from melee.analysis.shown import LABELS, OUTCOMES, Counted, Figures, Shown, Told, plain_options
from melee.engine import Exchanges
from melee.games.necromunda.fighter import Fighter
from melee.games.ruleset import Ruleset

CHANCES = (*OUTCOMES, "edge")
FIELDS = (*CHANCES, "attackers_lost", "defenders_lost", "expected_rounds")


def _named(fighters: Sequence[Fighter]) -> str:
    numbers = Counter(fighter.name for fighter in fighters)
    *most, last = [name if number == 1 else f"{number} × {name}" for name, number in numbers.items()]
    return f"{', '.join(most)} and {last}" if most else last


@dataclass(frozen=True, repr=False)
class Fought(Shown):
    """Who fought a brawl, and how."""

    attackers: tuple[Fighter, ...]
    defenders: tuple[Fighter, ...]
    ruleset: Ruleset
    rounds: Exchanges
    split: str
    sweeping: bool
    not_modelled: tuple[str, ...]
    """The traits and skills of any fighter that the result leaves out."""

    @property
    def title(self) -> str:
        attack = "attacks" if len(self.attackers) == 1 else "attack"
        return f"{_named(self.attackers)} {attack} {_named(self.defenders)}"

    @property
    def terms(self) -> str:
        """For how long, and how the lone fighter uses its dice."""
        parts = [{"finish": "to the finish", 1: "one round"}.get(self.rounds, f"{self.rounds} rounds")]
        if self.split == "focus":
            parts.append("all dice at one enemy")
        if self.sweeping:
            parts.append("sweeping blows")
        return ", ".join(parts)

    @property
    def heading(self) -> str:
        return f"{self.title}: {self.ruleset.label}, {self.terms}"


@dataclass(frozen=True, repr=False)
class BrawlOdds(Fought, Figures):
    """The chances of a brawl, each from 0 to 1. A side wins if it has someone standing and the other has not."""

    attacker_wins: float
    defender_wins: float
    both_down: float
    both_standing: float
    edge: float
    attackers_down: tuple[float, ...]
    """The chance for each of them, in the order listed."""
    defenders_down: tuple[float, ...]
    expected_rounds: float

    @property
    def attackers_lost(self) -> float:
        """The expected number that are down."""
        return sum(self.attackers_down)

    @property
    def defenders_lost(self) -> float:
        return sum(self.defenders_down)

    def to_dict(self) -> dict[str, Any]:
        """The result in plain values, as `melee brawl --json` prints it."""
        return {
            "ruleset": self.ruleset.name,
            "options": plain_options(self.ruleset),
            "attackers": [fighter.name for fighter in self.attackers],
            "defenders": [fighter.name for fighter in self.defenders],
            **{name: getattr(self, name) for name in ("rounds", "split", "sweeping", *FIELDS)},
            "not_modelled": list(self.not_modelled),
            "caveat": self.caveat,
            "exact": self.exact,
        }

    def _rows(self) -> list[tuple[str, str]]:
        return [
            *((LABELS[name], self._shown(name)) for name in CHANCES),
            ("Attackers lost", f"{self.attackers_lost:.2f}"),
            ("Defenders lost", f"{self.defenders_lost:.2f}"),
            ("Average rounds", f"{self.expected_rounds:.1f}"),
        ]


@dataclass(frozen=True, repr=False)
class BrawlSimulation(Counted, BrawlOdds):
    """The same fields as `BrawlOdds`, counted over brawls played with seeded dice."""


@dataclass(frozen=True, repr=False)
class BrawlStory(Told, Fought):
    """One brawl, blow by blow."""

    @property
    def names(self) -> Sequence[str]:
        """With a number after each name that several have."""
        names = [fighter.name for fighter in self.attackers + self.defenders]
        return [
            f"{name} {names[:at].count(name) + 1}" if names.count(name) > 1 else name for at, name in enumerate(names)
        ]

    @property
    def ending(self) -> str:
        down = [condition.down for condition in self.conditions]
        attackers, defenders = all(down[: len(self.attackers)]), all(down[len(self.attackers) :])
        verdict = [
            ["Both sides are standing.", "The attacking side wins."],
            ["The defending side wins.", "All are down."],
        ]
        each = (f"{name}: {condition}." for name, condition in zip(self.names, self.conditions, strict=True))
        return " ".join([verdict[attackers][defenders], *each])

    def _title(self, part: int) -> str:
        return f"Round {part}"
