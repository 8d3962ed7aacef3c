"""A claim with its computed verdict, and where each game keeps its claims."""

import importlib
import importlib.util
from dataclasses import dataclass
from enum import StrEnum

from melee.games import registry


class Verdict(StrEnum):
    HOLDS = "holds"
    IN_PART = "holds in part"
    FAILS = "fails"
    UNMEASURED = "can't be measured"


def verdict(*parts: bool) -> Verdict:
    """A claim holds if all its parts do, and in part if some do."""
    return Verdict.HOLDS if all(parts) else Verdict.IN_PART if any(parts) else Verdict.FAILS


@dataclass(frozen=True)
class Claim:
    by: str
    says: str
    """The claim, in our words."""
    test: str
    """What we take it to mean in numbers, for a player."""
    figures: tuple[str, ...]
    """Computed sentences. The verdict follows each of them that the test speaks of."""
    verdict: Verdict
    rests_on: str = ""
    """A rule, or a part of one, that we reconstructed or assumed, and that the verdict depends on."""
    given: str = ""
    """Whatever else it depends on, such as the roster, our thresholds, a source or how we read the claim."""
    readings: tuple[tuple[str, Verdict], ...] = ()
    """Other fair readings of the rule or the claim, each with its own verdict, and with any figure of its own."""

    @property
    def flips(self) -> bool:
        return any(other != self.verdict for _, other in self.readings)


def _module(game: str) -> str:
    return f"melee.games.{game.replace('-', '_')}.analysis"


def games_with_claims() -> list[str]:
    return [name for name in registry.shipped_games() if importlib.util.find_spec(_module(name))]


def claims_of(game: str) -> list[Claim]:
    return importlib.import_module(f"{_module(game)}.claims").claims()
