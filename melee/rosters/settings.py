"""What the TOML files share: names in any letter case, and a format number."""

from collections.abc import Iterable, Mapping
from typing import Any

from melee.engine.errors import MeleeError, unknown
from melee.games.cells import key


def spelt(typed: str) -> str:
    return key(typed).replace("-", "_").replace(" ", "_")


def keyed(table: Mapping[str, Any], known: Iterable[str], kind: str) -> dict[str, Any]:
    """A table with each of its names spelt as in `known`."""
    names, found = list(known), {}
    for typed, value in table.items():
        name = spelt(typed)
        if name not in names:
            raise MeleeError(unknown(kind, typed, names))
        if name in found:
            raise MeleeError(f"{name} is set twice. Keep one of them.")
        found[name] = value
    return found


def check_format(table: Mapping[str, Any], newest: int) -> None:
    if str(table.get("format", newest)) not in map(str, range(1, newest + 1)):
        raise MeleeError(f"It is in format {table['format']}. Update melee-notebooks, or type format = {newest}.")
