"""Turning a designer's function into a ruleset, a weapon trait or a skill."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from melee.engine import MeleeError, Step
from melee.engine.replies import with_no_reply
from melee.games import registry
from melee.games.cells import Cell, YesNo, key, tidy
from melee.games.necromunda import house_steps, house_traits, names
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.game import CHARGE_DICE, GAME, SITUATION
from melee.games.options import Option, play_options
from melee.games.ruleset import Bout, Ruleset

Rule = TypeVar("Rule", bound=Callable[..., Any])
_COLOURS = ("#EE7733", "#000000", "#882255", "#999933", "#AA4499")
_USUAL = (CHARGE_DICE, *play_options(), *SITUATION)


@dataclass(frozen=True)
class _Listed(Cell):
    values: tuple[Any, ...]

    def read(self, value: object) -> Any:
        for each in self.values:
            if key(each) == key(value):
                return each
        raise self.refuse(value)

    @property
    def hint(self) -> str:
        return " or ".join(map(str, self.values))

    @property
    def choices(self) -> tuple[Any, ...]:
        return self.values


def _option(name: str, values: Any) -> Option:
    if (
        not re.fullmatch(r"[a-z][a-z0-9_]*", str(name))
        or name in [each.name for each in _USUAL]
        or hasattr(Mapping, name)
    ):
        raise MeleeError(f'An option can\'t be called "{name}". Use a new name in lower case, such as "bonus_dice".')
    if not (
        isinstance(values, list | tuple | range) and values and all(isinstance(v, int | float | str) for v in values)
    ):
        raise MeleeError(f'Give the option "{name}" a list of numbers or words, its default first, such as [1, 0, 2].')
    cell = YesNo() if all(isinstance(each, bool) for each in values) else _Listed(tuple(values))
    return Option(name, values[0], cell, "an option of the house rule")


def _name(name: object, decorator: str, taken: Iterable[str]) -> str:
    if not (isinstance(name, str) and tidy(name)) or set(name) & set(",()"):
        raise MeleeError(f'Give it a name without commas or brackets, like @steps.{decorator}("my name").')
    if key(name) in map(key, taken):
        raise MeleeError(f'"{name}" is built in. Give yours another name, such as "my {name}".')
    return tidy(name)


def house_rule(
    name: str,
    *,
    learn: Iterable[str] = (),
    options: Mapping[str, Any] | None = None,
    title: str = "",
    author: str = "this page's author",
    reactions: bool = False,
) -> Callable[[Callable[[Bout[Fighter]], Any]], Ruleset]:
    """Make a Necromunda ruleset of a function that takes a `bout` and returns the steps of one exchange.

    `learn` lists its steps to learn, and `options` gives each option's values, the default first. The function's
    docstring is its summary. Set `reactions` if it uses `strike_and_react`.
    """
    name = _name(name, "house_rule", registry.shipped())
    if not (isinstance(options, Mapping | None) and isinstance(learn, Iterable)):
        raise MeleeError(f'{name}: write them like learn=["roll together"] and options={{"bonus": [1, 0, 2]}}.')
    declared = (*_USUAL, *(_option(*pair) for pair in (options or {}).items()))

    def register(rule: Callable[[Bout[Fighter]], Any]) -> Ruleset:
        def exchange(bout: Bout[Fighter]) -> Step[Any]:
            house_steps.forget_scores()
            steps = rule(bout)
            if not isinstance(steps, Step):
                raise MeleeError(f'{name} gave {steps!r} where a step is needed. End it with "return" and a step.')
            return with_no_reply(steps.then(house_steps.finished))

        registry.refresh()
        place = [*registry.house_rulesets, key(name)].index(key(name))
        rules = Ruleset(
            name=name,
            game=GAME,
            exchange=exchange,
            title=title or name[0].upper() + name[1:],
            summary=tidy(inspect.getdoc(rule)) or "A house rule.",
            author=author,
            source="a house rule",
            evidence="its own code",
            colour=_COLOURS[place % len(_COLOURS)],
            order=6 + place,
            declared=declared,
            steps=((learn,) if isinstance(learn, str) else tuple(map(str, learn))) or (name,),
            leaves_out=_reaction_rules if not reactions else lambda fighter: (),
            house=True,
        )
        registry.add_house_rule(registry.house_rulesets, key(name), rules, rule.__module__)
        return rules

    return register


def _reaction_rules(fighter: Fighter) -> list[str]:
    return [name for name in house_steps.REACTION_RULES if name in fighter.skills or fighter.wields(name)]


def _adding(table: dict[str, house_traits.Written], name: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        registry.add_house_rule(table, key(name), house_traits.Written(name, rule), rule.__module__)
        return rule

    return register


def trait(name: str) -> Callable[[Rule], Rule]:
    """Make a weapon trait of a function that takes a `blow` and the `situation`, and returns the blow."""
    return _adding(house_traits.traits, _name(name, "trait", names.TRAITS))


def skill(name: str) -> Callable[[Rule], Rule]:
    """Make a skill of a function that takes the `fighter` and the `situation`, and returns the fighter."""
    return _adding(house_traits.skills, _name(name, "skill", names.SKILLS))
