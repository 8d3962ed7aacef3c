"""A rule found by melee.invent. Nobody has playtested it.

Name this file under house_rules in reports/plan.toml, and the rule joins your notebooks, commands and reports.
Each function replaces one part of the usual rule, and its docstring is its step on the rule card.
"""

from melee import steps
from melee.games.necromunda.invention import IN_PARTS


def batches_of_a_few(bout, dice):
    """The fighters take turns to roll their dice, {batch_dice} at a time."""
    return bout.options.batch_dice


rule = steps.derive(
    IN_PARTS,
    "batches of 2",
    summary="The fighters take turns to roll their dice, 2 at a time.",
    learn=["take turns in batches"],
    turn=batches_of_a_few,
    options={
        "batch_dice": steps.option(range(1, 11), "the dice in a turn", default=2),
    },
    card_traits=IN_PARTS.card_traits
    | {
        "Counter-attack": "The fighter that goes second gains a die for each enemy die that did not hit. Once it "
        "has begun to roll, they join the end of its pool.",
        "Step Aside": "Once an exchange, not once a turn.",
    },
)
