"""Rolling a pool and landing its hits."""

from typing import Any, NamedTuple

from melee.engine import ATTACKER, Side, Step, change, die, effect, first_blow, if_standing, in_order, say
from melee.games.necromunda import damage, hit_roll
from melee.games.necromunda.arms import Arm
from melee.games.necromunda.damage import Blow, Body
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.hit_roll import GRADES, HIT, SIX, Counts, Guard
from melee.games.necromunda.pool import Pool, pool
from melee.games.ruleset import Bout


class Attacked(NamedTuple):
    """What an attack leaves behind, other than injuries."""

    counter_attacks: int
    disarmed: bool
    entangled: bool
    guard: Guard | None
    rerolls: tuple[int, ...]


@effect
def one_hit(target: Side, body: Body, arm: Arm, six: bool) -> Step[None]:
    heading = say(target.other, f"lands a {'special ' * six}hit", detail=arm.name)
    return in_order(heading, *(_blow(target, body, arm, blow) for blow in (arm.six if six else (arm.blow,))))


def _blow(target: Side, body: Body, arm: Arm, blow: Blow) -> Step[None]:
    first = change(target, damage.hit, blow, body)
    if not arm.rapid_fire:
        return first
    more = change(target, damage.hit, arm.blow, body)
    hits = die("Firepower die", (1, 1, 1, 2, 2, 3), lambda number: f"{number} hit{'s' * (number > 1)}")
    return hits.then(lambda number: in_order(first, *[more] * (number - 1)))


@effect
def land(target: Side, body: Body, arms: tuple[Arm, ...], hits: Counts) -> Step[None] | None:
    """The hits land one at a time: weapon by weapon, special sixes first."""
    if not any(hits):
        return None
    last = max(place for place, number in enumerate(hits) if number)
    earlier = (*hits[:last], hits[last] - 1, *hits[last + 1 :])
    return land(target, body, arms, earlier).before(one_hit(target, body, arms[last // GRADES], last % GRADES == SIX))


def announce(dice: Pool) -> Step[None]:
    weapons = ", ".join(f"{number} × {arm.name}" for arm, number in zip(dice.arms, dice.numbers, strict=True))
    return say(dice.side, f"attacks with {dice.size} {'die' if dice.size == 1 else 'dice'}", detail=weapons)


def to_hit(dice: Pool, sum_faces: bool = False) -> Step[tuple[int, Counts, Guard, tuple[int, ...]]]:
    """Roll a pool, with the target's parries and Step Aside."""
    rolled = hit_roll.roll_and_defend(dice.dice, dice.numbers, dice.ws, dice.rerolls, dice.guard, sum_faces)
    return announce(dice).before(rolled)


def attack(dice: Pool, counter_attack: bool = False, more_to_come: bool = False) -> Step[Attacked]:
    """Roll a pool and land its hits. The guard and the re-rolls that are left are given only with `more_to_come`."""
    return _attack(dice.side.other, dice, counter_attack, more_to_come)


@effect
def _attack(target: Side, dice: Pool, counter_attack: bool, more_to_come: bool) -> Step[Attacked]:
    def go_on(rolled: tuple[int, Counts, Guard, tuple[int, ...]]) -> Any:
        _, hits, guard, rerolls = rolled
        weapons = list(zip(dice.arms, range(0, len(hits), GRADES), strict=True))
        attacked = Attacked(
            counter_attacks=dice.size - sum(hits) if counter_attack else 0,
            disarmed=any(arm.disarms and any(hits[at : at + HIT]) for arm, at in weapons),
            entangled=any(arm.entangles and hits[at + SIX] for arm, at in weapons),
            guard=guard if more_to_come else None,
            rerolls=rerolls if more_to_come else (),
        )
        return land(target, dice.body, dice.arms, hits).before(attacked)

    return to_hit(dice).then(go_on)


def strike_and_react(bout: Bout[Fighter], first: Side) -> Step[Any]:
    """`first` rolls and lands its whole pool. If the other is still standing, it reacts with its own."""
    second = first.other

    def react(attacked: Attacked) -> Step[Any]:
        dice = pool(bout, second, attacked.counter_attacks, disarmed=attacked.disarmed, reaction=True)
        reaction = if_standing(second, attack(dice.modified(-2) if attacked.entangled else dice))
        return first_blow().before(reaction) if first == ATTACKER else reaction

    return attack(pool(bout, first), "Counter-attack" in bout[second].skills).then(react).before(None)
