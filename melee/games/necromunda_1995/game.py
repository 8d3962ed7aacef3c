"""The game of 1995: how a fight is set up, and what is left out."""

from melee.engine import ATTACKER, Fight
from melee.games.necromunda_1995.damage import Condition, conditions
from melee.games.necromunda_1995.fighter import SKILLS, TRAITS, Fighter
from melee.games.ruleset import Game, Ruleset, left_out


def _fight(rules: Ruleset, attacker: Fighter, defender: Fighter) -> Fight:
    """Whose turn it is makes no difference, so every exchange after the charge is the same one."""
    start = Condition(attacker.W), Condition(defender.W)
    return rules.set_up((attacker, defender), start, (conditions(attacker), conditions(defender)), order=(ATTACKER,))


def _not_modelled(rules: Ruleset, fighter: Fighter) -> list[str]:
    traits = [trait for weapon in fighter.weapons for trait in weapon.traits]
    return [*left_out(traits, TRAITS), *left_out(fighter.skills, SKILLS)]


GAME = Game(
    name="necromunda-1995",
    title="Necromunda (1995)",
    order=1,
    fighter=Fighter,
    fight=_fight,
    not_modelled=_not_modelled,
    attacks=range(1, 7),
    skills=range(2, 7),
    rulings=(
        "We have not read the 1995 chapter. The roll comes from parts of the Underhive reprint, the wound chart from "
        "a fan reference sheet, weapons and skills from BSData's fan file, and parries from a transcription of "
        "Warhammer 40,000, 2nd edition. The fan Community Edition is not used.",
        "These points are from memory and unchecked: the knife, the save modifier by Strength, the hit that "
        "Initiative wins on a tie, hits alternating between weapons, WS stopping at 0, going down once WS and BS are "
        "both 0, and a downed fighter being taken out of action.",
        "Nobody breaks off or tests its nerve, and there is no height or obstacle. Pistols never run out.",
        "Every weapon listed is in hand. List only one for a fighter with a two-handed weapon, or with a gun bigger "
        "than a pistol.",
    ),
)
