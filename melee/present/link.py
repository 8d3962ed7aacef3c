"""A fight as the keys and values of a link to the calculator. `docs/calculator.md` lists the keys."""

from melee.model.cells import IfKnown
from melee.model.profiles import Carried, Column, Profile, columns
from melee.model.ruleset import Ruleset


def linked_columns(kind: type[Profile]) -> dict[str, Column]:
    """A stat that a fight may need is in a link, whatever it is called. A price that may be left empty is not."""
    return {
        header: each
        for header, each in columns(kind).items()
        if not (
            isinstance(each.cell, Carried) or header == "role" or (header == "cost" and isinstance(each.cell, IfKnown))
        )
    }


def cells_of(profile: Profile) -> dict[str, str]:
    """A fighter or a weapon. In a link, `a.` goes before each of the attacker's keys and `d.` before the defender's."""
    linked = linked_columns(type(profile))
    found = {header: text for header, text in profile.as_row().items() if text and header in linked}
    for number, weapon in enumerate(getattr(profile, "weapons", ()), 1):
        found |= {f"weapon{number}.{header}": text for header, text in cells_of(weapon).items()}
    return found | {f"starts.{name}": str(value) for name, value in getattr(profile, "starts_with", ())}


def rule_cells(rules: Ruleset) -> dict[str, str]:
    """A ruleset with its game, and the options that are changed."""
    changed = {f"set({rules.name}).{name}": rules.option(name).cell.show(value) for name, value in rules.changed}
    return {"game": rules.game.name, "rules": rules.name, **changed}
