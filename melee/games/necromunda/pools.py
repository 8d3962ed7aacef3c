"""The dice pool: how many dice a fighter has, and which weapon each belongs to."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from melee.engine import MeleeError, Side, limits
from melee.engine.language.words import expect_whole
from melee.games.necromunda import arms, crowd
from melee.games.necromunda.arms import Arm
from melee.games.necromunda.crowd import Share
from melee.games.necromunda.damage import Body
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.hit_roll import Die, Guard
from melee.model.ruleset import Bout
from melee.model.wording import counted

Arming = Callable[[Side, Weapon | None], Arm]
Run = tuple[Arm, int]
"""A weapon and its number of dice."""
Dealt = tuple[tuple[Arm, ...], tuple[int, ...], tuple[int, ...]]
"""The `arms`, `numbers` and `rerolls` of a pool."""
EXTRA_ARMS = ("Third Arm", "Extra Arm")


class Pool(NamedTuple):
    """One fighter's dice, in weapon order, and what they are up against."""

    side: Side
    ws: int
    arms: tuple[Arm, ...]
    numbers: tuple[int, ...]
    """The dice of each arm."""
    rerolls: tuple[int, ...]
    guard: Guard
    body: Body
    disarmed: bool = False
    entangled: bool = False

    @property
    def unused(self) -> str:
        return "A pool is never rolled. Write steps.attack(pool)."

    def __str__(self) -> str:
        return counted(self.size, "die", "dice")

    def __bool__(self) -> bool:
        return not self.empty

    @property
    def empty(self) -> bool:
        return not self.numbers

    @property
    def size(self) -> int:
        return sum(self.numbers)

    @property
    def dice(self) -> tuple[Die, ...]:
        """How each arm's dice read. Two Master-crafted weapons of one name are apart only until they have re-rolled."""
        if not any(arm.die.crafted > 1 for arm in self.arms):
            return tuple([arm.die for arm in self.arms])
        plain = [arm._replace(die=arm.die._replace(crafted=0)) for arm in self.arms]
        return tuple(
            arm.die._replace(counts_as=plain.index(each)) if each in plain[:place] else arm.die
            for place, (arm, each) in enumerate(zip(self.arms, plain, strict=True))
        )

    def holding(self, runs: Iterable[Run]) -> "Pool":
        """The same pool with other dice."""
        held, numbers = _apart(runs)
        return Pool(self.side, self.ws, held, numbers, *self[4:])

    def split(self, number: int) -> tuple["Pool", "Pool"]:
        """The next `number` dice, and the rest."""
        expect_whole(number, "split")
        first, rest = _split(zip(self.arms, self.numbers, strict=True), number)
        return self.holding(first), self.holding(rest)

    def merged(self) -> "Pool":
        """With like dice together, in the order in which their weapons first appear."""
        if all(self.arms.count(arm) == 1 for arm in self.arms[1:]):
            return self
        return self.holding(_merged(zip(self.arms, self.numbers, strict=True)))

    def modified(self, to_hit: int) -> "Pool":
        """With a modifier to hit on every die."""
        return self._replace(arms=tuple(arm.modified(to_hit) for arm in self.arms)) if to_hit else self

    def against_parries(self, more: int) -> "Pool":
        """With so many more parries for its target."""
        return self._replace(guard=self.guard._replace(parries=self.guard.parries + more))

    def dealt(self, share: Share) -> "Pool":
        """The dice that one of several enemies gets."""
        runs, earlier = [], 0
        for arm, number in zip(self.arms, self.numbers, strict=True):
            runs.append((arm, share.of_first(earlier + number) - share.of_first(earlier)))
            earlier += number
        return self.holding(runs)


def _apart(runs: Iterable[Run]) -> tuple[tuple[Arm, ...], tuple[int, ...]]:
    """The arms that have dice, and their numbers."""
    held, numbers = [], []
    for arm, number in runs:
        if number:
            held.append(arm)
            numbers.append(number)
    return tuple(held), tuple(numbers)


def _split(runs: Iterable[Run], number: int) -> tuple[list[Run], list[Run]]:
    first, rest = [], []
    for arm, dice in runs:
        taken = min(dice, max(number, 0))
        number -= taken
        first.append((arm, taken))
        rest.append((arm, dice - taken))
    return first, rest


def _merged(runs: Iterable[Run]) -> list[Run]:
    held, numbers = _apart(runs)
    totals = [0] * len(held)
    for arm, number in zip(held, numbers, strict=True):
        totals[held.index(arm)] += number
    return list(zip(held, totals, strict=True))


def dice_without_charge_bonus(bout: Bout[Fighter], side: Side, disarmed: bool = False) -> int:
    """How many dice a fighter has against this enemy, for a rule that rolls them in its own way."""
    dice = _own_dice(bout[side], bout.charging(side), disarmed)
    share = crowd.share_of(bout, side, dice)
    return share.of_first(dice) if share else dice


@lru_cache(maxsize=1024)
def _own_dice(fighter: Fighter, charging: bool, disarmed: bool) -> int:
    paired = not disarmed and fighter.wields("Paired")
    dice = 2 * fighter.A if paired and charging else fighter.A
    if paired or (not disarmed and len(fighter.in_hand) == 2):
        dice += 1
    if charging and "Berserker" in fighter.skills:
        dice += 1
    if _has_extra_arm(fighter):
        dice += 1
    return dice if disarmed else dice + len(fighter.power_packs)


def _has_extra_arm(fighter: Fighter) -> bool:
    return any(name in fighter.skills for name in EXTRA_ARMS)


def pool(
    bout: Bout[Fighter],
    side: Side,
    extra: int = 0,
    *,
    disarmed: bool = False,
    reaction: bool = False,
    arming: Arming | None = None,
) -> Pool:
    """A fighter's pool against this enemy, with `extra` more dice (or fewer) in the whole of it."""
    if not isinstance(side, Side):
        raise MeleeError(f"pool() was given {side!r} for a side. Give it bout.active or bout.passive.")
    fighter, enemy, now = bout[side], side.other, arms.stance(bout, side)
    dice = _own_dice(fighter, now.charging, disarmed) + extra
    dice = max(dice + (bout.options.charge_bonus if now.charging else 0), 0)
    limits.check(dice, limits.DICE, f"dice for {fighter.name}", "Lower the attacks or the charge bonus.")

    if arming or arms.has_house_traits(bout):
        dealt = _deal(fighter, dice, disarmed, partial(arming or partial(arms.arm, bout), side))
    else:
        dealt = _deal_as_usual(fighter, dice, disarmed, now)
    whole = Pool(side, fighter.WS, *dealt, arms.guard(bout[enemy]), arms.body(bout, enemy, reaction))
    share = crowd.share_of(bout, side, dice)
    return whole.dealt(share) if share else whole


@lru_cache(maxsize=2048)
def _deal_as_usual(fighter: Fighter, dice: int, disarmed: bool, now: arms.Stance) -> Dealt:
    return _deal(fighter, dice, disarmed, partial(arms.usual_arm, fighter, now))


def _deal(fighter: Fighter, dice: int, disarmed: bool, arm: Callable[[Weapon | None], Arm]) -> Dealt:
    runs = _runs(fighter, dice, disarmed, arm)
    rerolls = tuple(dict.fromkeys(arm.die.crafted for arm, _ in runs if arm.die.crafted))
    runs = _merged(runs)
    if dice < sum(number for _, number in runs):  # fewer dice than the weapons that take one each
        runs = _split(runs, dice)[0]
    return *_apart(runs), rerolls


def _runs(fighter: Fighter, dice: int, disarmed: bool, arm: Callable[[Weapon | None], Arm]) -> list[Run]:
    """Each weapon with its dice. A Sidearm, a Power Pack and an extra arm take one, and the others share the rest."""
    held, packs = ((), ()) if disarmed else (fighter.in_hand, fighter.power_packs)
    extra_arms = [arm(None).as_extra_arm()] if _has_extra_arm(fighter) else []
    sidearms = sum(weapon.sidearm for weapon in held)
    rest = max(dice - sidearms - len(packs) - len(extra_arms), 0)
    shares = [(rest + 1) // 2, rest // 2] if len(held) - sidearms == 2 else [rest]
    runs = [(arm(weapon), 1 if weapon.sidearm else shares.pop(0)) for weapon in held]
    if len(runs) == 2 and runs[1][0].die.crafted == 1:  # the very same weapon twice, each with its own re-roll
        second, number = runs[1]
        runs[1] = (second._replace(die=second.die._replace(crafted=2)), number)
    runs += [(arm(weapon), 1) for weapon in packs]
    if shares and rest:
        runs.append((arm(None), rest))
    runs += [(each, 1) for each in extra_arms]
    if "Crushing Blow" in fighter.skills:
        for index, (plain, number) in enumerate(runs):
            if not plain.sidearm and number:
                return [(plain.crushing(), 1), *runs[:index], (plain, number - 1), *runs[index + 1 :]]
    return runs
