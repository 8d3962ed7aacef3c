"""Random legal fighters and rulesets, built from each game's own columns and options."""

import os
import re
from functools import cache

from hypothesis import HealthCheck, Phase, assume, settings
from hypothesis import strategies as st

import melee
from melee.model import registry
from melee.model.cells import Names, Whole
from melee.model.profiles import Carried, columns

EFFORT = int(os.environ.get("MELEE_EXAMPLES", "1"))
"""Set MELEE_EXAMPLES=20 to try twenty times as many examples."""


def seeded(examples):
    """Settings that give the same examples on every run."""
    return settings(
        max_examples=examples * EFFORT,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
    )


SIZES = {"A": 3, "W": 3, "D": 2, "L": 2, "dice": 2, "psi": 2, "normal": 3, "critical": 4, "count": 2, "STR": 4}
"""The most of each stat that makes a fight slow to solve."""


@cache
def shipped(kind):
    """The shipped fighters, or weapons, of this type."""
    rosters = [list(melee.load_fighters(game).values()) for game in registry.games()]
    return [each for roster in rosters for each in (*roster, *roster[0].armoury.values()) if type(each) is kind]


def values(kind, column):
    """A column's legal values, up to a little past the shipped ones."""
    cell, seen = column.cell, [getattr(each, column.attribute) for each in shipped(kind)]
    if isinstance(cell, Carried):
        return st.lists(profiles(kind.weapon_type), min_size=cell.least, max_size=min(cell.most, 2)).map(tuple)
    if isinstance(cell, Names) and not cell.known:
        return st.just(())
    if isinstance(cell, Names):
        first = st.sampled_from(cell.known[:24])  # a game lists those that do something first
        names = st.lists(first | st.sampled_from(cell.known), max_size=3, unique=True)
        return st.builds(_numbered, names, st.integers(2, 6)).map(cell.read)
    if isinstance(cell, Whole):
        most = min(cell.high, SIZES.get(column.header, max(seen) + 1))
        return st.integers(max(cell.low, min(min(seen) - 2, most - 2)), most)
    return st.sampled_from(cell.choices or list(dict.fromkeys(seen)))


def _numbered(names, number):
    return [re.sub(r" x\+$", f" {number}+", re.sub(r" x$", f" {1 + number % 2}", name)) for name in names]


def _is_legal(profile):
    try:
        profile.check()
    except melee.MeleeError:
        return False
    return True


@cache
def profiles(kind):
    cells = st.fixed_dictionaries({each.attribute: values(kind, each) for each in columns(kind).values()})
    return cells.map(lambda drawn: kind(**drawn)).filter(_is_legal)


@st.composite
def variants(draw, rules):
    """A ruleset with up to three options changed."""
    chosen = draw(st.lists(st.sampled_from(rules.declared), max_size=3))
    options = {each.name: draw(st.sampled_from(option_values(each))) for each in chosen}
    assume(not options.get("from_behind") or options.get("charging", True))  # a charge from behind is still a charge
    return rules.replace(**options)


def option_values(option):
    return option.searched if len(option.searched) > 1 else option.cell.choices or option.searched


class Fight(tuple):
    """The arguments of a duel. A failing example prints as the rows of a roster."""

    def _repr_pretty_(self, printer, _):
        rows = [each.as_row() for fighter in self[:2] for each in (fighter, *fighter.weapons)]
        printer.text("\n".join(map(str, [*rows, *self[2:]])))


def fights(game, lengths=(1, 2, "finish"), rulesets=None):
    fighters = profiles(registry.game(game).fighter)
    rules = st.sampled_from(rulesets or [each for each in registry.shipped().values() if each.game.name == game])
    return st.tuples(fighters, fighters, rules.flatmap(variants), st.sampled_from(lengths)).map(Fight)
