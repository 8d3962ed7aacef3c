"""The dice of one close assault: both roll, then Parry, then Guard, and the higher score kills."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from melee import engine
from melee.engine import ATTACKER, DEFENDER, SIDES, Side, Step, pick, say, step, together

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


Stances = tuple[Stance, Stance]


@step
def roll_off(dice: tuple[int, int], stances: Stances) -> Step[Side | None]:
    """Gives the side that kills, or None."""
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


def _parry(side: Side, hands: Hands, stances: Stances) -> Step[Side | None]:
    """The attacker's chance to parry, then the defender's."""
    return (_may_parry if stances[side].parry else _after_parry)(side, hands, stances)


def _after_parry(side: Side, hands: Hands, stances: Stances) -> Step[Side | None]:
    if side == ATTACKER:
        return _parry(DEFENDER, hands, stances)
    return (_may_guard if stances[DEFENDER].guard else _compare)(hands, stances)


@step
def _may_parry(side: Side, hands: Hands, stances: Stances) -> Step[Side | None]:
    theirs = hands[side.other]
    again = _roll_again(hands, side.other, theirs[1:], 1).then(lambda now: _after_parry(side, now, stances))
    options = {"does not parry": _after_parry(side, hands, stances), f"parries the {theirs[0]}": again}
    return pick(side, options, _aim(side, stances))


@step
def _may_guard(hands: Hands, stances: Stances) -> Step[Side | None]:
    own, number = hands[DEFENDER], stances[DEFENDER].guard
    again = _roll_again(hands, DEFENDER, own[:-number], number).then(lambda now: _compare(now, stances))
    which = f"its {own[-1]}" if number == 1 else "all its dice"
    options = {
        "is on Guard, but keeps its roll": _compare(hands, stances),
        f"is on Guard, and rolls {which} again": again,
    }
    return pick(DEFENDER, options, _aim(DEFENDER, stances))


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
    return lambda killer: aim(killer.get(side, 0.0), killer.get(side.other, 0.0))


@step
def _compare(hands: Hands, stances: Stances) -> Step[Side | None]:
    (attack, attack_sum), (defence, defence_sum) = map(_score, hands, stances)
    higher = None if attack == defence else SIDES[defence > attack]
    scores = f"{attack_sum} against {defence_sum}"
    if higher is None:
        return say(None, "The scores are level", None, scores)
    if not stances[higher].can_kill:
        return say(None, "Scores", None, scores).before(say(higher, "is higher, but is facing away and can't kill"))
    return say(None, "Scores", higher, scores)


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
