"""From a ruleset and two fighters to a fight for the engine."""

import dataclasses
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from melee.engine import ATTACKER, Fight, MeleeError, Side, Step, in_order, limits
from melee.engine.errors import about
from melee.engine.fight import Shared, Steps
from melee.engine.language.memory import one_step
from melee.engine.language.slips import can_change, watched, where, word
from melee.engine.language.steps import WithStates, with_values
from melee.engine.language.words import expect, expect_whole
from melee.model import house_traits, registry
from melee.model.cells import Whole
from melee.model.options import plays
from melee.model.profiles import Fighter
from melee.model.ruleset import Bout, Ruleset, left_out


def set_up(rules: Ruleset, attacker: Fighter, defender: Fighter, conditions: tuple[Any, Any] | None = None) -> Fight:
    """A fight that opens with the attacker's charge, from some `conditions` or else from the fighters' own."""
    first = rules.bout(attacker, defender)
    actives = rules.game.actives(first)

    def later(turn: int, number: int | None = None, at_least: int = 2) -> Step[Any]:
        active = actives[turn % len(actives)]
        return exchange(dataclasses.replace(first, active=active, charge=False, counted=number, at_least=at_least))

    def numbered(last: int) -> tuple[Steps, Steps]:
        """The count stops at the limit, so that the exchanges from there on are alike in any rule."""
        once = [later(number - 2, number) for number in range(2, last)]
        stopped = last if last == limits.EXCHANGES else None
        return once, [later(last - 2 + turn, stopped, last) for turn in range(len(actives))]

    return Fight(
        exchange(first),
        _shared(first, actives, lambda: [later(turn) for turn in range(len(actives))]),
        conditions or (start(rules, attacker), start(rules, defender)),
        plays(first.options),
        rules.game.hurt,
        numbered,
        (_like(rules, attacker, defender), _like(rules, defender, attacker)),
        lambda side, now, began: rules.game.lost(now, began, first[side]),
    )


def written_by_user(rules: Ruleset, *fighters: Fighter) -> bool:
    """Whether a user's own code takes part. It may have been edited since the last fight, so nothing of it is kept."""
    return rules.house or any(callable(value) for _, value in rules.changed) or any(map(house_traits.any_on, fighters))


def _shared(first: Bout[Any], actives: Sequence[Side], later: Callable[[], Steps]) -> Callable[[], Steps]:
    """After the charge, a shipped ruleset in which both are active in turn treats them alike, and has no use for the
    charge bonus. A user's code may do otherwise."""
    rules, fighters = first.ruleset, first.fighters
    shipped = registry.shipped().get(rules.name)
    options = tuple(each for each in rules.changed if each[0] != "charge_bonus")
    is_shipped = shipped and shipped.exchange is rules.exchange and not written_by_user(rules, *fighters)
    if not is_shipped or not first.charge or len(set(actives)) < 2:
        return later
    keys = (rules.name, options, fighters), (rules.name, options, fighters[::-1])
    # Exchanges that are not built read no option, so a caller that notes which are read must take it as all of them.
    return Shared(later, *keys, actives.count(ATTACKER), on_reuse=lambda: dict(first.options))


def _like(rules: Ruleset, fighter: Fighter, enemy: Fighter) -> Hashable:
    """Mostly, a fighter's conditions follow from the rule, the stats that they rest on, and the enemy's weapons."""
    fixed = tuple(getattr(fighter, stat) for stat in rules.game.fixed)
    rule = watched(rules.exchange) if can_change(rules.exchange) else rules.exchange.__code__
    return rule, fixed, enemy.weapons


def start(rules: Ruleset, fighter: Fighter) -> Any:
    """A fighter's condition when the fight begins."""
    fighter = fighter.as_a(rules.game.fighter)
    condition, possible = rules.game.start(fighter), rules.game.standing(fighter)
    for name, value in fighter.starts_with:
        with about(f"{fighter.name}, starting with {name}"):
            condition = with_values(condition, (name, Whole(possible[name][0], possible[name][-1]).read(value)))
    states = tuple((name, watched(first)(fighter) if callable(first) else first) for name, first in rules.states)
    return WithStates(condition, states) if states else condition


def exchange(bout: Bout[Any]) -> Step[Any]:
    """One whole exchange: house traits and skills, what the game does around the rule, and the rule."""
    return bout.ruleset.game.around(house_traits.applied(bout), _own_rule)


def _own_rule(bout: Bout[Any]) -> Step[Any]:
    rule = watched(bout.ruleset.exchange)
    given = one_step(rule(bout), rule)
    if not isinstance(given, Step):
        found = "nothing" if given is None else f"a {type(given).__name__}"
        raise MeleeError(f'{where(rule)} gives {found} where a step is needed. End it with "return" and a step.')
    return given


def not_modelled(rules: Ruleset, fighter: Fighter) -> list[str]:
    """The names on a fighter and its weapons that a ruleset leaves out."""
    game, fighter = rules.game, rules.bout(fighter, fighter).fighters[0]
    if game.not_modelled:
        names = list(game.not_modelled(rules, fighter))
    else:
        names = left_out(fighter.names, {*game.built_in, *game.idle, *rules.now(rules.models)})
    names += [name for name in rules.now(rules.leaves_out) if name in fighter.names]
    return [name for name in dict.fromkeys(names) if not house_traits.gives_a_meaning(rules, fighter, name)]


@word
def damage(bout: Bout[Any], side: Side, points: int) -> Step[None]:
    """The fighter on this side suffers so much damage, with no roll to wound or to save."""
    example = "damage(bout, bout.passive, 2), with the side that suffers it"
    expect(bout, Bout, "damage", example)
    expect(side, Side, "damage", example)
    expect_whole(points, "damage")
    if points < 0:
        raise MeleeError(f"A rule deals {points} damage. For none at the least, write max(points, 0).")
    return bout.ruleset.game.damage(bout, side, points) if points else in_order()
