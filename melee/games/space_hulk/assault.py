"""One close assault, as all three rulesets fight it: who rolls what, and who dies."""

from collections.abc import Collection
from enum import Enum
from typing import Any, NamedTuple

from melee.engine import ATTACKER, DEFENDER, SIDES, Side, Step, acts, change, in_order, limits, say
from melee.engine.language.slips import word
from melee.games.options import plays
from melee.games.ruleset import Bout
from melee.games.space_hulk.building import Dice, in_brief, signed
from melee.games.space_hulk.fighter import Fighter
from melee.games.space_hulk.rolls import Stance, roll_off

MOST_DICE = 20


class Condition(Enum):
    STANDING = "standing"
    DEAD = "dead"

    @property
    def down(self) -> bool:
        return self is Condition.DEAD

    def __str__(self) -> str:
        return self.value


class _Ready(NamedTuple):
    """One side, about to roll."""

    dice: Dice
    rules: Collection[str]
    can_kill: bool
    told: list[Step[Any]]


@word
def assault(bout: Bout[Fighter]) -> Step[None]:
    """Both roll, and the higher score kills. The part `build` gives a model's dice, and `special_rules` says which of
    Parry, Block, Mighty Blow, Guard and psi it has."""
    ready = [_ready(bout, side) for side in SIDES]
    told = [line for each in ready for line in each.told]
    numbers, stances = [], []
    for side in SIDES:
        (number, bonus), rules, can_kill, _ = ready[side]
        limits.check(number, MOST_DICE, f"dice for {bout[side].name}", "Lower its dice or its weapons' bonuses.")
        if "Block" in ready[side.other].rules and number > 1:
            number -= 1
            told.append(say(side.other, "blocks, so its enemy rolls one die fewer"))
        on_guard = side == DEFENDER and "Guard" in rules
        guard = 0 if not on_guard else number if bout.options.guard_dice == "all" else 1
        numbers.append(number)
        play = plays(bout.options)[side]
        stances.append(Stance(bonus, "Parry" in rules, guard, "Mighty Blow" in rules, can_kill, play))
    return in_order(*told, acts(DEFENDER), roll_off((numbers[0], numbers[1]), (stances[0], stances[1]))).then(_kill)


def _ready(bout: Bout[Fighter], side: Side) -> _Ready:
    fighter = bout[side]
    build, rules = bout.parts.build(bout, fighter), bout.parts.special_rules(bout, fighter)
    dice = build[-1].dice
    if not bout.charge:
        return _Ready(dice, rules, True, [])

    told = [say(side, f"fights with {dice}", detail=in_brief(build))]
    flanked = side == DEFENDER and bout.options.facing == "side"
    if flanked:
        rules = {"Guard", "psi"}.intersection(rules)
        told.append(say(side, "is attacked from the side or rear, and can't kill until it has turned"))
        if "Front" in fighter.traits:
            dice = Dice(fighter.dice, fighter.rank)
            told.append(say(side, f"has a weapon that works only to the front, so for now it has {dice}"))
    if side == ATTACKER and bout.options.charge_bonus:
        dice = dice.plus(bonus=bout.options.charge_bonus)
        told.append(say(side, f"gets {signed(bout.options.charge_bonus)} for charging"))
    if "psi" in rules:
        dice = dice.plus(bonus=fighter.psi)
        told.append(say(side, f"has psi to spend, worth {signed(fighter.psi)}"))
    return _Ready(dice, rules, not flanked, told)


def _kill(killer: Side | None) -> Step[None] | None:
    return None if killer is None else change(killer.other, dead)


def dead(_: Condition) -> Condition:
    return Condition.DEAD
