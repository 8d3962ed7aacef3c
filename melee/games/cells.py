"""Stats as people type them. Each `Cell` reads one kind of value, and writes it back."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from melee.engine.errors import MeleeError, either, nearest

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-"))
_NUMBER = re.compile(r"([+-]?) ?([0-9]{1,19})(?:[.,]0+)?")
_LONGEST = 400


def tidy(value: object) -> str:
    """A value as trimmed text, with any run of white space as one space."""
    return "" if value is None else " ".join(unicodedata.normalize("NFC", str(value)).split())


def key(name: object) -> str:
    """What two spellings of one name have in common."""
    text = tidy(name).translate(_DASHES).casefold().replace("’", "'").replace("armor", "armour")
    return text.rstrip("* ")


def _plain(value: object) -> str:
    """Text with one kind of dash, and without the apostrophe that keeps a spreadsheet from reading it."""
    return tidy(value).translate(_DASHES).removeprefix("'")


def _integer(text: str) -> int | None:
    match = _NUMBER.fullmatch(text)
    return int(match[1] + match[2]) if match else None


class Cell:
    """One kind of value."""

    def read(self, value: object) -> Any:
        """The value that the user means, or a `MeleeError` that says what to type."""
        raise NotImplementedError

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
        text = tidy(value)
        found = f'"{text[:60]}" is not allowed' if text else "it is empty"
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
        text = _plain(value).removesuffix(self.unit).strip()
        number = self.none if text in ("", "-") else _integer(text)
        if number is None or not (self.low <= number <= self.high or (number == self.none and text in ("", "-"))):
            raise self.refuse(value)
        return number

    def show(self, value: int) -> str:
        return "-" if value == self.none and self.signed else f"{value:+}" if self.signed else str(value)

    @property
    def hint(self) -> str:
        return f"a whole number from {self.low} to {self.high}" + (', or "-" for none' * (self.none is not None))

    @property
    def choices(self) -> tuple[int, ...]:
        return tuple(range(self.low, self.high + 1))


@dataclass(frozen=True)
class Target(Cell):
    """A number to roll on a D6, such as 3+. If it is `optional`, none is 7."""

    optional: bool = False

    def read(self, value: object) -> int:
        text = _plain(value)
        number = 7 if text.casefold() in ("", "-", "none") else _integer(text.removesuffix("+").strip())
        if number is None or number not in self.choices:
            raise self.refuse(value)
        return number

    def show(self, value: int) -> str:
        return "-" if value == 7 else f"{value}+"

    @property
    def hint(self) -> str:
        return "2+ to 6+" + (', or "-" for none' * self.optional)

    @property
    def choices(self) -> tuple[int, ...]:
        return tuple(range(2, 7 + self.optional))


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
        text = _plain(value).casefold().replace(" ", "")
        added = text.startswith(("s", "+"))
        amount = 0 if text in ("", "-", "s") else _integer(text.removeprefix("s"))
        unsigned = text[:1] == "s" and text[1:2].isdigit()
        if amount is None or unsigned or not (-5 if added else 1 - self.optional) <= amount <= 20:
            raise self.refuse(value)
        return Strength(amount, added)

    @property
    def hint(self) -> str:
        return "S, S+1, or a fixed number up to 20" + (', or "-" for none' * self.optional)


@dataclass(frozen=True)
class OneOf(Cell):
    """One of some words. A blank is `blank`, if there is one."""

    words: tuple[str, ...]
    blank: str | None = None

    def read(self, value: object) -> str:
        text = key(value).replace("_", "-").replace(" ", "-")
        if text in ("", "-") and self.blank is not None:
            return self.blank
        if text in self.words:
            return text
        close = nearest(text, self.words) if text else []
        raise MeleeError(f"{self.refuse(value)} Did you mean {either(close[:1])}?") if close else self.refuse(value)

    @property
    def hint(self) -> str:
        return either(self.words)

    @property
    def choices(self) -> tuple[str, ...]:
        return self.words


@dataclass(frozen=True)
class YesNo(Cell):
    """Yes or no. A blank is no, if it is `optional`."""

    optional: bool = False

    def read(self, value: object) -> bool:
        text = _plain(value).casefold()
        if text in ("yes", "y", "true", "on", "1"):
            return True
        if text in ("no", "n", "false", "off", "0") or (self.optional and text in ("", "-")):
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
        if not text or len(text) > 120 or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            raise self.refuse(value)
        return text

    @property
    def hint(self) -> str:
        return "a name of up to 120 letters"


def split(value: object) -> list[str]:
    """The items of a list, typed with commas, semicolons or line breaks."""
    listed = isinstance(value, Iterable) and not isinstance(value, str)
    items: Any = value if listed else re.split(r"[,;\r\n]", str(value))
    return [tidy(item) for item in items if key(item) not in ("", "-", "none")]


def _bare(name: str) -> str:
    return re.sub(r"[\s\-()]", "", key(name))


@dataclass(frozen=True)
class Names(Cell):
    """A list of traits or skills. Those in `known` get its spelling, and the rest are kept as typed.

    In `known`, an `x` stands for a number: `Lethal x+` (2 to 6) or `Accurate x` (1 to 10).
    """

    known: tuple[str, ...]

    def read(self, value: object) -> tuple[str, ...]:
        items = split(value)
        if len(items) > 40 or any(len(item) > _LONGEST for item in items):
            raise self.refuse(value)
        names = tuple(dict.fromkeys(map(self._spell, items)))
        patterns = [pattern(name) for name in names if pattern(name) in self.known]
        if len(set(patterns)) < len(patterns):
            raise MeleeError(f'"{", ".join(names)}" gives one trait two numbers. Keep one of them.')
        return names

    def _spell(self, item: str) -> str:
        typed = _bare(item)
        for name in self.known:
            stem, _, rest = name.rpartition(" ")
            if rest not in ("x", "x+"):
                if typed == _bare(name):
                    return name
            elif match := re.fullmatch(re.escape(_bare(stem)) + r"([0-9]{0,9})\+?", typed):
                low, high = (2, 6) if rest == "x+" else (1, 10)
                if not match[1] or not low <= int(match[1]) <= high:
                    example = f"{stem} {rest.replace('x', '2')}"
                    raise MeleeError(f'"{item}" needs a number from {low} to {high}. Type it like "{example}".')
                return f"{stem} {rest.replace('x', str(int(match[1])))}"
        return item

    def show(self, value: tuple[str, ...]) -> str:
        return ", ".join(value)

    @property
    def hint(self) -> str:
        return "up to 40 names with commas between them"


def pattern(name: str) -> str:
    """`Lethal 5+` as `Lethal x+`."""
    return re.sub(r" [0-9]+(\+?)$", r" x\1", name)


def number_of(names: Iterable[str], stem: str, otherwise: int = 0) -> int:
    """The number of a trait: 5 for `Lethal` among names that hold `Lethal 5+`."""
    for name in names:
        if pattern(name) in (f"{stem} x", f"{stem} x+") and name[-1:] != "x" and name[-2:] != "x+":
            return int(name.rpartition(" ")[2].rstrip("+"))
    return otherwise
