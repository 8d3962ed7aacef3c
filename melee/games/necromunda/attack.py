"""Rolling a pool and landing its hits."""

from typing import Any, NamedTuple

from melee.engine import ATTACKER, Side, Step, change, effect, first_blow, if_standing, in_order, say
from melee.games.necromunda import damage, hit_roll
from melee.games.necromunda.arms import Arm
from melee.games.necromunda.damage import OUT, Body, Condition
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

    @property
    def aftermath(self) -> str:
        """What Counter-attack, Disarm and Entangle do to the target, for the story."""
        parts = [f"gains {in_dice(self.counter_attacks)} from Counter-attack"] if self.counter_attacks else []
        return " and ".join(parts + ["is disarmed"] * self.disarmed + ["is entangled (−2 to hit)"] * self.entangled)


@effect
def one_hit(target: Side, body: Body, arm: Arm, six: bool) -> Step[None]:
    blows = arm.six if six else (arm.blow,)
    kind = "a hit" if not six else "a critical hit" if arm.die.has_criticals else "a natural 6"
    kind += f", which is {len(blows)} hits" * (len(blows) > 1)
    heading = say(target.other, f"lands {kind}", detail=f"{arm.name} ({blows[0].profile})")
    if arm.rapid_fire:
        hits = [change(target, damage.burst, blow, arm.blow, body) for blow in blows]
    else:
        hits = [change(target, damage.hit, blow, body) for blow in blows]
    return in_order(change(target, _unless_out, heading), *hits)


def _unless_out(target: Condition, line: Step[None]) -> Step[Condition] | Condition:
    """Nobody rolls for hits on a fighter that is Out of Action, so the story leaves them out."""
    return target if target.status == OUT else line.before(target)


@effect
def land(target: Side, body: Body, arms: tuple[Arm, ...], hits: Counts) -> Step[None] | None:
    """The hits land one at a time: weapon by weapon, special sixes first."""
    if not any(hits):
        return None
    last = max(place for place, number in enumerate(hits) if number)
    earlier = (*hits[:last], hits[last] - 1, *hits[last + 1 :])
    return land(target, body, arms, earlier).before(one_hit(target, body, arms[last // GRADES], last % GRADES == SIX))


def in_dice(number: int) -> str:
    return f"{number} {'die' if number == 1 else 'dice'}"


def announce(dice: Pool) -> Step[None]:
    def text() -> str:
        weapons = ", ".join(f"{number} × {arm.name}" for arm, number in zip(dice.arms, dice.numbers, strict=True))
        return f"attacks with {in_dice(dice.size)}" + f": {weapons}" * bool(weapons)

    return say(dice.side, text)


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
        told = say(second, f"{attacked.aftermath}, and reacts" if attacked.aftermath else "is standing, and reacts")
        reaction = if_standing(second, told.before(attack(dice.modified(-2) if attacked.entangled else dice)))
        return first_blow().before(reaction) if first == ATTACKER else reaction

    return attack(pool(bout, first), "Counter-attack" in bout[second].skills).then(react).before(None)
