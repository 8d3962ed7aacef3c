"""What the three rulesets share: their options, the fight, and what is left out."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from melee.engine import ATTACKER, Fight, MeleeError
from melee.games.cells import OneOf, YesNo
from melee.games.options import Option, Policy, charge_bonus, play_options
from melee.games.ruleset import Game, Ruleset, left_out
from melee.games.space_hulk.assault import Condition
from melee.games.space_hulk.fighter import TRAITS, Fighter, Weapon
from melee.games.space_hulk.rolls import AIMS

ARTICLE = '"Designer Diary 5: Melee Combat in Space Hulk: XT"'


@dataclass(frozen=True)
class _Aim(Policy):
    """A way to play by its name. A user's function sees hits and conditions, and a choice here turns on the dice."""

    def read(self, value: object) -> Any:
        if callable(value):
            raise MeleeError(f"a function can't choose Space Hulk's re-rolls. Type {self.hint}.")
        return super().read(value)


_PLAY = "the aim of a re-roll, in this exchange: kills less deaths (best), fewest deaths (safe) or most kills (bold)"
_SHARED = (
    charge_bonus(0, "added to the attacker's score in the first exchange", adds_dice=False),
    Option("facing", "front", OneOf(("front", "side")), "side: the first attack is from the side or rear", search=()),
)
_OWN = (
    Option("parries", False, YesNo(), "a weapon with Parry or Block gives a Parry", step="parry the highest die"),
    Option(
        "guard", False, YesNo(), "the defender is on Guard, and may roll again", search=(), step="roll again on Guard"
    ),
    Option("guard_dice", "one", OneOf(("one", "all")), "what Guard rolls again: the lowest die, or all", search=()),
    Option("ladder", True, YesNo(), "trade bonus for dice on the conversion ladder"),
    *(
        dataclasses.replace(option, cell=_Aim(tuple(AIMS), optional=option.default is None))
        for option in play_options(tuple(AIMS), _PLAY)
    ),
)
PLAYS = ("play", "attacker_play", "defender_play")


def options_using(*used: str) -> tuple[Option, ...]:
    """Every ruleset accepts every option, so that one setting can go to all three. It ignores those of the others."""
    ignored = "ignored: it belongs to another Space Hulk ruleset"
    own = [option for option in _OWN if option.name in used]
    idle = [dataclasses.replace(option, meaning=ignored, search=(), step="") for option in _OWN if option not in own]
    return (*_SHARED, *own, *idle)


def _fight(rules: Ruleset, attacker: Fighter, defender: Fighter) -> Fight:
    start, conditions = (Condition.STANDING, Condition.STANDING), (tuple(Condition), tuple(Condition))
    return rules.set_up((attacker, defender), start, conditions, order=(ATTACKER,))


def _not_modelled(rules: Ruleset, fighter: Fighter) -> list[str]:
    return left_out(fighter.traits, {*TRAITS, *rules.also_models(rules.options)})


def _trials() -> list[tuple[str, Fighter, Fighter]]:
    """Each trait on a sergeant with a pair of blades, who rolls 2d6+1 in every ruleset."""
    blades = Weapon(name="Blades", count=2, dice=1, bonus_1e=2, bonus_3e=2, bonus_xt=4)
    plain = Fighter(name="Plain specialist", role="specialist", dice=1, rank=1, style="trained", weapons=(blades,))
    return [(trait, plain.replace(traits=trait), plain) for trait in TRAITS]


GAME = Game(
    name="space-hulk",
    title="Space Hulk",
    order=4,
    fighter=Fighter,
    fight=_fight,
    not_modelled=_not_modelled,
    attacks=range(1, 5),
    skills=range(4),
    baseline="space-hulk-1e",
    trials=_trials,
    rulings=(
        "The rules come from articles and fans' summaries, not from a rulebook.",
        "2d6+1 means the highest of two dice, plus 1. The higher score kills, and a tie does nothing.",
        "An exchange is one roll by both. The attacker makes every assault, until one of them is dead.",
        "A defender attacked from the side or rear can't kill in the first exchange, and its Parry, Block and Mighty "
        "Blow do nothing. With a Front weapon it has only its own dice, and its rank as the bonus. Then it turns.",
        "A charge bonus is our addition, and 0 unless you set it. It adds to the first score, after any trades.",
    ),
)
