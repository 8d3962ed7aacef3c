"""`kill-team`: the Fight action. Both roll, then take turns to strike or block with each success."""

from operator import attrgetter
from typing import Any

from melee.engine import ATTACKER, DEFENDER, Hand, Side, Step, Turns, look, step, together
from melee.games.kill_team.fighter import Fighter, conditions
from melee.games.kill_team.game import GAME
from melee.games.kill_team.moves import HITS, marks, moves
from melee.games.kill_team.rolling import Traits, roll
from melee.games.options import charge_bonus, play_options
from melee.games.ruleset import Bout, Ruleset

_INJURED = attrgetter("injured")


def exchange(bout: Bout[Fighter]) -> Step[Any]:
    a, b = bout[ATTACKER].weapon, bout[DEFENDER].weapon
    extra = bout.options.charge_bonus if bout.charge else 0

    def fight(injured: tuple[bool, bool]) -> Turns:
        return Turns(
            hands=(
                _hand(ATTACKER, a.A + extra, a.WS, injured[ATTACKER], a.traits, len(marks(a))),
                _hand(DEFENDER, b.A, b.WS, injured[DEFENDER], b.traits, len(marks(b))),
            ),
            hits=(HITS, HITS),
            moves=(moves(ATTACKER, a, b), moves(DEFENDER, b, a)),
            first=bout.active,
            marks=(marks(a), marks(b)),
            any_condition=(conditions, conditions),
        )

    return together(look(ATTACKER, _INJURED), look(DEFENDER, _INJURED)).then(fight)


@step
def _hand(side: Side, dice: int, hit: int, injured: bool, traits: Traits, aside: int) -> Step[Hand]:
    return roll(side, dice, hit, injured, traits).then(lambda kept: Hand(tuple(kept), (0,) * aside))


RULESET = Ruleset(
    name="kill-team",
    game=GAME,
    exchange=exchange,
    title="Kill Team",
    summary="Both roll at once, then take turns to strike or block with each success. A strike lands at once.",
    author="Games Workshop",
    source="the Fight action of Kill Team (2024)",
    evidence="transcription",
    colour="#999933",
    declared=(charge_bonus(0, "extra dice for the attacker in the first exchange"), *play_options()),
    rulings=(
        "Accurate, re-rolls, Rending, Punishing and Severe are always used in full, and no success is rolled again.",
        "A block needs a success to cancel, though the book allows blocking nothing.",
        "Best play assumes an enemy that also plays its best. Of equally good moves it strikes before it blocks.",
    ),
)
