"""Two fighters, of whom one has just charged."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from melee.ask import fights, solve
from melee.ask.fights import Rules
from melee.ask.odds import Effort, Odds, Story, for_how_long
from melee.ask.question import Dice, Outcome, Question, Trial
from melee.engine import Exchanges, Fight
from melee.engine.errors import PastLimit, TooBig
from melee.engine.exact.state_spaces import FIGURES
from melee.model import registry
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd

_NO_FIGHT = dict.fromkeys(("expected_exchanges", "no_reply", *Effort._fields), 0.0)


@dataclass(frozen=True)
class Duel(Question):
    """`start` is the pair of conditions that it goes on from, where it is a part of a longer fight."""

    attacker: Fighter
    defender: Fighter
    ruleset: Any = None
    exchanges: Exchanges = 1
    start: tuple[Any, Any] | None = None

    ARGUMENTS: ClassVar = {"exchanges": fights.length}

    def set_up(self) -> Fight:
        return fights.set_up(self.ruleset, self.attacker, self.defender, self.start)

    def exact(self, detail: bool) -> Outcome:
        if self.start and any(each.down for each in self.start):
            return self.outcome({self.start: 1.0}, _NO_FIGHT)
        solver, solution = fights.run_solver(self.ruleset, self.set_up(), self.exchanges, effort=detail)
        figures = dict(zip(FIGURES, solution.fields[0].tolist(), strict=True))
        if not detail:
            return Outcome(figures, {})
        figures["expected_exchanges"] = float(solution.exchanges[0])
        return Outcome(figures | Effort(*solution.effort[0].tolist())._asdict(), fights.ends_of(solver, solution))

    def play(self, dice: Dice, random: Random | None = None) -> Trial:
        if self.start and any(each.down for each in self.start):
            return Trial(self.start, _NO_FIGHT)
        played = dice.fight(self, self.set_up, self.exchanges, random)
        tallies = dict(zip((*Effort._fields, "no_reply"), played.tally, strict=True))
        return Trial(played.conditions, {"expected_exchanges": played.exchanges, **tallies}, played.lines)

    def not_modelled(self) -> tuple[str, ...]:
        return fights.not_modelled(self.ruleset, self.attacker, self.defender, exchanges=self.exchanges)

    @property
    def terms(self) -> str:
        return for_how_long(self.exchanges)


def past_a_limit(fighter: Fighter, rules: Ruleset | None = None) -> str:
    """Why a fighter can't be fought at all, as one with too many dice can't. Empty if it can."""
    try:
        solve.solve(Duel(fighter, fighter, rules), detail=False, estimate=False)
    except PastLimit as refusal:
        return str(refusal)
    except TooBig:
        pass
    return ""


def turned_round(rules: Ruleset) -> Ruleset:
    """The rules of a duel in which the other side attacks. An option that is for one side stays with that side."""
    swapped: dict[str, object] = {}
    for name in rules.options:
        if name.startswith("attacker_") and rules.has(other := name.replace("attacker", "defender", 1)):
            swapped |= {name: rules.options[other], other: rules.options[name]}
    return replace(rules.replace(**swapped), turned=not rules.turned)


@registry.one_question()
def duel(attacker: Fighter, defender: Fighter, ruleset: Rules | None = None, exchanges: Exchanges = 1) -> Odds:
    """The exact odds when `attacker` charges `defender`.

    `ruleset` is a name or a `melee.ruleset(...)`, by default the game's first. `exchanges` is a number, or "finish".
    """
    return solve.solve(Duel(attacker, defender, ruleset, exchanges), estimate=False)


def simulate(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    exchanges: Exchanges = 1,
    trials: int = 10_000,
    seed: int = 1,
) -> Odds:
    """`duel`, counted over `trials` fights with dice from this `seed`. `intervals` gives each chance to 95%."""
    return solve.simulate(Duel(attacker, defender, ruleset, exchanges), trials, seed)


def narrate(
    attacker: Fighter, defender: Fighter, ruleset: Rules | None = None, exchanges: Exchanges = 1, seed: int = 1
) -> Story:
    """One fight with the arguments of `duel`, blow by blow, with its dice. The same `seed` tells the same fight."""
    return solve.tell(Duel(attacker, defender, ruleset, exchanges), seed)


@registry.one_question()
def compare(
    attacker: Fighter, defender: Fighter, rulesets: Rules | Iterable[Rules] | None = None, exchanges: Exchanges = 1
) -> "pd.DataFrame":
    """`duel` under several `rulesets`, by default all of the game's, a row each."""
    duels = (Duel(attacker, defender, rules, exchanges) for rules in fights.listed_for([attacker, defender], rulesets))
    return solve.table(duels, columns=(*FIGURES, "expected_exchanges", *Effort._fields))


def rulesets(game: str | None = None) -> "pd.DataFrame":
    """Every ruleset, or those of one game: its name, game, source, evidence, and its options with their defaults."""
    import pandas as pd

    return pd.DataFrame(
        {
            "name": rules.name,
            "game": rules.game.name,
            "source": rules.source,
            "evidence": rules.evidence,
            "options": dict(rules.options),
            "author": rules.author,
            "summary": rules.summary,
        }
        for rules in registry.rulesets_of(game)
    )
