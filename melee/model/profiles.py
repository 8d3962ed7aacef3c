"""What the fighters and the weapons of every game have in common. A game's dataclass declares its roster's columns."""

import dataclasses
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass, field
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, Self

from melee.engine.errors import MeleeError, about, unknown
from melee.engine.language.slips import kept
from melee.model.cells import Cell, Name, Names, OneOf, excerpt, key, split

ROLES = ("novice", "regular", "specialist")


class Column(NamedTuple):
    header: str
    attribute: str
    cell: Cell
    required: bool
    """Whether a file must have the column."""


def column(cell: Cell, default: Any = MISSING, header: str = "", required: bool | None = None) -> Any:
    """A field that is also a column of the roster. With a default, a file may leave it out unless it is `required`."""
    needed = default is MISSING if required is None else required
    if isinstance(cell, Names) and default == ():
        default = cell.read("")
    return field(default=default, metadata={"cell": cell, "header": header, "required": needed})


def columns(kind: type) -> dict[str, Column]:
    """The columns of a kind of fighter or weapon, by header."""
    return _columns(kind)


@cache
def _columns(kind: Any) -> dict[str, Column]:
    fields = {each.name: each.metadata for each in dataclasses.fields(kind) if each.metadata}
    for name in (name for base in reversed(kind.__mro__) for name in inspect.get_annotations(base) if name in fields):
        fields[name] = fields.pop(name)  # a field that a game declares again stands where the game puts it
    found = (Column(each["header"] or name, name, each["cell"], each["required"]) for name, each in fields.items())
    return {each.header: each for each in found}


def required(kind: type) -> list[str]:
    """The headers of the columns that a file must have."""
    return [header for header, column in columns(kind).items() if column.required]


def weapons_header(kind: type) -> str:
    """That of the column in which a fighter lists its weapons, or nothing."""
    return next((header for header, column in columns(kind).items() if isinstance(column.cell, Carried)), "")


@cache
def _compared(kind: Any) -> Callable[[Any], Any]:
    """Gives the fields that equal profiles have in common."""
    return attrgetter(*(each.name for each in dataclasses.fields(kind) if each.compare))


@dataclass(frozen=True, kw_only=True)
class Profile:
    """One row of a roster."""

    also_headed: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """This game's other headers for a column, in lower case. A key that is no column is one that its `Reading` uses."""
    joined_columns: ClassVar[Mapping[str, tuple[str, str]]] = {}
    """The headers of cells that hold two columns, with a slash between them."""
    spelt_out: ClassVar[Mapping[str, str]] = {}
    """A player's words for the headers that are not in the game's own books."""
    idle_headers: ClassVar[tuple[str, ...]] = ()
    """Columns of this game's own sheets that do nothing in close combat."""

    name: str = column(Name())

    def __init_subclass__(cls) -> None:
        cls.__hash__ = Profile.__hash__  # type: ignore[method-assign]  # or `dataclass` would write a slow one

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Every fight looks its fighters up in several caches."""
        return hash(_compared(type(self))(self))  # type: ignore[arg-type]

    def __getstate__(self) -> dict[str, Any]:
        """Another process gives text other hashes."""
        return {name: value for name, value in vars(self).items() if name != "_hash"}

    def as_row(self) -> dict[str, str]:
        """The row as it would be typed."""
        return {header: each.cell.show(getattr(self, each.attribute)) for header, each in columns(type(self)).items()}

    def check(self) -> None:
        """Raise a `MeleeError` if cells that are each allowed don't go together."""


@dataclass(frozen=True, kw_only=True)
class Weapon(Profile):
    """A game's weapon adds its own columns, and `traits`."""

    traits: tuple[str, ...] = ()

    @classmethod
    def typed(cls, cells: Mapping[str, object]) -> Self:
        """A weapon from its cells, by header."""
        values = {}
        for header, each in columns(cls).items():
            if each.required or header in cells:
                with about(header):
                    values[each.attribute] = each.cell.read(cells.get(header))
        weapon = cls(**values)
        weapon.check()
        return weapon

    @property
    def shoots_only(self) -> bool:
        """Whether it is a gun that does nothing in close combat."""
        return False

    def replace(self, /, **changes: object) -> Self:
        """A copy with other stats, named and typed as in the table of weapons."""
        known = {key(header): each for header, each in columns(type(self)).items()}
        read: dict[str, Any] = {}
        for name, value in changes.items():
            if key(name) not in known:
                raise MeleeError(unknown("stat of a weapon", name, columns(type(self))))
            with about(f"{self.name}, {name}"):
                read[known[key(name)].attribute] = known[key(name)].cell.read(value)
        return kept(dataclasses.replace(self, **read), copy_of=self)


class Armoury(Mapping[str, Any]):
    """Weapons by name, in any letter case. A later weapon takes the place of an earlier one of its name."""

    def __init__(self, *weapons: Weapon) -> None:
        self._weapons = {key(weapon.name): weapon for weapon in weapons}

    def __getitem__(self, name: str) -> Any:
        return self._weapons[key(name)]

    def plus(self, *weapons: Weapon) -> "Armoury":
        """With these too."""
        if all(self.get(weapon.name) is weapon for weapon in weapons):
            return self
        more = Armoury(*weapons)
        more._weapons = self._weapons | more._weapons
        return more

    def __iter__(self) -> Iterator[str]:
        return (weapon.name for weapon in self._weapons.values())

    def __len__(self) -> int:
        return len(self._weapons)


@dataclass(frozen=True)
class Carried(Cell):
    """The weapons that a fighter lists."""

    least: int
    most: int
    kind: type[Weapon] = Weapon

    def read(self, value: object) -> tuple[Any, ...]:
        return self.among(value, Armoury())

    def among(self, value: object, armoury: Armoury, offer: bool = True) -> tuple[Any, ...]:
        """The weapons themselves, for a weapon, a name or a list of them. To `offer` near names is slow."""
        if isinstance(value, list | tuple):
            given = list(value)
        else:
            given = [value] if isinstance(value, Weapon) or value in armoury else list(split(value))
        if not self.least <= len(given) <= self.most:
            found = f"it lists {len(given)} weapons" if given else "it is empty"
            raise MeleeError(f"{found}. Type {self.hint}.")
        missing = dict.fromkeys(excerpt(item) for item in given if not (isinstance(item, Weapon) or item in armoury))
        if missing:
            offers = " ".join(unknown("weapon", name, armoury if offer else ()) for name in missing)
            raise MeleeError(f"{offers} A weapon of your own goes in weapons.csv, beside the fighters.")
        return tuple(item if isinstance(item, Weapon) else armoury[str(item)] for item in given)

    def show(self, value: tuple[Weapon, ...]) -> str:
        return ", ".join(weapon.name for weapon in value)

    @property
    def hint(self) -> str:
        if self.most == 1:
            return "one weapon's name" + ("" if self.least else ", or nothing")
        return f"up to {self.most} weapons' names, with commas between them"


def read_cell(cell: Cell, value: object, armoury: Armoury, offer: bool = True) -> Any:
    """The value of any column, with weapons taken from `armoury`."""
    return cell.among(value, armoury, offer) if isinstance(cell, Carried) else cell.read(value)


@dataclass(frozen=True, kw_only=True)
class Fighter(Profile):
    """A game's fighter adds its own columns, and declares `skills` and any `weapons` as such."""

    game: ClassVar[str]
    weapon_type: ClassVar[type[Weapon]]
    stands_for: ClassVar[Mapping[str, str]] = {}
    """The columns that `A` and `WS` reach, where the game calls them something else."""

    role: str = column(OneOf(ROLES, blank=""), "")
    weapons: tuple[Any, ...] = ()
    skills: tuple[str, ...] = ()
    starts_with: tuple[tuple[str, Any], ...] = ()
    armoury: Armoury = field(default_factory=Armoury, compare=False, repr=False)

    def inferred_role(self) -> str:
        """The role of a fighter whose row gives none. The docstring of each game's own says the rule."""
        return "regular"

    @classmethod
    def carried(cls) -> Carried:
        """How many weapons it may have."""
        return next((each.cell for each in columns(cls).values() if isinstance(each.cell, Carried)), Carried(0, 0))

    @classmethod
    def is_gun(cls, name: str) -> bool:
        """Whether a name is that of a gun which does nothing in close combat, and so needs no profile."""
        return False

    @property
    def in_hand(self) -> tuple[Any, ...]:
        """The weapons that it fights with."""
        return self.weapons

    @property
    def in_play(self) -> tuple[Any, ...]:
        """Those in hand, and any that take no hand."""
        return self.in_hand

    @property
    def names(self) -> tuple[str, ...]:
        """The traits of the weapons in play, and its skills."""
        return tuple(dict.fromkeys([*(trait for weapon in self.in_play for trait in weapon.traits), *self.skills]))

    @classmethod
    def lists(cls, header: str, name: str) -> bool:
        """Whether a name is one that the game knows in its column `traits` or `skills`."""
        cell = getattr((columns(cls.weapon_type) | columns(cls)).get(header), "cell", None)
        return isinstance(cell, Names) and key(name) in map(key, cell.known)

    @classmethod
    @lru_cache(maxsize=512)
    def locate(cls, name: str) -> tuple[bool, Column]:
        """Whether a name is the fighter's own column or its first weapon's, and that column."""
        name = {key(alias): real for alias, real in cls.stands_for.items()}.get(key(name), name)
        for own, kind in ((True, cls), (False, cls.weapon_type)):
            for header, each in columns(kind).items():
                if key(name) in (key(header), key(each.attribute)):
                    return own, each
        raise MeleeError(unknown(f"{cls.game} stat", name, [*columns(cls), *columns(cls.weapon_type), *cls.stands_for]))

    def has(self, stat: str) -> bool:
        """A weapon's stat needs a weapon."""
        return self.locate(stat)[0] or bool(self.weapons)

    def stat(self, name: str) -> Any:
        """The value that `replace` would change under this name."""
        own, column = self.locate(name)
        return getattr(self if own else self._first_weapon(name), column.attribute)

    def needed(self, stat: str, question: str) -> Any:
        """A stat that a roster may leave empty, for a `question` that can't do without it."""
        if getattr(self, stat) is None:
            raise MeleeError(
                f"{question} needs the {stat} of {self.name}, which has none. Add the column {stat} to its row, or use "
                f"fighter.replace({stat}=...)."
            )
        return getattr(self, stat)

    def _first_weapon(self, stat: str) -> Any:
        if not self.weapons:
            raise MeleeError(f"{self.name} has no weapon, so {stat} can't be changed. Give it a weapon first.")
        return self.weapons[0]

    def replace(self, /, **changes: object) -> Self:
        """A copy with other stats, named and typed as in the roster. A weapon's stat changes the first weapon."""
        own: dict[str, Any] = {}
        weapon: dict[str, Any] = {}
        for name, value in changes.items():
            is_own, column = self.locate(name)
            with about(f"{self.name}, {name}"):
                (own if is_own else weapon)[column.attribute] = read_cell(column.cell, value, self.armoury)
        changed = dataclasses.replace(self, **own)
        if weapon:
            first = dataclasses.replace(changed._first_weapon(", ".join(weapon)), **weapon)
            changed = dataclasses.replace(changed, weapons=(first, *changed.weapons[1:]))
        with about(self.name):
            for profile in (changed, *changed.weapons):
                profile.check()
        return kept(changed if changed.role else dataclasses.replace(changed, role=changed.inferred_role()), self)

    def can_start_with(self) -> Mapping[str, range]:
        """The values that each count in its condition can have while it stands. `steps.game` fills this in."""
        return {}

    def as_a(self, kind: type["Fighter"]) -> "Fighter":
        """The same fighter in its game's class as that is now, since the game's file may have been saved."""
        if type(self) is kind:
            return self
        if list(columns(kind)) != list(columns(type(self))):
            raise MeleeError(f"The stats of {self.game} have changed. Run melee.load_fighters({self.game!r}) again.")
        return kind(**{each.name: getattr(self, each.name) for each in dataclasses.fields(self)})

    def without(self, name: str) -> Self:
        """With only the weapons in play, and without one trait or skill."""

        def others(names: tuple[str, ...]) -> list[str]:
            return [each for each in names if each != name]

        weapons = tuple(weapon.replace(traits=others(weapon.traits)) for weapon in self.in_play)
        skills = columns(type(self))["skills"].cell.read(others(self.skills))
        return dataclasses.replace(self, weapons=weapons, skills=skills)

    def starting_with(self, **condition: object) -> Self:
        """A copy that begins a fight hurt, such as `starting_with(wounds=1, flesh_wounds=1)` for 1 Wound left."""
        possible = self.can_start_with()
        for name in condition.keys() - possible.keys():
            problem = f"a {self.game} fighter is either unhurt or down. Leave it out."
            raise MeleeError(
                f"{self.name}, starting with {name}: "
                f"{unknown('part of a condition', name, possible) if possible else problem}"
            )
        return dataclasses.replace(self, starts_with=tuple((dict(self.starts_with) | condition).items()))

    def __str__(self) -> str:
        row = self.as_row() | {f"starts with {name}": str(value) for name, value in self.starts_with}
        return f"{row.pop('name')} ({'; '.join(f'{header} {text}' for header, text in row.items() if text)})"

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))
