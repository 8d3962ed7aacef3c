"""Some fighters of one game by name, and the notes on their files."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from melee.engine.errors import MeleeError, either, nearest, unknown
from melee.model.cells import key
from melee.model.profiles import Fighter
from melee.rosters.fighter_cards import numbered

if TYPE_CHECKING:
    import pandas as pd


# What there is to say about a roster's files.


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


# Some fighters of one game, by name.


class UnknownFighter(MeleeError, KeyError):
    """A `KeyError` too, as any mapping's is."""

    __str__ = Exception.__str__


class Roster(Mapping[str, Fighter]):
    """Names match in any letter case. `notes` says what was left out or assumed, the most telling first."""

    def __init__(
        self, fighters: Iterable[Fighter], notes: Iterable[Note | str] = (), files: Iterable[Path] = ()
    ) -> None:
        self.files = tuple(dict.fromkeys(files))
        """Those that it was read from, with its weapons."""
        self._fighters: dict[str, Fighter] = {}
        for fighter in fighters:
            if self._fighters.setdefault(key(fighter.name), fighter) is not fighter:
                raise MeleeError(f'Two fighters are called "{fighter.name}". Rename one with .replace(name=...).')
        given = (Note(note) if isinstance(note, str) else note for note in notes)
        self._notes = sorted(dict.fromkeys(given), key=lambda note: note.rank)
        self.notes = tuple(dict.fromkeys(note.text for note in self._notes))

    def notes_on(self, *fighters: Fighter) -> tuple[str, ...]:
        """The notes that bear on a fight: on these fighters, on their weapons, and on anything that was not read."""
        names = {key(each.name) for fighter in fighters for each in (fighter, *fighter.weapons)}

        def bears(note: Note) -> bool:
            return any(key(name) in names for name in note.about) if note.about else note.rank <= Rank.LEFT_OUT

        return tuple(dict.fromkeys(note.text for note in self._notes if bears(note)))

    @classmethod
    def joined(cls, rosters: Iterable["Roster"]) -> "Roster":
        """All their fighters. One that has an earlier one's name gets a number."""
        rosters = list(rosters)
        names = iter(numbered([name for roster in rosters for name in roster]))
        fighters, notes = [], []
        for roster in rosters:
            renamed = {name: next(names) for name in roster}
            fighters += [dataclasses.replace(roster[old], name=new) for old, new in renamed.items()]
            notes += [
                note._replace(about=tuple(renamed.get(each, each) for each in note.about)) for note in roster._notes
            ]
            for old, new in renamed.items():
                if old != new:
                    notes.append(
                        Note(f'An earlier file has a "{old}" too, so this one is "{new}".', Rank.ASSUMED, (old, new))
                    )
        return cls(fighters, notes, (file for roster in rosters for file in roster.files))

    def __getitem__(self, name: str) -> Fighter:
        if key(name) not in self._fighters:
            raise UnknownFighter(unknown("fighter", name, self))
        return self._fighters[key(name)]

    def __contains__(self, name: object) -> bool:
        return key(name) in self._fighters

    def __iter__(self) -> Iterator[str]:
        return (fighter.name for fighter in self._fighters.values())

    def __len__(self) -> int:
        return len(self._fighters)

    def with_role(self, role: str) -> list[Fighter]:
        return [fighter for fighter in self._fighters.values() if fighter.role == key(role)]

    def table(self) -> "pd.DataFrame":
        """The roster as it would be typed."""
        import pandas as pd

        return pd.DataFrame([fighter.as_row() for fighter in self._fighters.values()])

    def __repr__(self) -> str:
        return "\n".join([*map(str, self._fighters.values()), *self.notes])

    def _repr_html_(self) -> Any:
        from html import escape

        table = self.table().to_html(index=False, classes="tex2jax_ignore mathjax_ignore")
        return table + "".join(f'<p class="tex2jax_ignore mathjax_ignore">{escape(note)}</p>' for note in self.notes)
