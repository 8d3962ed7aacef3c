"""Stats as people type them. Each `Cell` reads one kind of value, and writes it back."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from melee.engine.errors import MeleeError, either, nearest
from melee.engine.language.slips import in_a_rule

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’´`", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff")  # invisible, and pasted from web pages
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full-width
)
_NUMBER = re.compile(r"[+-]?[0-9]{1,19}([.,](?![0-9]{3}$)[0-9]{1,19})?(e[+-]?[0-9]{1,2})?")
"""Three digits after a point or a comma are left out, as 1.000 may be one or a thousand."""
_FILLERS = re.compile(r"[\s_()]|-(?![0-9])")
_NONE = ("", "-", "none")
MOST_NAMES = 40


def tidy(value: object) -> str:
    """A value as trimmed text, with any run of white space as one space."""
    return "" if value is None else " ".join(unicodedata.normalize("NFC", str(value)).split())


def key(name: object) -> str:
    """What two spellings of one name have in common."""
    return _key("" if name is None else str(name))


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    text = tidy(name).translate(_LOOK_ALIKES).casefold().replace("armor", "armour").strip()
    return text.rstrip("* ") or text


def excerpt(value: object) -> str:
    """The start of a value for a message, with any control character spelt out."""
    text = tidy(value)
    shown = "".join(ascii(letter)[1:-1] if _is_control(letter) else letter for letter in text[:60])
    return f"{shown}…" if len(text) > 60 else shown


def _is_control(letter: str) -> bool:
    return unicodedata.category(letter) in ("Cc", "Cs")


def _plain(value: object) -> str:
    """Lower case with one kind of dash, and without the apostrophe that keeps a spreadsheet from reading it."""
    return tidy(value).translate(_LOOK_ALIKES).casefold().removeprefix("'").strip()


def _integer(text: str) -> int | None:
    text = re.sub(r"^([+-]) ", r"\1", text.strip())
    if not _NUMBER.fullmatch(text):
        return None
    number = Decimal(text.replace(",", "."))
    return int(number) if number == int(number) else None


def _or_none(allowed: bool) -> str:
    return ', or "-" for none' if allowed else ""


class _AsTyped:
    """A stat that a rule may compare with text as it would be typed. Text that its cell can't read is a slip."""

    cell: "Cell"

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        is_other_text = type(other) is str and super().__eq__(other) is not True
        if is_other_text and (in_a_rule() or self.cell.or_none(other) is not None):
            other = self.cell.read(other)
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class _Needed(_AsTyped, int):
    """Equals both 3 and "3+"."""

    __hash__ = int.__hash__


class _Word(_AsTyped, str):
    """Equals itself in any letter case."""

    __hash__ = str.__hash__


@cache
def _as_typed(cell: "Cell", value: int | str) -> Any:
    made = _Needed(value) if isinstance(value, int) else _Word(value)
    made.cell = cell
    return made


class NameList(tuple[str, ...]):
    """A fighter's skills or a weapon's traits. A rule may look for one in any letter case, but not misspell it."""

    cell: "Names"

    def __contains__(self, name: object) -> bool:
        if super().__contains__(name):
            return True
        if name in self.cell.exactly:
            return False
        if _bare(name) in map(_bare, self):
            return True
        if in_a_rule():
            self.cell.check_asked(str(name), self)
        return False


class Cell:
    """One kind of value."""

    def read(self, value: object) -> Any:
        """The value that the user means, or a `MeleeError` that says what to type."""
        raise NotImplementedError

    def or_none(self, value: object) -> Any:
        """The same, or None if it can't be read."""
        try:
            return self.read(value)
        except MeleeError:
            return None

    def show(self, value: Any) -> str:
        return str(value)

    @property
    def hint(self) -> str:
        """What may be typed."""
        raise NotImplementedError

    @property
    def choices(self) -> tuple[Any, ...]:
        """Every value, where they can be listed."""
        return ()

    def refuse(self, value: object) -> MeleeError:
        found = f'"{excerpt(value)}" is not allowed' if key(value) else "it is empty"
        return MeleeError(f"{found}. Type {self.hint}.")


@dataclass(frozen=True)
class Whole(Cell):
    """A whole number. `none` is what a dash or a blank means, if they may be typed."""

    low: int
    high: int
    none: int | None = None
    signed: bool = False
    unit: str = ""

    def read(self, value: object) -> int:
        text = _plain(value)
        if text in _NONE and self.none is not None:
            return self.none
        number = _integer(text.removesuffix(self.unit))
        if number is None or not self.low <= number <= self.high:
            raise self.refuse(value)
        return number

    def show(self, value: int) -> str:
        if value == self.none and (self.signed or not self.low <= value <= self.high):
            return "-"
        return f"{value:+}" if self.signed else str(value)

    @property
    def hint(self) -> str:
        return f"a whole number from {self.low} to {self.high}" + _or_none(self.none is not None)

    @property
    def choices(self) -> tuple[int, ...]:
        return tuple(range(self.low, self.high + 1))


@dataclass(frozen=True)
class Target(Cell):
    """A number to roll on a D6, such as 3+, or up to `high` on other dice. If it is `optional`, none is one more."""

    optional: bool = False
    high: int = 6

    def read(self, value: object) -> int:
        text = _plain(value)
        number = self.high + 1 if text in _NONE else _integer(text.removesuffix("+"))
        if number is None or number not in self.choices:
            raise self.refuse(value)
        return _as_typed(self, number)

    def show(self, value: int) -> str:
        return "-" if value > self.high else f"{value}+"

    @property
    def hint(self) -> str:
        return f"2+ to {self.high}+" + _or_none(self.optional)

    @property
    def choices(self) -> tuple[int, ...]:
        return tuple(range(2, self.high + 1 + self.optional))


@dataclass(frozen=True)
class IfKnown(Cell):
    """A value that only some questions need. A blank or a dash is None."""

    cell: Cell
    units: tuple[str, ...] = ()
    """What may be typed after it."""

    def read(self, value: object) -> Any:
        text = _plain(value)
        if text in _NONE:
            return None
        unit = max((unit for unit in self.units if text.endswith(unit)), key=len, default="")
        try:
            return self.cell.read(text.removesuffix(unit))
        except MeleeError:
            raise self.refuse(value) from None

    def show(self, value: Any) -> str:
        return "" if value is None else self.cell.show(value)

    @property
    def hint(self) -> str:
        return f"{self.cell.hint}, or leave it empty"


class Strength(NamedTuple):
    """A weapon's Strength: its own, or an amount added to its user's."""

    amount: int
    added: bool

    def of(self, user: int) -> int:
        return self.amount + user * self.added

    def __str__(self) -> str:
        if not self.added:
            return str(self.amount or "-")
        return f"S{self.amount:+}" if self.amount else "S"


@dataclass(frozen=True)
class WeaponStrength(Cell):
    """`S`, `S+1`, a fixed number or, if it is `optional`, none."""

    optional: bool = True

    def read(self, value: object) -> Strength:
        text = re.sub(r"^(?:as user|user|str|s) ?", "s", _plain(value))
        added = text.startswith(("s", "+"))
        amount = 0 if text in (*_NONE, "s") else _integer(text.removeprefix("s"))
        unsigned = text[:1] == "s" and text[1:2].isdigit()
        if amount is None or unsigned or not (-5 if added else 1 - self.optional) <= amount <= 20:
            raise self.refuse(value)
        return Strength(amount, added)

    @property
    def hint(self) -> str:
        return "S, S+1, or a fixed number up to 20" + _or_none(self.optional)


@dataclass(frozen=True)
class OneOf(Cell):
    """One of some words. A blank is `blank`, if there is one."""

    words: tuple[str, ...]
    blank: str | None = None

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_bare(word): word for word in self.words}

    def read(self, value: object) -> str:
        if (bare := _bare(value)) in self._spellings:
            return self._spellings[bare]
        if key(value) in ("", "-") and self.blank is not None:
            return self.blank
        close = nearest(key(value), self.words)
        raise MeleeError(f"{self.refuse(value)} Did you mean {either(close[:1])}?") if close else self.refuse(value)

    @property
    def hint(self) -> str:
        return either(self.words) if self.blank is None else f"{either(self.words)}, or leave it empty"

    @property
    def choices(self) -> tuple[str, ...]:
        return self.words


@dataclass(frozen=True)
class YesNo(Cell):
    """Yes or no. A blank is no, if it is `optional`."""

    optional: bool = False

    def read(self, value: object) -> bool:
        text = _plain(value)
        if text in ("yes", "y", "true", "on") or _integer(text) == 1:
            return True
        if text in ("no", "n", "false", "off") or _integer(text) == 0 or (self.optional and text in _NONE):
            return False
        raise self.refuse(value)

    def show(self, value: bool) -> str:
        return "yes" if value else "no"

    @property
    def hint(self) -> str:
        return "yes or no" if self.optional else "true or false"

    @property
    def choices(self) -> tuple[bool, ...]:
        return (False, True)


@dataclass(frozen=True)
class Name(Cell):
    """Any text, kept as typed."""

    def read(self, value: object) -> str:
        text = tidy(value)
        if not key(text) or len(text) > 120 or any(map(_is_control, text)):
            raise self.refuse(value)
        return text

    @property
    def hint(self) -> str:
        return "a name of up to 120 printable characters"


def split(value: object) -> list[str]:
    """The items of a list, typed with commas, semicolons or line breaks."""
    listed = isinstance(value, Iterable) and not isinstance(value, str)
    items: Any = value if listed else re.split(r"[,;\r\n]", str(value))
    return [tidy(item) for item in items if key(item) not in _NONE]


def _bare(name: object) -> str:
    """A name's key without its spaces and brackets, or a hyphen that is no minus sign."""
    return _FILLERS.sub("", key(name))


@dataclass(frozen=True)
class Word(OneOf):
    """`OneOf`, as a stat that a rule reads."""

    def read(self, value: object) -> str:
        return _as_typed(self, super().read(value))


@dataclass(frozen=True)
class Names(Cell):
    """A list of traits or skills. Those in `known` get its spelling, and the rest are kept as typed.

    In `known`, an `x` stands for a number: `Lethal x+` (2 to 6) or `Accurate x` (1 to 10).
    """

    known: tuple[str, ...]

    def read(self, value: object) -> tuple[str, ...]:
        items = split(value)
        if len(items) > MOST_NAMES or any(len(item) > 120 or any(map(_is_control, item)) for item in items):
            raise self.refuse(value)
        names = tuple(dict.fromkeys(map(self._spell, items)))
        patterns = [pattern(name) for name in names if pattern(name) in self.exactly]
        if len(set(patterns)) < len(patterns):
            raise MeleeError(f'"{", ".join(names)}" gives one trait two numbers. Keep one of them.')
        listed = NameList(names)
        listed.cell = self
        return listed

    def check_asked(self, name: str, held: Iterable[str]) -> None:
        """A name that we don't know may be a house rule's own. One that is nearly a known one is a slip."""
        if not self.knows_spelling(name) and (near := nearest(name, [*self.known, *held], cutoff=0.85, within=False)):
            raise MeleeError(f'The rule looks for "{name}", which nobody has. Did you mean {either(near)}?')

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_bare(name): name for name in self.known if not name.endswith((" x", " x+"))}

    @cached_property
    def _numbered(self) -> dict[str, str]:
        return {_bare(name.rpartition(" ")[0]): name for name in self.known if name.endswith((" x", " x+"))}

    def _spell(self, item: str) -> str:
        typed = _bare(item).removesuffix(".")
        if typed in self._spellings:
            return self._spellings[typed]
        for start, name in self._numbered.items():
            if match := re.fullmatch(re.escape(start) + r"[:x]?(-?[0-9]*)\+?", typed):
                stem, _, form = name.rpartition(" ")
                low, high = (2, 6) if form == "x+" else (1, 10)
                number = _integer(match[1])
                if number is None or not low <= number <= high:
                    example = f"{stem} {form.replace('x', '2')}"
                    raise MeleeError(f'"{item}" needs a number from {low} to {high}. Type it like "{example}".')
                return f"{stem} {form.replace('x', str(number))}"
        return item

    def knows(self, name: str) -> bool:
        """Whether a name, as `read` gives it, is a known one."""
        return name in self.exactly or pattern(name) in self.exactly

    def knows_spelling(self, typed: object) -> bool:
        """Whether one name, as it was typed, is a known one."""
        return _bare(typed) in self._spellings or any(
            re.fullmatch(re.escape(start) + r"[0-9]+\+?", _bare(typed)) for start in self._numbered
        )

    @cached_property
    def exactly(self) -> frozenset[str]:
        """`known`, to look a name up in."""
        return frozenset(self.known)

    def show(self, value: tuple[str, ...]) -> str:
        return ", ".join(value)

    @property
    def hint(self) -> str:
        return f"up to {MOST_NAMES} names with commas between them"


def pattern(name: str) -> str:
    """`Lethal 5+` as `Lethal x+`."""
    return re.sub(r" [0-9]+(\+?)$", r" x\1", name)


def number_of(names: Iterable[str], stem: str, otherwise: int = 0) -> int:
    """The number of a trait: 5 for `Lethal` among names that hold `Lethal 5+`."""
    for name in names:
        if pattern(name) in (f"{stem} x", f"{stem} x+") and name[-1:] != "x" and name[-2:] != "x+":
            return int(name.rpartition(" ")[2].rstrip("+"))
    return otherwise
