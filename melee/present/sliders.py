"""Which stats and options the explorer's sliders cover, and how far."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from math import prod
from typing import Any

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.engine import MeleeError, limits
from melee.engine.errors import TooBig, about
from melee.games.cells import Cell, Target, Whole
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.present import words

_SIDES = {"attacker": "Charger", "defender": "Defender"}


def sliders(attacker: Fighter, defender: Fighter, rulesets: Iterable[Rules], **values: Sequence[Any]) -> dict[str, Any]:
    """A `vary` for `melee.sweep`, from the values of some options and of some stats of both sides, as in `A=[1, 2, 3]`.

    Each fighter's and ruleset's own value is added, so that the sliders can open on the fight as it is.
    """
    chosen = fights.listed(rulesets, attacker.game)
    vary = {}
    for name in filter(values.get, values):
        is_option = any(rules.has(name) for rules in chosen)
        for key in [name] if is_option else [f"{side}.{name}" for side in _SIDES]:
            with about(key):
                _, cell, own = slider(key, (attacker, defender), chosen)
                vary[key] = sorted({*map(cell.read, values[name]), *own}, reverse=isinstance(cell, Target))
    return vary


def check_size(fighters: Sized, rulesets: Sized, lengths: Sized, vary: Mapping[str, Sized]) -> None:
    """Refuse pickers and sliders that cover more fights than a page can hold."""
    count = len(rulesets) * (len(fighters) ** 2 * len(lengths) + prod(map(len, vary.values())))
    advice = "Give it fewer fighters, lengths, rulesets or values."
    limits.check(count, limits.EXPLORED_FIGHTS, "fights for one page", advice)


def solvable(
    attacker: Fighter, defender: Fighter, rulesets: Iterable[Rules], vary: Mapping[str, Sequence[Any]]
) -> dict[str, list[Any]]:
    """Sliders cut short until the fight at their far ends can be solved exactly. None, if even the pair's own can't.

    To play each of their fights with dice would take hours.
    """
    pair, chosen = (attacker, defender), fights.listed(rulesets, attacker.game)
    left = {key: list(values) for key, values in vary.items()}
    while not _can_solve(pair, chosen, {key: values[-1] for key, values in left.items()}):
        too_long = []
        for key, values in left.items():
            _, cell, own = slider(key, pair, chosen)
            if isinstance(cell, Whole) and values[-1] not in own:
                too_long.append(values)
        if not too_long:
            return {}
        for values in too_long:
            values.pop()
    return left


def _can_solve(pair: tuple[Fighter, Fighter], rulesets: list[Ruleset], values: Mapping[str, Any]) -> bool:
    attacker, defender = (
        fighter.replace(**{key.partition(".")[2]: value for key, value in values.items() if key.startswith(f"{side}.")})
        for side, fighter in zip(_SIDES, pair, strict=True)
    )
    try:
        for rules in rulesets:
            options = {key: value for key, value in values.items() if rules.has(key)}
            fights.solve(rules.replace(**options), attacker, defender, 1)
    except TooBig:
        return False
    return True


def slider(key: str, pair: tuple[Fighter, Fighter], rulesets: list[Ruleset]) -> tuple[str, Cell, list[Any]]:
    """For a key of `vary`: its label, its kind of value, and the value that it has under each ruleset."""
    side, _, name = key.rpartition(".")
    if not side:
        first = next(rules for rules in rulesets if rules.has(name))
        option = first.option(name)
        own = [(rules if rules.has(name) else first).options[option.name] for rules in rulesets]
        return option.name.replace("_", " ").capitalize(), option.cell, own
    if side not in _SIDES:
        raise MeleeError(f"{key}: a slider moves one fighter's stat. Vary attacker.{name} and defender.{name}.")
    fighter = pair[list(_SIDES).index(side)]
    label = f"{_SIDES[side]}'s {words.stat_name(fighter, name)}"
    return label, fighter.locate(name)[1].cell, [fighter.stat(name)] * len(rulesets)
