"""Who strikes first, and taking turns to strike or to block."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from melee.engine import ATTACKER, DEFENDER, SIDES, Hand, Hit, MeleeError, Move, Side, Step, Take, Turns, say, step
from melee.engine.language.slips import word
from melee.games.necromunda import arms, hit_roll
from melee.games.necromunda.arms import Arm
from melee.games.necromunda.attacks import land, one_hit
from melee.games.necromunda.damage import Body
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.hit_roll import GRADES, HIT, SIX, Counts, Die, Guard
from melee.games.necromunda.pools import Arming, Pool, pool
from melee.model.options import option
from melee.model.ruleset import Bout
from melee.model.wording import counted

# Who strikes first. A ruleset's part `order` is a function like these, and may also give a step that gives a side.


def active_first(bout: Bout[Fighter]) -> Side:
    return bout.active


def by_initiative(bout: Bout[Fighter]) -> Step[Side] | None:
    """The better Initiative, or None in a tie. A charge improves it by the option `charge_initiative`, or else by 1."""
    lead = bout[DEFENDER].initiative - bout[ATTACKER].initiative
    if bout.charge:
        lead += bout.options.get("charge_initiative", 1)
    if not lead:
        return None
    first = ATTACKER if lead > 0 else DEFENDER
    return say(first, "has the better Initiative, and strikes first", first)


@word
def in_turn(
    bout: Bout[Fighter], fight: Callable[[Side], Step[Any]], tied: Callable[[], Step[Any]] | None = None
) -> Step[Any]:
    """`fight(first)`, with the side that the part `order` gives. If it gives None: `tied()`, or the active side."""

    def go_on(first: object) -> Step[Any]:
        if first is None:
            return tied() if tied else fight(bout.active)
        if not isinstance(first, Side):
            raise MeleeError(f"The part order gave {first!r}. Return bout.active, bout.passive or None for a tie.")
        return fight(first)

    first = bout.parts.order(bout)
    return first.then(go_on) if isinstance(first, Step) else go_on(first)


# Both roll at once, and then take turns to strike or to block with each hit.


DUEL_OPTIONS = {
    "empty_hands": option([False, True], "+1 die with no weapon or a lone Sidearm", learn="empty hands"),
    "pistol_accuracy": option([False, True], "Sidearms get their short-range accuracy", learn="pistol accuracy"),
    "improbable": option(
        [False, True], "a die that needs 7+ hits on a 6 and then a roll of at least WS", learn="improbable hits"
    ),
}
"""Willem's variants, which `critical_arm` and `critical_pools` follow if a ruleset has them."""


def critical_arm(bout: Bout[Fighter], side: Side, weapon: Weapon | None, critical_on: int = 6, to_hit: int = 0) -> Arm:
    """A weapon whose hits on this face or more are criticals. Disarm and Entangle's -2 do nothing."""
    if critical_on not in range(1, 7):
        raise MeleeError(f"A critical on {critical_on!r} is no face of a D6. Give critical_on a number from 2 to 6.")
    usual = arms.arm(bout, side, weapon)
    if weapon and weapon.sidearm and weapon.accuracy and bout.options.get("pistol_accuracy"):
        to_hit += weapon.accuracy
    modifier = usual.die.modifier + to_hit
    improbable = modifier < 0 and bool(bout.options.get("improbable"))
    die = usual.die._replace(modifier=modifier, special=critical_on, disarms_on_five=False, improbable=improbable)
    return usual._replace(die=die, disarms=False, entangles=False)


def critical_pools(bout: Bout[Fighter], arming: Arming) -> list[Pool]:
    """Both pools, with `arming(side, weapon)` for each weapon. Parries work as usual, and Step Aside does nothing."""
    found = []
    for side in SIDES:
        held = bout[side].in_hand
        empty_handed = len(held) < 2 and all(weapon.sidearm for weapon in held)
        extra = 1 if empty_handed and bout.options.get("empty_hands") else 0
        dice = pool(bout, side, extra, arming=arming)
        found.append(dice._replace(guard=dice.guard._replace(step_aside=0)))
    return found


@word
def strike_or_block(dice: Sequence[Pool], first: Side, delayed: bool, block_strikes: bool = False) -> Turns:
    """With `delayed`, strikes are set aside and all land at the end. Otherwise each lands as it is made.

    It is a whole exchange, with all parries fresh. With `block_strikes`, a block may cancel a strike that is set aside.
    """
    a, b = dice
    hands = [_hand(side.side, side.dice, side.numbers, side.ws, side.rerolls, side.guard, delayed) for side in dice]
    return Turns(
        hands=(hands[0], hands[1]),
        hits=(_kinds(a.arms), _kinds(b.arms)),
        moves=(
            _moves(b.side, a.body, a.arms, b.arms, delayed, block_strikes),
            _moves(a.side, b.body, b.arms, a.arms, delayed, block_strikes),
        ),
        first=first,
        settle=(_settle(b.side, a.body, a.arms), _settle(a.side, b.body, b.arms)) if delayed else None,
    )


@step
def _hand(
    side: Side,
    dice: tuple[Die, ...],
    numbers: tuple[int, ...],
    ws: int,
    rerolls: tuple[int, ...],
    guard: Guard,
    delayed: bool,
) -> Step[Hand]:
    """A hand counts two places to a weapon: criticals, then normal hits."""

    def as_hand(rolled: tuple[Counts, Guard, tuple[int, ...]]) -> Hand:
        hits = tuple(number for place, number in enumerate(rolled[0]) if place % GRADES in (SIX, HIT))
        return Hand(hits, (0,) * len(hits) if delayed else ())

    rolled = hit_roll.roll_and_defend(dice, numbers, ws, rerolls, guard)
    return say(side, f"rolls {counted(sum(numbers), 'die', 'dice')}").before(rolled).then(as_hand)


@lru_cache(maxsize=1024)
def _kinds(weapons: tuple[Arm, ...]) -> tuple[Hit, ...]:
    names = [arm.name for arm in weapons]
    names = [f"second {name}" if name in names[:place] else name for place, name in enumerate(names)]
    return tuple(Hit(f"{name} {kind}", kind == "critical") for name in names for kind in ("critical", "hit"))


@lru_cache(maxsize=1024)
def _moves(
    target: Side, body: Body, mine: tuple[Arm, ...], theirs: tuple[Arm, ...], delayed: bool, block_strikes: bool
) -> tuple[Move, ...]:
    """Strikes before blocks, then by the hit spent, then by the hit blocked, then an unspent hit before a strike."""
    strikes, blocks = [], []
    for place, hit in enumerate(_kinds(mine)):
        effect = None if delayed else one_hit(target, body, mine[place // 2], hit.critical)
        strikes.append(
            Move("strike", f"strikes with {hit.name}", hit, None, Take(place, to_aside=delayed), None, effect)
        )
        for other, blocked in enumerate(_kinds(theirs)):
            if hit.critical or not blocked.critical:
                text = f"blocks {blocked.name} with {hit.name}"
                blocks.append(Move("block", text, hit, blocked, Take(place), Take(other)))
                if block_strikes:
                    # An unspent hit can always become a strike, so leaving it to the enemy is never the better block.
                    aside = Take(other, from_aside=True)
                    blocks.append(
                        Move("block", f"{text} (a strike set aside)", hit, blocked, Take(place), aside, spare=True)
                    )
    return (*strikes, *blocks)


@lru_cache(maxsize=1024)
def _settle(target: Side, body: Body, weapons: tuple[Arm, ...]) -> Callable[[Hand], Step[None]]:
    """Remembered, so that equal steps stay equal."""
    return partial(_land_strikes, target, body, weapons)


def _land_strikes(target: Side, body: Body, weapons: tuple[Arm, ...], hand: Hand) -> Step[None]:
    pairs = zip(hand.aside[::2], hand.aside[1::2], strict=True)
    return land(target, body, weapons, tuple(number for criticals, hits in pairs for number in (criticals, 0, hits)))
