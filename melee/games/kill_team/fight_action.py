"""`kill-team`: the Fight action. Both roll, then take turns to strike or block with each success."""

from operator import attrgetter

from melee import steps
from melee.games.kill_team import HITS, Fighter, cards, marks, moves, roll
from melee.steps import ATTACKER, DEFENDER, Bout, Hand, Side, Step, Turns

INJURED = attrgetter("injured")


@steps.ruleset(
    "kill-team",
    game="kill-team",
    title="Kill Team",
    author="Games Workshop",
    source="the Fight action of Kill Team (2024)",
    evidence="transcription",
    colour="#999933",
    learn=(),
    card=cards.fight_action,
    card_traits=cards.TRAITS,
    options=steps.play_options(),
    rulings=(
        "Accurate, re-rolls, Rending, Punishing and Severe are always used in full, and no success is rolled again.",
        "A block needs a success to cancel, though the book allows blocking nothing.",
        "Best play assumes an enemy that also plays its best. Of equally good moves it strikes before it blocks.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Both roll at once, then take turns to strike or block with each success. A strike lands at once."""
    a, b = bout[ATTACKER].weapon, bout[DEFENDER].weapon
    extra = bout.options.charge_bonus if bout.charge else 0
    again = bout.options.attacker_again and not bout.charge

    def fight(injured: tuple[bool, bool]) -> Turns:
        return Turns(
            hands=(
                hand(ATTACKER, a.A + extra, a.WS, injured[ATTACKER], a.traits, len(marks(a)), bout.friends(ATTACKER)),
                hand(DEFENDER, b.A, b.WS, injured[DEFENDER], b.traits, len(marks(b)), bout.friends(DEFENDER)),
            ),
            hits=(HITS, HITS),
            moves=(moves(ATTACKER, a, b), moves(DEFENDER, b, a)),
            first=bout.asked_as(ATTACKER) if again else bout.active,
            marks=(marks(a), marks(b)),
        )

    return steps.together(steps.look(ATTACKER, INJURED), steps.look(DEFENDER, INJURED)).then(fight)


@steps.step
def hand(
    side: Side, dice: int, hit: int, injured: bool, traits: tuple[str, ...], aside: int, friends: int
) -> Step[Hand]:
    return roll(side, dice, hit, injured, traits, friends).then(lambda kept: Hand(tuple(kept), (0,) * aside))
