"""Who strikes first. A ruleset's part `order` is a function like these, and may also give a step that gives a side."""

from collections.abc import Callable
from typing import Any

from melee.engine import ATTACKER, DEFENDER, MeleeError, Side, Step, say
from melee.engine.language.slips import word
from melee.games.necromunda.fighter import Fighter
from melee.games.ruleset import Bout


def active_first(bout: Bout[Fighter]) -> Side:
    return bout.active


def by_initiative(bout: Bout[Fighter]) -> Step[Side] | None:
    """The better Initiative, or None in a tie. A charge improves it by the option `charge_initiative`, or else by 1."""
    lead = bout[DEFENDER].initiative - bout[ATTACKER].initiative
    if bout.charge:
        lead += bout.options.get("charge_initiative", 1)
    if not lead:
        return None
    first = ATTACKER if lead > 0 else DEFENDER
    return say(first, "has the better Initiative, and strikes first", first)


@word
def in_turn(
    bout: Bout[Fighter], fight: Callable[[Side], Step[Any]], tied: Callable[[], Step[Any]] | None = None
) -> Step[Any]:
    """`fight(first)`, with the side that the part `order` gives. If it gives None: `tied()`, or the active side."""

    def go_on(first: object) -> Step[Any]:
        if first is None:
            return tied() if tied else fight(bout.active)
        if not isinstance(first, Side):
            raise MeleeError(f"The part order gave {first!r}. Return bout.active, bout.passive or None for a tie.")
        return fight(first)

    first = bout.parts.order(bout)
    return first.then(go_on) if isinstance(first, Step) else go_on(first)
