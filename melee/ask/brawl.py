"""Several against one: all at once, or as a queue. The order of play is written once, for exact odds and for dice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from melee.ask import brawl_chain, fights, solve
from melee.ask import sweep as sweeps
from melee.ask.duel import Duel, turned_round
from melee.ask.fights import Rules
from melee.ask.odds import OUTCOMES, Odds, Story
from melee.ask.question import Dice, Ends, Outcome, Question, Trial
from melee.engine import ATTACKER, DEFENDER, Exchanges, MeleeError, Side, limits
from melee.engine.errors import TooBig
from melee.engine.sampler import Line
from melee.model import registry, setting_up
from melee.model.options import plays
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.model.unlocks import Activation, Crowd, Part

if TYPE_CHECKING:
    import pandas as pd

Fighters = Fighter | Iterable[Fighter]
RULING = (
    "In a brawl everyone activates once a round, in a fixed order. A mob that attacks charges one by one, and the lone "
    "fighter activates after the first. Nobody recovers, retreats or shoots. Best play looks to the end of the "
    "exchange in hand."
)
QUEUE_RULING = (
    "In a queue the mob comes one at a time. Each charges the lone fighter as the last one left it, and they fight to "
    "the finish. Nobody has friends. Best play looks to the end of the duel in hand."
)
NO_BONUS = "Numbers give no bonus here, as the rule never asks how many friends a fighter has."
SHORT_SIGHTED = (
    "Each choice is the best for the exchange in hand, not for the whole brawl, so the odds can differ from those "
    "of players who look further ahead."
)


class _Fate(NamedTuple):
    """All that a brawl's odds keep of a condition."""

    down: bool


@dataclass(frozen=True)
class Brawl(Question):
    """A side wins if it has someone standing and the other has not."""

    attackers: Any
    defenders: Any
    ruleset: Any = None
    rounds: Any = None
    split: str = "even"
    sweeping: bool = False
    queue: bool = False

    COLUMNS: ClassVar = (*OUTCOMES, "edge", "attackers_lost", "defenders_lost", "expected_rounds")
    SIDES: ClassVar = ("attackers", "defenders")
    ESTIMATED_BY: ClassVar = "melee.brawls.simulate"
    ARGUMENTS: ClassVar = {
        "rounds": lambda given: None if given is None else fights.length(given, "rounds"),
        "split": lambda given: fights.one_of("split", given, ("even", "focus")),
        "sweeping": partial(fights.yes_no, "sweeping"),
        "queue": partial(fights.yes_no, "queue"),
    }

    def __post_init__(self) -> None:
        most = limits.QUEUE if fights.yes_no("queue", self.queue) else limits.MOB
        self.settle(**{name: _side(name, getattr(self, name), most) for name in self.SIDES})
        super().__post_init__()
        self.settle(rounds=self.rounds or ("finish" if self.queue else 1))
        if self.attackers[1:] and self.defenders[1:]:
            raise MeleeError(
                f"There are {len(self.attackers)} attackers and {len(self.defenders)} defenders, but a brawl is "
                "several against one. List one fighter on either side."
            )
        if self.queue and self.rounds != "finish":
            raise MeleeError("rounds: each duel of a queue is fought to the finish. Leave it out.")
        if not self.ruleset.bout(self.lone, self.lone).charge:
            raise MeleeError(f"{self.ruleset.name}: a brawl begins with a charge. Leave out charging=False.")

    def variable(self) -> Mapping[str, Any]:
        most = limits.QUEUE if self.queue else limits.MOB
        return {**self.ARGUMENTS, **{name: partial(fights.whole, name, low=1, high=most) for name in self.SIDES}}

    def varied(self, rules: Ruleset, stats: Sequence[Mapping[str, Any]], arguments: Mapping[str, Any]) -> Self:
        """`attackers` and `defenders` may be numbers: that side's list is cut short or repeated."""
        sides = {}
        for name, fighters, own in zip(self.SIDES, self.sides, stats, strict=True):
            sides[name] = [each.replace(**own) for each in islice(cycle(fighters), arguments.get(name, len(fighters)))]
        return self.replace(ruleset=rules, **{**arguments, **sides})

    @property
    def side(self) -> Side:
        """The lone fighter's. One against one it is the attacker."""
        return DEFENDER if self.attackers[1:] else ATTACKER

    @property
    def lone(self) -> Fighter:
        return self.sides[self.side][0]

    @property
    def mob(self) -> tuple[Fighter, ...]:
        return self.sides[self.side.other]

    def by_side(self, lone: Any, enemy: Any) -> tuple[Any, Any]:
        """The attacker's and then the defender's. Given those, it gives the lone fighter's and then the mob's."""
        return (lone, enemy) if self.side is ATTACKER else (enemy, lone)

    def start(self, fighter: Fighter) -> Any:
        return setting_up.start(self.ruleset, fighter)

    def _in_order(self, lone: Any, mob: Iterable[Any]) -> tuple[Any, ...]:
        attackers, defenders = self.by_side((lone,), tuple(mob))
        return attackers + defenders

    # The order of play

    def activation(self, known: dict[Any, Any]) -> Activation:
        return Activation(self.ruleset, self.lone, self.mob, self.side, self.split, self.sweeping, known)

    @property
    def _crowd(self) -> Crowd:
        return self.ruleset.game.crowd

    def order(self) -> list[int | None]:
        """Who activates in a round: a place in the mob, or None for the lone fighter."""
        places = list(range(len(self.mob)))
        return [None, *places] if self.side is ATTACKER else [0, None, *places[1:]]

    def parts(self, number: int, counted: bool, fighter: int | None, known: dict[Any, Any]) -> "Script":
        """One activation of a round. The attackers' exchanges have the odd numbers, as in a duel.

        Unless the rounds are `counted`, one after the first stands for all of them.
        """
        attacking, first = (fighter is None) == (self.side is ATTACKER), number == 1
        turn = self.activation(known)
        turn.lone_is_active, turn.charge = fighter is None, first and attacking
        turn.number = min(2 * number - attacking, limits.EXCHANGES) if first or counted else None
        arrived = (fighter or 0) + 1 if first and self.side is DEFENDER else len(self.mob)
        return Script(turn, fighter, arrived, self.ruleset.crowd or self._crowd.activation)

    def _queued(self, place: int, lone: Any) -> tuple[bool, Duel]:
        """Whether the lone fighter charges, and the duel with this member of the queue."""
        enemy = self.mob[place]
        if self.side is ATTACKER and place == 0:
            return True, Duel(self.lone, enemy, self.ruleset, "finish", (lone, self.start(enemy)))
        rules = turned_round(self.ruleset) if self.side is ATTACKER else self.ruleset
        return False, Duel(enemy, self.lone, rules, "finish", (self.start(enemy), lone))

    # Exact odds

    def exact(self, detail: bool) -> Outcome:
        known: dict[Any, Any] = {}
        by_standing, rounds = self._exact_queue() if self.queue else brawl_chain.solve(self, known)
        ends = {
            self._in_order(
                _Fate(lone_is_down), (_Fate(place not in standing) for place in range(len(self.mob)))
            ): chance
            for (lone_is_down, standing), chance in by_standing.items()
        }
        return self.outcome(ends, {"expected_rounds": rounds, "friends": "friends" in known})

    def _exact_queue(self) -> tuple[dict[Any, float], float]:
        going, ends, duels = {self.start(self.lone): 1.0}, defaultdict[Any, float](float), 0.0
        for place in range(len(self.mob)):
            following = defaultdict[Any, float](float)
            for condition, chance in going.items():
                duels += chance
                charges, duel = self._queued(place, condition)
                for pair, then in solve.solve(duel, estimate=False).ends.items():
                    lone, enemy = pair if charges else pair[::-1]
                    if enemy.down and not lone.down:
                        following[lone] += chance * then
                    else:
                        ends[lone.down, range(place + enemy.down, len(self.mob))] += chance * then
            going = following
        ends[False, range(0)] += sum(going.values())
        return ends, duels

    def outcome(self, ends: Ends, tallies: Mapping[str, float]) -> Outcome:
        split, figures = len(self.attackers), dict.fromkeys(OUTCOMES, 0.0)
        down = [0.0] * len(self.fighters)
        for conditions, chance in ends.items():
            fallen = [each.down for each in conditions]
            down = [total + chance * is_down for total, is_down in zip(down, fallen, strict=True)]
            names = ("both_standing", "attacker_wins", "defender_wins", "both_down")
            figures[names[2 * all(fallen[:split]) + all(fallen[split:])]] += float(chance)
        found: dict[str, Any] = {name: min(chance, 1.0) for name, chance in figures.items()}
        found["edge"] = found["attacker_wins"] - found["defender_wins"]
        for name, chances in (("attackers", down[:split]), ("defenders", down[split:])):
            found |= {f"{name}_down": tuple(map(float, chances)), f"{name}_lost": float(sum(chances))}
        remarks = (
            {} if self.queue else {NO_BONUS: self.mob[1:] and not tallies["friends"], SHORT_SIGHTED: self._chooses}
        )
        said = tuple(text for text, holds in remarks.items() if holds)
        return Outcome(found | {"expected_rounds": tallies["expected_rounds"]}, ends, said)

    @property
    def _chooses(self) -> bool:
        """Whether anything is left to best play. A designer's rule may have choices and no option for them."""
        rules = self.ruleset
        if rules.has("play"):
            return "best" in plays(rules.options)
        return rules.house and solve.solve(Duel(self.attackers[0], self.defenders[0], rules)).decisions > 0

    # Dice

    def play(self, dice: Dice) -> Trial:
        if "sized" not in dice.known and self.ruleset.has("play") and not self.queue:
            dice.known["sized"] = True
            try:  # best play is worked out for each exchange from each pair of conditions, as in an exact round
                solve.solve(self.replace(rounds=1), estimate=False)
            except TooBig:
                dice.by_habit = True
        table = _Table(self, dice)
        rounds = table.queue() if self.queue else table.rounds()
        tallies = {"expected_rounds": rounds, "friends": "friends" in dice.known}
        return Trial(self._in_order(table.lone, table.mob), tallies, table.lines)

    def not_modelled(self) -> tuple[str, ...]:
        found = set(fights.not_modelled(self.ruleset, *dict.fromkeys(self.fighters)))
        with fights.running(self.ruleset, *self.fighters):
            return tuple(sorted(found if self.queue else found.union(self._crowd.leaves_out(self.activation({})))))

    @property
    def rulings(self) -> tuple[str, ...]:
        return (QUEUE_RULING,) if self.queue else (RULING, *self._crowd.rulings)

    @property
    def terms(self) -> str:
        length = {"finish": "to the finish", 1: "one round"}.get(self.rounds, f"{self.rounds} rounds")
        ways = {
            "one at a time": self.queue,
            "all dice at one enemy": self.split == "focus",
            "sweeping blows": self.sweeping,
        }
        return ", ".join([length, *(words for words, chosen in ways.items() if chosen)])

    def part_title(self, number: int) -> str:
        return f"{'Duel' if self.queue else 'Round'} {number}"


class Script:
    """One activation, as it unfolds. `next` gives each part in turn, or None when there are no more."""

    def __init__(self, turn: Activation, fighter: int | None, arrived: int, lone_activation: Any) -> None:
        self.turn, self._fighter, self._arrived, self._lone_activation = turn, fighter, arrived, lone_activation
        self._parts: Any = None

    def _all_parts(self) -> Iterator[Part]:
        if self._fighter in self.turn.engaged:
            yield self.turn.exchange(self._fighter)
        elif self._fighter is None and self.turn.engaged:
            yield from self._lone_activation(self.turn)

    def next(self, standing: Sequence[int], value: Any = None) -> Part | None:
        """Given who of the mob is standing, and the value of the last part. A part with one who is down is skipped."""
        self.turn.engaged = tuple(place for place in standing if place < self._arrived)
        self._parts = self._parts or self._all_parts()
        try:
            while (part := self._parts.send(value)).enemy not in standing:
                value = None
        except StopIteration:
            return None
        return part


class _Table:
    """One brawl, played with dice."""

    def __init__(self, brawl: Brawl, dice: Dice) -> None:
        self.brawl, self.dice = brawl, dice
        self.lone, self.mob = brawl.start(brawl.lone), list(map(brawl.start, brawl.mob))
        self.lines: list[Line] = []

    @property
    def _standing(self) -> list[int]:
        return [place for place, condition in enumerate(self.mob) if not condition.down]

    def rounds(self) -> int:
        brawl, number = self.brawl, 0
        while not self.lone.down and self._standing and number != brawl.rounds:
            if number >= limits.ROUNDS:
                raise MeleeError(f"The brawl is still going after {number:,} rounds. Ask for a number of rounds.")
            number += 1
            for fighter in brawl.order():
                if not self.lone.down:
                    self._activation(brawl.parts(number, True, fighter, self.dice.known), number)
        return number

    def _activation(self, script: Script, number: int) -> None:
        brawl, value = self.brawl, None
        while part := script.next(self._standing, value):
            value = None
            if part.even_if_down or not self.lone.down:
                start = brawl.by_side(self.lone, self.mob[part.enemy])
                played = self.dice.step(part[1:], partial(script.turn.step, part), start, script.turn.plays)
                self.lone, self.mob[part.enemy] = brawl.by_side(*played.conditions)
                self._note(played.lines, part.enemy, brawl.side is ATTACKER, number)
                value = played.value

    def queue(self) -> int:
        for place in range(len(self.mob)):
            charges, duel = self.brawl._queued(place, self.lone)
            ends, _, lines = duel.play(self.dice)
            self.lone, self.mob[place] = ends if charges else ends[::-1]
            self._note(lines, place, charges, place + 1)
            if self.lone.down or not self.mob[place].down:
                break
        return place + 1

    def _note(self, lines: Iterable[Line], enemy: int, lone_attacks: bool, number: int) -> None:
        """A story's `who` counts through the attackers and then the defenders."""
        lone, other = (0, 1 + enemy) if self.brawl.side is ATTACKER else (len(self.mob), enemy)
        places: Any = (lone, other) if lone_attacks else (other, lone)
        self.lines += [
            line._replace(exchange=number, who=None if line.who is None else places[line.who]) for line in lines
        ]


def _side(name: str, given: Any, most: int) -> tuple[Fighter, ...]:
    if isinstance(given, Mapping):
        given = given.values()
    elif isinstance(given, Fighter | str) or not isinstance(given, Iterable):
        given = [given]
    fighters = tuple(islice(given, most + 1))
    if not fighters:
        raise MeleeError(f"There are no {name}. List at least one fighter.")
    if len(fighters) > most:
        raise MeleeError(
            f"Too many {name}: the limit for a mob is {limits.MOB}, and for a queue {limits.QUEUE}. List those that "
            "reach base contact, or add queue=True."
        )
    return fighters


@registry.one_question()
def brawl(
    attackers: Fighters,
    defenders: Fighters,
    ruleset: Rules | None = None,
    rounds: Exchanges | None = None,
    split: str = "even",
    sweeping: bool = False,
    queue: bool = False,
) -> Odds:
    """The exact odds of several against one. The `attackers` charge, and one of the two lists has a single fighter.

    `rounds` is a number, by default 1, or "finish". In a game that deals out its dice, the lone fighter deals them
    round its enemies or, with `split="focus"`, all to the first; and with `sweeping`, an Unwieldy weapon has them all
    against each. In a `queue`, up to 100 come one at a time, and each fights to the finish.
    """
    return solve.solve(Brawl(attackers, defenders, ruleset, rounds, split, sweeping, queue), estimate=False)


def simulate(
    attackers: Fighters,
    defenders: Fighters,
    ruleset: Rules | None = None,
    rounds: Exchanges | None = None,
    split: str = "even",
    sweeping: bool = False,
    trials: int = 10_000,
    seed: int = 1,
    queue: bool = False,
) -> Odds:
    """`brawl`, counted over `trials` brawls with dice from this `seed`."""
    return solve.simulate(Brawl(attackers, defenders, ruleset, rounds, split, sweeping, queue), trials, seed)


def narrate(
    attackers: Fighters,
    defenders: Fighters,
    ruleset: Rules | None = None,
    rounds: Exchanges | None = None,
    split: str = "even",
    sweeping: bool = False,
    seed: int = 1,
    queue: bool = False,
) -> Story:
    """One fight with the arguments of `brawl`, blow by blow. The same `seed` tells the same brawl."""
    return solve.tell(Brawl(attackers, defenders, ruleset, rounds, split, sweeping, queue), seed)


def sweep(
    attackers: Fighters,
    defenders: Fighters,
    rulesets: Rules | Iterable[Rules] | None = None,
    rounds: Exchanges | None = None,
    split: str = "even",
    sweeping: bool = False,
    vary: Mapping[str, Any] | None = None,
    queue: bool = False,
) -> "pd.DataFrame":
    """`brawl`, with a row for each of the `rulesets` and each combination of the values in `vary`.

    A key of `vary` is `rounds`, `split` or `sweeping`; `attackers` or `defenders` for the number on that side, whose
    list is cut short or repeated; an option; or a stat after `attacker.`, `defender.` or `both.`, for the whole side.
    """
    return sweeps.swept(Brawl(attackers, defenders, None, rounds, split, sweeping, queue), rulesets, vary)
