"""What `charge`, and its `simulate` and `narrate`, give back."""

from dataclasses import dataclass
from typing import Any

from melee.analysis.results import Odds, Result, Story
from melee.analysis.shown import LABELS, Counted
from melee.engine.exact import solver
from melee.games.necromunda.charge import RANGES

FIELDS = ("attacker_charges", *solver.FIELDS)


@dataclass(frozen=True, repr=False, kw_only=True)
class Declared(Result):
    """Who declared a charge, and how."""

    distance: int
    charge_range: str
    at_reach: bool

    @property
    def title(self) -> str:
        return f'{self.attacker.name} declares a charge at {self.defender.name} from {self.distance}"'

    @property
    def terms(self) -> str:
        reach = ", striking at reach" if self.at_reach else ""
        return f"charges of {RANGES[self.charge_range]}{reach}, to the finish"

    @property
    def heading(self) -> str:
        return f"{self.title}: {self.ruleset.label}, {self.terms}"


@dataclass(frozen=True, repr=False, kw_only=True)
class ChargeOdds(Declared, Odds):
    """The fields of a duel, from the side of the fighter that declared first. `effort` is that of the duel alone."""

    attacker_charges: float
    """The chance that its charge is the one that arrives."""

    def to_dict(self) -> dict[str, Any]:
        added = ("distance", "charge_range", "at_reach", "attacker_charges")
        return super().to_dict() | {name: getattr(self, name) for name in added}

    def _rows(self) -> list[tuple[str, str]]:
        return [(LABELS["attacker_charges"], self._shown("attacker_charges")), *super()._rows()]


@dataclass(frozen=True, repr=False)
class ChargeSimulation(Counted, ChargeOdds):
    """The same fields as `ChargeOdds`, counted over fights played with seeded dice."""


@dataclass(frozen=True, repr=False)
class ChargeStory(Story, Declared):
    """One charge and its fight, blow by blow."""

    def _title(self, part: int) -> str:
        return super()._title(part) if part else "The approach"
