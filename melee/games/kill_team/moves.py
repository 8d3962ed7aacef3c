"""Spending successes: each one strikes or blocks."""

from functools import lru_cache

from melee.engine import Hand, Hit, Move, Side, Take, change
from melee.engine.language.turns import Shift
from melee.games.kill_team.fighter import Weapon, struck

CRITICAL, NORMAL = range(2)
HITS = Hit("critical", True), Hit("normal", False)
MARKS = ("Shock spent",)
"""What a hand counts aside, for a weapon with Shock."""


def marks(weapon: Weapon) -> tuple[str, ...]:
    return MARKS if "Shock" in weapon.traits else ()


def _first_critical(hand: Hand) -> Hand | None:
    return None if any(hand.aside) else Take(CRITICAL, to_aside=True)(hand)


def _later_critical(hand: Hand) -> Hand | None:
    return Take(CRITICAL)(hand) if any(hand.aside) else None


def _shocked(hand: Hand) -> Hand:
    return Take(NORMAL)(hand) or Take(CRITICAL)(hand) or hand


@lru_cache(maxsize=1024)
def moves(side: Side, weapon: Weapon, enemy_weapon: Weapon) -> tuple[Move, ...]:
    """Strikes before blocks, and criticals before normals."""

    def strike(kind: int, damage: int, mine: Shift | None = None, theirs: Shift | None = None, more: str = "") -> Move:
        text = f"strikes with a {HITS[kind].name} for {damage} damage{more}"
        return Move("strike", text, HITS[kind], None, mine or Take(kind), theirs, change(side.other, struck, damage))

    def block(spent: int, blocked: int) -> Move:
        text = f"blocks a {HITS[blocked].name} with a {HITS[spent].name}"
        return Move("block", text, HITS[spent], HITS[blocked], Take(spent), Take(blocked))

    if "Shock" in weapon.traits:
        found = [
            strike(CRITICAL, weapon.critical, _first_critical, _shocked, ", using Shock"),
            strike(CRITICAL, weapon.critical, _later_critical),
        ]
    else:
        found = [strike(CRITICAL, weapon.critical)]
    found += [strike(NORMAL, weapon.normal), block(CRITICAL, CRITICAL), block(CRITICAL, NORMAL)]
    if "Brutal" not in enemy_weapon.traits:
        found.append(block(NORMAL, NORMAL))
    return tuple(found)
