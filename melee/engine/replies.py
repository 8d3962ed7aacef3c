"""Finding `no_reply` in a rule whose author has not marked it."""

import dataclasses
from typing import Any

from melee.engine.errors import MeleeError
from melee.engine.steps import (
    ATTACKER,
    DEFENDER,
    Change,
    Choice,
    Effect,
    FirstBlow,
    IfStanding,
    Race,
    Step,
    Then,
    first_blow,
    in_order,
    say,
)

DEFENDER_ROLLS = say(None, "")
"""Put before the defender's roll to hit."""
_WAITING, _ROLLED, _REPLIED = range(3)


def with_no_reply(exchange: Any) -> Step[Any]:
    """The same exchange. The defender has no reply if it goes down without having rolled, or if being down keeps it
    from landing its first hits."""
    return _watched(exchange, _WAITING).then(lambda found: first_blow() if found[1] == _WAITING else None)


def _watched(step: Any, turn: int) -> Step[tuple[Any, int]]:
    """Gives the step's value, and how far the defender has got with its first turn."""
    match step:
        case Then(first, follow):
            return _watched(first, turn).then(lambda found: _watched(follow(found[0]), found[1]))
        case IfStanding(side, inner):
            skipped = (None, _WAITING if side == DEFENDER and turn == _ROLLED else turn)
            return IfStanding(side, _watched(inner, turn)).then(lambda found: found or skipped)
        case Choice(side, options):
            return Choice(side, {name: _watched(option, turn) for name, option in options.items()})
        case Race() if turn == _REPLIED:
            return dataclasses.replace(step, opening=False).before((None, _REPLIED))
        case Race():
            return first_blow().before(step).before((None, _REPLIED))
        case Effect(side) | Change(side):
            return step.then(lambda value: (value, _REPLIED if side == ATTACKER else turn))
        case FirstBlow():
            return in_order((None, turn))
        case Step():
            return step.then(lambda value: (value, max(turn, _ROLLED) if step is DEFENDER_ROLLS else turn))
    if callable(step) or (isinstance(step, tuple | list) and any(isinstance(each, Step) for each in step)):
        raise MeleeError("A rule gives a function or several steps where one step is needed. Use in_order(a, b).")
    return in_order((step, turn))
