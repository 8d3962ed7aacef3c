"""`space-hulk-3e`: the same roll, with Block, Parry, Guard, Mighty Blow and psi."""

from melee.games.options import Values
from melee.games.ruleset import Ruleset
from melee.games.space_hulk.assault import Assault
from melee.games.space_hulk.building import Build, Dice, add_up
from melee.games.space_hulk.fighter import Fighter
from melee.games.space_hulk.game import GAME, PLAYS, options_using


def _build(fighter: Fighter, _: Values) -> Build:
    return add_up(fighter, lambda weapon: Dice(weapon.dice, weapon.bonus_3e))


def _special_rules(fighter: Fighter, options: Values) -> list[str]:
    traits = [trait for trait in ("Parry", "Block", "Mighty Blow") if trait in fighter.traits]
    return traits + ["psi"] * bool(fighter.psi) + ["Guard"] * options.guard


RULESET = Ruleset(
    name="space-hulk-3e",
    game=GAME,
    exchange=Assault(_build, _special_rules),
    title="Third edition",
    summary="The higher score kills, but shields take a die away, and swords and Guard have dice rolled again.",
    author="Games Workshop",
    source='a fan reference sheet, and the "Math Hulk" blog series (2009)',
    evidence="second-hand",
    colour="#EE6677",
    order=1,
    declared=options_using("guard", "guard_dice", *PLAYS),
    steps=("block a die", "parry the highest die", "Mighty Blow", "spend psi"),
    rulings=(
        "Block takes one die from the enemy, but leaves it at least one.",
        "The attacker chooses whether to parry, then the defender, and then the defender whether to use Guard.",
        "Each choice sees all the dice, looks at this exchange only, and knows how the choices still to come will be "
        "played. Dice are rolled again only if that is strictly better.",
        "Guard works in every exchange and from any side. The game allows it only to Marines; we don't check.",
        "All of a model's psi adds to its first score, and none is left for later. A Librarian buys +1 a point after "
        "the roll, so it ties only by spending them all.",
    ),
)
