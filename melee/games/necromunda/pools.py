"""The dice pool: how many dice a fighter has, and which weapon each belongs to."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from melee.engine import MeleeError, Side, limits
from melee.engine.language.words import expect_whole
from melee.games.necromunda import arms
from melee.games.necromunda.arms import Arm
from melee.games.necromunda.damage import Body
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.hit_roll import Die, Guard
from melee.games.ruleset import Bout

Arming = Callable[[Side, Weapon | None], Arm]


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
        return f"{self.size} {'die' if self.size == 1 else 'dice'}"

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

    def holding(self, runs: list[tuple[Arm, int]]) -> "Pool":
        """The same pool with other dice."""
        runs = [run for run in runs if run[1]]
        held, numbers = zip(*runs, strict=True) if runs else ((), ())
        return self._replace(arms=held, numbers=numbers)

    def split(self, number: int) -> tuple["Pool", "Pool"]:
        """The next `number` dice, and the rest."""
        expect_whole(number, "split")
        first, rest = [], []
        for arm, dice in zip(self.arms, self.numbers, strict=True):
            taken = min(dice, max(number, 0))
            number -= taken
            first.append((arm, taken))
            rest.append((arm, dice - taken))
        return self.holding(first), self.holding(rest)

    def merged(self) -> "Pool":
        """With like dice together, in the order in which their weapons first appear."""
        if len(self.arms) < 2:
            return self
        totals = dict.fromkeys(self.arms, 0)
        for arm, number in zip(self.arms, self.numbers, strict=True):
            totals[arm] += number
        return self.holding(list(totals.items()))

    def modified(self, to_hit: int) -> "Pool":
        """With a modifier to hit on every die."""
        return self._replace(arms=tuple(arm.modified(to_hit) for arm in self.arms))


def dice_without_charge_bonus(bout: Bout[Fighter], side: Side, disarmed: bool = False) -> int:
    fighter, charging = bout[side], bout.charging(side)
    paired = not disarmed and fighter.wields("Paired")
    two_weapons = not disarmed and len(fighter.in_hand) == 2
    return (
        fighter.A * (1 + (paired and charging)) + (paired or two_weapons) + (charging and "Berserker" in fighter.skills)
    )


def pool(
    bout: Bout[Fighter],
    side: Side,
    extra: int = 0,
    *,
    disarmed: bool = False,
    reaction: bool = False,
    arming: Arming | None = None,
) -> Pool:
    """A fighter's whole pool, with `extra` more dice (or fewer)."""
    if not isinstance(side, Side):
        raise MeleeError(f"pool() was given {side!r} for a side. Give it bout.active or bout.passive.")
    fighter, arm = bout[side], arming or partial(arms.arm, bout)
    dice = dice_without_charge_bonus(bout, side, disarmed) + extra
    dice = max(dice + (bout.options.charge_bonus if bout.charging(side) else 0), 0)
    limits.check(dice, limits.DICE, f"dice for {fighter.name}", "Lower the attacks or the charge bonus.")

    weapons = () if disarmed else fighter.in_hand
    sidearms = sum(weapon.sidearm for weapon in weapons)
    rest = max(dice - sidearms, 0)
    shares = [(rest + 1) // 2, rest // 2] if len(weapons) - sidearms == 2 else [rest]
    runs = [(arm(side, weapon), 1 if weapon.sidearm else shares.pop(0)) for weapon in weapons]
    if len(runs) == 2 and runs[1][0].die.crafted == 1:  # the very same weapon twice, each with its own re-roll
        second, number = runs[1]
        runs[1] = (second._replace(die=second.die._replace(crafted=2)), number)
    rerolls = tuple(each.die.crafted for each, _ in runs if each.die.crafted)
    if shares and rest:
        runs.append((arm(side, None), rest))
    if "Crushing Blow" in fighter.skills and rest:
        index = next(index for index, (each, _) in enumerate(runs) if not each.sidearm)
        plain, number = runs[index]
        runs[index] = (plain, number - 1)
        runs.insert(0, (plain.crushing(), 1))

    enemy = side.other
    whole = Pool(side, fighter.WS, (), (), rerolls, arms.guard(bout[enemy]), arms.body(bout, enemy, reaction))
    whole = whole.holding(runs).merged()
    return whole.split(dice)[0] if dice < sidearms else whole
