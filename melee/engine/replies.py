"""Finding `no_reply` in a rule whose author has not marked it."""

import dataclasses
from typing import Any

from melee.engine.steps import (
    ATTACKER,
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
)


def with_no_reply(exchange: Any) -> Step[Any]:
    """The same exchange. A defender that goes down and reaches no step that changes the attacker had no reply."""
    return _watched(exchange, False).then(lambda found: None if found[1] else first_blow())


def _watched(step: Any, replied: bool) -> Step[tuple[Any, bool]]:
    """Gives the step's value, and whether the defender has had its turn."""
    match step:
        case Then(first, follow):
            return _watched(first, replied).then(lambda found: _watched(follow(found[0]), found[1]))
        case IfStanding(side, inner):
            return IfStanding(side, _watched(inner, replied)).then(lambda found: found or (None, replied))
        case Choice(side, options):
            return Choice(side, {name: _watched(option, replied) for name, option in options.items()})
        case Race() if replied:
            return dataclasses.replace(step, opening=False).before((None, True))
        case Race():
            return first_blow().before(step).before((None, True))
        case Effect(side) | Change(side):
            return step.then(lambda value: (value, replied or side == ATTACKER))
        case Step() if not isinstance(step, FirstBlow):
            return step.then(lambda value: (value, replied))
    return in_order((None if isinstance(step, FirstBlow) else step, replied))
