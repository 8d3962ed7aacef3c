"""What there is to say about a roster's files."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from melee.engine.errors import either, nearest

MOST_OFFERS = 100


class Rank(IntEnum):
    """Notes are shown in this order."""

    LOST_WEAPON = 0
    LEFT_OUT = 1
    """Something that may change the odds was not read."""
    ASSUMED = 2
    """Something was chosen or changed in reading."""
    ASIDE = 3


class Note(NamedTuple):
    text: str
    rank: Rank = Rank.LEFT_OUT
    about: tuple[str, ...] = ()
    """The fighters or the weapons that it concerns. With none, it is about the whole file."""


@dataclass
class Findings:
    """What there is to say about one table or gang. A problem stops it from loading, and a note does not."""

    problems: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    explained: set[tuple[str, str]] = field(default_factory=set)
    """Each fighter and unknown name that already has its note."""
    offers: int = 0

    def note(self, text: str, rank: Rank, *about: str) -> None:
        self.notes.append(Note(text, rank, about))

    def offer(self, name: str, known: Iterable[str]) -> str:
        """A sentence with the nearest names, if any is near. The search is slow, so a file gets only so many."""
        self.offers += 1
        close = nearest(name, known, cutoff=0.7) if self.offers <= MOST_OFFERS else []
        return f" Nearest: {either(close)}." if close else ""


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
