"""One round: manoeuvres and initiative, a turn each, and the struggle against a hold."""

from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from melee.engine import (
    ATTACKER,
    DEFENDER,
    SIDES,
    Side,
    Step,
    in_order,
    in_stages,
    say,
    step,
    together,
    total,
)
from melee.engine.language.stages import Stage
from melee.games.mechwarrior.arms import in_hand
from melee.games.mechwarrior.blow import Body, Wounding
from melee.games.mechwarrior.condition import NOTHING_HAPPENS, Condition, Harm, harmed
from melee.games.mechwarrior.fighter import Fighter
from melee.games.mechwarrior.initiative import initiative, reach_bonus
from melee.games.mechwarrior.manoeuvres import BLIND_TN, CHOKE, GRAPPLE, TACTICS, Manoeuvre, Outlook, Tactic, pick
from melee.games.mechwarrior.turn import Setting, Striker, Target, turn
from melee.games.ruleset import Bout

NOW, NEXT, OVER = range(3)


class Fighting(NamedTuple):
    """A fighter in the middle of a round."""

    condition: Condition
    manoeuvre: Manoeuvre
    turn: int
    """Whether its turn is `NOW`, `NEXT` or `OVER`."""


def fight_round(bout: Bout[Fighter], sections: Collection[str]) -> Step[None]:
    """`sections` are those of the article that are in play."""
    named = (bout.options.attacker_tactic, bout.options.defender_tactic) if "manoeuvres" in sections else ("plain",) * 2
    tactics = [TACTICS[name] for name in named]
    turns = _turns(bout, sections)
    stages = (_start(bout, sections, tactics), turns, turns, _end(bout))
    return in_stages(_free_hands(tactics), *stages) if bout.charge else in_stages(*stages)


def _free_hands(tactics: Sequence[Tactic]) -> Stage:
    """A fighter that means to grapple starts the fight unarmed."""

    def rule(*armed: bool) -> Any:
        puts_away = [side for side in SIDES if armed[side] and tactics[side].grapples]
        told = in_order(*(say(side, "puts its weapon aside, to grapple") for side in puts_away))
        return told.before(tuple(armed[side] and side not in puts_away for side in SIDES))

    return Stage((lambda now: now.armed,) * 2, rule, (lambda now, armed: now._replace(armed=armed),) * 2)


# 1. Each picks a manoeuvre and pays for it, and they roll for initiative.


def _start(bout: Bout[Fighter], sections: Collection[str], tactics: Sequence[Tactic]) -> Stage:
    options = bout.options
    by_reach = "initiative" in sections
    adds = [fighter.skill if by_reach and options.skill_initiative else fighter.tactics for fighter in bout.fighters]
    cramped = by_reach and options.space == "confined"

    def sees(side: Side, now: Condition) -> Outlook:
        cost = tactics[side].manoeuvre.cost
        return Outlook(now.armed, now.prone, now.held, now.blind > 0, not cost or now.fatigue + cost <= bout[side].WIL)

    def rule(*both: Outlook) -> Any:
        picked = [pick(tactics[side], both[side], both[side.other], bout[side.other].goggles) for side in SIDES]
        arms = [in_hand(bout[side], both[side].armed, picked[side]) for side in SIDES]
        confined = cramped or both[0].held or both[1].held
        reach = [reach_bonus(arms[side], arms[side.other], confined) if by_reach else 0 for side in SIDES]
        choosing = [side for side in SIDES if "manoeuvres" in sections and not both[side].prone]
        return _declare(picked[0], picked[1], tuple(choosing), adds[0] + reach[0], adds[1] + reach[1])

    return Stage((partial(sees, ATTACKER), partial(sees, DEFENDER)), rule, (_pay, _pay))


@step
def _declare(a: Manoeuvre, b: Manoeuvre, choosing: tuple[Side, ...], a_adds: int, b_adds: int) -> Any:
    costs = [f", at a cost of {each.cost} Fatigue" if each.cost else "" for each in (a, b)]
    told = in_order(*(say(side, f"picks {(a, b)[side].name}{costs[side]}", decision=True) for side in choosing))
    orders = {ATTACKER: ((a, NOW), (b, NEXT)), DEFENDER: ((a, NEXT), (b, NOW))}
    return told.before(initiative(a_adds, b_adds)).then(orders.__getitem__)


@lru_cache(maxsize=20_000)
def _pay(now: Condition, declared: tuple[Manoeuvre, int]) -> Fighting:
    return Fighting(now._replace(fatigue=now.fatigue + declared[0].cost), *declared)


# 2. The winner takes its turn, and then the other.

_DOWN, _DOWN_BEFORE_ITS_TURN = "is down", "is down before its turn"
_STANDS, _LOSES_GRAPPLE = "stands up", "is held, and loses its Grapple"
_NO_TURN = (None, None)


def _turns(bout: Bout[Fighter], sections: Collection[str]) -> Stage:
    options = bout.options
    a, b = (Body(side, bout[side].armour, bout[side].cover, bout[side].RFL, bout[side].WIL) for side in SIDES)
    numbers = (options.test_number, options.wound_step, options.armour_step, options.critical_on)
    setting = Setting(
        bout.fighters,
        (a, b),
        Wounding(*numbers, criticals="criticals" in sections),
        options.target_number,
        options.prone_bonus,
        options.charge_bonus if bout.charge else 0,
        "fumbles" in sections,
        "armoured_melee" in sections,
    )
    # From this Choke count up, the enemy fails its Knockout test even on a 20.
    caps = [max(21 + bout[side.other].WIL - options.test_number, 1) for side in SIDES]

    def rule(*both: Striker | Target | str) -> Any:
        if both[DEFENDER] == _DOWN_BEFORE_ITS_TURN:
            return say(None, "!", _NO_TURN)
        if _DOWN in both or _DOWN_BEFORE_ITS_TURN in both:
            return _NO_TURN
        side = DEFENDER if isinstance(both[ATTACKER], Target) else ATTACKER
        me, enemy = both[side], both[side.other]
        if isinstance(me, Striker) and isinstance(enemy, Target):
            return turn(setting, side, me, enemy)
        return say(side, str(me), NOTHING_HAPPENS)

    sees = [partial(_in_turn, bout[side].WIL, caps[side]) for side in SIDES]
    applies = [partial(_after_turn, bout[side].WIL, caps[side]) for side in SIDES]
    return Stage((sees[0], sees[1]), rule, (applies[0], applies[1]))


def _choke_count(fighter: Fighting, cap: int) -> int:
    """The count once the fighter has taken its turn."""
    now = fighter.condition
    return min(now.chokes + 1, cap) if fighter.manoeuvre is CHOKE and not now.prone else 0


@lru_cache(maxsize=20_000)
def _in_turn(WIL: int, cap: int, fighter: Fighting) -> Striker | Target | str:
    """A fighter's part in a turn, or why it has none."""
    now, manoeuvre = fighter.condition, fighter.manoeuvre
    if now.down:
        return _DOWN_BEFORE_ITS_TURN if fighter.turn == NOW else _DOWN
    if fighter.turn != NOW:
        return Target(manoeuvre, now.armed, now.prone)
    if now.prone:
        return _STANDS
    if now.held and manoeuvre is GRAPPLE:
        return _LOSES_GRAPPLE
    penalty = 0 if manoeuvre.defends else max(now.fatigue - WIL, 0) + (BLIND_TN if now.blind else 0)
    return Striker(manoeuvre, now.armed, penalty, _choke_count(fighter, cap))


@lru_cache(maxsize=100_000)
def _after_turn(WIL: int, cap: int, fighter: Fighting, harm: Harm | None) -> Fighting:
    if harm is None:
        return fighter._replace(turn=OVER)
    now = fighter.condition
    if fighter.turn == NOW:
        now = now._replace(prone=False, blind=max(now.blind - 1, 0), chokes=_choke_count(fighter, cap))
    return Fighting(harmed(now, harm, WIL), fighter.manoeuvre, NOW if fighter.turn == NEXT else OVER)


# 3. A fighter that began the round held tries to break free.


class _Grip(NamedTuple):
    down: bool
    held: bool
    grappled: bool
    """Whether it picked Grapple, so that any hold of its own is new."""


def _end(bout: Bout[Fighter]) -> Stage:
    def sees(fighter: Fighting) -> _Grip:
        return _Grip(fighter.condition.down, fighter.condition.held, fighter.manoeuvre is GRAPPLE)

    def rule(*both: _Grip) -> Any:
        """Gives each whether the hold ends."""
        if both[0].down or both[1].down:
            return True, True
        for side in SIDES:
            if both[side].held and not both[side.other].grappled:
                return _struggle(side, bout[side].STR, bout[side.other].STR)
        return False, False

    return Stage((sees, sees), rule, (_release, _release))


@step
def _struggle(side: Side, STR: int, holder_STR: int) -> Any:
    rolls = together(total(f"Its roll (adds {STR})", 2, 10), total(f"The holder's roll (adds {holder_STR})", 2, 10))
    free = say(side, "struggles").before(rolls).then(lambda rolled: rolled[0] + STR > rolled[1] + holder_STR)
    return free.then(lambda free: say(side, "breaks free" if free else "is still held", (free, free)))


def _release(fighter: Fighting, hold_ends: bool) -> Condition:
    return fighter.condition._replace(held=False, chokes=0) if hold_ends else fighter.condition
