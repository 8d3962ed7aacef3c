"""What `duel`, `simulate` and `narrate` give back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from melee.analysis.shown import LABELS, Counted, Figures, Shown, Told, for_how_long, plain_options
from melee.engine import Exchanges
from melee.engine.exact.fields import FIELDS
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd


class Effort(NamedTuple):
    """What the whole fight is expected to take at the table."""

    dice: float
    throws: float
    decisions: float


@dataclass(frozen=True, repr=False)
class Result(Shown):
    """Who fought a duel, and how."""

    attacker: Fighter
    defender: Fighter
    ruleset: Ruleset
    exchanges: Exchanges
    not_modelled: tuple[str, ...]
    """The traits and skills of either fighter that the result leaves out."""

    @property
    def heading(self) -> str:
        return (
            f"{self.attacker.name} attacks {self.defender.name}: {self.ruleset.label}, {for_how_long(self.exchanges)}"
        )


@dataclass(frozen=True, repr=False)
class Odds(Result, Figures):
    """The chances of a fight, each from 0 to 1."""

    attacker_wins: float
    defender_wins: float
    both_down: float
    both_standing: float
    edge: float
    attacker_hurt: float
    defender_hurt: float
    no_reply: float
    expected_exchanges: float
    effort: Effort
    ends: Mapping[tuple[Any, Any], float] = field(compare=False, hash=False)
    """The chance of each pair of end conditions."""

    @property
    def end_conditions(self) -> "pd.DataFrame":
        """How the two fighters end up, likeliest first."""
        import pandas as pd

        rows = [(str(a), str(b), a.down, b.down, chance) for (a, b), chance in self.ends.items()]
        table = pd.DataFrame(rows, columns=["attacker", "defender", "attacker_down", "defender_down", "chance"])
        return table.sort_values("chance", ascending=False, kind="stable", ignore_index=True)

    def to_dict(self) -> dict[str, Any]:
        """The result in plain values, as `melee duel --json` prints it."""
        return {
            "ruleset": self.ruleset.name,
            "options": plain_options(self.ruleset),
            "attacker": self.attacker.name,
            "defender": self.defender.name,
            "exchanges": self.exchanges,
            **{name: getattr(self, name) for name in (*FIELDS, "expected_exchanges")},
            **self.effort._asdict(),
            "not_modelled": list(self.not_modelled),
            "caveat": self.caveat,
            "exact": self.exact,
        }

    def _rows(self) -> list[tuple[str, str]]:
        rows = [(LABELS[name], self._shown(name)) for name in FIELDS]
        averages = {"exchanges": self.expected_exchanges, **self.effort._asdict()}
        return rows + [(f"Average {name}", f"{value:.1f}") for name, value in averages.items()]


@dataclass(frozen=True, repr=False)
class Simulation(Counted, Odds):
    """The same fields as `Odds`, counted over fights played with seeded dice."""

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"estimate": self.estimate, "intervals": dict(self.intervals)}


@dataclass(frozen=True, repr=False)
class Story(Told, Result):
    """One fight, blow by blow."""

    @property
    def names(self) -> Sequence[str]:
        if self.attacker.name == self.defender.name:
            return "The attacker", "The defender"
        return self.attacker.name, self.defender.name

    @property
    def ending(self) -> str:
        a, b = self.conditions
        verdict = [["Both are still standing.", "The attacker wins."], ["The defender wins.", "Both are down."]]
        return f"{verdict[a.down][b.down]} Attacker: {a}. Defender: {b}."
