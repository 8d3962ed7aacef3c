"""`space-hulk-xt`: dice built from the base, seniority, weapons and the conversion ladder."""

from melee import steps
from melee.games.space_hulk import ARTICLE, Build, Dice, Fighter, add_up, assault, cards, climb, options_using
from melee.steps import Bout, Step, Values


def build(bout: Bout[Fighter], fighter: Fighter) -> Build:
    added = add_up(fighter, lambda weapon: Dice(0, weapon.bonus_xt))
    if not bout.options.ladder:
        return added
    return added + climb(fighter, added[-1].dice, bout.parts.ladder_price)


def to_learn(options: Values) -> list[str]:
    learnt = ["add up seniority and weapons"]
    return [*learnt, "trade bonus for dice on the ladder"] if options.ladder else learnt


def remarks(fighter: Fighter, options: Values) -> list[str]:
    if options.ladder and sum(weapon.count for weapon in fighter.weapons) >= 2:
        return [
            "The ladder forces a model with two weapons to trade bonus for dice, even when the trade is a bad one. So "
            "a higher rank or bonus can make it worse. Set ladder=False to see the odds without it."
        ]
    return []


@steps.ruleset(
    "space-hulk-xt",
    game="space-hulk",
    title="Space Hulk: XT",
    author="M",
    source=ARTICLE,
    evidence="full text",
    colour="#228833",
    learn=to_learn,
    card=cards.xt,
    card_traits=cards.XT_TRAITS,
    options=options_using("ladder"),
    parts={"build": build, "special_rules": lambda bout, fighter: [], "ladder_price": 2},
    leaves_out=["Parry", "Block", "Mighty Blow"],
    remarks=remarks,
    rulings=(
        "A trade takes 2 off the bonus and adds a die. It needs two weapons, and a shield does not count as one.",
        "A ferocious model makes every trade that it can, which leaves it +0 or +1.",
        "A trained model trades too, but keeps a bonus and stops at one die a weapon.",
        "The ladder goes on in the same way above its top rung: with two claws, 1d6+5 is 2d6+3 if trained and 3d6+1 "
        "if ferocious.",
        "Parry, Block, Mighty Blow and psi play no part. A Broodlord fights as a Genestealer.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Every model starts at 1d6−2 and adds its seniority and weapons. With two weapons, +2 can become a die."""
    return assault(bout)
