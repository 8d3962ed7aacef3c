"""What the others in a brawl change about an exchange between two of its fighters."""

from dataclasses import dataclass
from typing import NamedTuple

from melee.engine import Side
from melee.games.necromunda.fighter import Fighter
from melee.model.ruleset import Bout


class Share(NamedTuple):
    """The dice that one enemy gets, when a pool is dealt one at a time round several."""

    place: int
    """Among those enemies, from 0."""
    enemies: int

    def of_first(self, dice: int) -> int:
        """How many of a pool's first so many dice are in it."""
        return len(range(self.place, dice, self.enemies))


@dataclass(eq=False)
class Asked:
    """What a rule has asked for. It shows how big the rule's pool is, and whether assists can reach its dice."""

    pool: int | None = None
    """The size of the largest pool that it had dealt out."""
    hits_without_a_roll: bool = False
    assists: bool = False


class Dealt(NamedTuple):
    """A brawl's `bout.dealt`."""

    share: Share | None = None
    """The lone fighter's dice against this enemy, or None for its whole pool."""
    dose: int | None = None
    """Its roll for Combat Chems, which is made for the whole activation."""
    asked: Asked | None = None
    """Given only on a dry run of the rule."""


def _asked(bout: Bout[Fighter]) -> Asked:
    return (bout.dealt and bout.dealt.asked) or Asked()


def assists(bout: Bout[Fighter], side: Side) -> int:
    """How many friends of this fighter are engaged in the same brawl. A roll to hit has them added already."""
    _asked(bout).assists = True
    return bout.friends(side)


def to_hit(bout: Bout[Fighter], side: Side) -> int:
    """Assists for one of the mob, and interference for the lone fighter."""
    if side is not bout.lone:
        return bout.friends(side)
    return 0 if "Combat Master" in bout[side].skills else -bout.friends(side.other)


def share_of(bout: Bout[Fighter], side: Side, dice: int) -> Share | None:
    """The part of its pool of so many dice that a fighter has for this enemy, or None for all of it."""
    if not has_a_share(bout, side):
        return None
    asked = _asked(bout)
    asked.pool = max(dice, asked.pool or 0)
    return bout.dealt.share


def has_a_share(bout: Bout[Fighter], side: Side) -> bool:
    return side is bout.lone and bout.dealt is not None and bout.dealt.share is not None


def note_hits_without_a_roll(bout: Bout[Fighter]) -> None:
    _asked(bout).hits_without_a_roll = True
