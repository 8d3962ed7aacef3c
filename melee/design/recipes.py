"""The rules that can be made of a game's ingredients."""

import dataclasses
import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from typing import TYPE_CHECKING, Any, NamedTuple

from melee.ask import fights
from melee.engine import MeleeError, limits
from melee.engine.errors import about, unknown
from melee.engine.language.slips import can_change
from melee.model import registry
from melee.model.cells import YesNo, key
from melee.model.ingredient import Ingredient, filled, sentence
from melee.model.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd

MOST_STEPS = 3
"""The most steps to learn in a rule, besides those of its pinned ingredients."""
_COLOUR = "#882255"
_AN_INGREDIENT = '''@steps.ingredient("charge_bonus")
def big_charge():
    """A charge's bonus is 2."""
    return 2'''


class Used(NamedTuple):
    """An ingredient, with a value for each of its options."""

    ingredient: Ingredient
    values: Mapping[str, Any]

    @property
    def learn(self) -> list[str]:
        options = self.ingredient.options
        changed = [options[name].step for name, value in self.values.items() if value != options[name].default]
        return [*self.ingredient.learn, *filter(None, changed)]


@dataclass(frozen=True, eq=False)
class Recipe:
    """A rule, as the ingredients that go into it."""

    base: Ruleset
    used: tuple[Used, ...]

    @cached_property
    def learn(self) -> tuple[str, ...]:
        return tuple(step for each in self.used for step in each.learn)

    @cached_property
    def idea(self) -> frozenset[Ingredient]:
        """The ingredients that a player has to learn. Rules with the same idea differ only in their numbers."""
        return frozenset(each.ingredient for each in self.used if each.learn)

    @cached_property
    def rules(self) -> Ruleset:
        """It is not registered, so that thousands of them leave no trace."""
        base = self.base
        parts, options = dict(base.parts), {option.name: option for option in base.declared}
        traits = card_traits(base)
        for ingredient, values in self.used:
            if ingredient.part in parts:
                is_function = callable(parts[ingredient.part])
                parts[ingredient.part] = ingredient.function if is_function else ingredient.function()
            else:
                option = options[ingredient.part]
                with about(ingredient.name):
                    options[option.name] = dataclasses.replace(option, default=option.cell.read(ingredient.function()))
            for name, value in values.items():
                options[name] = dataclasses.replace(ingredient.options[name], default=value, step="")
            for name, text in ingredient.keeps.items():
                traits[name] = f"{traits.get(name, '')} {text}".strip()
        unchanged = f"{base.title} unchanged"
        first, *others = [filled(ingredient.title, values) for ingredient, values in self.used] or [unchanged]
        name = f"{first} with {' and '.join(others)}" if others else first
        return dataclasses.replace(
            base,
            name=name,
            title=name[0].upper() + name[1:],
            summary=" ".join(sentence(ingredient.function, values) for ingredient, values in self.used) or base.summary,
            colour=_COLOUR,
            declared=tuple(options.values()),
            parts=tuple(parts.items()),
            learn=self.learn,
            card_traits=traits,
            house=base.house or any(can_change(each.ingredient.function) for each in self.used),
            remake=(lambda: self._afresh().rules) if base.remake else None,
        )

    def _afresh(self) -> "Recipe":
        """The same recipe, from a designer's files as they are now."""
        game = self.base.game
        known, used = _by_name(_of_game(game.name)), []
        for ingredient, values in self.used:
            (now,) = _looked_up(ingredient.name if ingredient in game.ingredients() else ingredient, known)
            used.append(Used(now, {name: values.get(name, option.default) for name, option in now.options.items()}))
        return Recipe(in_parts(game.name), tuple(used))


def card_traits(rules: Ruleset) -> dict[str, str]:
    return dict(rules.card_traits(rules) if callable(rules.card_traits) else rules.card_traits)


def in_parts(game: str) -> Ruleset:
    """The rule whose parts a game's ingredients replace."""
    found = registry.game(game)
    return found.in_parts() if found.in_parts else registry.ruleset(found.baseline or registry.rulesets_of(game)[0])


def _of_game(game: str) -> list[Ingredient]:
    with about(f"The ingredients of {game}"):
        return _looked_up(registry.game(game).ingredients(), {})


def ingredients(game: str = registry.DEFAULT_GAME) -> "pd.DataFrame":
    """A row for each ingredient that `invent` tries: the part that it replaces, its words, and its options' values.

    game: the name of a game. The table is empty for one that has none.
    """
    import pandas as pd

    def row(each: Ingredient) -> dict[str, Any]:
        tried = {name: sorted(option.searched) for name, option in each.options.items()}
        in_words = {name: "/".join(map(str, values)) for name, values in tried.items()}
        return {
            "ingredient": each.name,
            "part": each.part,
            "sentence": sentence(each.function, in_words),
            "new_steps": len(each.learn),
            "options": tried,
            "keeps": dict(each.keeps),
        }

    return pd.DataFrame(map(row, _of_game(game)))


def recipes(game: str, only: Any = None, add: Any = (), pin: Any = ()) -> list[Recipe]:
    """Every rule with at most one ingredient for each part. The arguments are those of `invent`."""
    base, shipped = in_parts(game), _of_game(game)
    if not (shipped or add):
        raise MeleeError(
            f"{fights.lacking(base.game, 'ingredients', 'ingredients=[big_charge]')} Above that, write:\n\n"
            f"{_AN_INGREDIENT}\n\nAn ingredient may replace any option or part of the rule. To leave the game as it "
            f'is, give melee.invent add=[big_charge]. To vary only options, use melee.search("{base.game.name}").'
        )
    with about("add"):
        known = _by_name([*shipped, *_looked_up(add, _by_name(shipped))])
    with about("ingredients"):
        tried = list(known.values()) if only is None else _looked_up(only, known) + _looked_up(add, known)
    with about("pin"):
        wanted, values = _pins(base, pin, _by_name([*known.values(), *tried]))
    everything = [each for each in dict.fromkeys([*tried, *wanted]) if wanted.get(each, True)]
    _check(base, everything)
    pinned = [each for each in everything if each in wanted]

    choices: list[list[Used | None]] = []
    for part in dict.fromkeys(each.part for each in everything):
        rivals = [each for each in pinned if each.part == part]
        if len(rivals) > 1:
            raise MeleeError(f"pin: {rivals[0].name} and {rivals[1].name} both replace {part}. Pin one of them.")
        for_part = rivals or [each for each in everything if each.part == part]
        used = [variant for each in for_part for variant in _variants(each, values)]
        choices.append([*used] if rivals else [None, *used])
    most = MOST_STEPS + sum(len(each.learn) for each in pinned)
    found = [Recipe(base, used) for used in islice(_combinations(choices, most), limits.SEARCHED_RULES + 1)]
    limits.check(len(found), limits.SEARCHED_RULES, "rules (at least)", "Try fewer ingredients, or pin one.")
    return found


def count_rules(game: str = registry.DEFAULT_GAME, *, ingredients: Any = None, add: Any = (), pin: Any = ()) -> int:
    """How many rules `invent` would search, given these of its arguments. It solves nothing, so it is a quick check."""
    return len(recipes(game, ingredients, add, pin))


def _combinations(choices: Sequence[Sequence[Used | None]], steps: int) -> Iterator[tuple[Used, ...]]:
    """One choice for each part, with at most so many steps in all."""
    if not choices:
        yield ()
        return
    for used in choices[0]:
        if used is None:
            yield from _combinations(choices[1:], steps)
        elif len(used.learn) <= steps:
            yield from ((used, *rest) for rest in _combinations(choices[1:], steps - len(used.learn)))


def _variants(ingredient: Ingredient, pinned: Mapping[str, Any]) -> Iterator[Used]:
    tried = [[pinned[name]] if name in pinned else option.searched for name, option in ingredient.options.items()]
    return (Used(ingredient, dict(zip(ingredient.options, values, strict=True))) for values in product(*tried))


def _by_name(ingredients: Iterable[Ingredient]) -> dict[str, Ingredient]:
    """A designer's ingredient takes the place of a shipped one of its name."""
    return {key(each.name): each for each in ingredients}


def _looked_up(given: Any, known: Mapping[str, Ingredient]) -> list[Ingredient]:
    """One ingredient or several, by name or as they are."""
    found = []
    for each in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if isinstance(each, Ingredient):
            found.append(each)
        elif callable(each):
            raise MeleeError('That is a plain function. Put @steps.ingredient("a part") above its "def".')
        elif key(each) in known:
            found.append(known[key(each)])
        else:
            raise MeleeError(unknown("ingredient", each, (ingredient.name for ingredient in known.values())))
    return found


def _pins(base: Ruleset, pin: Any, known: Mapping[str, Ingredient]) -> tuple[dict[Ingredient, bool], dict[str, Any]]:
    """Whether each pinned ingredient is in or out, and the value of each pinned option."""
    if not isinstance(pin, Mapping):
        return dict.fromkeys(_looked_up(() if pin is None else pin, known), True), {}
    options = {key(name): option for each in known.values() for name, option in each.options.items()}
    wanted: dict[Ingredient, bool] = {}
    values = {}
    for name, value in pin.items():
        if isinstance(name, str) and key(name) in options:
            with about(name):
                values[options[key(name)].name] = options[key(name)].cell.read(value)
        elif isinstance(name, str) and base.has(name):
            wanted |= _setting(base, name, value, known)
        else:
            (ingredient,) = _looked_up([name], known)
            with about(ingredient.name):
                wanted[ingredient] = YesNo().read(value)
    return wanted, values


def _setting(base: Ruleset, name: str, value: Any, known: Mapping[str, Ingredient]) -> dict[Ingredient, bool]:
    """Pin an option of the rule itself, through the ingredients that set it."""
    option = base.option(name)
    setters = {each: each.function() for each in known.values() if each.part == option.name}
    with about(name):
        value = option.cell.read(value)
    if value != option.default and value not in setters.values():
        allowed = ", ".join(map(str, sorted([option.default, *setters.values()])))
        raise MeleeError(f"no ingredient sets {option.name} to {value}. Type one of {allowed}, or add an ingredient.")
    return {each: sets == value for each, sets in setters.items()}


def _check(base: Ruleset, ingredients: Sequence[Ingredient]) -> None:
    parts = dict(base.parts)
    owners: dict[str, str] = dict.fromkeys((option.name for option in base.declared), "the rule itself")
    for each in ingredients:
        if each.part not in parts and owners.get(each.part) != "the rule itself":
            raise MeleeError(
                f"{each.name}: {unknown('part', each.part, [*parts, *(option.name for option in base.declared)])} To "
                f'make it one, give the ruleset parts={{"{each.part}": the_usual}}, and use bout.parts.{each.part}.'
            )
        if not callable(parts.get(each.part)) and inspect.signature(each.function).parameters:
            raise MeleeError(f"{each.name}: {each.part} is a plain value. Take no arguments, and return the new one.")
        for name in each.options:
            if owners.setdefault(name, each.part) != each.part:
                raise MeleeError(f'{each.name}: the option "{name}" belongs to {owners[name]}. Give it another name.')
