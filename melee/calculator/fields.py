"""The controls of the page's form, and a fighter as their values."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NotRequired, TypedDict

from melee.engine.errors import MeleeError, about
from melee.model import house_traits, registry
from melee.model.cells import Cell, Names, excerpt
from melee.model.profiles import Armoury, Fighter, Profile
from melee.model.ruleset import Game, Ruleset
from melee.present.link import linked_columns
from melee.rosters.load import load_fighters
from melee.rosters.roster import Roster

# The controls of the page's form, described for its script. Every value is text, as it stands in a link.


_MOST_CHOICES = 31
Link = Mapping[str, str]
"""All that the form holds, by the key of each field."""


class Field(TypedDict):
    key: str
    label: str
    usual: str
    """Its value where a link gives none."""
    choices: list[tuple[str, str]]
    """Each value with its label. With none, the value is typed."""
    hint: NotRequired[str]
    names: NotRequired[list[str]]
    """For a list of traits or skills: those that can be ticked."""


def one_of(key: str, label: str, choices: Mapping[str, str] | Iterable[object], usual: object = None) -> Field:
    """The first choice is the usual one, unless another is given."""
    pairs = list(choices.items()) if isinstance(choices, Mapping) else [(str(each), str(each)) for each in choices]
    return Field(key=key, label=label, usual=pairs[0][0] if usual is None else str(usual), choices=pairs)


def for_cell(key: str, label: str, cell: Cell, usual: str = "") -> Field:
    shown = [cell.show(each) for each in cell.choices] if len(cell.choices) <= _MOST_CHOICES else []
    return Field(key=key, label=label, usual=usual, choices=[(each, each) for each in shown], hint=cell.hint)


def option_fields(rules: Ruleset) -> list[Field]:
    found = []
    for option in rules.declared:
        usual = "" if rules.options[option.name] is None else option.cell.show(rules.options[option.name])
        found.append(for_cell(f"set({rules.name}).{option.name}", option.name.replace("_", " "), option.cell, usual))
        found[-1]["hint"] = option.meaning.replace("`", "")
    return found


def values(fields: Iterable[Field], link: Link) -> dict[str, str]:
    return {each["key"]: link.get(each["key"]) or each["usual"] for each in fields}


def within(link: Link, prefix: str) -> dict[str, str]:
    """The fields whose keys begin with a prefix and a dot, without those."""
    return {key.removeprefix(f"{prefix}."): value for key, value in link.items() if key.startswith(f"{prefix}.")}


# A fighter as the fields of a form, and back. The game's declared columns say what the fields are.
#
# A fighter's own column has its header as its key. The others are like `weapon1.AP`, `starts.wounds` and `notes`.


@cache
def stock(game: Game) -> Roster:
    """A game's own roster. It is read once, as a page's files never change."""
    return load_fighters(game.name)


def armoury(game: Game) -> Armoury:
    return next(iter(stock(game).values())).armoury


def column_fields(game: Game, kind: type[Profile]) -> list[Field]:
    """For a game's fighter or its weapon, with the lists last."""
    found = []
    for header, column in linked_columns(kind).items():
        found.append(for_cell(header, header.replace("_", " "), column.cell))
        if isinstance(column.cell, Names):
            own = house_traits.skills if issubclass(kind, Fighter) else house_traits.traits
            found[-1]["names"] = _to_tick(game, column.cell) + house_traits.of_game(own, game.name)
    return sorted(found, key=lambda field: "names" in field)


def _to_tick(game: Game, cell: Names) -> list[str]:
    """The names that some ruleset gives a meaning. One that takes a number comes with one to edit."""
    modelled = {
        *game.built_in,
        *(name for rules in registry.rulesets_of(game.name) for name in rules.now(rules.models)),
    }
    return sorted(name.replace(" x+", " 5+").replace(" x", " 1") for name in set(cell.known) & modelled)


def start_fields(game: Game, example: Fighter) -> list[Field]:
    """For a fighter that begins hurt."""
    counts = game.standing(example)
    return [Field(key=f"starts.{name}", label=name.replace("_", " "), usual="", choices=[]) for name in counts]


def read_fighter(game: Game, cells: Link, side: str) -> Fighter:
    """Every bad field is reported at once."""
    problems: list[str] = []
    slots = [f"weapon{number}" for number in range(1, game.fighter.carried().most + 1)]
    rows = [row for slot in slots if (row := within(cells, slot))]
    weapon_values = [_read(game.fighter.weapon_type, row, f"{side}'s weapon", problems) for row in rows]
    values = _read(game.fighter, cells, side, problems, [*slots, "starts", "notes"])
    if problems:
        raise MeleeError("\n".join(problems))
    with about(side):
        weapons = game.fighter.carried().read([game.fighter.weapon_type(**each) for each in weapon_values])
        fighter = game.fighter(**values, weapons=weapons, armoury=armoury(game))
        for profile in (fighter, *weapons):
            profile.check()
    starts = tuple((name, value) for name, value in within(cells, "starts").items() if value.strip())
    return replace(fighter, role=fighter.inferred_role(), starts_with=starts)


def _read(
    kind: type[Profile], cells: Mapping[str, str], owner: str, problems: list[str], others: Collection[str] = ()
) -> dict[str, Any]:
    typed, values = linked_columns(kind), {}
    label = f"{owner} ({excerpt(cells['name'])})" if cells.get("name") else owner
    for header, column in typed.items():
        if column.required or cells.get(header):
            try:
                values[column.attribute] = column.cell.read(cells.get(header, ""))
            except MeleeError as error:
                problems.append(f"{label}, {header}: {error}")
    for key in cells:
        if key not in typed and key.partition(".")[0] not in others:
            problems.append(f'{label}: the link gives it "{excerpt(key)}", which is no stat here. Pick it again.')
    return values
