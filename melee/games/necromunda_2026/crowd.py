"""The activation of a fighter that is engaged with several: it splits its dice, and all strike in Initiative order."""

from itertools import accumulate, pairwise
from typing import NamedTuple

from melee.engine import Step, in_order, look, say
from melee.games.necromunda.crowd import Share
from melee.games.necromunda_2026 import activation
from melee.games.necromunda_2026.activation import Form
from melee.games.necromunda_2026.fighter import Fighter
from melee.games.necromunda_2026.strikes import Strike, at_once, by_initiative, pool, strikes
from melee.model.ruleset import Bout
from melee.model.unlocks import Activation, Crowd, Parts


class Plan(NamedTuple):
    """One exchange between the lone fighter and one enemy, as it stands before any blow."""

    forms: tuple[Form, Form]
    """By side."""
    strikes: tuple[Strike, ...]
    frightening: bool
    """Whether the lone fighter strikes at this enemy, and must check its Wil to do so."""


def split_the_dice(turn: Activation) -> Parts:
    """The lone fighter's activation: `activation.around`, with several enemies."""
    if len(turn.engaged) == 1:
        yield turn.exchange(turn.engaged[0])
        return
    own = yield turn.part(turn.engaged[0], activation.begin)
    if not (yield turn.part(turn.engaged[0], _lone_now, even_if_down=True)).standing:
        return
    theirs = {}
    for enemy in turn.engaged:
        theirs[enemy] = Form(afraid=(yield turn.part(enemy, activation.takes_fright, turn.side.other)))
    checked = False
    for second in (False, True):
        if second and not (
            turn.engaged and (yield turn.part(turn.engaged[0], activation.rains_blows, even_if_down=True))
        ):
            return
        plans: dict[int, Plan] = {}
        for place, enemy in enumerate(turn.engaged):
            share = Share(place, len(turn.engaged))
            plans[enemy] = yield turn.part(enemy, _plan, own, theirs[enemy], share, turn.split, turn.sweeping)
        if not checked and any(plan.frightening for plan in plans.values()):
            own, checked = (
                own._replace(afraid=(yield turn.part(turn.engaged[0], activation.fails_nerve, turn.side))),
                True,
            )
        yield from _in_initiative_order(turn, plans, own.afraid)


def _in_initiative_order(turn: Activation, plans: dict[int, Plan], afraid: bool) -> Parts:
    """Who is engaged, and how the lone fighter is, are taken as each Initiative step begins."""
    for step in by_initiative([strike for plan in plans.values() for strike in plan.strikes]):
        engaged = turn.engaged
        lone = engaged and (yield turn.part(engaged[0], _lone_now, even_if_down=True))
        if not (lone and lone.standing):
            return
        for enemy in engaged:
            if step in by_initiative(plans[enemy].strikes):
                arguments = plans[enemy], step, afraid, lone.injured
                yield turn.part(enemy, _strike, *arguments, others=len(engaged) - 1, even_if_down=True)


class _Lone(NamedTuple):
    standing: bool
    injured: bool


def _lone_now(bout: Bout[Fighter]) -> Step[_Lone]:
    def with_skills(injured: bool) -> Step[_Lone]:
        return look(bout.active, lambda now: _Lone(not now.down, injured))

    return activation.lost_its_skills(bout, bout.active).then(with_skills)


def _plan(bout: Bout[Fighter], own: Form, theirs: Form, share: Share, split: str, sweeping: bool) -> Step[Plan]:
    def with_forms(forms: tuple[Form, Form]) -> Step[Plan] | Plan:
        now = activation.in_form(bout, forms)
        dice = pool(now)
        if not (sweeping and any("Unwieldy" in weapon.traits for weapon in now[now.active].in_hand)):
            if split == "focus":
                dice = tuple(number * (share.place == 0) for number in dice)
            else:
                dice = tuple(share.of_first(b) - share.of_first(a) for a, b in pairwise([0, *accumulate(dice)]))
        found = tuple(strike for strike in strikes(now, dice) if any(strike.dice))
        frightening = activation.must_face_fear(bout, bout.active) if any(dice) else in_order(False)
        return frightening.then(lambda must: Plan(forms, found, must))

    return activation.forms_now(bout, {bout.active: own, bout.passive: theirs}).then(with_forms)


def _strike(bout: Bout[Fighter], plan: Plan, step: int, afraid: bool, lone_injured: bool) -> Step[None]:
    lone, enemy = bout.active, bout.passive
    now = activation.in_form(bout, {lone: plan.forms[lone]._replace(afraid=afraid), enemy: plan.forms[enemy]})
    attacked = any(strike.initiative == step and strike.side == lone for strike in plan.strikes)
    blows = activation.lost_its_skills(now, enemy).then(
        lambda injured: at_once(now, plan.strikes, step, {lone: lone_injured, enemy: injured})
    )
    return in_order(say(enemy, "is attacked") if attacked else None, blows)


def _left_out(turn: Activation) -> set[str]:
    """The Choir needs two friends, and a Wil check to add to."""
    found = {"Counter-charge"} if turn.mob[1:] else set()
    feared = any(name in turn.lone.skills for name in activation.FEARSOME)
    if turn.mob[2:] and (feared or any("Unstoppable" in each.skills for each in turn.mob)):
        found.add("Psychoteric Choir")
    return found.intersection(name for each in turn.mob for name in each.skills)


CROWD = Crowd(
    leaves_out=_left_out,
    arguments=("split", "sweeping"),
    rulings=(
        "Only the active fighter and those engaged with it strike, in Initiative order. Each enemy aims its one die at "
        "the active fighter. The lone fighter splits its dice before any is rolled, and those at an enemy that is "
        "already down are lost. Under a rule with an exchange of its own, it fights only its first enemy.",
        "One of the mob has +1 to hit while a friend is engaged. The lone fighter has −1 while two or more are, unless "
        "it has Combat Master. Both are counted at each Initiative step. Shock goes by the roll with them added.",
        "Sweeping blows are Willem's proposal. We read it as an Unwieldy weapon's whole pool against each enemy.",
    ),
)
