"""The types that a gang can hire, each with its bare profile and cost."""

import re

from melee.games.cells import key
from melee.games.necromunda import names

STATS = ("WS", "S", "T", "W", "I", "A", "M", "Wil", "cost")
TYPES = {f"{row['house']} {row['type']}".removeprefix("Any "): row for row in names.table("types")}
"""The rows of `data/types.csv`, by names such as "Orlock Road Sergeant"."""


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", key(text).replace("'", ""))}


_WORDS = {name: (_words(row["type"]), _words(f"{row['house']} house specialist")) for name, row in TYPES.items()}


def matching(typed: str) -> list[str]:
    """The types that a name may mean. It needs the whole type, and may have any part of the house."""
    words = _words(typed)
    found = [name for name, (own, house) in _WORDS.items() if own <= words <= own | house]
    return [name for name in found if _words(name) == words] or found
