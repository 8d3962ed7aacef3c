"""One round: who has the initiative, and both turns."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from melee.engine import (
    ATTACKER,
    DEFENDER,
    SIDES,
    MeleeError,
    Side,
    Step,
    acts,
    become,
    change,
    in_order,
    look,
    say,
    step,
    together,
    total,
)
from melee.engine.errors import unknown
from melee.engine.language.slips import word
from melee.games.mechwarrior.blow import Body, Wounding
from melee.games.mechwarrior.game import (
    NOTHING_HAPPENS,
    UNHARMED,
    Arms,
    Condition,
    Fighter,
    Harm,
    Harms,
    harmed,
    in_hand,
)
from melee.games.mechwarrior.options import BLIND_TN, CHOKE, GRAPPLE, TACTICS, Manoeuvre, Outlook, Tactic, pick
from melee.games.mechwarrior.turn import Setting, Striker, Target, turn
from melee.model.ruleset import Bout

# Who takes the first turn of a round.


REACH_BONUS = 2
_OPEN = ("ranged", "longer melee", "melee", "unarmed")
_CONFINED = ("shorter ranged", "shorter melee", "ranged", "melee", "unarmed")


def reach_bonus(mine: Arms | None, theirs: Arms | None, confined: bool) -> int:
    """The weapon that is higher on the list adds 2. On the same line, neither does."""
    return REACH_BONUS if _line(mine, theirs, confined) < _line(theirs, mine, confined) else 0


def _line(mine: Arms | None, theirs: Arms | None, confined: bool) -> int:
    lines = _CONFINED if confined else _OPEN
    if mine is None:
        return lines.index("unarmed")
    kind = "ranged" if mine.fired else "melee"
    if theirs is not None and mine.length != theirs.length:
        compared = f"{'longer' if mine.length > theirs.length else 'shorter'} {kind}"
        if compared in lines:
            return lines.index(compared)
    return lines.index(kind)


@step
def initiative(attacker_adds: int, defender_adds: int) -> Step[Side]:
    """Each rolls 2d10, and ties are rolled again. Gives the side that goes first."""
    rolls = together(
        total(f"Attacker's initiative (adds {attacker_adds})", 2, 10),
        total(f"Defender's initiative (adds {defender_adds})", 2, 10),
    )
    leads = rolls.then(lambda rolled: rolled[0] + attacker_adds - rolled[1] - defender_adds)
    return leads.until(bool).then(lambda lead: say(SIDES[lead < 0], "goes first", SIDES[lead < 0]))


# One round: manoeuvres and initiative, a turn each, and the struggle against a hold.


Picked = tuple[Manoeuvre, Manoeuvre]


@word
def fight_round(bout: Bout[Fighter], sections: Collection[str]) -> Step[None]:
    """`sections` are those of the article that are in play."""
    tactics = [_tactic(bout, side) if "manoeuvres" in sections else TACTICS["plain"] for side in SIDES]
    turn_of = cache(partial(_turn, _setting(bout, sections)))

    def fight(declared: tuple[Picked, Side]) -> Step[None]:
        picked, first = declared
        costs = [change(side, _pay, picked[side].cost) for side in SIDES if picked[side].cost]
        struggle = _end(bout, picked) if any(tactic.grapples for tactic in tactics) else None
        return in_order(*costs, turn_of(first, picked), turn_of(first.other, picked), struggle)

    grapplers = [side for side in SIDES if bout.charge and tactics[side].grapples and bout[side].weapons]
    return in_order(*map(_free_hands, grapplers), _start(bout, sections, tactics).then(fight))


def _tactic(bout: Bout[Fighter], side: Side) -> Tactic:
    name, known = bout.options[f"{side.name.lower()}_tactic"], dict(bout.parts.tactics)
    if name not in known:
        raise MeleeError(unknown("tactic", name, known))
    return known[name]


def _free_hands(side: Side) -> Step[None]:
    """A fighter that means to grapple starts the fight unarmed."""
    return in_order(say(side, "puts its weapon aside, to grapple"), become(side, armed=False))


# 1. Each picks a manoeuvre and pays for it, and they roll for initiative.


def _start(bout: Bout[Fighter], sections: Collection[str], tactics: Sequence[Tactic]) -> Step[tuple[Picked, Side]]:
    options = bout.options
    by_reach = "initiative" in sections
    adds = [fighter.skill if by_reach and options.skill_initiative else fighter.tactics for fighter in bout.fighters]
    cramped = by_reach and options.space == "confined"

    def outlook(side: Side, now: Condition) -> Outlook:
        cost = tactics[side].manoeuvre.cost
        return Outlook(now.armed, now.prone, now.held, now.blind > 0, not cost or now.fatigue + cost <= bout[side].WIL)

    def declare(both: tuple[Outlook, Outlook]) -> Step[tuple[Picked, Side]]:
        picked = [pick(tactics[side], both[side], both[side.other], bout[side.other].goggles) for side in SIDES]
        arms = [in_hand(bout[side], both[side].armed, picked[side]) for side in SIDES]
        confined = cramped or both[0].held or both[1].held
        reach = [reach_bonus(arms[side], arms[side.other], confined) if by_reach else 0 for side in SIDES]
        choosing = [side for side in SIDES if "manoeuvres" in sections and not both[side].prone]
        return _declare(tuple(picked), tuple(choosing), adds[0] + reach[0], adds[1] + reach[1])

    return together(*(look(side, partial(outlook, side)) for side in SIDES)).then(declare)


@step
def _declare(picked: tuple[Manoeuvre, ...], choosing: tuple[Side, ...], a_adds: int, b_adds: int) -> Step[Picked]:
    costs = [f", at a cost of {each.cost} Fatigue" if each.cost else "" for each in picked]
    told = [say(side, f"picks {picked[side].name}{costs[side]}", decision=True) for side in choosing]
    return in_order(*told, initiative(a_adds, b_adds)).then(lambda first: (picked, first))


def _pay(now: Condition, cost: int) -> Condition:
    return now._replace(fatigue=now.fatigue + cost)


# 2. The winner takes its turn, and then the other.

_DOWN, _STANDS, _LOSES_GRAPPLE = "is down", "stands up", "is held, and loses its Grapple"


def _setting(bout: Bout[Fighter], sections: Collection[str]) -> Setting:
    options = bout.options
    a, b = (Body(side, bout[side].armour, bout[side].cover, bout[side].RFL, bout[side].WIL) for side in SIDES)
    numbers = (options.test_number, options.wound_step, options.armour_step, options.critical_on)
    return Setting(
        bout.fighters,
        (a, b),
        Wounding(*numbers, criticals="criticals" in sections),
        options.target_number,
        options.prone_bonus,
        options.charge_bonus if bout.charge else 0,
        "fumbles" in sections,
        "armoured_melee" in sections,
    )


def _turn(setting: Setting, side: Side, picked: Picked) -> Step[None]:
    manoeuvre, own_WIL, enemy_WIL = picked[side], setting.bodies[side].WIL, setting.bodies[side.other].WIL
    # From this Choke count up, the enemy fails its Knockout test even on a 20.
    most_chokes = max(21 + enemy_WIL - setting.wounding.test_number, 1) if manoeuvre is CHOKE else 0

    def striker(now: Condition) -> Striker | str:
        """The fighter as it takes its turn, or why it does nothing in it."""
        if now.down:
            return _DOWN
        if now.prone:
            return _STANDS
        if now.held and manoeuvre is GRAPPLE:
            return _LOSES_GRAPPLE
        penalty = 0 if manoeuvre.defends else max(now.fatigue - own_WIL, 0) + (BLIND_TN if now.blind else 0)
        return Striker(manoeuvre, now.armed, penalty, _choke_count(now, most_chokes))

    def target(now: Condition) -> Target | None:
        return None if now.down else Target(picked[side.other], now.armed, now.prone)

    @cache
    def act(both: tuple[Target | None, Striker | str]) -> Step[Harms] | None:
        enemy, me = both
        if me == _DOWN or enemy is None:
            return None
        harms = say(side, me, NOTHING_HAPPENS) if isinstance(me, str) else turn(setting, side, me, enemy)
        return in_order(acts(side), harms)

    @cache
    def suffer(harms: Harms | None) -> Step[None] | None:
        if harms is None:
            return None
        own = change(side, _after_its_turn, harms[side], own_WIL, most_chokes)
        if harms[side.other] == UNHARMED:
            return own
        return in_order(own, change(side.other, harmed, harms[side.other], enemy_WIL))

    return together(look(side.other, target), look(side, striker)).then(act).then(suffer)


def _choke_count(now: Condition, most: int) -> int:
    """The count once the fighter has taken its turn."""
    return 0 if now.prone else min(now.chokes + 1, most)


@lru_cache(maxsize=20_000)
def _after_its_turn(now: Condition, harm: Harm, WIL: int, most_chokes: int) -> Condition:
    return harmed(
        now._replace(prone=False, blind=max(now.blind - 1, 0), chokes=_choke_count(now, most_chokes)), harm, WIL
    )


# 3. A fighter that began the round held tries to break free.


class _Grip(NamedTuple):
    down: bool
    held: bool


def _grip(now: Condition) -> _Grip:
    return _Grip(now.down, now.held)


def _end(bout: Bout[Fighter], picked: Picked) -> Step[None]:
    def hold_ends(both: tuple[_Grip, _Grip]) -> Step[bool] | bool:
        if both[ATTACKER].down or both[DEFENDER].down:
            return True
        for side in SIDES:
            if both[side].held and picked[side.other] is not GRAPPLE:  # else the hold is new
                return _struggle(side, bout[side].STR, bout[side.other].STR)
        return False

    release = in_order(*(become(side, held=False, chokes=0) for side in SIDES))
    grips = together(look(ATTACKER, _grip), look(DEFENDER, _grip))
    return grips.then(hold_ends).then(lambda ends: release if ends else None)


@step
def _struggle(side: Side, STR: int, holder_STR: int) -> Step[bool]:
    rolls = together(total(f"Its roll (adds {STR})", 2, 10), total(f"The holder's roll (adds {holder_STR})", 2, 10))
    free = say(side, "struggles").before(rolls).then(lambda rolled: rolled[0] + STR > rolled[1] + holder_STR)
    return free.then(lambda free: say(side, "breaks free" if free else "is still held", free))
