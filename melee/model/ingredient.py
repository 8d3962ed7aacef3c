"""An ingredient of an invented rule: one replaced part of a ruleset, with its words."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from melee.engine import MeleeError
from melee.model.cells import tidy
from melee.model.options import Option, as_options


@dataclass(frozen=True, eq=False, repr=False)
class Ingredient:
    """`ingredient` says what each field means."""

    name: str
    part: str
    function: Callable[..., Any]
    title: str
    learn: tuple[str, ...]
    options: Mapping[str, Option]
    keeps: Mapping[str, str]

    def __repr__(self) -> str:
        return f"<ingredient {self.name}>"


def ingredient(
    part: str,
    *,
    title: str = "",
    learn: str | Iterable[str] | None = None,
    options: Mapping[str, Any] | None = None,
    keeps: Mapping[str, str] | None = None,
) -> Callable[[Callable[..., Any]], Ingredient]:
    """Make an ingredient of a function that can stand in for one `part` of the rule.

    Its name is the function's, and its docstring is its sentence on the rule card. `learn` lists its steps to learn:
    by default one. The search tries each value of its `options`, and `{an_option}` in the docstring or the `title`
    stands for the value. `keeps` says what becomes of each trait that it touches. `part` may also be an option, such
    as `charge_bonus`, or a part that is a plain value: then the function takes nothing, and gives its value.
    """
    if not isinstance(part, str):
        raise MeleeError('Say which part of the rule it replaces, like @steps.ingredient("charged").')
    if not all(isinstance(each, Mapping | None) for each in (options, keeps)):
        raise MeleeError('Write them like options={"bonus": [1, 2]} and keeps={"Disarm": "It works as usual."}.')

    def make(function: Callable[..., Any]) -> Ingredient:
        if not (inspect.isfunction(function) and inspect.getdoc(function)):
            raise MeleeError(
                'An ingredient is a function, written with "def", whose docstring says the rule in a player\'s words.'
            )
        name = function.__name__.replace("_", " ")
        steps = [name] if learn is None else [learn] if isinstance(learn, str) else learn
        own = as_options(options or {})
        return Ingredient(name, part, function, title or name, tuple(map(str, steps)), own, dict(keeps or {}))

    return make


def filled(text: str, options: Mapping[str, Any]) -> str:
    """With the value of each `{option}` in its place."""
    return re.sub(r"{(\w+)}", lambda found: str(options.get(found[1], found[0])), text)


def sentence(function: Callable[..., Any], options: Mapping[str, Any]) -> str:
    """What a part does, in a player's words."""
    return filled(tidy(inspect.getdoc(function) or ""), options)
