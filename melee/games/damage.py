"""The one word that every game gives its own meaning to."""

from typing import Any

from melee.engine import MeleeError, Side, Step, in_order
from melee.engine.language.slips import word
from melee.engine.language.words import expect, expect_whole
from melee.games.ruleset import Bout


@word
def damage(bout: Bout[Any], side: Side, points: int) -> Step[None]:
    """The fighter on this side suffers so much damage, with no roll to wound or to save."""
    example = "damage(bout, bout.passive, 2), with the side that suffers it"
    expect(bout, Bout, "damage", example)
    expect(side, Side, "damage", example)
    expect_whole(points, "damage")
    if points < 0:
        raise MeleeError(f"A rule deals {points} damage. For none at the least, write max(points, 0).")
    return bout.ruleset.game.damage(bout, side, int(points)) if points else in_order()
