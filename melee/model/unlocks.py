"""What a game may declare, to unlock the questions beyond a duel: a charge, a brawl and buying kit."""

import dataclasses
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from melee.engine import ATTACKER, MeleeError, Side, Step, in_order
from melee.model import house_traits, setting_up
from melee.model.options import plays
from melee.model.profiles import Fighter, Weapon
from melee.model.ruleset import Bout, Ruleset


@dataclass(frozen=True, eq=False)
class Approach:
    """How a charge crosses the gap. A game with one range and no test can give just that range's function."""

    ranges: Mapping[str, Callable[[Any], Step[int] | int]]
    """By name, the usual one first: the inches that a fighter covers, or the roll for them."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """Each range in a player's words, such as "twice M"."""
    nerve: Callable[[Any, Any], Step[bool] | None] | None = None
    """Given the charger and its enemy: a test that it must pass, or stay where it is."""
    reach: Callable[[Bout[Any]], int] | None = None
    """From how many inches the attacker can strike, when `at_reach` is asked for."""
    strike: Callable[[Bout[Any]], Step[Any]] | None = None
    """What the attacker does from there. An enemy that is still standing then charges it."""
    after_strike: Callable[[Ruleset], Ruleset] = lambda rules: rules
    """The rules of that return charge."""
    leaves_out: Callable[[bool], Sequence[str]] = lambda at_reach: ()
    """The traits and skills that matter on the way in, and are not modelled."""
    rulings: tuple[str, ...] = ()


class Clash(NamedTuple):
    """All that an exchange between the lone fighter of a brawl and one of the mob depends on."""

    enemy: Fighter
    lone_is_active: bool
    charge: bool
    number: int | None
    others: int
    """How many more of the mob are engaged."""
    dealt: Hashable = None
    """Whatever the game has settled for the whole activation, such as this enemy's share of the dice."""


class Part(NamedTuple):
    """A step between the lone fighter and one of the mob: `build(bout, *arguments)`."""

    enemy: int
    """Its place in the mob."""
    clash: Clash
    build: Callable[..., Step[Any]]
    arguments: tuple[Hashable, ...] = ()
    even_if_down: bool = False
    """Whether it happens although the lone fighter has just gone down, as blows that are simultaneous do."""


Parts = Generator[Part, Any, None]


@dataclass
class Activation:
    """One fighter's activation in a brawl. The side that attacks is the attacker in each of its exchanges."""

    rules: Ruleset
    lone: Fighter
    mob: tuple[Fighter, ...]
    side: Side
    """The lone fighter's."""
    split: str
    sweeping: bool
    known: dict[Hashable, Any]
    """Kept for the whole brawl. It has "friends" once a rule has asked for those."""
    lone_is_active: bool = True
    charge: bool = False
    number: int | None = 2
    engaged: tuple[int, ...] = ()
    """The places in the mob of those that are engaged and standing. It is brought up to date after each part."""

    def clash(self, enemy: int, dealt: Hashable = None, others: int | None = None) -> Clash:
        others = len(self.engaged) - 1 if others is None else others
        return Clash(self.mob[enemy], self.lone_is_active, self.charge, self.number, others, dealt)

    def bout(self, clash: Clash) -> Bout[Any]:
        """Without house traits and skills."""
        pair = (self.lone, clash.enemy) if self.side is ATTACKER else (clash.enemy, self.lone)
        return dataclasses.replace(
            self.rules.bout(*pair),
            active=self.side if clash.lone_is_active else self.side.other,
            charge=clash.charge,
            counted=clash.number,
            lone=self.side,
            others=clash.others,
            dealt=clash.dealt,
            known=self.known,
        )

    def step(self, part: Part) -> Step[Any]:
        return part.build(self.bout(part.clash), *part.arguments)

    @property
    def plays(self) -> tuple[Any, Any]:
        return plays(self.rules.options)

    def exchange(self, enemy: int, dealt: Hashable = None) -> Part:
        """One whole exchange of the ruleset with this enemy."""
        return Part(enemy, self.clash(enemy, dealt), _whole_exchange)

    def part(
        self,
        enemy: int,
        build: Callable[..., Step[Any]],
        *arguments: Hashable,
        dealt: Hashable = None,
        others: int | None = None,
        even_if_down: bool = False,
    ) -> Part:
        """Any other step with this enemy: `build(bout, *arguments)`. Yielding it gives the step's value."""
        return Part(enemy, self.clash(enemy, dealt, others), _with_house_traits, (build, *arguments), even_if_down)


def _whole_exchange(bout: Bout[Any]) -> Step[None]:
    return in_order(setting_up.exchange(bout), None)


def _with_house_traits(bout: Bout[Any], build: Callable[..., Step[Any]], *arguments: Hashable) -> Step[Any]:
    return build(house_traits.applied(bout), *arguments)


def first_enemy(turn: Activation) -> Parts:
    yield turn.exchange(turn.engaged[0])


@dataclass(frozen=True, eq=False)
class Crowd:
    """How the lone fighter of a brawl fights several."""

    activation: Callable[[Activation], Parts] = first_enemy
    """Yields the parts of its activation, in order. The one function serves exact odds and rolled dice."""
    leaves_out: Callable[[Activation], Iterable[str]] = lambda turn: ()
    """What is not modelled in a brawl, though it is in a duel."""
    rulings: tuple[str, ...] = (
        "The lone fighter's activation is one exchange with the first enemy that is engaged and standing.",
    )
    arguments: tuple[str, ...] = ()
    """Which of a brawl's `split` and `sweeping` its activation looks at. The calculator offers those."""


class Kit:
    """What may be bought: any priced weapons that the fighter has room for, and that are `legal` together."""

    rulings: tuple[str, ...] = ("A loadout takes the place of all the fighter's weapons. Its skills stay.",)
    beside: str | None = None
    """The weapon that an item is judged beside, unless another is named."""

    def __init__(self, legal: Callable[[tuple[Any, ...]], bool] = lambda weapons: True) -> None:
        self.legal = legal

    def other_items(self) -> Mapping[str, Any]:
        """All that is for sale and no weapon, by name. Each has a `name` and a `cost`."""
        return {}

    def usual(self, fighter: Fighter) -> Iterable[str]:
        """The names of what is allowed unless told."""
        return [name for name, weapon in fighter.armoury.items() if getattr(weapon, "cost", None) is not None]

    def sets(self, fighter: Fighter, items: Sequence[Any], budget: int) -> Iterator[tuple[Any, ...]]:
        """Each legal set of these items within the budget. The order of weapons matters."""
        room = fighter.carried()
        for number in range(room.least, room.most + 1):
            for weapons in product(items, repeat=number):
                if sum(each.cost for each in weapons) <= budget and self.legal(weapons):
                    yield weapons

    def equip(self, fighter: Any, items: Sequence[Any]) -> Fighter:
        """The fighter with these in place of its own."""
        if not all(isinstance(each, Weapon) for each in items):
            raise MeleeError(f"A {fighter.game} fighter can buy only weapons.")
        return dataclasses.replace(fighter, weapons=tuple(items))
