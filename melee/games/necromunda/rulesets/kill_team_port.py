"""`kill-team-port`: Kill Team's fight on Necromunda's fighters. Each strike lands as it is made."""

from melee import steps
from melee.games import necromunda
from melee.games.necromunda import ARTICLE, Fighter, cards
from melee.steps import ATTACKER, Bout, Step


@steps.ruleset(
    "kill-team-port",
    game="necromunda",
    title="Kill Team port",
    author="the Necromunda community, after Games Workshop's Kill Team",
    source=f"the suggestion to port Kill Team, as reported in {ARTICLE}",
    evidence="our adaptation",
    colour="#88CCEE",
    learn=("roll together", "criticals", "strike or block"),
    card=cards.kill_team_port,
    card_traits=cards.STRIKE_OR_BLOCK_TRAITS,
    options=steps.play_options() | necromunda.DUEL_OPTIONS,
    parts={"order": necromunda.active_first, "critical_on": 6},
    leaves_out=(),
    models=("Step Aside",),
    rulings=(
        "A natural 6 is a critical: it blocks any hit, and rolls to wound as usual. Blocks cancel unspent hits only.",
        "Best play assumes an enemy that also plays its best. Of equally good moves it strikes before it blocks.",
        "Step Aside, Counter-attack, Disarm, Entangle's −2 and a Scrap Shield do nothing. There is no Versatile rule.",
        "A fighter charged from behind gets no duel: that exchange follows the 2023 rules.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Both roll at once, then take turns to strike or block with each hit. A strike lands at once."""
    if necromunda.from_behind(bout):
        return steps.strike_and_react(bout, ATTACKER)
    pools = necromunda.critical_pools(
        bout, lambda side, weapon: necromunda.critical_arm(bout, side, weapon, bout.parts.critical_on)
    )
    return necromunda.in_turn(bout, lambda first: necromunda.strike_or_block(pools, first, delayed=False))
