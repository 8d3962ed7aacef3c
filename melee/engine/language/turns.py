"""Taking turns to spend rolled hits, each to strike or to block."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from melee.engine.language.slips import word
from melee.engine.language.steps import SIDES, Side, Step


class Hand(NamedTuple):
    """One side's hits, counted by kind."""

    unspent: tuple[int, ...]
    aside: tuple[int, ...] = ()
    """Whatever else the rule counts, such as strikes set aside."""


Shift = Callable[[Hand], Hand | None]
"""What a move does to a hand, or None where it can't be made. Equal shifts must hash alike, to share a graph."""


@dataclass(frozen=True)
class Take:
    """The usual `Shift`: take away one hit of a kind."""

    kind: int
    from_aside: bool = False
    to_aside: bool = False

    def __call__(self, hand: Hand) -> Hand | None:
        (unspent, aside), kind = hand, self.kind
        if not (aside if self.from_aside else unspent)[kind]:
            return None
        if self.from_aside:
            aside = (*aside[:kind], aside[kind] - 1, *aside[kind + 1 :])
        else:
            unspent = (*unspent[:kind], unspent[kind] - 1, *unspent[kind + 1 :])
        if self.to_aside:
            aside = (*aside[:kind], aside[kind] + 1, *aside[kind + 1 :])
        return Hand(unspent, aside)


class Hit(NamedTuple):
    """A kind of hit, as a player would name it."""

    name: str
    critical: bool


@dataclass(frozen=True)
class Move:
    """One way to spend a hit."""

    kind: str
    """Such as `"strike"` or `"block"`."""
    text: str
    spends: Hit
    cancels: Hit | None
    mine: Shift = field(repr=False)
    """It must take away an unspent hit."""
    theirs: Shift | None = field(default=None, repr=False)
    """It must add none."""
    effect: Step[Any] | None = field(default=None, repr=False)
    """Changes the enemy at once."""
    spare: bool = field(default=False, repr=False)
    """Never better than the move listed before it, where both can be made. Neither may have an effect."""

    def can_be_made(self, side: Side, hands: Sequence[Hand]) -> bool:
        return self.mine(hands[side]) is not None and (self.theirs is None or self.theirs(hands[1 - side]) is not None)

    def made(self, side: Side, hands: Sequence[Hand]) -> list[Hand]:
        """Both hands after this side has made the move."""
        mine, theirs = self.mine(hands[side]), self.theirs(hands[side.other]) if self.theirs else hands[side.other]
        assert mine
        assert theirs
        return [theirs, mine] if side is SIDES[1] else [mine, theirs]


@dataclass(frozen=True, repr=False)
class Turns(Step[None]):
    """The sides take turns to make a move, until no hit is unspent or anyone is down. A side with none is skipped.

    Each pair holds the attacker's, then the defender's. A defender put down by the very first move is `no_reply`.
    """

    hands: tuple[Any, Any]
    """Dice steps that give each side's `Hand`."""
    hits: tuple[tuple[Hit, ...], tuple[Hit, ...]]
    """What each place in a hand counts."""
    moves: tuple[tuple[Move, ...], tuple[Move, ...]]
    """In the order that settles equally good moves. Every hand with an unspent hit must have a move."""
    first: Side
    settle: tuple[Callable[[Hand], Any], Callable[[Hand], Any]] | None = None
    """Gives the step by which a side's last hand changes the enemy. Moves then have no effects of their own."""
    marks: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """What each place of a hand's `aside` stands for, where it counts no strikes."""
    forced: Move | None = None
    """The first move, where it is already decided."""
    prune: bool = True
    opening: bool = True
    """Whether the defender has had no turn before it."""

    def legal(self, side: Side, hands: Sequence[Hand]) -> list[Move]:
        """The moves that `side` can make."""
        return [move for move in self.moves[side] if move.can_be_made(side, hands)]


@word
def strike_or_block(first: Side, rolls: Sequence[Step[tuple[int, int]]], strike: Callable[[Side, bool], Any]) -> Turns:
    """The usual `Turns`. `rolls` give the attacker's and the defender's criticals and normal hits.

    `strike(side, critical)` is the step by which that side's hit changes the enemy at once. A critical blocks any
    hit, and a normal hit only a normal one.
    """
    hits = Hit("critical", True), Hit("normal", False)

    def moves(side: Side) -> tuple[Move, ...]:
        strikes, blocks = [], []
        for place, hit in enumerate(hits):
            text = f"strikes with a {hit.name}"
            strikes.append(Move("strike", text, hit, None, Take(place), None, strike(side, hit.critical)))
            for other, blocked in enumerate(hits):
                if hit.critical or not blocked.critical:
                    text = f"blocks a {blocked.name} with a {hit.name}"
                    blocks.append(Move("block", text, hit, blocked, Take(place), Take(other)))
        return (*strikes, *blocks)

    a, b = (roll.then(lambda counts: Hand(tuple(counts))) for roll in rolls)
    return Turns((a, b), (hits, hits), (moves(SIDES[0]), moves(SIDES[1])), first)
