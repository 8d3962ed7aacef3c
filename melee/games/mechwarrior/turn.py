"""One fighter's turn, and its fumbles."""

from typing import NamedTuple

from melee.engine import ATTACKER, Side, Step, die, say, step, total
from melee.games.mechwarrior import options
from melee.games.mechwarrior.blow import Blow, Body, Wounding, knockdown, land, passes_test
from melee.games.mechwarrior.game import NOTHING_HAPPENS, UNHARMED, Arms, Fighter, Harm, Harms, in_hand
from melee.games.mechwarrior.options import BLOCK, DISARM, EYE_GOUGE, GRAPPLE, TACKLE, Manoeuvre

# The article's fumble tables.


class Fumbler(NamedTuple):
    """All that matters to a fumble."""

    body: Body
    STR: int
    arms: Arms | None
    defending: bool
    outmatched: bool
    """Whether a parry would break its weapon."""
    enemy_defending: bool


def breaks(mine: Arms | None, theirs: Arms | None) -> bool:
    """Whether the enemy holds a melee weapon that is heavier or Vibro."""
    return (
        mine is not None and theirs is not None and not theirs.fired and (theirs.vibro or theirs.weight > mine.weight)
    )


@step
def fumble(fighter: Fumbler, rules: Wounding) -> Step[Harm]:
    """Gives the harm to the fighter that fumbled."""
    side, arms = fighter.body.side, fighter.arms
    if arms and arms.fired:
        return say(side, "misfires", UNHARMED)
    recovers = say(side, "recovers", UNHARMED)
    stumbles = say(side, "falls prone", Harm(falls=True)) if fighter.enemy_defending else recovers
    if arms is None:
        rows = [say(side, "strains itself", Harm(1), "1 Fatigue")] * 3 + [stumbles] * 3
    else:
        if fighter.defending:
            mishap = say(side, "breaks its weapon", Harm(loses_weapon=True)) if fighter.outmatched else recovers
        else:
            own_blow = land(Blow(arms.AP, arms.dice, fighter.STR, least_fatigue=1), fighter.body, rules)
            mishap = say(side, "hits itself").before(own_blow).then(lambda harms: harms[1])
        rows = [say(side, "drops its weapon", Harm(loses_weapon=True))] * 2 + [mishap] * 2 + [stumbles] * 2
    return die("Fumble table", range(6), None).then(rows.__getitem__)


# One fighter's turn: it stands up, defends or attacks.


MISS, FUMBLE, HIT = "misses", "fumbles", "hits"


class Setting(NamedTuple):
    """What stays the same all round."""

    fighters: tuple[Fighter, Fighter]
    bodies: tuple[Body, Body]
    wounding: Wounding
    target_number: int
    prone_bonus: int
    charge_bonus: int
    fumbles: bool
    armoured_melee: bool


class Striker(NamedTuple):
    """What matters about a fighter that is on its feet for its turn."""

    manoeuvre: Manoeuvre
    armed: bool
    penalty: int
    """Added to its TN for Fatigue and blindness."""
    chokes: int
    """The Choke count with this turn's included, or 0 if it does not Choke."""


class Target(NamedTuple):
    """What matters about a fighter in its enemy's turn."""

    manoeuvre: Manoeuvre
    armed: bool
    prone: bool


def turn(setting: Setting, side: Side, me: Striker, enemy: Target) -> Step[Harms] | Harms:
    """Gives the harm to the attacker and to the defender."""
    fighter, manoeuvre = setting.fighters[side], me.manoeuvre
    arms = in_hand(fighter, me.armed, manoeuvre)
    fumbler = None
    if setting.fumbles:
        outmatched = manoeuvre.defends and breaks(
            arms, in_hand(setting.fighters[side.other], enemy.armed, enemy.manoeuvre)
        )
        body = setting.bodies[side]
        fumbler = Fumbler(body, fighter.STR, arms, manoeuvre.defends, outmatched, enemy.manoeuvre.defends)
    if manoeuvre.defends:
        return _defend(fumbler, setting.wounding) if fumbler and not enemy.manoeuvre.defends else NOTHING_HAPPENS

    own_tn = options.DISARM_UNARMED_TN if manoeuvre is DISARM and not arms else manoeuvre.own_tn
    TN = setting.target_number + me.penalty + own_tn + enemy.manoeuvre.enemy_tn - setting.prone_bonus * enemy.prone
    adds = fighter.skill + (0 if arms else fighter.unarmed) + (setting.charge_bonus if side == ATTACKER else 0)
    blow: Blow | Manoeuvre = manoeuvre
    if manoeuvre not in (DISARM, GRAPPLE):
        blow = Blow(
            AP=arms.AP if arms else 0,
            dice=(arms.dice if arms else 1) + manoeuvre.dice,
            STR=0 if arms and arms.fired else fighter.STR,
            blocked=enemy.manoeuvre is BLOCK,
            tackles=manoeuvre is TACKLE,
            gouges=manoeuvre is EYE_GOUGE,
            chokes=me.chokes,
            fist_armour=fighter.armour if setting.armoured_melee and not arms else None,
        )
    verb = "fires" if arms and arms.fired else "attacks"
    return _attack(verb, TN - adds, blow, setting.bodies[side.other], fumbler, setting.wounding)


def _by_side(side: Side, mine: Harm, theirs: Harm) -> Harms:
    return (mine, theirs) if side == ATTACKER else (theirs, mine)


def _fumbled(fumbler: Fumbler, rules: Wounding) -> Step[Harms]:
    return fumble(fumbler, rules).then(lambda harm: _by_side(fumbler.body.side, harm, UNHARMED))


@step
def _defend(fumbler: Fumbler, rules: Wounding) -> Step[Harms]:
    """A defending fighter rolls only to see if it fumbles."""
    side = fumbler.body.side
    fumbles = say(side, FUMBLE).before(_fumbled(fumbler, rules))
    rolled = say(side, "defends").before(total("Defence (fumbles on 2)", 2, 10))
    return rolled.then(lambda natural: fumbles if natural == 2 else NOTHING_HAPPENS)


@step
def _attack_roll(need: int) -> Step[str]:
    """A natural 2 is a fumble, and a natural 20 hits."""
    need = min(max(need, 3), 20)
    rolled = total(f"To hit (needs {need})", 2, 10)
    return rolled.then(lambda natural: FUMBLE if natural == 2 else HIT if natural >= need else MISS)


@step
def _attack(
    verb: str, need: int, blow: Blow | Manoeuvre, target: Body, fumbler: Fumbler | None, rules: Wounding
) -> Step[Harms]:
    side = target.side.other

    def follow(result: str) -> Step[Harms]:
        if result == HIT:
            return say(side, HIT).before(_hit(blow, target, rules))
        if result == FUMBLE and fumbler:
            return say(side, FUMBLE).before(_fumbled(fumbler, rules))
        return say(side, MISS, NOTHING_HAPPENS)

    return say(side, verb).before(_attack_roll(need)).then(follow)


@step
def _hit(blow: Blow | Manoeuvre, target: Body, rules: Wounding) -> Step[Harms]:
    """A Grapple or a Disarm lands no blow."""
    side = target.side.other
    if isinstance(blow, Blow):
        return land(blow, target, rules).then(lambda harms: _by_side(side, *harms))
    if blow is GRAPPLE:
        harm = say(target.side, "is held").before(knockdown(target, rules.test_number, Harm(held=True)))
    else:
        drops = say(target.side, "loses its grip", Harm(loses_weapon=True))
        harm = passes_test("RFL", target.RFL, rules.test_number).then(lambda passed: UNHARMED if passed else drops)
    return harm.then(lambda harm: _by_side(side, UNHARMED, harm))
