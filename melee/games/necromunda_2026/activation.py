"""What an activation holds under any rule: drugs, fear, and the fighters as their gear and their hurts leave them."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from melee.engine import SIDES, Side, Step, change, die, if_standing, in_order, look, passes, say, step, together, total
from melee.games.necromunda_2026 import names
from melee.games.necromunda_2026.damage import STIMMED, UNTAKEN, WORN_OFF, Condition, suffer
from melee.games.necromunda_2026.fighter import Fighter, Weapon
from melee.model.ruleset import Bout, Rule

_ACTIVE_SKILLS = (*names.OPENING_SKILLS, *names.STRIKING_SKILLS)
FEARSOME = ("Fearsome", "Fear Inducing", "Terrifying")


class Form(NamedTuple):
    """How a fighter differs from its profile. The first three are settled for a whole activation."""

    attacks: int | None = None
    """By its Combat Chems."""
    afraid: bool = False
    concussed: int = 0
    injured: bool = False
    stimmed: bool = False
    shots: int = 0


def around(bout: Bout[Fighter], rule: Rule) -> Step[None]:
    """One activation: an exchange by the `rule`, and with Rain of Blows a second."""

    def exchange(settled: Mapping[Side, Form]) -> Step[None]:
        return forms_now(bout, settled).then(lambda forms: rule(in_form(bout, forms)))

    def fight(own: Form, afraid: Sequence[bool]) -> Step[None]:
        settled = {side: (own if side == bout.active else Form())._replace(afraid=afraid[side]) for side in SIDES}
        if "Rain of Blows" not in bout[bout.active].skills:
            return exchange(settled)
        second = rains_blows(bout).then(lambda again: exchange(settled) if again else None)
        return in_order(exchange(settled), if_standing(bout.passive, second))

    nerves = together(*(takes_fright(bout, side) for side in SIDES))
    return begin(bout).then(lambda own: if_standing(bout.active, nerves.then(lambda afraid: fight(own, afraid))))


def begin(bout: Bout[Fighter]) -> Step[Form]:
    """The active fighter, before any blow. Its concussion ends with this activation, so it moves into the form."""
    side, fighter = bout.active, bout[bout.active]
    taken = [say(side, "charges" if bout.charge else "activates")]
    if "Stimm-slug stash" in fighter.skills:
        taken.append(change(side, _stimm_slug, side, "Bio-booster" in fighter.skills))
    if "Unstoppable" in fighter.skills:
        taken.append(change(side, _recover, fighter.W, will_check(fighter, "Unstoppable")))

    def settle(concussed: int) -> Step[Form]:
        form, usual = Form(concussed=concussed), fighter.A
        cleared = change(side, _clear_head) if concussed else None
        if "Combat Chems" not in fighter.skills:
            return in_order(cleared, form)
        dose = die("Combat Chems", (1, usual + 1, usual + 2, usual + 2, usual + 3, usual + 3), "Attacks {}".format)
        return in_order(cleared, dose.then(lambda attacks: form._replace(attacks=attacks)))

    return in_order(*taken, look(side, lambda now: now.concussed).then(settle))


def _clear_head(now: Condition) -> Condition:
    return now._replace(concussed=0)


def _recover(now: Condition, most: int, check: Step[bool]) -> Step[Condition] | Condition:
    if not 0 < now.wounds < most:
        return now
    return check.then(lambda passed: now._replace(wounds=now.wounds + passed))


def _stimm_slug(now: Condition, side: Side, bio_booster: bool) -> Step[Condition] | Condition:
    if now.down or now.stimm_slug == WORN_OFF:
        return now
    if now.stimm_slug == UNTAKEN:
        return say(side, "takes a stimm-slug", now._replace(stimm_slug=STIMMED))
    after = now._replace(stimm_slug=WORN_OFF)
    roll = passes("The stimm-slug wears off", 2, yes="no harm", no="a wound")
    return roll.then(lambda safe: after if safe else suffer(after, 1, 1, bio_booster))


def rains_blows(bout: Bout[Fighter]) -> Step[bool]:
    """Whether the active fighter has a second exchange."""
    skilled = "Rain of Blows" in bout[bout.active].skills
    told = say(bout.active, "goes again, with Rain of Blows", True)
    return look(bout.active, lambda now: skilled and now.has_skills).then(lambda again: told if again else False)


# Fear


def will_check(fighter: Fighter, reason: str) -> Step[bool]:
    """Gives whether it passes."""
    return _will_check(fighter.needed("Wil", reason), reason)


@step
def _will_check(most: int, reason: str) -> Step[bool]:
    return total(f"{reason}: Willpower ({most} or less)", 2).then(lambda rolled: rolled <= most)


def must_face_fear(bout: Bout[Fighter], side: Side) -> Step[bool]:
    """Whether this fighter has to check its Wil before it strikes at its enemy."""
    if not any(name in bout[side.other].skills for name in FEARSOME):
        return in_order(False)

    def fearsome(who: Side) -> Step[frozenset[str]]:
        fit, injured = (frozenset(_without(bout[who], lost).skills) & set(FEARSOME) for lost in ((), names.SKILLS))
        return look(who, lambda now: fit if now.has_skills else injured)

    def must(both: tuple[frozenset[str], frozenset[str]]) -> bool:
        own, enemys = both
        return "Terrifying" in enemys or bool(enemys and not own)

    return together(fearsome(side), fearsome(side.other)).then(must)


def fails_nerve(bout: Bout[Fighter], side: Side) -> Step[bool]:
    check = will_check(bout[side], "Facing a Fearsome enemy")
    return check.then(lambda passed: say(side, "keeps its nerve" if passed else "is afraid: WS 6+", not passed))


def takes_fright(bout: Bout[Fighter], side: Side) -> Step[bool]:
    return must_face_fear(bout, side).then(lambda must: fails_nerve(bout, side) if must else False)


# The fighters as they stand


def forms_now(bout: Bout[Fighter], settled: Mapping[Side, Form]) -> Step[tuple[Form, Form]]:
    """Each side's form as an exchange begins, given what is `settled` for the activation."""

    def form(side: Side) -> Step[Form]:
        known, has_any = settled[side], _has_one_of(bout[side], _ACTIVE_SKILLS)
        most = bout[side].I - 1

        def view(now: Condition) -> Form:
            concussed, injured = min(known.concussed + now.concussed, most), has_any and not now.has_skills
            return Form(known.attacks, known.afraid, concussed, injured, now.stimm_slug == STIMMED, now.shots)

        return look(side, view)

    return together(*map(form, SIDES))


def in_form(bout: Bout[Fighter], forms: Mapping[Side, Form] | Sequence[Form]) -> Bout[Fighter]:
    """The exchange with each fighter's stats, skills and weapons as its form and its gear make them."""
    a, b = (_in_form(bout[side], forms[side]) for side in SIDES)
    return dataclasses.replace(bout, fighters=(a, b))


def _in_form(fighter: Fighter, form: Form) -> Fighter:
    initiative = max(fighter.I + fighter.from_gear("I"), 1)
    concussed = min(form.concussed, initiative - 1)
    return dataclasses.replace(
        _without(fighter, _ACTIVE_SKILLS) if form.injured else fighter,
        WS=6 if form.afraid else fighter.WS,
        S=fighter.S + fighter.from_gear("S") + 2 * form.stimmed,
        T=fighter.T + fighter.from_gear("T") + 2 * form.stimmed,
        I=initiative - concussed,
        A=form.attacks or fighter.A,
        weapons=_weapons_left(fighter, form.shots),
        concussed=concussed,
        shots=form.shots,
    )


def _weapons_left(fighter: Fighter, shots: int) -> tuple[Weapon, ...]:
    """Without those whose Single Shot is used, and with each accessory on the next las weapon."""
    accessories, left = [name for name in fighter.skills if name in _ACCESSORIES], []
    for weapon in fighter.weapons:
        if accessories and weapon.las:
            weapon = _ACCESSORIES[accessories.pop(0)](weapon)
        if shots and "Single Shot" in weapon.traits:
            shots -= 1
        else:
            left.append(weapon)
    return tuple(left)


_ACCESSORIES = {
    "Hotshot las pack": lambda gun: dataclasses.replace(gun, S=gun.S._replace(amount=gun.S.amount + 1)),
    "Focusing crystal": lambda gun: dataclasses.replace(gun, AP=gun.AP - 1, traits=(*gun.traits, "Unstable")),
}


def _has_one_of(fighter: Fighter, skills: Collection[str]) -> bool:
    return any(name in skills for name in fighter.skills)


def _without(fighter: Fighter, skills: Collection[str]) -> Fighter:
    return dataclasses.replace(fighter, skills=tuple(name for name in fighter.skills if name not in skills))


def lost_its_skills(bout: Bout[Fighter], side: Side) -> Step[bool]:
    """Whether a fighter has been Injured since the exchange began, and strikes the worse for it."""
    if not _has_one_of(bout[side], names.STRIKING_SKILLS):
        return in_order(False)
    return look(side, lambda now: not now.has_skills)


def unskilled(bout: Bout[Fighter], side: Side) -> Bout[Fighter]:
    """The exchange once that has happened. Its dice and its weapons stay as they were."""
    return bout.with_fighter(side, _without(bout[side], names.STRIKING_SKILLS))
