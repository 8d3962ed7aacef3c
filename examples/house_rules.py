"""Your own rules. reports/plan.toml names this file, so each rule here joins your notebooks and reports."""

from melee import steps


def biggest_set(faces):
    """2 for a double, 3 for a triple, and so on."""
    return max(map(faces.count, faces), default=0)


@steps.house_rule(
    "doubles",
    author="Damon Johnson (the idea) and melee-notebooks (the details)",
    learn=["roll together", "the biggest set strikes first"],
    options={"most": [4, 2, 3]},
    card=[
        "Both count their dice as usual, and roll them all at once to hit.",
        "Find your biggest set of matching dice, as first rolled, up to the option most.",
        "After parries, the bigger set lands its hits first. The other lands its own if it is still standing.",
        "With equal sets both land their hits.",
    ],
    leaves_out=[],  # there is no reaction, so Counter-attack and the like are meant to do nothing
)
def doubles(bout):
    """Both roll their attacks at once. The biggest set of matching dice strikes first, and equal sets both strike."""

    def score(faces):
        return min(biggest_set(faces), bout.options.most)

    def throw(side):
        return steps.roll(steps.pool(bout, side), score).then(steps.parry)

    return steps.highest_first(throw(steps.ATTACKER), throw(steps.DEFENDER))


@steps.trait("Serrated")
def serrated(blow, situation):
    """+1 Damage on a natural 6 to hit."""
    return blow.replace(D=blow.D + 1) if situation.six else blow


@steps.skill("Stand Firm")
def stand_firm(fighter, situation):
    """+1 Attack when charged."""
    return fighter.replace(A=fighter.A + 1) if situation.charged else fighter
