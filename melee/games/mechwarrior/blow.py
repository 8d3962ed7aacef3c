"""Tests, and one blow: armour, location, damage, the wound and what follows from it."""

from typing import NamedTuple

from melee.engine import Side, Step, die, say, step, total
from melee.games.mechwarrior.game import UNHARMED, Harm, Harms

WOUNDS = ("Grazing", "Minor", "Serious", "Critical", "Deadly")
FATIGUE = (0, 1, 2, 4, 8, 16)
SERIOUS = 3
SORE_FIST_AV = 4


class Body(NamedTuple):
    """All about a fighter that matters when it is hit."""

    side: Side
    armour: int
    cover: int
    RFL: int
    WIL: int


class Wounding(NamedTuple):
    """The options that a blow depends on."""

    test_number: int
    wound_step: int
    armour_step: int
    critical_on: int
    criticals: bool


class Blow(NamedTuple):
    AP: int
    dice: int
    STR: int
    blocked: bool = False
    tackles: bool = False
    gouges: bool = False
    chokes: int = 0
    """The Choke count, if the blow is a Choke."""
    least_fatigue: int = 0
    fist_armour: int | None = None
    """The striker's own armour, if striking armour can hurt it."""


@step
def passes_test(name: str, attribute: int, test_number: int) -> Step[bool]:
    need = test_number - attribute
    return total(f"{name} test (needs {need})", 2, 10).then(lambda rolled: rolled >= need)


def knockdown(target: Body, test_number: int, harm: Harm) -> Step[Harm]:
    falls = say(target.side, "falls prone", harm._replace(falls=True))
    return passes_test("Knockdown", target.RFL, test_number).then(lambda passed: harm if passed else falls)


@step
def land(blow: Blow, target: Body, rules: Wounding) -> Step[Harms]:
    """Gives the harm to the striker and to the target."""

    def strikes(AV: int) -> Step[Harms]:
        sore = blow.fist_armour is not None and AV - blow.fist_armour >= SORE_FIST_AV
        wounded = _location(rules.critical_on).then(lambda critical: _damage(blow, target, rules, AV, critical))
        if not sore:
            return wounded.then(lambda harm: (UNHARMED, harm))
        striker = target.side.other
        return wounded.then(lambda harm: say(striker, "hurts itself on the armour", (Harm(1), harm), "1 Fatigue"))

    if not target.armour or target.cover in (0, 100):
        return strikes(target.armour if target.cover else 0)
    return _cover(target.armour, target.cover).then(strikes)


@step
def _cover(armour: int, cover: int) -> Step[int]:
    faces = [armour] * cover + [0] * (100 - cover)
    return die(f"Armour covers {cover}% (d100)", faces, lambda AV: f"strikes AV {AV}" if AV else "misses the armour")


@step
def _location(critical_on: int) -> Step[bool]:
    """Gives whether the hit is critical."""
    return total("Location", 2, 10).then(lambda rolled: rolled <= critical_on and say(None, "A critical hit", True))


def _damage(blow: Blow, target: Body, rules: Wounding, AV: int, critical: bool) -> Step[Harm]:
    stopped = rules.armour_step * max(AV - critical - blow.AP, 0)
    floors = blow.tackles or (rules.criticals and critical and AV == 0)
    level = _level(blow.dice, blow.STR, stopped, blow.blocked, rules.wound_step)
    return level.then(
        lambda level: _wound(level, target, rules.test_number, floors, blow.gouges, blow.chokes, blow.least_fatigue)
    )


@step
def _level(dice: int, STR: int, stopped: int, blocked: bool, wound_step: int) -> Step[int]:
    parts = {f"+{STR} for STR": STR, f"−{stopped} for armour": stopped, "÷4 for Block": blocked}
    sums = [text for text, applies in parts.items() if applies]

    def level(rolled: int) -> int:
        damage = max(rolled + STR - stopped, 0) // (4 if blocked else 1)
        return min(-(-damage // wound_step), len(WOUNDS))

    return total(f"Damage ({', '.join(sums)})" if sums else "Damage", dice).then(level)


@step
def _wound(
    level: int, target: Body, test_number: int, floors: bool, gouges: bool, chokes: int, least: int
) -> Step[Harm]:
    harm = Harm(max(FATIGUE[level], least))
    text = f"takes a {WOUNDS[level - 1]} wound" if level else "takes no wound"
    told = say(target.side, text, harm, f"{harm.fatigue} Fatigue" if harm.fatigue else "")

    def still_conscious() -> Step[Harm]:
        eyes = die("Blinded", range(1, 7), "for its next {} turn(s)".format) if gouges and level else say(None, "", 0)
        hurt = eyes.then(lambda turns: harm._replace(blinded=turns))
        return hurt.then(lambda harm: knockdown(target, test_number, harm)) if floors or level >= SERIOUS else hurt

    if level < (1 if chokes else SERIOUS):
        return told.before(still_conscious())
    out = say(target.side, "is knocked out", Harm(knocked_out=True))
    knockout = passes_test("Knockout", target.WIL, test_number + chokes)
    return told.before(knockout).then(lambda passed: still_conscious() if passed else out)
