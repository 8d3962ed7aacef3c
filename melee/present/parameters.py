"""Reading a notebook's parameters. Each function refuses a bad value by name, and solves nothing."""

from collections.abc import Callable, Iterable, Mapping, Sized
from itertools import islice
from typing import Any, TypeVar

from melee.ask import fights
from melee.ask.duel import past_a_limit
from melee.ask.sweep import checked_axes
from melee.engine import MeleeError, limits
from melee.engine.errors import about
from melee.engine.exact.state_spaces import FIGURES
from melee.model import registry
from melee.model.cells import tidy
from melee.model.options import settings as settings
from melee.model.options import split_values as split_values
from melee.model.profiles import Fighter
from melee.model.registry import ruleset as ruleset
from melee.model.ruleset import Ruleset
from melee.rosters.load import build_fighter, load_fighters
from melee.rosters.roster import Roster

T = TypeVar("T")
MOST_VALUES = 20
"""On one axis of a chart."""


def _is_empty(given: Any) -> bool:
    return given is None or (isinstance(given, Sized) and len(given) == 0)


def several(parameter: str, given: Any, read: Callable[[Any], T], most: int = MOST_VALUES) -> list[T]:
    """A list, a lone value or text such as `1..8`, with each value read and none twice."""
    with about(parameter):
        given = split_values(given) if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
        items = list(islice(given, limits.SWEEP_CELLS))
        limits.check(len(items), most, "values", "Give it fewer.")
        if not items:
            raise MeleeError("it has no values. Give it at least one.")
        return list(dict.fromkeys(map(read, items)))


def stats(parameter: str, given: Any, fighter: Fighter | type[Fighter], stat: str) -> list[Any]:
    """Values of one of a fighter's stats."""
    return several(parameter, given, fighter.locate(stat)[1].cell.read)


def usual_stats(parameter: str, given: Any, stat: str, *fighters: Fighter) -> list[Any]:
    """Values of `A` or `WS`. With none given, the game's usual ones, or none if it has no such stat."""
    game = registry.game(fighters[0].game)
    usual = game.attacks if stat == "A" else game.skills
    if not usual:
        return []
    with about(parameter):
        for each in fighters:
            each.stat(stat)  # refused where it is a weapon's, and the fighter has none
    return stats(parameter, usual if _is_empty(given) else given, fighters[0], stat)


def option_values(parameter: str, given: Any, rulesets: Iterable[Ruleset], option: str) -> list[Any]:
    """Values that all the rulesets take for one option."""
    chosen = list(rulesets)
    return several(parameter, given, lambda value: [each.option(option).cell.read(value) for each in chosen].pop())


def vary(given: Any, attacker: Fighter, defender: Fighter, chosen: list[Ruleset]) -> dict[str, list[Any]]:
    """The `vary` of a sweep, whose values may be text such as `1..8`. With none given, the attacker's usual stat."""
    if _is_empty(given):
        given = dict([usual_axis(attacker)])
    with about("vary"):
        if not isinstance(given, Mapping):
            raise MeleeError('it is not a dictionary. Type it like {"attacker.A": [1, 2, 3]}.')
        found = {name: several(name, values, _one_value) for name, values in given.items()}
        checked_axes((attacker, defender), chosen, found)
    return found


def usual_axis(attacker: Fighter) -> tuple[str, list[int]]:
    """A key of `vary` with its values: the attacker's attacks, or else its skill, or else the charge bonus."""
    game = registry.game(attacker.game)
    for stat, values in (("A", game.attacks), ("WS", game.skills)):
        if values and attacker.has(stat):
            return f"attacker.{stat}", list(values)
    return "charge_bonus", [0, 1, 2, 3]


def _one_value(value: Any) -> Any:
    """Several weapons or skills are one value, as they would be typed."""
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value


def rulesets(given: Any, game: str) -> list[Ruleset]:
    """Some rulesets of a game. With none given, all of them."""
    chosen = None if _is_empty(given) else several("rulesets", given, ruleset, most=12)
    with about("rulesets"):
        return fights.listed(chosen, game)


def game(given: str) -> str:
    with about("game"):
        return registry.game(given).name


def roster(given: Any, game: str) -> Roster:
    """A roster, or the path of one. With none given, the game's own."""
    with about("roster"):
        return fights.roster_of(given, game)


def field(given: object) -> str:
    """One of the odds, such as `edge`."""
    return fights.one_of("field", given, FIGURES)


def fighter(
    parameter: str, given: object, among: Roster, game: str, role: str = "specialist", besides: Fighter | None = None
) -> Fighter:
    """A fighter, its name in a roster or else in the game's own, or a type and its kit with commas between them.

    With none given, the first armed one of this `role`, and if there is a choice, one `besides` that fighter.
    """
    with about(parameter):
        if isinstance(given, Fighter):
            fights.rules_for([given], registry.rulesets_of(game)[0])
            return given
        name = tidy(given)
        if not name:
            ranked = sorted(among.values(), key=lambda each: (not _armed(each), each == besides, each.role != role))
            return next((each for each in ranked if not past_a_limit(each)), ranked[0])
        if name in among:
            return among[name]
        others = [each for each in own_roster(game).values() if each.name not in among]
        known = Roster([*among.values(), *others])
        if "," in name and name not in known and "type" in registry.game(game).fighter.also_headed:
            return build_fighter(name, game=game)
        return known[name]


def fighters(
    parameter: str, given: Any, among: Roster, game: str, roles: Iterable[str] = (), most: int = MOST_VALUES
) -> list[Fighter]:
    """At `most` so many, each as `fighter` reads it. With none given, one for each of these `roles`."""
    if _is_empty(given):
        return list(dict.fromkeys(fighter(parameter, "", among, game, role) for role in roles))
    return several(parameter, given, lambda name: fighter("a fighter", name, among, game), most)


def _armed(fighter: Fighter) -> bool:
    return not registry.game(fighter.game).attacks or fighter.has("A")


def own_roster(game: str) -> Roster:
    """Empty for a designer's game that keeps none."""
    try:
        return load_fighters(game)
    except MeleeError:
        if game in registry.shipped_games():
            raise
        return Roster([])
