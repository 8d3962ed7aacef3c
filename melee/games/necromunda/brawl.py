"""Several against one: who activates when, who is engaged, and the exchanges between two that it comes down to."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from melee.engine import ATTACKER, DEFENDER, MeleeError, Side, Step, in_order, limits, say
from melee.engine.errors import TooBig
from melee.engine.exact.matrices import Conditions
from melee.engine.exact.solver import transitions
from melee.games import house_traits, registry, setting_up
from melee.games.necromunda import attacks, chems
from melee.games.necromunda.attacks import Aftermath
from melee.games.necromunda.crowd import Asked, InBrawl, Share
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.order import active_first
from melee.games.ruleset import Ruleset

SPLITS = ("even", "focus")
RULINGS = (
    "In a brawl everyone activates once a round, in a fixed order. A mob that attacks charges one by one, and the lone "
    "fighter activates after the first. Nobody recovers, retreats or shoots.",
    "One of the mob has +1 to hit for each friend that is engaged. The lone fighter has −1 for each further enemy, "
    "unless it has Combat Master. In an opposed roll an assist is +1 to the score, and interference does nothing.",
    "The lone fighter deals out its dice before any is rolled. Under the 2023 rules it lands them all before anyone "
    "reacts. The proposals say nothing of several fighters, so there it fights one exchange with each enemy in turn, "
    "and an enemy that is dealt no dice attacks it by the 2023 rules.",
    "Everyone has their parries and Step Aside afresh against each enemy. Best play looks to the end of the exchange "
    "in hand.",
    "Sweeping blows are Willem's proposal. We read it as an Unwieldy weapon's whole pool against each enemy.",
)
_NOT_MODELLED = ("Rain of Blows", "Master-crafted")


class Activation(NamedTuple):
    fighter: int | None
    """Its place in the mob, or None for the lone fighter."""
    charge: bool
    number: int | None
    """What a rule is told as the number of the exchange, or None while one round stands for all the later ones."""
    arrived: int
    """How many of the mob, in its order, have charged or been reached."""

    def engaged(self, standing: Sequence[int]) -> tuple[int, ...]:
        return tuple(place for place in standing if place < self.arrived)


class Clash(NamedTuple):
    """All that an exchange between the lone fighter and one of the mob depends on."""

    enemy: Fighter
    lone_is_active: bool
    charge: bool
    number: int | None
    others: int
    share: Share | None = None
    dose: int | None = None


class Brawl:
    """The steps of a brawl. The side that attacks is the attacker in each of its exchanges."""

    def __init__(
        self, rules: Ruleset, attackers: Sequence[Fighter], defenders: Sequence[Fighter], split: str, sweeping: bool
    ) -> None:
        self.rules, self.split = rules, split
        self.lone_attacks = len(attackers) == 1
        self.side = ATTACKER if self.lone_attacks else DEFENDER
        """The lone fighter's."""
        (self.lone,), self.mob = self.by_side(attackers, defenders)
        self.plays = setting_up.set_up(rules, attackers[0], defenders[0]).plays
        self.sweeps = sweeping and rules.bout(self.lone, self.lone)[ATTACKER].wields("Unwieldy")
        usual = registry.ruleset("necromunda-2023").exchange
        self.all_at_once = rules.exchange is usual and dict(rules.parts)["order"] is active_first
        """Whether the lone fighter lands every share before anyone reacts."""
        self._asked: dict[Clash, Asked] = {}

    def by_side(self, lone: Any, enemy: Any) -> tuple[Any, Any]:
        """The attacker's and then the defender's. Given those, it gives the lone fighter's and then the mob's."""
        return (lone, enemy) if self.lone_attacks else (enemy, lone)

    def start(self, fighter: Fighter) -> Any:
        return setting_up.start(self.rules, fighter)

    def round(self, number: int, counted: bool = True) -> list[Activation]:
        """The attackers' exchanges have the odd numbers, and the defenders' the even ones, as in a duel."""
        places, first = list(range(len(self.mob))), number == 1
        order = [None, *places] if self.lone_attacks else [0, None, *places[1:]]
        found = []
        for fighter in order:
            attacking = (fighter is None) == self.lone_attacks
            exchange = min(2 * number - 1 if attacking else 2 * number, limits.EXCHANGES)
            arrived = (fighter or 0) + 1 if first and not self.lone_attacks else len(self.mob)
            found.append(Activation(fighter, first and attacking, exchange if first or counted else None, arrived))
        return found

    def clash(
        self, turn: Activation, enemy: int, engaged: Sequence[int], share: Share | None = None, dose: int | None = None
    ) -> Clash:
        return Clash(self.mob[enemy], turn.fighter is None, turn.charge, turn.number, len(engaged) - 1, share, dose)

    def dose(self, clash: Clash) -> Step[int | None]:
        """The lone fighter's one roll for Combat Chems, or None if it takes none."""
        bout = house_traits.applied(self._bout(clash))
        return chems.roll(bout) if chems.are_taken(bout) else in_order()

    def shares(self, turn: Activation, engaged: Sequence[int], dose: int | None) -> dict[int, Share | None]:
        """Each enemy that the lone fighter deals any dice to, with its share, or with None for the whole pool."""
        if self.sweeps or len(engaged) == 1:
            return dict.fromkeys(engaged)
        if self.split == "focus":
            return {engaged[0]: None}
        found: dict[int, Share | None] = {}
        for place, enemy in enumerate(engaged):
            dice = self._asks(self.clash(turn, enemy, engaged, dose=dose)).pool
            if dice is None:
                raise MeleeError(
                    f"The rule counts no pool of dice, so {self.lone.name} has none to deal out among its enemies. "
                    'Count its dice with steps.pool(bout, side), or ask for split="focus".'
                )
            if place == 0 and dice <= 1:
                return {enemy: None}
            if place < dice:
                found[enemy] = Share(place, len(engaged))
        return found

    def exchange(self, clash: Clash) -> Step[Any]:
        """One whole exchange of the ruleset."""
        return setting_up.exchange(self._bout(clash))

    def strike(self, clash: Clash) -> Step[Aftermath]:
        """The lone fighter rolls and lands its share, by the 2023 rules."""
        bout = house_traits.applied(self._bout(clash))
        struck = attacks.strike_first(bout if clash.dose is None else chems.dosed(bout, clash.dose), self.side)
        return say(self.side.other, "is charged" if clash.charge else "is attacked").before(struck)

    def reaction(self, clash: Clash, aftermath: Aftermath) -> Step[None]:
        """One of the mob rolls and lands its pool, by the 2023 rules."""
        return attacks.react(house_traits.applied(self._bout(clash)), self.side.other, aftermath)

    def not_modelled(self) -> set[str]:
        """What is left out here, and not in a duel."""
        found = set()
        for fighter in (self.lone, *self.mob):
            for name in set(_NOT_MODELLED).intersection(self.rules.bout(fighter, fighter)[ATTACKER].names):
                if not house_traits.gives_a_meaning(self.rules, fighter, name):
                    found.add(name)
        if self.rules.house and len(self.mob) > 1:
            asked = self._asks(Clash(self.mob[0], True, False, 2, 1))
            if not asked.assists and (asked.pool is None or asked.hits_without_a_roll):
                found.add("Assists and interference")
        return found

    def _bout(self, clash: Clash, asked: Asked | None = None) -> InBrawl:
        first = self.rules.bout(*self.by_side(self.lone, clash.enemy))
        active: Side = self.side if clash.lone_is_active else self.side.other
        return InBrawl(
            self.rules,
            first.fighters,
            first.options,
            active,
            clash.charge,
            clash.number,
            lone=self.side,
            others=clash.others,
            share=clash.share,
            dose=clash.dose,
            asked=asked or Asked(),
        )

    def _asks(self, clash: Clash) -> Asked:
        """Only the rule knows how many dice it gives. So go through it once, with a share of one die to be quick."""
        trial = clash._replace(others=1, share=Share(0, limits.DICE))
        if trial not in self._asked:
            asked = Asked()
            listed = [Conditions.of([self.start(each)]) for each in self.by_side(self.lone, clash.enemy)]
            try:
                transitions(setting_up.exchange(self._bout(trial, asked)), listed, self.plays)
            except TooBig:  # it can still be simulated, if the rule got as far as its pool
                if asked.pool is None:
                    raise
            self._asked[trial] = asked
        return self._asked[trial]
