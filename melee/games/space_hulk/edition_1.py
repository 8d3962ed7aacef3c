"""`space-hulk-1e`: each model has its dice, and the higher score kills."""

from melee import steps
from melee.games.space_hulk import ARTICLE, PLAYS, Build, Dice, Fighter, add_up, assault, cards, options_using
from melee.steps import Bout, Step


def build(bout: Bout[Fighter], fighter: Fighter) -> Build:
    return add_up(fighter, lambda weapon: Dice(weapon.dice, weapon.bonus_1e))


def special_rules(bout: Bout[Fighter], fighter: Fighter) -> list[str]:
    return ["Parry"] if {"Parry", "Block"} & set(fighter.traits) and bout.options.parries else []


@steps.ruleset(
    "space-hulk-1e",
    game="space-hulk",
    title="First edition",
    author="Games Workshop",
    source=f'the first edition dice in {ARTICLE} by M, and "Close Assault" (White Dwarf 117)',
    evidence="second-hand",
    colour="#4477AA",
    learn=(),
    card=cards.edition_1,
    card_traits=cards.edition_1_traits,
    options=options_using("parries", *PLAYS),
    parts={"build": build, "special_rules": special_rules},
    leaves_out=lambda options: ["Mighty Blow"] if options.parries else ["Parry", "Block", "Mighty Blow"],
    rulings=(
        "Parry, Block, Mighty Blow and psi play no part. A Broodlord fights as a Genestealer.",
        "The option parries is from memory. It gives a model with Parry or Block the third edition's Parry.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Both roll their dice, and add their bonus to the highest. The higher score kills."""
    return assault(bout)
