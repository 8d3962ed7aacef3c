"""Who takes the first turn of a round."""

from melee.engine import SIDES, Side, Step, say, step, together, total
from melee.games.mechwarrior.arms import Arms

REACH_BONUS = 2
_OPEN = ("ranged", "longer melee", "melee", "unarmed")
_CONFINED = ("shorter ranged", "shorter melee", "ranged", "melee", "unarmed")


def reach_bonus(mine: Arms | None, theirs: Arms | None, confined: bool) -> int:
    """The weapon that is higher on the list adds 2. On the same line, neither does."""
    return REACH_BONUS if _line(mine, theirs, confined) < _line(theirs, mine, confined) else 0


def _line(mine: Arms | None, theirs: Arms | None, confined: bool) -> int:
    lines = _CONFINED if confined else _OPEN
    if mine is None:
        return lines.index("unarmed")
    kind = "ranged" if mine.fired else "melee"
    if theirs is not None and mine.length != theirs.length:
        compared = f"{'longer' if mine.length > theirs.length else 'shorter'} {kind}"
        if compared in lines:
            return lines.index(compared)
    return lines.index(kind)


@step
def initiative(attacker_adds: int, defender_adds: int) -> Step[Side]:
    """Each rolls 2d10, and ties are rolled again. Gives the side that goes first."""
    rolls = together(
        total(f"Attacker's initiative (adds {attacker_adds})", 2, 10),
        total(f"Defender's initiative (adds {defender_adds})", 2, 10),
    )
    leads = rolls.then(lambda rolled: rolled[0] + attacker_adds - rolled[1] - defender_adds)
    return leads.until(bool).then(lambda lead: say(SIDES[lead < 0], "goes first", SIDES[lead < 0]))
