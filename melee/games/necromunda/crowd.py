"""What the others in a brawl change about an exchange between two of its fighters."""

from dataclasses import dataclass, field
from typing import NamedTuple

from melee.engine import ATTACKER, Side
from melee.games.necromunda.fighter import Fighter
from melee.games.ruleset import Bout


class Share(NamedTuple):
    """The dice that one enemy gets, when a pool is dealt one at a time round several."""

    place: int
    """Among those enemies, from 0."""
    enemies: int

    def of_first(self, dice: int) -> int:
        """How many of a pool's first so many dice are in it."""
        return len(range(self.place, dice, self.enemies))


@dataclass
class Asked:
    """What a rule has asked for. It shows how big the rule's pool is, and whether assists can reach its dice."""

    pool: int | None = None
    """The size of the largest pool that it had dealt out."""
    hits_without_a_roll: bool = False
    assists: bool = False


@dataclass(frozen=True)
class InBrawl(Bout[Fighter]):
    """An exchange between the lone fighter and one of the mob."""

    lone: Side = ATTACKER
    others: int = 0
    """How many more of the mob are engaged."""
    share: Share | None = None
    """The lone fighter's dice against this enemy, or None for its whole pool."""
    dose: int | None = None
    """The active fighter's roll for Combat Chems, if that has been made for the whole activation."""
    asked: Asked = field(default_factory=Asked, compare=False)


def assists(bout: Bout[Fighter], side: Side) -> int:
    """How many friends of this fighter are engaged in the same brawl. A roll to hit has them added already."""
    if not isinstance(bout, InBrawl):
        return 0
    bout.asked.assists = True
    return 0 if side == bout.lone else bout.others


def to_hit(bout: Bout[Fighter], side: Side) -> int:
    """Assists for one of the mob, and interference for the lone fighter."""
    if not isinstance(bout, InBrawl):
        return 0
    if side != bout.lone:
        return bout.others
    return 0 if "Combat Master" in bout[side].skills else -bout.others


def share_of(bout: Bout[Fighter], side: Side, dice: int) -> Share | None:
    """The part of its pool of so many dice that a fighter has for this enemy, or None for all of it."""
    if not (isinstance(bout, InBrawl) and bout.share and side == bout.lone):
        return None
    bout.asked.pool = max(dice, bout.asked.pool or 0)
    return bout.share


def has_a_share(bout: Bout[Fighter], side: Side) -> bool:
    return isinstance(bout, InBrawl) and bout.share is not None and side == bout.lone


def note_hits_without_a_roll(bout: Bout[Fighter]) -> None:
    if isinstance(bout, InBrawl):
        bout.asked.hits_without_a_roll = True
