"""One close assault, as all three rulesets fight it: who rolls what, and who dies."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from melee import engine
from melee.engine import (
    ATTACKER,
    DEFENDER,
    SIDES,
    Side,
    Step,
    acts,
    change,
    in_order,
    limits,
    look,
    pick,
    say,
    step,
    together,
)
from melee.engine.language.slips import word
from melee.games.space_hulk.building import Dice, in_brief, signed
from melee.games.space_hulk.fighter import Fighter
from melee.model.options import plays
from melee.model.ruleset import Bout

# The dice of one close assault: both roll, then Parry, then Guard, and the higher score kills.


Hand = tuple[int, ...]
"""One side's dice, highest first, less those in the middle that nothing can reach."""
Hands = tuple[Hand, Hand]

AIMS: dict[str, Callable[[float, float], tuple[float, ...]]] = {
    "best": lambda kills, dies: (kills - dies,),
    "safe": lambda kills, dies: (-dies, kills),
    "bold": lambda kills, dies: (kills, -dies),
}
"""What each way to play makes as large as it can, the most important first."""


class Stance(NamedTuple):
    """All about one side but how many dice it rolls."""

    bonus: int
    parry: bool = False
    guard: int = 0
    """How many dice it may roll again: none, its lowest, or all."""
    mighty_blow: bool = False
    can_kill: bool = True
    play: str = "best"
    psi: int = 0
    """How much of the bonus is psi."""


Stances = tuple[Stance, Stance]


class Kill(NamedTuple):
    by: Side
    psi_left: int
    """What the killer had no need to spend."""


@step
def roll_off(dice: tuple[int, int], stances: Stances) -> Step[Kill | None]:
    """Gives the kill, or None."""
    throws = [
        _throw(side, dice[side], 1 + stances[side.other].parry, stances[side].mighty_blow + (stances[side].guard == 1))
        for side in SIDES
    ]
    return together(*throws).then(lambda hands: _parry(ATTACKER, hands, stances))


@step
def _throw(side: Side, number: int, highest: int, lowest: int) -> Step[Hand]:
    """Only so many of the highest and lowest dice can matter. Forgetting the rest lets like rolls merge."""
    rolled = say(side, "rolls").before(engine.dice("Assault dice" if number > 1 else "Assault die", number))
    return rolled.then(lambda shown: shown[:highest] + shown[max(highest, number - lowest) :])


def _parry(side: Side, hands: Hands, stances: Stances) -> Step[Kill | None]:
    """The attacker's chance to parry, then the defender's."""
    return (_may_parry if stances[side].parry else _after_parry)(side, hands, stances)


def _after_parry(side: Side, hands: Hands, stances: Stances) -> Step[Kill | None]:
    if side == ATTACKER:
        return _parry(DEFENDER, hands, stances)
    on_guard = [each for each in SIDES if stances[each].guard]
    return _may_guard(on_guard[0], hands, stances) if on_guard else _compare(hands, stances)


@step
def _may_parry(side: Side, hands: Hands, stances: Stances) -> Step[Kill | None]:
    theirs = hands[side.other]
    again = _roll_again(hands, side.other, theirs[1:], 1).then(lambda now: _after_parry(side, now, stances))
    options = {"does not parry": _after_parry(side, hands, stances), f"parries the {theirs[0]}": again}
    return pick(side, options, _aim(side, stances))


@step
def _may_guard(side: Side, hands: Hands, stances: Stances) -> Step[Kill | None]:
    own, number = hands[side], stances[side].guard
    again = _roll_again(hands, side, own[:-number], number).then(lambda now: _compare(now, stances))
    which = f"its {own[-1]}" if number == 1 else "all its dice"
    options = {
        "is on Guard, but keeps its roll": _compare(hands, stances),
        f"is on Guard, and rolls {which} again": again,
    }
    return pick(side, options, _aim(side, stances))


def _roll_again(hands: Hands, side: Side, kept: Hand, number: int) -> Step[Hands]:
    def with_new(new: Hand) -> Hands:
        hand = tuple(sorted(kept + new, reverse=True))
        return (hand, hands[DEFENDER]) if side == ATTACKER else (hands[ATTACKER], hand)

    return _new_dice(number).then(with_new)


@step
def _new_dice(number: int) -> Step[Hand]:
    return engine.dice("Rolled again", number).then(lambda shown: shown[:1] + shown[1:][-1:])


def _aim(side: Side, stances: Stances) -> Callable[[Mapping[Any, float]], tuple[float, ...]]:
    aim = AIMS[stances[side].play]

    def kills(killer: Side, ends: Mapping[Kill | None, float]) -> float:
        return sum(chance for kill, chance in ends.items() if kill and kill.by is killer)

    return lambda ends: aim(kills(side, ends), kills(side.other, ends))


@step
def _compare(hands: Hands, stances: Stances) -> Step[Kill | None]:
    (attack, attack_sum), (defence, defence_sum) = map(_score, hands, stances)
    higher = None if attack == defence else SIDES[defence > attack]
    scores = f"{attack_sum} against {defence_sum}"
    if higher is None:
        return say(None, "The scores are level", None, scores)
    if not stances[higher].can_kill:
        return say(None, "Scores", None, scores).before(say(higher, "is higher, but is facing away and can't kill"))
    return say(None, "Scores", Kill(higher, min(stances[higher].psi, abs(attack - defence) - 1)), scores)


def _score(hand: Hand, stance: Stance) -> tuple[int, str]:
    """The score, and its sum in words."""
    score, added = hand[0] + stance.bonus, ""
    if stance.mighty_blow and len(hand) > 1:
        score += hand[-1]
        added += f" + {hand[-1]} for Mighty Blow"
    if stance.bonus:
        added += f" {'+' if stance.bonus > 0 else '−'} {abs(stance.bonus)}"
    shown = str(score).replace("-", "−")
    return score, f"{shown} ({hand[0]}{added})" if added else shown


# One close assault, as all three rulesets fight it: who rolls what, and who dies.


MOST_DICE = 20


class Condition(NamedTuple):
    down: bool = False
    psi_spent: int = 0

    def __str__(self) -> str:
        return "dead" if self.down else f"standing, {self.psi_spent} psi spent" if self.psi_spent else "standing"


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
    if not any("psi" in each.rules for each in ready):
        return _fight(bout, ready, (0, 0))

    def psi_left(side: Side) -> Step[int]:
        full = bout[side].psi if "psi" in ready[side].rules else 0
        return look(side, lambda now: max(full - now.psi_spent, 0))

    return together(*map(psi_left, SIDES)).then(lambda psi: _fight(bout, ready, psi))


def _fight(bout: Bout[Fighter], ready: Sequence[_Ready], psi: Sequence[int]) -> Step[None]:
    told = [line for each in ready for line in each.told]
    numbers, stances = [], []
    for side in SIDES:
        (number, bonus), rules, can_kill, _ = ready[side]
        limits.check(number, MOST_DICE, f"dice for {bout[side].name}", "Lower its dice or its weapons' bonuses.")
        if psi[side]:
            told.append(say(side, f"has psi to spend, worth {signed(psi[side])}"))
        if "Block" in ready[side.other].rules and number > 1:
            number -= 1
            told.append(say(side.other, "blocks, so its enemy rolls one die fewer"))
        on_guard = "Guard" in rules and bout.asked_as(side) == DEFENDER
        guard = 0 if not on_guard else number if bout.options.guard_dice == "all" else 1
        numbers.append(number)
        play = plays(bout.options)[side]
        stances.append(
            Stance(bonus + psi[side], "Parry" in rules, guard, "Mighty Blow" in rules, can_kill, play, psi[side])
        )
    rolled = roll_off((numbers[0], numbers[1]), (stances[0], stances[1]))
    return in_order(*told, acts(DEFENDER), rolled).then(lambda kill: _settle(bout, kill, psi))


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
    return _Ready(dice, rules, not flanked, told)


def _settle(bout: Bout[Fighter], kill: Kill | None, psi: Sequence[int]) -> Step[None]:
    """A killer spends the psi that it needed. If nobody is killed, both have spent it all."""
    if kill is None:
        return in_order(*(change(side, _spent, bout[side].psi) for side in SIDES if psi[side]))
    spending = [change(kill.by, _spent, bout[kill.by].psi - kill.psi_left)] if psi[kill.by] else []
    return in_order(*spending, change(kill.by.other, dead))


def _spent(now: Condition, in_all: int) -> Condition:
    return now if now.down else Condition(psi_spent=in_all)


def dead(_: Condition) -> Condition:
    return Condition(down=True)
