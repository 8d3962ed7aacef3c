"""`space-hulk-3e`: the same roll, with Block, Parry, Guard, Mighty Blow and psi."""

from melee import steps
from melee.games.space_hulk import PLAYS, Build, Dice, Fighter, add_up, assault, cards, options_using
from melee.steps import Bout, Step


def build(bout: Bout[Fighter], fighter: Fighter) -> Build:
    return add_up(fighter, lambda weapon: Dice(weapon.dice, weapon.bonus_3e))


def special_rules(bout: Bout[Fighter], fighter: Fighter) -> list[str]:
    found: list[str] = [trait for trait in ("Parry", "Block", "Mighty Blow") if trait in fighter.traits]
    if fighter.psi:
        found.append("psi")
    if bout.options.guard:
        found.append("Guard")
    return found


@steps.ruleset(
    "space-hulk-3e",
    game="space-hulk",
    title="Third edition",
    author="Games Workshop",
    source='a fan reference sheet, and the "Math Hulk" blog series (2009)',
    evidence="second-hand",
    colour="#EE6677",
    learn=("block a die", "parry the highest die", "Mighty Blow", "spend psi"),
    card=cards.edition_3,
    card_traits=cards.EDITION_3_TRAITS,
    options=options_using("guard", "guard_dice", *PLAYS),
    parts={"build": build, "special_rules": special_rules},
    rulings=(
        "Block takes one die from the enemy, but leaves it at least one.",
        "The attacker chooses whether to parry, then the defender, and then the defender whether to use Guard.",
        "Each choice sees all the dice, looks at this exchange only, and knows how the choices still to come will be "
        "played. Dice are rolled again only if that is strictly better.",
        "Guard works in every exchange and from any side. The game allows it only to Marines; we don't check.",
        "The psi that a model has left adds to its score. A Librarian buys +1 a point after the roll, so one that "
        "kills has spent only what it needed to beat the enemy's whole score, and keeps the rest for the next enemy. "
        "If nobody is killed, it has spent it all. It never rolls again just to save psi.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """The higher score kills, but shields take a die away, and swords and Guard have dice rolled again."""
    return assault(bout)
