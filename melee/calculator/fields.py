"""The controls of the page's form, described for its script. Every value is text, as it stands in a link."""

from collections.abc import Iterable, Mapping
from typing import NotRequired, TypedDict

from melee.games.cells import Cell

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


def values(fields: Iterable[Field], link: Link) -> dict[str, str]:
    return {each["key"]: link.get(each["key"]) or each["usual"] for each in fields}


def within(link: Link, prefix: str) -> dict[str, str]:
    """The fields whose keys begin with a prefix and a dot, without those."""
    return {key.removeprefix(f"{prefix}."): value for key, value in link.items() if key.startswith(f"{prefix}.")}
