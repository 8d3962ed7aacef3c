"""`space-hulk-xt`: dice built from the base, seniority, weapons and the conversion ladder."""

from melee.games.options import Values
from melee.games.ruleset import Ruleset
from melee.games.space_hulk.assault import Assault
from melee.games.space_hulk.building import Build, Dice, add_up
from melee.games.space_hulk.fighter import Fighter
from melee.games.space_hulk.game import ARTICLE, GAME, options_using
from melee.games.space_hulk.ladder import climb


def _build(fighter: Fighter, options: Values) -> Build:
    added = add_up(fighter, lambda weapon: Dice(0, weapon.bonus_xt))
    return added + climb(fighter, added[-1].dice) if options.ladder else added


def _steps(options: Values) -> list[str]:
    return ["add up seniority and weapons"] + ["trade bonus for dice on the ladder"] * options.ladder


RULESET = Ruleset(
    name="space-hulk-xt",
    game=GAME,
    exchange=Assault(_build),
    title="Space Hulk: XT",
    summary="Every model starts at 1d6−2 and adds its seniority and weapons. With two weapons, +2 can become a die.",
    author="M",
    source=ARTICLE,
    evidence="full text",
    colour="#228833",
    order=2,
    declared=options_using("ladder"),
    steps=_steps,
    rulings=(
        "A trade takes 2 off the bonus and adds a die. It needs two weapons, and a shield does not count as one.",
        "A ferocious model makes every trade that it can, which leaves it +0 or +1.",
        "A trained model trades too, but keeps a bonus and stops at one die a weapon.",
        "The ladder goes on in the same way above its top rung: with two claws, 1d6+5 is 2d6+3 if trained and 3d6+1 "
        "if ferocious.",
        "Parry, Block, Mighty Blow and psi play no part. A Broodlord fights as a Genestealer.",
    ),
)
