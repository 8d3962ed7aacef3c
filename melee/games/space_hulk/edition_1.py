"""`space-hulk-1e`: each model has its dice, and the higher score kills."""

from melee.games.options import Values
from melee.games.ruleset import Ruleset
from melee.games.space_hulk.assault import Assault
from melee.games.space_hulk.building import Build, Dice, add_up
from melee.games.space_hulk.fighter import Fighter
from melee.games.space_hulk.game import ARTICLE, GAME, PLAYS, options_using


def _build(fighter: Fighter, _: Values) -> Build:
    return add_up(fighter, lambda weapon: Dice(weapon.dice, weapon.bonus_1e))


def _special_rules(fighter: Fighter, options: Values) -> list[str]:
    return ["Parry"] if {"Parry", "Block"} & set(fighter.traits) and options.parries else []


RULESET = Ruleset(
    name="space-hulk-1e",
    game=GAME,
    exchange=Assault(_build, _special_rules),
    title="First edition",
    summary="Both roll their dice, and add their bonus to the highest. The higher score kills.",
    author="Games Workshop",
    source=f'the first edition dice in {ARTICLE} by M, and "Close Assault" (White Dwarf 117)',
    evidence="second-hand",
    colour="#4477AA",
    order=0,
    declared=options_using("parries", *PLAYS),
    rulings=(
        "Parry, Block, Mighty Blow and psi play no part. A Broodlord fights as a Genestealer.",
        "The option parries is from memory. It gives a model with Parry or Block the third edition's Parry.",
    ),
)
