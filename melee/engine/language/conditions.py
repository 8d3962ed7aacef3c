"""How a fighter is doing: its game's condition, and any states that a ruleset adds."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Protocol

from melee.engine.errors import MeleeError, unknown
from melee.engine.language.steps import Change, Step


class Condition(Hashable, Protocol):
    """`str()` words it for a player."""

    @property
    def down(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class WithStates:
    """A game's condition with a ruleset's own states, such as stunned. It has the attributes of both."""

    base: Any
    states: tuple[tuple[str, Hashable], ...]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        states = dict(self.states)
        return states[name] if name in states else getattr(self.base, name)

    def __str__(self) -> str:
        parts = [str(self.base)]
        for name, value in self.states:
            if value and not self.base.down:
                parts.append(name.replace("_", " ") if value is True else f"{name.replace('_', ' ')} {value}")
        return ", ".join(parts)


def base_of(condition: Any) -> Any:
    """The game's own condition."""
    return condition.base if type(condition) is WithStates else condition


def with_values(condition: Any, *values: tuple[str, Hashable]) -> Any:
    """A standing fighter's condition, with other values for some of its states or of its game's own fields."""
    if condition.down:
        return condition
    base, states = base_of(condition), dict(getattr(condition, "states", ()))
    fields = getattr(base, "_fields", ())
    for name, value in values:
        if name in states:
            states[name] = value
        elif name in fields:
            base = base._replace(**{name: value})
        else:
            example = f'To add it, give the ruleset states={{"{name}": False}}.'
            raise MeleeError(f"{unknown('state', name, [*states, *fields])} {example}")
    return WithStates(base, tuple(states.items())) if states else base


def changed(step: Change, condition: Any) -> Any:
    """The dice step that gives a fighter's condition after a change. A game's own changes never see the states."""
    if type(condition) is not WithStates or step.rule is with_values:
        return step.rule(condition, *step.args)
    after = step.rule(condition.base, *step.args)
    if isinstance(after, Step):
        return after.then(lambda base: WithStates(base, condition.states))
    return WithStates(after, condition.states)
