"""Rolling a pool and landing its hits."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from melee.engine import Side, Step, acts, change, effect, if_standing, in_order, recall, remember, say
from melee.engine.language.slips import word
from melee.games.necromunda import arms, crowd, damage, hit_roll
from melee.games.necromunda.arms import Arm
from melee.games.necromunda.damage import OUT, Body, Condition
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.hit_roll import GRADES, HIT, SIX, Counts, Guard
from melee.games.necromunda.pools import Pool, pool
from melee.model.ruleset import Bout
from melee.model.wording import counted


class Aftermath(NamedTuple):
    """What Counter-attack, Disarm and Entangle do to the target of an attack."""

    counter_attacks: int = 0
    disarmed: bool = False
    entangled: bool = False

    def __str__(self) -> str:
        dice = counted(self.counter_attacks, "die", "dice")
        texts = (f"gains {dice} from Counter-attack", "is disarmed", "is entangled (−2 to hit)")
        return " and ".join(text for text, happens in zip(texts, self, strict=True) if happens)


@effect
def one_hit(target: Side, body: Body, arm: Arm, six: bool) -> Step[None]:
    blows = arm.six if six else (arm.blow,)
    if arm.rapid_fire:
        hits = [change(target, damage.burst, blow, arm.blow, body) for blow in blows]
    else:
        hits = [change(target, damage.hit, blow, body) for blow in blows]
    return in_order(change(target, _tell_hit, target.other, arm, six), *hits)


def _tell_hit(target: Condition, striker: Side, arm: Arm, six: bool) -> Step[Condition] | Condition:
    """Nobody rolls for hits on a fighter that is Out of Action, so the story leaves them out."""
    if target.status == OUT:
        return target
    blows = arm.six if six else (arm.blow,)
    kind = "a hit" if not six else "a critical hit" if arm.die.has_criticals else "a natural 6"
    if len(blows) > 1:
        kind += f", which is {len(blows)} hits"
    return say(striker, f"lands {kind}", target, lambda: f"{arm.name} ({blows[0].profile})")


@effect
def land(target: Side, body: Body, arms: tuple[Arm, ...], hits: Counts) -> Step[None] | None:
    """The hits land one at a time: weapon by weapon, special sixes first."""
    if not any(hits):
        return None
    last = max(place for place, number in enumerate(hits) if number)
    earlier = (*hits[:last], hits[last] - 1, *hits[last + 1 :])
    return land(target, body, arms, earlier).before(one_hit(target, body, arms[last // GRADES], last % GRADES == SIX))


def announce(dice: Pool) -> Step[None]:
    def text() -> str:
        weapons = ", ".join(f"{number} × {arm.name}" for arm, number in zip(dice.arms, dice.numbers, strict=True))
        return f"attacks with {dice}: {weapons}" if weapons else f"attacks with {dice}"

    return say(dice.side, text)


# Parries, Step Aside and Master-crafted are once an exchange, however often a rule rolls.


def guard_left(dice: Pool, go_on: Callable[[Guard], Step[Any]]) -> Step[Any]:
    """Go on with what the target of these dice has not yet used."""
    if not any(dice.guard):
        return go_on(dice.guard)
    return recall(("guard used", dice.side.other), Guard()).then(lambda used: go_on(_less(dice.guard, used)))


def using_guard(dice: Pool, left: Guard, value: Any) -> Any:
    """Note that the target has only so much left, and give the value."""
    if left == dice.guard:
        return value
    return remember(("guard used", dice.side.other), _less(dice.guard, left)).before(value)


@lru_cache(maxsize=1024)
def _less(guard: Guard, other: Guard) -> Guard:
    return Guard(*(max(has - taken, 0) for has, taken in zip(guard, other, strict=True)))


def rerolls_left(dice: Pool, go_on: Callable[[tuple[int, ...]], Step[Any]]) -> Step[Any]:
    return recall(("rerolls", dice.side), dice.rerolls).then(go_on) if dice.rerolls else go_on(())


def using_rerolls(dice: Pool, left: tuple[int, ...], value: Any) -> Any:
    return value if left == dice.rerolls else remember(("rerolls", dice.side), left).before(value)


@word
def strike(dice: Pool, hindering: Fighter | None = None) -> Step[Aftermath]:
    """Roll a pool and land its hits. If the target is given as `hindering`, the result is what it suffers and gains."""
    counters = hindering is not None and "Counter-attack" in hindering.skills
    whole = dice.merged()

    def attack(guard: Guard, rerolls: tuple[int, ...]) -> Step[Aftermath]:
        now = whole._replace(guard=guard, rerolls=rerolls, disarmed=False, entangled=False)
        return _attack(dice.side.other, now, hindering is not None, counters, True).then(lambda found: after(*found))

    def after(aftermath: Aftermath, guard: Guard, rerolls: tuple[int, ...]) -> Any:
        result: Any = using_guard(dice, guard, using_rerolls(dice, rerolls, aftermath))
        if any(aftermath):
            return if_standing(dice.side.other, say(dice.side.other, str(aftermath))).before(result)
        return result

    return acts(dice.side).before(guard_left(dice, lambda guard: rerolls_left(dice, partial(attack, guard))))


@effect
def _attack(target: Side, dice: Pool, hinders: bool, counters: bool, more_to_come: bool) -> Step[Any]:
    """Gives the aftermath and, with `more_to_come`, the guard and the re-rolls that are left."""

    def go_on(rolled: tuple[Counts, Guard, tuple[int, ...]]) -> Step[Any]:
        hits, guard, rerolls = rolled
        weapons = list(zip(dice.arms, range(0, len(hits), GRADES), strict=True))
        aftermath = Aftermath(
            counter_attacks=dice.size - sum(hits) if counters else 0,
            disarmed=hinders and any(arm.disarms and any(hits[at : at + HIT]) for arm, at in weapons),
            entangled=hinders and any(arm.entangles and hits[at + SIX] for arm, at in weapons),
        )
        return land(target, dice.body, dice.arms, hits).before(
            (aftermath, guard, rerolls) if more_to_come else aftermath
        )

    rolled = hit_roll.roll_and_defend(dice.dice, dice.numbers, dice.ws, dice.rerolls, dice.guard)
    return announce(dice).before(rolled).then(go_on)


def hinder(bout: Bout[Fighter], dice: Pool, aftermath: Aftermath) -> Pool:
    """The dice that a fighter has left, after the enemy's strike. Counter-attack dice join the end."""
    if not any(aftermath):
        return dice
    side = dice.side
    disarmed, entangled = dice.disarmed or aftermath.disarmed, dice.entangled or aftermath.entangled
    left = dice.modified(-2) if entangled and not dice.entangled else dice
    weapon = None if disarmed else next((weapon for weapon in bout[side].in_hand if not weapon.sidearm), None)
    joining = arms.arm(bout, side, weapon).modified(-2 if entangled else 0)
    runs = list(zip(left.arms, left.numbers, strict=True))
    if disarmed:
        crushing = [(joining.crushing(), 1) for arm in left.arms if arm.crushes]
        extra = [(arm, 1) for arm in left.arms if arm.is_extra_arm]
        runs = [*crushing, (joining, left.size - len(crushing) - len(extra)), *extra]
    if runs and runs[-1][0] == joining:
        runs[-1] = (joining, runs[-1][1] + aftermath.counter_attacks)
    else:
        runs.append((joining, aftermath.counter_attacks))
    return left.holding(runs)._replace(disarmed=disarmed, entangled=entangled)


def reaction(bout: Bout[Fighter], side: Side, aftermath: Aftermath, extra: int = 0) -> Pool:
    """The pool with which a fighter reacts to a strike, with `extra` more dice (or fewer)."""
    if crowd.has_a_share(bout, side):  # it was dealt before any roll, and can't be worked out anew
        return hinder(bout, pool(bout, side, extra, reaction=True), aftermath).merged()
    dice = pool(bout, side, aftermath.counter_attacks + extra, disarmed=aftermath.disarmed, reaction=True)
    if aftermath.entangled:
        dice = dice.modified(-2)
    return dice._replace(disarmed=aftermath.disarmed, entangled=aftermath.entangled)


def strike_first(bout: Bout[Fighter], side: Side) -> Step[Aftermath]:
    """The first half of a 2023 exchange: a fighter rolls and lands its whole pool."""
    counters = "Counter-attack" in bout[side.other].skills
    return acts(side).before(_attack(side.other, pool(bout, side), True, counters, False))


def react(bout: Bout[Fighter], side: Side, aftermath: Aftermath) -> Step[None]:
    """The second half: the other fighter, if it is standing, rolls and lands its own."""
    told = say(side, f"{aftermath}, and reacts" if any(aftermath) else "is standing, and reacts")
    reacting = _attack(side.other, reaction(bout, side, aftermath), False, False, False)
    return if_standing(side, in_order(told, acts(side), reacting)).before(None)


@word
def strike_and_react(bout: Bout[Fighter], first: Side) -> Step[None]:
    """`first` rolls and lands its whole pool. If the other is still standing, it reacts with its own.

    It is a whole exchange, with all parries fresh.
    """
    return strike_first(bout, first).then(partial(react, bout, first.other))
