"""Turning a function into a ruleset, a weapon trait or a skill, and one ruleset into another."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from melee.engine import MeleeError
from melee.engine.errors import nearest, strict_keywords, unknown
from melee.engine.language.slips import can_change
from melee.model import house_traits, registry
from melee.model.cells import key, tidy
from melee.model.options import Option, Values, as_options, play_options
from melee.model.ruleset import ByOptions, Card, CardTraits, Game, Rule, Ruleset
from melee.model.unlocks import Activation, Parts

Function = TypeVar("Function", bound=Callable[..., Any])
Reworks = Mapping[str, Callable[..., Any] | None]
_COLOURS = ("#EE7733", "#000000", "#882255", "#999933", "#AA4499")
_YOU = "this page's author"


@strict_keywords
def ruleset(
    name: str,
    *,
    game: str = "necromunda",
    title: str = "",
    author: str = _YOU,
    source: str = "a house rule",
    evidence: str = "its own code",
    colour: str = "",
    learn: ByOptions | None = None,
    options: Mapping[str, Any] | None = None,
    parts: Mapping[str, Any] | None = None,
    states: Mapping[str, Any] | None = None,
    rulings: Iterable[str] = (),
    card: Card = (),
    card_traits: CardTraits | None = None,
    caveat: str = "",
    models: ByOptions = (),
    leaves_out: ByOptions | None = None,
    remarks: Callable[[Any, Values], Sequence[str]] | None = None,
    crowd: Callable[[Activation], Parts] | None = None,
    compared: bool = True,
) -> Callable[[Rule], Ruleset]:
    """Make a ruleset of a function that takes a `bout` and returns the steps of one exchange.

    The function's docstring is its summary.

    game: the name of the game that it is for.
    title, author, source, evidence, colour, rulings: how pages show and credit it.
    learn: the steps that a player has to learn, for the scorecard.
    options: by name, a list of values with the default first, or a `steps.option`. The rule reads `bout.options`.
    parts: named values or functions that the rule reads from `bout.parts`, and that `derive` can replace.
    states: what it remembers of a fighter between exchanges, each with its first value or a function of the fighter.
    card, card_traits: the numbered steps of its rule card, and what happens to each trait.
    caveat: said beside every result.
    models, leaves_out: traits and skills that it gives a meaning to, and those that it does not model.
    remarks: a function of a fighter and the options that gives notes for a sweep.
    crowd: how its lone fighter fights several, if not as its game has it. See `steps.Crowd`.
    compared: False keeps it out of comparisons that don't name it.
    """
    name = checked_name(name, "ruleset")
    _declared(name, registry.game(game).options.values(), options)  # to refuse a bad one at once

    def make(rule: Rule) -> Ruleset:
        of_game = registry.game(game)
        return Ruleset(
            name=name,
            game=of_game,
            exchange=rule,
            title=title or name[0].upper() + name[1:],
            summary=tidy(inspect.getdoc(rule)) or "A house rule.",
            author=author,
            source=source,
            evidence=evidence,
            colour=colour,
            declared=_declared(name, of_game.options.values(), options),
            parts=_pairs(name, "parts", {**of_game.parts, **_mapping(name, "parts", parts)}),
            states=_pairs(name, "states", {**of_game.states, **_mapping(name, "states", states)}),
            rulings=_texts(name, "rulings", rulings),
            learn=(name,) if learn is None else _texts(name, "learn", learn),
            card=_texts(name, "card", card),
            card_traits=card_traits or {},
            caveat=caveat,
            models=_texts(name, "models", models),
            leaves_out=_texts(name, "leaves_out", leaves_out or ()),
            settled=() if leaves_out is None else of_game.on_a_reaction,
            remarks=remarks,
            crowd=crowd,
            compared=compared,
        )

    return lambda rule: _add(lambda: make(rule)) if can_change(rule) else make(rule)


def house_rule(
    name: str,
    *,
    learn: ByOptions = (),
    options: Mapping[str, Any] | None = None,
    title: str = "",
    author: str = _YOU,
    reactions: bool = False,
    game: str = "necromunda",
    **more: Any,
) -> Callable[[Rule], Ruleset]:
    """`ruleset`, with the option `play` for its choices.

    `reactions` says that what acts on a reaction does just what it is meant to, as `leaves_out=[]` does.
    """
    name = checked_name(name, "house_rule")
    _check_not_shipped(name)
    options = play_options() | _mapping(name, "options", options)
    if reactions:
        more.setdefault("leaves_out", ())
    return ruleset(name, game=game, learn=learn or None, options=options, title=title, author=author, **more)


def derive(
    base: str | Ruleset,
    name: str,
    *,
    title: str = "",
    summary: str = "",
    author: str = "",
    learn: ByOptions | None = None,
    options: Mapping[str, Any] | None = None,
    card: Card | None = None,
    card_traits: CardTraits | None = None,
    traits: Reworks | None = None,
    skills: Reworks | None = None,
    compared: bool = True,
    **parts: Any,
) -> Ruleset:
    """A new ruleset that is `base` with some named parts replaced, or with some built-in traits or skills reworked.

    Each further keyword replaces the part of that name. `traits` and `skills` give built-in names new functions, or
    None for no effect. `learn` lists the steps that the changes add: by default one for each. The other arguments are
    as for `ruleset`.
    """
    name, held = checked_name(name, "derive"), registry.ruleset(base)
    for part in parts:
        if part not in dict(held.parts):
            option = f' For an option, derive from melee.ruleset("{held.name}", {part}=...).' if held.has(part) else ""
            known = [*dict(held.parts), *nearest(part, inspect.signature(derive).parameters)]
            raise MeleeError(f"{held.name}: {unknown('part', part, known)}{option}")
        if callable(dict(held.parts)[part]) and not callable(parts[part]):
            raise MeleeError(f"{name}: the part {part} is a function. Give the name of yours, with no brackets.")
    own_traits, own_skills = _reworks(name, held.game, "traits", traits), _reworks(name, held.game, "skills", skills)
    changes = [f"its own {part.replace('_', ' ')}" for part in parts]
    changes += [f"{each} reworked" for each in own_traits | own_skills]
    added = tuple(changes) if learn is None else _texts(name, "learn", learn)

    differs = " and ".join(changes) or "other options"

    def make() -> Ruleset:
        old, by = registry.ruleset(held), author or _YOU
        told = [f"{old.title}, with {differs}."] if changes else []
        if not (changes and old.card):  # without a card, the summary is all that says how to play it
            told.append(f"Before that change: {old.summary}" if changes else old.summary)

        def to_learn(values: Values) -> list[str]:
            return [step for each in (old.learn, added) for step in (each(values) if callable(each) else each)]

        return dataclasses.replace(
            old,
            name=name,
            title=title or name[0].upper() + name[1:],
            summary=summary or " ".join(told),
            author=old.author if old.author.partition(", after ")[0] == by else f"{by}, after {old.author}",
            source=f"a house rule derived from {old.name}",
            evidence="its own code",
            declared=_declared(name, old.declared, options),
            parts=_pairs(name, "parts", dict(old.parts) | parts),
            traits=tuple((dict(old.traits) | own_traits).items()),
            skills=tuple((dict(old.skills) | own_skills).items()),
            rulings=(*old.rulings, f"These are the rulings of {old.name}. They hold except for {differs}."),
            learn=to_learn,
            card=old.card if card is None else _texts(name, "card", card),
            card_traits=old.card_traits if card_traits is None else card_traits,
            compared=compared,
        )

    return _add(make)


@strict_keywords
def trait(name: str, *, game: str = "necromunda") -> Callable[[Function], Function]:
    """Make a weapon trait of a function that takes a `blow` and the `situation`, and returns the blow.

    In every game but Necromunda it takes and returns the weapon.
    """
    if not registry.game(game).fighter.carried().most:
        raise MeleeError(f'{game} has no weapons to carry a trait. Write it as @steps.skill("{name}", game="{game}").')
    return _adding(house_traits.traits, checked_name(name, "trait"), registry.game(game), "traits")


@strict_keywords
def skill(name: str, *, game: str = "necromunda") -> Callable[[Function], Function]:
    """Make a skill of a function that takes the `fighter` and the `situation`, and returns the fighter."""
    return _adding(house_traits.skills, checked_name(name, "skill"), registry.game(game), "skills")


def _adding(table: house_traits.Table, name: str, game: Game, column: str) -> Callable[[Function], Function]:
    if key(name) in map(key, game.built_in) and game.fighter.lists(column, name):
        raise MeleeError(
            f'"{name}" is built in. Give yours another name, such as "my {name}". To change what it does, write '
            f'steps.derive(ruleset, "a name", {column}={{"{name}": function}}).'
        )

    def register(rule: Function) -> Function:
        registry.add_house_rule(table, (game.name, key(name)), house_traits.Written(name, rule))
        return rule

    return register


def _add(make: Callable[[], Ruleset]) -> Ruleset:
    """Register a user's ruleset, with a title and a colour that no other of its game has."""
    rules = make()
    name = key(rules.name)
    _check_not_shipped(rules.name)
    registry.refresh()
    earlier = []
    for each in (registry.shipped() | registry.house_rulesets).values():
        if key(each.name) == name:
            break
        if each.game.name == rules.game.name:
            earlier.append(each)
    free = [colour for colour in (rules.colour, *_COLOURS) if colour and all(colour != e.colour for e in earlier)]
    colour = free[0] if free else _COLOURS[len(earlier) % len(_COLOURS)]
    title = rules.name if any(each.title == rules.title for each in earlier) else rules.title
    from_a_file = registry.file_being_run() is not None

    def finished(made: Ruleset) -> Ruleset:
        return dataclasses.replace(
            made, house=True, title=title, colour=colour, order=len(earlier), loading=registry.loading, remake=remake
        )

    def remake() -> Ruleset:
        """One from a cell may still be derived from a file's rule, or be of a file's game."""
        return registry.ruleset(name) if from_a_file else finished(make())

    rules = finished(rules)
    registry.add_house_rule(registry.house_rulesets, name, rules)
    return rules


def _check_not_shipped(name: str) -> None:
    if key(name) in registry.shipped():
        raise MeleeError(f'"{name}" is built in. Give yours another name, such as "my {name}".')


def checked_name(name: object, decorator: str) -> str:
    if not (isinstance(name, str) and tidy(name)) or set(name) & set(",()"):
        raise MeleeError(f'Give it a name without commas or brackets, like steps.{decorator}("my name").')
    return tidy(name)


def _declared(name: str, usual: Iterable[Option], own: Mapping[str, Any] | None) -> tuple[Option, ...]:
    """The charge bonus, a ruleset's own options, and then the others of its game."""
    shared, added = {option.name: option for option in usual}, as_options(_mapping(name, "options", own))
    order = dict.fromkeys(["charge_bonus", *added, *shared])
    return tuple((shared | added)[each] for each in order)


def _mapping(name: str, argument: str, given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        raise MeleeError(f'{name}: write them like {argument}={{"a_name": ...}}, in curly brackets.')
    return dict(given or {})


def _pairs(name: str, argument: str, given: object) -> tuple[tuple[str, Any], ...]:
    """Named values that can be the key of a cache."""
    found = []
    for each, value in _mapping(name, argument, given).items():
        if not re.fullmatch(r"[A-Za-z]\w*", str(each)):
            raise MeleeError(f'{name}: "{each}" can\'t be one of the {argument}. Use letters and _, with no spaces.')
        if isinstance(value, dict | set) or (argument == "states" and isinstance(value, list | range)):
            raise MeleeError(f'{name}: give "{each}" one plain value. A state takes the one that it starts with.')
        found.append((each, tuple(value) if isinstance(value, list) else value))
    return tuple(found)


def _texts(name: str, argument: str, given: Any) -> Any:
    if callable(given):
        return given
    if not isinstance(given, Iterable):
        raise MeleeError(f'{name}: write them like {argument}=["one", "another"].')
    return (given,) if isinstance(given, str) else tuple(map(str, given))


def _reworks(name: str, game: Game, argument: str, given: Reworks | None) -> dict[str, Any]:
    spelt, found = {key(each): each for each in game.built_in}, {}
    for typed, rule in _mapping(name, argument, given).items():
        if key(typed) not in spelt:
            raise MeleeError(f"{name}: {unknown(f'built-in {game.name} trait or skill', typed, game.built_in)}")
        if not (rule is None or callable(rule)):
            raise MeleeError(f"{name}: give {typed} a function, or None to make it do nothing.")
        takes = next(iter(inspect.signature(rule).parameters), "") if rule else ""
        if (belongs := {"blow": "traits", "weapon": "traits", "fighter": "skills"}.get(takes, argument)) != argument:
            raise MeleeError(f"{name}: the function for {typed} takes a {takes}, so give it in {belongs}={{...}}.")
        found[spelt[key(typed)]] = rule
    return found


def latest() -> Ruleset:
    """The ruleset that was last declared in a cell or a script, whatever its function is called."""
    return registry.latest_ruleset()
