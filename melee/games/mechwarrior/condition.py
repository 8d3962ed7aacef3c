"""How a fighter is doing, and what one turn can do to it."""

from functools import lru_cache
from typing import NamedTuple

from melee.games.wording import counted


class Condition(NamedTuple):
    fatigue: int = 0
    armed: bool = False
    prone: bool = False
    blind: int = 0
    """Turns left."""
    held: bool = False
    chokes: int = 0
    """The Chokes that it has rolled in a row."""
    down: bool = False

    def __str__(self) -> str:
        if self.down:
            return "down"
        parts = ["prone" if self.prone else "standing", f"{self.fatigue} Fatigue", "armed" if self.armed else "unarmed"]
        if self.held:
            parts.append("held")
        if self.blind:
            parts.append(f"blind for {counted(self.blind, 'turn')}")
        if self.chokes:
            parts.append(f"Choke count {self.chokes}")
        return ", ".join(parts)


DOWN = Condition(down=True)


class Harm(NamedTuple):
    """What one turn does to one fighter."""

    fatigue: int = 0
    knocked_out: bool = False
    falls: bool = False
    loses_weapon: bool = False
    blinded: int = 0
    held: bool = False


Harms = tuple[Harm, Harm]
UNHARMED = Harm()
NOTHING_HAPPENS = (UNHARMED, UNHARMED)


@lru_cache(maxsize=20_000)
def harmed(now: Condition, harm: Harm, WIL: int) -> Condition:
    fatigue = now.fatigue + harm.fatigue
    if now.down or harm.knocked_out or fatigue > 2 * WIL:
        return DOWN
    armed, prone = now.armed and not harm.loses_weapon, now.prone or harm.falls
    return Condition(fatigue, armed, prone, harm.blinded or now.blind, now.held or harm.held, now.chokes)


def is_hurt(now: Condition, start: Condition) -> bool:
    return now.down or now.fatigue > start.fatigue
