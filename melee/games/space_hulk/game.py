"""What the three rulesets share: their options, the fight, and what is left out."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from melee import steps
from melee.engine import ATTACKER, MeleeError, change
from melee.games.space_hulk import cards
from melee.games.space_hulk.assault import AIMS, Condition, dead
from melee.games.space_hulk.fighter import TRAITS, Fighter, Weapon
from melee.model.options import Option, Policy, charge_bonus, option, play_options

ARTICLE = '"Designer Diary 5: Melee Combat in Space Hulk: XT"'


@dataclass(frozen=True)
class _Aim(Policy):
    """A way to play by its name. A user's function sees hits and conditions, and a choice here turns on the dice."""

    def read(self, value: object) -> Any:
        if callable(value):
            raise MeleeError(f"a function can't choose Space Hulk's re-rolls. Type {self.hint}.")
        return super().read(value)


_PLAY = "the aim of a re-roll, in this exchange: kills less deaths (best), fewest deaths (safe) or most kills (bold)"
_CHARGE = charge_bonus(0, "added to the attacker's score in the first exchange", adds_dice=False)
_FACING = option(["front", "side"], "side: the first attack is from the side or rear", search=())
_OWN = {
    "parries": option([False, True], "a weapon with Parry or Block gives a Parry", learn="parry the highest die"),
    "guard": option(
        [False, True], "the defender is on Guard, and may roll again", search=(), learn="roll again on Guard"
    ),
    "guard_dice": option(["one", "all"], "what Guard rolls again: the lowest die, or all", search=()),
    "ladder": option([True, False], "trade bonus for dice on the conversion ladder"),
    **{
        name: dataclasses.replace(each, cell=_Aim(tuple(AIMS), optional=each.default is None))
        for name, each in play_options(tuple(AIMS), _PLAY).items()
    },
}
PLAYS = ("play", "attacker_play", "defender_play")


def options_using(*used: str) -> dict[str, Option]:
    """Every ruleset accepts every option, so that one setting can go to all three. It ignores those of the others."""
    ignored = "ignored: it belongs to another Space Hulk ruleset"
    own = {name: each for name, each in _OWN.items() if name in used}
    idle = {name: dataclasses.replace(each, meaning=ignored, search=(), step="") for name, each in _OWN.items()}
    return {"facing": _FACING} | own | {name: each for name, each in idle.items() if name not in own}


def _trials() -> list[tuple[str, Fighter, Fighter]]:
    """Each trait on a sergeant with a pair of blades, who rolls 2d6+1 in every ruleset."""
    blades = Weapon(name="Blades", count=2, dice=1, bonus_1e=2, bonus_3e=2, bonus_xt=4)
    plain = Fighter(name="Plain specialist", role="specialist", dice=1, rank=1, style="trained", weapons=(blades,))
    return [(trait, plain.replace(traits=trait), plain) for trait in TRAITS]


steps.game(
    "space-hulk",
    title="Space Hulk",
    charge_bonus=_CHARGE,
    options={"facing": _FACING},
    attacks="dice",
    skill="rank",
    charted={"A": range(1, 5), "WS": range(4)},
    lanes=(),
    lost=lambda now, start, fighter: int(now.down),
    start=lambda fighter: Condition(),
    hurt=lambda now, start: now.down,
    damage=lambda bout, side, points: change(side, dead),
    built_in=TRAITS,
    actives=lambda first: (ATTACKER,),
    baseline="space-hulk-1e",
    trials=_trials,
    card=cards.the_kill,
    rulings=(
        "The rules come from articles and fans' summaries, not from a rulebook.",
        "2d6+1 means the highest of two dice, plus 1. The higher score kills, and a tie does nothing.",
        "An exchange is one roll by both. The attacker makes every assault, until one of them is dead.",
        "A defender attacked from the side or rear can't kill in the first exchange, and its Parry, Block and Mighty "
        "Blow do nothing. With a Front weapon it has only its own dice, and its rank as the bonus. Then it turns.",
        "A charge bonus is our addition, and 0 unless you set it. It adds to the first score, after any trades.",
    ),
)(Fighter)
