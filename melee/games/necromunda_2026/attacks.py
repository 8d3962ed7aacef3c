"""All of one fighter's dice."""

from collections.abc import Sequence

from melee.engine import Side, Step, acts, effect, in_order, limits, say
from melee.engine.language.slips import watched, word
from melee.engine.language.words import expect, expect_whole
from melee.games.necromunda_2026.damage import Blow, Body, attack_dice, blow_of, body_of
from melee.games.necromunda_2026.fighter import Fighter
from melee.games.ruleset import Bout
from melee.games.wording import counted


@word
def attack(bout: Bout[Fighter], side: Side, dice: Sequence[int]) -> Step[None]:
    """A fighter rolls and lands so many dice with its Primary weapon and then, if it is active, with its Secondary."""
    expect(dice, Sequence, "attack", "attack(bout, side, [3]), with a list of each weapon's dice")
    for number in dice:
        expect_whole(number, "attack")
        limits.check(number, limits.DICE, f"dice for {bout[side].name}", "Lower the attacks or the charge bonus.")
    mine, theirs = (bout[each].in_use(each == bout.active) for each in (side, side.other))
    arms = tuple(
        (weapon.name, blow_of(weapon, bout[side], bout.charging(side)), max(number, 0))
        for weapon, number in zip(mine, dice, strict=False)
    )
    body = body_of(bout[side.other], theirs, watched(bout.parts.wound_table))
    return acts(side).before(_attacks(side.other, bout[side].WS, arms, body))


@effect
def _attacks(target: Side, ws: int, arms: tuple[tuple[str, Blow, int], ...], body: Body) -> Step[None]:
    taken: list[Step[None]] = []
    for name, blow, number in arms:
        taken.append(say(target.other, f"attacks with {counted(number, 'die', 'dice')}", detail=name))
        taken.append(attack_dice(target, ws, blow, body, number))
    return in_order(*taken)
